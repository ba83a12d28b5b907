//! What a body has touched in its move: bikes, and other bodies.

use glam::Vec3;

use super::Body;
use super::grid::{Grid, square_of};
use crate::collider::first_contact;
use crate::extras::Feels;
use crate::{BikeId, DT, World};

/// Up to this many bodies on the move are looked through one by one.
const FEW: usize = 48;
/// How many bodies one can touch or push in a tick.
const MOST: usize = 1024;

/// The bodies on the move that are not filed. It is made when first needed, with room for one more move each.
#[derive(Default)]
pub(super) struct Loose(Option<Grid>);

impl World {
    /// The indices of the bodies that may be within `margin` of a body's last move.
    pub(super) fn bodies_by(&self, body: &Body, margin: f32, feels: Feels, loose: &mut Loose) -> Vec<usize> {
        let (from, to, files) = (body.previous, body.position, &self.files);
        let filed = files.solids.along(from, to, margin).chain(files.others.along(from, to, margin));
        let is_felt = |it: &Body| feels == Feels::All || it.matter().is_solid || it.matter().is_target;
        let filed = filed.filter_map(|id| self.body_index(id)).filter(|index| is_felt(&self.bodies[*index]));
        let mut near: Vec<usize> = filed.take(4 * MOST).collect();
        let unfiled = files.awake.iter().copied().filter(|index| self.bodies[*index as usize].filing.square.is_none());
        if feels == Feels::All && files.awake.len() <= FEW {
            near.extend(unfiled.map(|index| index as usize));
        } else if feels == Feels::All {
            let stride = |it: &Body| it.position.distance(it.previous).max(it.velocity.length() * DT);
            let square = |it: &Body| square_of(it.position, it.reach() + 2.0 * stride(it) + 1.0);
            let grid =
                loose.0.get_or_insert_with(|| unfiled.map(|at| (square(&self.bodies[at as usize]), at)).collect());
            near.extend(grid.along(from, to, margin).take(4 * MOST).map(|index| index as usize));
        }
        near.retain(|index| !self.bodies[*index].removed);
        near.sort_unstable();
        near.dedup();
        near
    }

    /// The bikes that a body touched in this tick, each with how far through it.
    pub(super) fn bikes_touched<'a>(&'a self, body: &'a Body, radius: f32) -> impl Iterator<Item = (f32, BikeId)> + 'a {
        self.bikes.iter().filter_map(move |bike| {
            let within = first_contact(body.previous - bike.previous, body.position - bike.position, radius);
            Some((within.or_else(|| self.files.bumps.contains(&(body.id, bike.id)).then_some(0.0))?, bike.id))
        })
    }

    /// The same for bodies. Those after the index `moved` have yet to move, and are taken to go on as they are.
    pub(super) fn bodies_touched(&self, body: &Body, moved: usize, loose: &mut Loose) -> Vec<(f32, u32)> {
        let Some((radius, feels)) = body.kind.touch_radius.zip(body.matter().feels) else { return Vec::new() };
        let touch = |index: usize| {
            let other = Some(&self.bodies[index]).filter(|other| other.id != body.id)?;
            let (start, end) = match index > moved && other.born < self.tick {
                true => (other.position, other.position + other.velocity * DT),
                false => (other.previous, other.position),
            };
            Some((touch_time(other, body.previous - start, body.position - end, radius)?, other.id))
        };
        self.bodies_by(body, radius, feels, loose).into_iter().filter_map(touch).take(MOST).collect()
    }

    /// Whether a body that feels these could touch any.
    pub(super) fn has_any(&self, feels: Feels) -> bool {
        feels == Feels::All || !(self.files.solids.is_empty() && self.files.others.is_empty())
    }
}

/// A solid is touched on its surface, and any other body at its centre. The points count from that centre.
fn touch_time(other: &Body, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
    let near = first_contact(from, to, radius + if other.matter().is_solid { other.reach() } else { 0.0 })?;
    match other.matter().is_solid {
        false => Some(near),
        true if other.distance_to(other.position + from) <= radius => Some(0.0),
        true => Some(other.sweep(from, to - from, radius)?.0),
    }
}
