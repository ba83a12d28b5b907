//! Reads a replay file, and finds the mods that it was raced with.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_files::{Problem, describe_size, read_limited};
use pitlane_mods::{Library, Mod, Stamp, digest, is_code};
use pitlane_sim::{MAX_BIKES, Terrain};

use super::format::{Entry, GZIP_MAGIC, Header, MAX_BYTES, VERSION};
use super::tape::{Change, Tape, TapedTrack};
use super::{HASH_INTERVAL, Session};
use crate::game::{Game, ModSet, Scripts, Selection, SetupError};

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
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(problem(format!(
                    "version {version} is newer than this Pitlane, which reads version {VERSION}; update the game"
                )));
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

    /// A review at the first tick, with the mods `here`, and how those differ from the recorded ones.
    pub fn start(self, here: &ModSet) -> Result<(Session, Vec<String>), Problem> {
        let problem = |message: String| Problem::new(self.path.display(), message);
        let damaged = |cause: &dyn std::fmt::Display| problem(format!("the replay is damaged: {cause}"));
        let text =
            |entry: &Entry| if let Entry::File(text) = entry { Some((digest(text), text.clone())) } else { None };
        let recorded = self.stamps().map(|stamp| stamp.id.clone()).collect();
        let mut casting = Casting {
            here,
            recorded,
            texts: self.entries.iter().filter_map(text).collect(),
            differences: BTreeSet::new(),
        };

        let options = self.header.options.clone();
        let is_sound = options.bikes.is_none_or(|bikes| (1..=MAX_BIKES).contains(&bikes))
            && options.laps != Some(0)
            && options.from.is_none_or(|from| from.abs().max_element() < 1e7);
        if !is_sound {
            return Err(damaged(&"its options are out of range"));
        }
        let terrain = |track: &super::format::Track| {
            track.course().map(|course| Arc::new(Terrain::new(course))).map_err(|problem| damaged(&problem))
        };
        let mut tape = Tape::new(options, terrain(&self.header.track)?, casting.cast(&self.header.mods));
        tape.has_bitwise_hashes = !self.header.portable_hashes;
        for entry in self.entries {
            match entry {
                Entry::Ticks(runs) if runs.iter().map(|held| u64::from(held.0)).sum::<u64>() > HASH_INTERVAL => {
                    return Err(damaged(&"an entry holds more than a second"));
                }
                Entry::Ticks(runs) => runs.iter().for_each(|held| (0..held.0).for_each(|_| tape.push(held.input()))),
                Entry::Hash(hash) => {
                    _ = tape.hashes.insert(tape.end, u64::from_str_radix(&hash, 16).map_err(|error| damaged(&error))?)
                }
                Entry::File(_) => {}
                Entry::Reload(stamps) => tape.add(Change::Mods(casting.cast(&stamps))),
                Entry::Track(track) => tape.changes.push((tape.end, Change::Track(TapedTrack::of(&terrain(&track)?)))),
                Entry::Console { mod_id, line } => tape.changes.push((tape.end, Change::Console { mod_id, line })),
                Entry::Cut { tick, changes } if tick <= tape.end && changes <= tape.changes_before(tick + 1) => {
                    tape.cut(tick, changes)
                }
                Entry::Cut { .. } => return Err(damaged(&"it is rewound to a moment that it does not have")),
            }
        }

        let (scripts, differences) = (Scripts::load(&tape.mods), Vec::from_iter(casting.differences));
        // A setting of a mod that is missing would stop the race from starting at all.
        tape.options
            .settings
            .retain(|(id, _)| scripts.catalog().is_some_and(|catalog| catalog.settings.get(id).is_some()));
        let game = Game::set_up(scripts, tape.terrain.clone(), &tape.options);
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

/// Rebuilds recorded mods from the texts that the replay holds, and for the rest from the copies here.
struct Casting<'a> {
    here: &'a ModSet,
    recorded: BTreeSet<String>,
    /// By digest.
    texts: BTreeMap<String, String>,
    differences: BTreeSet<String>,
}

impl Casting<'_> {
    fn cast(&mut self, stamps: &[Stamp]) -> ModSet {
        let mut mods: Vec<Mod> = stamps.iter().filter_map(|stamp| self.rebuild(stamp)).collect();
        for extra in self.here.mods().filter(|source| !self.recorded.contains(source.id())) {
            self.differences.insert(format!("the mod `{}` was not in the recorded race", extra.id()));
            mods.extend(Mod::from_files(extra.root(), extra.to_files()).ok());
        }
        ModSet::new(mods)
    }

    fn rebuild(&mut self, stamp: &Stamp) -> Option<Mod> {
        let local = self.here.mods().find(|source| source.id() == stamp.id);
        let mut files = local.map(Mod::to_files).unwrap_or_default();
        // A file that a later reload added.
        files.retain(|file, _| {
            let is_later = || {
                local.and_then(|source| source.text(file)).is_some_and(|text| self.texts.contains_key(&digest(&text)))
            };
            !is_code(file) || stamp.digests().contains_key(file) || !is_later()
        });
        files.extend(
            stamp
                .digests()
                .iter()
                .filter_map(|(file, digest)| Some((file.clone(), self.texts.get(digest)?.clone().into_bytes()))),
        );
        let rebuilt = Mod::from_files(local.map_or(Path::new(&stamp.id), Mod::root), files).ok();
        self.differences.extend(match &rebuilt {
            Some(source) => stamp.difference(&source.stamp()),
            None => {
                Some(format!("the mod `{}` {} is missing; install it, or name it with --mod", stamp.id, stamp.version))
            }
        });
        rebuilt
    }
}
