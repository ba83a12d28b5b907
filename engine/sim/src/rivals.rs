//! How the AI gets round other bikes. Each bot looks at the whole field in each tick, so most are ruled out with a glance.

use std::ops::Range;

use glam::Vec3;

use crate::progress::Progress;
use crate::route::Route;
use crate::{Bike, World};

/// The room that the AI wants between its centre and a rival's.
const PASSING_ROOM: f32 = 2.8;
/// In metres: how far a bot looks on a road with branches, or in a crowd.
const SIGHT: f32 = 60.0;

impl World {
    /// Moves `offset` to the roomier side of the nearest rival that is in the way.
    pub(crate) fn round_rivals(&self, bike: &Bike, route: &Route, offset: f32) -> f32 {
        let lane = offset.min(route.offset) - PASSING_ROOM..offset.max(route.offset) + PASSING_ROOM;
        let Some((ahead, theirs)) = self.nearest_rival(bike, route, lane) else { return offset };
        let side = (route.offset - theirs).signum();
        let fits = side * (route.road.at(route.along + ahead).edge(side) - theirs) > PASSING_ROOM + 1.2;
        let side = if fits || ahead < 3.0 { side } else { -side };
        theirs + side * (side * (offset - theirs)).max(PASSING_ROOM)
    }

    /// How far ahead it is, and its offset. The faster a bike closes on one, the sooner it takes notice.
    fn nearest_rival(&self, bike: &Bike, route: &Route, lane: Range<f32>) -> Option<(f32, f32)> {
        let (forward, tempo) = (bike.forward(), bike.tempo());
        let notice = |other: &Bike| 5.0 + (bike.velocity - other.velocity / tempo).dot(forward).max(0.0) * 1.1;
        let mut nearest: Option<(f32, f32)> = None;
        let mut weigh = |other: &Bike, (along, theirs): (f32, f32)| {
            let ahead = route.road.ahead(route.along, along);
            let is_nearest = ahead > -2.0 && nearest.is_none_or(|nearest| ahead < nearest.0) && lane.contains(&theirs);
            if is_nearest && other.id != bike.id && other.is_active() && ahead < notice(other) {
                nearest = Some((ahead, theirs));
            }
        };
        if route.main.byways().is_empty() {
            let sight = if self.physics.is_crowd(self.bikes.len()) { SIGHT } else { f32::INFINITY };
            let (middle, half) = (route.along + sight.min(SIGHT) / 2.0, sight / 2.0 + 3.0);
            let out_of_sight = half..route.main.length() - half;
            for other in &self.bikes {
                let Progress { along, offset, .. } = other.progress;
                if !out_of_sight.contains(&(along - middle).abs()) && lane.contains(&offset) {
                    weigh(other, (along, offset));
                }
            }
        } else {
            // Finding a rival on this way is slow, so those are left out that are sure not to be in the way.
            let (onwards, slack) = (route.road.at(route.along).forward, lane.end - lane.start + 5.0);
            let may_block = |other: &Bike, apart: Vec3| match other.progress.place() {
                (way, along) if way == route.way => {
                    (lane.start - 0.5..lane.end + 0.5).contains(&other.progress.offset)
                        && (-3.0..notice(other) + 1.0).contains(&route.road.ahead(route.along, along))
                }
                _ => apart.dot(onwards) > -5.0 && apart.length() < slack + 1.5 * notice(other),
            };
            for other in &self.bikes {
                let apart = other.position - bike.position;
                if apart.length_squared() < SIGHT * SIGHT
                    && other.id != bike.id
                    && may_block(other, apart)
                    && let Some(place) = route.place(other.position, (other.progress.along, other.progress.offset), 1.0)
                {
                    weigh(other, place);
                }
            }
        }
        nearest
    }
}
