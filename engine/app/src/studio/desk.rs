//! Moves the window between a race and the track editor.

use std::path::Path;

use pitlane_render::Viewport;

use super::editing::{Editing, Next};
use super::workbench::{Exit, Workbench};
use crate::client::input::{Signal, Source};
use crate::client::preferences::Preferences;
use crate::client::sound::Audio;
use crate::client::window::{Activity, Display, Frame, Step};
use crate::common::terminal::Outcome;

/// It shows the race if there is one, and otherwise the editor. With both, the race is a test drive.
pub(crate) struct Desk {
    race: Option<Workbench>,
    editing: Option<Editing>,
}

impl Desk {
    pub(crate) fn racing(race: Workbench) -> Self {
        Self { race: Some(race), editing: None }
    }

    pub(crate) fn editing(editing: Editing) -> Self {
        Self { race: None, editing: Some(editing) }
    }

    pub(crate) fn run(mut self, display: Display) -> Outcome {
        display.run(&mut self)?;
        self.race.filter(|_| self.editing.is_none()).map_or(Ok(()), |race| race.play.race.finish())
    }

    /// Goes back from a test drive, or opens the track that is being raced.
    fn go_to_editor(&mut self) -> Step {
        let Some(Workbench { play, .. }) = &mut self.race else { return Step::Stay };
        match self.editing.take().map_or_else(|| Editing::new(play.race.launch_of_track()), Ok) {
            Ok(editing) => {
                *self = Self::editing(editing);
                Step::LeaveRace
            }
            Err(failure) => {
                play.complain(failure);
                Step::Stay
            }
        }
    }
}

impl Activity for Desk {
    fn signal(&mut self, source: Source, signal: Signal) {
        self.race.iter_mut().for_each(|race| race.signal(source, signal));
    }

    fn drop_file(&mut self, path: &Path) {
        self.race.iter_mut().for_each(|race| race.play.install(path));
    }

    /// The editor first asks about unsaved work.
    fn may_close(&mut self) -> bool {
        let Some(editing) = &mut self.editing else { return true };
        self.race = None;
        editing.editor.ask_to_quit();
        false
    }

    fn next_step(&mut self) -> Step {
        if let Some(race) = &mut self.race {
            return match race.exit.take() {
                Some(Exit::Quit) => Step::Quit,
                Some(Exit::Edit) => self.go_to_editor(),
                None => Step::Stay,
            };
        }
        match self.editing.as_mut().and_then(Editing::advance) {
            Some(Next::Quit) => return Step::Quit,
            Some(Next::Drive(race)) => self.race = Some(*race),
            None => {}
        }
        Step::Stay
    }

    fn preferences(&self) -> Option<&Preferences> {
        Some(&self.race.as_ref()?.play.preferences)
    }

    fn frame(&mut self, egui: &egui::Context, input: egui::RawInput, audio: Option<&mut Audio>) -> Option<Frame> {
        if let Some(race) = &mut self.race {
            let elapsed = race.play.clock.start_frame();
            race.advance(elapsed, audio);
            let ui = egui.run_ui(input, |ui| race.ui(ui));
            let (views, course) = (race.views(), race.play.race.course());
            return Some(Frame { ui, views, course, is_draft: false, title: "Pitlane".into() });
        }
        let editor = &mut self.editing.as_mut()?.editor;
        let ui = egui.run_ui(input, |ui| editor.ui(ui));
        let (course, is_draft) = (editor.document().scenery().clone(), editor.document().is_mid_gesture());
        Some(Frame { ui, views: vec![(editor.scene(), Viewport::WHOLE)], course, is_draft, title: editor.title() })
    }
}
