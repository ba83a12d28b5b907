//! New, open, import, save and quit, and the questions that keep them from losing work.

mod browser;
mod dropped;
mod recent;
mod storage;
mod tracing;

use std::path::{Path, PathBuf};

use pitlane_track::{ImportSettings, TrackFile};

pub(crate) use browser::{Browser, Purpose, Shelf};
pub(crate) use storage::Storage;

use self::storage::Draft;
use crate::{Editor, Errand, Request};

/// How often the disk is looked at and unsaved work is kept, in seconds.
const MIND_INTERVAL: f64 = 1.0;

/// Something that has to wait until unsaved changes have been seen to.
#[derive(Clone)]
pub(crate) enum Leaving {
    New,
    Browse(Purpose),
    /// A file that was dropped.
    Take(Purpose, PathBuf),
    Title,
    Quit,
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub(crate) enum Dialog {
    Unsaved(Leaving),
    Browse(Browser),
    ChangedOnDisk(Box<TrackFile>),
    Recover(Box<Draft>),
    /// Whether this model is to be solid.
    Model(PathBuf),
    Shared(String),
    Failed(String),
}

impl Editor {
    /// Requests `Quit`, after a question if there are unsaved changes.
    pub fn ask_to_quit(&mut self) {
        self.leave(Leaving::Quit);
    }

    pub(crate) fn leave(&mut self, leaving: Leaving) {
        self.document.commit();
        if self.document.is_modified() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.go_on(leaving);
        }
    }

    pub(crate) fn go_on(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::New => self.start_on(TrackFile::starter()),
            Leaving::Browse(purpose) => self.browse(purpose, None),
            Leaving::Take(purpose, path) => {
                let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
                let browser = Browser::new(purpose, folder.to_owned(), name.display().to_string(), None);
                // An import has options to choose first.
                if purpose == Purpose::Open {
                    self.accept(browser)
                } else {
                    self.dialog = Some(Dialog::Browse(browser))
                }
            }
            Leaving::Title => {
                self.storage.forget_draft();
                self.errands.push_back(Errand::BackToTitle);
            }
            Leaving::Quit => {
                self.storage.forget_draft();
                self.request = Some(Request::Quit);
            }
        }
    }

    pub(crate) fn browse(&mut self, purpose: Purpose, then: Option<Leaving>) {
        let own = self.storage.path();
        let holds_tracks = matches!(purpose, Purpose::Open | Purpose::SaveAs);
        let tracks = self.surroundings.tracks.clone().filter(|_| holds_tracks && own.is_none());
        let tracks = tracks.filter(|folder| std::fs::create_dir_all(folder).is_ok());
        // The player's folder is for tracks to race, so whatever else is read or written starts outside it.
        let beside = own
            .and_then(Path::parent)
            .filter(|folder| holds_tracks || Some(*folder) != self.surroundings.tracks.as_deref());
        let folder = tracks.or(beside.map(Path::to_owned)).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let stem = own.and_then(Path::file_stem).map_or_else(
            || browser::stem_for(self.document.track().name.as_deref().unwrap_or_default()),
            |stem| stem.display().to_string(),
        );
        let name = match purpose {
            Purpose::SaveAs if own.is_some() => self.storage.name(),
            Purpose::SaveAs => browser::free_name(&folder, &stem),
            Purpose::Export => browser::free_name(&folder, &format!("{stem}-copy")),
            Purpose::Share => format!("{stem}.zip"),
            _ => String::new(),
        };
        let recent = recent::tracks(self.surroundings.recent.as_deref().filter(|_| purpose == Purpose::Open));
        self.dialog = Some(Dialog::Browse(Browser { recent, ..Browser::new(purpose, folder, name, then) }));
    }

    /// What is shared is the file, so the track is saved first.
    pub(crate) fn share(&mut self) {
        if self.document.is_modified() || !self.storage.path().is_some_and(Path::is_file) {
            self.save(Some(Leaving::Browse(Purpose::Share)));
        } else {
            self.browse(Purpose::Share, None);
        }
    }

    /// Answers `Errand::Share`: what was written and which mods it needs, or why nothing was.
    pub fn show_shared(&mut self, outcome: Result<String, String>) {
        self.dialog = Some(outcome.map_or_else(Dialog::Failed, Dialog::Shared));
    }

    pub(crate) fn note_recent(&self) {
        self.storage.path().inspect(|path| recent::note(self.surroundings.recent.as_deref(), path));
    }

    pub(crate) fn save(&mut self, then: Option<Leaving>) {
        let Some(path) = self.storage.path().map(Path::to_owned) else { return self.browse(Purpose::SaveAs, then) };
        self.notice_disk();
        if let Some(Err(message)) = self.dialog.is_none().then(|| self.save_to(&path, then)) {
            self.dialog = Some(Dialog::Failed(message));
        }
    }

    /// A new track that goes to the player's tracks unnamed is named after its file, so that the menu tells it from others.
    fn name_after(&mut self, path: &Path) {
        if self.document.track().name == TrackFile::starter().name
            && path.parent() == self.surroundings.tracks.as_deref()
        {
            let name = path.file_stem().map(|stem| crate::model::names::readable(&stem.display().to_string()));
            self.document.change("Change name", |track| track.name = name);
        }
    }

    fn save_to(&mut self, path: &Path, then: Option<Leaving>) -> Result<(), String> {
        self.storage.save(path, self.document.track()).map_err(|problem| problem.to_string())?;
        self.document.set_saved(true);
        self.status = format!("Saved {}", path.display());
        self.note_recent();
        self.keep_reference();
        self.errands.extend(self.storage.path().map(|path| Errand::Saved(path.to_owned())));
        then.into_iter().for_each(|leaving| self.go_on(leaving));
        Ok(())
    }

    /// Acts on the browser's choice. It stays open on a folder, a question or an error.
    pub(crate) fn accept(&mut self, mut browser: Browser) {
        let mut path = browser.folder.join(browser.name.trim());
        let writes = browser.purpose.writes();
        if browser.shelf == Shelf::Bundled {
            browser.error = self.open_bundled(&browser.name).err();
            return self.dialog = browser.error.is_some().then_some(Dialog::Browse(browser));
        } else if path.is_dir() {
            (browser.folder, browser.name) = (path.canonicalize().unwrap_or(path), String::new());
            return self.dialog = Some(Dialog::Browse(browser));
        } else if writes && path.extension().is_none() {
            path.set_extension(&browser.purpose.endings()[0][1..]);
        }
        let is_own = browser.purpose == Purpose::SaveAs && self.storage.path() == Some(&path);
        if writes && path.exists() && !is_own && browser.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return self.dialog = Some(Dialog::Browse(browser));
        }
        let outcome = match browser.purpose {
            Purpose::Open => {
                TrackFile::read(&path).and_then(|_| self.open(&path)).map_err(|problem| problem.to_string())
            }
            Purpose::Import => self.import(&path, &browser.import),
            Purpose::SaveAs => {
                self.name_after(&path);
                self.save_to(&path, browser.then.clone())
            }
            Purpose::Share => {
                let track = self.storage.path().map(Path::to_owned);
                self.errands.extend(track.map(|track| Errand::Share { track, to: path }));
                Ok(())
            }
            Purpose::Model if !path.is_file() => Err(format!("{}: there is no such file", path.display())),
            Purpose::Model => {
                self.offer_model(&path, None);
                Ok(())
            }
            Purpose::Reference => self.trace(&path),
            Purpose::Export => {
                let written = TrackFile::save_text(&path, self.document.file().to_json().as_bytes());
                written
                    .map(|_| self.status = format!("Exported {}", path.display()))
                    .map_err(|problem| problem.to_string())
            }
        };
        if let Err(message) = outcome {
            self.dialog = Some(Dialog::Browse(Browser { error: Some(message), replacing: None, ..browser }));
        }
    }

    fn open_bundled(&mut self, id: &str) -> Result<(), String> {
        let track = self.surroundings.bundled.iter().find(|track| track.id == id).ok_or("Choose a track.")?;
        self.start_on(TrackFile::parse(id, &track.bytes).map_err(|problem| problem.to_string())?);
        self.status = format!("This is a copy of {id}.");
        Ok(())
    }

    fn import(&mut self, path: &Path, settings: &ImportSettings) -> Result<(), String> {
        let imported = pitlane_track::import_with(path, settings).map_err(|it| browser::as_fields(&it.to_string()))?;
        self.start_on(imported.file);
        self.document.set_saved(false);
        self.status = "Imported".to_owned();
        self.panels.import_notes = imported.notes.iter().map(|note| browser::as_fields(note)).collect();
        Ok(())
    }

    /// Now and then: keeps unsaved work, and looks whether the file has changed.
    pub(crate) fn mind_files(&mut self) {
        if self.seconds - self.storage.checked < MIND_INTERVAL || self.request.is_some() {
            return;
        }
        self.storage.checked = self.seconds;
        self.keep_draft();
        if self.drag.is_none() {
            self.keep_reference();
        }
        if self.dialog.is_none() && !self.document.is_mid_gesture() {
            self.notice_disk();
        }
    }

    pub(crate) fn keep_draft(&mut self) {
        if !self.document.is_modified() {
            self.storage.forget_draft();
        } else if self.storage.drafted != Some(self.document.revision())
            && let Err(problem) = self.storage.keep_draft(self.document.file(), self.document.revision())
        {
            self.status = format!("Unsaved work cannot be kept against a crash: {problem}");
        }
    }

    fn notice_disk(&mut self) {
        match self.storage.changed_on_disk() {
            Some(Ok(theirs)) if self.document.is_modified() => {
                self.dialog = Some(Dialog::ChangedOnDisk(Box::new(theirs)))
            }
            Some(Ok(theirs)) => self.take_from_disk(theirs),
            Some(Err(problem)) => {
                self.document.set_saved(false);
                self.dialog =
                    Some(Dialog::Failed(format!("The file has changed on disk, and cannot be read: {problem}")));
            }
            None => {}
        }
    }

    pub(crate) fn take_from_disk(&mut self, theirs: TrackFile) {
        self.document.replace("Reload from disk", theirs.into());
        self.document.set_saved(true);
        self.selection.clear();
        self.status = "The file changed on disk and was reloaded; undo brings back what was here.".into();
    }

    pub(crate) fn offer_recovery(&mut self) {
        self.dialog = self.storage.abandoned_draft().map(|draft| Dialog::Recover(Box::new(draft)));
    }

    pub(crate) fn recover(&mut self, draft: Draft) {
        if let Some(Ok(saved)) = draft.path.as_ref().map(|path| self.storage.open(path)) {
            self.show_document(saved.clone());
            self.dialog = self.storage.has_moved_on_from(&draft).then(|| Dialog::ChangedOnDisk(Box::new(saved)));
        }
        self.document.replace("Recover", draft.track.into());
        self.frame_selection();
        self.keep_draft();
        let _ = std::fs::remove_file(draft.kept_in);
    }
}
