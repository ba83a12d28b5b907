//! The definitions that mods supply, as far as the tick needs them. Their hooks stay with the script host.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use pitlane_track::{Course, Finding, Flyer, Known, PICKUP_HEIGHT};

use crate::extras::Extras;
use crate::theme::Theme;
use crate::{Data, Look, Surface};

/// The stats that the tick itself reads.
pub const ENGINE_STATS: [&str; 6] = ["thrust", "top_speed", "grip", "turn", "scale", "magnet"];

/// One more: how fast a bike's own clock runs.
pub const TEMPO: &str = "tempo";

/// In the order of `ENGINE_STATS`.
#[derive(Clone, Copy)]
pub(crate) enum EngineStat {
    Thrust,
    TopSpeed,
    Grip,
    Turn,
    Scale,
    Magnet,
}

/// Values or multipliers by the id of the stat. The engine's are also kept where it finds them without a search.
#[derive(Debug)]
pub struct Stats {
    by_id: BTreeMap<String, f64>,
    engine: [f64; ENGINE_STATS.len()],
    pub(crate) tempo: f64,
}

impl Stats {
    pub fn new(by_id: BTreeMap<String, f64>) -> Self {
        let value = |id| by_id.get(id).copied().unwrap_or(1.0);
        Self { engine: ENGINE_STATS.map(value), tempo: value(TEMPO), by_id }
    }

    pub(crate) fn get(&self, id: &str) -> Option<f64> {
        self.by_id.get(id).copied()
    }

    pub(crate) fn of(&self, stat: EngineStat) -> f64 {
        self.engine[stat as usize]
    }
}

/// A shared definition. Two are equal when their ids are, so one survives a reload by its id.
#[derive(Debug)]
pub struct Def<T>(Arc<Entry<T>>);

#[derive(Debug)]
struct Entry<T> {
    id: String,
    index: usize,
    spec: T,
    extras: Extras,
}

impl<T> Def<T> {
    /// "mod:name".
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Its position among the definitions of its kind.
    pub fn index(&self) -> usize {
        self.0.index
    }

    pub fn extras(&self) -> &Extras {
        &self.0.extras
    }
}

impl<T> Clone for Def<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Def<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.spec
    }
}

impl<T> PartialEq for Def<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.id() == other.id()
    }
}

impl<T> serde::Serialize for Def<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

/// All definitions of one kind, in the order that they were made.
#[derive(Debug)]
pub struct Defs<T> {
    all: Vec<Def<T>>,
    by_id: BTreeMap<Box<[u8]>, usize>,
}

impl<T> Defs<T> {
    pub fn with_extras(specs: impl Iterator<Item = (String, T, Extras)>) -> Self {
        let entries = specs.enumerate().map(|(index, (id, spec, extras))| Entry { id, index, spec, extras });
        let all: Vec<Def<T>> = entries.map(|entry| Def(Arc::new(entry))).collect();
        Self { by_id: all.iter().map(|def| (def.id().as_bytes().into(), def.index())).collect(), all }
    }

    pub fn get(&self, id: &str) -> Option<&Def<T>> {
        self.named(id.as_bytes())
    }

    /// The same for an id as a script has it, which need not be text.
    #[inline]
    pub fn named(&self, id: &[u8]) -> Option<&Def<T>> {
        // Ids of other lengths are passed over without a look at their letters.
        const FEW: usize = 32;
        match self.all.len() {
            ..=FEW => self.all.iter().find(|def| def.id().as_bytes() == id),
            _ => self.by_id.get(id).map(|index| &self.all[*index]),
        }
    }
}

impl<T> Default for Defs<T> {
    fn default() -> Self {
        Self { all: Vec::new(), by_id: BTreeMap::new() }
    }
}

impl Defs<Class> {
    /// Those that a person may pick. The first always is one.
    pub fn selectable(&self) -> Vec<&Def<Class>> {
        self.iter().filter(|class| class.index() == 0 || !class.extras().is_unselectable).collect()
    }
}

impl<T> Deref for Defs<T> {
    type Target = [Def<T>];

    fn deref(&self) -> &[Def<T>] {
        &self.all
    }
}

impl<T> FromIterator<(String, T)> for Defs<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(specs: I) -> Self {
        Self::with_extras(specs.into_iter().map(|(id, spec)| (id, spec, Extras::default())))
    }
}

/// Everything that the loaded mods define. The first pickup, class, driver and mode are the standard ones.
#[derive(Debug)]
pub struct Catalog {
    pub items: Defs<Item>,
    pub pickups: Defs<PickupKind>,
    pub bodies: Defs<BodyKind>,
    pub effects: Defs<Effect>,
    pub drivers: Defs<Driver>,
    pub classes: Defs<Class>,
    pub modes: Defs<Mode>,
    pub stats: Defs<Stat>,
    pub actions: Defs<Action>,
    pub timers: Defs<Timer>,
    pub settings: Defs<Setting>,
    /// Keeps what the looks name loaded.
    pub assets: Vec<Arc<crate::Asset>>,
}

impl Catalog {
    /// The first is the standard one.
    pub fn themes(&self) -> &[Arc<Theme>] {
        self.modes.first().map_or(&[], |mode| &mode.extras().themes)
    }

    pub fn surfaces(&self) -> &Defs<Surface> {
        static NONE: Defs<Surface> = Defs { all: Vec::new(), by_id: BTreeMap::new() };
        self.modes.first().map_or(&NONE, |mode| &mode.extras().surfaces)
    }

    /// What is wrong with a track when it is raced with these definitions.
    pub fn validate(&self, course: &Course) -> Vec<Finding> {
        course.findings(&self.known())
    }

    /// What a track may name, for `pitlane_track::examine`.
    pub fn known(&self) -> Known<'_> {
        let mut known = Known::default();
        known.pickups = self.pickups.iter().map(Def::id).collect();
        known.surfaces = self.surfaces().iter().map(Def::id).collect();
        known.themes = match self.themes() {
            [] => pitlane_track::Theme::ALL.map(pitlane_track::Theme::name).into(),
            all => all.iter().map(|theme| theme.short_id()).collect(),
        };
        known.bodies =
            self.bodies.iter().filter_map(|kind| Some((kind.id(), kind.extras().fields.as_ref()?))).collect();
        known.flyer = self.flyer();
        known
    }

    /// What jumps are judged for: the standard class in the standard mode, at the pace of the slowest bots.
    pub fn flyer(&self) -> Flyer {
        let mut flyer = Flyer::default();
        let (Some(class), Some(mode)) = (self.classes.first(), self.modes.first()) else { return flyer };
        let pace = self.drivers.iter().map(|driver| driver.pace).filter(|pace| *pace >= 0.8).fold(1.0, f64::min);
        [flyer.thrust, flyer.turn] = [EngineStat::Thrust, EngineStat::Turn].map(|stat| class.stats.of(stat) as f32);
        (flyer.speed, flyer.hover_height, flyer.gravity) =
            (class.top_speed() * pace as f32, class.hover_height, mode.gravity);
        let factor = |surface: &Def<Surface>| (surface.id().to_owned(), surface.stats.of(EngineStat::TopSpeed) as f32);
        flyer.surfaces = self.surfaces().iter().map(factor).collect();
        flyer
    }
}

#[derive(Debug)]
pub struct Item {
    pub name: String,
    pub look: Look,
    /// From 0.
    pub slot: usize,
    pub stack: u32,
    pub instant: bool,
    pub price: Option<f64>,
    pub pools: BTreeMap<String, f64>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PickupMode {
    WalkOver,
    Interact,
    Magnet,
    Vacuum,
    Deferred,
}

#[derive(Debug)]
pub struct PickupKind {
    pub name: String,
    pub look: Look,
    pub mode: PickupMode,
    pub radius: f32,
    pub respawn: Option<u64>,
    pub lifetime: Option<u64>,
    pub pool: Option<String>,
    pub scatter: u32,
    pub max_radius: f32,
    pub priority: f64,
    pub hover: u64,
    pub flight: u64,
    pub line_of_sight: bool,
    pub height_band: Option<f32>,
}

impl PickupKind {
    /// How far above the ground it is placed. A ring is lifted clear of the road.
    pub fn height(&self) -> f32 {
        if self.look.ring { self.radius.clamp(PICKUP_HEIGHT, 2.5) } else { PICKUP_HEIGHT }
    }
}

#[derive(Debug)]
pub struct BodyKind {
    pub look: Look,
    pub radius: f32,
    pub touch_radius: Option<f32>,
    pub gravity: f32,
    pub bounce: f32,
    pub friction: f32,
    pub lifetime: Option<u64>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stacking {
    Refresh,
    Extend,
}

#[derive(Debug)]
pub struct Effect {
    pub name: String,
    pub look: Option<Look>,
    pub duration: Option<u64>,
    pub stacking: Stacking,
    pub priority: f64,
    pub stats: Stats,
}

#[derive(Debug)]
pub struct Driver {
    pub look_ahead: f32,
    pub cornering: f32,
    pub pace: f64,
    pub ease: f64,
    pub full_lead: f64,
}

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub look: Look,
    pub hull: f64,
    pub brake: f32,
    pub hover_height: f32,
    pub mass: f32,
    /// The engine's stats, and any of a mod's that this class sets.
    pub stats: Stats,
}

impl Class {
    /// The stats `thrust`, `turn` and `grip`.
    pub fn handling(&self) -> [f64; 3] {
        [EngineStat::Thrust, EngineStat::Turn, EngineStat::Grip].map(|stat| self.stats.of(stat))
    }

    pub fn top_speed(&self) -> f32 {
        self.stats.of(EngineStat::TopSpeed) as f32
    }
}

#[derive(Debug)]
pub struct Mode {
    pub name: String,
    pub freeze: u64,
    pub intermission: u64,
    pub respawn: Option<u64>,
    pub rescue_after: u64,
    pub gravity: f32,
    pub laps: bool,
    pub bikes: usize,
    pub teams: Option<u32>,
    pub driver: Option<String>,
    pub track: Option<String>,
}

#[derive(Debug)]
pub struct Stat {
    pub default: f64,
}

#[derive(Debug)]
pub struct Action {
    pub name: String,
    pub key: Option<String>,
    pub button: Option<String>,
    pub while_frozen: bool,
    pub ai_interval: u64,
}

#[derive(Debug)]
pub struct Timer;

#[derive(Debug)]
pub struct Setting {
    pub name: String,
    pub description: String,
    pub default: Data,
    pub choices: Vec<String>,
    pub range: (f64, f64),
}

impl Setting {
    /// Refuses a value of another type than the default's, or outside the choices or the range.
    pub fn check(&self, value: &Data) -> Result<(), String> {
        let (low, high) = self.range;
        match (&self.default, value) {
            (Data::Bool(_), Data::Bool(_)) => Ok(()),
            (Data::Bool(_), _) => Err("expected true or false".into()),
            (Data::Number(_), Data::Number(x)) if (low..=high).contains(x) => Ok(()),
            (Data::Number(_), _) => Err(format!("expected a number from {low} to {high}")),
            (_, Data::Text(_)) if self.choices.is_empty() => Ok(()),
            (_, Data::Text(text)) if self.choices.iter().any(|choice| choice.as_bytes() == &**text) => Ok(()),
            _ if self.choices.is_empty() => Err("expected a string".into()),
            _ => Err(format!("expected one of {}", self.choices.join(", "))),
        }
    }

    /// Reads a value as it is typed on a command line.
    pub fn parse(&self, text: &str) -> Result<Data, String> {
        let value = match self.default {
            Data::Bool(_) => text.parse().map_or(Data::Nil, Data::Bool),
            Data::Number(_) => text.parse().map_or(Data::Nil, Data::Number),
            _ => Data::text(text),
        };
        self.check(&value).map(|()| value)
    }
}
