//! What the program does for the editor: loads and watches the mods, runs AI races, and starts test drives.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use pitlane_editor::{Editor, Request, Trial};
use pitlane_script::Scripts;
use pitlane_sim::Seat;
use pitlane_track::Course;

use crate::common::launch::{Launch, load, open_track};
use crate::common::terminal::{self, Outcome};
use crate::common::watch::Watch;
use crate::studio::trial;
use crate::studio::workbench::Workbench;

pub(crate) struct Editing {
    pub(crate) editor: Editor,
    launch: Launch,
    mods: Watch,
    trial: Option<JoinHandle<Result<Trial, String>>>,
}

/// What the window should do next.
pub(crate) enum Next {
    Drive(Box<Workbench>),
    Quit,
}

impl Editing {
    /// The track is a file, which need not exist yet, or a mod's track.
    pub(crate) fn new(launch: Launch) -> Outcome<Self> {
        let mods = Watch::new(launch.selection.watched());
        let scripts = load(&launch.selection)?;
        let folders = crate::common::folders::folders();
        let catalog = scripts.catalog().expect("the stock game has loaded").clone();
        let mut editor = Editor::new(catalog, folders.map(|folders| folders.local.join("recovery")));
        match launch.track.as_deref() {
            Some(path) if path.is_file() || path.extension().is_some() => editor.open(path)?,
            Some(name) => match open_track(name, &scripts, &launch.selection)? {
                course if Path::new(&course.source).is_file() => editor.open(&PathBuf::from(course.source))?,
                course => editor.start_on(course.file),
            },
            None => {}
        }
        Ok(Self { editor, launch, mods, trial: None })
    }

    pub(crate) fn advance(&mut self) -> Option<Next> {
        if self.mods.changed(|| self.launch.selection.watched()) {
            self.reload_mods();
        }
        if let Some(races) = self.trial.take_if(|races| races.is_finished()) {
            self.editor.show_trial(races.join().unwrap_or_else(|_| Err("The AI races failed.".into())));
        }
        match self.editor.take_request()? {
            Request::Quit => Some(Next::Quit),
            Request::Trial(course) => {
                let launch = self.launch.clone();
                self.trial = Some(std::thread::spawn(move || trial::run(&launch, &course)));
                None
            }
            Request::Drive { course, from } => self.drive(course, from).map(|race| Next::Drive(Box::new(race))),
        }
    }

    /// The palette keeps its kinds while a mod is broken.
    fn reload_mods(&mut self) {
        let scripts = Scripts::load(&self.launch.selection.gather());
        terminal::notices(&scripts.notices());
        match (scripts.errors().first(), scripts.catalog()) {
            (Some(error), _) => self.editor.tell(error.to_string()),
            (None, Some(catalog)) => self.editor.set_catalog(catalog.clone()),
            (None, None) => {}
        }
    }

    fn drive(&mut self, course: Arc<Course>, from: Option<glam::Vec3>) -> Option<Workbench> {
        let mut launch = Launch { unsaved: Some(course), seats: Seat::party(1), ..self.launch.clone() };
        if from.is_some() {
            (launch.options.from, launch.options.bikes) = (from, Some(1));
        }
        Workbench::new(launch, false).map_err(|failure| self.editor.tell(failure.into_message())).ok()
    }
}
