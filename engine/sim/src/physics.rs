//! Bikes as rapier balls, which rapier keeps out of the track and each other. Boxes would trip over walls.

use glam::Vec3;
use rapier3d::prelude::*;

use crate::bike::MAX_SCALE;
use crate::collider::first_contact;
use crate::terrain::CLEARANCE;
use crate::{Bike, DT, Terrain};

const RADIUS: f32 = 0.9;
pub(crate) const MAX_RADIUS: f32 = RADIUS * MAX_SCALE;
pub(crate) const MAX_SPEED: f32 = 300.0;

/// In a field of up to this many, rapier moves every bike or none. In a larger one some bike nearly always touches something, and
/// it moves only those. The two ways round differently.
const FEW: usize = 16;

pub(crate) struct Physics {
    world: PhysicsWorld,
    balls: Vec<(RigidBodyHandle, ColliderHandle)>,
    /// Whether a field of any size is moved as a small one is.
    pub(crate) keeps_together: bool,
}

impl Physics {
    pub(crate) fn new(terrain: &Terrain) -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..PhysicsWorld::default() };
        world.integration_parameters.dt = DT;
        for mesh in &terrain.pieces {
            let track = ColliderBuilder::new(mesh.clone()).friction(0.0).restitution(0.15);
            world.insert_collider(track.restitution_combine_rule(CoefficientCombineRule::Min), None);
        }
        Self { world, balls: Vec::new(), keeps_together: false }
    }

    pub(crate) fn add_bike(&mut self, position: Vec3) {
        let body =
            RigidBodyBuilder::dynamic().translation(position).lock_rotations().can_sleep(false).ccd_enabled(true);
        self.balls.push(self.world.insert(body, ColliderBuilder::ball(RADIUS).friction(0.0).restitution(0.5)));
    }

    pub(crate) fn is_crowd(&self, bikes: usize) -> bool {
        bikes > FEW && !self.keeps_together
    }

    /// Moves the bikes by their velocities, and changes both where they collide.
    pub(crate) fn step(&mut self, bikes: &mut [Bike], terrain: &Terrain) {
        bikes.iter_mut().for_each(|bike| bike.velocity = bike.velocity.clamp_length_max(MAX_SPEED));
        let mut is_solved = may_touch(bikes, terrain);
        if is_solved.contains(&true) {
            if !self.is_crowd(bikes.len()) {
                is_solved.fill(true);
            }
            self.solve(bikes, &is_solved);
        }
        for ((bike, &(body, _)), is_solved) in bikes.iter_mut().zip(&self.balls).zip(is_solved) {
            bike.previous = bike.position;
            if is_solved {
                let body = &self.world.bodies[body];
                (bike.position, bike.velocity) = (body.translation(), body.linvel());
            } else {
                bike.position += bike.velocity * DT;
            }
        }
    }

    /// Has rapier move the balls of some bikes, and leave the others out.
    fn solve(&mut self, bikes: &[Bike], is_solved: &[bool]) {
        for ((bike, &(body, collider)), &is_solved) in bikes.iter().zip(&self.balls).zip(is_solved) {
            if self.world.bodies[body].is_enabled() != is_solved {
                self.world.bodies[body].set_enabled(is_solved);
            }
            if !is_solved {
                continue;
            }
            let body = &mut self.world.bodies[body];
            if body.translation() != bike.position {
                body.set_translation(bike.position, true);
            }
            body.set_linvel(bike.velocity, true);

            // Wrecks still lie on the track, and other bikes pass through them.
            let others = if bike.is_active() { Group::ALL } else { !Group::GROUP_2 };
            let groups = InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(others);
            let ball = &self.world.colliders[collider];
            let same_size = ball.shape().as_ball().is_some_and(|ball| ball.radius == radius(bike));
            if !same_size || ball.collision_groups() != groups || (ball.mass() - bike.class.mass).abs() > 0.01 {
                let ball = &mut self.world.colliders[collider];
                ball.set_shape(SharedShape::ball(radius(bike)));
                ball.set_mass(bike.class.mass);
                ball.set_collision_groups(groups);
            }
        }
        self.world.step();
    }
}

/// For each bike, whether it may touch the track or another bike in this tick. In most ticks none does.
fn may_touch(bikes: &[Bike], terrain: &Terrain) -> Vec<bool> {
    struct Path {
        index: usize,
        radius: f32,
        /// The least and the most x that it covers, with room to spare.
        span: (f32, f32),
    }
    let path = |(index, bike): (usize, &Bike)| {
        let radius = radius(bike);
        let reach = radius + bike.velocity.x.abs() * DT + 0.25;
        Path { index, radius, span: (bike.position.x - reach, bike.position.x + reach) }
    };
    let mut paths: Vec<Path> = bikes.iter().enumerate().map(path).collect();
    paths.sort_unstable_by(|a, b| a.span.0.total_cmp(&b.span.0));
    let mut touches = vec![false; bikes.len()];
    for (place, path) in paths.iter().enumerate() {
        let bike = &bikes[path.index];
        for next in paths[place + 1..].iter().take_while(|next| next.span.0 <= path.span.1) {
            let other = &bikes[next.index];
            let (apart, closing) = (bike.position - other.position, bike.velocity - other.velocity);
            if first_contact(apart, apart + closing * DT, path.radius + next.radius + CLEARANCE).is_some() {
                (touches[path.index], touches[next.index]) = (true, true);
            }
        }
        touches[path.index] = touches[path.index] || !terrain.is_clear(bike.position, bike.velocity * DT, path.radius);
    }
    touches
}

pub(crate) fn radius(bike: &Bike) -> f32 {
    (RADIUS * bike.scale()).min(hover_height(bike) * 0.85)
}

pub(crate) fn hover_height(bike: &Bike) -> f32 {
    bike.class.hover_height * bike.scale().max(1.0)
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        let from = &self.world;
        let world = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            ccd_solver: from.ccd_solver.clone(),
            ..PhysicsWorld::default()
        };
        Self { world, balls: self.balls.clone(), keeps_together: self.keeps_together }
    }
}
