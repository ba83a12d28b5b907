//! The Replays page: what is in the replays folder, the newest first.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pitlane_script::Synopsis;

use super::{Act, Choice, Context, Row};
use crate::common::replays;
use crate::common::wording::count;

/// Each replay with its age, and what its start says if that can be read. Made when first needed.
#[derive(Default)]
pub(super) struct List(Option<Vec<(PathBuf, Duration, Option<Synopsis>)>>);

impl List {
    pub(super) fn rows(&mut self, cx: &Context) -> Vec<Row> {
        let read = |(file, age): (PathBuf, Duration)| (file.clone(), age, Synopsis::of(&file));
        let list = self.0.get_or_insert_with(|| replays::kept().into_iter().map(read).collect());
        if list.is_empty() {
            return vec![Row::button("None yet", "Every race that you drive is recorded, and listed here.", Act::Back)];
        }
        list.iter().map(|(file, age, synopsis)| row(cx, file, *age, synopsis.as_ref())).collect()
    }
}

fn row(cx: &Context, file: &Path, age: Duration, synopsis: Option<&Synopsis>) -> Row {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let label = synopsis.filter(|_| replays::is_automatic(file)).map_or(&*name, |synopsis| &synopsis.track);
    let about = synopsis.map_or("It cannot be read.".to_owned(), |Synopsis { track, mode, seats, .. }| {
        let mode = cx.game.scripts().mode(mode.as_deref()).map(|mode| mode.name.clone()).ok().or(mode.clone());
        format!("{track}  ·  {}  ·  {}", mode.unwrap_or_default(), count(seats.len(), "player"))
    });
    Row::choice(label, ago(age), &about, Act::Choose(Choice::Watch(file.to_owned())))
}

fn ago(age: Duration) -> String {
    match age.as_secs() as usize / 60 {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", count(minutes / 60, "hour")),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}
