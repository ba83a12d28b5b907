//! Files that are dropped on the window: a model, a picture to trace, a track, or a line to import.

use std::path::{Path, PathBuf};

use super::{Dialog, Leaving, Purpose};
use crate::model::ground::Ray;
use crate::model::placing::Template;
use crate::{Editor, Errand, Tool};

impl Editor {
    /// A glTF file leads to `Errand::AddModel`, once the user has said whether it is solid.
    pub fn drop_file(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().display();
        if self.dialog.is_some() {
            self.status = format!("Answer the question first, and then drop {name} again.");
        } else if Purpose::Model.suits(path) {
            self.offer_model(path, self.last_pointed);
        } else if Purpose::Reference.suits(path) {
            self.dialog = self.trace(path).err().map(Dialog::Failed);
        } else if Purpose::Open.suits(path) {
            self.leave(Leaving::Take(Purpose::Open, path.to_owned()));
        } else if Purpose::Import.suits(path) {
            self.leave(Leaving::Take(Purpose::Import, path.to_owned()));
        } else {
            self.status = format!("{name} is not a track, a line to import, a glTF model, or a PNG or JPEG to trace.");
        }
    }

    /// It will go where `pointed` meets the ground, or else in the middle of the view.
    pub(super) fn offer_model(&mut self, path: &Path, pointed: Option<Ray>) {
        self.model_spot = Some(pointed.and_then(|ray| self.spot(&ray, true)).unwrap_or(self.view.target()));
        self.dialog = Some(Dialog::Model(path.to_owned()));
    }

    pub(crate) fn ask_for_model(&mut self, model: PathBuf, solid: bool) {
        self.errands.push_back(Errand::AddModel { model, solid, track: self.storage.path().map(Path::to_owned) });
    }

    /// Answers `Errand::AddModel` with the id of a kind of body, which is placed where the file was dropped, or with why
    /// there is none.
    pub fn place_model(&mut self, kind: Result<String, String>) {
        match kind {
            Ok(kind) => {
                let spot = self.model_spot.take().unwrap_or(self.view.target());
                (self.tool, self.drag) = (Tool::Select, None);
                self.add("Place model", Template::Body(kind).at(&[spot], self.document.course(), &self.catalog));
            }
            Err(message) => self.dialog = Some(Dialog::Failed(message)),
        }
    }
}
