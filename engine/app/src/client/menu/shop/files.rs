//! The file picker, which keys, a gamepad and the pointer all work.

use std::path::{Path, PathBuf};

use egui::Ui;
use pitlane_files::describe_size;
use pitlane_mods::MANIFEST;

use super::{Deed, Done};
use crate::client::hud::WHITE;
use crate::client::menu::fields::{Field, caption, paragraph};
use crate::client::menu::{Act, Row};
use crate::common::postcards;
use crate::common::tracks::is_json;

const LISTED: usize = 2000;

#[derive(Default)]
pub(super) struct Picker {
    /// The folder in view, and its rows.
    open: Option<(PathBuf, Vec<Row>)>,
    typed: String,
}

fn deed_for(path: PathBuf) -> Deed {
    if path.is_dir() && !path.join(MANIFEST).exists() { Deed::Enter(path) } else { Deed::InstallFile(path) }
}

fn read(folder: &Path) -> Vec<Row> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown =
        entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path());
    let is_zip = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    let mut paths: Vec<PathBuf> = shown
        .filter(|path| path.is_dir() || is_zip(path) || is_json(path) || postcards::is_one(path))
        .take(LISTED)
        .collect();
    paths.sort_by_cached_key(|path| {
        (matches!(deed_for(path.clone()), Deed::Enter(_)), path.to_string_lossy().to_lowercase())
    });
    let row = |path: PathBuf| {
        let (name, deed) = (path.file_name().unwrap_or_default().display().to_string(), deed_for(path.clone()));
        let size =
            path.metadata().ok().filter(|it| it.is_file()).map(|it| format!(", {}", describe_size(it.len() as usize)));
        let verb = if matches!(deed, Deed::Enter(_)) { "Folder" } else { "Install" };
        Row::choice(&name, verb, &(name.clone() + &size.unwrap_or_default()), Act::Shop(deed))
    };
    let up = folder.parent().map(|parent| Row::button("Up a folder", "", Act::Shop(Deed::Enter(parent.to_owned()))));
    up.into_iter().chain(paths.into_iter().map(row)).collect()
}

impl Picker {
    /// It starts among the downloads.
    pub(super) fn rows(&mut self) -> Vec<Row> {
        if self.open.is_none() {
            let places = directories::UserDirs::new().map(|user| {
                [
                    user.download_dir().map(Path::to_owned),
                    Some(user.home_dir().join("Downloads")),
                    Some(user.home_dir().to_owned()),
                ]
            });
            let first =
                places.into_iter().flatten().flatten().chain(std::env::current_dir()).find(|path| path.is_dir());
            self.enter(&first.unwrap_or_default());
        }
        self.open.iter().flat_map(|(_, rows)| rows.clone()).collect()
    }

    pub(super) fn enter(&mut self, folder: &Path) -> Done {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        self.open = Some((folder.clone(), read(&folder)));
        Done::Well(String::new())
    }

    pub(super) fn details(&mut self, ui: &mut Ui, focus: Option<Field>) -> Option<Deed> {
        caption(ui, "In this folder");
        self.open.iter().for_each(|(folder, _)| paragraph(ui, &folder.display().to_string(), WHITE));
        caption(ui, "Or type a path, and press Enter");
        let is_entered = Field::Path.show(ui, &mut self.typed, "a folder, a zip or a track", 1000, focus);
        let typed = Some(self.typed.trim().trim_matches(['"', '\''])).filter(|typed| is_entered && !typed.is_empty());
        typed.map(|typed| deed_for(typed.into()))
    }
}
