//! The Lua language server: its set-up in a mod's folder, and running it as a type checker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use percent_encoding::percent_decode_str;
use pitlane_files::write_atomically;
use pitlane_script::{Mod, ModSet, Notice, Report, is_plain_lua};
use serde_json::Value;

use super::outputs::DEFINITIONS;
use crate::common::terminal;

pub(crate) const CHECKER: &str = "lua-language-server";
const SETTINGS: &str = include_str!("../../template/luarc.json");
/// What would be an error if the line ran. The rest is advice.
const SURE_MISTAKE: &str = "undefined-field";
/// `check` finds these by itself, and knows more than the server about which globals exist.
const KNOWN_BETTER: &str = "undefined-global";

/// Writes the API's definitions and the dependencies' modules to `types`, and the settings unless there are some.
pub(crate) fn set_up(folder: &Path, id: &str, mods: &ModSet) -> Result<(), String> {
    let mut files = BTreeMap::<PathBuf, String>::new();
    let kept = DEFINITIONS.write(&folder.join("types/pitlane.lua"), pitlane_script::definitions());
    if let Some(kept) = kept.map_err(|problem| problem.to_string())? {
        terminal::note(format_args!("note: what was in types/pitlane.lua is kept as {}", kept.display()));
    }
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
    // The server reads only plain Lua, and would take Luau's own syntax for mistakes.
    let (plain, luau): (Vec<_>, Vec<_>) = source.scripts().partition(|(_, text)| is_plain_lua(text));
    for (file, _) in luau {
        terminal::note(format_args!("note: types were not checked in {file}, which is not plain Lua 5.1"));
    }
    plain
        .into_iter()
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
        for finding in findings.as_array().into_iter().flatten().filter(|finding| finding["code"] != KNOWN_BETTER) {
            let line = finding["range"]["start"]["line"].as_u64().map(|line| line as u32 + 1);
            let (code, message) =
                (finding["code"].as_str().unwrap_or_default(), finding["message"].as_str().unwrap_or_default());
            let report = Report::new(
                source,
                &percent_decode_str(file).decode_utf8_lossy(),
                line,
                format!("{} ({code})", message.lines().next().unwrap_or_default()),
            );
            notices.push(if code == SURE_MISTAKE { Notice::Error(report) } else { Notice::Warning(report) });
        }
    }
    Ok(notices)
}
