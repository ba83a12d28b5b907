//! A pickup's handle.

use pitlane_sim::{BikeId, Entity, Pickup};

use crate::bind::handle::PickupId;
use crate::bind::{Access, Holder, Ret, Topic};
use crate::lua::{Cx, HandleKind};

pub(super) fn topic() -> Topic {
    let mut api =
        Topic::new("Pickup", Holder::Handle(HandleKind::Pickup, "pickup"), "A box, a pod or a drop in the world.");
    super::identity::add_identity(&mut api);
    read(&mut api, "kind", "The id of its definition.", |pickup| pickup.kind.clone());
    read(&mut api, "position", "Its centre.", |pickup| pickup.position);
    read(&mut api, "item", "The id of the item that it holds.", |pickup| pickup.item.clone());
    read(&mut api, "active", "False from when it is taken until it is back.", Pickup::is_active);
    read(&mut api, "phase", "Where it is in its life.", |pickup| pickup.phase);
    read(&mut api, "count", "How many of its thing are left in it.", |pickup| pickup.count);
    read(&mut api, "owner", "The only bike that may take it, if it is personal.", |pickup| pickup.owner);
    read(&mut api, "collector", "The bike that it is reserved for or flying to.", |pickup| pickup.collector);
    api.function(
        Access::Write,
        "release(bike)",
        "Lets a deferred pickup be taken, now or once it has settled: by anyone, or only by `bike`, which becomes its \
         owner and to which it flies from any distance. False when it was released before, or is another bike's.",
        |cx: Cx, id: PickupId, bike: Option<BikeId>| Ok(cx.world_mut().release(id.0, bike)),
    );
    api.field("state", "This mod's lasting data for this pickup.", |cx: Cx, id: PickupId| {
        cx.state_of(Entity::Pickup(id.0))
    });
    api.function(Access::Write, "remove()", "Removes it for good.", |cx: Cx, id: PickupId| {
        cx.world_mut().remove_pickup(id.0);
        Ok(())
    });
    api
}

fn read<T: Ret + 'static>(
    api: &mut Topic,
    name: &'static str,
    doc: &'static str,
    get: impl Fn(&Pickup) -> T + Send + Sync + 'static,
) {
    api.field(name, doc, move |cx: Cx, id: PickupId| Ok(get(cx.world().pickup(id.0).expect("the handle was checked"))));
}
