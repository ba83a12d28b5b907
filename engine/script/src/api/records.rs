//! The records that several parts of the API share.

use std::collections::BTreeMap;

use glam::Vec3;
use mlua::Value;
use pitlane_sim::{self as sim, Axis, BikeId, Catalog, Class, Data, Def, Driver};

use super::unknown::unknown_id;
use crate::bind::handle::AnyPickup;
use crate::bind::record::declare as record;
use crate::bind::{Arg, Int, Num, Tags, Ty, Typed, expected};
use crate::lua::{Checked, Cx};

record! {
    /// Damage on its way to a bike or a body.
    Hit {
        /// Hull to take away.
        damage: Num<0> = 0,
        /// Who is credited with it.
        by: Option<BikeId>,
        /// Where it came from, for the direction shown to the victim.
        from: Option<Vec3>,
        /// What kind of hit it is, for effects and listeners to tell. Hooks always get a set: `hit.tags.ram`.
        tags: Option<Tags>,
    }
}

impl From<&sim::Hit> for Hit {
    fn from(hit: &sim::Hit) -> Self {
        Self { damage: Num(hit.damage), by: hit.by, from: hit.from, tags: Some(Tags(hit.tags.clone())) }
    }
}

impl From<Hit> for sim::Hit {
    fn from(hit: Hit) -> Self {
        Self { damage: hit.damage.0, by: hit.by, from: hit.from, tags: hit.tags.unwrap_or_default().0, cause: None }
    }
}

record! {
    /// What a rider does in one tick. Numbers are kept to their range and to thousandths.
    Input {
        /// 0 to 1: the share of top speed to settle at.
        throttle: f64 = 0,
        /// 0 to 1. At a standstill it reverses.
        brake: f64 = 0,
        /// -1 is full left, and 1 full right.
        steer: f64 = 0,
        /// -1 to 1 in the air: nose up glides further.
        pitch: f64 = 0,
        /// Uses the selected item.
        fire: bool = false,
        /// Takes a pickup whose mode is "interact".
        interact: bool = false,
        /// Asks to be put back on the road.
        rescue: bool = false,
        /// Asks for a pickup. The simulation checks distance, owner, distribution and room, 20 times a second at most.
        claim: Option<AnyPickup>,
        /// A slot to select.
        select: Option<Int<1, 4>>,
        /// The actions that are held down, by id.
        actions: Option<BTreeMap<String, bool>>,
    }
}

impl Input {
    pub(crate) fn new(input: &sim::Input, catalog: &Catalog) -> Self {
        let held = catalog.actions.iter().filter(|action| input.holds(action.index()));
        Self {
            throttle: input.throttle.get(),
            brake: input.brake.get(),
            steer: input.steer.get(),
            pitch: input.pitch.get(),
            fire: input.fire,
            interact: input.interact,
            rescue: input.rescue,
            claim: input.claim.map(AnyPickup),
            select: input.select.map(|slot| Int(slot as u32 + 1)),
            actions: Some(held.map(|action| (action.id().to_owned(), true)).collect()),
        }
    }

    /// Everything but the command, which only a rider can give.
    pub(crate) fn apply(self, input: &mut sim::Input, catalog: &Catalog) -> Result<(), String> {
        let mut actions = 0;
        for (id, held) in self.actions.iter().flatten() {
            let unknown = || unknown_id("action", id, catalog.actions.iter().map(sim::Def::id));
            actions |= u64::from(*held) << catalog.actions.get(id).ok_or_else(unknown)?.index();
        }
        *input = sim::Input {
            throttle: Axis::new(self.throttle.max(0.0)),
            brake: Axis::new(self.brake.max(0.0)),
            steer: Axis::new(self.steer),
            pitch: Axis::new(self.pitch),
            fire: self.fire,
            interact: self.interact,
            rescue: self.rescue,
            claim: self.claim.map(|pickup| pickup.0),
            select: self.select.map(|slot| slot.0 as usize - 1),
            actions,
            command: input.command.take(),
        };
        Ok(())
    }
}

/// What can be shown in the results.
#[derive(Clone)]
pub(crate) struct Figure(pub(crate) Data);

impl Typed for Figure {
    fn ty() -> Ty {
        Ty::Named("number|string")
    }
}

impl Arg for Figure {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        match value {
            Value::String(_) => Ok(Self(Data::text(&String::from_lua(cx, value)?))),
            Value::Integer(x) => Ok(Self(Data::Number(*x as f64))),
            Value::Number(x) if x.is_finite() => Ok(Self(Data::Number(*x))),
            _ => Err(expected("a finite number or a string", value)),
        }
    }
}

record! {
    /// A bot that joins a running race. What is given here stays so, whatever `on.join` does.
    NewBike {
        /// Its centre.
        position: Vec3,
        /// Its heading; 0 faces +X.
        yaw: Num<-1000, 1000> = 0,
        /// The id of its class.
        class: Option<Def<Class>>,
        /// The id of its driver.
        driver: Option<Def<Driver>>,
        /// By default it has its own.
        team: Option<Int<1, 64>>,
        /// What the HUD calls it.
        name: Option<String>,
        /// False keeps it out of the places, the laps and the results, and the race does not wait for it.
        ranked: bool = true,
    }
}
