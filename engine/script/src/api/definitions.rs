//! The keys of each kind of definition.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_sim::{self as sim, BikeId, Data, ENGINE_STATS, PickupMode, Shape, Stacking, named_enum};

use super::records::{Hit, Input, Look};
use crate::declare::handle::{BodyId, PickupId};
use crate::declare::hook::{Answer, Editable, Room, Verdict, declare as hook};
use crate::declare::{Int, Num, Seconds, choice};
use crate::registry::{Definition, Params, Reference};

hook!(BikeHook(bike: BikeId));
hook!(BikeQuestion(bike: BikeId) -> Verdict);
hook!(UseHook(bike: BikeId) -> Answer);
hook!(PickupHook(bike: BikeId, pickup: PickupId, count: u32));
hook!(RoomQuestion(bike: BikeId, pickup: PickupId) -> Room);
hook!(PickupQuestion(bike: BikeId, pickup: PickupId) -> Verdict);
hook!(BodyHook(self_: BodyId));
hook!(TickHook(self_: BodyId, dt: f64));
hook!(TouchHook(self_: BodyId, bike: BikeId));
hook!(BounceHook(self_: BodyId, normal: Vec3));
hook!(HitHook(bike: BikeId, hit: Editable<Hit>) -> Answer);
hook!(InputHook(bike: BikeId, input: Editable<Input>));
hook!(PressHook(bike: BikeId, value: Option<String>));
hook!(TimerHook(data: Data));

type Weights = BTreeMap<String, Num<0, 1_000_000>>;

/// A record with the `params` that every definition has.
macro_rules! definition {
    ($(#[doc = $doc:literal])+ $name:ident { $($keys:tt)* }) => {
        crate::declare::record::declare! {
            $(#[doc = $doc])+
            $name {
                $($keys)*
                /// Its tunable numbers, which hooks read with `params(id)` and other mods can patch.
                params: Option<Params>,
            }
        }
    };
}

fn numbers(weights: &Option<Weights>) -> BTreeMap<String, f64> {
    weights.iter().flatten().map(|(id, weight)| (id.clone(), weight.0)).collect()
}

fn mentioned(weights: &Option<Weights>, as_kind: fn(String) -> Reference) -> Vec<Reference> {
    weights.iter().flatten().map(|(id, _)| as_kind(id.clone())).collect()
}

fn look_or(look: &Option<Look>, shape: Shape) -> sim::Look {
    look.as_ref().map_or_else(|| sim::Look::plain(shape), Look::spec)
}

fn name_or(shown: &Option<String>, name: &str) -> String {
    shown.clone().unwrap_or_else(|| name.to_owned())
}

definition! {
    /// Something that a bike holds in a slot and uses.
    ItemDef {
        /// Shown on the HUD.
        name: Option<String>,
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
    }
}

impl Definition for ItemDef {
    type Spec = sim::Item;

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
        /// Whether a road, a wall or a prop in the way stops it being taken.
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
    /// Something that is thrown, dropped or flying.
    BodyDef {
        /// A "disc" is drawn as wide as its `touch_radius`.
        look: Option<Look>,
        /// Against the road, walls and props; swept.
        radius: Num<0, 50> = 0.25,
        /// To a bike's centre; swept. By default `radius` + 1.
        touch_radius: Option<Num<0, 1000>>,
        /// A factor on the mode's gravity; 0 flies straight.
        gravity: Num<-100, 100> = 1,
        /// The share of its speed into a surface that it keeps.
        bounce: Num<0, 1> = 0,
        /// Coulomb friction against surfaces.
        friction: Num<0, 100> = 0.5,
        /// Seconds until it expires. Without this it stays until it is removed or falls out of the world.
        lifetime: Option<Seconds>,
        /// Runs each tick, before it moves.
        on_tick: Option<TickHook>,
        /// Runs in each tick of contact with a bike that is not wrecked, its owner included.
        on_touch: Option<TouchHook>,
        /// Runs when it strikes the road, a wall or a prop.
        on_bounce: Option<BounceHook>,
        /// Runs once when its lifetime ends, just before it is removed.
        on_expire: Option<BodyHook>,
    }
}

impl Definition for BodyDef {
    type Spec = sim::BodyKind;

    fn spec(&self, _: &str) -> sim::BodyKind {
        sim::BodyKind {
            look: look_or(&self.look, Shape::Sphere),
            radius: self.radius.f32().max(0.01),
            touch_radius: self.touch_radius.map(Num::f32).or(self.on_touch.as_ref().map(|_| self.radius.f32() + 1.0)),
            gravity: self.gravity.f32(),
            bounce: self.bounce.f32(),
            friction: self.friction.f32(),
            lifetime: self.lifetime.map(Num::ticks),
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

definition! {
    /// An AI. The first one defined drives unless the mode or `bike:set_driver` names another.
    DriverDef {
        /// How many seconds ahead it aims.
        look_ahead: Num<0, 5> = 0.4,
        /// The share of a corner's possible speed that it dares.
        cornering: Num<0, 2> = 0.9,
        /// Gets the engine's own line-following input each tick, and may change it.
        drive: Option<InputHook>,
    }
}

impl Definition for DriverDef {
    type Spec = sim::Driver;

    fn spec(&self, _: &str) -> sim::Driver {
        sim::Driver { look_ahead: self.look_ahead.f32(), cornering: self.cornering.f32() }
    }
}

definition! {
    /// A class of bike. Every bike starts as the first one defined.
    BikeDef {
        /// Shown in the results.
        name: Option<String>,
        /// It is painted in its team's colour.
        look: Option<Look>,
        /// The damage that wrecks it.
        hull: Num<1> = 100,
        /// The stat `thrust`, in m/s².
        thrust: Num<0, 1000> = 22,
        /// The stat `top_speed`, in m/s.
        top_speed: Num<0, 300> = 28,
        /// The stat `grip`: how fast a slide dies out, per second.
        grip: Num<0, 60> = 7,
        /// The stat `turn`: the yaw rate at full lock and low speed, in rad/s.
        turn: Num<0, 20> = 1.8,
        /// The stat `scale`: a factor on its size.
        scale: Num<0, 5> = 1,
        /// The stat `magnet`: a factor on the radius of pickups that fly.
        magnet: Num<0, 100> = 1,
        /// In m/s².
        brake: Num<0, 1000> = 18,
        /// Of its centre, in metres.
        hover_height: Num<0, 4> = 1.2,
        /// In kg; the heavier bike wins a shove.
        mass: Num<1, 10_000> = 200,
        /// Its values for stats that mods define, by id.
        stats: Option<Weights>,
    }
}

impl Definition for BikeDef {
    type Spec = sim::Class;

    fn spec(&self, name: &str) -> sim::Class {
        let own = [self.thrust.0, self.top_speed.0, self.grip.0, self.turn.0, self.scale.0, self.magnet.0];
        sim::Class {
            name: name_or(&self.name, name),
            look: look_or(&self.look, Shape::Bike),
            hull: self.hull.0,
            brake: self.brake.f32(),
            hover_height: self.hover_height.f32().max(0.3),
            mass: self.mass.f32(),
            stats: sim::Stats::new(
                ENGINE_STATS.map(str::to_owned).into_iter().zip(own).chain(numbers(&self.stats)).collect(),
            ),
        }
    }

    fn references(&self) -> Vec<Reference> {
        mentioned(&self.stats, Reference::Stat)
    }
}

definition! {
    /// A game mode, chosen with `--mode`. The first one defined is the default. Its rules are listeners that ask
    /// `race.mode`.
    ModeDef {
        /// Shown on the HUD.
        name: Option<String>,
        /// Seconds that bikes are held at the start of each round.
        freeze: Seconds = 3,
        /// Seconds between the end of a round and the next freeze.
        intermission: Seconds = 3,
        /// Whether a wreck comes back by itself.
        revive: bool = true,
        /// Seconds until it does.
        revive_after: Seconds = 2,
        /// Seconds until a stuck bike is rescued.
        rescue_after: Seconds = 2.5,
        /// In m/s².
        gravity: Num<0, 200> = 25,
        /// Whether distance decides the places and the last lap ends the race. If not, `bike:set_score` ranks.
        laps: bool = true,
        /// The size of the field, unless `--bikes` says otherwise.
        bikes: Int<1, 64> = 5,
        /// Deals the bikes into this many teams. Without it each bike is its own team.
        teams: Option<Int<1, 64>>,
        /// The id of the driver for its AI.
        driver: Option<String>,
        /// The name of its usual track, which a loaded mod must have.
        track: Option<String>,
    }
}

impl Definition for ModeDef {
    type Spec = sim::Mode;

    fn spec(&self, name: &str) -> sim::Mode {
        sim::Mode {
            name: name_or(&self.name, name),
            freeze: self.freeze.ticks(),
            intermission: self.intermission.ticks(),
            respawn: self.revive.then(|| self.revive_after.ticks()),
            rescue_after: self.rescue_after.ticks().max(1),
            gravity: self.gravity.f32(),
            laps: self.laps,
            bikes: self.bikes.0 as usize,
            teams: self.teams.map(|teams| teams.0),
            driver: self.driver.clone(),
            track: self.track.clone(),
        }
    }

    fn references(&self) -> Vec<Reference> {
        self.driver.clone().map(Reference::Driver).into_iter().chain(self.track.clone().map(Reference::Track)).collect()
    }
}

definition! {
    /// A number of a mod's own that classes set, effects multiply and `bike:stat` reads.
    StatDef {
        /// Its value for a class that does not set it.
        default: Num<0> = 1,
    }
}

impl Definition for StatDef {
    type Spec = sim::Stat;

    fn spec(&self, _: &str) -> sim::Stat {
        sim::Stat { default: self.default.0 }
    }
}

named_enum! {
    KeyboardKey {
        B = "B", C = "C", F = "F", G = "G", H = "H", I = "I", J = "J", K = "K", L = "L", M = "M", N = "N", O = "O",
        P = "P", Q = "Q", R = "R", T = "T", U = "U", V = "V", X = "X", Y = "Y", Z = "Z",
        Five = "5", Six = "6", Seven = "7", Eight = "8", Nine = "9", Zero = "0",
        Shift = "Shift", Ctrl = "Ctrl", Alt = "Alt", Tab = "Tab",
    }
}

named_enum! {
    GamepadButton {
        East = "east",
        West = "west",
        North = "north",
        LeftBumper = "left_bumper",
        RightBumper = "right_bumper",
    }
}

choice!(KeyboardKey, GamepadButton);

definition! {
    /// A button of a mod's own, which players can rebind.
    ActionDef {
        /// Shown in the list of keys.
        name: Option<String>,
        /// Its key until the player rebinds it.
        key: Option<KeyboardKey>,
        /// Its gamepad button.
        button: Option<GamepadButton>,
        /// Whether it also works during the freeze.
        while_frozen: bool = false,
        /// Runs when it goes down, or when a `hud.button` for it is clicked, with that button's value.
        on_press: Option<PressHook>,
        /// Asked each tick for each AI bike: hold it down now?
        ai: Option<BikeQuestion>,
    }
}

impl Definition for ActionDef {
    type Spec = sim::Action;

    fn spec(&self, name: &str) -> sim::Action {
        sim::Action {
            name: name_or(&self.name, name),
            key: self.key.map(|key| key.name().to_owned()),
            button: self.button.map(|button| button.name().to_owned()),
            while_frozen: self.while_frozen,
        }
    }
}

definition! {
    /// Something to do later, started with `world.after`. It has a name so that it survives reloads and snapshots.
    TimerDef {
        /// Runs when the time is up, with the data that `world.after` was given.
        on_fire: Option<TimerHook>,
    }
}

impl Definition for TimerDef {
    type Spec = sim::Timer;

    fn spec(&self, _: &str) -> sim::Timer {
        sim::Timer
    }
}

definition! {
    /// An option that players set with `--set id=value`, and scripts read with `settings.get`.
    SettingDef {
        /// A short title.
        name: Option<String>,
        /// What it does.
        description: Option<String>,
        /// A boolean, a number or a string. Every value must have its type.
        default: Option<Data>,
        /// The values allowed for a string.
        choices: Option<Vec<String>>,
        /// The least value allowed for a number.
        min: Option<f64>,
        /// The greatest.
        max: Option<f64>,
    }
}

impl Definition for SettingDef {
    type Spec = sim::Setting;

    fn spec(&self, name: &str) -> sim::Setting {
        sim::Setting {
            name: name_or(&self.name, name),
            description: self.description.clone().unwrap_or_default(),
            default: self.default.clone().unwrap_or_default(),
            choices: self.choices.clone().unwrap_or_default(),
            range: (self.min.unwrap_or(-1e9), self.max.unwrap_or(1e9)),
        }
    }

    fn check(&self) -> Result<(), String> {
        match &self.default {
            Some(default @ (Data::Bool(_) | Data::Number(_) | Data::Text(_))) => self.spec("").check(default),
            _ => Err("expected a boolean, a number or a string".into()),
        }
        .map_err(|message| format!("key `default`: {message}"))
    }
}
