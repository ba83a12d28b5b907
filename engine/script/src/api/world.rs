//! `world`: time, what is where, and putting things in.

use glam::Vec3;
use pitlane_sim::{
    Account, BikeId, Body, BodyKind, Data, Def, Dropping, Item, MAX_HELD, MAX_HELD_IN_ALL, MAX_MADE, Pickup,
    PickupKind, Resource, Shortage, Timer, seconds,
};

use super::unknown::unknown_id;
use crate::bind::Access::{Read, Write};
use crate::bind::handle::{BodyId, PickupId};
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Num, Seconds, Topic};
use crate::lua::{CallError, Checked, Cx, Fault};

const RAY_COST: usize = 10;

record! {
    /// How a body starts.
    Spawn {
        /// Its centre.
        position: Vec3,
        /// By default it is at rest.
        velocity: Option<Vec3>,
        /// The bike that it belongs to.
        owner: Option<BikeId>,
    }
}

record! {
    /// How a pickup is dropped.
    Drop {
        /// Its centre, where it floats.
        position: Vec3,
        /// The item that it holds, instead of one from its pool.
        item: Option<Def<Item>>,
        /// How many of its thing it holds.
        count: Int<1, 1_000_000> = 1,
        /// Makes it personal: only this bike sees it or may take it.
        owner: Option<BikeId>,
        /// It is thrown from here, and settles at `position` 0.3 s later. Nothing takes it before that.
        from: Option<Vec3>,
        /// Seconds until it appears.
        delay: Seconds = 0,
        /// Whether it comes back after being taken, as a track's pickups do.
        respawns: bool = false,
    }
}

record! {
    /// Where a ray meets the road, a wall or a prop.
    RayHit {
        /// On the surface.
        position: Vec3,
        /// Of length 1, facing the ray.
        normal: Vec3,
        /// From the start of the ray.
        distance: f32,
    }
}

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("world", Holder::Table, "The running race. It does not exist while the mod loads.");
    api.field("tick", "Ticks since the race was set up; there are 60 in a second.", |cx: Cx| Ok(cx.world().tick));
    api.field("time", "The same in seconds.", |cx: Cx| Ok(seconds(cx.world().tick)));
    api.field("bikes", "Every bike by id, wrecks included.", |cx: Cx| Ok(cx.world().bike_ids().collect::<Vec<_>>()));
    queries(&mut api);
    api.function(Write, "spawn(body, options)", "Adds a body. It first moves in the next tick.", spawn);
    api.function(Write, "drop(pickup, options)", "Adds a pickup.", drop);
    api.function(
        Write,
        "roll(pool, bike)",
        "Draws the id of an item from a pool, for a bike or for nobody. Nil when no item has any weight.",
        |cx: Cx, pool: String, bike: Option<BikeId>| {
            let rules = cx.rules();
            let registry = rules.registry.borrow();
            cx.charge(registry.items.len() / 4);
            let pools = registry.pools();
            if !pools.contains(pool.as_str()) {
                return Err(unknown_id("pool", &pool, pools).into());
            }
            Ok(cx.rules().sim().roll(&pool, bike))
        },
    );
    api.function(
        Write,
        "after(seconds, timer, data)",
        "Fires a timer later, with a copy of `data`, and returns a number for `world.cancel`. A new round cancels it.",
        |cx: Cx, delay: Seconds, timer: Def<Timer>, data: Option<Data>| {
            let id = cx.world_mut().after(delay.ticks(), timer, data.unwrap_or_default());
            id.ok_or_else(|| full(cx, Resource::Timers, "running timers"))
        },
    );
    api.function(Write, "cancel(number)", "Stops a timer. False when it is not running.", |cx: Cx, id: u32| {
        cx.charge(20);
        Ok(cx.world_mut().cancel(id))
    });
    api
}

fn queries(api: &mut Topic) {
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
        "Whether no road, wall or prop lies between two points.",
        |cx: Cx, from: Vec3, to: Vec3| {
            cx.charge(RAY_COST);
            Ok(cx.world().terrain.visible(from, to))
        },
    );
    api.function(
        Read,
        "raycast(from, to)",
        "Where the line between two points first meets the road, a wall or a prop. Bikes and bodies do not stop it.",
        |cx: Cx, from: Vec3, to: Vec3| {
            cx.charge(RAY_COST);
            let hit =
                (to - from).try_normalize().and_then(|along| cx.world().terrain.ray(from, along, from.distance(to)));
            Ok(hit.map(|hit| RayHit { position: hit.position, normal: hit.normal, distance: hit.distance }))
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

fn spawn(cx: Cx, kind: Def<BodyKind>, options: Spawn) -> Checked<BodyId> {
    let id = cx.world_mut().spawn(kind, options.position, options.velocity.unwrap_or_default(), options.owner);
    id.map(BodyId).ok_or_else(|| full(cx, Resource::Bodies, "live bodies"))
}

fn drop(cx: Cx, kind: Def<PickupKind>, options: Drop) -> Checked<PickupId> {
    let Drop { position, item, count, owner, from, delay, respawns } = options;
    let how = Dropping { position, item, count: count.0, owner, thrown_from: from, delay: delay.ticks(), respawns };
    let id = cx.rules().sim().drop_pickup(kind, &how);
    id.map(PickupId).ok_or_else(|| full(cx, Resource::Drops, "pickups"))
}

/// Why no more of something could be made.
fn full(cx: Cx, resource: Resource, things: &str) -> CallError {
    Fault::at_limit(match cx.world().shortage(resource) {
        Some(Shortage::HeldInAll) => format!("the mods together are at their limit of {MAX_HELD_IN_ALL} {things}"),
        Some(Shortage::Made) => format!("the mod is at its limit of {MAX_MADE} bodies, pickups and timers in one race"),
        _ => format!("the mod is at its limit of {MAX_HELD} {things}"),
    })
    .into()
}

/// Gives the caller steps for the crowds that other mods have made.
pub(super) fn allow_for(cx: Cx, accounts: impl Iterator<Item = Option<Account>>) {
    let own = Account::own(cx.world().account().map_or(cx.vm.owner, |account| account.by));
    cx.allow_for_crowd(accounts.flatten().filter(|account| *account != own).count());
}
