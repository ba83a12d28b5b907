//! `pitlane api`.

use serde_json::json;

use crate::cli::args::ApiArgs;
use crate::common::terminal::{self, Outcome};

pub(crate) fn run(args: &ApiArgs) -> Outcome {
    if let Some(folder) = &args.set_up {
        return super::authoring::set_up(folder);
    }
    let text = match &args.name {
        Some(name) => pitlane_script::lookup(name)?,
        None if args.track_schema => pitlane_track::TrackFile::schema(),
        None if args.definitions => pitlane_script::definitions(),
        None => pitlane_script::reference(),
    };
    if args.json {
        terminal::json(&json!({ "name": args.name, "text": text }));
    } else {
        terminal::page(text);
    }
    Ok(())
}
