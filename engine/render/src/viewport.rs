//! Where in the target a view goes.

use glam::Vec2;

/// A part of the target, in shares of its size from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Viewport {
    pub const WHOLE: Self = Self { corner: Vec2::ZERO, size: Vec2::ONE };

    /// The part for one of up to four views: two are one above the other, and more get a quarter each.
    pub fn split(index: usize, count: usize) -> Self {
        let (columns, rows) = (1 + usize::from(count > 2), 1 + usize::from(count > 1));
        let size = Vec2::new(columns as f32, rows as f32).recip();
        Self { corner: Vec2::new((index % columns) as f32, (index / columns % rows) as f32) * size, size }
    }

    /// Its corner and its size in whole pixels.
    pub(crate) fn pixels(self, target: [u32; 2]) -> (Vec2, Vec2) {
        let target = Vec2::from(target.map(|side| side as f32));
        let corner = (self.corner * target).round().clamp(Vec2::ZERO, target - 1.0);
        (corner, ((self.corner + self.size) * target).round().clamp(corner + 1.0, target) - corner)
    }
}
