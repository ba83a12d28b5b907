//! A body's handle.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_sim::{BikeId, Body, Data, Entity, Frame, seconds};
use pitlane_track::FieldValue;

use super::look::LookChanges;
use super::records::Hit;
use crate::bind::Access::{Read, Write};
use crate::bind::handle::BodyId;
use crate::bind::{Holder, Ret, Topic};
use crate::lua::{Checked, Cx, HandleKind};

const CHECKED: &str = "the handle was checked";

pub(super) fn topic() -> Topic {
    let doc = "Something thrown, dropped, flying or standing in the way, from `world.spawn` or the track. Once it is gone, only `id` and `valid` work.";
    let mut api = Topic::new("Body", Holder::Handle(HandleKind::Body, "body"), doc);
    super::identity::add_identity(&mut api);
    read(&mut api, "kind", "The id of its definition.", |body| body.kind.clone());
    read(&mut api, "position", "Its centre.", |body| body.position);
    read(&mut api, "velocity", "In m/s.", |body| body.velocity);
    read(&mut api, "owner", "The bike that it was spawned for.", |body| body.owner);
    api.field("age", "Seconds since it was spawned.", |cx: Cx, id: BodyId| {
        let world = cx.world();
        Ok(seconds(world.tick - world.body(id.0).expect(CHECKED).born))
    });
    api.field("state", "This mod's lasting data for this body.", |cx: Cx, id: BodyId| cx.state_of(Entity::Body(id.0)));
    let doc = "A copy of its definition's `fields`, each with the value that the track gives it or else its default.";
    api.field("fields", doc, |cx: Cx, id: BodyId| {
        let world = cx.world();
        let data = |(key, value): (String, FieldValue)| match value {
            FieldValue::Number(number) => (key, Data::Number(number)),
            FieldValue::Switch(is_on) => (key, Data::Bool(is_on)),
            FieldValue::Text(text) => (key, Data::text(&text)),
            _ => (key, Data::Nil),
        };
        let fields: BTreeMap<String, Data> =
            world.fields_of(world.body(id.0).expect(CHECKED)).into_iter().map(data).collect();
        cx.charge(fields.len());
        Ok(fields)
    });
    api.function(Write, "set_velocity(velocity)", "Sets its velocity.", |cx: Cx, id: BodyId, velocity: Vec3| {
        change(cx, id, |body| body.set_velocity(velocity))
    });
    api.function(
        Write,
        "set_position(position)",
        "Moves it, touching nothing on the way.",
        |cx: Cx, id: BodyId, to: Vec3| change(cx, id, |body| body.set_position(to)),
    );
    pose(&mut api);
    hits(&mut api);
    api.function(Write, "remove()", "Removes it. None of its hooks runs again.", |cx: Cx, id: BodyId| {
        cx.world_mut().remove_body(id.0);
        Ok(())
    });
    api
}

fn pose(api: &mut Topic) {
    read(api, "forward", "Its facing, or else the way that it moves; of length 1.", |body| body.frame().axes()[0]);
    read(api, "up", "At right angles to that, of length 1.", |body| body.frame().axes()[2]);
    read(api, "attached", "The bike that carries it.", Body::carrier);
    api.function(
        Write,
        "set_facing(forward, up)",
        "Turns it and its collider. From then on it turns only when told to. By default `up` is skywards. A solid that turns by \
         up to 30° knocks away what it sweeps; a larger turn touches nothing on the way.",
        |cx: Cx, id: BodyId, forward: Vec3, up: Option<Vec3>| {
            let frame = facing(forward, up)?;
            cx.charge(cx.world().bikes.len() / 4);
            cx.world_mut().turn_body(id.0, frame);
            Ok(())
        },
    );
    api.function(
        Write,
        "set_look(changes)",
        "Changes how it looks, on top of earlier changes. Nil undoes them all. Its collider stays as it is.",
        |cx: Cx, id: BodyId, changes: Option<LookChanges>| {
            let now = cx.world().body(id.0).map(Body::look);
            let changes = changes.zip(now).map(|(changes, now)| changes.to(cx, now));
            change(cx, id, |body| body.restyle(changes))
        },
    );
    api.function(
        Write,
        "attach(bike, offset)",
        "The bike carries it from now on, at an offset in the bike's frame: x is forward, y left and z up. It turns with the \
         bike unless it has a facing, and nothing stops it. Call this again to move it smoothly to another offset.",
        |cx: Cx, id: BodyId, bike: BikeId, offset: Option<Vec3>| {
            cx.world_mut().attach(id.0, bike, offset.unwrap_or_default());
            Ok(())
        },
    );
    api.function(
        Write,
        "detach()",
        "Lets it go, with the velocity that it has. False when it was not carried.",
        |cx: Cx, id: BodyId| change(cx, id, Body::detach),
    );
}

pub(super) fn facing(forward: Vec3, up: Option<Vec3>) -> Checked<Frame> {
    Frame::new(forward, up.unwrap_or(Vec3::Z)).ok_or_else(|| "a body cannot face a vector of length 0".into())
}

fn hits(api: &mut Topic) {
    read(api, "solid", "Whether it stops things.", |body| body.matter().is_solid);
    read(api, "hull", "At zero it is destroyed. Nil when its definition gives it none.", Body::hull);
    read(api, "max_hull", "Its definition's hull.", |body| body.matter().hull);
    api.function(
        Read,
        "has_tag(tag)",
        "Whether its definition has that among its `tags`.",
        |cx: Cx, id: BodyId, tag: String| Ok(cx.world().body(id.0).expect(CHECKED).matter().tags.contains(&tag)),
    );
    api.function(
        Read,
        "distance_to(position)",
        "How far a point is from its collider; 0 inside.",
        |cx: Cx, id: BodyId, to: Vec3| {
            cx.charge(10);
            Ok(cx.world().body(id.0).expect(CHECKED).distance_to(to).max(0.0))
        },
    );
    api.function(
        Write,
        "hit(hit)",
        "Damages it, which may destroy it: ask `valid` afterwards. False when it refused the hit, or has neither a hull nor an \
         `on_hit`.",
        |cx: Cx, id: BodyId, hit: Hit| Ok(cx.rules().sim().hit_body(id.0, hit.into())),
    );
}

fn read<T: Ret + 'static>(
    api: &mut Topic,
    name: &'static str,
    doc: &'static str,
    get: impl Fn(&Body) -> T + Send + Sync + 'static,
) {
    api.field(name, doc, move |cx: Cx, id: BodyId| Ok(get(cx.world().body(id.0).expect(CHECKED))));
}

fn change<T>(cx: Cx, id: BodyId, change: impl FnOnce(&mut Body) -> T) -> Checked<T> {
    Ok(cx.world_mut().change_body(id.0, change).expect(CHECKED))
}
