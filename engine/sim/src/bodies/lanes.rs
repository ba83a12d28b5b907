//! Which parts of the road the solids take up, so that the AI can choose a way past in good time.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pitlane_track::Road;

use super::Body;
use crate::route::Route;
use crate::{Bike, BikeId, Collider, World};

/// In metres: the room that a bike's centre wants from a solid, and needs from the road's edge.
const BERTH: f32 = 2.0;
const VERGE: f32 = 1.2;
/// Solids that follow each other within this many metres are passed in one go.
const CLUSTER: f32 = 16.0;
/// The heights above the road between which something is in a bike's way.
const HEADROOM: (f32, f32) = (0.35, 2.2);
const MOST: usize = 256;

#[derive(Clone, Copy)]
struct Block {
    position: Vec3,
    /// Along the road: its middle, and half its length.
    distance: f32,
    half: f32,
    /// Half its height.
    tall: f32,
    /// The offsets of its sides.
    sides: (f32, f32),
    carrier: Option<BikeId>,
}

#[derive(Clone, Default)]
pub(super) struct Lanes {
    /// By the metre of the road that it is at, and its body.
    blocks: Arc<BTreeMap<(u32, u32), Block>>,
    /// None is longer than twice this.
    longest: f32,
}

impl Lanes {
    pub(super) fn file(&mut self, body: &mut Body, road: Option<&Road>) {
        let block = road.filter(|_| !body.removed).and_then(|road| block_of(body, road));
        let metre = block.map(|block| block.distance as u32);
        if let Some(old) = std::mem::replace(&mut body.filing.metre, metre) {
            Arc::make_mut(&mut self.blocks).remove(&(old, body.id));
        }
        if let Some(block) = block {
            Arc::make_mut(&mut self.blocks).insert((block.distance as u32, body.id), block);
            self.longest = self.longest.max(block.half);
        }
    }

    /// Those that a bike has yet to get past and that begin within `reach`, each with how far ahead that is.
    fn ahead(&self, bike: &Bike, route: &Route, reach: f32) -> Vec<(f32, Block)> {
        let length = route.main.length();
        let (from, to) = (route.distance(-self.longest - 3.0), route.distance(reach + self.longest + 1.0));
        let laps = [-length, 0.0, length].into_iter().filter(|lap| to + lap >= 0.0 && from + lap <= length);
        let laps = laps.filter(|lap| route.main.is_closed() || *lap == 0.0);
        let near = laps.flat_map(|lap| self.blocks.range(((from + lap) as u32, 0)..=((to + lap) as u32, u32::MAX)));
        let measured = near.filter_map(|(_, block)| {
            let (left, right) = block.sides;
            let (along, offset) =
                route.place(block.position, (block.distance, left.midpoint(right)), right - left + block.tall)?;
            let shift = offset - left.midpoint(right);
            Some((
                route.road.ahead(route.along, along) - block.half,
                Block { sides: (left + shift, right + shift), ..*block },
            ))
        });
        let is_due = |(ahead, block): &(f32, Block)| (-2.0 * block.half - 1.5..reach).contains(ahead);
        measured.filter(|it| is_due(it) && it.1.carrier != Some(bike.id)).take(MOST).collect()
    }
}

fn block_of(body: &Body, road: &Road) -> Option<Block> {
    let (place, collider, frame) =
        (road.find(body.position), body.matter().berth.map_or_else(|| body.collider(), Collider::Ball), body.frame());
    let section = road.section_at(place);
    let [half, wide, tall] =
        [section.forward, section.right, section.up].map(|way| collider.reach_along(frame.to_local(way)));
    let is_in_the_way = place.height - tall < HEADROOM.1 && place.height + tall > HEADROOM.0;
    let (sides, carrier) = ((place.offset - wide, place.offset + wide), body.carrier());
    (is_in_the_way && place.offset.abs() - wide < section.width / 2.0).then_some(Block {
        position: body.position,
        distance: place.distance,
        half,
        tall,
        sides,
        carrier,
    })
}

impl World {
    /// With a solid on the road ahead: the offset nearest to `wanted` in the gap that is easiest to get to, and how far ahead the
    /// solid begins.
    pub(crate) fn way_past_solids(&self, bike: &Bike, route: &Route, wanted: f32) -> Option<(f32, f32)> {
        if self.files.lanes.blocks.is_empty() {
            return None;
        }
        let mut blocks = self.files.lanes.ahead(bike, route, 16.0 + bike.velocity.length().min(80.0) * 1.5);
        let first = blocks.iter().map(|(ahead, _)| *ahead).reduce(f32::min)?;
        let section = route.road.at(route.along + first.max(0.0));
        blocks.retain(|(ahead, _)| *ahead < first.max(0.0) + CLUSTER);
        blocks.sort_by(|a, b| a.1.sides.0.total_cmp(&b.1.sides.0));

        let (mut gaps, mut low, right) =
            (Vec::new(), section.edge(-1.0) + VERGE - BERTH, section.edge(1.0) - VERGE + BERTH);
        for (left, high) in blocks.iter().map(|(_, block)| block.sides).chain([(right, right)]) {
            gaps.push((low, left.min(right)));
            low = low.max(high);
        }
        // A gap that is too narrow for a full berth is taken down its middle.
        let within = |(low, high): (f32, f32), offset: f32| {
            offset.clamp((low + BERTH).min(low.midpoint(high)), (high - BERTH).max(low.midpoint(high)))
        };
        let effort = |gap: &(f32, f32)| {
            let squeeze = (2.0 * BERTH - (gap.1 - gap.0)).max(0.0);
            (within(*gap, route.offset) - route.offset).abs()
                + 0.2 * (within(*gap, wanted) - wanted).abs()
                + 4.0 * squeeze
        };
        let best =
            gaps.into_iter().filter(|(low, high)| high - low > 2.0).min_by(|a, b| effort(a).total_cmp(&effort(b)));
        Some((best.map_or(wanted, |gap| within(gap, wanted)), first))
    }
}
