//! The ribbons of light that bikes leave behind them, in their teams' colours.

use std::collections::VecDeque;

use glam::Vec3;
use pitlane_sim::World;

use crate::Scene;
use crate::mesh::Paint;
use crate::riders::{outer_exhausts, pose};

/// In ticks.
const LENGTH: usize = 16;
const JETS: [Vec3; 2] = [Vec3::new(-1.4, -0.55, -0.26), Vec3::new(-1.4, 0.55, -0.26)];

/// For each bike, where its two jets were in the last ticks, the newest first.
#[derive(Default)]
pub struct Trails(Vec<VecDeque<[Vec3; 2]>>);

impl Trails {
    pub fn advance(&mut self, world: &World) {
        self.0.resize_with(world.bikes.len(), VecDeque::new);
        for (bike, past) in world.bikes.iter().zip(&mut self.0) {
            let jets = outer_exhausts(bike).unwrap_or(JETS).map(|jet| pose(bike, 0.0, 0.0).transform_point3(jet));
            if !bike.is_active() || past.front().is_some_and(|last| last[0].distance(jets[0]) > 5.0) {
                past.clear();
            }
            past.push_front(jets);
            past.truncate(LENGTH);
        }
    }

    pub fn draw(&self, scene: &mut Scene, world: &World, blend: f32) {
        let eye = scene.camera.eye;
        for (bike, past) in world.bikes.iter().zip(&self.0).filter(|(bike, _)| bike.is_active()) {
            let strength = (bike.velocity.length() / 25.0).min(1.0);
            let across = bike.velocity.cross(eye - bike.position).normalize_or_zero() * 0.11;
            let now =
                outer_exhausts(bike).unwrap_or(JETS).map(|jet| pose(bike, blend, scene.time).transform_point3(jet));
            for jet in 0..JETS.len() {
                let edge = |(age, at): (usize, Vec3)| {
                    let fade = (1.0 - age as f32 / LENGTH as f32) * ((eye.distance(at) - 3.0) / 4.0).clamp(0.0, 1.0);
                    let (paint, across) = (Paint::light(bike.color()), across * (0.4 + fade));
                    [(-across, 0.0), (Vec3::ZERO, fade * fade * strength), (across, 0.0)]
                        .map(|(side, opacity)| paint.opacity(opacity).at(at + side, Vec3::ZERO))
                };
                let edges: Vec<_> =
                    std::iter::once(&now).chain(past).map(|jets| jets[jet]).enumerate().map(edge).collect();
                for (pair, side) in edges.windows(2).flat_map(|pair| [(pair, 0), (pair, 2)]) {
                    scene.ribbons.patch([pair[0][side], pair[0][1], pair[1][1], pair[1][side]]);
                }
            }
        }
    }
}
