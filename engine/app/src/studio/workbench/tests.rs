use pitlane_sim::{BikeId, Color, Seat, seconds};
use winit::keyboard::KeyCode;

use super::*;
use crate::client::input::{Button, Signal, Source, Switch};
use crate::client::menu::Choice;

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
fn a_new_player_is_offered_the_school_once_and_the_choices_for_a_race_are_remembered() {
    use Button::*;
    let mut bench = bench().with_title();
    bench.play.preferences.last_race = None;
    press(&mut bench, &[North]);
    assert_eq!((bench.play.race.session.world().race.mode.id(), bench.play.menu.is_none()), ("school:school", true));
    bench.choose(Choice::Title);
    press(&mut bench, &[North, South]);
    // Past the mode, the track and three settings, to the laps and the field.
    press(&mut bench, &[DPadDown; 6]);
    press(&mut bench, &[DPadRight, DPadRight, DPadDown, DPadLeft]);
    press(&mut bench, &[DPadUp; 7]);
    press(&mut bench, &[South]);
    let again = bench.play.preferences.last_race.clone().unwrap().again(Launch::stock()).start().ok().unwrap();
    for world in [bench.play.race.session.world(), again.world()] {
        assert_eq!((world.race.mode.id(), world.race.laps, world.bikes.len()), ("base:race", 2, 4));
    }
}

#[test]
fn a_gamepad_rebinds_its_own_buttons_and_one_that_is_taken_swaps() {
    use Button::*;
    let mut bench = bench();
    press(&mut bench, &[Start, DPadUp, DPadUp, DPadUp, DPadUp, South, DPadDown, DPadDown, DPadDown, South]);
    press(&mut bench, &[DPadDown, DPadDown, South, South, East, East, East]);
    run_for(&mut bench, 200);
    bench.signal(Source::Pad(0), Signal::Switch(Switch::Button(South), true));
    assert_eq!((throttles(&mut bench), &*bench.play.preferences.buttons["fire"]), (vec![1.0], "right_trigger"));
}

#[test]
fn the_results_offer_the_next_track_and_the_replay() {
    use Button::*;
    let finished = || {
        let mut launch = Launch::stock();
        launch.exec.push("race.finish()".into());
        let mut bench = Workbench::new(launch, true).ok().unwrap();
        (0..5).for_each(|_| run_for(&mut bench, 60));
        bench
    };
    let mut bench = finished();
    press(&mut bench, &[DPadRight, South]);
    assert_eq!((&*bench.play.race.course().name, bench.play.menu.is_none()), ("Mesa", true));
    let mut bench = finished();
    press(&mut bench, &[DPadRight, DPadRight, South]);
    assert!(bench.review.is_some() && bench.play.race.session.now() == 0);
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

fn tap(bench: &mut Workbench, source: Source, switch: Switch) {
    [true, false].into_iter().for_each(|down| bench.signal(source, Signal::Switch(switch, down)));
}

fn tap_pad(bench: &mut Workbench, pad: usize, buttons: &[Button]) {
    buttons.iter().for_each(|button| tap(bench, Source::Pad(pad), Switch::Button(*button)));
}

fn tap_keys(bench: &mut Workbench, keys: &[KeyCode]) {
    keys.iter().for_each(|key| tap(bench, Source::Keyboard, Switch::Key(*key)));
}

fn split(players: usize, mode: &str) -> Workbench {
    let mut launch = Launch { seats: Seat::party(players), ..Launch::stock() };
    launch.options.mode = Some(mode.into());
    Workbench::new(launch, true).ok().unwrap()
}

fn throttles(bench: &mut Workbench) -> Vec<f64> {
    run_for(bench, 1);
    bench.play.race.session.world().players().map(|bike| bike.input.throttle.get()).collect()
}

fn draw(bench: &mut Workbench) {
    let egui = egui::Context::default();
    hud::install_style(&egui);
    egui.run_ui(Default::default(), |ui| bench.ui(ui)).textures_delta.clear();
}

#[test]
fn four_people_join_pick_and_drive_each_with_their_own_controls() {
    use Button::*;
    use KeyCode::*;
    let mut bench = bench().with_title();
    tap_pad(&mut bench, 5, &[DPadDown, South]);
    tap_pad(&mut bench, 5, &[West, DPadRight, South]);
    tap_keys(&mut bench, &[ArrowUp, ArrowLeft, ArrowDown, KeyW]);
    tap_pad(&mut bench, 2, &[South, DPadUp]);
    tap_pad(&mut bench, 9, &[South, South]);
    draw(&mut bench);
    tap_keys(&mut bench, &[Space, Enter]);
    tap_pad(&mut bench, 2, &[South, South]);
    assert!(bench.play.menu.is_none());
    let picked = |bike: &pitlane_sim::Bike| (bike.class.id().to_owned(), bike.color());
    let wanted = [("guns:wasp", 1), ("guns:drone", 3), ("base:stock", 2), ("base:stock", 8)];
    let picks: Vec<_> = bench.play.race.session.world().players().map(picked).collect();
    assert_eq!(picks, wanted.map(|(class, color)| (class.to_owned(), Color::of_team(color))));

    run_for(&mut bench, 200);
    bench.signal(Source::Pad(9), Signal::Trigger(RightTrigger, 1.0));
    bench.signal(Source::Pad(2), Signal::Trigger(RightTrigger, 0.5));
    bench.signal(Source::Keyboard, Signal::Switch(Switch::Key(ArrowUp), true));
    assert_eq!(throttles(&mut bench), [0.0, 1.0, 0.0, 0.5]);
    assert_eq!(bench.views().len(), 4);

    tap_keys(&mut bench, &[Escape, ArrowDown, Enter]);
    run_for(&mut bench, 200);
    bench.signal(Source::Keyboard, Signal::Switch(Switch::Key(KeyW), true));
    assert_eq!((throttles(&mut bench), bench.play.race.session.now()), (vec![0.0, 1.0, 1.0, 0.5], 201));
}

#[test]
fn unplugging_a_gamepad_pauses_and_plugging_it_in_gives_its_seat_back() {
    let mut bench = split(3, "race");
    run_for(&mut bench, 200);
    for pad in [4, 7, 8] {
        tap_pad(&mut bench, pad, &[Button::LeftThumb]);
        bench.signal(Source::Pad(pad), Signal::Trigger(Button::RightTrigger, pad as f32 / 10.0));
    }
    bench.signal(Source::Pad(1), Signal::Unplugged);
    assert_eq!((throttles(&mut bench), bench.play.is_paused()), (vec![0.4, 0.7, 0.8], false));

    [4, 7].into_iter().for_each(|pad| bench.signal(Source::Pad(pad), Signal::Unplugged));
    run_for(&mut bench, 30);
    assert_eq!((bench.play.race.session.now(), bench.play.is_paused()), (201, true));
    bench.signal(Source::Pad(7), Signal::Plugged);
    tap_pad(&mut bench, 7, &[Button::Start]);
    let [on_autopilot, let_go, held] = throttles(&mut bench)[..] else { panic!() };
    assert_eq!((on_autopilot > 0.8, let_go, held, bench.play.laps.is_fair), (true, 0.0, 0.8, false));

    // It may come back under another number.
    bench.signal(Source::Pad(12), Signal::Plugged);
    bench.signal(Source::Pad(12), Signal::Trigger(Button::RightTrigger, 0.1));
    assert_eq!(throttles(&mut bench), [0.1, 0.0, 0.8]);
}

#[test]
fn a_lone_player_is_paused_only_by_the_gamepad_that_they_use() {
    let mut bench = bench();
    tap_pad(&mut bench, 1, &[Button::LeftThumb]);
    let paused = [0, 1].map(|pad| (bench.signal(Source::Pad(pad), Signal::Unplugged), bench.play.is_paused()).1);
    assert_eq!(paused, [false, true]);
}

#[test]
fn each_seat_shops_for_itself_without_a_mouse() {
    use KeyCode::*;
    let mut bench = split(3, "skirmish");
    tap_keys(&mut bench, &[Enter, Space]);
    tap_pad(&mut bench, 0, &[Button::South]);
    tap_keys(&mut bench, &[Space, ArrowDown, ArrowDown, Enter]);
    tap_pad(&mut bench, 0, &[[Button::DPadDown; 9].as_slice(), &[Button::DPadUp, Button::South]].concat());
    draw(&mut bench);
    run_for(&mut bench, 1);
    let world = bench.play.race.session.world();
    let held: Vec<_> = world.players().map(|bike| bike.slots[0].as_ref().map(|stack| stack.item.id())).collect();
    assert_eq!(held, [None, Some("base:shield"), Some("base:mine")]);
}

#[test]
fn the_race_starts_again_only_once_everybody_has_finished() {
    let mut bench = split(2, "race");
    run_for(&mut bench, 200);
    bench.play.race.session.console("base", "race.retire(me)").unwrap();
    draw(&mut bench);
    tap_keys(&mut bench, &[KeyCode::Enter]);
    assert_eq!(bench.play.race.session.now(), 200);
    bench.play.race.session.console_as(BikeId(2), "base", "race.retire(me)").unwrap();
    draw(&mut bench);
    let ticks_after_enter = [60, 110, 121].map(|wait| {
        run_for(&mut bench, wait);
        tap_keys(&mut bench, &[KeyCode::Enter]);
        bench.play.race.session.now()
    });
    assert_eq!(ticks_after_enter, [260, 370, 0]);
}

#[test]
fn the_menu_lists_the_players_tracks_steps_over_a_broken_one_and_takes_a_dropped_one() {
    use KeyCode::*;
    let (data, mut launch) = (tempfile::tempdir().unwrap(), Launch::stock());
    launch.selection.library = Some(pitlane_script::Library(data.path().join("mods")));
    let write = |file: &str, name: &str| {
        let track = pitlane_track::TrackFile { name: Some(name.into()), ..pitlane_track::TrackFile::starter() };
        track.save(&data.path().join(file)).unwrap();
    };
    (10..40).for_each(|number| write(&format!("tracks/t{number}.json"), &format!("T{number}")));
    std::fs::write(data.path().join("tracks/z.json"), "{\"road\": [").unwrap();
    let mut bench = Workbench::new(launch, true).ok().unwrap().with_title();
    let name_after = |bench: &mut Workbench, keys: &[KeyCode]| {
        tap_keys(bench, keys);
        draw(bench);
        (bench.play.race.course().name.clone(), bench.play.menu.as_ref().is_some_and(|menu| menu.complaint.is_some()))
    };
    assert_eq!(name_after(&mut bench, &[Enter, ArrowDown, ArrowDown, ArrowLeft]), ("T39".into(), false));
    assert_eq!(name_after(&mut bench, &[Enter, ArrowDown, Enter]), ("T39".into(), true));
    assert_eq!(name_after(&mut bench, &[ArrowLeft, ArrowLeft, Enter]), ("T20".into(), false));

    write("gift.json", "Gift");
    bench.play.install(&data.path().join("gift.json"));
    assert_eq!(name_after(&mut bench, &[ArrowUp, ArrowUp, Enter]), ("Gift".into(), false));
    assert!(bench.play.menu.is_none() && data.path().join("tracks/gift.json").is_file());
}

/// Draws frames until what has been set going in the background has had its effect.
fn draw_until(bench: &mut Workbench, is_done: impl Fn(&Workbench) -> bool) {
    for _ in 0..3000 {
        draw(bench);
        if is_done(bench) && bench.play.menu.as_ref().is_none_or(|menu| !menu.is_busy()) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it did not happen: {:?}", bench.play.menu.as_ref().map(|menu| &menu.complaint));
}

#[test]
fn a_gamepad_gets_a_mod_updates_it_rolls_it_back_and_fetches_what_a_track_needs() {
    use Button::*;
    let (data, mut launch) = (tempfile::tempdir().unwrap(), Launch::stock());
    launch.selection.library = Some(pitlane_script::Library(data.path().join("mods")));
    let (index, home) = (data.path().join("index"), crate::common::installing::home(&launch.selection).unwrap());
    let publish = |id: &str, version: &str| {
        let manifest = format!(r#"{{"id": "{id}", "version": "{version}"}}"#);
        let files = [("mod.json".into(), manifest.into_bytes()), ("init.lua".into(), Vec::new())];
        let zip = pitlane_script::Mod::from_files(id.as_ref(), files.into()).unwrap().to_zip().unwrap();
        pitlane_index::publish(&index, &zip, Default::default()).unwrap();
    };
    let has =
        |id: &str, version: &str| home.stock().mods.get(id).is_some_and(|it| it.release.version.to_string() == version);
    ["zap", "zebra"].iter().for_each(|id| publish(id, "1.0.0"));
    home.add_source(&pitlane_index::Source::parse(&index.to_string_lossy()).unwrap(), &|_| true).unwrap();
    let open_mods = || {
        let mut bench = Workbench::new(launch.clone(), true).ok().unwrap().with_title();
        press(&mut bench, &[DPadUp, DPadUp, DPadUp, DPadUp, South]);
        draw_until(&mut bench, |_| true);
        bench
    };
    let mut bench = open_mods();
    press(&mut bench, &[South, DPadDown, DPadDown, South]);
    draw_until(&mut bench, |_| has("zap", "1.0.0"));

    publish("zap", "1.1.0");
    let mut bench = open_mods();
    press(&mut bench, &[DPadDown, South, South]);
    draw_until(&mut bench, |_| has("zap", "1.1.0"));
    press(&mut bench, &[East, DPadUp, DPadUp, DPadUp, South, DPadDown, DPadDown, South]);
    draw_until(&mut bench, |_| has("zap", "1.0.0"));

    std::fs::write(data.path().join("gift.json"), r#"{"version": 2, "needs": ["zebra"], "arena": [90, 90]}"#).unwrap();
    bench.play.install(&data.path().join("gift.json"));
    press(&mut bench, &[South]);
    draw_until(&mut bench, |_| has("zebra", "1.0.0"));
}
