//! What one person sees of a race: the camera, particles and HUD. It reads the world and its events, and changes nothing.

use pitlane_render::{Camera, Chase, Particles, Scene, Trails, View, Viewport};
use pitlane_sim::{BikeId, Cue, Event, World, seconds};

use crate::client::hud::Hud;
use crate::client::sound::Listener;

pub(crate) struct Spectator {
    /// Whose race is shown.
    pub(crate) rider: BikeId,
    pub(crate) chase: Chase,
    pub(crate) hud: Hud,
    /// It takes the place of the chase camera.
    pub(crate) free: Option<Camera>,
    particles: Particles,
    trails: Trails,
}

impl Spectator {
    pub(crate) fn new(world: &World, rider: BikeId) -> Self {
        let mut chase = Chase::default();
        chase.advance(world, rider);
        Self {
            rider,
            chase,
            hud: Hud::default(),
            free: None,
            particles: Particles::default(),
            trails: Trails::default(),
        }
    }

    /// After the race has jumped to another moment.
    pub(crate) fn cut(&mut self, world: &World, view: View) {
        let (record, free, steady) = (self.hud.record, self.free, self.chase.steady);
        *self = Self { free, ..Self::new(world, self.rider) };
        (self.hud.record, self.chase.steady) = (record, steady);
        self.chase.set_view(view);
        self.chase.advance(world, self.rider);
    }

    /// Once after each tick.
    pub(crate) fn observe(&mut self, world: &World, events: &[Event]) {
        for event in events {
            self.chase.shake(match event {
                Event::Hit { bike, hit } if *bike == self.rider => hit.damage as f32 / 40.0,
                Event::Scrape { bike, speed, .. } | Event::Ram { bike, speed, .. } if *bike == self.rider => {
                    speed / 40.0
                }
                Event::Cue(Cue::Blast { position, radius, .. }) => {
                    (0.6 - position.distance(world.bike(self.rider).position) / (radius * 5.0 + 0.1)).max(0.0)
                }
                _ => 0.0,
            });
        }
        self.chase.advance(world, followed(world, self.rider));
        self.particles.advance(world, events);
        self.trails.advance(world);
        self.hud.observe(world, events, self.rider);
    }

    pub(crate) fn camera(&self, blend: f32) -> Camera {
        // A timeline would cover the bike.
        let (camera, lift) = (self.chase.camera(blend), self.hud.foot / 70.0);
        self.free.unwrap_or(Camera { target: camera.target - camera.up * lift, ..camera })
    }

    pub(crate) fn listener(&self) -> Listener {
        Listener { rider: self.rider, camera: self.camera(1.0) }
    }

    pub(crate) fn scene(&self, world: &World, blend: f32, viewport: Viewport) -> Scene {
        let mut scene =
            Scene::new(self.camera(blend).fitted_to(viewport), seconds(world.tick) as f32 + blend * seconds(1) as f32);
        scene.add_world(world, self.rider, blend);
        self.particles.draw(&mut scene, blend);
        self.trails.draw(&mut scene, world, blend);
        scene
    }
}

/// The rider, or once they are out for a while a team-mate, or else the leader.
fn followed(world: &World, rider: BikeId) -> BikeId {
    const MOURNING: u64 = 150;
    let player = world.bike(rider);
    let out = player.retired_at.or(player.wrecked_at).is_some_and(|tick| world.tick > tick + MOURNING);
    let others = world.bikes.iter().filter(|bike| out && bike.is_active());
    others
        .min_by_key(|bike| (bike.team != player.team, if bike.team == player.team { 0 } else { bike.place }))
        .map_or(rider, |bike| bike.id)
}
