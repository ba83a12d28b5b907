//! What one person sees of a race: the camera, particles and HUD. It reads the world and its events, and changes nothing.

use pitlane_render::{Camera, Chase, Particles, Scene, Trails, View, Viewport};
use pitlane_script::{Drawing, Game, HudPart};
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
    /// What the mods have drawn for this view since the last tick.
    pub(crate) drawing: Drawing,
    /// The hardest knock that the rider has had since this was last taken, from 0 to 1.
    pub(crate) jolt: f32,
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
            drawing: Drawing::default(),
            jolt: 0.0,
            particles: Particles::default(),
            trails: Trails::default(),
        }
    }

    /// After the race has jumped to another moment.
    pub(crate) fn cut(&mut self, world: &World, view: View) {
        let (record, free, steady) = (self.hud.record, self.free, self.chase.steady);
        *self = Self { free, ..Self::new(world, still_there(world, self.rider)) };
        (self.hud.record, self.chase.steady) = (record, steady);
        self.chase.set_view(view);
        self.chase.advance(world, self.rider);
    }

    /// Once after each tick.
    pub(crate) fn observe(&mut self, world: &World, events: &[Event]) {
        (self.rider, self.drawing) = (still_there(world, self.rider), Drawing::default());
        for event in events {
            let knock = match event {
                Event::Hit { bike, hit } if *bike == self.rider => hit.damage as f32 / 40.0,
                Event::Scrape { bike, speed, .. } | Event::Ram { bike, speed, .. } if *bike == self.rider => {
                    speed / 40.0
                }
                Event::Cue(Cue::Blast { position, radius, .. }) => {
                    (0.6 - position.distance(world.bike(self.rider).position) / (radius * 5.0 + 0.1)).max(0.0)
                }
                _ => 0.0,
            };
            self.chase.shake(knock);
            self.jolt = self.jolt.max(knock * 1.5).min(1.0);
        }
        self.chase.advance(world, followed(world, self.rider));
        self.particles.advance(world, events);
        self.trails.advance(world);
        self.hud.observe(world, events, self.rider);
    }

    /// Has the mods draw this frame. `shown` is the world as it is seen, where that is not quite the game's.
    pub(crate) fn draw(&mut self, game: &Game, blend: f32, shown: Option<&World>) {
        self.rider = still_there(shown.unwrap_or(&game.world()), self.rider);
        let is_there = self.rider.index() < game.world().bikes.len();
        self.drawing = if is_there { game.draw_frame(self.rider, blend, shown) } else { Drawing::default() };
    }

    /// Whether the person has asked for another view than the usual one, which no mod overrides.
    fn looks_elsewhere(&self) -> bool {
        self.free.is_some() || matches!(self.chase.view(), View::Behind | View::Side)
    }

    /// The next bike that is in the race.
    pub(crate) fn next_rider(&self, world: &World) -> BikeId {
        let ids = || world.field().map(|bike| bike.id);
        ids().find(|id| *id > self.rider).or(ids().next()).unwrap_or(self.rider)
    }

    pub(crate) fn camera(&self, blend: f32) -> Camera {
        if let Some(set) = self.drawing.camera.filter(|_| !self.looks_elsewhere()) {
            let [forward, _, up] = set.facing.axes();
            return Camera { eye: set.position, target: set.position + forward * 10.0, up, fov: set.fov };
        }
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
        let is_hidden = !self.drawing.shows(HudPart::Bike) && !self.looks_elsewhere();
        scene.add_world_less(world, self.rider, blend, is_hidden.then_some(self.rider));
        self.drawing.looks.iter().for_each(|it| scene.add_dressed_look(&it.look, &it.dress, it.position, it.facing));
        self.drawing.lines.iter().for_each(|it| scene.add_ray([it.from, it.to], it.width, it.color, it.opacity));
        self.particles.draw(&mut scene, blend);
        self.trails.draw(&mut scene, world, blend);
        scene
    }
}

/// A bike that was added in mid-race is not there after going back to before that.
fn still_there(world: &World, rider: BikeId) -> BikeId {
    if rider.index() < world.bikes.len() { rider } else { world.bikes[0].id }
}

/// The rider, or once they are out for a while a team-mate, or else the leader.
fn followed(world: &World, rider: BikeId) -> BikeId {
    const MOURNING: u64 = 150;
    let player = world.bike(rider);
    let out = player.retired_at.or(player.wrecked_at).is_some_and(|tick| world.tick > tick + MOURNING);
    let others = world.bikes.iter().filter(|bike| out && bike.is_active() && bike.is_ranked());
    others
        .min_by_key(|bike| (bike.team != player.team, if bike.team == player.team { 0 } else { bike.place }))
        .map_or(rider, |bike| bike.id)
}
