//! glTF's nodes and animations, as a rig.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::animation::{self, Interpolation};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::document::Document;
use crate::model::rig::{Channel, Curve, Node, Place, Property, unit};
use crate::model::{Clip, Name, Rig};

const MAX_NODES: usize = 10_000;
/// For one mesh.
const MAX_TARGETS: usize = 256;

pub(super) struct Tree<'a> {
    pub(super) rig: Rig,
    /// The nodes of the scene as they were written, in the order of the rig's.
    pub(super) shown: Vec<&'a json::Node>,
    /// From the file's indices to the rig's.
    pub(super) places: BTreeMap<usize, usize>,
}

pub(super) fn read<'a>(document: &'a Document) -> Result<Tree<'a>, String> {
    let root = &document.root;
    let children: BTreeSet<usize> =
        root.nodes.iter().flat_map(|it| it.children.iter().flatten()).map(Index::value).collect();
    let tops = || (0..root.nodes.len()).filter(|index| !children.contains(index)).map(|index| Index::new(index as u32));
    let chosen = root.scene.and_then(|scene| root.get(scene));
    let scene = chosen.into_iter().chain(&root.scenes).find(|scene| !scene.nodes.is_empty());
    let mut tree = Tree { rig: Rig::default(), shown: Vec::new(), places: BTreeMap::new() };
    tree.shown = tree.grow(document, scene.map_or_else(|| tops().collect(), |scene| scene.nodes.clone()))?;
    // A skin's bones need not be in the scene.
    let others = tops().filter(|top| !root.skins.is_empty() && !tree.places.contains_key(&top.value())).collect();
    tree.grow(document, others)?;
    for (index, animation) in root.animations.iter().enumerate() {
        let channels = animation.channels.iter().filter_map(|it| tree.channel(document, animation, it).transpose());
        let channels: Vec<Channel> = channels.collect::<Result<_, _>>()?;
        let seconds = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| (index + 1).to_string());
        let short_key = Name::new(name.rsplit('|').next().unwrap_or_default());
        tree.rig.clips.push(Clip { key: Name::new(&name), short_key, name, seconds, channels });
    }
    Ok(tree)
}

impl Tree<'_> {
    /// Adds these nodes and all below them.
    fn grow<'a>(
        &mut self,
        document: &'a Document,
        tops: Vec<Index<json::Node>>,
    ) -> Result<Vec<&'a json::Node>, String> {
        let (mut waiting, mut added): (Vec<_>, _) = (tops.into_iter().map(|top| (top, None)).collect(), Vec::new());
        while let Some((index, parent)) = waiting.pop() {
            let (node, own) = (document.get(index)?, self.rig.nodes.len());
            if own + waiting.len() >= MAX_NODES {
                return Err(format!("it is over the limit of {MAX_NODES} nodes"));
            }
            let mesh = node.mesh.map(|mesh| document.get(mesh)).transpose()?;
            let targets = mesh.and_then(|mesh| mesh.primitives.first()?.targets.as_ref()).map_or(0, Vec::len);
            if targets > MAX_TARGETS {
                return Err(format!("a mesh is over the limit of {MAX_TARGETS} morph targets"));
            }
            let (given, first) =
                (node.weights.as_ref().or(mesh.and_then(|it| it.weights.as_ref())), self.rig.weights.len());
            self.rig.weights.extend(given.into_iter().flatten().copied().chain(std::iter::repeat(0.0)).take(targets));
            self.rig.nodes.push(Node {
                name: node.name.clone().unwrap_or_default(),
                parent,
                place: Place {
                    translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
                    rotation: unit(node.rotation.map_or(Vec4::W, |rotation| rotation.0.into())),
                    scale: node.scale.map_or(Vec3::ONE, Vec3::from),
                },
                matrix: node.matrix.as_ref().map(affine),
                weights: first..first + targets,
            });
            self.places.entry(index.value()).or_insert(own);
            waiting.extend(node.children.iter().flatten().map(|child| (*child, Some(own))));
            added.push(node);
        }
        Ok(added)
    }

    /// `None` for one that moves nothing that is drawn.
    fn channel(
        &mut self,
        document: &Document,
        animation: &json::Animation,
        channel: &animation::Channel,
    ) -> Result<Option<Channel>, String> {
        let (Some(&node), Checked::Valid(path)) = (self.places.get(&channel.target.node.value()), channel.target.path)
        else {
            return Ok(None);
        };
        let own = &mut self.rig.nodes[node];
        let (property, width) = match path {
            animation::Property::Translation => (Property::Translation, 3),
            animation::Property::Rotation => (Property::Rotation, 4),
            animation::Property::Scale => (Property::Scale, 3),
            animation::Property::MorphTargetWeights => (Property::Weights, own.weights.len()),
        };
        if let Some(matrix) =
            own.matrix.take_if(|matrix| property != Property::Weights && matrix.matrix3.determinant().is_normal())
        {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            own.place = Place { translation, rotation: unit(rotation.into()), scale };
        }
        let damaged = || {
            format!("it is damaged: the keys of the clip `{}` do not add up", animation.name.as_deref().unwrap_or(""))
        };
        let sampler = animation.samplers.get(channel.sampler.value()).ok_or_else(damaged)?;
        let (curve, rows) = match sampler.interpolation {
            Checked::Valid(Interpolation::Step) => (Curve::Step, 1),
            Checked::Valid(Interpolation::CubicSpline) => (Curve::Cubic, 3),
            _ => (Curve::Linear, 1),
        };
        let (times, values) = (document.numbers(sampler.input)?.0, document.numbers(sampler.output)?.0);
        if values.len() < times.len() * rows * width || !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(damaged());
        }
        Ok((!times.is_empty()).then_some(Channel { node, property, curve, times, values, width }))
    }
}

pub(super) fn affine(columns: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(columns))
}
