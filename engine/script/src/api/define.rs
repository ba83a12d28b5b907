//! `define` and `patch`, and the events of the mods' own.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;

use mlua::{Table, Value};
use pitlane_files::did_you_mean;
use pitlane_mods::BASE;
use pitlane_sim::{Data, MAX_ACTIONS};
use pitlane_track::owner_of;

use super::definitions::*;
use super::registry::{Defined, Kind, Registry};
use super::unknown::unknown_id;
use crate::bind::{Access, Arg, Holder, Topic, Ty, Typed};
use crate::lua::mentions::function_uses;
use crate::lua::{Checked, Cx, Fault, FaultKind, Location};

pub(super) fn topics() -> (Topic, Topic) {
    let mut define = Topic::new(
        "define",
        Holder::Table,
        "Makes definitions, while the mod loads. Each returns its id, \"mod:name\". Definitions of different kinds may \
         share a name, and then share their params.",
    );
    let mut patch = Topic::new(
        "patch",
        Holder::Table,
        "Changes a dependency's definition, while the mod loads. `params`, `look` and the tables of a theme \
         merge key by key, and any list or other value is replaced. A patched hook can \
         call the one that it replaces with `replaced(...)`.",
    );
    macro_rules! kinds {
        ($($name:literal $kind:ident $what:literal,)*) => {$(
            define.function(Access::Load, concat!($name, "(name, def)"), concat!("Defines ", $what, "."), define_one::<$kind>);
            patch.function(Access::Load, concat!($name, "(id, changes)"), concat!("Changes ", $what, "."), patch_one::<$kind>);
        )*};
    }
    kinds! {
        "item" ItemDef "an item",
        "pickup" PickupDef "a kind of pickup",
        "body" BodyDef "a kind of body",
        "effect" EffectDef "an effect",
        "driver" DriverDef "an AI driver",
        "bike" BikeDef "a class of bike",
        "mode" ModeDef "a game mode",
        "stat" StatDef "a stat",
        "action" ActionDef "a button",
        "timer" TimerDef "a named timer",
        "setting" SettingDef "an option",
        "surface" SurfaceDef "what a stretch of road can be made of",
        "theme" ThemeDef "a world for tracks to lie in",
    }
    define.function(
        Access::Load,
        "event(name)",
        "Defines an event of the mod's own, for `world.emit` and `on.event`.",
        event,
    );
    (define, patch)
}

/// A definition's table, read only once its id is known.
struct Unread<K>(Table, PhantomData<K>);

impl<K: Typed> Typed for Unread<K> {
    fn ty() -> Ty {
        K::ty()
    }
}

impl<K: Typed> Arg for Unread<K> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        Ok(Self(Table::from_lua(cx, value)?, PhantomData))
    }
}

/// Looking for a name takes time in step with the number of definitions.
const DEFINITION_COST: usize = 1000;

fn own_id(cx: Cx, name: &str) -> Checked<String> {
    if name.is_empty() || name.len() > 64 || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        return Err(format!("`{name}` is not a name; use letters, digits, `_` and `-`, without the mod's id").into());
    }
    Ok(format!("{}:{name}", cx.vm.source.id()))
}

fn event(cx: Cx, name: String) -> Checked<String> {
    cx.charge(DEFINITION_COST);
    let (id, rules) = (own_id(cx, &name)?, cx.rules());
    let mut registry = rules.registry.borrow_mut();
    registry.params.entry(id.clone()).or_default();
    if registry.events.insert(id.clone()) { Ok(id) } else { Err(format!("the event `{id}` is already defined").into()) }
}

/// Adds `on.event`. The id is looked up when the mod has loaded.
pub(super) fn with_own_events(mut on: Topic) -> Topic {
    let doc = "When any mod has emitted that event, with this listener's own copy of the data. Another mod's event needs that \
               mod in `depends` or `optional`.";
    on.function(
        Access::Load,
        "event(id, listener, only)",
        doc,
        |cx: Cx, id: String, listener: EventHook, only: Option<super::events::Only>| {
            only.into_iter().try_for_each(|only| only.restrict(cx, &listener.0))?;
            let (rules, source) = (cx.rules(), &cx.vm.source);
            if let Some((owner, _)) =
                id.split_once(':').filter(|(it, _)| *it != source.id() && !source.manifest().may_use(it))
            {
                return Err(format!("to listen to `{id}`, add `{owner}` to `depends` or `optional` in mod.json").into());
            }
            let mut registry = rules.registry.borrow_mut();
            registry.unchecked.push((Reference::Event(id.clone()), Location::running(cx.lua())));
            registry.event_listeners.entry(id).or_default().push(listener);
            Ok(())
        },
    );
    on
}

fn define_one<K: Kind>(cx: Cx, name: String, table: Unread<K>) -> Checked<String> {
    cx.charge(DEFINITION_COST);
    let rules = cx.rules();
    let id = own_id(cx, &name)?;
    let mut keys = K::from_lua(Cx { reading: &(&id, ""), ..cx }, &Value::Table(table.0)).map_err(|e| e.within(&id))?;
    keys.check().map_err(|e| e.within(&id))?;
    let (params, origin) = (keys.take_params(), Location::running(cx.lua()));

    let registry = &mut *rules.registry.borrow_mut();
    if let Some(first) = K::all(registry).iter().find(|defined| defined.id == id) {
        let place = first.origin.as_ref().map_or_else(String::new, |at| format!(" at {}:{}", at.file, at.line));
        return Err(format!("the {} `{id}` is already defined{place}; use patch.{0} to change it", K::NAME).into());
    } else if K::NAME == ActionDef::NAME && registry.actions.len() >= MAX_ACTIONS {
        return Err(too_many_actions(cx, registry).into());
    }
    let shared = Rc::make_mut(registry.params.entry(id.clone()).or_default());
    if let Some(key) = params.keys().find(|key| shared.get(*key).is_some_and(|value| *value != params[*key])) {
        return Err(format!("another definition named `{id}` gives the param `{key}` a different value").into());
    }
    shared.extend(params);
    registry.unchecked.extend(keys.references().into_iter().map(|reference| (reference, origin.clone())));
    K::all_mut(registry).push(Defined { id: id.clone(), keys: Rc::new(keys), origin });
    super::globals::refresh_params_of(cx, &id, &registry.params[&id])?;
    Ok(id)
}

/// Actions are the bits of one number, so all mods share them. The mod that has the most is the one to go.
fn too_many_actions(cx: Cx, registry: &Registry) -> Fault {
    let count = |index: &usize| {
        registry.actions.iter().filter(|action| owner_of(&action.id) == cx.host.mods[*index].id()).count()
    };
    let greediest = (0..=cx.vm.index).max_by_key(count).filter(|index| *index != cx.vm.index);
    let fault = Fault::new(
        None,
        format!("the mods together are over the limit of {MAX_ACTIONS} actions, and this one has the most"),
    );
    Fault { kind: greediest.map_or(FaultKind::Ordinary, FaultKind::CrowdedOut), ..fault }
}

fn patch_one<K: Kind>(cx: Cx, id: String, table: Unread<K>) -> Checked<()> {
    cx.charge(DEFINITION_COST);
    let rules = cx.rules();
    let owner = id.split_once(':').map_or("", |(owner, _)| owner);
    let manifest = cx.vm.source.manifest();
    let found = {
        let registry = rules.registry.borrow();
        let all = K::all(&registry);
        let index = all.iter().position(|defined| defined.id == id);
        index
            .map(|index| (index, all[index].keys.clone()))
            .ok_or_else(|| unknown_id(K::NAME, &id, all.iter().map(|d| &d.id)))
    };
    if manifest.optional.contains_key(owner) && cx.host.vm_named(owner).is_none() {
        return Ok(());
    } else if !(owner.is_empty() || owner == BASE || owner == manifest.id || manifest.may_use(owner)) {
        let advice = format!("to patch `{id}`, list `{owner}` in `depends` or `optional` in mod.json");
        return Err(found.err().map_or(advice.clone(), |unknown| format!("{unknown} ({advice})")).into());
    }
    let (index, old) = found?;
    let changes = Value::Table(table.0.clone());
    let mut keys = old.patched(Cx { reading: &(&id, ""), ..cx }, &changes).map_err(|e| e.within(&id))?;
    keys.check().map_err(|e| e.within(&id))?;
    let (params, origin) = (keys.take_params(), Location::running(cx.lua()));

    check_types(&id, &params, &rules.registry.borrow().params.get(&id).cloned().unwrap_or_default())?;
    let mut changed: BTreeMap<String, Value> = table.0.pairs().flatten().collect();
    changed.remove("params");
    let names = changed.into_iter().map(|(key, value)| (format!("`{key}` of the {} `{id}`", K::NAME), value));
    let of_params = params.keys().map(|key| (format!("the param `{key}` of `{id}`"), Value::Nil));
    let mut warnings = claim(cx, names.chain(of_params));

    let registry = &mut *rules.registry.borrow_mut();
    let shared = Rc::make_mut(registry.params.entry(id.clone()).or_default());
    warnings.extend(unknown_params(&id, &params, shared));
    shared.extend(params);
    let known = old.references();
    let mentioned = keys.references().into_iter().filter(|reference| !known.contains(reference));
    registry.unchecked.extend(mentioned.map(|reference| (reference, origin.clone())));
    registry.patches.insert((manifest.id.clone(), format!("{} {id}", K::NAME)));
    K::all_mut(registry)[index].keys = Rc::new(keys);
    for message in warnings {
        cx.host.journal.borrow_mut().warn(cx.host.describe(cx.vm.index, Fault::new(origin.clone(), message)));
    }
    super::globals::refresh_params_of(cx, &id, &registry.params[&id])
}

/// Notes that this mod patches these things, with a warning for each that an unrelated mod patched before,
/// unless its new value is a hook that calls the earlier one.
fn claim(cx: Cx, things: impl Iterator<Item = (String, Value)>) -> Vec<String> {
    let rules = cx.rules();
    let mut registry = rules.registry.borrow_mut();
    let me = cx.vm.source.id();
    let warning = |(thing, value): (String, Value)| {
        let earlier = cx.host.mods[registry.patched_by.insert(thing.clone(), cx.vm.index)?].id();
        (!builds_on(cx, cx.vm.index, earlier) && !calls_replaced(cx, &value))
            .then(|| format!("`{earlier}` and `{me}` both patch {thing}; `{me}` loads later and wins"))
    };
    things.filter_map(warning).collect()
}

fn calls_replaced(cx: Cx, value: &Value) -> bool {
    let Some(at) = value.as_function().and_then(Location::of) else { return false };
    let text = cx.host.vm_named(&at.mod_id).and_then(|vm| vm.source.text(&at.file)).unwrap_or_default();
    cx.charge(text.len());
    function_uses(&text, at.line as usize, "replaced")
}

/// Whether a mod is `other`, or depends on it through any chain.
fn builds_on(cx: Cx, index: usize, other: &str) -> bool {
    let mut related = vec![&cx.host.mods[index]];
    for earlier in cx.host.mods[..index].iter().rev() {
        if related.iter().any(|source| source.manifest().may_use(earlier.id())) {
            related.push(earlier);
        }
    }
    related.iter().any(|source| source.id() == other)
}

fn unknown_params(id: &str, patched: &Params, known: &Params) -> Vec<String> {
    let unknown = patched.keys().filter(|key| !known.contains_key(*key));
    unknown
        .map(|key| {
            format!("`{id}` had no param `{key}`, so its own hooks ignore it{}", did_you_mean(key, known.keys()))
        })
        .collect()
}

/// A param of the wrong type would fail later, in its owner's code and with its owner blamed.
fn check_types(id: &str, patched: &Params, known: &Params) -> Result<(), String> {
    let kind = |data: &Data| match data {
        Data::Number(x) if x.is_nan() => "NaN",
        Data::Number(_) => "a number",
        Data::Text(_) => "a string",
        Data::Bool(_) => "true or false",
        Data::Vector(_) => "a vector",
        _ => "a table",
    };
    let mut pairs = patched.iter().filter_map(|(key, new)| Some((key, kind(known.get(key)?), kind(new))));
    pairs
        .find(|(_, old, new)| old != new)
        .map_or(Ok(()), |(key, old, new)| Err(format!("{id}: param `{key}`: expected {old}, got {new}")))
}
