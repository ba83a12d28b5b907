//! What a tick announces. Scripts listen to events, and presentation turns them into sound and light.

use glam::Vec3;

use crate::{BikeId, Color, Def, Departure, Hit, Item, PickupKind, PickupPhase, Refusal, UseId, named_enum};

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

named_enum! {
    /// The built-in sounds.
    Sound {
        Beep = "beep",
        Chime = "chime",
        Pickup = "pickup",
        Whoosh = "whoosh",
        Shot = "shot",
        Clink = "clink",
        Blast = "blast",
        Zap = "zap",
        Hurt = "hurt",
        Thud = "thud",
        Alarm = "alarm",
        Tick = "tick",
    }
}

/// Something that a script asks to be seen or heard. It is no part of the state.
#[derive(Clone, Debug)]
pub enum Cue {
    Sound { sound: crate::Noise, position: Option<Vec3>, to: Option<BikeId>, volume: f32, pitch: f32 },
    Burst { position: Vec3, color: Color, count: u32, speed: f32, size: f32, lifetime: f32 },
    Blast { position: Vec3, color: Color, radius: f32 },
    Feed { text: String, color: Color, to: Option<BikeId> },
    Banner { text: String, color: Color, to: Option<BikeId>, seconds: f32 },
}
