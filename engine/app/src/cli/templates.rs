//! What `pitlane new` starts a mod as.

use std::path::PathBuf;

use clap::ValueEnum;
use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::common::bundled::files_of;

/// A folder for each template, and `all` for what they share.
static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/app/template");

#[derive(Clone, Copy, ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Template {
    /// Something that comes out of boxes
    Item,
    /// An AI for the bots
    Driver,
    /// A game with rules of its own
    Mode,
    /// A class of bike
    Bike,
    /// A sky, land and scenery for tracks
    Theme,
    /// A circuit to shape in the editor
    Track,
}

impl Template {
    fn description(self) -> &'static str {
        match self {
            Self::Item => "A shock wave that shoves rivals away.",
            Self::Driver => "Bots that swerve at whoever is beside them.",
            Self::Mode => "Points for every second in the lead.",
            Self::Bike => "A light bike that is fast, and easily wrecked.",
            Self::Theme => "A violet dusk over fields of crystals.",
            Self::Track => "A short circuit over a hill.",
        }
    }

    /// What `play` needs besides `--mod` to show it.
    pub(crate) fn play_options(self, id: &str) -> String {
        match self {
            Self::Item | Self::Driver => String::new(),
            Self::Mode => format!(" --mode {id}:front_runner"),
            Self::Bike => format!(" --exec \"me:set_class('{id}:dart')\""),
            Self::Theme => format!(" {id}:preview"),
            Self::Track => format!(" {id}:circuit"),
        }
    }

    pub(crate) fn files(self, id: &str, name: &str) -> Vec<(PathBuf, String)> {
        let manifest = json!({
            "id": id, "name": name, "description": self.description(), "version": "0.1.0", "api": 1,
            "author": "", "license": "", "tags": [<&str>::from(self)], "depends": { "base": "^1" },
        });
        let fill = |(file, bytes): (String, Vec<u8>)| {
            let text = String::from_utf8_lossy(&bytes).replace("{id}", id).replace("{description}", self.description());
            // A package leaves out hidden folders, so this one has no dot here.
            let file = file.strip_prefix("github/").map_or(file.clone(), |rest| format!(".github/{rest}"));
            (file.into(), text.replace("{options}", &self.play_options(id)).replace("{name}", name))
        };
        let folders = ["all", self.into()].into_iter().filter_map(|folder| FILES.get_dir(folder));
        let manifest = (pitlane_mods::MANIFEST.into(), format!("{manifest:#}\n"));
        folders.flat_map(files_of).map(fill).chain([manifest]).collect()
    }
}
