//! Something that is fetched and installed while the menu goes on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use egui::{ProgressBar, Ui};
use pitlane_files::describe_size;
use pitlane_index::{Progress, Watcher};

use super::Deed;
use crate::client::menu::fields::caption;

pub(super) struct Job {
    deed: Deed,
    thread: std::io::Result<JoinHandle<Result<String, String>>>,
    /// How far it has come, and whether it is to stop.
    shared: Arc<(Mutex<Progress>, AtomicBool)>,
}

impl Job {
    pub(super) fn start(deed: &Deed, work: impl FnOnce(Watcher) -> Result<String, String> + Send + 'static) -> Self {
        let shared = Arc::<(Mutex<Progress>, AtomicBool)>::default();
        let own = shared.clone();
        let watcher = move |progress| {
            own.0.lock().into_iter().next().map(|mut latest| *latest = progress).is_some()
                && !own.1.load(Ordering::Relaxed)
        };
        Self {
            deed: deed.clone(),
            thread: std::thread::Builder::new().stack_size(crate::common::SCRIPT_STACK).spawn(move || work(&watcher)),
            shared,
        }
    }

    pub(super) fn cancel(&self) {
        self.shared.1.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_finished(&self) -> bool {
        self.thread.as_ref().map_or(true, JoinHandle::is_finished)
    }

    pub(super) fn outcome(self) -> (Deed, Result<String, String>) {
        let joined =
            self.thread.map_err(|error| error.to_string()).and_then(|it| it.join().map_err(|_| "it has failed".into()));
        (self.deed, joined.flatten())
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let Progress { what, done, total, .. } = self.shared.0.lock().map(|latest| latest.clone()).unwrap_or_default();
        let size = if total > 0 { format!(", of {}", describe_size(total as usize)) } else { String::new() };
        caption(
            ui,
            &if what.is_empty() { "Working…".to_owned() } else { format!("Fetching {what}{size}. Esc cancels.") },
        );
        ui.add(ProgressBar::new(done as f32 / total.max(done).max(1) as f32).desired_height(10.0));
    }
}
