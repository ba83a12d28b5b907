//! Shows how far downloads have come: as a bar on a terminal, and otherwise as a line for each.

use std::io::IsTerminal;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pitlane_files::printable;
use pitlane_index::Progress;

use crate::common::terminal;

pub(super) fn meter() -> impl Fn(Progress) -> bool + Sync {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}").expect("it is a template");
    let (bar, last) =
        (ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear), Mutex::new(String::new()));
    move |progress: Progress| {
        if std::io::stderr().is_terminal() {
            bar.set_length(progress.total.max(progress.done));
            bar.set_message(printable(&progress.what));
            bar.set_position(progress.done);
        } else if last
            .lock()
            .is_ok_and(|mut last| std::mem::replace(&mut *last, progress.what.clone()) != progress.what)
        {
            terminal::note(format_args!("fetching {}", progress.what));
        }
        true
    }
}
