//! What the commands, the window and the studio all need: starting a race, watching files, and talking to the terminal.

pub(crate) mod bundled;
pub(crate) mod folders;
pub(crate) mod installing;
pub(crate) mod launch;
pub(crate) mod needs;
pub(crate) mod postcards;
pub(crate) mod reloader;
pub(crate) mod replays;
pub(crate) mod screening;
pub(crate) mod storage;
mod survey;
pub(crate) mod telemetry;
pub(crate) mod terminal;
pub(crate) mod tracks;
pub(crate) mod unattended;
pub(crate) mod watch;
pub(crate) mod wording;

/// The version, and a hash of the sources that decide a race.
pub(crate) const BUILD: &str = env!("PITLANE_BUILD");

/// In bytes, for a thread that runs scripts: they may use as much stack there as on the main one.
pub(crate) const SCRIPT_STACK: usize = 8 << 20;

/// Starts such a thread.
pub(crate) fn spawn_for_scripts<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::thread::JoinHandle<T> {
    std::thread::Builder::new().stack_size(SCRIPT_STACK).spawn(work).expect("a thread can be started")
}
