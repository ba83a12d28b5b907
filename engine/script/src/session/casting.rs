//! Rebuilds the mods that a replay was raced with, from what it holds and from the copies on this machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pitlane_assets::Medium;
use pitlane_mods::{Mod, Stamp, digest, is_code};

use super::format::{Colliders, Entry};
use crate::api::Meshes;
use crate::game::ModSet;

/// Whose scripts a replay is run with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Code {
    /// Its own. The copies here only lend their art.
    Recorded,
    /// Those here, but for the files that a reload changed during the race.
    Local,
}

pub(super) struct Casting<'a> {
    here: &'a ModSet,
    code: Code,
    recorded: BTreeSet<String>,
    /// By digest.
    texts: BTreeMap<String, String>,
    /// The names of each mod's other files.
    data: BTreeMap<String, Vec<String>>,
    /// Those of the mods that are cast next.
    meshes: Meshes,
    /// The scripts that it should hold, and does not.
    pub(super) lost: BTreeSet<String>,
    /// How the mods that are run differ from those that were raced.
    pub(super) differences: BTreeSet<String>,
}

impl<'a> Casting<'a> {
    /// `recorded` are the ids of the mods that were raced.
    pub(super) fn new(here: &'a ModSet, code: Code, recorded: BTreeSet<String>, entries: &[Entry]) -> Self {
        let (mut texts, mut data) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for entry in entries {
            match entry {
                Entry::Source(_) | Entry::Data { .. } if code == Code::Local => {}
                Entry::Source(text) | Entry::File(text) => _ = texts.insert(digest(text), text.clone()),
                Entry::Data { mod_id, files } => data.entry(mod_id.clone()).or_default().extend_from_slice(files),
                _ => {}
            }
        }
        Self {
            here,
            code,
            recorded,
            texts,
            data,
            meshes: Meshes::default(),
            lost: BTreeSet::new(),
            differences: BTreeSet::new(),
        }
    }

    pub(super) fn hold(&mut self, colliders: Colliders) {
        if self.code == Code::Recorded {
            self.meshes = Meshes::from_corners(colliders);
        }
    }

    pub(super) fn cast(&mut self, stamps: &[Stamp]) -> ModSet {
        let mut mods: Vec<Mod> = stamps.iter().filter_map(|stamp| self.rebuild(stamp)).collect();
        for extra in self.here.mods().filter(|source| self.code == Code::Local && !self.recorded.contains(source.id()))
        {
            self.differences.insert(format!("the mod `{}` was not in the recorded race", extra.id()));
            mods.extend(Mod::from_files(extra.root(), extra.to_files()).ok());
        }
        ModSet { meshes: self.meshes.copy(), ..ModSet::new(mods) }
    }

    fn rebuild(&mut self, stamp: &Stamp) -> Option<Mod> {
        let local = self.here.mods().find(|source| source.id() == stamp.id);
        let mut files = local.map(Mod::to_files).unwrap_or_default();
        let came_later = |file: &str| {
            let text = local.and_then(|source| source.text(file));
            self.code == Code::Recorded || text.is_some_and(|text| self.texts.contains_key(&digest(&text)))
        };
        files.retain(|file, _| !is_code(file) || stamp.digests().contains_key(file) || !came_later(file));
        let held =
            |(file, digest): (&String, &String)| Some((file.clone(), self.texts.get(digest)?.clone().into_bytes()));
        files.extend(stamp.digests().iter().filter_map(held));
        if self.code == Code::Recorded {
            let lost = stamp.digests().iter().filter(|(_, digest)| !self.texts.contains_key(*digest));
            self.lost.extend(lost.map(|(file, _)| format!("{}/{file}", stamp.id)));
            // Art that is broken today is no fault of the race that was recorded.
            let is_art = |file: &str| !is_code(file) && Medium::of(file).is_some();
            files.retain(|file, _| !is_art(file) || local.is_some_and(|source| source.check_asset(file).is_ok()));
        }
        let rebuilt = Mod::from_files(local.map_or(Path::new(&stamp.id), Mod::root), files).ok();
        self.differences.extend(match &rebuilt {
            Some(source) => stamp.difference(&source.stamp()),
            None => {
                Some(format!("the mod `{}` {} is missing; install it, or name it with --mod", stamp.id, stamp.version))
            }
        });
        Some(rebuilt?.with_stand_ins(self.data.get(&stamp.id).into_iter().flatten()))
    }
}
