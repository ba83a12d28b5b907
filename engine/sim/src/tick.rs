//! One tick, stage by stage. Scripts hear each stage's events before the next begins.

use std::cell::{Ref, RefCell, RefMut};

use crate::queue::News;
use crate::{BikeId, Control, Event, Hooks, Input, MAX_ACTIONS, Phase, World};

/// A world and the scripts that rule it. Hooks may call back into any method, so none holds a borrow across a hook.
#[derive(Clone, Copy)]
pub struct Sim<'a> {
    world: &'a RefCell<World>,
    pub(crate) hooks: &'a dyn Hooks,
}

impl<'a> Sim<'a> {
    pub fn new(world: &'a RefCell<World>, hooks: &'a dyn Hooks) -> Self {
        Self { world, hooks }
    }

    pub fn world(self) -> Ref<'a, World> {
        self.world.borrow()
    }

    pub fn world_mut(self) -> RefMut<'a, World> {
        self.world.borrow_mut()
    }

    /// Completes a new world: scripts hear of the field and the first round, and the pickups appear.
    pub fn start(self) {
        self.world_mut().place_pickups(|_| true);
        self.settle();
        self.renew_pickups();
        self.settle();
    }

    /// `controls` has an entry for each bike, by id; bikes beyond its end drive themselves.
    pub fn tick(self, controls: &[Control]) {
        let bikes = || self.world().bike_ids();
        {
            let world = &mut *self.world_mut();
            world.tick += 1;
            world.accounts.ease(world.tick);
            world.race.elapsed += u64::from(world.race.phase == Phase::Running);
        }
        let held: Vec<u64> = self.world().bikes.iter().map(|bike| bike.input.actions).collect();
        bikes().for_each(|id| self.read_input(id, controls.get(id.index()).unwrap_or(&Control::Auto)));
        {
            let mut world = self.world_mut();
            world.move_bikes();
            world.track_progress();
            world.rank();
        }
        self.ride_surfaces();
        self.settle();
        // After the move, so that what a bike fires starts from where the bike is drawn.
        bikes().for_each(|id| self.press_buttons(id, held.get(id.index()).copied().unwrap_or(0)));
        self.renew_pickups();
        self.collect_pickups();
        self.settle();
        self.step_bodies();
        self.fire_timers();
        self.settle();
        self.hooks.tick();
        bikes().for_each(|id| self.expire_effects(id));
        self.world_mut().revive_due();
        self.settle();
        self.world_mut().advance_phase();
        self.settle();
        self.world_mut().sweep_removed_bodies();
    }

    /// Tells the scripts of every queued event in order, including those that their listeners cause.
    pub fn settle(self) {
        loop {
            let Some((news, account)) = self.world_mut().events.hear_next() else { return };
            match news {
                News::Event(event) => {
                    let cause = if let Event::Use { id, .. } = event { Some(id) } else { None };
                    self.brought_about(cause, account, || self.hooks.announce(&event));
                }
                News::Signal(signal) => {
                    self.brought_about(signal.2, account, || self.hooks.signal(&signal.0, &signal.1))
                }
                News::RaceEnd => self.brought_about(None, account, || self.hooks.race_ended()),
            }
        }
    }

    /// The input that the AI would give a bike in the next tick. The hooks that it asks may change their mods' state.
    pub fn suggest(self, id: BikeId) -> Input {
        let held = self.world().bike(id).input.clone();
        let input = self.decide(id, &Control::Auto);
        self.world_mut().bike_mut(id).input = held;
        input
    }

    /// A rough tick for a game that only guesses: bikes move, on the input that they are given or last had, and no script runs.
    pub fn coast(self, controls: &[Control]) {
        let world = &mut *self.world_mut();
        world.tick += 1;
        world.race.elapsed += u64::from(world.race.phase == Phase::Running);
        let may_drive = world.race.phase != Phase::Freeze;
        for (bike, control) in world.bikes.iter_mut().zip(controls) {
            if let Control::Manual(input) = control
                && may_drive
                && bike.is_active()
                && bike.finish_time.is_none()
            {
                bike.input = input.clone();
            }
        }
        world.move_bikes();
        world.bike_ids().for_each(|id| _ = world.follow_road(id));
        world.each_awake_body(|body| {
            (body.previous, body.position) = (body.position, body.position + body.velocity * crate::DT);
        });
    }

    fn read_input(self, id: BikeId, control: &Control) {
        let mut input = self.decide(id, control);
        for running in self.effects_of(id) {
            self.caused_by(running.cause, || self.hooks.filter_input(&running.effect, id, &mut input));
        }
        self.world_mut().bike_mut(id).input = input;
    }

    /// What the rider does, before any effect has had its say.
    fn decide(self, id: BikeId, control: &Control) -> Input {
        let (active, finished, frozen) = {
            let world = self.world();
            (
                world.bike(id).is_active() && !world.is_held(id),
                world.bike(id).finish_time.is_some(),
                world.race.phase == Phase::Freeze,
            )
        };
        let mut input = match control {
            _ if !active => Input::default(),
            Control::Manual(input) | Control::Assisted(input) if !finished => {
                // A replay of a race with other mods may hold down actions that this one lacks.
                let defined = u64::MAX.unbounded_shr((MAX_ACTIONS - self.world().catalog.actions.len()) as u32);
                Input { actions: input.actions & defined, ..input.clone() }
            }
            _ if frozen => Input::default(),
            _ => {
                let (mut input, driver) = {
                    let world = self.world();
                    (world.pilot(world.bike(id)), world.bike(id).driver.clone())
                };
                self.hooks.drive(&driver, id, &mut input);
                input
            }
        };
        self.world_mut().bike_mut(id).revs = input.throttle;
        if frozen {
            input = self.while_frozen(input);
        } else if active && !finished && !matches!(control, Control::Manual(_)) {
            let before = std::mem::replace(&mut self.world_mut().bike_mut(id).input, input.clone());
            self.decide_firing(id, &before, &mut input);
        }
        input
    }

    /// In a freeze a rider can only select a slot and use the actions that are meant for it.
    fn while_frozen(self, input: Input) -> Input {
        let world = self.world();
        let allowed = || world.catalog.actions.iter().filter(|action| action.while_frozen);
        Input {
            select: input.select,
            actions: input.actions & allowed().fold(0, |bits, action| bits | 1 << action.index()),
            command: input.command.filter(|command| allowed().any(|action| action.id() == command.action)),
            ..Input::default()
        }
    }

    /// Asks the held items and the actions whether the AI would use them now.
    fn decide_firing(self, id: BikeId, before: &Input, input: &mut Input) {
        let (slots, catalog) = (self.world().bike(id).slots.clone(), self.world().catalog.clone());
        let now = self.world().tick;
        let mut asked = slots.iter().flatten().filter(|it| now.is_multiple_of(it.item.extras().ai_interval.max(1)));
        if let Some(stack) = asked.find(|stack| self.hooks.wants_to_fire(&stack.item, id)) {
            (input.select, input.fire) = (Some(stack.item.slot), true);
        }
        for action in catalog.actions.iter() {
            let is_down = match now.is_multiple_of(action.ai_interval) {
                true => self.hooks.wants_to_hold(action, id),
                false => action.extras().is_held_by_ai && before.holds(action.index()),
            };
            input.actions |= u64::from(is_down) << action.index();
        }
    }

    fn press_buttons(self, id: BikeId, held_before: u64) {
        let input = self.world().bike(id).input.clone();
        if let Some(slot) = input.select {
            self.world_mut().bike_mut(id).select(slot);
        }
        if input.fire {
            self.use_armed(id);
        }
        let pressed = input.actions & !held_before;
        if pressed != 0 || input.command.is_some() {
            let catalog = self.world().catalog.clone();
            for action in catalog.actions.iter().filter(|action| pressed >> action.index() & 1 == 1) {
                self.hooks.pressed(action, id, None);
            }
            if let Some((action, command)) = input.command.and_then(|c| Some((catalog.actions.get(&c.action)?, c))) {
                self.hooks.pressed(action, id, command.value);
            }
        }
    }
}
