//! `pitlane view`.

use pitlane_files::printable;

use crate::cli::args::ViewArgs;
use crate::cli::outputs::PICTURE;
use crate::client::preferences::Graphics;
use crate::client::screen::Screen;
use crate::client::window::Display;
use crate::common::launch::selection;
use crate::common::terminal::{self, Outcome};
use crate::studio::{Origin, Turntable};

pub(crate) fn run(args: &ViewArgs) -> Outcome {
    let mut table = Turntable::new(Origin { subject: args.subject.clone(), selection: selection(args.mods.only()) })?;
    (table.seconds, table.turn) = (args.at as f32, f32::from(args.turn).to_radians());
    if let Some(clip) = &args.clip {
        let rig = table.exhibit.model.clone().unwrap_or_default();
        table.clip = Some(rig.rig.find(clip).map_err(|cause| format!("--clip: {cause}"))?);
    }
    if let Some(output) = &args.output {
        PICTURE.write(output, Screen::photograph(args.size, Graphics::High, |egui, input| table.show(egui, input))?)?;
    }
    if args.json {
        terminal::json(&table.exhibit.to_json());
    } else {
        table
            .exhibit
            .facts()
            .iter()
            .for_each(|(label, value)| terminal::result(format_args!("{label:12} {}", printable(value))));
        table
            .exhibit
            .problems
            .iter()
            .for_each(|problem| terminal::warning(format_args!("{}: {problem}", table.exhibit.title)));
    }
    if args.json || args.output.is_some() {
        return Ok(());
    }
    table.go_live();
    Display::open().map_err(|cause| format!("{cause}; with -o FILE.png it writes a picture instead"))?.run(&mut table)
}
