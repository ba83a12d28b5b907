//! A body's handle.

use glam::Vec3;
use pitlane_sim::{Body, Entity, seconds};

use crate::bind::Access::Write;
use crate::bind::handle::BodyId;
use crate::bind::{Holder, Ret, Topic};
use crate::lua::{Checked, Cx, HandleKind};

const CHECKED: &str = "the handle was checked";

pub(super) fn topic() -> Topic {
    let doc = "Something thrown, dropped or flying, from `world.spawn`. Once it is gone, only `id` and `valid` work.";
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
    api.function(Write, "set_velocity(velocity)", "Sets its velocity.", |cx: Cx, id: BodyId, velocity: Vec3| {
        change(cx, id, |body| body.set_velocity(velocity))
    });
    api.function(
        Write,
        "set_position(position)",
        "Moves it, touching nothing on the way.",
        |cx: Cx, id: BodyId, to: Vec3| change(cx, id, |body| body.set_position(to)),
    );
    api.function(Write, "remove()", "Removes it. None of its hooks runs again.", |cx: Cx, id: BodyId| {
        cx.world_mut().remove_body(id.0);
        Ok(())
    });
    api
}

fn read<T: Ret + 'static>(api: &mut Topic, name: &'static str, doc: &'static str, get: fn(&Body) -> T) {
    api.field(name, doc, move |cx: Cx, id: BodyId| Ok(get(cx.world().body(id.0).expect(CHECKED))));
}

fn change(cx: Cx, id: BodyId, change: impl FnOnce(&mut Body)) -> Checked<()> {
    change(cx.world_mut().body_mut(id.0).expect(CHECKED));
    Ok(())
}
