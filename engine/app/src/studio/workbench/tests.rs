use pitlane_sim::{BikeId, seconds};

use super::*;
use crate::client::input::{Button, Signal, Source, Switch};

fn press(bench: &mut Workbench, buttons: &[Button]) {
    for (button, down) in buttons.iter().flat_map(|button| [(button, true), (button, false)]) {
        bench.signal(Source::Pad(0), Signal::Switch(Switch::Button(*button), down));
    }
}

fn bench() -> Workbench {
    Workbench::new(Launch::stock(), true).ok().unwrap()
}

#[test]
fn a_gamepad_alone_goes_from_the_title_to_a_chosen_race_and_pauses_it() {
    use Button::*;
    let mut bench = bench().with_title();
    press(&mut bench, &[South, DPadDown, DPadDown, DPadRight, DPadDown, DPadRight, DPadUp, DPadUp, DPadUp, South]);
    assert!(bench.play.menu.is_none());
    assert_eq!((&*bench.play.race.course().name, bench.play.race.session.world().tick), ("Mesa", 0));
    assert_eq!(bench.play.race.session.world().bikes[1].driver.id(), "base:ace");
    press(&mut bench, &[Start]);
    assert!(bench.play.menu.is_some());
    press(&mut bench, &[East]);
    assert!(bench.play.menu.is_none());
}

#[test]
fn the_camera_the_hud_and_the_frame_rate_never_change_the_race() {
    let hash = |frame: usize, watched: bool| {
        let (mut bench, egui) = (bench(), egui::Context::default());
        hud::install_style(&egui);
        bench.signal(Source::Pad(0), Signal::Trigger(Button::RightTrigger, 1.0));
        bench.signal(Source::Pad(0), Signal::Switch(Switch::Button(Button::RightThumb), watched));
        bench.play.preferences.reduced_motion = watched;
        for _ in 0..420 / frame {
            run_for(&mut bench, frame as u64);
            if watched {
                egui.run_ui(Default::default(), |ui| bench.ui(ui)).textures_delta.clear();
                bench.views();
            }
        }
        (bench.play.race.session.world().tick, bench.play.race.session.hash())
    };
    assert_eq!(hash(1, false), hash(7, true));
}

fn run_for(bench: &mut Workbench, ticks: u64) {
    bench.advance(seconds(ticks) + 1e-6, None);
}

#[test]
fn a_rewind_can_be_left_as_it_was_or_taken_over_from_an_earlier_moment() {
    use Button::*;
    let mut bench = bench();
    bench.signal(Source::Pad(0), Signal::Trigger(RightTrigger, 1.0));
    run_for(&mut bench, 500);
    let hash = bench.play.race.session.hash();
    let rewind = [Start, DPadDown, DPadDown, South, DPadLeft, DPadLeft];
    press(&mut bench, &rewind);
    assert_eq!(bench.play.race.session.now(), 380);
    press(&mut bench, &[West, RightBumper, LeftBumper, East]);
    assert_eq!(
        (
            bench.play.race.session.now(),
            bench.play.race.session.hash(),
            bench.play.seats.first().rider,
            bench.play.laps.is_fair
        ),
        (500, hash, BikeId(1), true)
    );

    press(&mut bench, &rewind);
    press(&mut bench, &[North]);
    run_for(&mut bench, 10);
    assert_eq!(
        (bench.play.race.session.now(), bench.play.race.session.end(), bench.play.laps.is_fair),
        (390, 390, false)
    );
}
