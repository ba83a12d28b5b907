//! What a rider does in one tick. Players and the AI make the same input, and nothing else steers the world.

use serde::Serialize;

/// How many actions all mods together may define: one bit each.
pub const MAX_ACTIONS: usize = 64;

/// A control from -1 to 1 in thousandths, so that 0.85 reaches a script as exactly 0.85.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Axis(i16);

impl Axis {
    pub fn new(value: impl Into<f64>) -> Self {
        Self((value.into().clamp(-1.0, 1.0) * 1000.0).round() as i16)
    }

    pub fn get(self) -> f64 {
        f64::from(self.0) / 1000.0
    }

    pub(crate) fn f32(self) -> f32 {
        self.get() as f32
    }
}

/// One press of an action with a value, as from a button on the HUD.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub struct Command {
    pub action: String,
    pub value: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Input {
    pub throttle: Axis,
    pub brake: Axis,
    /// Positive turns right.
    pub steer: Axis,
    /// Positive lifts the nose in the air.
    pub pitch: Axis,
    /// Pressed in this tick, as are `interact` and `rescue`.
    pub fire: bool,
    pub interact: bool,
    pub rescue: bool,
    /// The id of a pickup that the rider asks for. Only the simulation grants it.
    pub claim: Option<u32>,
    /// A slot to select, from 0.
    pub select: Option<usize>,
    /// The actions that are held down, one bit for each by its index.
    pub actions: u64,
    pub command: Option<Command>,
}

impl Input {
    pub fn holds(&self, action: usize) -> bool {
        self.actions >> action & 1 == 1
    }
}

/// Who makes a bike's input.
#[derive(Clone, Debug, Default)]
pub enum Control {
    /// Its driver steers and its items' `ai` hooks fire.
    #[default]
    Auto,
    Manual(Input),
    /// The given input steers and the `ai` hooks fire.
    Assisted(Input),
}
