//! A modder's view into a running race: a console, each mod's state, and what its hooks cost.

use std::collections::BTreeSet;

use glam::Vec3;
use mlua::MultiValue;
use pitlane_sim::{BikeId, Data};

use super::race::Game;
use crate::api;
use crate::bind::Holder;
use crate::lua::{Cx, HOOK_BUDGET, HandleKind, HookProfile, show};

/// What a mod has cost since the profile was started.
#[derive(Clone, Debug)]
pub struct ModProfile {
    pub id: String,
    pub memory: usize,
    pub off: bool,
    /// The dearest first.
    pub hooks: Vec<HookProfile>,
}

impl Game {
    /// Runs a line in a mod's VM, between two ticks, and gives its values as text. `me` is the first seat's bike.
    pub fn console(&mut self, mod_id: &str, line: &str) -> Result<String, String> {
        self.console_as(self.first_seat(), mod_id, line)
    }

    /// The same, with any bike as `me`.
    pub fn console_as(&mut self, me: BikeId, mod_id: &str, line: &str) -> Result<String, String> {
        let host = self.scripts.host();
        let vm = host.vm_named(mod_id).ok_or_else(|| format!("`{mod_id}` is not loaded"))?;
        let compile = |form: &str| vm.compile("console.lua", &format!("local me = ...; {form}{line}"));
        let me = self.world().bike_ids().find(|id| *id == me).map(|me| HandleKind::Bike.handle(me.0));
        let chunk = compile("return ").or_else(|_| compile("")).map_err(|fault| fault.message)?;
        host.calls.next_period();
        let shown = host.budgeted(&vm, HOOK_BUDGET, || {
            let text = |value: &mlua::Value| {
                Cx::new(host, &vm)
                    .to_data("it", value)
                    .map_or_else(|_| value.type_name().to_owned(), |data| show(&data))
            };
            Ok(chunk.call::<MultiValue>(me)?.iter().map(text).collect::<Vec<_>>().join(", "))
        });
        self.scripts.sim().settle();
        shown.map_err(|fault| fault.message)
    }

    /// The ways to go on from the end of a console line, each as the whole line.
    pub fn completions(&self, line: &str) -> Vec<String> {
        let in_string = line.matches(['"', '\'']).count() % 2 == 1;
        let is_part = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c) || (in_string && c == '-');
        let (kept, word) = line.split_at(line.trim_end_matches(is_part).len());
        let mut names = BTreeSet::new();
        if in_string {
            names.extend(self.scripts.rules.registry.borrow().params.keys().cloned());
        } else {
            for (topic, member) in
                api::topics().iter().flat_map(|topic| topic.members.iter().map(move |member| (topic, member)))
            {
                let path = match topic.holder {
                    Holder::Handle(..) => member.path.strip_prefix("bike").map(|rest| format!("me{rest}")),
                    _ => Some(member.path.clone()).filter(|_| member.access != crate::bind::Access::Load),
                };
                names.extend(path.map(|path| path + if member.is_field { "" } else { "(" }));
            }
        }
        names.into_iter().filter(|name| name.starts_with(word)).map(|name| format!("{kept}{name}")).collect()
    }

    /// For each mod, its `state` and that of each bike, body and pickup, by name.
    pub fn states(&self) -> Vec<(String, Vec<(String, Data)>)> {
        self.scripts.states().into_iter().map(|(id, state)| (id, state.into_parts())).collect()
    }

    /// The events since the last call in words, each with its tick. They are noted only from a call that `goes_on`.
    pub fn latest_events(&self, goes_on: bool) -> Vec<(u64, String)> {
        let mut trace = self.scripts.rules.trace.borrow_mut();
        trace.take_if(|_| !goes_on);
        if goes_on { std::mem::take(&mut trace.get_or_insert_default().lines) } else { Vec::new() }
    }

    /// Where a bike's AI is steering to. A point that its driver has routed it to is known while `latest_events` goes on.
    pub fn aim_of(&self, bike: BikeId) -> Vec3 {
        let (world, trace) = (self.world(), self.scripts.rules.trace.borrow());
        let routed =
            trace.as_ref().and_then(|trace| trace.aims.get(&bike)).filter(|(tick, _)| tick.abs_diff(world.tick) < 2);
        routed.map_or_else(|| world.aim_of(world.bike(bike)), |(_, target)| *target)
    }

    /// Starts the profile afresh, or stops it. Timing is off otherwise, and never affects the race.
    pub fn set_profiling(&self, on: bool) {
        let calls = &self.scripts.host().calls;
        calls.profiling.set(on);
        calls.all.borrow().iter().for_each(|hook| _ = hook.profile.take());
    }

    pub fn is_profiling(&self) -> bool {
        self.scripts.host().calls.profiling.get()
    }

    pub fn profile(&self) -> Vec<ModProfile> {
        let host = self.scripts.host();
        let of_mod = |vm: std::rc::Rc<crate::lua::Vm>| {
            let all = host.calls.all.borrow();
            let own = all.iter().filter(|hook| hook.vm == vm.index);
            let hooks = own.map(|hook| HookProfile {
                label: hook.label.clone(),
                off: hook.off.get(),
                ..hook.profile.borrow().clone()
            });
            let mut hooks: Vec<HookProfile> = hooks.filter(|hook| hook.calls > 0 || hook.off).collect();
            hooks.sort_by_key(|hook| std::cmp::Reverse(hook.time));
            ModProfile { id: vm.source.id().to_owned(), memory: vm.lua.used_memory(), off: vm.off.get(), hooks }
        };
        host.vms().map(of_mod).collect()
    }
}
