//! Bikes as rapier balls, which rapier keeps out of the track and each other. Boxes would trip over walls.

use glam::Vec3;
use rapier3d::prelude::*;

use crate::collider::first_contact;
use crate::terrain::CLEARANCE;
use crate::{Bike, DT, Terrain};

const RADIUS: f32 = 0.9;
pub(crate) const MAX_SPEED: f32 = 300.0;

pub(crate) struct Physics {
    world: PhysicsWorld,
    balls: Vec<(RigidBodyHandle, ColliderHandle)>,
}

impl Physics {
    pub(crate) fn new(terrain: &Terrain) -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..PhysicsWorld::default() };
        world.integration_parameters.dt = DT;
        for mesh in &terrain.pieces {
            let track = ColliderBuilder::new(mesh.clone()).friction(0.0).restitution(0.15);
            world.insert_collider(track.restitution_combine_rule(CoefficientCombineRule::Min), None);
        }
        Self { world, balls: Vec::new() }
    }

    pub(crate) fn add_bike(&mut self, position: Vec3) {
        let body =
            RigidBodyBuilder::dynamic().translation(position).lock_rotations().can_sleep(false).ccd_enabled(true);
        self.balls.push(self.world.insert(body, ColliderBuilder::ball(RADIUS).friction(0.0).restitution(0.5)));
    }

    /// Moves the bikes by their velocities, and changes both where they collide.
    pub(crate) fn step(&mut self, bikes: &mut [Bike], terrain: &Terrain) {
        bikes.iter_mut().for_each(|bike| bike.velocity = bike.velocity.clamp_length_max(MAX_SPEED));
        // In most ticks nothing is about to touch, and there is nothing for rapier to solve.
        if all_clear(bikes, terrain) {
            bikes
                .iter_mut()
                .for_each(|bike| (bike.previous, bike.position) = (bike.position, bike.position + bike.velocity * DT));
            return;
        }
        for (bike, &(body, collider)) in bikes.iter().zip(&self.balls) {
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
        for (bike, &(body, _)) in bikes.iter_mut().zip(&self.balls) {
            let body = &self.world.bodies[body];
            (bike.previous, bike.position, bike.velocity) = (bike.position, body.translation(), body.linvel());
        }
    }
}

fn all_clear(bikes: &[Bike], terrain: &Terrain) -> bool {
    let radii: Vec<f32> = bikes.iter().map(radius).collect();
    let passes = |a: usize, b: usize| {
        let (apart, closing) = (bikes[a].position - bikes[b].position, bikes[a].velocity - bikes[b].velocity);
        first_contact(apart, apart + closing * DT, radii[a] + radii[b] + CLEARANCE).is_none()
    };
    (0..bikes.len()).all(|a| (0..a).all(|b| passes(a, b)))
        && bikes.iter().zip(radii).all(|(bike, radius)| terrain.is_clear(bike.position, bike.velocity * DT, radius))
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
        Self { world, balls: self.balls.clone() }
    }
}
