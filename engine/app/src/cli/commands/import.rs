//! `pitlane import`.

use pitlane_files::Problem;
use pitlane_script::Report;
use pitlane_track::{Course, Finding, ImportSettings, Imported};
use serde_json::json;

use crate::cli::args::ImportArgs;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::{count, rounded};

pub(crate) fn run(args: &ImportArgs) -> Outcome {
    let Imported { file, mut notes } = pitlane_track::import_with(&args.file, &settings(args))?;
    let output = args.output.display().to_string();
    if args.output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output)) {
        return Err(format!("{output}: this is the file being imported; give -o another name").into());
    }
    let course = Course::new(&args.file.display().to_string(), file)?;
    let kept = course.file.save_as_new(&args.output)?;
    notes.extend(kept.map(|kept| format!("the track that was in {output} is kept as {}", kept.display())));
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
    // What cannot be raced has been refused, so these are all warnings.
    let report = |finding: Finding| Problem::new(&output, finding.message).into();
    let warnings: Vec<Report> = pitlane_track::validate(&course, &[]).into_iter().map(report).collect();
    warnings.iter().for_each(terminal::warning);
    let (length, points, pickups) = (course.length(), course.file.road.len(), course.file.pickups.len());
    if args.json {
        terminal::json(&json!({
            "file": output, "length": rounded(length), "points": points, "pickups": pickups, "notes": notes,
            "stage": course.is_stage(), "warnings": warnings,
        }));
    } else {
        let kind = if course.is_stage() { "a stage of " } else { "" };
        terminal::result(format_args!("{output}: {kind}{length:.0} m, {points} points, {}", count(pickups, "pickup")));
    }
    Ok(())
}

fn settings(args: &ImportArgs) -> ImportSettings {
    let mut settings = ImportSettings::default();
    settings.scale = args.scale;
    settings.width = args.width;
    settings.closed = (args.stage || args.circuit).then_some(args.circuit);
    settings.line = args.line.clone();
    settings.columns = args.columns.clone();
    settings.up = args.up;
    settings.mend = !args.no_mend;
    settings
}
