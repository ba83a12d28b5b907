//! Makes a mod of a track and the player's own models that it uses, so that one zip is all that a friend needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pitlane_files::{Problem, decode};
use pitlane_track::{Course, Track, TrackFile};
use serde_json::{Map, json};

use crate::models::{OWN_MODELS, keep_only};
use crate::packing::zip;
use crate::paths::{BASE, MANIFEST};
use crate::slug::slug;
use crate::source::Mod;

/// A track that is to be shared.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parcel {
    /// The id of its mod.
    pub id: String,
    /// The other mods that it cannot load without, but for the stock game.
    pub needs: BTreeSet<String>,
    /// The ids that the player's own bodies on it have in that mod.
    pub kinds: BTreeSet<String>,
    /// The name of its file in that mod.
    name: String,
    track: Track,
    original: Vec<u8>,
}

impl Parcel {
    /// `maker` tells this player from all others. The mod's id comes of that and of where the file is, so two people's
    /// tracks never collide, and a track that is shared again takes the place of its earlier self.
    pub fn new(path: &Path, maker: &str) -> Result<Self, Problem> {
        let (original, shown) = (TrackFile::read(path)?, path.display().to_string());
        let course = Course::new(&shown, TrackFile::parse(&shown, &original)?)?;
        let name = slug(&path.file_stem().unwrap_or_default().to_string_lossy(), "track");
        let place = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let digest = xxhash_rust::xxh3::xxh3_64(format!("{maker}\n{}", place.display()).as_bytes());
        let id = format!("{name}-{:08x}", digest as u32);

        let mut track = Track::from(course.file);
        if track.name.is_none() && course.name != name {
            track.name = Some(course.name);
        }
        rename(&mut track, &id);
        let mut needs: BTreeSet<String> = track.mods_used().into_iter().map(str::to_owned).collect();
        needs.extend(track.needs.iter().filter(|need| ![BASE, OWN_MODELS].contains(&need.as_str())).cloned());
        if !track.is_plain() {
            track.needs = needs.iter().cloned().collect();
        }
        needs.remove(&id);
        let kinds = track.bodies.iter().map(|body| &body.kind).filter(|kind| kind.starts_with(&format!("{id}:")));
        Ok(Self { kinds: kinds.cloned().collect(), id, needs, name, track, original })
    }

    /// The id of the track in its mod.
    pub fn track_id(&self) -> String {
        format!("{}:{}", self.id, self.name)
    }

    /// Whether it uses anything of the mod `OWN_MODELS`.
    pub fn has_own_models(&self) -> bool {
        self.track.mods_used().contains(self.id.as_str())
    }

    /// `mods` are those of this machine. Unless `is_whole`, it has only the player's models that the track uses.
    pub fn to_mod(&self, mods: &[Mod], is_whole: bool) -> Result<Mod, String> {
        let find = |id: &str| mods.iter().rfind(|source| source.id() == id);
        let (mut files, mut depends) = (BTreeMap::new(), Map::from_iter([(BASE.to_owned(), "^1".into())]));
        let mut optional = Map::new();
        if self.has_own_models() {
            let own = find(OWN_MODELS).ok_or(format!("it uses `{OWN_MODELS}`, which is not in the mods folder"))?;
            files = self.scripts_and_models(own, is_whole);
            for (list, ranges) in [(&mut depends, &own.manifest.depends), (&mut optional, &own.manifest.optional)] {
                list.extend(ranges.iter().map(|(id, range)| (id.clone(), range.0.to_string().into())));
            }
        }
        for id in &self.needs {
            let version = find(id).map(|source| &source.manifest.version).filter(|it| it.to_string() != "0.0.0");
            let range = version.map_or("*".into(), |it| format!("^{}", it.to_string().split('+').next().unwrap_or("")));
            depends.insert(id.clone(), range.into());
        }
        let by = self.track.author.as_ref().map(|author| format!(" by {author}")).unwrap_or_default();
        let mut manifest = json!({
            "id": self.id,
            "name": self.track.name.as_ref().unwrap_or(&self.name),
            "description": format!("A track{by}."),
            "version": "1.0.0",
            "api": 1,
            "depends": depends,
        });
        if !optional.is_empty() {
            manifest["optional"] = optional.into();
        }
        files.insert(MANIFEST.into(), format!("{manifest:#}\n").into());
        files.insert(format!("tracks/{}.json", self.name), self.track.to_json_like(&self.original));
        Mod::from_files(Path::new(&self.id), files).map_err(|report| report.to_string())
    }

    fn scripts_and_models(&self, own: &Mod, is_whole: bool) -> BTreeMap<String, Vec<u8>> {
        let mut files = own.to_files();
        files.retain(|file, _| !file.starts_with("tracks/") && !file.starts_with("tests/"));
        if !is_whole {
            keep_only(&mut files, &self.kinds.iter().filter_map(|id| Some(id.split_once(':')?.1)).collect());
        }
        // What the player has added to the scripts may name the mod.
        for (_, bytes) in files.iter_mut().filter(|(file, _)| file.ends_with(".lua")) {
            let mut text = decode(bytes);
            for [before, after] in [["\"", ":"], ["'", ":"], ["\"@", "/"], ["'@", "/"]] {
                text = text.replace(&format!("{before}{OWN_MODELS}{after}"), &format!("{before}{}{after}", self.id));
            }
            *bytes = text.into();
        }
        files
    }
}

/// Gives what the track uses of `OWN_MODELS` to the mod `id`.
fn rename(track: &mut Track, id: &str) {
    let renamed = |old: &str| Some(format!("{id}:{}", old.strip_prefix(OWN_MODELS)?.strip_prefix(':')?));
    let change = |old: &mut String| renamed(old).into_iter().for_each(|new| *old = new);
    let resurface = |point: &mut pitlane_track::RoadPoint| {
        point.surface().and_then(renamed).inspect(|new| point.set_surface(Some(new)));
    };
    track.theme.iter_mut().for_each(change);
    track.bodies.iter_mut().for_each(|body| change(&mut body.kind));
    track.pickups.iter_mut().filter_map(|placed| placed.kind.as_mut()).for_each(change);
    track.road.iter_mut().for_each(resurface);
    track.branches.iter_mut().flat_map(|branch| &mut branch.road).for_each(resurface);
}

impl Mod {
    /// Its files as a zip, which depends only on their names and bytes.
    pub fn to_zip(&self) -> Result<Vec<u8>, String> {
        zip(&self.root, self.files.iter().map(|(name, content)| (name, content.bytes())))
    }
}
