//! The replay file: gzip over lines of JSON, a `Header` and then `Entry`s. It only ever grows, so a crash leaves all but
//! the last second. docs/formats.md describes it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use pitlane_files::{FileKind, Occupant, Problem};
use pitlane_mods::Stamp;
use pitlane_sim::Seat;
use pitlane_track::{Course, TrackFile};
use serde::{Deserialize, Serialize};

use super::stretch::{Held, Stretch};
use crate::game::{Baggage, Options};

pub(super) const VERSION: u64 = 2;
/// Of a replay's text, in bytes. A recording stops before it would pass this.
pub(super) const MAX_BYTES: usize = 256 << 20;
pub(super) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Those that are made of models, each as the corners of its triangles.
pub(super) type Colliders = BTreeMap<String, Vec<glam::Vec3>>;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) pitlane_replay: u64,
    pub(super) build: String,
    pub(super) options: Options,
    #[serde(default = "one_seat")]
    pub(super) seats: Vec<Seat>,
    pub(super) mods: Vec<Stamp>,
    pub(super) track: Track,
    /// Whether its hashes know only one zero and one NaN. Those of the first release do not.
    #[serde(default)]
    pub(super) portable_hashes: bool,
    #[serde(default, skip_serializing_if = "Baggage::is_empty")]
    pub(super) baggage: Baggage,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) colliders: Colliders,
}

fn one_seat() -> Vec<Seat> {
    Seat::party(1)
}

fn first_bike() -> u32 {
    1
}

/// A replay may be written over another of this version or an earlier one.
pub(super) const REPLAY: FileKind = FileKind::new("a replay", |old| {
    let mut start = Vec::new();
    // What comes before any damage is enough.
    let _ = flate2::read::GzDecoder::new(old).take(64).read_to_end(&mut start);
    let start = String::from_utf8_lossy(&start);
    let digits = |rest: &str| {
        rest.trim_start_matches([':', ' ']).split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let version = start.split_once("\"pitlane_replay\"").map(|(_, rest)| digits(rest));
    match version {
        Some(Some(..=VERSION)) => Occupant::Ours,
        Some(_) => Occupant::Newer,
        None => Occupant::Foreign,
    }
});

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    /// Version 1's input, which is all for the first bike.
    Ticks(Vec<Held>),
    /// Up to a second, for each bike that has any input in it.
    Inputs {
        ticks: u8,
        bikes: BTreeMap<u32, Stretch>,
    },
    /// Tableaus of the ticks so far, each as `Tableau::encode` gives it.
    Poses(Vec<Vec<Vec<i32>>>),
    /// The text of a script or a manifest that was raced.
    Source(String),
    /// The names of a mod's models, pictures, sounds and tracks.
    Data {
        mod_id: String,
        files: Vec<String>,
    },
    Seat {
        bike: u32,
        seat: Option<Seat>,
    },
    /// Of the state after the ticks so far.
    Hash(String),
    /// The text of a file that a reload changed, from before or after it.
    File(String),
    /// From the next reload on.
    Colliders(Colliders),
    Reload(Vec<Stamp>),
    Track(Track),
    Console {
        #[serde(default = "first_bike")]
        me: u32,
        mod_id: String,
        line: String,
    },
    /// The race was rewound to this tick and this many reloads, tracks, seats and console lines, and taken over.
    Cut {
        tick: u64,
        changes: usize,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Track {
    file: String,
    text: String,
}

impl Track {
    pub(super) fn of(source: &str, track: &TrackFile) -> Self {
        let file = Path::new(source).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { file, text: track.to_json() }
    }

    pub(super) fn name(&self) -> Option<String> {
        let file = TrackFile::parse(&self.file, self.text.as_bytes()).ok()?;
        file.name.or_else(|| Some(Path::new(&self.file).file_stem()?.to_string_lossy().into_owned()))
    }

    pub(super) fn course(&self) -> Result<Course, Problem> {
        Course::new(&self.file, TrackFile::parse(&self.file, self.text.as_bytes())?)
    }
}
