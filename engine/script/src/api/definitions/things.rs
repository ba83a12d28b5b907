//! The definitions of what bikes collect and hold: items, pickups and effects.

use pitlane_sim::{self as sim, Extras, PickupMode, Shape, Stacking};

use super::kind::{Definition, Params, Reference};
use super::meshes::Meshes;
use super::{
    BikeHook, BikeQuestion, HitHook, InputHook, PickupHook, PickupQuestion, RoomQuestion, UseHook, Weights, extras_of,
    look_or, mentioned, name_or, numbers,
};
use crate::api::look::Look;
use crate::bind::{Int, Num, Seconds};

definition! {
    /// Something that a bike holds in a slot and uses.
    ItemDef {
        /// Shown on the HUD.
        name: Option<String>,
        /// What it does, in a sentence, for shops and the list of mods.
        description: Option<String>,
        /// Its icon, and what a box that holds it shows.
        look: Option<Look>,
        /// The slot that it goes in, replacing any other item there.
        slot: Int<1, 4> = 1,
        /// How many a bike can carry.
        stack: Int<1, 9999> = 1,
        /// It is used the moment it is gained, and takes no slot.
        instant: bool = false,
        /// What shops charge. Without a price it is not for sale.
        price: Option<Num<0>>,
        /// Its weight in each pool that it can be drawn from, such as `{ ["base:box"] = 1 }`.
        pools: Option<Weights>,
        /// Runs when it is fired, after it is spent. Returning false keeps it.
        on_use: Option<UseHook>,
        /// Whether the bike may have it. By default any may.
        can_gain: Option<BikeQuestion>,
        /// Runs when a bike that had none gets one.
        on_gain: Option<BikeHook>,
        /// Runs when a bike's last one is used, taken or replaced.
        on_lose: Option<BikeHook>,
        /// Asked each tick while the AI holds it: fire now?
        ai: Option<BikeQuestion>,
        /// Seconds from one asking of `ai` to the next, by the race's clock and so for all bikes in the same tick.
        ai_interval: Seconds = 0,
    }
}

impl Definition for ItemDef {
    type Spec = sim::Item;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        let mut extras = extras_of(&self.look, &self.description);
        extras.ai_interval = self.ai_interval.ticks();
        extras
    }

    fn spec(&self, name: &str) -> sim::Item {
        sim::Item {
            name: name_or(&self.name, name),
            look: look_or(&self.look, Shape::Gem),
            slot: self.slot.0 as usize - 1,
            stack: self.stack.0,
            instant: self.instant,
            price: self.price.map(|price| price.0),
            pools: numbers(&self.pools),
        }
    }

    fn references(&self) -> Vec<Reference> {
        mentioned(&self.pools, Reference::Pool)
    }
}

definition! {
    /// Something that is collected in the world. The first one defined is a track's standard box.
    PickupDef {
        /// Shown in the prompt of an "interact" pickup.
        name: Option<String>,
        /// One that holds an item takes that item's colour, and shows it inside.
        look: Option<Look>,
        /// "walk_over" is taken on contact, and "interact" by the interact key. "magnet" flies to a bike within its
        /// radius, and "vacuum" only to `bike:vacuum`. "deferred" is a magnet that waits for `pickup:release`.
        mode: PickupMode = "walk_over",
        /// To a bike's centre. Contact is swept, so no speed passes through.
        radius: Num<0, 100> = 2.5,
        /// The most that a bike's stat `magnet` raises the radius of one that flies to.
        max_radius: Num<0, 100> = 12,
        /// In a crowd, the higher goes first, and among equals the nearest.
        priority: f64 = 0,
        /// Seconds that it rises on the spot before it flies.
        hover: Num<0, 5> = 0,
        /// The most seconds that its flight takes. It takes at least 0.3.
        flight: Num<0, 5> = 0.6,
        /// Whether a road, a wall, a prop or a solid body in the way stops it being taken.
        line_of_sight: bool = false,
        /// How far above or below a bike's centre it can be taken from.
        height_band: Option<Num<0, 100>>,
        /// Seconds until it is back after being taken. Without this it never is.
        respawn: Option<Seconds>,
        /// Seconds that a dropped one lies there.
        lifetime: Option<Seconds>,
        /// The pool that it rolls an item from each time it appears, such as "mymod:crate".
        pool: Option<String>,
        /// How many to scatter, from a seed fixed for the track, when the track places none of this mod's.
        scatter: Int<0, 1000> = 0,
        /// Whether this bike may take it now. By default any may. No is the refusal `NOT_ELIGIBLE`.
        can_collect: Option<PickupQuestion>,
        /// How many of its `count` the bike has room for; by default all. The rest stays, and 0 is the refusal `BAG_FULL`.
        /// Both questions are asked before it flies, and again as it arrives.
        room: Option<RoomQuestion>,
        /// Runs after `count` of it has been granted, and its item given.
        on_collect: Option<PickupHook>,
    }
}

impl Definition for PickupDef {
    type Spec = sim::PickupKind;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        extras_of(&self.look, &None)
    }

    fn spec(&self, name: &str) -> sim::PickupKind {
        sim::PickupKind {
            name: name_or(&self.name, name),
            look: look_or(&self.look, Shape::Box),
            mode: self.mode,
            radius: self.radius.f32(),
            respawn: self.respawn.map(Num::ticks),
            lifetime: self.lifetime.map(Num::ticks),
            pool: self.pool.clone(),
            scatter: self.scatter.0,
            max_radius: self.max_radius.f32().max(self.radius.f32()),
            priority: self.priority,
            hover: self.hover.ticks(),
            flight: self.flight.ticks(),
            line_of_sight: self.line_of_sight,
            height_band: self.height_band.map(Num::f32),
        }
    }
}

definition! {
    /// Something that runs on a bike for a time. A wreck clears it.
    EffectDef {
        /// Shown on the HUD.
        name: Option<String>,
        /// Drawn on the bike: a "bubble" round it, a "flame" behind it, any other shape above it.
        look: Option<Look>,
        /// Seconds. Without this it runs until it is cleared.
        duration: Option<Seconds>,
        /// Whether applying it again restarts its time or adds to it. Its strength never stacks.
        stacking: Stacking = "refresh",
        /// The hooks of an effect with a higher priority run first.
        priority: f64 = 0,
        /// A multiplier for each stat that it changes, such as `{ top_speed = 1.5 }`.
        stats: Option<Weights>,
        /// Runs before a hit lands, and may change it. Returning false refuses it.
        on_hit: Option<HitHook>,
        /// Runs each tick before the bike moves, and may change its input.
        on_input: Option<InputHook>,
        /// Runs when its time is up, but not when it is cleared.
        on_expire: Option<BikeHook>,
    }
}

impl Definition for EffectDef {
    type Spec = sim::Effect;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        extras_of(&self.look, &None)
    }

    fn spec(&self, name: &str) -> sim::Effect {
        sim::Effect {
            name: name_or(&self.name, name),
            look: self.look.as_ref().map(Look::spec),
            duration: self.duration.map(Num::ticks),
            stacking: self.stacking,
            priority: self.priority,
            stats: sim::Stats::new(numbers(&self.stats)),
        }
    }

    fn references(&self) -> Vec<Reference> {
        mentioned(&self.stats, Reference::Stat)
    }
}
