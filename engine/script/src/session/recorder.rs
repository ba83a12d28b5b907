//! Writes a session's tape to a file as it grows.

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::fs::File;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use pitlane_files::{Problem, describe_size};
use pitlane_mods::{Mod, Stamp, digest, is_code};
use serde::Serialize;

use super::format::{Entry, Header, MAX_BYTES, REPLAY, Track, VERSION};
use super::stretch::Stretch;
use super::tape::{Change, Tape};
use super::{HASH_INTERVAL, Session};
use crate::game::ModSet;

pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    /// It is emptied into the file with one write, so that a killed game leaves whole entries.
    packer: GzEncoder<Vec<u8>>,
    /// The mods' folders and zips on the command line.
    named: Vec<PathBuf>,
    /// How far the file has got: the tick, and the number of changes.
    written: (u64, usize),
    /// How many tableaus it holds.
    poses: usize,
    /// The digests of the texts that it holds, each with whether it is there as one that a reload changed.
    texts: BTreeMap<String, bool>,
    /// The data files that it has named, by mod.
    data: BTreeSet<(String, String)>,
    /// The bytes of text that it holds. `None` once it is full, after which nothing more is written.
    size: Option<usize>,
    failure: Option<std::io::Error>,
}

impl Session {
    /// Fails if `record` would because of the file that is there.
    pub fn may_record(path: &Path) -> Result<(), Problem> {
        REPLAY.vet(path)
    }

    /// Records the race so far and from now on. `named` are the mods as the command line gave them.
    pub fn record(&mut self, path: &Path, build: &str, named: &[PathBuf]) -> Result<(), Problem> {
        let mut recorder = Recorder {
            path: path.to_owned(),
            file: REPLAY.create(path)?,
            packer: GzEncoder::new(Vec::new(), Compression::best()),
            named: named.to_vec(),
            written: (0, 0),
            poses: 0,
            texts: BTreeMap::new(),
            data: BTreeSet::new(),
            size: Some(0),
            failure: None,
        };
        let tape = &self.history.tape;
        let (options, mods, track) = (
            tape.options.clone(),
            recorder.stamps(&tape.mods),
            Track::of(&tape.terrain.course.source, &tape.terrain.course.file),
        );
        recorder.line(&Header {
            pitlane_replay: VERSION,
            build: build.to_owned(),
            options,
            seats: tape.seats.clone(),
            mods,
            track,
            portable_hashes: !tape.is_of_first_release,
            baggage: (*tape.baggage).clone(),
            colliders: tape.mods.meshes.corners(),
        });
        recorder.keep_sources(&tape.mods);
        recorder.hash(tape);
        self.recorder = Some(recorder);
        self.write_down();
        Ok(())
    }

    pub fn replay_file(&self) -> Option<&Path> {
        Some(&self.recorder.as_ref()?.path)
    }

    /// Brings the file up to date.
    pub fn write_down(&mut self) {
        let is_branch = self.rehearsal().is_some();
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !is_branch) {
            recorder.catch_up(&self.history.tape);
            let flushed = recorder.size.map_or(Ok(()), |_| recorder.packer.flush());
            recorder.empty(flushed);
        }
    }

    /// Ends the recording with the last tick's hash, and says whether all of it was written.
    pub fn stop_recording(&mut self) -> Result<(), Problem> {
        self.end_rehearsal();
        if self.review.is_none() && self.recorder.is_some() {
            self.keep_pose();
        }
        self.write_down();
        let (now, tape) = (self.now(), &self.history.tape);
        let is_unchanged = now == tape.end && tape.changes_before(now) == tape.changes.len();
        let Some(mut recorder) = self.recorder.take() else { return Ok(()) };
        if is_unchanged {
            recorder.line(&Entry::Hash(format!("{:016x}", self.hash_for_tape())));
        }
        let finished = recorder.packer.try_finish();
        recorder.empty(finished);
        match (recorder.failure, recorder.size) {
            (Some(error), _) => Err(Problem::new(recorder.path.display(), format!("cannot be written: {error}"))),
            (None, None) => Err(Problem::new(
                recorder.path.display(),
                format!(
                    "the replay reached its limit of {}, and holds the race only up to there",
                    describe_size(MAX_BYTES)
                ),
            )),
            (None, Some(_)) => Ok(()),
        }
    }
}

impl Recorder {
    pub(super) fn cut(&mut self, tape: &Tape, tick: u64, changes: usize) {
        self.poses = self.poses.min(tape.poses_until(tick));
        if tick < self.written.0 || changes < self.written.1 {
            self.written = (tick.min(self.written.0), changes.min(self.written.1));
            self.line(&Entry::Cut { tick: self.written.0, changes: self.written.1 });
        }
    }

    fn catch_up(&mut self, tape: &Tape) {
        loop {
            let (tick, changes) = self.written;
            let next_change = tape.changes.get(changes);
            if let Some((_, change)) = next_change.filter(|(after, _)| *after <= tick) {
                self.change(change, tape.mods_after(changes));
                self.written.1 += 1;
            } else if tick < tape.end {
                let to =
                    (tick + 1).next_multiple_of(HASH_INTERVAL).min(next_change.map_or(tape.end, |(after, _)| *after));
                self.inputs(tape, tick + 1..=to);
                self.written.0 = to;
                self.poses(tape);
                self.hash(tape);
            } else {
                return self.poses(tape);
            }
        }
    }

    fn inputs(&mut self, tape: &Tape, ticks: RangeInclusive<u64>) {
        let by_tick: Vec<Vec<_>> = ticks.map(|tick| tape.inputs(tick).collect()).collect();
        let of_bike = |index: usize| {
            let inputs: Vec<_> = by_tick.iter().map(|inputs| inputs[index]).collect();
            inputs.iter().any(|input| input.is_some()).then(|| (index as u32 + 1, Stretch::of(&inputs)))
        };
        let bikes = (0..by_tick[0].len()).filter_map(of_bike).collect();
        self.line(&Entry::Inputs { ticks: by_tick.len() as u8, bikes });
    }

    fn poses(&mut self, tape: &Tape) {
        let due = self.poses..tape.poses_until(self.written.0);
        if !due.is_empty() {
            self.poses = due.end;
            self.line(&Entry::Poses(due.map(|index| tape.poses[index].encode(tape.poses_before(index))).collect()));
        }
    }

    fn hash(&mut self, tape: &Tape) {
        if let Some(hash) = tape.hashes.get(&self.written.0) {
            self.line(&Entry::Hash(format!("{hash:016x}")));
        }
    }

    fn change(&mut self, change: &Change, before: &ModSet) {
        let entry = match change {
            Change::Mods(after) => {
                // These are used even when the replay is run with other copies of the mods.
                self.keep_texts(before, after);
                self.keep_texts(after, before);
                self.keep_sources(after);
                let colliders = after.meshes.corners();
                if colliders != before.meshes.corners() {
                    self.line(&Entry::Colliders(colliders));
                }
                Entry::Reload(self.stamps(after))
            }
            Change::Track(track) => Entry::Track(Track::of(&track.source, &track.file)),
            Change::Console { me, mod_id, line } => {
                Entry::Console { me: me.0, mod_id: mod_id.clone(), line: line.clone() }
            }
            Change::Seat { bike, seat } => Entry::Seat { bike: bike.0, seat: seat.clone() },
        };
        self.line(&entry);
    }

    /// Writes the code that it does not hold yet, and the names of the other files.
    fn keep_sources(&mut self, mods: &ModSet) {
        for source in mods.mods() {
            for text in source.file_names().filter(|file| is_code(file)).filter_map(|file| source.text(file)) {
                if let btree_map::Entry::Vacant(unwritten) = self.texts.entry(digest(&text)) {
                    unwritten.insert(false);
                    self.line(&Entry::Source(text));
                }
            }
            let (mod_id, names) = (source.id().to_owned(), source.data_files().map(str::to_owned));
            let files: Vec<String> = names.filter(|file| self.data.insert((mod_id.clone(), file.clone()))).collect();
            if !files.is_empty() {
                self.line(&Entry::Data { mod_id, files });
            }
        }
    }

    /// Writes the code of `mods` that `other` lacks.
    fn keep_texts(&mut self, mods: &ModSet, other: &ModSet) {
        for source in mods.mods() {
            let twin = other.mods().find(|twin| twin.id() == source.id());
            let is_own = |file: &&str| is_code(file) && twin.is_none_or(|twin| twin.file(file) != source.file(file));
            for text in source.file_names().filter(is_own).filter_map(|file| source.text(file)) {
                if self.texts.insert(digest(&text), true) != Some(true) {
                    self.line(&Entry::File(text));
                }
            }
        }
    }

    fn stamps(&self, mods: &ModSet) -> Vec<Stamp> {
        let path = |source: &Mod| {
            self.named.iter().find(|path| path.to_str().is_some() && path.exists() && source.is_named_by(path)).cloned()
        };
        mods.mods().map(|source| source.stamp().with_path(path(source))).collect()
    }

    fn line(&mut self, value: &impl Serialize) {
        // A file that could not be opened again would be worth nothing. The margin is for gzip's own bytes.
        let json = serde_json::to_string(value).unwrap_or_default();
        self.size = self.size.map(|size| size + json.len() + 1).filter(|size| *size <= MAX_BYTES - (MAX_BYTES >> 6));
        if self.size.is_some() {
            self.failure = self.failure.take().or(writeln!(self.packer, "{json}").err());
        }
    }

    fn empty(&mut self, packed: std::io::Result<()>) {
        let bytes = std::mem::take(self.packer.get_mut());
        if self.failure.is_none() {
            self.failure = packed.and_then(|()| self.file.write_all(&bytes)).err();
        }
    }
}
