//! What a player is told about each mod: what it is, what it brings, and why it is not running.

use std::path::{Path, PathBuf};

use pitlane_mods::{BASE, Mod, Report};
use pitlane_track::owner_of;
use serde::Serialize;

use crate::game::{Scripts, Selection};

#[derive(Clone, Debug, Default, Serialize)]
pub struct ModInfo {
    pub id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    pub path: PathBuf,
    /// Whether it is in the player's mods folder.
    pub installed: bool,
    pub enabled: bool,
    pub loaded: bool,
    /// Why it is not running although it is enabled, or what is wrong with it.
    pub problems: Vec<String>,
    pub depends: Vec<String>,
    pub settings: Vec<String>,
    pub tracks: Vec<String>,
    pub patches: Vec<String>,
}

impl Selection {
    /// Every mod that it can see. It loads them, to find out what they bring and whether they work.
    pub fn overview(&self) -> Vec<ModInfo> {
        let set = self.gather();
        let scripts = Scripts::load(&set);
        let errors = scripts.errors();
        let installed = |path: &Path| self.library.as_ref().is_some_and(|library| path.starts_with(&library.0));
        let in_words = |report: &Report| match report.line {
            Some(line) => format!("{} ({}, line {line})", report.message, report.file),
            None => report.message.clone(),
        };
        let describe = |source: &Mod| {
            let (id, manifest) = (source.id(), source.manifest());
            let own = |full: &&str| owner_of(full) == id;
            let settings =
                scripts.catalog().into_iter().flat_map(|catalog| catalog.settings.iter().map(|setting| setting.id()));
            let idle = set.lineup.idle.iter().find(|(idle, _)| idle.id() == id).and_then(|(_, reason)| reason.as_ref());
            let registry = scripts.rules.registry.borrow();
            ModInfo {
                id: id.to_owned(),
                name: manifest.name.clone().unwrap_or_else(|| id.to_owned()),
                version: manifest.version.to_string(),
                description: manifest.description.clone().unwrap_or_default(),
                path: source.root().to_owned(),
                installed: installed(source.root()),
                enabled: !set.lineup.idle.iter().any(|(idle, reason)| idle.id() == id && reason.is_none()),
                loaded: scripts.mods().any(|loaded| loaded.root() == source.root()),
                problems: errors
                    .iter()
                    .filter(|report| report.path.starts_with(source.root()))
                    .map(in_words)
                    .chain(idle.cloned())
                    .collect(),
                depends: manifest.depends.keys().cloned().collect(),
                settings: settings.filter(own).map(str::to_owned).collect(),
                tracks: source.tracks().map(str::to_owned).collect(),
                patches: registry.patches.iter().filter(|(by, _)| by == id).map(|(_, what)| what.clone()).collect(),
            }
        };
        let readable = set
            .mods()
            .chain(set.lineup.refused.iter().map(|source| &**source))
            .chain(set.lineup.idle.iter().map(|(source, _)| &**source));
        let mut all: Vec<ModInfo> = readable.map(describe).collect();
        for report in &errors {
            if !all.iter().any(|info| report.path.starts_with(&info.path)) {
                let (id, path, problems) = (report.mod_id.clone(), report.path.clone(), vec![in_words(report)]);
                all.push(ModInfo {
                    name: id.clone(),
                    id,
                    installed: installed(&path),
                    path,
                    enabled: true,
                    problems,
                    ..ModInfo::default()
                });
            }
        }
        all.sort_by_key(|info| (info.id != BASE, info.id.clone()));
        all
    }
}
