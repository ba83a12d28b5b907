use super::*;
use crate::controls::{Signal, Switch};
use crate::gamepad::Button;

fn press(play: &mut Play, buttons: &[Button]) {
    for (button, down) in buttons.iter().flat_map(|button| [(button, true), (button, false)]) {
        play.signal(Signal::Switch(Switch::Button(*button), down));
    }
}

fn play() -> Play {
    Play::new(Launch::new(None, &Default::default()), true).ok().unwrap()
}

#[test]
fn a_gamepad_alone_goes_from_the_title_to_a_chosen_race_and_pauses_it() {
    use Button::*;
    let mut play = play().with_title();
    press(&mut play, &[South, DPadDown, DPadDown, DPadRight, DPadDown, DPadRight, DPadUp, DPadUp, DPadUp, South]);
    assert!(play.menu.is_none());
    assert_eq!((&*play.course().name, play.game.world().tick), ("Mesa", 0));
    assert_eq!(play.game.world().bikes[1].driver.id(), "base:ace");
    press(&mut play, &[Start]);
    assert!(play.menu.is_some());
    press(&mut play, &[East]);
    assert!(play.menu.is_none());
}

#[test]
fn the_camera_the_hud_and_the_frame_rate_never_change_the_race() {
    let hash = |frame: usize, watched: bool| {
        let (mut play, egui) = (play(), egui::Context::default());
        hud::install_style(&egui);
        play.signal(Signal::Trigger(Button::RightTrigger, 1.0));
        play.signal(Signal::Switch(Switch::Button(Button::RightThumb), watched));
        play.preferences.reduced_motion = watched;
        for _ in 0..420 / frame {
            (play.owed, play.last_frame) = (seconds(frame as u64) + 0.001, None);
            play.advance(None);
            if watched {
                egui.run_ui(Default::default(), |ui| play.ui(ui)).textures_delta.clear();
                play.scene();
            }
        }
        (play.game.world().tick, play.game.hash())
    };
    assert_eq!(hash(1, false), hash(7, true));
}

fn run_for(play: &mut Play, ticks: u64) {
    (play.owed, play.last_frame) = (seconds(ticks) + 0.001, None);
    play.advance(None);
}

#[test]
fn a_rewind_can_be_left_as_it_was_or_taken_over_from_an_earlier_moment() {
    use Button::*;
    let mut play = play();
    play.signal(Signal::Trigger(RightTrigger, 1.0));
    run_for(&mut play, 500);
    let hash = play.game.hash();
    let rewind = [Start, DPadDown, DPadDown, South, DPadLeft, DPadLeft];
    press(&mut play, &rewind);
    assert_eq!(play.game.now(), 380);
    press(&mut play, &[West, RightBumper, LeftBumper, East]);
    assert_eq!((play.game.now(), play.game.hash(), play.spectator.rider, play.is_fair), (500, hash, PLAYER, true));

    press(&mut play, &rewind);
    press(&mut play, &[North]);
    run_for(&mut play, 10);
    assert_eq!((play.game.now(), play.game.end(), play.is_fair), (390, 390, false));
}
