//! What `pitlane view` shows: a model's file, or the look of something that a mod defines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_assets::{Asset, Medium, Model, Room};
use pitlane_files::{did_you_mean, read_limited};
use pitlane_mods::{MAX_ASSET, path_in_mod};
use pitlane_script::{Scripts, Selection};
use pitlane_sim::{Catalog, Def, Dress, Extras, Look, Shape};
use serde_json::json;

pub(crate) struct Exhibit {
    pub(crate) title: String,
    pub(crate) look: Look,
    pub(crate) dress: Dress,
    pub(crate) model: Option<Arc<Model>>,
    pub(crate) problems: Vec<String>,
    _kept: Vec<Arc<Asset>>,
}

/// Where it comes from.
pub(crate) struct Origin {
    pub(crate) subject: PathBuf,
    pub(crate) selection: Selection,
}

impl Origin {
    fn is_file(&self) -> bool {
        self.subject.exists() || self.subject.extension().is_some()
    }

    pub(crate) fn watched(&self) -> Vec<PathBuf> {
        if !self.is_file() {
            return self.selection.watched();
        }
        let names =
            read_limited(&self.subject, MAX_ASSET).map_or(Vec::new(), |bytes| pitlane_assets::companions(&bytes));
        names.iter().filter_map(|name| beside(&self.subject, name).ok()).chain([self.subject.clone()]).collect()
    }

    pub(crate) fn open(&self) -> Result<Exhibit, String> {
        if self.is_file() { of_file(&self.subject) } else { of_id(&self.subject.to_string_lossy(), &self.selection) }
    }
}

/// A model in a mod may name a file anywhere in that mod. Outside one, it is held to its own folder, as it would be at
/// the top of one.
fn beside(model: &Path, name: &str) -> Result<PathBuf, String> {
    let model = std::path::absolute(model).map_err(|error| error.to_string())?;
    let folder = model.parent().unwrap_or(&model);
    let root = folder.ancestors().find(|folder| folder.join(pitlane_mods::MANIFEST).is_file()).unwrap_or(folder);
    let within = folder.strip_prefix(root).unwrap_or(folder).to_string_lossy();
    Ok(root.join(path_in_mod(&within.replace('\\', "/"), name).map_err(|leaves| leaves.to_string())?))
}

fn of_file(path: &Path) -> Result<Exhibit, String> {
    let title = path.display().to_string();
    if Medium::of(&title) != Some(Medium::Model) {
        return Err(format!(
            "{title}: expected a .glb or .gltf file (in Blender: File, Export, glTF 2.0), or an id such as base:mine"
        ));
    }
    let read = |path: &Path| read_limited(path, MAX_ASSET).map_err(|problem| problem.to_string());
    let bytes = read(path)?;
    let companion = |name: String| (name.clone(), beside(path, &name).and_then(|path| read(&path)));
    let companions: BTreeMap<_, _> = pitlane_assets::companions(&bytes).into_iter().map(companion).collect();
    let find = |name: &str| companions.get(name).ok_or_else(String::new)?.as_deref().map_err(String::clone);
    let (id, kept) = pitlane_assets::decode(&title, &bytes, &find, &mut Room::default())?;
    let (look, model) = (Look { model: Some(id), glow: 0.0, ..Look::plain(Shape::Box) }, id.model());
    let problems = model.iter().flat_map(|model| model.problems.clone()).collect();
    Ok(Exhibit { title, look, dress: Dress::default(), model, problems, _kept: vec![kept] })
}

/// Where several things share an id, the one that is seen in the world comes first.
fn looks(catalog: &Catalog) -> Vec<(&str, Look, &Extras)> {
    fn each<T>(all: &[Def<T>], look: fn(&T) -> Option<Look>) -> Vec<(&str, Look, &Extras)> {
        all.iter().filter_map(|def| Some((def.id(), look(def)?, def.extras()))).collect()
    }
    [
        each(&catalog.classes, |it| Some(Look { color: pitlane_sim::Color::of_team(1), glow: 0.05, ..it.look })),
        each(&catalog.bodies, |it| Some(it.look)),
        each(&catalog.items, |it| Some(it.look)),
        each(&catalog.pickups, |it| Some(it.look)),
        each(&catalog.effects, |it| it.look),
    ]
    .concat()
}

fn of_id(id: &str, selection: &Selection) -> Result<Exhibit, String> {
    let scripts = Scripts::load(&selection.gather());
    let warnings = scripts.notices().into_iter().filter_map(|notice| match notice {
        pitlane_script::Notice::Warning(report) => Some(report),
        _ => None,
    });
    let problems: Vec<String> = scripts.errors().into_iter().chain(warnings).map(|report| report.to_string()).collect();
    let all = scripts.catalog().map_or(Vec::new(), |catalog| looks(catalog));
    let Some((_, look, extras)) = all.iter().find(|(own, ..)| *own == id) else {
        let hint = did_you_mean(id, all.iter().map(|(own, ..)| own));
        let is_theme = scripts.catalog().is_some_and(|it| it.themes().iter().any(|theme| theme.id == id));
        let unknown = match is_theme {
            true => format!("`{id}` is a theme; to see it, pick it for a track in the editor"),
            false => format!("`{id}` is no file, nor the id of anything with a look in the mods that are on{hint}"),
        };
        return Err(problems.into_iter().next().unwrap_or(unknown));
    };
    let (model, kept) =
        (look.model.and_then(|id| id.model()), scripts.catalog().map_or(Vec::new(), |it| it.assets.clone()));
    Ok(Exhibit { title: id.to_owned(), look: *look, dress: extras.dress, model, problems, _kept: kept })
}

impl Exhibit {
    fn exhausts(model: &Model) -> usize {
        model.rig.marks(&model.rig.pose(&[]), "exhaust").count()
    }

    /// Each as a label and a value.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let Some(model) = &self.model else { return vec![("shape", <&str>::from(self.look.shape).to_owned())] };
        let list = |names: Vec<String>| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let [long, wide, high] = model.size().to_array();
        let name = |own: &str| if own.is_empty() { "(unnamed)".to_owned() } else { own.to_owned() };
        let texture = |size: [usize; 2]| match size {
            [1, 1] => "one that is left for a look's `texture` to give".to_owned(),
            [width, height] => format!("{width}×{height}"),
        };
        vec![
            ("size", format!("{long:.2} m long, {wide:.2} m wide, {high:.2} m high")),
            ("origin", format!("{:.2} m above its foot", 0.0 - model.bounds[0].z)),
            ("triangles", model.triangle_count().to_string()),
            ("materials", list(model.parts.iter().map(|part| name(&part.material.name)).collect())),
            (
                "team colour",
                list(
                    model
                        .parts
                        .iter()
                        .filter(|it| model.takes_livery(&it.material))
                        .map(|part| name(&part.material.name))
                        .collect(),
                ),
            ),
            ("textures", list(textures(model).into_iter().map(texture).collect())),
            ("exhausts", Self::exhausts(model).to_string()),
            (
                "clips",
                list(model.rig.clips.iter().map(|clip| format!("{} ({:.2} s)", clip.name, clip.seconds)).collect()),
            ),
        ]
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        let model = self.model.as_ref().map(|model| {
            let clips = model.rig.clips.iter().map(|clip| json!({ "name": clip.name, "seconds": clip.seconds }));
            json!({
                "size": model.size(), "low": model.bounds[0], "triangles": model.triangle_count(),
                "materials": model.parts.iter().map(|part| &part.material.name).collect::<Vec<_>>(),
                "textures": textures(model), "exhausts": Self::exhausts(model), "clips": clips.collect::<Vec<_>>(),
            })
        });
        json!({ "name": self.title, "model": model, "problems": self.problems })
    }
}

/// The size of each.
fn textures(model: &Model) -> Vec<[usize; 2]> {
    let sized = model.pictures().filter_map(|(id, asset)| match **asset {
        Asset::Picture { size, .. } => Some((*id, size)),
        _ => None,
    });
    sized.collect::<BTreeMap<_, _>>().into_values().collect()
}
