//! Finds what lies near a place on the map.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

const SIDE: f32 = 24.0;

/// Things by the column and row of their square.
pub(super) struct Squares<T>(BTreeMap<[i32; 2], Vec<T>>);

fn square(position: Vec3) -> IVec2 {
    (position.truncate() / SIDE).floor().as_ivec2()
}

impl<T> Default for Squares<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Squares<T> {
    pub(super) fn add(&mut self, position: Vec3, thing: T) {
        self.0.entry(square(position).to_array()).or_default().push(thing);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those in every square that is within `reach`.
    pub(super) fn near(&self, position: Vec3, reach: f32) -> impl Iterator<Item = &T> {
        let (low, high) = (square(position - reach), square(position + reach));
        (low.x..=high.x).flat_map(move |x| self.0.range([x, low.y]..=[x, high.y]).flat_map(|(_, things)| things))
    }
}
