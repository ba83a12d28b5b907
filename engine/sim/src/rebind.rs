//! Moves a running world onto reloaded definitions.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{Catalog, Def, Defs, SLOTS, World};

/// Collects the ids that the world used and the new catalog lacks.
#[derive(Default)]
struct Gone(BTreeSet<String>);

impl Gone {
    /// Swaps `def` for its successor, and returns whether there is one.
    fn renew<T>(&mut self, def: &mut Def<T>, defs: &Defs<T>) -> bool {
        match defs.get(def.id()) {
            Some(new) => *def = new.clone(),
            None => _ = self.0.insert(def.id().to_owned()),
        }
        defs.get(def.id()).is_some()
    }

    fn renew_or_first<T>(&mut self, def: &mut Def<T>, defs: &Defs<T>) {
        if !self.renew(def, defs) {
            *def = defs[0].clone();
        }
    }
}

impl World {
    /// Everything carries over by id. Returns the ids whose definitions are gone and whose things were removed.
    pub fn rebind(&mut self, catalog: Arc<Catalog>) -> Vec<String> {
        let mut gone = Gone::default();
        gone.renew_or_first(&mut self.race.mode, &catalog.modes);
        for bike in &mut self.bikes {
            let mut class = bike.class.clone();
            gone.renew_or_first(&mut class, &catalog.classes);
            bike.set_class(class);
            gone.renew_or_first(&mut bike.driver, &catalog.drivers);
            bike.effects.retain_mut(|running| gone.renew(&mut running.effect, &catalog.effects));
            bike.sort_effects();
            bike.surface = bike.surface.take().and_then(|surface| catalog.surfaces().get(surface.id()).cloned());

            let renumbered = self.catalog.actions.iter().filter(|action| bike.input.holds(action.index()));
            let held = renumbered.filter_map(|action| catalog.actions.get(action.id()));
            bike.input.actions = held.fold(0, |bits, action| bits | 1 << action.index());

            let stacks = std::mem::replace(&mut bike.slots, [const { None }; SLOTS]);
            for mut stack in stacks.into_iter().flatten() {
                if gone.renew(&mut stack.item, &catalog.items) {
                    stack.count = stack.count.min(stack.item.stack);
                    let slot = stack.item.slot;
                    bike.slots[slot] = Some(stack);
                }
            }
        }
        self.retain_bodies(|body| gone.renew(&mut body.kind, &catalog.bodies));
        self.retain_timers(|running| gone.renew(&mut running.timer, &catalog.timers));
        gone.0.extend(self.rebind_pickups(&catalog));
        self.settings.retain(|id, value| catalog.settings.get(id).is_some_and(|setting| setting.check(value).is_ok()));
        let before = std::mem::replace(&mut self.catalog, catalog);
        self.place_pickups(|kind| before.pickups.get(kind.id()).is_none_or(|old| old.scatter != kind.scatter));
        let was_placed =
            |kind: &Def<crate::BodyKind>| before.bodies.get(kind.id()).is_some_and(|old| old.extras().fields.is_some());
        self.place_bodies(|kind| was_placed(kind) != kind.extras().fields.is_some());
        gone.0.into_iter().collect()
    }
}
