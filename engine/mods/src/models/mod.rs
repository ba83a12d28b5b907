//! The mod that keeps the models which a player has dropped on the editor. It is an ordinary mod, and theirs to change:
//! files and lines are only ever added to it.
//!
//! Each kind of body has a script `models/KIND.lua`, which a line of init.lua requires, and each model has a folder
//! `models/NAME`. None of them mentions the mod's id, so a shared track can take them along as they are.

mod dropped;
mod lua;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pitlane_files::{decode, write_atomically};

use self::dropped::Dropped;
use crate::library::Library;
use crate::paths::{ENTRY, MANIFEST};
use crate::reading::check_sizes;
use crate::slug::slug;
use crate::source::Mod;

/// The id of the mod of the player's own models.
pub const OWN_MODELS: &str = "my-models";

/// A kind of body that has been made of a model.
#[derive(Debug)]
#[non_exhaustive]
pub struct AddedModel {
    /// "mod:name".
    pub kind: String,
    /// The script that defines it.
    pub script: PathBuf,
    /// Its length, width and height in metres.
    pub size: [f32; 3],
    /// What is wrong with the model, and does not stop it from being drawn.
    pub problems: Vec<String>,
}

impl Library {
    /// Copies a glTF file and its side files into the mod `OWN_MODELS`, and defines a body of it that tracks can place.
    /// The same model again gives the same body. `defined` are the ids of the bodies that the loaded mods have.
    pub fn add_model(&self, path: &Path, is_solid: bool, defined: &[&str]) -> Result<AddedModel, String> {
        let dropped = Dropped::read(path)?;
        let (folder, files) = self.models_mod()?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (name, number) = name_for(&dropped, &slug(&stem, "model"), &folder, &files, defined);
        let kind = if is_solid { format!("{name}-solid") } else { name.clone() };

        let (model, script) = (dropped.main_file(&name), lua::script_of(&kind));
        let mut new: Vec<(String, Vec<u8>)> = dropped.files(&name).map(|(file, bytes)| (file, bytes.into())).collect();
        new.push((script.clone(), lua::body(&kind, &lua::label(&stem, number, is_solid), &model, is_solid).into()));
        new.push((MANIFEST.into(), lua::manifest().into()));
        new.retain(|(file, _)| !files.contains_key(file));
        let entry = files.get(ENTRY).map_or(lua::HEADING.into(), |bytes| decode(bytes));
        // A line of the player's own may run its script already.
        let id = format!("{OWN_MODELS}:{kind}");
        let longer = lua::requiring(&entry, &kind).filter(|_| !defined.contains(&&*id));
        new.extend(longer.map(|text| (ENTRY.into(), text.into())));

        let all = files.iter().chain(new.iter().map(|(file, bytes)| (file, bytes)));
        check_sizes(all.map(|(file, bytes)| (file.as_str(), bytes.len())))
            .map_err(|cause| format!("{} has no room for {}: {cause}", folder.display(), path.display()))?;
        for (file, bytes) in new {
            write_atomically(&folder.join(file), bytes).map_err(|problem| problem.to_string())?;
        }
        if !self.is_enabled(OWN_MODELS) {
            self.set_enabled(OWN_MODELS, true)?;
        }
        Ok(AddedModel { kind: id, script: folder.join(script), size: dropped.size, problems: dropped.problems })
    }

    /// Its folder, which need not exist yet, and the files that it has.
    fn models_mod(&self) -> Result<(PathBuf, BTreeMap<String, Vec<u8>>), String> {
        let folder = self.places_of(OWN_MODELS).pop().unwrap_or_else(|| self.0.join(OWN_MODELS));
        let shown = folder.display();
        if folder.is_file() {
            return Err(format!("`{OWN_MODELS}` is installed as {shown}; unpack it there, so that it can be added to"));
        } else if !folder.join(MANIFEST).exists() && !folder.join(ENTRY).exists() {
            return Ok((folder, BTreeMap::new()));
        }
        match Mod::open(&folder).map_err(|report| format!("{report}; mend that, and add the model again"))? {
            source if source.id() == OWN_MODELS => Ok((folder, source.to_files())),
            source => Err(format!("{shown} holds the mod `{}`; rename the folder first", source.id())),
        }
    }
}

/// The name under which this very model is there already, or else a free one; and which it is of those named alike.
fn name_for(
    dropped: &Dropped,
    wanted: &str,
    folder: &Path,
    files: &BTreeMap<String, Vec<u8>>,
    defined: &[&str],
) -> (String, usize) {
    let is_there = |name: &str| dropped.files(name).all(|(file, bytes)| files.get(&file).is_some_and(|it| it == bytes));
    let is_free = |name: &str| {
        let kinds = [name.to_owned(), format!("{name}-solid")];
        let places = kinds.iter().map(|kind| lua::script_of(kind)).chain([format!("models/{name}")]);
        places.into_iter().all(|place| folder.join(place).symlink_metadata().is_err())
            && kinds.iter().all(|kind| !defined.contains(&&*format!("{OWN_MODELS}:{kind}")))
    };
    let numbered = |number| (if number == 1 { wanted.to_owned() } else { format!("{wanted}_{number}") }, number);
    (1..).map(numbered).find(|(name, _)| is_there(name) || is_free(name)).expect("there is no last number")
}

/// Takes out of the mod's files the bodies that are not among `kinds`, and the models that no script is left to name.
pub(crate) fn keep_only(files: &mut BTreeMap<String, Vec<u8>>, kinds: &BTreeSet<&str>) {
    let entry = files.get(ENTRY).map(|bytes| decode(bytes)).unwrap_or_default();
    let mut kept = String::new();
    for line in entry.lines() {
        match lua::required_by(line).filter(|kind| !kinds.contains(kind)) {
            Some(kind) => _ = files.remove(&lua::script_of(kind)),
            None => kept.extend([line, "\n"]),
        }
    }
    files.insert(ENTRY.into(), kept.into());
    let scripts = files.iter().filter(|(file, _)| file.ends_with(".lua"));
    let text: String = scripts.map(|(_, bytes)| decode(bytes)).collect();
    files.retain(|file, _| {
        let model = file.strip_prefix("models/").and_then(|rest| rest.split_once('/'));
        model.is_none_or(|(name, _)| text.contains(&format!("models/{name}/")))
    });
}
