//! The part of `world` that asks what is where.

use glam::Vec3;
use pitlane_sim::{Account, BikeId, Body, BodyKind, Def, Entity, Pickup, PickupKind};

use crate::bind::Access::Read;
use crate::bind::handle::{BodyId, PickupId};
use crate::bind::record::declare as record;
use crate::bind::{Num, Topic};
use crate::lua::Cx;

const RAY_COST: usize = 10;

record! {
    /// What else stops a ray.
    RayOptions {
        /// Bikes that are not wrecked, as balls of about 0.9 m.
        bikes: bool = false,
        /// Bodies that are not solid, by their colliders.
        bodies: bool = false,
    }
}

record! {
    /// Where a ray meets something.
    RayHit {
        /// On the surface.
        position: Vec3,
        /// Of length 1, facing the ray.
        normal: Vec3,
        /// From the start of the ray.
        distance: f32,
        /// The bike that it has met.
        bike: Option<BikeId>,
        /// The body that it has met.
        body: Option<BodyId>,
    }
}

pub(super) fn add(api: &mut Topic) {
    api.function(
        Read,
        "bikes_near(position, radius)",
        "The bikes within a radius that are not wrecked, nearest first.",
        |cx: Cx, position: Vec3, radius: Num<0>| {
            let world = cx.world();
            let bikes = world.bikes.iter().filter(|bike| bike.is_active());
            Ok(nearest(cx, position, radius, bikes.map(|bike| (bike.position, bike.id))))
        },
    );
    api.function(
        Read,
        "bodies_near(position, radius, kind)",
        "The bodies within a radius, of any kind or of one, nearest first.",
        |cx: Cx, position: Vec3, radius: Num<0>, kind: Option<Def<BodyKind>>| {
            let world = cx.world();
            let mut bodies: Vec<&Body> = world.bodies().collect();
            cx.charge(bodies.len() / 1024);
            bodies.retain(|body| kind.as_ref().is_none_or(|kind| body.kind == *kind));
            allow_for(cx, bodies.iter().map(|body| body.account()));
            Ok(nearest(cx, position, radius, bodies.into_iter().map(|body| (body.position, BodyId(body.id)))))
        },
    );
    api.function(
        Read,
        "targets_near(position, radius)",
        "The bodies that can be hit and whose colliders are within a radius, nearest first. It is what a blast asks.",
        |cx: Cx, position: Vec3, radius: Num<0>| {
            let world = cx.world();
            let (near, seen) = world.targets_near(position, radius.f32());
            cx.charge(seen / 8);
            allow_for(cx, near.iter().map(|(_, body)| body.account()));
            Ok(near.into_iter().map(|(_, body)| BodyId(body.id)).collect::<Vec<_>>())
        },
    );
    api.function(
        Read,
        "pickups_near(position, radius, kind)",
        "The pickups that lie, or lay before they flew, within a radius, active or not, of any kind or of one, nearest first.",
        |cx: Cx, position: Vec3, radius: Num<0>, kind: Option<Def<PickupKind>>| {
            let world = cx.world();
            let pickups: Vec<&Pickup> = world.pickups.near(position, radius.f32() + 0.01).collect();
            cx.charge(pickups.len());
            allow_for(cx, pickups.iter().map(|pickup| pickup.account()));
            let pickups = pickups.into_iter().filter(|pickup| kind.as_ref().is_none_or(|kind| pickup.kind == *kind));
            Ok(nearest(cx, position, radius, pickups.map(|pickup| (pickup.home, PickupId(pickup.id)))))
        },
    );
    api.function(
        Read,
        "visible(from, to)",
        "Whether no road, wall, prop or solid body lies between two points. A body does not hide a point inside it.",
        |cx: Cx, from: Vec3, to: Vec3| {
            cx.charge(RAY_COST + cx.world().solids_about(from, to) / 16);
            Ok(cx.world().visible(from, to))
        },
    );
    api.function(
        Read,
        "raycast(from, to, options)",
        "Where the line between two points first meets the road, a wall, a prop or a solid body. A bike or a body that it starts \
         inside does not stop it.",
        |cx: Cx, from: Vec3, to: Vec3, options: Option<RayOptions>| {
            let (world, RayOptions { bikes, bodies }) = (cx.world(), options.unwrap_or(RayOptions { bikes: false, bodies: false }));
            let crowd = if bodies { world.bodies().count() } else { world.solids_about(from, to) };
            cx.charge(RAY_COST + crowd / 16);
            allow_for(cx, world.bodies().take(if bodies { crowd / 16 } else { 0 }).map(Body::account));
            Ok(world.raycast(from, to, bikes, bodies).map(|hit| RayHit {
                position: hit.contact.position,
                normal: hit.contact.normal,
                distance: hit.contact.distance,
                bike: if let Some(Entity::Bike(id)) = hit.entity { Some(id) } else { None },
                body: if let Some(Entity::Body(id)) = hit.entity { Some(BodyId(id)) } else { None },
            }))
        },
    );
}

fn nearest<T>(cx: Cx, centre: Vec3, radius: Num<0>, things: impl Iterator<Item = (Vec3, T)>) -> Vec<T> {
    let mut seen = 0;
    let measured = things.inspect(|_| seen += 1).map(|(position, thing)| (position.distance(centre), thing));
    let mut near: Vec<(f32, T)> = measured.filter(|(distance, _)| *distance <= radius.f32()).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    cx.charge(seen / 16);
    near.into_iter().map(|(_, thing)| thing).collect()
}

/// Gives the caller steps for the crowds that other mods have made.
pub(super) fn allow_for(cx: Cx, accounts: impl Iterator<Item = Option<Account>>) {
    let own = Account::own(cx.world().account().map_or(cx.vm.owner, |account| account.by));
    cx.allow_for_crowd(accounts.flatten().filter(|account| *account != own).count());
}
