//! The definition of a kind of body.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_sim::{self as sim, Collider, Extras, Feels, Fit, Shape};
use pitlane_track::bare_name;

use super::field::FieldDef;
use super::kind::{Definition, Params};
use super::meshes::Meshes;
use super::{
    BodyHitHook, BodyHook, BounceHook, DestroyHook, TickHook, TouchBodyHook, TouchHook, extras_of, look_or, name_or,
};
use crate::api::look::Look;
use crate::bind::record::refuse;
use crate::bind::{Num, Seconds, Tags, choice};
use crate::lua::Checked;

/// In metres, for each side of a box.
const SIDES: std::ops::RangeInclusive<f32> = 0.02..=1000.0;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ColliderShape {
    Ball,
    Box,
    Model,
}

choice!(ColliderShape);

definition! {
    /// Something that is thrown, dropped, flying or standing in the way.
    BodyDef {
        /// Shown in the editor, for one with `fields`.
        name: Option<String>,
        /// What it is or does, for the editor.
        description: Option<String>,
        /// With this, even empty, tracks can place it: it is in the editor's palette, with these in its inspector, such as
        /// `{ period = { default = 3, min = 1, max = 10 } }`. Its hooks read them as `self.fields`.
        fields: Option<BTreeMap<String, FieldDef>>,
        /// A "disc" is drawn as wide as its `touch_radius`. Without a `size`, a body with an `extent` is drawn that large.
        look: Option<Look>,
        /// Against the road, walls, props and solid bodies; swept.
        radius: Num<0, 50> = 0.25,
        /// To a bike's or a body's centre, or a solid body's surface; swept. By default `radius` + 1.
        touch_radius: Option<Num<0, 1000>>,
        /// A factor on the mode's gravity; 0 flies straight. By default 1, or 0 for one with `fields` and no `mass`.
        gravity: Option<Num<-100, 100>>,
        /// The share of its speed into a surface that it keeps.
        bounce: Num<0, 1> = 0,
        /// Coulomb friction against surfaces.
        friction: Num<0, 100> = 0.5,
        /// Seconds until it expires. Without this it stays until it is removed or falls out of the world.
        lifetime: Option<Seconds>,
        /// It stops bikes, bodies, rays and sight, bikes can ride on it, and the AI steers round it.
        solid: bool = false,
        /// The AI steers round its `touch_radius` on a road, though it is not solid.
        avoid: bool = false,
        /// A "ball" of its `radius`, a "box" of its `extent`, or the triangles of its look's "model" as large as they are
        /// drawn. By default a ball, or a box when it has an `extent`.
        collider: Option<ColliderShape>,
        /// The length, width and height of its box, about its centre. The length lies along `body.forward`.
        extent: Option<Vec3>,
        /// In kg, for a solid body that falls and is pushed, and never turns by itself. Without this, only scripts and its
        /// velocity move a solid body: it feels no gravity and no track, and pushes whatever is in its way.
        mass: Option<Num<1, 1_000_000>>,
        /// The damage that destroys it.
        hull: Option<Num<0>>,
        /// What `body:has_tag` tells other mods, such as `{ "projectile" }`.
        tags: Option<Tags>,
        /// Which bodies `on_touch_body` is for: "all", or the "targets" that are solid or can be hit, which is quicker.
        touches: Feels = "all",
        /// Runs each tick, before it moves.
        on_tick: Option<TickHook>,
        /// Runs in each tick of contact with a bike that is not wrecked, its owner included. For a solid body, a bump is contact too.
        on_touch: Option<TouchHook>,
        /// Runs in each tick of contact with another body.
        on_touch_body: Option<TouchBodyHook>,
        /// Runs before a hit lands on it, and may change that. Returning false refuses it.
        on_hit: Option<BodyHitHook>,
        /// Runs once when its hull has reached zero, just before it is removed.
        on_destroy: Option<DestroyHook>,
        /// Runs when it strikes the road, a wall, a prop or a solid body.
        on_bounce: Option<BounceHook>,
        /// Runs once when its lifetime ends, just before it is removed.
        on_expire: Option<BodyHook>,
    }
}

impl Definition for BodyDef {
    type Spec = sim::BodyKind;

    fn spec(&self, _: &str) -> sim::BodyKind {
        let (mut look, feels) =
            (look_or(&self.look, Shape::Sphere), self.on_touch.is_some() || self.on_touch_body.is_some());
        if self.form() == ColliderShape::Box && self.look.as_ref().is_none_or(|look| look.shape.is_none()) {
            look.shape = Shape::Box;
        }
        sim::BodyKind {
            look,
            radius: self.radius.f32().max(0.01),
            touch_radius: self.touch_radius.map(Num::f32).or(feels.then(|| self.radius.f32() + 1.0)),
            gravity: self
                .gravity
                .map_or(if self.fields.is_some() && self.mass.is_none() { 0.0 } else { 1.0 }, Num::f32),
            bounce: self.bounce.f32(),
            friction: self.friction.f32(),
            lifetime: self.lifetime.map(Num::ticks),
        }
    }

    fn extras(&self, id: &str, meshes: &Meshes) -> Extras {
        let (mut extras, sim::BodyKind { look, radius, touch_radius, .. }) =
            (extras_of(&self.look, &self.description), self.spec(""));
        let fields =
            self.fields.as_ref().map(|all| all.iter().filter_map(|(key, field)| Some((key.clone(), field.spec()?))));
        (extras.fields, extras.name) = (fields.map(Iterator::collect), name_or(&self.name, bare_name(id)));
        extras.matter.berth = (self.avoid && !self.solid).then(|| touch_radius.unwrap_or(radius));
        let size = self.look.as_ref().and_then(Look::size).unwrap_or(radius * 2.0);
        let (matter, fit) = (&mut extras.matter, extras.dress.fit);
        let size = size.max(if fit == Fit::Own { 1e-4 } else { 0.02 });
        matter.collider = match self.form() {
            ColliderShape::Ball => None,
            ColliderShape::Box => self.extent.map(|extent| Collider::Box(extent / 2.0)),
            // A broken model is drawn as a box.
            ColliderShape::Model => Some(
                meshes.of(id, look.model, size, fit).map_or(Collider::Box(Vec3::splat(size / 2.0)), Collider::Mesh),
            ),
        };
        (matter.is_solid, matter.mass, matter.hull) =
            (self.solid, self.mass.map(Num::f32), self.hull.map(|hull| hull.0));
        (matter.is_target, matter.tags) =
            (self.hull.is_some() || self.on_hit.is_some(), self.tags.clone().unwrap_or_default().0);
        (matter.feels, matter.is_passive) = (self.on_touch_body.as_ref().map(|_| self.touches), self.on_tick.is_none());
        extras
    }

    fn check(&self) -> Checked<()> {
        let has_model = self.look.as_ref().is_some_and(|look| look.model.is_some());
        let (key, cause) = match (self.form(), self.extent) {
            (ColliderShape::Box, None) => ("collider", "a box needs an `extent`, such as vec(1, 8, 3)"),
            (_, Some(extent)) if !extent.to_array().iter().all(|side| SIDES.contains(side)) => {
                ("extent", "expected a length, a width and a height from 0.02 to 1000")
            }
            (ColliderShape::Ball | ColliderShape::Model, Some(_)) if self.solid => {
                ("extent", "it is the size of a box; a ball goes by its `radius`, and a model by its look's `size`")
            }
            (ColliderShape::Model, _) if !has_model => ("collider", "its look has no `model`"),
            _ if self.mass.is_some() && !self.solid => ("mass", "only a body with `solid = true` can be pushed"),
            _ if self.on_destroy.is_some() && self.hull.is_none() => ("on_destroy", "it never runs without a `hull`"),
            _ => return Ok(()),
        };
        refuse(key, cause)
    }
}

impl BodyDef {
    fn form(&self) -> ColliderShape {
        self.collider.unwrap_or(if self.extent.is_some() { ColliderShape::Box } else { ColliderShape::Ball })
    }
}
