//! A race with no Lua: a small catalog, and hooks that only note what they are asked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pitlane_sim::*;
use pitlane_track::{Course, TrackFile};

fn defs<T>(all: impl IntoIterator<Item = (&'static str, T)>) -> Defs<T> {
    all.into_iter().map(|(id, spec)| (id.to_owned(), spec)).collect()
}

pub(crate) fn catalog() -> Arc<Catalog> {
    let (look, name) = (Look::plain(Shape::Box), String::new);
    let stats = |pairs: &[(&str, f64)]| Stats::new(pairs.iter().map(|(id, value)| ((*id).into(), *value)).collect());
    let pools = BTreeMap::from([("t:box".to_owned(), 1.0)]);
    let body = |gravity| BodyKind {
        look,
        radius: 0.25,
        touch_radius: Some(1.0),
        gravity,
        bounce: 0.5,
        friction: 0.5,
        lifetime: None,
    };
    let standard_box = PickupKind {
        name: name(),
        look,
        mode: PickupMode::WalkOver,
        radius: 2.5,
        respawn: Some(240),
        lifetime: None,
        pool: Some("t:box".into()),
        scatter: 0,
        max_radius: 2.5,
        priority: 0.0,
        hover: 0,
        flight: 0,
        line_of_sight: false,
        height_band: None,
    };
    let haste = Effect {
        name: name(),
        look: None,
        duration: Some(60),
        stacking: Stacking::Extend,
        priority: 0.0,
        stats: stats(&[("top_speed", 2.0)]),
    };
    let class = Class {
        name: name(),
        look,
        hull: 100.0,
        brake: 18.0,
        hover_height: 1.2,
        mass: 200.0,
        stats: stats(&[("thrust", 22.0), ("top_speed", 28.0), ("grip", 7.0), ("turn", 1.8)]),
    };
    let mode = Mode {
        name: name(),
        freeze: 60,
        intermission: 60,
        respawn: Some(120),
        rescue_after: 150,
        gravity: 25.0,
        laps: true,
        bikes: 3,
        teams: None,
        driver: None,
        track: None,
    };
    Arc::new(Catalog {
        items: defs([("t:gift", Item { name: name(), look, slot: 0, stack: 1, instant: false, price: None, pools })]),
        pickups: defs([("t:box", standard_box)]),
        bodies: defs([("t:ball", body(1.0)), ("u:dart", body(0.0))]),
        effects: defs([("t:haste", haste)]),
        drivers: defs([("t:ai", Driver { look_ahead: 0.4, cornering: 0.9, pace: 1.0, ease: 0.0, full_lead: 120.0 })]),
        classes: defs([("t:bike", class)]),
        modes: defs([("t:race", mode)]),
        stats: defs([]),
        actions: defs([]),
        timers: defs([("t:later", Timer)]),
        settings: defs([]),
        assets: Vec::new(),
    })
}

pub(crate) struct Rig {
    pub(crate) world: RefCell<World>,
    /// The timers, touches and bounces that the hooks were told of, each with its tick.
    pub(crate) told: RefCell<Vec<(u64, String)>>,
}

impl Rig {
    pub(crate) fn new(track: TrackFile, bikes: usize, seed: u64) -> Self {
        let (catalog, terrain) = (catalog(), Arc::new(Terrain::new(Course::new("test", track).unwrap())));
        let setup =
            Setup { mode: catalog.modes[0].clone(), seed, laps: 2, bikes, freeze: false, settings: BTreeMap::new() };
        let rig = Self::of(World::new(catalog, terrain, setup));
        rig.sim().start();
        rig
    }

    pub(crate) fn of(world: World) -> Self {
        Self { world: RefCell::new(world), told: RefCell::default() }
    }

    pub(crate) fn sim(&self) -> Sim<'_> {
        Sim::new(&self.world, self)
    }

    /// Returns the events of those ticks.
    pub(crate) fn run(&self, ticks: u64, controls: &[Control]) -> Vec<Event> {
        (0..ticks).for_each(|_| self.sim().tick(controls));
        self.world.borrow_mut().take_events()
    }

    fn note(&self, what: String) {
        self.told.borrow_mut().push((self.world.borrow().tick, what));
    }
}

#[rustfmt::skip]
impl Hooks for Rig {
    fn tick(&self) {}
    fn announce(&self, _: &Event) {}
    fn roll(&self, _: &str, _: Option<BikeId>, _: &mut Odds) {}
    fn timer(&self, _: &Def<Timer>, data: Data) { self.note(format!("timer {data}")) }
    fn use_item(&self, _: &Def<Item>, _: BikeId) -> bool { true }
    fn wants_to_fire(&self, _: &Def<Item>, _: BikeId) -> bool { false }
    fn can_gain(&self, _: &Def<Item>, _: BikeId) -> bool { true }
    fn gained(&self, _: &Def<Item>, _: BikeId) {}
    fn lost(&self, _: &Def<Item>, _: BikeId) {}
    fn can_collect(&self, _: &Def<PickupKind>, _: BikeId, _: u32) -> bool { true }
    fn room(&self, _: &Def<PickupKind>, _: BikeId, _: u32) -> u32 { u32::MAX }
    fn collected(&self, _: &Def<PickupKind>, _: BikeId, _: u32, _: u32) {}
    fn body_tick(&self, _: &Def<BodyKind>, _: u32) {}
    fn body_touch(&self, _: &Def<BodyKind>, _: u32, bike: BikeId) { self.note(format!("touch {}", bike.0)) }
    fn body_bounce(&self, _: &Def<BodyKind>, _: u32, _: Vec3) { self.note("bounce".into()) }
    fn body_expire(&self, _: &Def<BodyKind>, _: u32) {}
    fn filter_hit(&self, _: &Def<Effect>, _: BikeId, _: &mut Hit) -> bool { true }
    fn filter_input(&self, _: &Def<Effect>, _: BikeId, _: &mut Input) {}
    fn effect_expired(&self, _: &Def<Effect>, _: BikeId) { self.note("expired".into()) }
    fn drive(&self, _: &Def<Driver>, _: BikeId, _: &mut Input) {}
    fn wants_to_hold(&self, _: &Def<Action>, _: BikeId) -> bool { false }
    fn pressed(&self, _: &Def<Action>, _: BikeId, _: Option<String>) {}
}
