//! `pitlane shot`.

use pitlane_sim::ticks;
use serde_json::json;

use crate::cli::args::ShotArgs;
use crate::cli::outputs::PICTURE;
use crate::client::hud;
use crate::client::input::Device;
use crate::client::screen::{Frame, Landscape, Screen};
use crate::client::seats::{Hands, LocalSeats};
use crate::common::terminal::{self, Outcome};

pub(crate) fn run(args: &ShotArgs) -> Outcome {
    let launch = args.preparation.apply(args.race.launch_for(args.players, args.track.clone()));
    let mut game = launch.start()?;
    launch.execute(|id, line| game.console(id, line))?;
    let mut seats = LocalSeats::new(&game.world());
    let awaited = seats.all.iter_mut().filter(|seat| seat.hands == Hands::Awaited);
    for (seat, device) in awaited.zip([Device::LeftKeys, Device::RightKeys, Device::Pad(0), Device::Pad(1)]) {
        seat.hands = Hands::On(device);
    }
    for _ in 0..ticks(args.at) {
        let events = game.tick(&[]);
        seats.observe(&game.world(), &events);
        terminal::notices(&game.scripts().notices());
    }

    let png = Screen::photograph(args.size, args.quality, |egui, input| {
        let ui = egui.run_ui(input, |ui| {
            seats.show_huds(ui, &game, &Default::default(), 1.0);
            hud::errors(&hud::Pen::new(ui), &game.open_errors());
        });
        Frame {
            ui,
            views: seats.scenes(&game.world(), 1.0),
            landscape: Landscape::of(&game.world()),
            title: String::new(),
        }
    })?;
    let file = args.output.display().to_string();
    PICTURE.write(&args.output, png)?;

    let errors = crate::common::unattended::closing_errors(&game);
    if args.json {
        terminal::json(
            &json!({ "file": file, "ticks": game.world().tick, "hash": format!("{:016x}", game.hash()), "errors": errors }),
        );
    } else {
        terminal::result(file);
    }
    terminal::fail_if(!errors.is_empty())
}
