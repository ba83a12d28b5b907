//! Answers the simulation's questions by calling the mods' hooks.

use std::cell::Ref;

use glam::Vec3;
use pitlane_sim::{
    Action, BikeId, BodyKind, Data, Def, Driver, Effect, Event, Hit, Hooks, Input, Item, Odds, PickupKind, Sim,
    Surface, Timer, seconds,
};

use super::definitions::{BikeQuestion, InputHook};
use super::drawing::Drawing;
use super::events::{PickupStep, Roll};
use super::records;
use super::registry::Registry;
use super::rulebook::Rulebook;
use super::unknown::unknown_id;
use crate::bind::Num;
use crate::bind::handle::{AnyPickup, BodyId, PickupId};
use crate::bind::hook::{Answer, Editable, Verdict};
use crate::lua::{Fault, Hook, Location, Stage};

/// Calls a definition's hook: `None` when it has none, and `Some(None)` when the hook failed or is off.
macro_rules! ask {
    ($rules:ident, $kind:ident[$def:expr].$hook:ident($($arg:expr),*)) => {
        $rules.defined().$kind[$def.index()].keys.$hook.as_ref().map(|hook| hook.call(&$rules.host, $(&$arg),*))
    };
}

/// Calls every listener for an event.
macro_rules! tell {
    ($rules:ident, $event:ident($($arg:expr),*)) => {
        for listener in &$rules.defined().listeners.$event {
            listener.call(&$rules.host, $(&$arg),*);
        }
    };
}

/// A hook that is asked for permission must say yes; silence and failure mean no.
fn said_yes(verdict: Option<Verdict>) -> bool {
    matches!(verdict, Some(Verdict(true)))
}

/// A hook that may object must say no; silence and failure let things go ahead.
fn said_no(answer: Option<Option<Answer>>) -> bool {
    matches!(answer, Some(Some(Answer(Some(false)))))
}

impl Rulebook {
    /// The race, with these mods as its rules. Only once it has started.
    pub(crate) fn sim(&self) -> Sim<'_> {
        Sim::new(self.host.world(), self)
    }

    fn defined(&self) -> Ref<'_, Registry> {
        self.registry.borrow()
    }

    /// Runs `on.draw`. The world and all state are read-only, and whatever else it changes is hidden from the race.
    pub(crate) fn draw(&self, bike: BikeId) -> Drawing {
        self.host.calls.next_period();
        self.host.viewer.set(bike.0);
        let before = self.host.stage.replace(Stage::Drawing);
        tell!(self, draw(bike));
        self.host.stage.set(before);
        for vm in self.host.vms().filter(|vm| !vm.end_drawing(&self.host)) {
            for listener in self.defined().listeners.draw.iter().filter(|listener| listener.0.vm == vm.index) {
                listener.0.off.set(true);
                let message =
                    "on.draw keeps more than 100000 values of its own. This hook is off until the next reload";
                self.blame(&listener.0, message.into());
            }
        }
        self.widget_counts.take();
        self.drawing.take()
    }

    /// After a reload: mods that are new to the race hear its start, and the others hear of the reload.
    pub(crate) fn welcome(&self, is_new: impl Fn(usize) -> bool) {
        self.renew_music();
        let listeners = &self.defined().listeners;
        for listener in listeners.start.iter().filter(|listener| is_new(listener.0.vm)) {
            listener.call(&self.host);
        }
        let bikes: Vec<BikeId> = self.sim().world().field().map(|bike| bike.id).collect();
        for bike in bikes {
            for listener in listeners.join.iter().filter(|listener| is_new(listener.0.vm)) {
                listener.call(&self.host, &bike);
            }
            let is_player = self.sim().world().bike(bike).is_player;
            for listener in listeners.seat.iter().filter(|listener| is_player && is_new(listener.0.vm)) {
                listener.call(&self.host, &bike);
            }
        }
        for listener in listeners.reload.iter().filter(|listener| !is_new(listener.0.vm)) {
            listener.call(&self.host);
        }
        self.sim().settle();
    }

    pub(crate) fn track_reloaded(&self) {
        tell!(self, track_reload());
        self.sim().settle();
    }

    fn ask_ai(&self, hook: Option<&BikeQuestion>, bike: BikeId) -> bool {
        let is_due = |hook: &&BikeQuestion| {
            let world = self.host.world().borrow();
            !world.bike(bike).is_waiting(hook.0.number, world.tick)
        };
        hook.filter(is_due).is_some_and(|hook| said_yes(hook.call(&self.host, &bike)))
    }

    fn edit_input(&self, hook: Option<&InputHook>, bike: BikeId, input: &mut Input) {
        let (Some(hook), Some(catalog)) = (hook, self.host.catalog.get()) else { return };
        let edited = Editable::new(records::Input::new(input, catalog));
        if let Some(Err(message)) =
            hook.call(&self.host, &bike, &edited).map(|()| edited.0.into_inner().apply(input, catalog))
        {
            self.blame(&hook.0, message);
        }
    }

    fn blame(&self, hook: &Hook, message: String) {
        self.host.report(hook.vm, Fault::new(Location::of(&hook.function), message), Some(&hook.label));
    }
}

impl Hooks for Rulebook {
    fn tick(&self) {
        tell!(self, tick(seconds(1)));
    }

    fn signal(&self, id: &str, data: &Data) {
        self.note_signal(id, data);
        for listener in self.defined().event_listeners.get(id).into_iter().flatten() {
            listener.call(&self.host, data);
        }
    }

    fn race_ended(&self) {
        tell!(self, race_end());
    }

    fn announce(&self, event: &Event) {
        self.note_event(event);
        match event {
            Event::Start => tell!(self, start()),
            Event::Join { bike } => {
                self.keeping_choices(*bike, || tell!(self, join(*bike)));
                if self.sim().world().bike(*bike).is_player {
                    self.seated(*bike);
                }
            }
            Event::RoundStart { round } => tell!(self, round_start(*round)),
            Event::Go => tell!(self, go()),
            Event::RoundEnd { winner } => tell!(self, round_end(*winner)),
            Event::Collect { bike, kind, item, .. } => tell!(self, collect(*bike, *kind, *item)),
            Event::Pickup { pickup, kind, phase, bike, reason } => {
                tell!(
                    self,
                    pickup(PickupStep {
                        pickup: AnyPickup(*pickup),
                        kind: kind.clone(),
                        phase: *phase,
                        bike: *bike,
                        reason: *reason
                    })
                )
            }
            Event::Refuse { bike, pickup, code } => tell!(self, refuse(*bike, AnyPickup(*pickup), *code)),
            Event::Use { bike, item, .. } => tell!(self, r#use(*bike, *item)),
            Event::Hit { bike, hit } => tell!(self, hit(*bike, hit.into())),
            Event::Ram { bike, by, speed } => tell!(self, ram(*bike, *by, *speed)),
            Event::Wreck { bike, by } => tell!(self, wreck(*bike, *by)),
            Event::Revive { bike } => tell!(self, revive(*bike)),
            Event::Rescue { bike, .. } => tell!(self, rescue(*bike)),
            Event::Lap { bike, lap } => tell!(self, lap(*bike, *lap)),
            Event::Finish { bike } => tell!(self, finish(*bike)),
            Event::Scrape { bike, speed, .. } => tell!(self, scrape(*bike, *speed)),
            Event::Affect { .. } | Event::Roll { .. } | Event::Pad { .. } | Event::Cue(_) => {}
        }
    }

    fn seated(&self, bike: BikeId) {
        tell!(self, seat(bike));
    }

    fn roll(&self, pool: &str, bike: Option<BikeId>, odds: &mut Odds) {
        let Some(items) = self.host.catalog.get().map(|catalog| &catalog.items) else { return };
        for listener in &self.defined().listeners.roll {
            let weights = odds.iter().map(|(item, weight)| (item.id().to_owned(), Num(*weight))).collect();
            let roll = Editable::new(Roll { pool: pool.to_owned(), bike, odds: weights });
            listener.call(&self.host, &roll);
            let weights = roll.0.into_inner().odds;
            match weights.keys().find(|id| items.get(id).is_none()) {
                Some(id) => self.blame(&listener.0, unknown_id("item", id, items.iter().map(Def::id))),
                None => {
                    *odds = items.iter().filter_map(|item| Some((item.clone(), weights.get(item.id())?.0))).collect()
                }
            }
        }
    }

    fn timer(&self, timer: &Def<Timer>, data: Data) {
        ask!(self, timers[timer].on_fire(data));
    }

    fn ride(&self, surface: &Def<Surface>, bike: BikeId) {
        ask!(self, surfaces[surface].on_ride(bike));
    }

    fn use_item(&self, item: &Def<Item>, bike: BikeId) -> bool {
        !said_no(ask!(self, items[item].on_use(bike)))
    }

    fn wants_to_fire(&self, item: &Def<Item>, bike: BikeId) -> bool {
        self.ask_ai(self.defined().items[item.index()].keys.ai.as_ref(), bike)
    }

    fn can_gain(&self, item: &Def<Item>, bike: BikeId) -> bool {
        ask!(self, items[item].can_gain(bike)).is_none_or(said_yes)
    }

    fn gained(&self, item: &Def<Item>, bike: BikeId) {
        ask!(self, items[item].on_gain(bike));
    }

    fn lost(&self, item: &Def<Item>, bike: BikeId) {
        ask!(self, items[item].on_lose(bike));
    }

    fn can_collect(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32) -> bool {
        ask!(self, pickups[kind].can_collect(bike, PickupId(pickup))).is_none_or(said_yes)
    }

    fn room(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32) -> u32 {
        ask!(self, pickups[kind].room(bike, PickupId(pickup))).map_or(u32::MAX, |room| room.map_or(0, |room| room.0))
    }

    fn collected(&self, kind: &Def<PickupKind>, bike: BikeId, pickup: u32, count: u32) {
        ask!(self, pickups[kind].on_collect(bike, PickupId(pickup), count));
    }

    fn body_tick(&self, kind: &Def<BodyKind>, body: u32) {
        ask!(self, bodies[kind].on_tick(BodyId(body), seconds(1)));
    }

    fn body_touch(&self, kind: &Def<BodyKind>, body: u32, bike: BikeId) {
        ask!(self, bodies[kind].on_touch(BodyId(body), bike));
    }

    fn body_bounce(&self, kind: &Def<BodyKind>, body: u32, normal: Vec3) {
        ask!(self, bodies[kind].on_bounce(BodyId(body), normal));
    }

    fn body_expire(&self, kind: &Def<BodyKind>, body: u32) {
        ask!(self, bodies[kind].on_expire(BodyId(body)));
    }

    fn body_crowded_out(&self, kind: &Def<BodyKind>, by: pitlane_sim::Owner) {
        let message = format!(
            "too many solid bodies are moving in a heap, so the newest `{}` was removed; is one spawned in every tick?",
            kind.id()
        );
        if let Some(vm) = self.host.vms().find(|vm| vm.owner == by) {
            let origin = self.defined().bodies[kind.index()].origin.clone().filter(|it| it.mod_id == vm.source.id());
            self.host.report(vm.index, crate::lua::Fault::new(origin, message), None);
        }
    }

    fn feels_bodies(&self, kind: &Def<BodyKind>) -> bool {
        let is_on = |hook: &Hook| !hook.off.get() && self.host.vm(hook.vm).is_some_and(|vm| !vm.off.get());
        self.defined().bodies[kind.index()].keys.on_touch_body.as_ref().is_some_and(|hook| is_on(&hook.0))
    }

    fn body_touch_body(&self, kind: &Def<BodyKind>, body: u32, other: u32) {
        ask!(self, bodies[kind].on_touch_body(BodyId(body), BodyId(other)));
    }

    fn filter_body_hit(&self, kind: &Def<BodyKind>, body: u32, hit: &mut Hit) -> bool {
        let edited = Editable::new(records::Hit::from(&*hit));
        let refused = said_no(ask!(self, bodies[kind].on_hit(BodyId(body), edited)));
        *hit = edited.0.into_inner().into();
        !refused
    }

    fn body_destroyed(&self, kind: &Def<BodyKind>, body: u32, hit: &Hit) {
        ask!(self, bodies[kind].on_destroy(BodyId(body), hit.into()));
    }

    fn filter_hit(&self, effect: &Def<Effect>, bike: BikeId, hit: &mut Hit) -> bool {
        let edited = Editable::new(records::Hit::from(&*hit));
        let refused = said_no(ask!(self, effects[effect].on_hit(bike, edited)));
        *hit = edited.0.into_inner().into();
        !refused
    }

    fn filter_input(&self, effect: &Def<Effect>, bike: BikeId, input: &mut Input) {
        self.edit_input(self.defined().effects[effect.index()].keys.on_input.as_ref(), bike, input);
    }

    fn effect_expired(&self, effect: &Def<Effect>, bike: BikeId) {
        ask!(self, effects[effect].on_expire(bike));
    }

    fn drive(&self, driver: &Def<Driver>, bike: BikeId, input: &mut Input) {
        self.edit_input(self.defined().drivers[driver.index()].keys.drive.as_ref(), bike, input);
    }

    fn wants_to_hold(&self, action: &Def<Action>, bike: BikeId) -> bool {
        self.ask_ai(self.defined().actions[action.index()].keys.ai.as_ref(), bike)
    }

    fn pressed(&self, action: &Def<Action>, bike: BikeId, value: Option<String>) {
        ask!(self, actions[action].on_press(bike, value));
    }
}
