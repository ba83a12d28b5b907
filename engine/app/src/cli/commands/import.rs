//! `pitlane import`.

use pitlane_track::{Course, ImportOptions, Imported};
use serde_json::json;

use crate::cli::args::ImportArgs;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::count;

pub(crate) fn run(args: &ImportArgs) -> Outcome {
    let Imported { file, mut notes } =
        pitlane_track::import(&args.file, ImportOptions { scale: args.scale, width: args.width })?;
    let output = args.output.display().to_string();
    if args.output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output)) {
        return Err(format!("{output}: this is the file being imported; give -o another name").into());
    }
    let course = Course::new(&args.file.display().to_string(), file)?;
    let kept = course.file.save_as_new(&args.output)?;
    notes.extend(kept.map(|kept| format!("the track that was in {output} is kept as {}", kept.display())));
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
    let (length, points, pickups) = (course.length(), course.file.road.len(), course.file.pickups.len());
    if args.json {
        terminal::json(
            &json!({ "file": output, "length": crate::common::wording::rounded(length), "points": points, "pickups": pickups, "notes": notes }),
        );
    } else {
        terminal::result(format_args!("{output}: {length:.0} m, {points} points, {}", count(pickups, "pickup")));
    }
    Ok(())
}
