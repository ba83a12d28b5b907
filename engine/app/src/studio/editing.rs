//! What the program does for the editor: loads and watches the mods, sets placed bodies moving, runs AI races, starts test
//! drives, and runs its errands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_editor::{BundledTrack, Editor, Errand, Request, Surroundings};
use pitlane_mods::OWN_MODELS;
use pitlane_render::Viewport;
use pitlane_script::{Mod, Report, Scripts};
use pitlane_sim::Seat;
use pitlane_track::Course;

use super::preview::Preview;
use super::sharing::share;
use super::trial::Trial;
use super::workbench::Workbench;
use crate::client::hud::{self, Pen};
use crate::client::screen::{Frame, Landscape};
use crate::common::folders::folders;
use crate::common::installing::install;
use crate::common::launch::Launch;
use crate::common::terminal::{self, Outcome};
use crate::common::tracks;
use crate::common::watch::Watch;

pub(crate) struct Editing {
    editor: Editor,
    launch: Launch,
    /// The title's choices, if the editor was opened from the game.
    home: Option<Launch>,
    watch: Watch,
    /// The ids of the mods that the editor has the definitions of.
    loaded: Vec<String>,
    /// What went wrong when the mods were last loaded.
    errors: Vec<Report>,
    preview: Preview,
    trial: Option<Trial>,
}

/// What the window should do next.
pub(crate) enum Next {
    Drive(Box<Workbench>),
    Title(Box<Workbench>),
    Quit,
}

impl Editing {
    /// The track is a file, which need not exist yet, or the name of one.
    pub(crate) fn new(launch: Launch) -> Outcome<Self> {
        let (mut editing, scripts) = Self::on_a_new_track(launch, None)?;
        let Launch { track, selection, options, .. } = editing.launch.clone();
        if options.mode.is_some() {
            editing.editor.set_mode(scripts.mode(options.mode.as_deref())?.id());
        }
        match track {
            Some(path) if path.is_file() || path.extension().is_some() => editing.editor.open(&path)?,
            Some(name) => editing.show(&tracks::open(&name, scripts.mods(), &selection)?)?,
            None => {}
        }
        Ok(editing)
    }

    /// From the game, on the track that was raced or else a new one. Whichever mode was played last is left behind.
    pub(super) fn from_game(home: Launch, course: Option<&Course>) -> Outcome<Self> {
        let mut launch = Launch::new(home.selection.clone(), home.options.clone(), Seat::party(1));
        (launch.options.mode, launch.storage) = (None, home.storage.clone());
        let mut editing = Self::on_a_new_track(launch, Some(home))?.0;
        course.into_iter().try_for_each(|course| editing.show(course))?;
        Ok(editing)
    }

    fn on_a_new_track(launch: Launch, home: Option<Launch>) -> Outcome<(Self, Scripts)> {
        // It must exist to be watched.
        launch.selection.library.iter().for_each(|library| _ = std::fs::create_dir_all(&library.0));
        let (watch, mods) = (Watch::new(launch.selection.watched()), launch.selection.gather());
        let scripts = Scripts::load(&mods);
        terminal::notices(&scripts.notices());
        let catalog = scripts.catalog().ok_or(terminal::Failure::Reported)?.clone();
        let editor = Editor::new(catalog, folders().map(|folders| folders.local.join("recovery")));
        let (preview, errors) = (Preview::new(mods), scripts.errors());
        let mut editing = Self { editor, launch, home, watch, loaded: Vec::new(), errors, preview, trial: None };
        editing.take_stock(&scripts);
        Ok((editing, scripts))
    }

    /// A track that has no file of its own, as in a zip or a replay, opens as an untitled copy.
    fn show(&mut self, course: &Course) -> Outcome {
        match Path::new(&course.source) {
            path if path.is_file() => self.editor.open(path)?,
            _ => self.editor.start_on(course.file.clone()),
        }
        Ok(())
    }

    /// Notes which mods there are, and tells the editor where tracks are to be found.
    fn take_stock(&mut self, scripts: &Scripts) {
        let bundled = |source: &Mod| -> Vec<BundledTrack> {
            let bytes = |name| source.file(&format!("tracks/{name}.json")).unwrap_or_default();
            source.track_ids().zip(source.tracks()).map(|(id, name)| BundledTrack::new(id, bytes(name))).collect()
        };
        let mut surroundings = Surroundings::default();
        surroundings.tracks = tracks::folder(&self.launch.selection);
        surroundings.bundled = scripts.mods().flat_map(bundled).collect();
        surroundings.recent = folders().map(|folders| folders.local.join("recent.json"));
        surroundings.has_title = self.home.is_some();
        self.editor.set_surroundings(surroundings);
        self.loaded = scripts.mods().map(|source| source.id().to_owned()).collect();
    }

    pub(super) fn advance(&mut self) -> Option<Next> {
        if self.watch.changed(|| self.launch.selection.watched()) {
            self.reload_mods();
        }
        self.trial.iter().for_each(|trial| self.editor.show_trial_progress(trial.progress()));
        if let Some(trial) = self.trial.take_if(|trial| trial.is_finished()) {
            self.editor.show_report(trial.outcome());
        }
        while let Some(errand) = self.editor.take_errand() {
            if let Some(next) = self.run(errand) {
                return Some(next);
            }
        }
        match self.editor.take_request()? {
            Request::Quit => Some(Next::Quit),
            Request::Trial(course) => {
                self.trial = Some(Trial::start(self.race(), course));
                None
            }
            Request::Drive { course, from } => self.drive(course, from).map(|race| Next::Drive(Box::new(race))),
        }
    }

    pub(super) fn frame(&mut self, egui: &egui::Context, input: egui::RawInput) -> Frame {
        let ui = egui.run_ui(input, |ui| {
            self.editor.ui(ui);
            let errors = [&self.errors, self.preview.errors(self.editor.live_course())].concat();
            hud::errors(&Pen::new(ui), &errors);
        });
        let (editor, live) = (&self.editor, self.editor.live_course());
        self.preview.advance(live);
        let scene = self.preview.scene(live, || editor.scene_without_bodies()).unwrap_or_else(|| editor.scene());
        let is_draft = editor.document().is_mid_gesture();
        let landscape = Landscape { is_draft, ..Landscape::new(editor.document().scenery(), editor.catalog()) };
        Frame { ui, views: vec![(scene, Viewport::WHOLE)], landscape, title: editor.title() }
    }

    /// It first asks about unsaved work.
    pub(super) fn ask_to_quit(&mut self) {
        self.editor.ask_to_quit();
    }

    /// A mod is installed, and anything else is the editor's.
    pub(super) fn drop_file(&mut self, path: &Path) {
        if !path.is_dir() && path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("zip")) {
            return self.editor.drop_file(path);
        }
        let selection = &self.launch.selection;
        self.editor.tell(install(selection, path).map_or_else(|message| message, |it| it.news));
    }

    fn run(&mut self, errand: Errand) -> Option<Next> {
        match errand {
            Errand::Saved(path) => {
                let mode = self.editor.mode().id().to_owned();
                if let Some(home) = &mut self.home {
                    (home.track, home.recorded, home.options.mode) = (Some(path), None, Some(mode));
                }
            }
            Errand::BackToTitle => return self.title().map(|title| Next::Title(Box::new(title))),
            Errand::CancelTrial => self.trial = None,
            Errand::Share { track, to, .. } => {
                let outcome = share(&track, &to, &self.launch.selection).map(|shared| {
                    let kept =
                        shared.kept.as_ref().map(|kept| format!(" The zip that was there is {}.", kept.display()));
                    let (to, kept, needs) = (to.display(), kept.unwrap_or_default(), shared.needs());
                    format!("Wrote {to}. Whoever drops it on the game's window has the track.{kept}\n\n{needs}")
                });
                self.editor.show_shared(outcome);
            }
            Errand::AddModel { model, solid, .. } => self.add_model(&model, solid),
            _ => {}
        }
        None
    }

    /// The track that was saved last is the chosen one there, if it can be raced.
    fn title(&mut self) -> Option<Workbench> {
        let home = self.home.clone()?;
        let mut usual = Launch { track: None, recorded: None, ..home.clone() };
        (usual.options.mode, usual.options.settings) = (None, Vec::new());
        let race = Workbench::new(home, false).or_else(|_| Workbench::new(usual, false));
        race.map(Workbench::with_title).map_err(|failure| self.editor.tell(failure.into_message())).ok()
    }

    fn add_model(&mut self, model: &Path, is_solid: bool) {
        let catalog = self.editor.catalog().clone();
        let defined: Vec<&str> = catalog.bodies.iter().map(|kind| kind.id()).collect();
        let library = self.launch.selection.library.as_ref().ok_or("This system has no data folder.".to_owned());
        let added = match library.and_then(|library| library.add_model(model, is_solid, &defined)) {
            Ok(added) => added,
            Err(message) => return self.editor.place_model(Err(message)),
        };
        for launch in self.home.iter_mut().chain([&mut self.launch]) {
            let (only, id) = (launch.selection.only.as_mut(), PathBuf::from(OWN_MODELS));
            only.filter(|only| !only.contains(&id)).into_iter().for_each(|only| only.push(id.clone()));
        }
        self.watch = Watch::new(self.launch.selection.watched());
        self.reload_mods();
        if !self.editor.catalog().known().bodies.contains_key(added.kind.as_str()) {
            let cause = self.errors.first().map_or_else(|| "it is no body with `fields`".into(), ToString::to_string);
            let script = added.script.display();
            return self
                .editor
                .place_model(Err(format!("The model is in {script}, but cannot be placed yet: {cause}")));
        }
        self.editor.place_model(Ok(added.kind));
        let ([long, wide, high], script) = (added.size, added.script.display());
        let advice = added.problems.first().cloned().unwrap_or_else(|| format!("its `scale` is in {script}"));
        self.editor.tell(format!("The model is {long:.1} m long, {wide:.1} m wide and {high:.1} m high; {advice}"));
    }

    /// While a mod that has worked is broken, the editor keeps what it defined.
    fn reload_mods(&mut self) {
        let mods = self.launch.selection.gather();
        let scripts = Scripts::load(&mods);
        terminal::notices(&scripts.notices());
        self.errors = scripts.errors();
        let is_lost = |report: &Report| {
            self.loaded.contains(&report.mod_id) && scripts.mods().all(|source| source.id() != report.mod_id)
        };
        if let Some(catalog) = scripts.catalog().filter(|_| !self.errors.iter().any(is_lost)) {
            self.editor.set_catalog(catalog.clone());
            self.take_stock(&scripts);
            self.preview.set_mods(mods);
        }
    }

    /// In the mode that the editor shows.
    fn race(&self) -> Launch {
        let mut launch = self.launch.clone();
        launch.options.mode = Some(self.editor.mode().id().to_owned());
        if self.home.is_some() {
            // What was chosen in the game may belong to a mod that has since gone.
            launch.options.settings.retain(|(id, _)| self.editor.catalog().settings.get(id).is_some());
        }
        launch
    }

    fn drive(&mut self, course: Arc<Course>, from: Option<glam::Vec3>) -> Option<Workbench> {
        let mut launch = Launch { unsaved: Some(course), ..self.race() };
        if from.is_some() {
            (launch.options.from, launch.options.bikes) = (from, Some(1));
        }
        Workbench::new(launch, false).map_err(|failure| self.editor.tell(failure.into_message())).ok()
    }
}

#[cfg(test)]
mod tests {
    use pitlane_script::Library;
    use pitlane_track::TrackFile;

    use super::*;

    #[test]
    fn a_test_drive_leaves_the_last_mode_behind_and_the_title_gets_the_saved_track() {
        let (folder, mut home) = (tempfile::tempdir().unwrap(), Launch::stock());
        home.options.mode = Some("skirmish".into());
        let mut editing = Editing::from_game(home, None).ok().unwrap();
        let mode_of = |race: &Workbench| race.play.race.session.world().race.mode.id().to_owned();
        assert_eq!(mode_of(&editing.drive(editing.editor.document().course().clone(), None).unwrap()), "base:race");

        let path = folder.path().join("hill.json");
        TrackFile { name: Some("Hill".into()), ..TrackFile::starter() }.save(&path).unwrap();
        editing.run(Errand::Saved(path.clone()));
        let Some(Next::Title(title)) = editing.run(Errand::BackToTitle) else { panic!("there is no title") };
        assert_eq!((&*title.play.race.course().name, &*mode_of(&title)), ("Hill", "base:race"));
        std::fs::remove_file(path).unwrap();
        assert_eq!(editing.title().unwrap().play.race.course().name, "Lagoon");
    }

    #[test]
    fn a_model_is_defined_though_the_command_line_chose_the_mods_and_one_of_those_is_broken() {
        let (data, mut launch) = (tempfile::tempdir().unwrap(), Launch::stock());
        launch.selection.library = Some(Library(data.path().join("mods")));
        launch.selection.only = Some(vec!["no-such-mod".into()]);
        let mut editing = Editing::new(launch).ok().unwrap();
        editing.add_model(&Path::new(env!("CARGO_MANIFEST_DIR")).join("mods/arsenal/models/turret.glb"), true);
        assert!(editing.editor.catalog().bodies.get("my-models:turret-solid").unwrap().extras().matter.is_solid);
    }
}
