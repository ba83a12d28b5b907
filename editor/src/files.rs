//! New, open, import, save and quit, and the questions that keep them from losing work.

use std::path::{Path, PathBuf};

use pitlane_track::{ImportOptions, TrackFile};

use crate::storage::Draft;
use crate::{Editor, Request};

/// How often the disk is looked at and unsaved work is kept, in seconds.
const MIND_INTERVAL: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Open,
    Import,
    SaveAs,
    Export,
}

/// Something that would end the editing of this track.
#[derive(Clone, Copy)]
pub(crate) enum Leaving {
    New,
    Browse(Purpose),
    Quit,
}

pub(crate) struct Browser {
    pub(crate) purpose: Purpose,
    pub(crate) folder: PathBuf,
    /// A name in the folder, or any path.
    pub(crate) name: String,
    pub(crate) import: ImportOptions,
    pub(crate) error: Option<String>,
    /// The existing file that a second press will replace.
    pub(crate) replacing: Option<PathBuf>,
    /// What to go on to after saving.
    then: Option<Leaving>,
}

pub(crate) enum Dialog {
    Unsaved(Leaving),
    Browse(Browser),
    ChangedOnDisk(Box<TrackFile>),
    Recover(Box<Draft>),
    Failed(String),
}

/// A name for the file of a track that is called `title`.
fn file_name(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "track.json".into() } else { words.join("-").to_lowercase() + ".json" }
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
            Leaving::Quit => {
                self.storage.forget_draft();
                self.request = Some(Request::Quit);
            }
        }
    }

    pub(crate) fn browse(&mut self, purpose: Purpose, then: Option<Leaving>) {
        let folder =
            self.storage.path().and_then(Path::parent).map(Path::to_owned).or_else(|| std::env::current_dir().ok());
        let name = match purpose {
            Purpose::Open | Purpose::Import => String::new(),
            _ if self.storage.path().is_some() => self.storage.name(),
            _ => file_name(self.document.file().name.as_deref().unwrap_or_default()),
        };
        let import = ImportOptions { scale: 1.0, width: None };
        let browser =
            Browser { purpose, folder: folder.unwrap_or_default(), name, import, error: None, replacing: None, then };
        self.dialog = Some(Dialog::Browse(browser));
    }

    pub(crate) fn save(&mut self, then: Option<Leaving>) {
        let Some(path) = self.storage.path().map(Path::to_owned) else { return self.browse(Purpose::SaveAs, then) };
        self.notice_disk();
        if let Some(Err(message)) = self.dialog.is_none().then(|| self.save_to(&path, then)) {
            self.dialog = Some(Dialog::Failed(message));
        }
    }

    fn save_to(&mut self, path: &Path, then: Option<Leaving>) -> Result<(), String> {
        self.storage.save(path, self.document.file()).map_err(|problem| problem.to_string())?;
        self.document.set_saved(true);
        self.status = format!("Saved {}", path.display());
        then.into_iter().for_each(|leaving| self.go_on(leaving));
        Ok(())
    }

    /// Acts on the browser's choice. It stays open on a folder, a question or an error.
    pub(crate) fn accept(&mut self, mut browser: Browser) {
        let mut path = browser.folder.join(browser.name.trim());
        let writes = matches!(browser.purpose, Purpose::SaveAs | Purpose::Export);
        if path.is_dir() {
            (browser.folder, browser.name) = (path.canonicalize().unwrap_or(path), String::new());
            return self.dialog = Some(Dialog::Browse(browser));
        } else if writes && path.extension().is_none() {
            path.set_extension("json");
        }
        let is_own = browser.purpose == Purpose::SaveAs && self.storage.path() == Some(&path);
        if writes && path.exists() && !is_own && browser.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return self.dialog = Some(Dialog::Browse(browser));
        }
        let outcome = match browser.purpose {
            Purpose::Open => {
                TrackFile::read(&path).and_then(|_| self.open(&path)).map_err(|problem| problem.to_string())
            }
            Purpose::Import => self.import(&path, browser.import),
            Purpose::SaveAs => self.save_to(&path, browser.then),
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

    fn import(&mut self, path: &Path, options: ImportOptions) -> Result<(), String> {
        let as_fields = |message: String| message.replace("--scale", "Scale").replace("--width", "Width");
        let imported = pitlane_track::import(path, options).map_err(|problem| as_fields(problem.to_string()))?;
        self.start_on(imported.file);
        self.document.set_saved(false);
        self.status = imported.notes.iter().fold("Imported".to_owned(), |status, note| format!("{status}; {note}"));
        Ok(())
    }

    /// Now and then: keeps unsaved work, and looks whether the file has changed.
    pub(crate) fn mind_files(&mut self) {
        if self.seconds - self.storage.checked < MIND_INTERVAL || self.request.is_some() {
            return;
        }
        self.storage.checked = self.seconds;
        self.keep_draft();
        if self.dialog.is_none() && !self.document.is_mid_gesture() {
            self.notice_disk();
        }
    }

    pub(crate) fn keep_draft(&mut self) {
        if !self.document.is_modified() {
            self.storage.forget_draft();
        } else if let Err(problem) = self.storage.keep_draft(self.document.file(), self.document.revision()) {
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
        self.document.replace("Reload from disk", theirs);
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
        self.document.replace("Recover", draft.track);
        self.frame_selection();
        self.keep_draft();
        let _ = std::fs::remove_file(draft.kept_in);
    }
}
