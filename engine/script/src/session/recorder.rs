//! Writes a session's tape to a file as it grows.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use pitlane_files::{Problem, describe_size};
use pitlane_mods::{Mod, Stamp, digest, is_code};
use serde::Serialize;

use super::format::{Entry, Header, Held, MAX_BYTES, REPLAY, Track, VERSION};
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
    /// The digests of the texts that it holds.
    texts: BTreeSet<String>,
    /// The bytes of text that it holds. `None` once it is full, after which nothing more is written.
    size: Option<usize>,
    failure: Option<std::io::Error>,
}

impl Session {
    /// Records the race so far and from now on. `named` are the mods as the command line gave them.
    pub fn record(&mut self, path: &Path, build: &str, named: &[PathBuf]) -> Result<(), Problem> {
        let mut recorder = Recorder {
            path: path.to_owned(),
            file: REPLAY.create(path)?,
            packer: GzEncoder::new(Vec::new(), Compression::best()),
            named: named.to_vec(),
            written: (0, 0),
            texts: BTreeSet::new(),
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
            mods,
            track,
            portable_hashes: !tape.has_bitwise_hashes,
        });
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
    pub(super) fn cut(&mut self, tick: u64, changes: usize) {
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
                let inputs: Vec<_> = (tick + 1..=to).map(|tick| tape.input(tick)).collect();
                self.line(&Entry::Ticks(
                    inputs.chunk_by(|a, b| a == b).map(|run| Held::new(run.len() as u8, run[0])).collect(),
                ));
                self.written.0 = to;
                self.hash(tape);
            } else {
                return;
            }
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
                // Neither text may be on disk by the time that the replay is watched.
                self.keep_texts(before, after);
                self.keep_texts(after, before);
                Entry::Reload(self.stamps(after))
            }
            Change::Track(track) => Entry::Track(Track::of(&track.source, &track.file)),
            Change::Console { mod_id, line } => Entry::Console { mod_id: mod_id.clone(), line: line.clone() },
        };
        self.line(&entry);
    }

    /// Writes the code of `mods` that `other` lacks.
    fn keep_texts(&mut self, mods: &ModSet, other: &ModSet) {
        for source in mods.mods() {
            let twin = other.mods().find(|twin| twin.id() == source.id());
            let is_own = |file: &&str| is_code(file) && twin.is_none_or(|twin| twin.file(file) != source.file(file));
            for text in source.file_names().filter(is_own).filter_map(|file| source.text(file)) {
                if self.texts.insert(digest(&text)) {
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
