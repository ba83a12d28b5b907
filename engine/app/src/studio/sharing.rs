//! Writes a track and its own models as one zip, for the editor's Share and for `pitlane pack`.

use std::path::{Path, PathBuf};

use pitlane_mods::{OWN_MODELS, PACKED_MOD, Parcel};
use pitlane_script::{Mod, ModSet, Scripts, Selection};

use crate::common::tracks::every_mod;
use crate::online::keys;

pub(crate) struct Shared {
    pub(crate) parcel: Parcel,
    /// Of the zip, in bytes.
    pub(crate) size: usize,
    /// Those of the mods that it needs which do not come with the game.
    pub(crate) extra: Vec<String>,
    /// Where a zip that was in the way has been kept.
    pub(crate) kept: Option<PathBuf>,
}

pub(crate) fn share(track: &Path, to: &Path, selection: &Selection) -> Result<Shared, String> {
    let maker = keys::server_key().fingerprint().to_string();
    let parcel = Parcel::new(track, &maker).map_err(|problem| problem.to_string())?;
    let mut mods = every_mod(selection);
    mods.extend(selection.only.iter().flatten().filter_map(|path| Mod::open(path).ok()));
    // What the player has added to their models' scripts may need models that are not on the track.
    let tried = |is_whole| parcel.to_mod(&mods, is_whole).and_then(|made| try_out(made, &parcel, &mods));
    let zip = tried(false).or_else(|_| tried(true)).and_then(|made| made.to_zip());
    let zip = zip.map_err(|cause| format!("{} is not shared: {cause}", track.display()))?;
    let kept = PACKED_MOD.write(to, &zip).map_err(|problem| problem.to_string())?;
    let bundled: Vec<Mod> = selection.bundled.read().into_iter().flatten().collect();
    let extra = parcel.needs.iter().filter(|id| bundled.iter().all(|source| source.id() != *id)).cloned().collect();
    Ok(Shared { parcel, size: zip.len(), extra, kept })
}

/// Gives the mod back if its scripts load and define the track's own bodies. The other mods that it needs may be missing here.
fn try_out(made: Mod, parcel: &Parcel, mods: &[Mod]) -> Result<Mod, String> {
    let find = |id: &str| mods.iter().rfind(|source| source.id() == id);
    let Some(own) = find(OWN_MODELS).filter(|_| parcel.has_own_models()) else { return Ok(made) };
    let mut files = made.to_files();
    let depends: serde_json::Map<_, _> = own.manifest().depends.keys().map(|id| (id.clone(), "*".into())).collect();
    let optional: serde_json::Map<_, _> = own.manifest().optional.keys().map(|id| (id.clone(), "*".into())).collect();
    let manifest = serde_json::json!({ "id": parcel.id, "depends": depends, "optional": optional });
    files.insert(pitlane_mods::MANIFEST.into(), manifest.to_string().into());
    let mut set = vec![Mod::from_files(own.root(), files).map_err(|report| report.to_string())?];
    let mut wanted: Vec<String> = depends.keys().cloned().chain([pitlane_mods::BASE.to_owned()]).collect();
    while let Some(id) = wanted.pop() {
        if let Some(source) = find(&id).filter(|_| set.iter().all(|other| other.id() != id)) {
            wanted.extend(source.manifest().depends.keys().cloned());
            set.extend(Mod::from_files(source.root(), source.to_files()));
        }
    }
    let scripts = Scripts::load(&ModSet::new(set));
    let is_defined = |kind: &&String| scripts.catalog().is_some_and(|it| it.known().bodies.contains_key(kind.as_str()));
    let error = scripts.errors().first().map(ToString::to_string);
    let undefined = parcel.kinds.iter().find(|kind| !is_defined(kind));
    match error.or(undefined.map(|kind| format!("it has the body `{kind}`, which no script defines"))) {
        Some(cause) => Err(cause.replace(&parcel.id, OWN_MODELS)),
        None => Ok(made),
    }
}

impl Shared {
    /// Which mods whoever gets it must have.
    pub(crate) fn needs(&self) -> String {
        let list = |ids: Vec<&String>| ids.into_iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let (extra, bundled): (Vec<_>, Vec<_>) = self.parcel.needs.iter().partition(|id| self.extra.contains(id));
        let bundled = (!bundled.is_empty())
            .then(|| format!("Mods that it needs, and that come with the game: {}.", list(bundled)));
        let extra = (!extra.is_empty())
            .then(|| format!("Mods that it needs, and that must be installed too: {}.", list(extra)));
        let lines = Vec::from_iter(bundled.into_iter().chain(extra));
        if lines.is_empty() { "It needs no other mods.".to_owned() } else { lines.join("\n") }
    }
}
