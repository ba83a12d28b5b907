//! Plain script data: the one value type for state, snapshots, the hash, reload and calls between mods.

use glam::Vec3;
use serde::Serialize;

use crate::BikeId;

/// Something in the world that a script can hold a handle to. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Entity {
    Bike(BikeId),
    Body(u32),
    Pickup(u32),
}

impl Entity {
    pub fn id(self) -> u32 {
        match self {
            Self::Bike(BikeId(id)) | Self::Body(id) | Self::Pickup(id) => id,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub enum Data {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    /// Bytes, as Lua's strings are.
    Text(Box<[u8]>),
    Vector(Vec3),
    Handle(Entity),
    /// Sorted by key.
    Table(Vec<(Data, Data)>),
}

impl Data {
    /// About how many bytes it takes. The figures are fixed, so that a limit is reached at the same point on every machine.
    pub fn weight(&self) -> usize {
        match self {
            Self::Text(text) => 48 + text.len(),
            Self::Table(entries) => {
                48 + entries.iter().map(|(key, value)| key.weight() + value.weight()).sum::<usize>()
            }
            _ => 32,
        }
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.as_bytes().into())
    }
}

/// A boolean, a number or a string as a player would read or type it. Anything else shows as nothing.
impl std::fmt::Display for Data {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(value) => write!(f, "{}", (value * 1e6).round() / 1e6),
            Self::Text(text) => f.write_str(&String::from_utf8_lossy(text)),
            _ => Ok(()),
        }
    }
}
