//! The whole state of a race. A clone is a snapshot.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

use crate::accounts::{Accounts, MAX_HELD};
use crate::bodies::Files;
use crate::cause::Causes;
use crate::physics::Physics;
use crate::queue::{News, Queue};
use crate::rng::Rng;
use crate::seats::Saddle;
use crate::timers::Timers;
use crate::{
    Bike, BikeId, Body, Catalog, Data, Def, Entity, Entrant, Event, Input, Leg, Mode, Music, Phase, Pickups, Race,
    Seat, Setting, Terrain,
};

pub const MAX_BIKES: usize = 64;
/// For each mod.
pub const MAX_TIMERS: usize = MAX_HELD;

/// The choices that a race starts from.
#[derive(Clone, Debug)]
pub struct Setup {
    pub mode: Def<Mode>,
    pub seed: u64,
    pub laps: u32,
    pub bikes: usize,
    /// Whether the first round opens with the mode's freeze.
    pub freeze: bool,
    pub settings: BTreeMap<String, Data>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ItemTally {
    pub collected: u32,
    pub used: u32,
}

#[derive(Clone, Serialize)]
pub struct World {
    #[serde(skip)]
    pub catalog: Arc<Catalog>,
    #[serde(skip)]
    pub terrain: Arc<Terrain>,
    #[serde(skip)]
    pub(crate) physics: Physics,
    #[serde(skip)]
    pub(crate) events: Queue,
    #[serde(skip)]
    pub(crate) accounts: Accounts,
    #[serde(skip)]
    pub(crate) causes: Causes,

    pub tick: u64,
    pub race: Race,
    pub bikes: Vec<Bike>,
    /// By id. Removed ones stay until the tick ends; `bodies()` leaves them out.
    pub(crate) bodies: Vec<Body>,
    /// The index of the body whose hooks ran last, which is the one that scripts mostly ask about.
    #[serde(skip)]
    pub(crate) stepping: usize,
    #[serde(skip)]
    pub(crate) files: Files,
    pub pickups: Pickups,
    pub(crate) timers: Timers,
    /// The settings that differ from their defaults.
    pub settings: BTreeMap<String, Data>,
    pub tally: BTreeMap<String, ItemTally>,
    /// What scripts have asked to be played. It is no part of the hash.
    #[serde(skip)]
    pub music: Option<Arc<Music>>,
    rng: Rng,
    last_id: u32,
}

impl World {
    /// A race with one seat. The catalog needs at least one class and one driver. `Sim::start` completes the set-up.
    pub fn new(catalog: Arc<Catalog>, terrain: Arc<Terrain>, setup: Setup) -> Self {
        Self::with_seats(catalog, terrain, setup, &Seat::party(1))
    }

    /// The same, with the first bikes for these people.
    pub fn with_seats(catalog: Arc<Catalog>, terrain: Arc<Terrain>, setup: Setup, seats: &[Seat]) -> Self {
        Self::in_series(catalog, terrain, setup, seats, &Leg::default())
    }

    /// The same for any race of a series.
    pub fn in_series(catalog: Arc<Catalog>, terrain: Arc<Terrain>, setup: Setup, seats: &[Seat], leg: &Leg) -> Self {
        let freeze = if setup.freeze { setup.mode.freeze } else { 0 };
        let laps = if terrain.course.is_stage() { 1 } else { setup.laps };
        let mut world = Self {
            physics: Physics::new(&terrain),
            catalog,
            terrain,
            events: Queue::default(),
            accounts: Accounts::default(),
            causes: Causes::default(),
            tick: 0,
            race: Race {
                mode: setup.mode,
                laps,
                round: 0,
                phase: Phase::Freeze,
                phase_ends: 0,
                elapsed: 0,
                before: leg.before,
                sequel: None,
            },
            bikes: Vec::new(),
            bodies: Vec::new(),
            stepping: 0,
            files: Files::default(),
            music: None,
            pickups: Pickups::default(),
            timers: Timers::default(),
            settings: setup.settings,
            tally: BTreeMap::new(),
            rng: Rng(setup.seed),
            last_id: MAX_BIKES as u32,
        };
        world.emit(Event::Start);
        world.fill_grid(setup.bikes, seats, leg);
        world.begin_round(freeze);
        world
    }

    pub fn add_bike(&mut self, entrant: Entrant) -> BikeId {
        let id = BikeId(self.bikes.len() as u32 + 1);
        self.put_bike(id, entrant);
        id
    }

    /// `id` is the next, or that of a bike which this one replaces.
    pub(crate) fn put_bike(&mut self, id: BikeId, entrant: Entrant) {
        let class = entrant.class.unwrap_or_else(|| self.catalog.classes[0].clone());
        let named = self.race.mode.driver.as_deref().and_then(|driver| self.catalog.drivers.get(driver));
        let position = entrant.pose.position;
        let mut bike = Bike {
            id,
            name: format!("Bike {}", id.0),
            is_player: entrant.is_player,
            team: entrant.team.unwrap_or(id.0),
            driver: named.unwrap_or(&self.catalog.drivers[0]).clone(),
            position,
            previous: position,
            velocity: Vec3::ZERO,
            yaw: entrant.pose.yaw,
            up: Vec3::Z,
            spin: 0.0,
            lean: 0.0,
            grounded: true,
            input: Input::default(),
            hull: class.hull,
            class,
            wrecked_at: None,
            retired_at: None,
            slots: Default::default(),
            selected: 0,
            effects: Vec::new(),
            place: id.0,
            score: 0.0,
            distance: 0.0,
            gates: 0,
            lap_times: Vec::new(),
            finish_time: None,
            rescues: 0,
            wrecks: 0,
            damage_dealt: 0.0,
            figures: BTreeMap::new(),
            saddle: Saddle::of(entrant.is_player.then(|| Seat::local(id.0))),
            progress: Default::default(),
            collector: Default::default(),
            home: (position, entrant.pose.yaw),
            pad: None,
            added_by: None,
            role: Default::default(),
            restyle: None,
            cling: None,
            surface: None,
            revs: Default::default(),
            waits: Vec::new(),
            bias: self.random() as f32 * 2.0 - 1.0,
        };
        let road = self.terrain.course.road.as_ref();
        bike.start_on(road, road.map(|road| road.find(position)).unwrap_or_default());
        bike.stand(&self.terrain.course);
        match self.bikes.get_mut(id.index()) {
            // Pickups that are on their way to the old one still look for themselves in its list.
            Some(old) => *old = Bike { collector: std::mem::take(&mut old.collector), ..bike },
            None => {
                self.physics.add_bike(position);
                self.bikes.push(bike);
            }
        }
        self.events.push(Event::Join { bike: id });
    }

    pub fn bike(&self, id: BikeId) -> &Bike {
        &self.bikes[id.index()]
    }

    pub fn bike_mut(&mut self, id: BikeId) -> &mut Bike {
        &mut self.bikes[id.index()]
    }

    pub fn bike_ids(&self) -> impl Iterator<Item = BikeId> + use<> {
        (1..=self.bikes.len() as u32).map(BikeId)
    }

    pub fn exists(&self, entity: Entity) -> bool {
        match entity {
            Entity::Bike(id) => id.index() < self.bikes.len(),
            Entity::Body(id) => self.body(id).is_some(),
            Entity::Pickup(id) => self.pickup(id).is_some(),
        }
    }

    /// From 0 up to, and not including, 1.
    pub fn random(&mut self) -> f64 {
        self.rng.next()
    }

    pub fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Queues an event of a mod's own.
    pub fn signal(&mut self, id: String, data: Data) {
        self.events.tell(News::Signal(Arc::new((id, data, self.causes.current))));
    }

    /// The events since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.take_heard()
    }

    pub fn setting<'a>(&'a self, setting: &'a Def<Setting>) -> &'a Data {
        self.settings.get(setting.id()).unwrap_or(&setting.default)
    }

    pub(crate) fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }
}
