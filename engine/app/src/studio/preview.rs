//! Sets a track's placed bodies moving in the editor. A race with the real scripts runs on a thread of its own, so that
//! neither starting it nor a slow script holds up a drag. Its one bike stands on the grid, and is not drawn.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use pitlane_render::{Particles, Scene};
use pitlane_script::{Drawing, Game, ModSet, Notice, Options, Report, Scripts};
use pitlane_sim::{Control, Event, Input, Phase, Terrain, World};
use pitlane_track::Course;

use crate::client::play::Clock;
use crate::common::terminal;

/// Asks for the next moment.
struct Order {
    course: Arc<Course>,
    /// When they have changed.
    mods: Option<ModSet>,
    ticks: u32,
    blend: f32,
}

struct Moment {
    world: World,
    blend: f32,
    /// Those of each tick since the last moment.
    events: Vec<Vec<Event>>,
    drawing: Drawing,
    errors: Vec<Report>,
}

pub(super) struct Preview {
    orders: Sender<Order>,
    /// `None` from a race that cannot start.
    moments: Receiver<Option<Moment>>,
    /// Until they have been sent.
    mods: Option<ModSet>,
    is_waiting: bool,
    clock: Clock,
    moment: Option<Moment>,
    particles: Particles,
}

impl Preview {
    pub(super) fn new(mods: ModSet) -> Self {
        let ((orders, inbox), (outbox, moments)) = (channel::<Order>(), channel());
        crate::common::spawn_for_scripts(move || {
            let mut stage = Stage::default();
            inbox.iter().try_for_each(|order| outbox.send(stage.obey(order)).map_err(drop))
        });
        let (clock, moment, particles) = Default::default();
        Self { orders, moments, mods: Some(mods), is_waiting: false, clock, moment, particles }
    }

    pub(super) fn set_mods(&mut self, mods: ModSet) {
        self.mods = Some(mods);
    }

    /// Once a frame. Without a course the race stands still.
    pub(super) fn advance(&mut self, course: Option<&Arc<Course>>) {
        if let Ok(moment) = self.moments.try_recv() {
            if let Some(Moment { world, events, .. }) = &moment {
                events.iter().for_each(|events| self.particles.advance(world, events));
            }
            (self.moment, self.is_waiting) = (moment, false);
        }
        if let Some(course) = course.filter(|_| !self.is_waiting) {
            let elapsed = self.clock.start_frame();
            let (ticks, mods) = (self.clock.pass(elapsed), self.mods.take());
            let order = Order { course: course.clone(), mods, ticks, blend: self.clock.blend() };
            self.is_waiting = self.orders.send(order).is_ok();
        }
    }

    fn moment_on(&self, course: Option<&Arc<Course>>) -> Option<&Moment> {
        self.moment.as_ref().filter(|it| course.is_some_and(|course| Arc::ptr_eq(course, &it.world.terrain.course)))
    }

    /// Adds the moving bodies to a scene that has none. `None` until the race is on this very course.
    pub(super) fn scene(&self, course: Option<&Arc<Course>>, bare: impl FnOnce() -> Scene) -> Option<Scene> {
        let (Moment { world, blend, drawing, .. }, mut scene) = (self.moment_on(course)?, bare());
        scene.add_bodies(world, *blend);
        drawing.looks.iter().for_each(|it| scene.add_dressed_look(&it.look, &it.dress, it.position, it.facing));
        drawing.lines.iter().for_each(|it| scene.add_ray([it.from, it.to], it.width, it.color, it.opacity));
        self.particles.draw(&mut scene, *blend);
        Some(scene)
    }

    /// Those of the hooks that have run on this course.
    pub(super) fn errors(&self, course: Option<&Arc<Course>>) -> &[Report] {
        self.moment_on(course).map_or(&[], |moment| &moment.errors)
    }
}

/// The thread's side.
#[derive(Default)]
struct Stage {
    mods: ModSet,
    course: Option<Arc<Course>>,
    game: Option<Game>,
    /// The errors and warnings that the terminal has had since the mods last changed.
    told: BTreeSet<String>,
}

impl Stage {
    fn obey(&mut self, Order { course, mods, ticks, blend }: Order) -> Option<Moment> {
        if let Some(mods) = mods {
            *self = Self { mods, ..Self::default() };
        }
        let is_over = self.game.take_if(|game| game.world().race.phase == Phase::Over).is_some();
        if is_over || self.course.as_ref().is_none_or(|known| !Arc::ptr_eq(known, &course)) {
            self.move_onto(course);
        }
        let game = self.game.as_mut()?;
        let events = (0..ticks).map(|_| tick(game)).collect();
        let drawing = game.draw_frame(game.first_seat(), blend, None);
        let mut notices = game.scripts().notices();
        notices.retain(|notice| match notice {
            Notice::Error(report) | Notice::Warning(report) => self.told.insert(report.place() + &report.message),
            Notice::Print { .. } => true,
        });
        terminal::notices(&notices);
        Some(Moment { world: game.world().clone(), blend, events, drawing, errors: errors_of_hooks(game) })
    }

    /// The clock runs on, unless a script has failed or leaves bodies behind, which only a new race puts right.
    fn move_onto(&mut self, course: Arc<Course>) {
        let terrain = Arc::new(Terrain::new(self.course.insert(course).clone()));
        if let Some(game) = self.game.as_mut().filter(|game| errors_of_hooks(game).is_empty()) {
            let newest = game.world().bodies().map(|body| body.id).max();
            game.move_onto(terrain.clone());
            tick(game);
            if game.world().bodies().all(|body| Some(body.id) > newest) {
                return;
            }
        }
        let scripts = Scripts::load(&self.mods);
        // The editor has loaded them too, and has shown what they say.
        scripts.notices();
        self.game = Game::start(scripts, terrain, &Options { seed: 1, bikes: Some(1), ..Options::default() }).ok();
    }
}

fn tick(game: &mut Game) -> Vec<Event> {
    game.tick(&[Control::Manual(Input::default())])
}

fn errors_of_hooks(game: &Game) -> Vec<Report> {
    game.open_errors().into_iter().filter(|report| report.hook.is_some()).collect()
}

#[cfg(test)]
mod tests {
    use pitlane_script::Mod;
    use pitlane_track::{PlacedBody, Point, Track, TrackFile};

    use super::*;
    use crate::common::launch::Launch;

    fn mods(hook: &str) -> ModSet {
        let init = format!(
            "define.body('part', {{ gravity = 0 }})
            define.body('lift', {{ fields = {{ rate = {{ default = 1 }} }}, on_tick = function(self) {hook} end }})"
        );
        let files = [("mod.json".into(), br#"{"id": "m"}"#.into()), ("init.lua".into(), init.into())];
        let base = Launch::stock().selection.bundled.read().into_iter().take(1);
        ModSet::new(base.chain([Mod::from_files("m".as_ref(), files.into())]).flatten().collect())
    }

    fn course(x: f64) -> Arc<Course> {
        let mut track = Track::from(TrackFile::starter());
        track.bodies.push(PlacedBody::new("m:lift", Point([x, 0.0, 0.0])));
        Arc::new(Course::new("", track.into()).unwrap())
    }

    #[test]
    fn bodies_move_as_in_a_race_and_keep_their_phase_through_an_edit_and_an_error_lasts_until_it_is_mended() {
        let mut stage = Stage::default();
        let mut second = |course: &Arc<Course>, mods| {
            let moment = stage.obey(Order { course: course.clone(), mods, ticks: 60, blend: 1.0 }).unwrap();
            let body = moment.world.bodies().next().unwrap();
            (body.position.round().to_array(), moment.errors.len())
        };
        let rise =
            "assert(self.position.x < 9) self:set_position(vec(self.position.x, 0, world.time * self.fields.rate))";
        assert_eq!(second(&course(1.0), Some(mods(rise))), ([1.0, 0.0, 1.0], 0));
        assert_eq!(second(&course(2.0), None), ([2.0, 0.0, 2.0], 0));
        assert_eq!(second(&course(10.0), None), ([10.0, 0.0, 0.0], 1));
        assert_eq!(second(&course(3.0), None), ([3.0, 0.0, 1.0], 0));
        assert_eq!(second(&course(3.0), Some(mods(""))), ([3.0, 0.0, 0.0], 0));
    }

    #[test]
    fn what_a_body_has_made_does_not_pile_up_as_it_is_moved() {
        let mut stage = Stage {
            mods: mods("self.state.part = self.state.part or world.spawn('m:part', { position = self.position })"),
            ..Stage::default()
        };
        for x in [1.0, 2.0, 3.0] {
            let moment = stage.obey(Order { course: course(x), mods: None, ticks: 5, blend: 1.0 }).unwrap();
            assert_eq!(Vec::from_iter(moment.world.bodies().map(|body| body.position.x)), [x as f32; 2]);
        }
    }
}
