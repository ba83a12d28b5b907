//! Slots: giving, taking and using items. The engine commits each change before it tells the item's hooks.

use crate::{BikeId, Def, Event, Item, Sim, Stack};

impl Sim<'_> {
    /// Whether the item could be given without replacing anything.
    pub fn has_room(self, id: BikeId, item: &Def<Item>) -> bool {
        let slot = self.world().bike(id).slots[item.slot].clone();
        let fits = item.instant || slot.is_none_or(|stack| stack.item == *item && stack.count < item.stack);
        fits && self.hooks.can_gain(item, id)
    }

    /// Adds to a stack of the same item or replaces another, and selects its slot. Returns whether the bike gained any.
    pub fn give(self, id: BikeId, item: &Def<Item>, count: u32) -> bool {
        self.hooks.can_gain(item, id) && self.grant(id, item, count)
    }

    pub(crate) fn grant(self, id: BikeId, item: &Def<Item>, count: u32) -> bool {
        if item.instant {
            self.hooks.gained(item, id);
            return self.fire(id, item);
        }
        let (had, replaced) = {
            let mut world = self.world_mut();
            let bike = world.bike_mut(id);
            let had = bike.count(item);
            bike.selected = item.slot;
            let stack = Stack { item: item.clone(), count: (had + count).min(item.stack) };
            (had, bike.slots[item.slot].replace(stack).filter(|old| old.item != *item))
        };
        if let Some(old) = replaced {
            self.hooks.lost(&old.item, id);
        }
        if had == 0 {
            self.hooks.gained(item, id);
        }
        had < item.stack
    }

    /// Returns how many were taken.
    pub fn take(self, id: BikeId, item: &Def<Item>, count: u32) -> u32 {
        let (taken, left) = self.remove(id, item, count);
        if taken > 0 && left == 0 {
            self.hooks.lost(item, id);
        }
        taken
    }

    /// Uses the armed slot's item, as the fire button does. Returns whether one was spent.
    pub fn use_armed(self, id: BikeId) -> bool {
        let item = {
            let world = self.world();
            let bike = world.bike(id);
            let armed = bike.armed_slot().filter(|_| bike.is_active());
            armed.and_then(|slot| bike.slots[slot].as_ref()).map(|stack| stack.item.clone())
        };
        let Some(item) = item else { return false };
        let (_, left) = self.remove(id, &item, 1);
        let spent = self.fire(id, &item);
        let restored = !spent && {
            let mut world = self.world_mut();
            let stack = world.bike_mut(id).slots[item.slot].get_or_insert(Stack { item: item.clone(), count: 0 });
            let same = stack.item == item;
            if same {
                stack.count = (stack.count + 1).min(item.stack);
            }
            same
        };
        if left == 0 && !restored {
            self.hooks.lost(&item, id);
        }
        spent
    }

    fn fire(self, bike: BikeId, item: &Def<Item>) -> bool {
        let earlier = self.world().events.len();
        let Some(id) = self.world_mut().causes.next_use() else { return true };
        let spent = self.caused_by(Some(id), || self.hooks.use_item(item, bike));
        if spent {
            let mut world = self.world_mut();
            world.tally.entry(item.id().to_owned()).or_default().used += 1;
            // Listeners hear of the use before they hear what it caused.
            world.events.insert(earlier, Event::Use { bike, item: item.clone(), id }, None);
        }
        spent
    }

    /// Returns how many were removed and how many are left.
    fn remove(self, id: BikeId, item: &Def<Item>, count: u32) -> (u32, u32) {
        let mut world = self.world_mut();
        let bike = world.bike_mut(id);
        let had = bike.count(item);
        let left = had.saturating_sub(count);
        if had > 0 {
            bike.slots[item.slot] = (left > 0).then(|| Stack { item: item.clone(), count: left });
        }
        (had - left, left)
    }
}
