//! `pitlane check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pitlane_files::Problem;
use pitlane_mods::{mods_at, tracks_named};
use pitlane_script::{Mod, ModSet, Notice, Report, Scripts, Selection, check_up};
use pitlane_track::{Course, Finding, Severity};
use serde_json::json;

use crate::cli::args::CheckArgs;
use crate::cli::language_server;
use crate::common::launch::selection;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::count;
use crate::common::{needs, tracks};
use crate::online::trial::race_online;

/// The endings of the files that `import` reads, but for JSON.
const FOREIGN: [&str; 5] = ["csv", "geojson", "gpx", "kml", "kmz"];

pub(crate) fn run(args: &CheckArgs) -> Outcome {
    let usual = selection(None);
    let (known, mut mods, mut names) = (tracks::every_mod(&usual), Vec::new(), Vec::new());
    for path in &args.paths {
        match as_mod(path, &known, &usual) {
            Some(folder) => mods.push(folder),
            None => names.push(path),
        }
    }
    let is_enabled = |id: &str| usual.library.as_ref().is_none_or(|library| library.is_enabled(id));
    let named: Vec<Mod> = mods.iter().chain(&args.mods).filter_map(|path| Mod::open(path).ok()).collect();
    let open = |track: &&PathBuf| {
        if track.extension().is_some_and(|ending| FOREIGN.iter().any(|it| ending.eq_ignore_ascii_case(it))) {
            return Err(Problem::new(track.display(), "this is not a track file; `pitlane import` makes one of it"));
        }
        tracks::open(track, known.iter().filter(|source| is_enabled(source.id())).chain(&named), &usual)
    };
    let tracks: Vec<Result<Course, Problem>> = names.iter().map(open).collect();
    // A track may use any bundled mod, and the installed ones that it needs.
    let needed: BTreeSet<String> = tracks.iter().flatten().flat_map(needs::of).collect();
    let is_bundled = |source: &Mod| usual.library.as_ref().is_none_or(|library| !source.root().starts_with(&library.0));
    let is_whole = |source: &Mod| source.manifest().depends.keys().all(|id| known.iter().any(|it| it.id() == id));
    let for_tracks = known.iter().filter(|it| is_bundled(it) || (needed.contains(it.id()) && is_whole(it)));
    let for_tracks = for_tracks.map(|source| PathBuf::from(source.id())).filter(|_| !tracks.is_empty());
    let everything = selection(Some(mods.iter().chain(&args.mods).cloned().chain(for_tracks).collect())).gather();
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
    let is_asked_for = |source: &Mod| mods.iter().chain(&args.mods).any(|path| source.is_named_by(path));
    let is_on = |id: &str| scripts.mods().any(|source| source.id() == id && (is_enabled(id) || is_asked_for(source)));
    for course in tracks {
        if let Ok(course) = &course
            && let Some(unmet) = needs::lacking(needs::of(course), &usual, is_on)
        {
            notices.push(Notice::Warning(Problem::new(&course.source, format!("the track {unmet}")).into()));
        }
        notices.extend(findings(course, &scripts));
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
        let checked = [count(mods.iter().flat_map(|path| mods_at(path)).count(), "mod"), count(track_count, "track")]
            .join(" and ");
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
fn as_mod(path: &Path, known: &[Mod], selection: &Selection) -> Option<PathBuf> {
    let name = path.to_string_lossy().to_lowercase();
    if path.is_file() && (path.ends_with("mod.json") || name.ends_with(".lua")) {
        let folder = path.ancestors().skip(1).find(|folder| folder.join("mod.json").is_file())?;
        return Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() });
    }
    let ids = known.iter().flat_map(Mod::track_ids).chain(tracks::own(selection).into_iter().map(|(id, _)| id));
    let is_name =
        !tracks_named(&path.to_string_lossy(), None, ids).is_empty() || (name.contains(':') && !path.is_absolute());
    let is_track = name.ends_with(".json") || (is_name && known.iter().all(|source| source.id() != name));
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
