//! The space inside tunnels: its shape, and how far the day reaches into it.

use glam::{Vec2, Vec3, vec2};
use pitlane_track::{Road, Section, TUNNEL_HEIGHT};

use super::squares::Squares;

/// Of a tunnel's shell.
pub(super) const THICKNESS: f32 = 1.2;
/// The top of the shell, above the road.
pub(super) const CROWN: f32 = TUNNEL_HEIGHT + 1.1 + THICKNESS;
/// The daylight ends this many sections in.
const DUSK: isize = 8;

/// Half an arch, from its foot to its crown, for an edge that far from the centre line and `out` beyond the lining.
fn arch(edge: f32, out: f32) -> [Vec2; 6] {
    [
        vec2(edge + 1.1 + out, -0.3 - out),
        vec2(edge + 1.6 + out, 2.4),
        vec2(edge + 1.3 + out, 5.0 + out * 0.3),
        vec2(edge - 0.3 + out * 0.6, TUNNEL_HEIGHT + out * 0.8),
        vec2(edge * 0.5, TUNNEL_HEIGHT + 0.85 + out),
        vec2(0.0, TUNNEL_HEIGHT + 1.1 + out),
    ]
}

/// The whole arch over a section, from left to right.
pub(super) fn outline(section: &Section, out: f32) -> [Vec3; 11] {
    let [left, right] = [-1.0, 1.0].map(|side| arch(section.edge(side).abs(), out));
    std::array::from_fn(|index| {
        let at = if index < 6 { left[index] * vec2(-1.0, 1.0) } else { right[10 - index] };
        section.point(at.x) + section.up * at.y
    })
}

/// How far outside the lining over a section a point lies, as seen along the road.
pub(super) fn outside_arch(section: &Section, point: Vec3) -> f32 {
    let (offset, height) = ((point - section.position).dot(section.right), (point - section.position).dot(section.up));
    let (at, arch) = (vec2(offset.abs(), height), arch(section.edge(offset.signum()).abs(), 0.0));
    let sides = arch.windows(2).map(|side| (at - side[0]).perp_dot((side[1] - side[0]).normalize_or_zero()));
    sides.fold(-0.3 - height, f32::max)
}

/// How many sections lie between one and the open road, up to `most`.
pub(super) fn depth(road: &Road, index: isize, most: isize) -> isize {
    let is_open = |step: &isize| !road.stretch(index + step).is_tunnel || !road.stretch(index - step - 1).is_tunnel;
    (0..most).find(is_open).unwrap_or(most)
}

/// From 0 in the open to 1 where only a tunnel's lamps light a section.
pub(crate) fn shelter(road: &Road, index: isize) -> f32 {
    depth(road, index, DUSK) as f32 / DUSK as f32
}

/// Every tunnel of a road, as its sections with their shelter.
#[derive(Default)]
pub(crate) struct Bores {
    rings: Squares<(Section, f32)>,
    /// From a section to the furthest of its shell.
    reach: f32,
}

impl Bores {
    pub(super) fn new(road: Option<&Road>) -> Self {
        let mut bores = Self::default();
        for road in road.iter().flat_map(|road| road.ways()) {
            for index in road.pieces().filter(|index| road.stretch(*index as isize).is_tunnel) {
                let section = road.sections()[index];
                bores.rings.add(section.position, (section, shelter(road, index as isize)));
                bores.reach = bores.reach.max(section.width / 2.0 + CROWN);
            }
        }
        bores
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rings.is_empty()
    }

    /// How far outside the linings a point lies that is within `reach` of `centre`. `None` if there are none about.
    pub(super) fn round(&self, centre: Vec3, reach: f32) -> Option<impl Fn(Vec3) -> f32> {
        let near = self.rings.near(centre, reach + self.reach).map(|(section, _)| section);
        let near: Vec<&Section> = near.filter(|it| it.position.distance(centre) < reach + self.reach).collect();
        (!near.is_empty()).then_some(move |point: Vec3| {
            near.iter().fold(f32::MAX, |least, section| {
                let along = (point - section.position).dot(section.forward).abs() - 2.0;
                if along < least { least.min(outside_arch(section, point).max(along)) } else { least }
            })
        })
    }

    /// From 0 in the open to 1 deep in a tunnel.
    pub(crate) fn shelter(&self, point: Vec3) -> f32 {
        let is_in = |section: &Section| {
            (point - section.position).dot(section.forward).abs() < 2.0 && outside_arch(section, point) < 0.0
        };
        let rings = self.rings.near(point, self.reach).filter(|(section, _)| is_in(section));
        rings.map(|(_, shelter)| *shelter).fold(0.0, f32::max)
    }
}
