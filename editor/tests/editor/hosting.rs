//! What the editor and its host say to each other.

use pitlane_editor::{BundledTrack, Errand, Report, Request, Surroundings};

use super::*;

fn hosted(folder: &Path) -> Designer {
    let mut surroundings = Surroundings::default();
    (surroundings.tracks, surroundings.recent) = (Some(folder.join("tracks")), Some(folder.join("recent.json")));
    surroundings.bundled = vec![BundledTrack::new("pit:sand_pit", &br#"{"name": "Sand pit", "arena": [80, 80]}"#[..])];
    surroundings.has_title = true;
    let mut editor = Editor::new(catalog(None), None);
    editor.set_surroundings(surroundings);
    Designer::with(editor)
}

fn errands(designer: &mut Designer) -> Vec<Errand> {
    std::iter::from_fn(|| designer.0.state_mut().take_errand()).collect()
}

#[test]
fn a_new_track_saves_among_the_players_with_its_name_selected_and_is_then_recent() {
    let folder = tempfile::tempdir().unwrap();
    let mut designer = hosted(folder.path());
    designer.type_into("Name", "Hill Climb!");
    designer.ctrl(Key::S);
    designer.key(Modifiers::NONE, Key::Enter);
    assert_eq!(errands(&mut designer), [Errand::Saved(folder.path().join("tracks/hill-climb.json"))]);

    designer.ctrl(Key::N);
    designer.ctrl(Key::S);
    designer.0.event(Event::Text("hill".into()));
    designer.key(Modifiers::NONE, Key::Enter);
    assert_eq!(errands(&mut designer), [Errand::Saved(folder.path().join("tracks/hill.json"))]);
    assert_eq!(designer.file().name.as_deref(), Some("Hill"));
    designer.ctrl(Key::E);
    assert_eq!(designer.0.get_by_label("File name").value().as_deref(), Some("hill-copy.json"));

    let mut designer = hosted(folder.path());
    designer.ctrl(Key::O);
    designer.press("Recent");
    designer.0.get_by_label_contains("hill-climb.json").click();
    designer.settle();
    designer.press("Open");
    assert_eq!(designer.file().name.as_deref(), Some("Hill Climb!"));
}

#[test]
fn a_bundled_track_opens_as_an_untitled_copy() {
    let folder = tempfile::tempdir().unwrap();
    let mut designer = hosted(folder.path());
    designer.ctrl(Key::O);
    designer.press("Bundled");
    designer.0.get_by_label_contains("Sand pit").click();
    designer.settle();
    designer.press("Open");
    assert!(designer.file().arena == Some([80.0, 80.0]) && designer.0.state().title().starts_with("Untitled"));
}

#[test]
fn sharing_saves_first_and_shows_the_hosts_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut designer = hosted(folder.path());
    designer.menu("File", "Share");
    designer.key(Modifiers::NONE, Key::Enter);
    designer.type_into("File name", folder.path().join("out").to_str().unwrap());
    let asked = errands(&mut designer);
    assert!(
        matches!(&asked[..], [Errand::Saved(saved), Errand::Share { track, to, .. }] if saved == track && to.ends_with("out.zip")),
        "{asked:?}"
    );
    designer.0.state_mut().show_shared(Ok("It needs hazards.".into()));
    designer.settle();
    assert!(designer.shows("It needs hazards."));
}

#[test]
fn escape_and_quit_go_back_to_the_title_but_not_out_of_a_field_or_past_unsaved_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut designer = hosted(folder.path());
    designer.press("Name");
    designer.escape();
    designer.press("File");
    designer.escape();
    designer.press("Point 1");
    designer.escape();
    assert_eq!(errands(&mut designer), []);
    designer.escape();
    designer.menu("File", "Back to the title");
    assert_eq!(errands(&mut designer), [Errand::BackToTitle, Errand::BackToTitle]);
    designer.place_box(STRAIGHT);
    designer.escape();
    designer.escape();
    assert!(designer.shows("Unsaved changes") && errands(&mut designer).is_empty());
    assert!(designer.0.state_mut().take_request().is_none());
}

#[test]
fn the_mode_fits_the_track_until_one_is_chosen() {
    let mut designer = Designer::on(TrackFile { name: Some("Yard".into()), ..TrackFile::arena(80.0) });
    assert_eq!(designer.0.state().mode().id(), "skirmish:skirmish");
    designer.ctrl(Key::N);
    assert_eq!(designer.0.state().mode().id(), "base:race");
    designer.choose("Mode", "Elimination");
    assert_eq!(designer.0.state().mode().id(), "modes:elimination");
}

#[test]
fn ai_races_can_be_stopped_and_their_report_has_the_heat() {
    let mut designer = Designer::new();
    let report = || {
        let mut report = Report::default();
        (report.taken, report.trial.hits) = (vec![STRAIGHT; 5], vec![BACK; 2]);
        Ok(report)
    };
    designer.key(Modifiers::NONE, Key::F6);
    designer.0.state_mut().show_trial_progress(0.4);
    designer.settle();
    assert!(designer.shows("40%"));
    designer.press("Stop the races");
    assert_eq!(errands(&mut designer), [Errand::CancelTrial]);
    designer.0.state_mut().show_report(report());
    designer.settle();
    assert!(!designer.shows("Heat of"));

    designer.key(Modifiers::NONE, Key::F6);
    assert!(matches!(designer.0.state_mut().take_request(), Some(Request::Trial(_))));
    designer.0.state_mut().show_report(report());
    designer.settle();
    assert!(designer.shows("Heat of pickups taken: 5") && designer.shows("Heat of hits: 2"));
}

#[test]
fn what_one_editor_copies_another_pastes_and_other_text_is_refused() {
    let mut first = Designer::new();
    first.build("Hammer", &[STRAIGHT]);
    first.0.event(Event::Copy);
    first.0.step();
    let copied = first.0.output().platform_output.commands.iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    let mut second = Designer::new();
    second.hover(second.on_screen(BACK));
    for text in [copied.unwrap(), "a shopping list".into()] {
        second.0.event(Event::Paste(text));
        second.settle();
    }
    near(second.track().bodies[0].at.vec(), BACK, 0.1);
    assert!(second.track().bodies.len() == 1 && second.shows("holds nothing of a track"));
}
