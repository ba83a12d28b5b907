//! The version of the track file, and the bounds on what one may hold.

/// What a track is saved as when it uses nothing newer.
pub(crate) const VERSION: u32 = 1;
pub(crate) const NEWEST: u32 = 2;
pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_COORDINATE: f64 = 100_000.0;
pub(crate) const MAX_POINTS: usize = 50_000;
pub(crate) const MAX_PLACED: usize = 10_000;
pub(crate) const MAX_BRANCHES: usize = 64;

/// The least and the greatest value of each number in a track.
pub mod range {
    pub const LAPS: (f64, f64) = (1.0, 999.0);
    pub const WIDTH: (f64, f64) = (4.0, 100.0);
    pub const BANK: (f64, f64) = (-0.8, 0.8);
    pub const YAW: (f64, f64) = (-7.0, 7.0);
    pub const SIZE: (f64, f64) = (0.1, 1000.0);
    pub const ARENA: (f64, f64) = (30.0, 4000.0);
}

/// The keys of the file that hold lists.
pub(crate) const LISTS: [&str; 7] = ["road", "pickups", "pads", "props", "markers", "branches", "bodies"];

/// Refuses one of `LISTS` when it is too long.
pub(crate) fn check_length(key: &str, length: usize) -> Result<(), String> {
    let limit = match key {
        "road" => MAX_POINTS,
        "branches" => MAX_BRANCHES,
        _ => MAX_PLACED,
    };
    if length > limit { Err(format!("{key}: {length} entries are over the limit of {limit}")) } else { Ok(()) }
}
