//! Finds the things near a place. Each is filed in one square, of a size that suits its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3};

/// In metres: the side of the smallest squares. Each level's are four times those of the one before.
const SIDE: f32 = 8.0;
const LEVELS: u8 = 10;

/// A level, a column and a row.
pub(crate) type Square = (u8, i32, i32);

/// Snapshots share it until it changes.
#[derive(Clone, Default)]
pub(crate) struct Grid(Arc<BTreeSet<(Square, u32)>>);

fn side(level: u8) -> f32 {
    SIDE * (1u32 << (2 * level)) as f32
}

fn place(point: Vec2, level: u8) -> (i32, i32) {
    let [x, y] = (point / side(level)).floor().to_array().map(|it| it.clamp(-1e9, 1e9) as i32);
    (x, y)
}

/// For something that lies within `reach` of a point. It sticks out of its square by half a side at most.
pub(crate) fn square_of(centre: Vec3, reach: f32) -> Square {
    let level = (0..LEVELS).find(|level| reach <= side(*level) / 2.0).unwrap_or(LEVELS);
    let (x, y) = place(centre.truncate(), level);
    (level, x, y)
}

impl FromIterator<(Square, u32)> for Grid {
    fn from_iter<I: IntoIterator<Item = (Square, u32)>>(things: I) -> Self {
        Self(Arc::new(things.into_iter().collect()))
    }
}

impl Grid {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn shift(&mut self, id: u32, from: Option<Square>, to: Option<Square>) {
        if from != to {
            let all = Arc::make_mut(&mut self.0);
            from.into_iter().for_each(|from| _ = all.remove(&(from, id)));
            all.extend(to.map(|to| (to, id)));
        }
    }

    /// The ids of all that may lie within `margin` of the line between two points, and some more.
    pub(crate) fn along(&self, from: Vec3, to: Vec3, margin: f32) -> impl Iterator<Item = u32> + '_ {
        let (low, high) = (from.min(to).truncate() - margin, from.max(to).truncate() + margin);
        let corners = move |level: u8| (place(low - side(level) / 2.0, level), place(high + side(level) / 2.0, level));
        let (mut rest, mut known) = (self.0.range(..), None);
        // Whatever lies outside says where to look next, so empty squares cost nothing.
        std::iter::from_fn(move || {
            loop {
                let &((level, x, y), id) = rest.next()?;
                known.take_if(|(of, _)| *of != level);
                let (_, ((left, near), (right, far))) = *known.get_or_insert_with(|| (level, corners(level)));
                let next = match () {
                    () if x < left => (level, left, near),
                    () if x > right => (level + 1, i32::MIN, i32::MIN),
                    () if y < near => (level, x, near),
                    () if y > far => (level, x + 1, near),
                    () => return Some(id),
                };
                rest = self.0.range((next, 0)..);
            }
        })
    }
}
