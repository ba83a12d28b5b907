//! `pitlane check`.

use std::path::{Path, PathBuf};

use pitlane_files::Problem;
use pitlane_script::{Mod, ModSet, Notice, Report, Scripts, check_up};
use pitlane_track::{Course, Finding, Severity};
use serde_json::json;

use crate::cli::args::CheckArgs;
use crate::cli::language_server;
use crate::common::launch::{open_track, selection};
use crate::common::terminal::{self, Outcome};
use crate::common::wording::count;
use crate::online::trial::race_online;

pub(crate) fn run(args: &CheckArgs) -> Outcome {
    let known: Vec<Mod> = selection(None).bundled.read().into_iter().flatten().collect();
    let (mut mods, mut tracks) = (Vec::new(), Vec::new());
    for path in &args.paths {
        match as_mod(path, &known) {
            Some(folder) => mods.push(folder),
            None => tracks.push(path),
        }
    }
    // A track may use the pickups of any bundled mod.
    let for_tracks = known.iter().map(|source| PathBuf::from(source.id())).filter(|_| !tracks.is_empty());
    let only = Some(mods.iter().chain(&args.mods).cloned().chain(for_tracks).collect());
    let selection = selection(only);
    let everything = selection.gather();
    let scripts = Scripts::load(&everything);
    let (mut notices, mut not_run, mut track_count) = (scripts.notices(), Vec::new(), tracks.len());

    for source in scripts.mods().filter(|source| mods.iter().any(|path| source.is_named_by(path))) {
        let own = everything
            .needed_by(|other| other.id() == source.id() || args.mods.iter().any(|extra| other.is_named_by(extra)));
        let checkup = check_up(&own, source.id());
        let is_sound = !checkup.notices.iter().any(|notice| matches!(notice, Notice::Error(_)));
        let online = is_sound.then(|| race_online(source, &own)).flatten();
        not_run.extend(checkup.not_run);
        for notice in checkup.notices.into_iter().chain(online).chain(type_errors(source, &own)) {
            // One mistake may be found in several ways.
            if !notices.iter().any(|known| same_place(known, &notice)) {
                notices.push(notice);
            }
        }
        for course in source.tracks().filter_map(|name| source.track(name)) {
            notices.extend(findings(course, &scripts));
            track_count += 1;
        }
    }
    for track in &tracks {
        let foreign = track.extension().is_some_and(|ending| ending == "csv" || ending == "geojson");
        let advice = || Problem::new(track.display(), "this is not a track file; `pitlane import` makes one of it");
        notices
            .extend(findings(if foreign { Err(advice()) } else { open_track(track, &scripts, &selection) }, &scripts));
    }
    terminal::notices(&notices);
    for hook in &not_run {
        let label = hook.hook.as_deref().unwrap_or_default();
        terminal::note(format_args!(
            "note: [{}] {}: {label} never ran, so it was not checked",
            hook.mod_id,
            hook.place()
        ));
    }

    let errors: Vec<&Report> =
        notices.iter().filter_map(|n| if let Notice::Error(report) = n { Some(report) } else { None }).collect();
    let warnings: Vec<&Report> =
        notices.iter().filter_map(|n| if let Notice::Warning(report) = n { Some(report) } else { None }).collect();
    if args.json {
        terminal::json(&json!({ "ok": errors.is_empty(), "errors": errors, "warnings": warnings, "not_run": not_run }));
    } else {
        let unchecked =
            if not_run.is_empty() { String::new() } else { format!("; {} never ran", count(not_run.len(), "hook")) };
        let checked = [count(mods.len(), "mod"), count(track_count, "track")].join(" and ");
        terminal::result(format_args!(
            "checked {checked}: {}, {}{unchecked}",
            count(errors.len(), "error"),
            count(warnings.len(), "warning")
        ));
    }
    terminal::fail_if(!errors.is_empty())
}

fn same_place(a: &Notice, b: &Notice) -> bool {
    match (a, b) {
        (Notice::Error(a), Notice::Error(b) | Notice::Warning(b)) => {
            let same_file =
                a.mod_id == b.mod_id && b.line.is_none() && a.message.starts_with(b.message.trim_end_matches('.'));
            same_file || (a.place() == b.place() && a.line.is_some())
        }
        _ => false,
    }
}

fn type_errors(source: &Mod, mods: &ModSet) -> Vec<Notice> {
    let found = language_server::check(source, mods)
        .unwrap_or_else(|| Err(format!("types were not checked: {} is not on PATH", language_server::CHECKER)));
    found.map_err(|message| terminal::note(format_args!("note: {message}"))).unwrap_or_default()
}

/// The mod that a path means, or `None` for a track. A mod's manifest or entry stands for its folder.
fn as_mod(path: &Path, bundled: &[Mod]) -> Option<PathBuf> {
    let name = path.to_string_lossy().to_lowercase();
    if path.is_file() && (path.ends_with("mod.json") || name.ends_with(".lua")) {
        let folder = path.ancestors().skip(1).find(|folder| folder.join("mod.json").is_file())?;
        return Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() });
    }
    let is_track = name.ends_with(".json") || bundled.iter().flat_map(Mod::tracks).any(|track| track == name);
    (path.is_dir() || name.ends_with(".zip") || !(is_track || path.is_file())).then(|| path.to_owned())
}

fn findings(course: Result<Course, Problem>, scripts: &Scripts) -> Vec<Notice> {
    let course = match course {
        Ok(course) => course,
        Err(problem) => return vec![Notice::Error(problem.into())],
    };
    let notice = |finding: Finding| {
        let report = Problem::new(&course.source, finding.message).into();
        if finding.severity == Severity::Error { Notice::Error(report) } else { Notice::Warning(report) }
    };
    scripts.validate(&course).into_iter().map(notice).collect()
}
