//! What all handles have.

use pitlane_sim::Entity;

use crate::bind::Topic;
use crate::lua::Cx;

/// The two fields that work on any handle, even a dead one.
pub(super) fn add_identity(topic: &mut Topic) {
    topic.field(
        "id",
        "Its number. Only that of an added bike can be used again: see `world.add_bike`.",
        |_: Cx, this: Entity| Ok(this.id()),
    );
    topic.field("valid", "Whether it still exists.", |cx: Cx, this: Entity| {
        let world = cx.world();
        Ok(world.exists(this) && !matches!(this, Entity::Bike(id) if world.bike(id).is_removed()))
    });
}
