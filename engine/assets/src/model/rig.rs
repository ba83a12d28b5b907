//! A model's nodes, and the clips that move them.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3, Vec4};

/// The name of a clip, as a small value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(u64);

impl Name {
    /// Upper and lower case are alike.
    pub fn new(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.to_lowercase().as_bytes()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// It comes before this one.
    pub(crate) parent: Option<usize>,
    pub(crate) place: Place,
    /// Takes the place of `place`, and may shear.
    pub(crate) matrix: Option<Affine3A>,
    /// Its own among the weights of all morph targets.
    pub(crate) weights: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Step,
    Linear,
    /// Each key has a slope in, a value and a slope out.
    Cubic,
}

/// How one property of one node changes.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) curve: Curve,
    /// At least one.
    pub(crate) times: Vec<f32>,
    pub(crate) values: Vec<f32>,
    /// How many numbers a value has.
    pub(crate) width: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    pub name: String,
    pub key: Name,
    /// Without what precedes a `|`, where a model that has been through FBX names its armature.
    pub(crate) short_key: Name,
    pub seconds: f32,
    pub(crate) channels: Vec<Channel>,
}

/// A clip by its index, the seconds that it has run, and how far it takes the model from where earlier clips left it.
pub type Playing = (usize, f32, f32);

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rig {
    pub clips: Vec<Clip>,
    pub(crate) nodes: Vec<Node>,
    /// What corners hang from: a node, and what takes a corner into that node's frame.
    pub(crate) joints: Vec<(usize, Affine3A)>,
    /// Of every morph target, at rest.
    pub(crate) weights: Vec<f32>,
}

/// A model at one moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pose {
    pub joints: Vec<Affine3A>,
    pub weights: Vec<f32>,
    pub(crate) nodes: Vec<Affine3A>,
}

impl Rig {
    /// The indices of the clips of that name. "*" means all of them.
    pub fn named(&self, name: Name) -> impl Iterator<Item = usize> {
        let is_all = name == Name::new("*");
        (0..self.clips.len())
            .filter(move |index| is_all || [self.clips[*index].key, self.clips[*index].short_key].contains(&name))
    }

    /// Fails with a message that lists the clips there are.
    pub fn find(&self, name: &str) -> Result<Name, String> {
        let names = || self.clips.iter().take(40).map(|clip| &*clip.name).collect::<Vec<_>>().join(", ");
        match self.named(Name::new(name)).next() {
            Some(_) => Ok(Name::new(name)),
            None if self.clips.is_empty() => Err(format!("the model has no clip `{name}`, nor any other")),
            None => Err(format!("the model has no clip `{name}`; its clips are {}", names())),
        }
    }

    /// Clips run round and round. With none, it is at rest.
    pub fn pose(&self, playing: &[Playing]) -> Pose {
        let mut places: Vec<Place> = self.nodes.iter().map(|node| node.place).collect();
        let mut weights = self.weights.clone();
        for &(clip, time, share) in playing {
            let clip = &self.clips[clip];
            let time = if clip.seconds > 0.0 { time.rem_euclid(clip.seconds) } else { 0.0 };
            for channel in &clip.channels {
                let (place, between) = (&mut places[channel.node], channel.between(time));
                let vector = || Vec3::from_array(std::array::from_fn(|axis| channel.number(between, axis)));
                match channel.property {
                    Property::Translation => place.translation = place.translation.lerp(vector(), share),
                    Property::Scale => place.scale = place.scale.lerp(vector(), share),
                    Property::Rotation if share >= 1.0 => place.rotation = channel.rotation(between),
                    Property::Rotation => place.rotation = place.rotation.lerp(channel.rotation(between), share),
                    Property::Weights => {
                        for (index, weight) in weights[self.nodes[channel.node].weights.clone()].iter_mut().enumerate()
                        {
                            *weight += (channel.number(between, index) - *weight) * share;
                        }
                    }
                }
            }
        }
        // glTF has Y up and faces +Z.
        let game_from_gltf = Affine3A::from_cols(Vec3::Y.into(), Vec3::Z.into(), Vec3::X.into(), Vec3::ZERO.into());
        let mut nodes: Vec<Affine3A> = Vec::with_capacity(places.len());
        for (node, Place { translation, rotation, scale }) in self.nodes.iter().zip(places) {
            let own =
                node.matrix.unwrap_or_else(|| Affine3A::from_scale_rotation_translation(scale, rotation, translation));
            nodes.push(node.parent.map_or(game_from_gltf, |parent| nodes[parent]) * own);
        }
        Pose { joints: self.joints.iter().map(|(node, bind)| nodes[*node] * *bind).collect(), weights, nodes }
    }

    /// Where the nodes are whose names start so, in any case.
    pub fn marks<'a>(&'a self, pose: &'a Pose, start: &'a str) -> impl Iterator<Item = Vec3> {
        let is_one = |node: &Node| node.name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
        self.nodes.iter().zip(&pose.nodes).filter(move |(node, _)| is_one(node)).map(|(_, at)| at.translation.into())
    }
}

/// Two keys, and the share of the way from the first to the second.
type Between = (usize, usize, f32);

impl Channel {
    fn between(&self, time: f32) -> Between {
        let passed = self.times.partition_point(|key| *key <= time);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        (from, to, if span > 0.0 && self.curve != Curve::Step { (time - self.times[from]) / span } else { 0.0 })
    }

    fn number(&self, (from, to, t): Between, index: usize) -> f32 {
        let value = |row: usize| self.values[row * self.width + index];
        if self.curve != Curve::Cubic {
            return value(from) + (value(to) - value(from)) * t;
        }
        let (span, rest) = (self.times[to] - self.times[from], 1.0 - t);
        let leaving = (1.0 + 2.0 * t) * value(from * 3 + 1) + t * span * value(from * 3 + 2);
        let arriving = (1.0 + 2.0 * rest) * value(to * 3 + 1) - rest * span * value(to * 3);
        rest * rest * leaving + t * t * arriving
    }

    fn rotation(&self, (from, to, t): Between) -> Quat {
        let at = |between| unit(Vec4::from_array(std::array::from_fn(|index| self.number(between, index))));
        if self.curve == Curve::Linear { at((from, from, 0.0)).slerp(at((to, to, 0.0)), t) } else { at((from, to, t)) }
    }
}

pub(crate) fn unit(rotation: Vec4) -> Quat {
    Quat::from_vec4(rotation.normalize_or(Vec4::W))
}
