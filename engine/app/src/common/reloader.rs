//! Reloads a running race when its mods or its track are saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pitlane_files::Problem;
use pitlane_script::{Game, ModSet, Patience, Reload, Selection, Session};
use pitlane_track::{Course, TrackFile};

use super::launch::warn_about;
use super::terminal;
use super::watch::Watch;

/// Files that are left alone for this long are not half saved.
const SETTLED: Duration = Duration::from_secs(2);

/// A race that takes saves: one's own, or a server's.
pub(crate) trait Reloadable {
    fn game(&self) -> &Game;
    fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload;
    fn change_track(&mut self, course: Result<Course, Problem>) -> bool;
}

impl Reloadable for Session {
    fn game(&self) -> &Game {
        self
    }

    fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        self.reload(mods, patience)
    }

    fn change_track(&mut self, course: Result<Course, Problem>) -> bool {
        self.change_track(course)
    }
}

pub(crate) struct Reloader {
    selection: Selection,
    watch: Watch,
    /// When to try a postponed reload again.
    retry: Option<Instant>,
    /// The file of the track that is being raced.
    track: Option<(String, Watch)>,
}

impl Reloader {
    /// Make it before the mods are first read, so that no save falls in between.
    pub(crate) fn new(selection: &Selection) -> Self {
        // It must exist to be watched. If it cannot be made, nothing can be installed in it either.
        selection.library.iter().for_each(|library| _ = std::fs::create_dir_all(&library.0));
        Self { selection: selection.clone(), watch: Watch::new(selection.watched()), retry: None, track: None }
    }

    /// Reloads if files have changed. Returns the words that follow "reloaded", such as " base/box.lua", and tells the
    /// terminal too. Errors are among the game's notices.
    pub(crate) fn poll(&mut self, game: &mut impl Reloadable) -> Option<String> {
        let (mods, track) = (self.poll_mods(game), self.poll_track(game));
        track.or(mods)
    }

    fn poll_track(&mut self, game: &mut impl Reloadable) -> Option<String> {
        let course = game.game().world().terrain.course.clone();
        let (source, paths) = (&course.source, || vec![PathBuf::from(&course.source)]);
        self.track.take_if(|(watched, _)| watched != source);
        if self.track.is_none() && Path::new(source).is_file() {
            self.track = Some((source.clone(), Watch::new(paths())));
        }
        if !self.track.as_mut()?.1.changed(paths) {
            return None;
        }
        // A file that is empty or missing is in the middle of being saved.
        Path::new(source).metadata().ok().filter(|metadata| metadata.len() > 0)?;
        let changed = game.change_track(TrackFile::open(Path::new(source)).and_then(|file| Course::new(source, file)));
        let line = changed.then(|| format!(" the track {}", game.game().world().terrain.course.name))?;
        warn_about(&game.game().world().terrain.course, game.game().scripts());
        terminal::note(format_args!("reloaded{line}"));
        Some(line)
    }

    fn poll_mods(&mut self, game: &mut impl Reloadable) -> Option<String> {
        let patience = if self.watch.changed(|| self.selection.watched()) {
            Patience::Cautious
        } else {
            self.retry.filter(|when| *when <= Instant::now()).map(|_| Patience::Settled)?
        };
        let outcome = game.reload(&self.selection.gather(), patience);
        self.retry = (outcome == Reload::Postponed).then(|| Instant::now() + SETTLED);
        match outcome {
            Reload::Postponed => None,
            Reload::Failed => {
                terminal::note("not reloaded: the old code runs on");
                None
            }
            Reload::Done { changed, removed } => {
                let mut line = match changed.len() {
                    0 => "; the code is as it was".to_owned(),
                    1..=3 => format!(" {}", changed.join(", ")),
                    more => format!(" {} and {} more files", changed[0], more - 1),
                };
                if !removed.is_empty() {
                    line += &format!("; removed {}, no longer defined", removed.join(", "));
                }
                terminal::note(format_args!("reloaded{line}"));
                Some(line)
            }
        }
    }
}
