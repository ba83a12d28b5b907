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

/// The index of a point.
pub(crate) fn index<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let index = whole(deserializer)?.ok_or_else(|| de::Error::custom("expected the index of a point, found null"))?;
    Ok(index as usize)
}

/// Its range depends on the rest of its point.
pub(crate) fn check_bank<E: de::Error>(bank: Option<f64>, is_magnetic: bool) -> Result<(), E> {
    match is_magnetic {
        true => within(bank.as_slice(), (-1e6, 1e6), "radians"),
        false => within(bank.as_slice(), range::BANK, "radians, or more on a point with \"magnetic\": true"),
    }
}
