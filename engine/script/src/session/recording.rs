//! Reads a replay file into a tape.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_files::{Problem, describe_size, read_limited};
use pitlane_mods::{Library, Mod, Stamp};
use pitlane_sim::{BikeId, Input, MAX_BIKES, Seat, Tableau, Terrain};

use super::casting::{Casting, Code};
use super::format::{Entry, GZIP_MAGIC, Header, MAX_BYTES, Track, VERSION};
use super::stretch::{Held, Stretch};
use super::tape::{Change, Tape, TapedTrack};
use super::{HASH_INTERVAL, Session};
use crate::game::{ModSet, Scripts, Selection, SetupError};

/// How gzip ends each piece that it has been made to flush.
const FLUSH_MARK: [u8; 4] = [0, 0, 0xff, 0xff];

pub struct Recording {
    path: PathBuf,
    header: Header,
    entries: Vec<Entry>,
    /// The game was stopped before it could close the file.
    pub unfinished: bool,
    /// The file has lost its end since. What is left still plays.
    pub cut_short: bool,
}

/// What the start of a replay says about it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Synopsis {
    /// The track's name.
    pub track: String,
    /// The mode's id, unless it is the usual one.
    pub mode: Option<String>,
    pub seats: Vec<Seat>,
}

impl Synopsis {
    /// Reads no more of the file than it must. `None` when that fails, and `Recording::open` then says why.
    pub fn of(path: &Path) -> Option<Self> {
        let unpacked = flate2::read::GzDecoder::new(std::fs::File::open(path).ok()?).take(MAX_BYTES as u64);
        let header: Header = serde_json::from_slice(&BufReader::new(unpacked).split(b'\n').next()?.ok()?).ok()?;
        Some(Self { track: header.track.name()?, mode: header.options.mode, seats: header.seats })
    }
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let problem = |message: String| Problem::new(path.display(), message);
        let foreign = || problem("this is not a Pitlane replay; `pitlane race --record FILE` makes one".into());
        let packed = read_limited(path, MAX_BYTES)?;
        if !packed.starts_with(&GZIP_MAGIC) {
            return Err(foreign());
        }
        let mut text = Vec::new();
        let is_whole = match flate2::read::GzDecoder::new(&packed[..]).take(MAX_BYTES as u64 + 1).read_to_end(&mut text)
        {
            Ok(size) if size > MAX_BYTES => {
                return Err(problem(format!("unpacked, it is over the limit of {}", describe_size(MAX_BYTES))));
            }
            Ok(_) => true,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => false,
            Err(error) => return Err(problem(format!("the replay is damaged: {error}"))),
        };
        let damaged = |index: usize, error: serde_json::Error| {
            let cause = error.to_string();
            problem(format!(
                "the replay is damaged in entry {}: {}",
                index + 1,
                cause.split(" at line ").next().unwrap_or_default()
            ))
        };
        let mut lines = text.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")).enumerate();
        let first = lines
            .next()
            .ok_or_else(|| {
                if is_whole { foreign() } else { problem("the replay is cut short before its race begins".into()) }
            })?
            .1;
        match serde_json::from_slice::<serde_json::Value>(first)
            .ok()
            .and_then(|header| header["pitlane_replay"].as_u64())
        {
            Some(1..=VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(problem(pitlane_files::too_new(version, VERSION)));
            }
            _ => return Err(foreign()),
        }
        let header = serde_json::from_slice(first).map_err(|error| damaged(0, error))?;
        let entries = lines
            .map(|(index, line)| serde_json::from_slice(line).map_err(|error| damaged(index, error)))
            .collect::<Result<_, _>>()?;
        let unfinished = !is_whole && packed.ends_with(&FLUSH_MARK);
        Ok(Self { path: path.to_owned(), header, entries, unfinished, cut_short: !is_whole && !unfinished })
    }

    pub fn build(&self) -> &str {
        &self.header.build
    }

    /// The mods of the start and of each reload.
    fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let reloads =
            self.entries.iter().filter_map(|entry| if let Entry::Reload(stamps) = entry { Some(stamps) } else { None });
        self.header.mods.iter().chain(reloads.flatten())
    }

    /// The ids of its mods that this machine does not have.
    pub fn missing_mods(&self, selection: &Selection) -> Vec<String> {
        let id_of = |path: PathBuf| Mod::open(&path).map_or_else(|_| path.display().to_string(), |it| it.id().into());
        let found: Vec<String> = self.find_mods(selection).into_iter().map(id_of).collect();
        let missing = self.stamps().map(|stamp| &stamp.id).filter(|id| !found.contains(id));
        missing.collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect()
    }

    /// Those of its mods that this machine has, as `--mod` would name them: a recorded folder or zip if that is still
    /// there, and otherwise the id.
    pub fn find_mods(&self, selection: &Selection) -> Vec<PathBuf> {
        let installed = selection.library.iter().flat_map(Library::read);
        let known: Vec<Mod> = selection.bundled.read().into_iter().chain(installed).flatten().collect();
        let find = |stamp: &&Stamp| {
            let places = stamp
                .path()
                .into_iter()
                .flat_map(|path| [path.clone(), self.path.parent().unwrap_or(Path::new("")).join(path)]);
            let named = places.into_iter().find(|path| Mod::open(path).is_ok_and(|source| source.id() == stamp.id));
            named.or_else(|| known.iter().any(|source| source.id() == stamp.id).then(|| stamp.id.clone().into()))
        };
        self.stamps().map(|stamp| (&stamp.id, stamp)).collect::<BTreeMap<_, _>>().values().filter_map(find).collect()
    }

    /// Whether it holds the scripts that were raced, as those of version 1 do not.
    pub fn holds_scripts(&self) -> bool {
        self.header.pitlane_replay > 1
    }

    /// A review at the first tick, with the mods `here`, and how those differ from the recorded ones.
    pub fn start(self, here: &ModSet) -> Result<(Session, Vec<String>), Problem> {
        self.start_with(here, Code::Local)
    }

    /// The same with the scripts that it holds, whatever has become of the mods. Those `here` lend their models and sounds.
    pub fn start_as_recorded(self, here: &ModSet) -> Result<(Session, Vec<String>), Problem> {
        let code = if self.holds_scripts() { Code::Recorded } else { Code::Local };
        self.start_with(here, code)
    }

    fn start_with(self, here: &ModSet, code: Code) -> Result<(Session, Vec<String>), Problem> {
        let problem = |message: String| Problem::new(self.path.display(), message);
        let mut casting =
            Casting::new(here, code, self.stamps().map(|stamp| stamp.id.clone()).collect(), &self.entries);
        let mut tape = unroll(self.header, self.entries, &mut casting)
            .map_err(|cause| problem(format!("the replay is damaged: {cause}")))?;

        let (scripts, differences) = (Scripts::load(&tape.mods), Vec::from_iter(casting.differences));
        // A setting of a mod that is missing would stop the race from starting at all.
        tape.options
            .settings
            .retain(|(id, _)| scripts.catalog().is_some_and(|catalog| catalog.settings.get(id).is_some()));
        let game = tape.begin(scripts);
        let cannot_start = |error: SetupError| {
            // A replay has no options to name.
            let cause = if let SetupError::Mode(cause) = error { cause } else { error.to_string() };
            problem(format!("the race cannot be set up: {}", [differences.clone(), vec![cause]].concat().join("; ")))
        };
        let mut session = Session::on_tape(game.map_err(cannot_start)?, tape);
        session.review();
        Ok((session, differences))
    }
}

/// The tape that a file holds, or what is wrong with it.
fn unroll(header: Header, entries: Vec<Entry>, casting: &mut Casting) -> Result<Tape, String> {
    let options = header.options;
    if !options.is_in_range() {
        return Err("its options are out of range".into());
    }
    let terrain = |track: &Track| {
        track.course().map(|course| Arc::new(Terrain::new(course))).map_err(|problem| problem.to_string())
    };
    casting.hold(header.colliders);
    let mods = casting.cast(&header.mods);
    let mut tape = Tape::new(options, header.seats, terrain(&header.track)?, mods);
    (tape.is_of_first_release, tape.baggage) = (!header.portable_hashes, Arc::new(header.baggage));
    for entry in entries {
        match entry {
            Entry::Ticks(runs) => {
                up_to_a_second(runs.iter().flat_map(Held::inputs))?.into_iter().for_each(|input| tape.push(&[input]))
            }
            Entry::Inputs { ticks, bikes } => push_inputs(&mut tape, ticks, &bikes)?,
            Entry::Poses(tableaus) => tableaus.iter().try_for_each(|rows| push_pose(&mut tape, rows))?,
            Entry::Hash(hash) => {
                _ = tape.hashes.insert(tape.end, u64::from_str_radix(&hash, 16).map_err(|error| error.to_string())?)
            }
            Entry::Colliders(corners) => casting.hold(corners),
            Entry::File(_) | Entry::Source(_) | Entry::Data { .. } => {}
            Entry::Reload(stamps) => tape.add(Change::Mods(casting.cast(&stamps))),
            Entry::Track(track) => tape.add(Change::Track(TapedTrack::of(&terrain(&track)?))),
            Entry::Console { me, mod_id, line } => tape.add(Change::Console { me: BikeId(me), mod_id, line }),
            Entry::Seat { bike, seat } => tape.add(Change::Seat { bike: BikeId(bike), seat }),
            Entry::Cut { tick, changes } if tick <= tape.end && changes <= tape.changes_before(tick + 1) => {
                tape.cut(tick, changes)
            }
            Entry::Cut { .. } => return Err("it is rewound to a moment that it does not have".into()),
        }
    }
    if let Some(file) = casting.lost.first() {
        return Err(format!("it lacks the text of {file} as that was raced"));
    } else if tape.end > 0 && !tape.hashes.contains_key(&0) {
        return Err("it has no hash of its start".into());
    }
    Ok(tape)
}

fn up_to_a_second<T>(ticks: impl Iterator<Item = T>) -> Result<Vec<T>, String> {
    let ticks: Vec<T> = ticks.take(HASH_INTERVAL as usize + 1).collect();
    if ticks.len() as u64 > HASH_INTERVAL { Err("an entry holds more than a second".into()) } else { Ok(ticks) }
}

fn push_inputs(tape: &mut Tape, ticks: u8, bikes: &BTreeMap<u32, Stretch>) -> Result<(), String> {
    let mut by_tick: Vec<Vec<Option<Input>>> = up_to_a_second((0..ticks).map(|_| Vec::new()))?;
    for (bike, stretch) in bikes {
        let inputs = up_to_a_second(stretch.inputs())?;
        if !(1..=MAX_BIKES as u32).contains(bike) || inputs.len() != by_tick.len() {
            return Err(format!("the input of bike {bike} does not fit its entry"));
        }
        for (all, input) in by_tick.iter_mut().zip(inputs) {
            all.resize(*bike as usize - 1, None);
            all.push(input);
        }
    }
    by_tick.iter().for_each(|inputs| tape.push(inputs));
    Ok(())
}

fn push_pose(tape: &mut Tape, rows: &[Vec<i32>]) -> Result<(), String> {
    let tableau = Tableau::decode(rows, tape.poses_before(tape.poses.len())).filter(|it| it.tick() <= tape.end);
    tape.add_pose(tableau.ok_or("its poses do not fit its ticks")?);
    tape.has_recorded_poses = true;
    Ok(())
}
