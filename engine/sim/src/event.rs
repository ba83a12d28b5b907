//! What a tick announces. Scripts listen to events, and presentation turns them into sound and light.

use glam::Vec3;

use crate::{AssetId, BikeId, Color, Def, Departure, Hit, Item, PickupKind, PickupPhase, Refusal, UseId};

#[derive(Clone, Debug)]
pub enum Event {
    Start,
    Join {
        bike: BikeId,
    },
    RoundStart {
        round: u32,
    },
    /// The freeze has ended.
    Go,
    RoundEnd {
        winner: Option<u32>,
    },
    Collect {
        bike: BikeId,
        kind: Def<PickupKind>,
        item: Option<Def<Item>>,
        position: Vec3,
    },
    /// A step in a pickup's life.
    Pickup {
        pickup: u32,
        kind: Def<PickupKind>,
        phase: PickupPhase,
        bike: Option<BikeId>,
        reason: Option<Departure>,
    },
    Refuse {
        bike: BikeId,
        pickup: u32,
        code: Refusal,
    },
    Use {
        bike: BikeId,
        item: Def<Item>,
        id: UseId,
    },
    /// The use of an item has put an effect on a bike.
    Affect {
        bike: BikeId,
        cause: UseId,
    },
    /// An item was drawn from a pool.
    Roll {
        pool: String,
        item: Def<Item>,
    },
    /// A hit that landed, with the damage that it did.
    Hit {
        bike: BikeId,
        hit: Hit,
    },
    /// `by` drove into `bike`, closing at `speed`.
    Ram {
        bike: BikeId,
        by: BikeId,
        speed: f32,
    },
    Scrape {
        bike: BikeId,
        position: Vec3,
        speed: f32,
    },
    Pad {
        bike: BikeId,
    },
    Wreck {
        bike: BikeId,
        by: Option<BikeId>,
    },
    Revive {
        bike: BikeId,
    },
    Rescue {
        bike: BikeId,
        from: Vec3,
    },
    Lap {
        bike: BikeId,
        lap: u32,
    },
    Finish {
        bike: BikeId,
    },
    Cue(Cue),
}

/// The built-in sounds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sound {
    Beep,
    Chime,
    Pickup,
    Whoosh,
    Shot,
    Clink,
    Blast,
    Zap,
    Hurt,
    Thud,
    Alarm,
    Tick,
}

/// A sound to play: a built-in one, or a file of a mod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Noise {
    Builtin(Sound),
    Clip(AssetId),
}

/// Something that a script asks to be seen or heard. It is no part of the state.
#[derive(Clone, Debug)]
pub enum Cue {
    Sound { sound: Noise, position: Option<Vec3>, to: Option<BikeId>, volume: f32, pitch: f32 },
    Burst { position: Vec3, color: Color, count: u32, speed: f32, size: f32, lifetime: f32 },
    Blast { position: Vec3, color: Color, radius: f32 },
    Feed { text: String, color: Color, to: Option<BikeId> },
    Banner { text: String, color: Color, to: Option<BikeId>, seconds: f32 },
}
