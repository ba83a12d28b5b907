//! Tells when files have been saved, ignoring the temporary files that editors make on the way.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::terminal;

/// A save is several events; a reload waits for this much quiet after them, but no longer than `LATEST`.
const QUIET: Duration = Duration::from_millis(12);
const LATEST: Duration = Duration::from_millis(50);

/// The endings of the files that mods are made of.
const READ: [&str; 9] = ["lua", "json", "zip", "glb", "gltf", "bin", "png", "wav", "ogg"];

/// Tells when any of some files or folders has changed.
pub(crate) struct Watch {
    _watcher: Option<RecommendedWatcher>,
    channel: (Sender<Change>, Receiver<Change>),
    /// The first and the last change that have not been answered.
    pending: Option<(Instant, Instant)>,
    stale: bool,
}

struct Change {
    when: Instant,
    /// A folder came or went, which may need a watch of its own.
    folder: bool,
}

impl Watch {
    pub(crate) fn new(roots: Vec<PathBuf>) -> Self {
        let channel = channel();
        Self { _watcher: start(&roots, channel.0.clone()), channel, pending: None, stale: false }
    }

    /// True once for each burst of changes, when it is over. `roots` is asked when folders have come or gone.
    pub(crate) fn changed(&mut self, roots: impl FnOnce() -> Vec<PathBuf>) -> bool {
        for change in self.channel.1.try_iter() {
            self.pending = Some((self.pending.map_or(change.when, |(first, _)| first), change.when));
            self.stale |= change.folder;
        }
        let due = self.pending.take_if(|(first, last)| last.elapsed() >= QUIET || first.elapsed() >= LATEST).is_some();
        if due && std::mem::take(&mut self.stale) {
            self._watcher = start(&roots(), self.channel.0.clone());
        }
        due
    }
}

fn start(roots: &[PathBuf], sender: Sender<Change>) -> Option<RecommendedWatcher> {
    // Both where a link is and where it leads. A root's parent sees it being replaced whole, as a zip always is.
    let as_named = |root: &PathBuf| {
        let root = std::path::absolute(root).ok()?;
        Some(root.parent()?.canonicalize().ok()?.join(root.file_name()?))
    };
    let mut roots: Vec<PathBuf> =
        roots.iter().flat_map(|root| [root.canonicalize().ok(), as_named(root)]).flatten().collect();
    roots.sort();
    roots.dedup();
    let folders: Vec<PathBuf> = roots.iter().filter(|root| root.is_dir() && !root.is_symlink()).cloned().collect();
    let covered = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let parents: Vec<PathBuf> =
        roots.iter().filter_map(|root| root.parent()).filter(|parent| !covered(parent)).map(Path::to_owned).collect();

    let handler = move |event: notify::Result<notify::Event>| {
        if let Some(change) = event.ok().and_then(|event| change(&event, &roots)) {
            let _ = sender.send(change);
        }
    };
    let watch = || -> notify::Result<RecommendedWatcher> {
        let mut watcher = notify::recommended_watcher(handler)?;
        // A parent that cannot be read costs only the rare case above.
        parents.iter().for_each(|parent| _ = watcher.watch(parent, RecursiveMode::NonRecursive));
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        Ok(watcher)
    };
    watch()
        .inspect_err(|error| {
            terminal::warning(format_args!("files cannot be watched, so saves will not reload: {error}"))
        })
        .ok()
}

/// What an event means, unless it is a mere read or about an editor's own files.
fn change(event: &notify::Event, roots: &[PathBuf]) -> Option<Change> {
    let is_hidden = |relative: &Path| relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let matters =
        |path: &&PathBuf| roots.iter().filter_map(|root| path.strip_prefix(root).ok()).any(|rest| !is_hidden(rest));
    let has = |path: &Path, extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    // What is gone cannot be asked whether it was a folder.
    let is_folder = |path: &Path| path.is_dir() || (path.extension().is_none() && !path.exists());
    let mut paths = event.paths.iter().filter(matters).filter(|_| !event.kind.is_access());
    let folder = event.need_rescan() || paths.clone().any(|path| is_folder(path));
    let read = paths.any(|path| roots.contains(path) || READ.iter().any(|extension| has(path, extension)));
    (folder || read).then(|| Change { when: Instant::now(), folder })
}
