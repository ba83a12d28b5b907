//! The folder where races are recorded unasked, and telling people how to see an error again.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use pitlane_files::Problem;
use pitlane_script::{Notice, Selection, Session};
use pitlane_sim::seconds;

use crate::common::terminal;

const KEPT: usize = 50;

/// Such as cup-2.replay for cup.replay.
pub(crate) fn numbered(file: &Path, number: usize) -> PathBuf {
    let name = format!("{}-{number}", file.file_stem().unwrap_or_default().display());
    file.with_file_name(name).with_added_extension(file.extension().unwrap_or_default())
}

pub(crate) fn record(session: &mut Session, path: &Path, selection: &Selection) -> Result<(), Problem> {
    session.record(path, crate::common::BUILD, selection.only.as_deref().unwrap_or_default())
}

fn folder() -> Option<PathBuf> {
    crate::common::folders::folders().map(|folders| folders.local.join("replays"))
}

/// The replays in the folder, each with its age, the newest first.
pub(crate) fn kept() -> Vec<(PathBuf, Duration)> {
    let files = folder().into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
    let with_age =
        |file: PathBuf| Some((file.clone(), file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default()));
    let is_replay =
        |file: &PathBuf| file.is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("replay"));
    let mut kept: Vec<_> = files.filter(is_replay).filter_map(with_age).collect();
    kept.sort_by_key(|(_, age)| *age);
    kept
}

/// Whether it still has the name that it was recorded under.
pub(crate) fn is_automatic(file: &Path) -> bool {
    file.file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name.starts_with("auto-") && name.ends_with(".replay"))
}

/// Starts a recording in the replays folder. A race goes on without one.
pub(crate) fn keep(session: &mut Session, selection: &Selection) {
    let Some(folder) = folder() else { return };
    prune(&folder);
    let track: String = session
        .world()
        .terrain
        .course
        .name
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(24)
        .collect();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let name = format!("auto-{now}-{}-{track}.replay", std::process::id());
    record(session, &folder.join(name), selection).unwrap_or_else(terminal::warning);
}

/// Makes room for one more. A file that has been renamed stays.
fn prune(folder: &Path) {
    let mut files: Vec<PathBuf> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_automatic(path))
        .collect();
    files.sort();
    files.iter().rev().skip(KEPT - 1).for_each(|path| _ = std::fs::remove_file(path));
}

/// The tick of the first of these notices that is a script's error in the race.
pub(crate) fn tick_of_error(notices: &[Notice]) -> Option<u64> {
    notices.iter().find_map(|notice| if let Notice::Error(report) = notice { report.tick } else { None })
}

/// Brings the recording up to an error, and says in the terminal how to see it again.
pub(crate) fn point_to(session: &mut Session, tick: u64) {
    session.write_down();
    if let Some(file) = session.replay_file() {
        let at = seconds(tick);
        terminal::note(format_args!(
            "note: that was tick {tick}; to see it again: pitlane replay \"{}\" --at {at:.3}",
            file.display()
        ));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_oldest_recordings_go_and_renamed_ones_stay() {
        let folder = tempfile::tempdir().unwrap();
        let names = (100..160).map(|time| format!("auto-{time}-1-ring.replay")).chain(["a-win.replay".to_owned()]);
        names.for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
        super::prune(folder.path());
        let has = |name: &str| folder.path().join(name).exists();
        assert_eq!(["auto-110-1-ring.replay", "auto-111-1-ring.replay", "a-win.replay"].map(has), [false, true, true]);
    }
}
