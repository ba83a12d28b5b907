//! A glTF file from anywhere, with its side files, read and found to be sound.

use std::collections::BTreeMap;
use std::path::Path;

use pitlane_assets::{Medium, Room};
use pitlane_files::read_limited;

use crate::paths::path_in_mod;
use crate::reading::{MAX_ASSET, check_sizes};

/// How many folders up from a model its side files may lie.
const MAX_CLIMB: usize = 4;

pub(super) struct Dropped {
    bytes: Vec<u8>,
    ending: String,
    /// Where it lies in its copy's folder: deep enough for the side files that are above it.
    within: String,
    /// By their paths in that folder.
    sides: BTreeMap<String, Vec<u8>>,
    pub(super) size: [f32; 3],
    pub(super) problems: Vec<String>,
}

impl Dropped {
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let shown = path.display().to_string();
        if Medium::of(&shown) != Some(Medium::Model) {
            return Err(format!("{shown}: expected a .glb or .gltf file (in Blender: File, Export, glTF 2.0)"));
        }
        let bytes = read_file(path)?;
        let names = pitlane_assets::companions(&bytes);
        let depth_of = |name: &String| (0..=MAX_CLIMB).find(|depth| path_in_mod(&"in/".repeat(*depth), name).is_ok());
        let within = "in/".repeat(names.iter().filter_map(depth_of).max().unwrap_or(0));

        let (mut found, mut sizes) = (BTreeMap::new(), Vec::new());
        for name in names {
            let side = place_of(&name, &within)
                .and_then(|place| Ok((place, read_file(&path.with_file_name(name.replace('\\', "/")))?)));
            if let Ok((place, bytes)) = &side {
                sizes.push((place.clone(), bytes.len()));
                check_sizes(sizes.iter().map(|(place, size)| (place.as_str(), *size)))
                    .map_err(|cause| format!("{shown} cannot be used: with its side files, {cause}"))?;
            }
            found.insert(name, side);
        }
        let beside = |name: &str| match found.get(name) {
            Some(Ok((_, bytes))) => Ok(&bytes[..]),
            missing => Err(missing.and_then(|side| side.clone().err()).unwrap_or_default()),
        };
        let (id, _kept) = pitlane_assets::decode(&shown, &bytes, &beside, &mut Room::default())?;
        let model = id.model().ok_or_else(|| format!("{shown} cannot be used: it holds no model"))?;
        let (size, problems) = (model.size().to_array(), model.problems.clone());
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Ok(Self { bytes, ending, within, sides: found.into_values().flatten().collect(), size, problems })
    }

    /// The path in the mod of the glTF file of its copy.
    pub(super) fn main_file(&self, name: &str) -> String {
        format!("models/{name}/{}{name}.{}", self.within, self.ending)
    }

    /// Those of its copy, by their paths in the mod.
    pub(super) fn files(&self, name: &str) -> impl Iterator<Item = (String, &[u8])> {
        let sides = self.sides.iter().map(move |(place, bytes)| (format!("models/{name}/{place}"), &bytes[..]));
        sides.chain([(self.main_file(name), &self.bytes[..])])
    }
}

/// A device or a pipe might never end.
fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    if path.exists() && !path.is_file() {
        return Err(format!("{}: this is not a file", path.display()));
    }
    read_limited(path, MAX_ASSET).map_err(|problem| problem.to_string())
}

/// What is copied may be shared, so a model from a stranger must not bring in just any file of this machine.
fn place_of(name: &str, within: &str) -> Result<String, String> {
    let is_art = Medium::of(name) == Some(Medium::Picture) || name.to_ascii_lowercase().ends_with(".bin");
    let advice = "export the model as one .glb file";
    match path_in_mod(within, name) {
        Ok(place) if place.split('/').any(|part| part.starts_with('.')) => Err(format!("`{name}` is hidden; {advice}")),
        Ok(place) if is_art || path_in_mod("", name).is_ok() => Ok(place),
        _ => Err(format!("`{name}` is outside the model's folder; {advice}")),
    }
}
