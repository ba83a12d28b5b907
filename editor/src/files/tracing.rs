//! Opens the picture that a track is traced from, and remembers it for the next time.

use std::path::Path;

use pitlane_track::Part;

use super::recent;
use crate::model::transform;
use crate::view::{Laid, Reference};
use crate::{Editor, Tool};

impl Editor {
    /// Lays a picture over the whole track, and hands it to the pointer.
    pub(super) fn trace(&mut self, path: &Path) -> Result<(), String> {
        let (track, arena) = (self.document.track(), self.document.course().arena.extend(0.0));
        let (low, high) =
            transform::bounds(track, (0..track.road.len()).map(Part::Point)).unwrap_or((-arena / 2.0, arena / 2.0));
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let (centre, width) = (low.midpoint(high).with_z(low.z), (high.x - low.x).max(50.0).round());
        let reference = Reference::load(Laid { path, centre, width, yaw: 0.0, opacity: 0.5 })?;
        let [a, _, b, _] = reference.corners();
        self.view.frame((low.min(a.min(b)), high.max(a.max(b))));
        self.view.set_top(true);
        self.selection.clear();
        (self.reference, self.tool) = (Some(reference), Tool::Reference);
        Ok(())
    }

    pub(crate) fn recall_reference(&mut self) {
        let laid = self.storage.path().and_then(|path| recent::picture(self.surroundings.recent.as_deref(), path));
        self.reference = laid.and_then(|laid| Reference::load(laid).map_err(|message| self.status = message).ok());
        self.storage.traced = self.reference.as_ref().map(|reference| reference.laid.clone());
    }

    pub(super) fn keep_reference(&mut self) {
        let laid = self.reference.as_ref().map(|reference| reference.laid.clone());
        if let Some(path) = self.storage.path().filter(|_| laid != self.storage.traced) {
            recent::note_picture(self.surroundings.recent.as_deref(), path, laid.clone());
            self.storage.traced = laid;
        }
    }
}
