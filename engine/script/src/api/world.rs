//! `world`: time, what is where, and putting things in.

use glam::Vec3;
use pitlane_sim::{
    BikeId, BodyKind, Data, Def, Dropping, Item, MAX_HELD, MAX_HELD_IN_ALL, MAX_MADE, PickupKind, Resource, Shortage,
    Timer, seconds,
};

use super::unknown::unknown_id;
use crate::bind::Access::Write;
use crate::bind::handle::{BodyId, PickupId};
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Seconds, Topic};
use crate::lua::{CallError, Checked, Cx, Fault};

record! {
    /// How a body starts.
    Spawn {
        /// Its centre.
        position: Vec3,
        /// By default it is at rest.
        velocity: Option<Vec3>,
        /// The way that it faces, as for `body:set_facing`.
        facing: Option<Vec3>,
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

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("world", Holder::Table, "The running race. It does not exist while the mod loads.");
    api.field("tick", "Ticks since the race was set up; there are 60 in a second.", |cx: Cx| Ok(cx.world().tick));
    api.field("time", "The same in seconds.", |cx: Cx| Ok(seconds(cx.world().tick)));
    api.field("bikes", "Every bike in the order of their ids, wrecks included.", |cx: Cx| {
        Ok(cx.world().field().map(|bike| bike.id).collect::<Vec<_>>())
    });
    super::queries::add(&mut api);
    super::newcomers::add(&mut api);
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
    api.function(
        Write,
        "emit(event, data)",
        "Queues an event that a mod has made with `define.event`, with a copy of `data`.",
        |cx: Cx, id: String, data: Option<Data>| {
            let rules = cx.rules();
            let events = &rules.registry.borrow().events;
            if !events.contains(&id) {
                return Err(unknown_id("event", &id, events).into());
            }
            cx.charge(10);
            cx.world_mut().signal(id, data.unwrap_or_default());
            Ok(())
        },
    );
    api.function(Write, "cancel(number)", "Stops a timer. False when it is not running.", |cx: Cx, id: u32| {
        cx.charge(20);
        Ok(cx.world_mut().cancel(id))
    });
    api
}

fn spawn(cx: Cx, kind: Def<BodyKind>, options: Spawn) -> Checked<BodyId> {
    let facing = options.facing.map(|forward| super::body::facing(forward, None)).transpose()?;
    let id = cx.world_mut().spawn(kind, options.position, options.velocity.unwrap_or_default(), options.owner);
    id.zip(facing).into_iter().for_each(|(id, facing)| cx.world_mut().turn_body(id, facing));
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
