//! Paints a theme's material into a picture.

use glam::{IVec2, Vec2, Vec4};
use pitlane_sim::Asset;
use pitlane_sim::theme::{Mark, Material};

use crate::chance::{noise, pick};
use crate::instance::rgb;

/// In pixels, along the longer side of a material that has no picture of its own.
const FINE: f32 = 512.0;

/// Its size, and its pixels, whose alpha is 1 less their glow.
pub(crate) fn paint(material: &Material) -> ([usize; 2], Vec<u8>) {
    let texture = material.texture.and_then(|id| id.get());
    let own = match texture.as_deref() {
        Some(Asset::Picture { size, rgba }) => (*size, &rgba[..]),
        _ => ([1, 1], &[255; 4][..]),
    };
    let wanted = if material.marks.is_empty() && material.grain == 0.0 {
        Vec2::ONE
    } else {
        material.size / material.size.max_element() * FINE
    };
    // Marks take time in step with the pixels that they cover.
    let most = if material.marks.is_empty() { usize::MAX } else { 1024 };
    let size = [0, 1].map(|axis| own.0[axis].min(most).max((wanted[axis] as usize).next_power_of_two()));
    let (color, mut pixels) = (rgb(material.color), Vec::with_capacity(size[0] * size[1] * 4));
    for (x, y) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))) {
        let texel = &own.1[(y * own.0[1] / size[1] * own.0[0] + x * own.0[0] / size[0]) * 4..];
        pixels.extend([0, 1, 2].map(|channel| (f32::from(texel[channel]) * color[channel]) as u8));
        pixels.push(255);
    }
    let mut tile = Tile { size: IVec2::new(size[0] as i32, size[1] as i32), metres: material.size, pixels };
    for (index, mark) in (0..).zip(&material.marks) {
        (0..mark.copies).for_each(|copy| tile.add(mark, copy, noise(index, copy as i32)));
    }
    if material.grain > 0.0 {
        tile.mottle(material.grain);
    }
    (size, tile.pixels)
}

struct Tile {
    size: IVec2,
    metres: Vec2,
    pixels: Vec<u8>,
}

impl Tile {
    fn add(&mut self, mark: &Mark, copy: u32, luck: f32) {
        let (pixel, half) = (self.metres / self.size.as_vec2(), mark.width.unwrap_or(0.0) / 2.0);
        let shift = (mark.points[0] + mark.step * copy as f32).rem_euclid(self.metres) - mark.points[0];
        let points: Vec<Vec2> = mark.points.iter().map(|point| *point + shift).collect();
        let low = ((points.iter().copied().fold(Vec2::MAX, Vec2::min) - half) / pixel).floor().as_ivec2() - 1;
        let high = ((points.iter().copied().fold(Vec2::MIN, Vec2::max) + half) / pixel).ceil().as_ivec2() + 1;
        let color = rgb(pick(&mark.colors, luck)).extend(1.0 - mark.glow) * 255.0;
        let sides = if mark.width.is_some() { (points.len() - 1).max(1) } else { points.len() };
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let at = (Vec2::new(x as f32, y as f32) + 0.5) * pixel;
            let (mut nearest, mut is_inside) = (f32::MAX, false);
            for side in 0..sides {
                let (from, to) = (points[side], points[(side + 1) % points.len()]);
                let share = ((at - from).dot(to - from) / (to - from).length_squared().max(1e-12)).clamp(0.0, 1.0);
                nearest = nearest.min(at.distance_squared(from.lerp(to, share)));
                is_inside ^=
                    (from.y > at.y) != (to.y > at.y) && ((to - from).perp_dot(at - from) > 0.0) == (to.y > from.y);
            }
            let depth = if is_inside && mark.width.is_none() { nearest.sqrt() } else { half - nearest.sqrt() };
            let cover = (depth / pixel.max_element() + 0.5).clamp(0.0, 1.0) * mark.opacity;
            if cover > 0.0 {
                let own = IVec2::new(x, y).rem_euclid(self.size);
                let texel = &mut self.pixels[(own.y * self.size.x + own.x) as usize * 4..][..4];
                let old = Vec4::from_array(std::array::from_fn(|channel| f32::from(texel[channel])));
                texel.copy_from_slice(&old.lerp(color, cover).to_array().map(|channel| channel.round() as u8));
            }
        }
    }

    fn mottle(&mut self, grain: f32) {
        let size = self.size;
        for (index, texel) in (0..).zip(self.pixels.chunks_mut(4)) {
            let at = IVec2::new(index % size.x, index / size.x);
            let share = at.as_vec2() / size.as_vec2();
            let rolling = |cells: i32| crate::chance::rolling(share * cells as f32, Some(cells));
            let luck = rolling(5) * 0.35 + rolling(23) * 0.3 + noise(at.x / 2, at.y / 2) * 0.35;
            let factor = 1.0 + grain * (luck - 0.62) * 1.3;
            texel[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * factor) as u8);
        }
    }
}
