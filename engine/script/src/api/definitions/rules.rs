//! The definitions that set a race up: drivers, classes, modes, stats, actions, timers and settings.

use pitlane_sim::{self as sim, Data, ENGINE_STATS, Extras, Shape};

use super::kind::{Definition, Params, Reference};
use super::meshes::Meshes;
use super::{BikeQuestion, InputHook, PressHook, TimerHook, Weights, extras_of, look_or, mentioned, name_or, numbers};
use crate::api::look::Look;
use crate::bind::record::refuse;
use crate::bind::{Int, Num, Seconds, choice};
use crate::lua::Checked;

definition! {
    /// An AI. The first one defined drives unless the mode or `bike:set_driver` names another.
    DriverDef {
        /// How many seconds ahead it aims.
        look_ahead: Num<0, 5> = 0.4,
        /// The share of a corner's possible speed that it dares.
        cornering: Num<0, 2> = 0.9,
        /// The most throttle that it uses.
        pace: Num<0, 1> = 1,
        /// The share of its throttle that a bot gives up when it is `full_lead` metres ahead of the player.
        ease: Num<0, 1> = 0,
        /// A smaller lead eases it less.
        full_lead: Num<1> = 120,
        /// Gets the engine's own line-following input each tick, and may change it.
        drive: Option<InputHook>,
    }
}

impl Definition for DriverDef {
    type Spec = sim::Driver;

    fn spec(&self, _: &str) -> sim::Driver {
        sim::Driver {
            look_ahead: self.look_ahead.f32(),
            cornering: self.cornering.f32(),
            pace: self.pace.0,
            ease: self.ease.0,
            full_lead: self.full_lead.0,
        }
    }
}

definition! {
    /// A class of bike. Every bike starts as the first one defined.
    BikeDef {
        /// Shown in the results.
        name: Option<String>,
        /// What it is good at, in a sentence, shown where a bike is chosen.
        description: Option<String>,
        /// False keeps it from the players' choice, as for a boss.
        selectable: bool = true,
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

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        let mut extras = extras_of(&self.look, &self.description);
        (extras.is_unselectable, extras.dress.is_livery) = (!self.selectable, true);
        extras
    }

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
    /// A game mode, chosen with `--mode`. The first one defined is the default. Its rules are listeners that run
    /// only in it: `on.tick(listener, { mode = id })`.
    ModeDef {
        /// Shown on the HUD.
        name: Option<String>,
        /// Its goal, in a sentence, shown where a mode is chosen and before the start.
        description: Option<String>,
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
        /// True leaves players no choice of track in the menu, as for a cup.
        own_track: bool = false,
        /// True offers it to a new player at the first start, as for a tutorial.
        introduction: bool = false,
    }
}

impl Definition for ModeDef {
    type Spec = sim::Mode;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        let mut extras = extras_of(&None, &self.description);
        (extras.has_own_track, extras.is_featured) = (self.own_track, self.introduction);
        extras
    }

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

#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
pub(crate) enum KeyboardKey {
    B,
    C,
    F,
    G,
    H,
    I,
    J,
    K,
    L,
    M,
    N,
    O,
    P,
    Q,
    R,
    T,
    U,
    V,
    X,
    Y,
    Z,
    #[strum(serialize = "5")]
    Five,
    #[strum(serialize = "6")]
    Six,
    #[strum(serialize = "7")]
    Seven,
    #[strum(serialize = "8")]
    Eight,
    #[strum(serialize = "9")]
    Nine,
    #[strum(serialize = "0")]
    Zero,
    Shift,
    Ctrl,
    Alt,
    Tab,
}

#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum GamepadButton {
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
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
        /// Seconds from one asking of `ai` to the next, by the race's clock. In between the button is up, unless `ai_holds`.
        ai_interval: Seconds = 0,
        /// Whether the button stays as it was in the last tick, after `on_input`, until the next `ai_interval` is up.
        ai_holds: bool = false,
    }
}

impl Definition for ActionDef {
    type Spec = sim::Action;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        let mut extras = Extras::default();
        extras.is_held_by_ai = self.ai_holds;
        extras
    }

    fn spec(&self, name: &str) -> sim::Action {
        sim::Action {
            name: name_or(&self.name, name),
            key: self.key.map(|key| <&str>::from(key).to_owned()),
            button: self.button.map(|button| <&str>::from(button).to_owned()),
            while_frozen: self.while_frozen,
            ai_interval: self.ai_interval.ticks().max(1),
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
        /// True puts it beside the mode and the track in the menu. Any other is one click further.
        featured: bool = false,
    }
}

impl Definition for SettingDef {
    type Spec = sim::Setting;

    fn extras(&self, _: &str, _: &Meshes) -> Extras {
        let mut extras = Extras::default();
        extras.is_featured = self.featured;
        extras
    }

    fn spec(&self, name: &str) -> sim::Setting {
        sim::Setting {
            name: name_or(&self.name, name),
            description: self.description.clone().unwrap_or_default(),
            default: self.default.clone().unwrap_or_default(),
            choices: self.choices.clone().unwrap_or_default(),
            range: (self.min.unwrap_or(-1e9), self.max.unwrap_or(1e9)),
        }
    }

    fn check(&self) -> Checked<()> {
        match &self.default {
            Some(default @ (Data::Bool(_) | Data::Number(_) | Data::Text(_))) => self.spec("").check(default),
            _ => Err("expected a boolean, a number or a string".into()),
        }
        .or_else(|cause| refuse("default", cause))
    }
}
