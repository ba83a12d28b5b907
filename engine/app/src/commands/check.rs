//! `pitlane check`.

use std::path::{Path, PathBuf};

use pitlane_script::{Mod, Notice, Report, Scripts, Selection};
use pitlane_track::input::Problem;
use pitlane_track::{Course, Finding, Severity};
use serde_json::json;

use crate::bundled;
use crate::cli::CheckArgs;
use crate::console::{self, Outcome, count};
use crate::launch::open_track;

pub(crate) fn run(args: &CheckArgs) -> Outcome {
    let bundled = bundled::find();
    let known: Vec<Mod> = bundled.read().into_iter().flatten().collect();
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
    let selection = Selection { bundled, only, with_optional: false };
    let scripts = Scripts::load(&selection.gather());
    let mut notices = scripts.notices();

    for source in scripts.mods().filter(|source| mods.iter().any(|path| source.is_named_by(path))) {
        notices.extend(scripts.syntax_errors(source).into_iter().map(Notice::Error));
        for course in source.tracks().filter_map(|name| source.track(name)) {
            notices.extend(findings(course, &scripts));
        }
    }
    for track in &tracks {
        let foreign = track.extension().is_some_and(|ending| ending == "csv" || ending == "geojson");
        let advice = || Problem::new(track.display(), "this is not a track file; `pitlane import` makes one of it");
        notices
            .extend(findings(if foreign { Err(advice()) } else { open_track(track, &scripts, &selection) }, &scripts));
    }
    console::notices(&notices);

    let errors: Vec<&Report> =
        notices.iter().filter_map(|n| if let Notice::Error(report) = n { Some(report) } else { None }).collect();
    let warnings: Vec<&Report> =
        notices.iter().filter_map(|n| if let Notice::Warning(report) = n { Some(report) } else { None }).collect();
    if args.json {
        console::json(&json!({ "ok": errors.is_empty(), "errors": errors, "warnings": warnings }));
    } else {
        let checked = [count(mods.len(), "mod"), count(tracks.len(), "track")].join(" and ");
        console::result(format_args!(
            "checked {checked}: {}, {}",
            count(errors.len(), "error"),
            count(warnings.len(), "warning")
        ));
    }
    console::fail_if(!errors.is_empty())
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
