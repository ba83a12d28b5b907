//! Each step of a drag starts from a copy of the whole track. Few of its thousands of things differ from one step to the next, so
//! the copies are used again.

use std::sync::Arc;

use pitlane_track::Track;

#[derive(Default)]
pub(super) struct Copies {
    /// The original without its pickups and bodies.
    shell: Option<Track>,
    /// What an earlier step has made.
    spare: Option<Arc<Track>>,
}

impl Copies {
    /// `original` is always the same.
    pub(super) fn of(&mut self, original: &Track) -> Track {
        let Some(mut spare) = self.spare.take().and_then(Arc::into_inner) else { return original.clone() };
        let empty = || {
            let mut shell = original.clone();
            (shell.pickups, shell.bodies) = Default::default();
            shell
        };
        let mut copy = self.shell.get_or_insert_with(empty).clone();
        copy.pickups = mended(std::mem::take(&mut spare.pickups), &original.pickups);
        copy.bodies = mended(std::mem::take(&mut spare.bodies), &original.bodies);
        copy
    }

    pub(super) fn take_back(&mut self, track: Arc<Track>) {
        self.spare = Some(track);
    }
}

fn mended<T: Clone + PartialEq>(mut list: Vec<T>, original: &[T]) -> Vec<T> {
    list.truncate(original.len());
    list.iter_mut()
        .zip(original)
        .filter(|(own, right)| **own != **right)
        .for_each(|(own, right)| own.clone_from(right));
    list.extend_from_slice(&original[list.len()..]);
    list
}
