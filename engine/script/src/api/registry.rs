//! What the mods have defined and patched so far, and the catalog that the simulation gets from it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::Value;
use pitlane_sim::theme::{Coat, Theme};
use pitlane_sim::{self as sim, Catalog, Data, Def, Defs, ENGINE_STATS};
use pitlane_track::{bare_name, owner_of};

use super::definitions::*;
use super::events::Listeners;
use super::unknown::unknown_id;
use crate::bind::{Arg, Ret, Ty, Typed};
use crate::lua::{Checked, Cx, Fault, Host, Location, Slot, Stack};

/// Where one kind of definition is kept.
pub(crate) trait Kind: Definition {
    const NAME: &str;

    fn all(registry: &Registry) -> &Vec<Defined<Self>>;
    fn all_mut(registry: &mut Registry) -> &mut Vec<Defined<Self>>;
    fn take_params(&mut self) -> Params;
}

/// One definition, with all patches so far.
#[derive(Clone)]
pub(crate) struct Defined<K> {
    pub(crate) id: String,
    pub(crate) keys: Rc<K>,
    /// Where it was first defined.
    pub(crate) origin: Option<Location>,
}

macro_rules! kind {
    ($field:ident, $name:literal, $kind:ident) => {
        impl Kind for $kind {
            const NAME: &str = $name;

            fn all(registry: &Registry) -> &Vec<Defined<Self>> {
                &registry.$field
            }

            fn all_mut(registry: &mut Registry) -> &mut Vec<Defined<Self>> {
                &mut registry.$field
            }

            fn take_params(&mut self) -> Params {
                self.params.take().unwrap_or_default()
            }
        }
    };
}

kind!(themes, "theme", ThemeDef);
kind!(surfaces, "surface", SurfaceDef);

macro_rules! kinds {
    ($($field:ident: $name:literal, $kind:ident, $spec:ident;)*) => {
        #[derive(Clone, Default)]
        pub(crate) struct Registry {
            $(pub(crate) $field: Vec<Defined<$kind>>,)*
            pub(crate) themes: Vec<Defined<ThemeDef>>,
            pub(crate) surfaces: Vec<Defined<SurfaceDef>>,
            /// By id. Definitions of different kinds may share a name, and then share its params.
            pub(crate) params: BTreeMap<String, Rc<Params>>,
            /// Which mod last patched each key of each definition.
            pub(crate) patched_by: BTreeMap<String, usize>,
            /// Each mod's id with each definition that it patches.
            pub(crate) patches: BTreeSet<(String, String)>,
            pub(crate) listeners: Listeners,
            /// The ids of the mods' own events, and the listeners for each.
            pub(crate) events: BTreeSet<String>,
            pub(crate) event_listeners: BTreeMap<String, Vec<EventHook>>,
            /// The ids that have been mentioned and not looked up yet, each with where it was mentioned.
            pub(crate) unchecked: Vec<(Reference, Option<Location>)>,
        }

        impl Registry {
            pub(crate) fn catalog(&self, meshes: &Meshes) -> Catalog {
                let surfaces = specs(&self.surfaces, meshes, &ForTracks::default());
                let theme = |it: &Defined<ThemeDef>| {
                    let mut theme = it.keys.spec(&it.id);
                    theme.coats = surfaces.iter().map(coat).collect();
                    Arc::new(theme)
                };
                let themes = self.themes.iter().map(theme).collect();
                let for_tracks = (themes, Arc::new(surfaces));
                Catalog { $($field: specs(&self.$field, meshes, &for_tracks),)* assets: Vec::new() }
            }
        }

        $(kind!($field, $name, $kind);

        impl Typed for Def<sim::$spec> {
            fn ty() -> Ty {
                Ty::Named("string")
            }
        }

        impl Arg for Def<sim::$spec> {
            fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
                look_up(&cx.host.catalog()?.$field, $name, value)
            }

            fn peek(cx: Cx, slot: Slot) -> Option<Self> {
                cx.host.catalog.get()?.$field.named(slot.text()?).cloned()
            }
        }

        impl Ret for Def<sim::$spec> {
            fn push(&self, _: Cx, stack: Stack) -> mlua::Result<()> {
                stack.text(self.id().as_bytes());
                Ok(())
            }
        })*
    };
}

kinds! {
    items: "item", ItemDef, Item;
    pickups: "pickup", PickupDef, PickupKind;
    bodies: "body", BodyDef, BodyKind;
    effects: "effect", EffectDef, Effect;
    drivers: "driver", DriverDef, Driver;
    classes: "bike", BikeDef, Class;
    modes: "mode", ModeDef, Mode;
    stats: "stat", StatDef, Stat;
    actions: "action", ActionDef, Action;
    timers: "timer", TimerDef, Timer;
    settings: "setting", SettingDef, Setting;
}

/// A surface's look, as a theme carries it to the renderer.
fn coat(surface: &Def<sim::Surface>) -> Coat {
    let (mut coat, look) = (Coat::default(), surface.look);
    (coat.id, coat.texture) = (surface.id().to_owned(), surface.extras().dress.texture);
    (coat.color, coat.opacity, coat.glow) = (look.color, look.opacity, look.glow);
    (coat.size, coat.flows) = (look.size.unwrap_or(coat.size), look.speed_lines);
    coat
}

/// What a mode's tracks may name.
type ForTracks = (Arc<[Arc<Theme>]>, Arc<Defs<sim::Surface>>);

fn specs<K: Kind>(all: &[Defined<K>], meshes: &Meshes, for_tracks: &ForTracks) -> Defs<K::Spec> {
    Defs::with_extras(all.iter().map(|Defined { id, keys, .. }| {
        let mut extras = keys.extras(id, meshes);
        if K::NAME == ModeDef::NAME {
            (extras.themes, extras.surfaces) = for_tracks.clone();
        }
        (id.clone(), keys.spec(bare_name(id)), extras)
    }))
}

fn look_up<T>(defs: &Defs<T>, kind: &str, value: &Value) -> Checked<Def<T>> {
    let id = value.as_string().and_then(|id| id.to_str().ok());
    let id = id.ok_or_else(|| crate::bind::expected(format_args!("the id of a defined {kind}"), value))?;
    defs.get(&id).cloned().ok_or_else(|| unknown_id(kind, &id, defs.iter().map(Def::id)).into())
}

impl Registry {
    pub(crate) fn new() -> Self {
        let stat = |id: &str| {
            let keys = Rc::new(StatDef { default: crate::bind::Num(1.0), params: None });
            Defined { id: id.to_owned(), keys, origin: None }
        };
        Self { stats: ENGINE_STATS.into_iter().chain([sim::TEMPO]).map(stat).collect(), ..Self::default() }
    }

    pub(crate) fn set_params(&mut self, values: &[(String, String, Data)]) {
        for (id, key, value) in values {
            if let Some(params) = self.params.get_mut(id) {
                Rc::make_mut(params).insert(key.clone(), value.clone());
            }
        }
    }

    /// The ids of the pools that items can be drawn from.
    pub(crate) fn pools(&self) -> BTreeSet<&str> {
        let drawn = self.pickups.iter().filter_map(|pickup| pickup.keys.pool.as_deref());
        // A mod may also keep a pool of its own for `world.roll`.
        let own = self.items.iter().flat_map(|item| {
            let pools = item.keys.pools.iter().flatten().map(|(pool, _)| pool.as_str());
            pools.filter(|pool| pool.split_once(':').is_some_and(|(owner, _)| owner_of(&item.id) == owner))
        });
        drawn.chain(own).collect()
    }

    /// Checks the ids mentioned since the last call. One that belongs to an absent optional dependency is let be, so that a
    /// mod can offer its item to another mod's pool.
    pub(crate) fn check_references(&mut self, host: &Host) -> Result<(), Fault> {
        fn ids<K>(all: &[Defined<K>]) -> BTreeSet<&str> {
            all.iter().map(|defined| defined.id.as_str()).collect()
        }
        let tracks: Vec<String> = host.mods.iter().flat_map(|source| source.track_ids()).collect();
        for (reference, origin) in std::mem::take(&mut self.unchecked) {
            let (kind, id, known) = match &reference {
                Reference::Stat(id) => ("stat", id, ids(&self.stats)),
                Reference::Pool(id) => ("pool", id, self.pools()),
                Reference::Track(name) => {
                    let bare = host.mods.iter().flat_map(|source| source.tracks());
                    (
                        "track",
                        name,
                        bare.chain(tracks.iter().map(String::as_str).filter(|_| name.contains(':'))).collect(),
                    )
                }
                Reference::Driver(id) => ("driver", id, ids(&self.drivers)),
                Reference::Mode(id) => ("mode", id, ids(&self.modes)),
                Reference::Effect(id) => ("effect", id, ids(&self.effects)),
                Reference::Action(id) => ("action", id, ids(&self.actions)),
                Reference::Body(id) => ("body", id, ids(&self.bodies)),
                Reference::Event(id) => ("event", id, self.events.iter().map(String::as_str).collect()),
            };
            let user = origin.as_ref().and_then(|origin| host.vm_named(&origin.mod_id));
            let absent = id.split_once(':').is_some_and(|(owner, _)| {
                host.vm_named(owner).is_none() && user.is_some_and(|user| user.source.manifest().may_use(owner))
            });
            if !known.contains(id.as_str()) && !absent {
                return Err(Fault::new(origin, unknown_id(kind, id, known)));
            }
        }
        Ok(())
    }
}
