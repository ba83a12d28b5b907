//! glTF's meshes and skins, gathered into one part for each material.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Skin};

use super::document::Document;
use super::nodes::{Tree, affine};
use crate::model::{Corner, Part};

const MAX_TRIANGLES: usize = 1_000_000;
const MAX_JOINTS: usize = 20_000;
/// Each corner that morphs counts once for every target.
const MAX_MORPHS: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Meshes {
    /// By the index of the material, which has not been read yet.
    pub(super) parts: BTreeMap<Option<usize>, Part>,
    pub(super) morphs: Vec<[Vec3; 2]>,
    pub(super) has_lines: bool,
    triangles: usize,
    corners: usize,
}

/// What a node's mesh hangs from.
struct Hanger {
    first_joint: usize,
    /// How many joints its skin has.
    bones: Option<usize>,
    weights: std::ops::Range<usize>,
    /// Whether the node turns it inside out.
    is_mirrored: bool,
}

/// It adds the joints that they need to the rig.
pub(super) fn read(document: &Document, tree: &mut Tree) -> Result<Meshes, String> {
    let (mut meshes, mut skins, rest) = (Meshes::default(), BTreeMap::new(), tree.rig.pose(&[]));
    for (index, node) in tree.shown.clone().into_iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        let skin = node.skin.map(|skin| document.get(skin)).transpose()?.filter(|skin| !skin.joints.is_empty());
        let next = tree.rig.joints.len();
        let first_joint = skin.and(node.skin).map_or(next, |skin| *skins.entry(skin.value()).or_insert(next));
        if first_joint == next {
            let joints = skin.map_or(Ok(vec![(index, Affine3A::IDENTITY)]), |skin| bones(document, tree, skin))?;
            tree.rig.joints.extend(joints);
        }
        if tree.rig.joints.len() > MAX_JOINTS {
            return Err(format!("it is over the limit of {MAX_JOINTS} joints"));
        }
        let (own, bind) = tree.rig.joints[first_joint];
        let hanger = Hanger {
            first_joint,
            bones: skin.map(|skin| skin.joints.len()),
            weights: tree.rig.nodes[index].weights.clone(),
            is_mirrored: (rest.nodes[own] * bind).matrix3.determinant() < 0.0,
        };
        document.get(mesh)?.primitives.iter().try_for_each(|primitive| meshes.add(document, primitive, &hanger))?;
    }
    Ok(meshes)
}

fn bones(document: &Document, tree: &Tree, skin: &Skin) -> Result<Vec<(usize, Affine3A)>, String> {
    let binds = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |binds| document.values::<16>(binds, 0.0))?;
    let bone = |(index, node): (usize, &Index<_>)| {
        let node = tree.places.get(&node.value()).ok_or_else(|| format!("it is damaged: it has no bone {node}"))?;
        Ok((*node, binds.get(index).map_or(Affine3A::IDENTITY, affine)))
    };
    skin.joints.iter().enumerate().map(bone).collect()
}

impl Meshes {
    fn add(&mut self, document: &Document, primitive: &Primitive, hanger: &Hanger) -> Result<(), String> {
        document.spend(64)?;
        let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else { return Ok(()) };
        let count =
            |accessor: Index<Accessor>| document.get(accessor).map(|it| it.count.0.min(u32::MAX.into()) as usize);
        let (points, steps) = (count(positions)?, count(primitive.indices.unwrap_or(positions))?);
        let triangles = match primitive.mode {
            Checked::Valid(Mode::Triangles) => steps / 3,
            Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => steps.saturating_sub(2),
            _ => {
                self.has_lines = true;
                return Ok(());
            }
        };
        (self.triangles, self.corners) = (self.triangles + triangles, self.corners + points);
        if self.triangles.max(self.corners / 3) > MAX_TRIANGLES {
            return Err(format!("it is over the limit of {MAX_TRIANGLES} triangles"));
        }
        let mut corners = corners(document, primitive, positions, hanger)?;
        self.add_morphs(document, primitive, hanger, &mut corners)?;
        let order: Vec<usize> = match primitive.indices {
            Some(indices) => document.numbers(indices)?.0.into_iter().map(|index| index as usize).collect(),
            None => (0..points).collect(),
        };
        if order.iter().any(|index| *index >= points) {
            return Err("it is damaged: an index is out of range".into());
        }
        let part = self.parts.entry(primitive.material.map(|index| index.value())).or_default();
        let first = part.corners.len();
        for at in 0..triangles {
            let [a, b, c] = match primitive.mode {
                Checked::Valid(Mode::TriangleStrip) => [at, at + 1 + at % 2, at + 2 - at % 2],
                Checked::Valid(Mode::TriangleFan) => [0, at + 1, at + 2],
                _ => [at * 3, at * 3 + 1, at * 3 + 2],
            };
            let steps = if hanger.is_mirrored { [a, c, b] } else { [a, b, c] };
            part.indices.extend(steps.map(|step| (first + order[step]) as u32));
        }
        part.corners.append(&mut corners);
        Ok(())
    }

    fn add_morphs(
        &mut self,
        document: &Document,
        primitive: &Primitive,
        hanger: &Hanger,
        corners: &mut [Corner],
    ) -> Result<(), String> {
        let (first, count) = (self.morphs.len(), hanger.weights.len());
        if first + corners.len() * count > MAX_MORPHS {
            return Err(format!("its morph targets are over the limit of {MAX_MORPHS} corners in all"));
        }
        self.morphs.resize(first + corners.len() * count, [Vec3::ZERO; 2]);
        for (index, target) in primitive.targets.iter().flatten().take(count).enumerate() {
            for (kind, accessor) in [target.positions, target.normals].into_iter().enumerate() {
                let changes = accessor.map_or(Ok(Vec::new()), |accessor| document.values(accessor, 0.0))?;
                let own = self.morphs[first..].iter_mut().skip(index).step_by(count);
                own.zip(changes).for_each(|(morph, change)| morph[kind] = change.into());
            }
        }
        for (index, corner) in corners.iter_mut().enumerate() {
            corner.morph = [first + index * count, count, hanger.weights.start].map(|it| it as u32);
        }
        Ok(())
    }
}

fn corners(
    document: &Document,
    primitive: &Primitive,
    positions: Index<Accessor>,
    hanger: &Hanger,
) -> Result<Vec<Corner>, String> {
    let plain = Corner {
        color: [255; 4],
        joints: [hanger.first_joint as u16; 4],
        shares: [u16::MAX, 0, 0, 0],
        ..Corner::default()
    };
    let positions = document.values(positions, 0.0)?;
    let mut corners: Vec<Corner> = positions.into_iter().map(|at| Corner { position: at.into(), ..plain }).collect();
    let mut fill = |semantic: Semantic, filler: f32, set: &dyn Fn(&mut Corner, Vec4)| {
        let Some(accessor) = primitive.attributes.get(&Checked::Valid(semantic)) else { return Ok(()) };
        let values = document.values(*accessor, filler)?.into_iter().map(Vec4::from);
        corners.iter_mut().zip(values).filter(|(_, it)| it.is_finite()).for_each(|(corner, value)| set(corner, value));
        Ok::<_, String>(())
    };
    fill(Semantic::Normals, 0.0, &|corner, normal| corner.normal = normal.truncate().normalize_or_zero())?;
    for set in 0..2 {
        fill(Semantic::TexCoords(set), 0.0, &|corner, at| corner.places[set as usize] = at.truncate().truncate())?;
    }
    fill(Semantic::Colors(0), 1.0, &|corner, color| {
        corner.color = color.truncate().map(f32::sqrt).extend(color.w).to_array().map(|it| (it * 255.0).round() as u8);
    })?;
    if let Some(bones) = hanger.bones {
        let joint = |bone: f32| (hanger.first_joint + (bone as usize).min(bones - 1)) as u16;
        fill(Semantic::Joints(0), 0.0, &|corner, bones| corner.joints = bones.to_array().map(joint))?;
        fill(Semantic::Weights(0), 0.0, &|corner, shares| {
            let shares = if shares.element_sum() > 0.0 { shares / shares.element_sum() } else { Vec4::X };
            corner.shares = shares.to_array().map(|share| (share * f32::from(u16::MAX)).round() as u16);
        })?;
    }
    Ok(corners)
}
