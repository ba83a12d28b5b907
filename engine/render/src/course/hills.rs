//! Raises the land into hills over tunnels, with a cutting wherever open road would be buried.

use glam::{Vec2, Vec3};
use pitlane_track::{Road, Section};

use super::bores::{CROWN, depth};
use super::span::Span;
use super::squares::Squares;
use crate::chance::rolling;

/// A face of the land that a hill lifts is divided this many times along each side.
const PARTS: usize = 4;
/// The furthest that a hill spreads beside its tunnel.
const WIDEST: f32 = 140.0;
/// How steeply a cutting's sides rise.
const CUTTING: f32 = 1.5;

/// The part of a hill round one place of a tunnel.
struct Mound {
    centre: Vec2,
    top: f32,
    /// Of its flat top.
    radius: f32,
    /// From there to its foot.
    flank: f32,
}

#[derive(Default)]
pub(super) struct Hills {
    mounds: Squares<Mound>,
    open: Squares<Section>,
    /// Of the widest mound.
    reach: f32,
    /// Where their feet are.
    bed: f32,
}

/// The height of a section's lower edge, or of the room that its riders need if they hang under it.
pub(super) fn lowest(section: &Section) -> f32 {
    section.position.z - section.right.z.abs() * section.width / 2.0 + section.up.z.min(0.0) * CROWN
}

impl Hills {
    pub(super) fn new(road: Option<&Road>, sea: f32) -> Self {
        let mut hills = Self { bed: sea - 4.0, ..Self::default() };
        for span in road.into_iter().flat_map(Span::all) {
            let section = span.ends[0];
            if !span.stretch.is_tunnel {
                if span.index.is_multiple_of(2) || span.stretch_after(-1).is_tunnel || span.stretch_after(1).is_tunnel {
                    hills.open.add(section.position, *section);
                }
            } else if span.index.is_multiple_of(3) {
                let cover = 5.0 + depth(span.road, span.index as isize, 30) as f32 * 0.4;
                let top = section.position.z + section.right.z.abs() * section.width / 2.0 + CROWN + cover;
                let radius = section.width / 2.0 + 2.0 + CROWN * (1.0 - section.up.z.abs());
                let flank = ((top - hills.bed) * 1.9).min(WIDEST);
                hills.reach = hills.reach.max(radius + flank);
                hills.mounds.add(section.position, Mound { centre: section.position.truncate(), top, radius, flank });
            }
        }
        hills
    }

    /// The parts of a face, if a hill lifts any of it.
    pub(super) fn lift(&self, [a, b, c]: [Vec3; 3]) -> Option<Vec<[Vec3; 3]>> {
        if self.mounds.is_empty() {
            return None;
        }
        let size = a.truncate().distance(b.truncate()).max(a.truncate().distance(c.truncate()));
        let is_near = |it: &&Mound| it.centre.distance(a.truncate()) < it.radius + it.flank + size;
        let mounds: Vec<&Mound> = self.mounds.near(a, self.reach + size).filter(is_near).collect();
        if mounds.is_empty() {
            return None;
        }
        let (open, mut is_lifted): (Vec<&Section>, _) = (self.open.near(a, self.reach + size).collect(), false);
        let mut point = |i: usize, j: usize| {
            let at = (a * (PARTS - i - j) as f32 + b * i as f32 + c * j as f32) / PARTS as f32;
            let height = self.height(&mounds, &open, at.truncate());
            is_lifted |= height > at.z;
            at.with_z(at.z.max(height))
        };
        let rows: Vec<Vec<Vec3>> = (0..=PARTS).map(|i| (0..=PARTS - i).map(|j| point(i, j)).collect()).collect();
        let mut parts = Vec::new();
        for (i, j) in (0..PARTS).flat_map(|i| (0..PARTS - i).map(move |j| (i, j))) {
            parts.push([rows[i][j], rows[i + 1][j], rows[i][j + 1]]);
            parts.extend((i + j + 1 < PARTS).then(|| [rows[i + 1][j], rows[i + 1][j + 1], rows[i][j + 1]]));
        }
        is_lifted.then_some(parts)
    }

    fn height(&self, mounds: &[&Mound], open: &[&Section], at: Vec2) -> f32 {
        let (swell, rough) = (rolling(at / 37.0, None), rolling(at / 11.0, None));
        let heights = mounds.iter().filter_map(|mound| {
            let out = (at.distance(mound.centre) - mound.radius).max(0.0) / mound.flank * (1.35 - 0.35 * swell);
            let share = 1.0 - out * out * (3.0 - 2.0 * out);
            (out < 1.0).then_some(self.bed + (mound.top - self.bed + swell * 7.0 + rough * 2.5) * share)
        });
        let ceilings = open.iter().map(|section| {
            let (away, half) = (at - section.position.truncate(), section.width / 2.0);
            let clear = match section.forward.truncate().try_normalize().filter(|_| section.up.z > 0.7) {
                Some(ahead) => {
                    Vec2::new(away.dot(ahead).abs() - 2.0, away.perp_dot(ahead).abs() - half).max(Vec2::ZERO).length()
                }
                None => away.length() - half - CROWN,
            };
            lowest(section) - 3.0 + (clear - 3.0).max(0.0) * CUTTING * (0.7 + 0.15 * (swell + rough))
        });
        ceilings.fold(heights.fold(f32::MIN, f32::max), f32::min)
    }
}
