//! The keys of each kind of definition.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_sim::{self as sim, BikeId, Data, Extras, Shape};

use super::look::Look;
use super::records::{Hit, Input};
use crate::bind::Num;
use crate::bind::handle::{BodyId, PickupId};
use crate::bind::hook::{Answer, Editable, Room, Verdict, declare as hook};

hook!(BikeHook(bike: BikeId));
hook!(BikeQuestion(bike: BikeId) -> Verdict);
hook!(UseHook(bike: BikeId) -> Answer);
hook!(PickupHook(bike: BikeId, pickup: PickupId, count: u32));
hook!(RoomQuestion(bike: BikeId, pickup: PickupId) -> Room);
hook!(PickupQuestion(bike: BikeId, pickup: PickupId) -> Verdict);
hook!(BodyHook(self_: BodyId));
hook!(TickHook(self_: BodyId, dt: f64));
hook!(TouchHook(self_: BodyId, bike: BikeId));
hook!(TouchBodyHook(self_: BodyId, other: BodyId));
hook!(BodyHitHook(self_: BodyId, hit: Editable<Hit>) -> Answer);
hook!(DestroyHook(self_: BodyId, hit: Hit));
hook!(BounceHook(self_: BodyId, normal: Vec3));
hook!(HitHook(bike: BikeId, hit: Editable<Hit>) -> Answer);
hook!(InputHook(bike: BikeId, input: Editable<Input>));
hook!(PressHook(bike: BikeId, value: Option<String>));
hook!(TimerHook(data: Data));
hook!(EventHook(data: Data));

type Weights = BTreeMap<String, Num<0, 1_000_000>>;

/// A record with the `params` that every definition has.
macro_rules! definition {
    ($(#[doc = $doc:literal])+ $name:ident { $($keys:tt)* }) => {
        crate::bind::record::declare! {
            $(#[doc = $doc])+
            $name {
                $($keys)*
                /// Its tunable numbers, which hooks read with `params(id)` and other mods can patch.
                params: Option<Params>,
            }
        }
    };
}

mod body;
mod field;
mod kind;
mod meshes;
mod rules;
mod scenery;
mod surface;
mod theme;
mod things;

pub(crate) use self::body::BodyDef;
pub(crate) use self::kind::{Definition, Params, Reference};
pub(crate) use self::meshes::Meshes;
pub(crate) use self::rules::*;
pub(crate) use self::surface::SurfaceDef;
pub(crate) use self::theme::ThemeDef;
pub(crate) use self::things::*;

fn numbers(weights: &Option<Weights>) -> BTreeMap<String, f64> {
    weights.iter().flatten().map(|(id, weight)| (id.clone(), weight.0)).collect()
}

fn mentioned(weights: &Option<Weights>, as_kind: fn(String) -> Reference) -> Vec<Reference> {
    weights.iter().flatten().map(|(id, _)| as_kind(id.clone())).collect()
}

fn look_or(look: &Option<Look>, shape: Shape) -> sim::Look {
    look.as_ref().map_or_else(|| sim::Look::plain(shape), Look::spec)
}

fn extras_of(look: &Option<Look>, description: &Option<String>) -> Extras {
    let mut extras = Extras::default();
    (extras.sound, extras.description) =
        (look.as_ref().and_then(|look| look.sound), description.clone().unwrap_or_default());
    extras.dress = look.as_ref().map(Look::dress).unwrap_or_default();
    extras
}

fn name_or(shown: &Option<String>, name: &str) -> String {
    shown.clone().unwrap_or_else(|| name.to_owned())
}
