//! The records that several parts of the API share.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_sim::{self as sim, Axis, BikeId, Catalog, Color, Icon, Shape};

use super::unknown::unknown_id;
use crate::bind::handle::AnyPickup;
use crate::bind::record::declare as record;
use crate::bind::{Int, ModelFile, Num, Tags};

record! {
    /// How something is drawn, in the world and as an icon on the HUD.
    Look {
        /// One of the built-in models.
        shape: Shape = "sphere",
        /// A glTF file of the mod, such as "models/can.glb", to draw instead of the shape. `color` multiplies its own.
        model: Option<ModelFile>,
        /// "#rrggbb" or "#rgb".
        color: Color = "#ffffff",
        /// Metres across. By default it suits the thing's radius.
        size: Option<Num<0, 100>>,
        /// How much it shines by itself.
        glow: Num<0, 1> = 0.2,
        /// 1 is solid.
        opacity: Num<0, 1> = 1,
        /// For the HUD, when that should differ: a shape, or a PNG file of the mod such as "icons/can.png".
        icon: Option<Icon>,
        /// For a pickup: the shape faces the camera, inside a ring whose outer edge is the pickup's radius.
        ring: bool = false,
        /// The colour of a trail that it leaves as it moves.
        trail: Option<Color>,
        /// For a pickup or a body: a shaft of light above it, in its colour, which shows from afar.
        beam: bool = false,
        /// For an effect: its rider sees streaks rush past.
        speed_lines: bool = false,
        /// It brightens sharply for this many seconds before its time runs out.
        warn: Num<0, 60> = 0,
    }
}

impl Look {
    pub(crate) fn spec(&self) -> sim::Look {
        // A broken model is a magenta box, which nobody takes for what was meant.
        let (shape, color) = if matches!(self.model, Some(ModelFile(None))) {
            (Shape::Box, Color([255, 0, 255]))
        } else {
            (self.shape, self.color)
        };
        let model = self.model.and_then(|file| file.0);
        sim::Look {
            shape,
            color,
            model,
            size: self.size.map(Num::f32),
            glow: self.glow.f32(),
            opacity: self.opacity.f32(),
            icon: self.icon.or(model.map(Icon::Asset)).unwrap_or(Icon::Shape(shape)),
            ring: self.ring,
            trail: self.trail,
            beam: self.beam,
            speed_lines: self.speed_lines,
            warn: self.warn.f32(),
        }
    }
}

record! {
    /// Damage on its way to a bike.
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
