//! Tells when files have been saved, ignoring the temporary files that editors make on the way.
//!
//! The system announces most saves at once. Some file systems never do, so the files are also looked at now and then.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::survey::{Survey, is_read};
use super::terminal;

/// A save is several events; a reload waits for this much quiet after them, but no longer than `LATEST`.
const QUIET: Duration = Duration::from_millis(12);
const LATEST: Duration = Duration::from_millis(50);
/// How often the files are looked at when that is the only way to notice a save, and when it is a safety net.
const POLL: Duration = Duration::from_millis(100);
const SAFETY_NET: Duration = Duration::from_secs(2);
/// Looking takes at most one part in this many of the time.
const LOOKING_SHARE: u32 = 20;

static ALWAYS_POLL: AtomicBool = AtomicBool::new(false);

/// Makes every watch do without the system's announcements.
pub(crate) fn always_poll() {
    ALWAYS_POLL.store(true, Ordering::Relaxed);
}

/// Tells when any of some files or folders has changed.
pub(crate) struct Watch {
    watcher: Option<RecommendedWatcher>,
    channel: (Sender<Timed>, Receiver<Timed>),
    /// When the first and the last news that has not been answered came.
    pending: Option<(Instant, Instant)>,
    /// Whether that news includes a save, and whether it includes something that may need a watch of its own.
    was_saved: bool,
    is_stale: bool,
    survey: Survey,
    next_look: Instant,
}

/// News, and when it came.
type Timed = (Instant, News);

enum News {
    /// A file that mods are made of was written.
    Saved,
    /// Something else came or went, which may have been a folder full of such files.
    Moved,
    /// The system cannot announce everything, as when it is out of watches.
    Failed(notify::Error),
}

impl Watch {
    pub(crate) fn new(roots: Vec<PathBuf>) -> Self {
        let (channel, survey, next_look) = (channel(), Survey::of(&roots), Instant::now() + POLL);
        let watcher = start(&roots, &survey, &channel.0);
        Self { watcher, channel, pending: None, was_saved: false, is_stale: false, survey, next_look }
    }

    /// True once for each burst of changes, when it is over. `roots` is asked whenever the files are looked at.
    pub(crate) fn changed(&mut self, roots: impl FnOnce() -> Vec<PathBuf>) -> bool {
        for (when, news) in self.channel.1.try_iter() {
            self.pending = Some((self.pending.map_or(when, |(first, _)| first), when));
            match news {
                News::Saved => self.was_saved = true,
                News::Moved => self.is_stale = true,
                News::Failed(error) => {
                    self.watcher = None;
                    fall_back_to_polling(&error);
                }
            }
        }
        let is_due = match self.pending {
            Some((first, last)) => last.elapsed() >= QUIET || first.elapsed() >= LATEST,
            None => Instant::now() >= self.next_look,
        };
        is_due && self.look(&roots())
    }

    fn look(&mut self, roots: &[PathBuf]) -> bool {
        let (started, survey) = (Instant::now(), Survey::of(roots));
        let interval = if self.watcher.is_some() { SAFETY_NET } else { POLL };
        (self.pending, self.next_look) = (None, started + interval.max(started.elapsed() * LOOKING_SHARE));
        let before = std::mem::replace(&mut self.survey, survey);
        let differs = before.fingerprint != self.survey.fingerprint;
        if std::mem::take(&mut self.is_stale) || before.link_targets != self.survey.link_targets {
            self.watcher = start(roots, &self.survey, &self.channel.0);
        }
        std::mem::take(&mut self.was_saved) || differs
    }
}

fn fall_back_to_polling(error: &notify::Error) {
    if !ALWAYS_POLL.swap(true, Ordering::Relaxed) {
        terminal::warning(format_args!(
            "files cannot be watched ({error}), so they are polled for saves, as with --poll"
        ));
    }
}

fn start(roots: &[PathBuf], survey: &Survey, sender: &Sender<Timed>) -> Option<RecommendedWatcher> {
    if ALWAYS_POLL.load(Ordering::Relaxed) {
        return None;
    }
    // Both where a link is and where it leads. A root's parent sees it being replaced whole, as a zip always is.
    let as_named = |root: &PathBuf| {
        let root = std::path::absolute(root).ok()?;
        Some(root.parent()?.canonicalize().ok()?.join(root.file_name()?))
    };
    let named = roots.iter().flat_map(|root| [root.canonicalize().ok(), as_named(root)]).flatten();
    let mut roots: Vec<PathBuf> = named.chain(survey.link_targets.iter().cloned()).collect();
    roots.sort();
    roots.dedup();
    let folders: Vec<PathBuf> = roots.iter().filter(|root| root.is_dir() && !root.is_symlink()).cloned().collect();
    let covered = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let parents: Vec<PathBuf> =
        roots.iter().filter_map(|root| root.parent()).filter(|parent| !covered(parent)).map(Path::to_owned).collect();

    let sender = sender.clone();
    let handler = move |event: notify::Result<notify::Event>| {
        let news = match event {
            Ok(event) => news_in(&event, &roots),
            Err(error) => matches!(error.kind, notify::ErrorKind::MaxFilesWatch).then_some(News::Failed(error)),
        };
        news.into_iter().for_each(|news| _ = sender.send((Instant::now(), news)));
    };
    let watch = || -> notify::Result<RecommendedWatcher> {
        let mut watcher = notify::recommended_watcher(handler)?;
        // A parent that cannot be read costs only the rare case above, which the safety net catches.
        parents.iter().for_each(|parent| _ = watcher.watch(parent, RecursiveMode::NonRecursive));
        folders
            .iter()
            .filter(|folder| folder.exists())
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        Ok(watcher)
    };
    watch().inspect_err(fall_back_to_polling).ok()
}

/// What an event means, unless it is a mere read or about an editor's hidden files.
fn news_in(event: &notify::Event, roots: &[PathBuf]) -> Option<News> {
    let is_hidden = |relative: &Path| relative.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let matters =
        |path: &&PathBuf| roots.iter().filter_map(|root| path.strip_prefix(root).ok()).any(|rest| !is_hidden(rest));
    let mut paths = event.paths.iter().filter(matters).filter(|_| !event.kind.is_access());
    if paths.clone().any(|path| !path.is_dir() && (is_read(path) || (roots.contains(path) && path.is_file()))) {
        Some(News::Saved)
    } else {
        // What is gone cannot be asked whether it was a folder.
        (event.need_rescan() || paths.any(|path| !path.is_file())).then_some(News::Moved)
    }
}
