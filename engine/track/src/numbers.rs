//! Reads the track file's numbers. Each is checked as it is parsed, so that one out of range is reported with its line.

use serde::de::{self, Deserialize, Deserializer};

use crate::limits::range;

fn within<E: de::Error>(numbers: &[f64], (low, high): (f64, f64), unit: &str) -> Result<(), E> {
    match numbers.iter().find(|x| !(low..=high).contains(*x)) {
        Some(x) => Err(E::custom(format!("expected {low} to {high} {unit}, found {x}"))),
        None => Ok(()),
    }
}

/// Declares a `deserialize_with` function, so that a number out of range is reported with its line.
macro_rules! ranged {
    ($name:ident: $type:ty, $range:expr, $unit:literal, $numbers:expr) => {
        pub(crate) fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<$type>, D::Error> {
            let value = Option::<$type>::deserialize(deserializer)?;
            value.map_or(Ok(()), |value| within(&$numbers(value), $range, $unit))?;
            Ok(value)
        }
    };
}

ranged!(width: f64, range::WIDTH, "m", |x| [x]);
ranged!(bank: f64, range::BANK, "radians", |x| [x]);
ranged!(yaw: f64, range::YAW, "radians", |x| [x]);
ranged!(size: [f64; 3], range::SIZE, "m", |x| x);
ranged!(arena: [f64; 2], range::ARENA, "m", |x| x);

/// A whole number, which many programs write as `3.0`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(x) if f64::from(x as u32) != x => Err(de::Error::custom(format!("expected a whole number, found {x}"))),
        number => Ok(number.map(|x| x as u32)),
    }
}

pub(crate) fn laps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let laps = whole(deserializer)?;
    within(laps.map(f64::from).as_slice(), range::LAPS, "laps").map(|()| laps)
}
