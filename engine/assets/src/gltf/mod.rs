//! Reads glTF 2.0 into a model.

mod document;
mod materials;
mod meshes;
mod nodes;

use glam::{Vec2, Vec3};

pub(crate) use self::document::{Beside, Document, named_files};
use crate::model::{Corner, Model, Part};
use crate::room::Room;

pub(crate) fn read(document: &Document, room: &mut Room) -> Result<Model, String> {
    let mut tree = nodes::read(document)?;
    let mut meshes = meshes::read(document, &mut tree)?;
    meshes.parts.retain(|_, part| !part.indices.is_empty());
    let mut model = Model { rig: tree.rig, morphs: meshes.morphs, ..Model::default() };
    if meshes.has_lines {
        model.problems.push("its points and lines are not drawn".into());
    }
    if document.root.extensions_used.iter().any(|name| name.ends_with("_instancing")) {
        model.problems.push("only one of its GPU instances is drawn; export it again without them".into());
    }
    let (rest, mut low, mut high) = (model.rig.pose(&[]), Vec3::MAX, Vec3::MIN);
    for part in meshes.parts.values_mut() {
        let corners: Vec<Corner> = part.corners.iter().map(|corner| model.moved(corner, &rest)).collect();
        for position in part.indices.iter().map(|index| corners[*index as usize].position) {
            if !position.is_finite() {
                return Err("it is damaged: a corner is not at a finite place".into());
            }
            (low, high) = (low.min(position), high.max(position));
        }
        if !model.is_animated() {
            part.corners = corners;
        }
    }
    if meshes.parts.is_empty() {
        return Err("it has no triangles to draw".into());
    } else if !(high - low).max_element().is_normal() {
        return Err("it has no size; if a clip scales it, export it at a frame where it shows".into());
    }
    if !model.is_animated() {
        model.morphs = Vec::new();
    }
    let indices: Vec<_> = meshes.parts.keys().copied().collect();
    let materials = materials::read(document, &indices, room, &mut model.problems)?;
    model.parts = meshes.parts.into_values().zip(materials).map(|(part, material)| Part { material, ..part }).collect();
    if let Some(part) = model.parts.iter().find(|part| lacks_places(part)) {
        model.problems.push(format!("the material `{}` has a texture, but its mesh has no UVs", part.material.name));
    }
    Ok(Model { bounds: [low, high], ..model })
}

fn lacks_places(part: &Part) -> bool {
    let mut textures = part.material.textures.iter().flatten();
    textures.any(|texture| part.corners.iter().all(|corner| corner.places[texture.set] == Vec2::ZERO))
}
