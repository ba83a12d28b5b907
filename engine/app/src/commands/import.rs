//! `pitlane import`.

use pitlane_track::{Course, ImportOptions};
use serde_json::json;

use crate::cli::ImportArgs;
use crate::console::{self, Outcome};

pub(crate) fn run(args: &ImportArgs) -> Outcome {
    let file = pitlane_track::import(&args.file, ImportOptions { scale: args.scale, width: args.width })?;
    let output = args.output.display().to_string();
    if args.output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output)) {
        return Err(format!("{output}: this is the file being imported; give -o another name").into());
    }
    let course = Course::new(&args.file.display().to_string(), file)?;
    course.check_grid(5)?;
    course.file.save(&args.output)?;
    let (length, points, pickups) = (course.length(), course.file.road.len(), course.file.pickups.len());
    if args.json {
        console::json(
            &json!({ "file": output, "length": super::race::rounded(length), "points": points, "pickups": pickups }),
        );
    } else {
        console::result(format_args!(
            "{output}: {length:.0} m, {points} points, {}",
            console::count(pickups, "pickup")
        ));
    }
    Ok(())
}
