//! Which parts are hidden, and which are locked. It is the designer's arrangement, and no part of the track.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use pitlane_track::{Part, Track};

#[derive(Default)]
pub(crate) struct Marks {
    pub(crate) hidden: BTreeSet<Part>,
    pub(crate) locked: BTreeSet<Part>,
    /// The track whose numbering they have.
    of: Arc<Track>,
}

impl Marks {
    /// Whether it may be selected, and so changed.
    pub(crate) fn is_free(&self, part: Part) -> bool {
        !self.hidden.contains(&part) && !self.locked.contains(&part)
    }

    /// Keeps each mark on its part when parts are renumbered. One is found by its position, or if it has moved, by its index.
    pub(crate) fn follow(&mut self, track: &Arc<Track>) {
        let old = std::mem::replace(&mut self.of, track.clone());
        if Arc::ptr_eq(&old, track) || (self.hidden.is_empty() && self.locked.is_empty()) {
            return;
        }
        let key = |track: &Track, part: Part| Some((discriminant(&part), track.place(part)?.0.map(f64::to_bits)));
        let by_position: std::collections::HashMap<_, Part> =
            track.parts().map(|part| (key(track, part), part)).collect();
        let is_same_list = old.parts().eq(track.parts());
        let heir = |part: &Part| match key(&old, *part) {
            own if own == key(track, *part) => Some(*part),
            own => by_position
                .get(&own)
                .copied()
                .or_else(|| (is_same_list || is_kept(&old, track, *part)).then_some(*part)),
        };
        for marked in [&mut self.hidden, &mut self.locked] {
            *marked = marked.iter().filter_map(heir).collect();
        }
    }
}

/// Whether the list that a part is in has kept its length.
fn is_kept(old: &Track, new: &Track, part: Part) -> bool {
    let length = |track: &Track| match part {
        Part::Pickup(_) => track.pickups.len(),
        Part::Pad(_) => track.pads.len(),
        Part::Prop(_) => track.props.len(),
        Part::Marker(_) => track.markers.len(),
        Part::Body(_) => track.bodies.len(),
        _ => track.points().count(),
    };
    length(old) == length(new) && new.place(part).is_some()
}
