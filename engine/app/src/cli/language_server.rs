//! The Lua language server: its set-up in a mod's folder, and running it as a type checker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use percent_encoding::percent_decode_str;
use pitlane_files::write_atomically;
use pitlane_script::{Mod, ModSet, Notice, Report};
use serde_json::Value;

pub(crate) const CHECKER: &str = "lua-language-server";
const SETTINGS: &str = include_str!("../../template/luarc.json");
/// What would be an error if the line ran. The rest is advice.
const SURE_MISTAKES: [&str; 2] = ["undefined-field", "undefined-global"];

/// Writes the API's definitions and the dependencies' modules to `types`, and the settings unless there are some.
pub(crate) fn set_up(folder: &Path, id: &str, mods: &ModSet) -> Result<(), String> {
    let mut files = BTreeMap::from([(PathBuf::from("types/pitlane.lua"), pitlane_script::definitions())]);
    for source in mods.mods().filter(|source| source.id() != id) {
        files.extend(
            source
                .scripts()
                .map(|(file, text)| (Path::new("types").join(format!("@{}", source.id())).join(file), text)),
        );
    }
    if !folder.join(".luarc.json").exists() {
        files.insert(".luarc.json".into(), SETTINGS.into());
    }
    files
        .iter()
        .try_for_each(|(file, text)| write_atomically(&folder.join(file), text))
        .map_err(|problem| problem.to_string())
}

/// Checks a copy of the mod, so that a zip works and nothing is left in its folder. `None` when the checker is not on PATH.
pub(crate) fn check(source: &Mod, mods: &ModSet) -> Option<Result<Vec<Notice>, String>> {
    Command::new(CHECKER).arg("--version").output().ok()?;
    Some(run_checker(source, mods).map_err(|cause| format!("{CHECKER} could not check `{}`: {cause}", source.id())))
}

fn run_checker(source: &Mod, mods: &ModSet) -> Result<Vec<Notice>, String> {
    let scratch = tempfile::Builder::new().prefix("pitlane").tempdir().map_err(|error| error.to_string())?;
    let [copy, found, logs] = ["checked-mod", "found.json", "logs"].map(|name| scratch.path().join(name));
    source
        .scripts()
        .try_for_each(|(file, text)| write_atomically(&copy.join(file), text))
        .map_err(|problem| problem.to_string())?;
    set_up(&copy, source.id(), mods)?;
    let mut command = Command::new(CHECKER);
    command
        .arg("--check")
        .arg(&copy)
        .args(["--checklevel", "Warning", "--check_format", "json", "--check_out_path"])
        .arg(&found);
    command.arg("--logpath").arg(&logs).arg("--metapath").arg(logs.join("meta"));
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().map_err(|error| error.to_string())?;
    let Ok(bytes) = std::fs::read(found) else {
        return if status.success() { Ok(Vec::new()) } else { Err(status.to_string()) };
    };

    let by_file: Value = serde_json::from_slice(&bytes).map_err(|error| error.to_string())?;
    let mut notices = Vec::new();
    for (uri, findings) in by_file.as_object().into_iter().flatten() {
        let Some((_, file)) = uri.rsplit_once("checked-mod/").filter(|(_, file)| !file.starts_with("types/")) else {
            continue;
        };
        for finding in findings.as_array().into_iter().flatten() {
            let line = finding["range"]["start"]["line"].as_u64().map(|line| line as u32 + 1);
            let (code, message) =
                (finding["code"].as_str().unwrap_or_default(), finding["message"].as_str().unwrap_or_default());
            let report = Report::new(
                source,
                &percent_decode_str(file).decode_utf8_lossy(),
                line,
                format!("{} ({code})", message.lines().next().unwrap_or_default()),
            );
            notices.push(if SURE_MISTAKES.contains(&code) { Notice::Error(report) } else { Notice::Warning(report) });
        }
    }
    Ok(notices)
}
