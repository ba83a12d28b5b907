//! A host together with all that its mods have told the API.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::Vec3;
use pitlane_mods::Mod;
use pitlane_sim::{Bike, BikeId, Music};

use super::drawing::Drawing;
use super::records::NewBike;
use super::registry::Registry;
use super::test_run::TestRun;
use crate::lua::{Cx, Host};

type Tunes = BTreeMap<(String, String), Option<Arc<Music>>>;

#[derive(Default)]
pub(crate) struct Trace {
    /// Events in words, each with its tick.
    pub(crate) lines: Vec<(u64, String)>,
    /// The last point that each bike was routed to, and when.
    pub(crate) aims: BTreeMap<BikeId, (u64, Vec3)>,
}

pub(crate) struct Rulebook {
    /// Changes only while loading, so hooks may run under a shared borrow.
    pub(crate) registry: RefCell<Registry>,
    /// What has been drawn so far in this frame.
    pub(super) drawing: RefCell<Drawing>,
    /// How many things each mod has drawn, by its index.
    pub(super) widget_counts: RefCell<BTreeMap<usize, usize>>,
    /// The bikes that have been added and whose joining has not been heard yet: what was asked for, and each as it was made.
    pub(super) newcomers: RefCell<BTreeMap<BikeId, (NewBike, Bike)>>,
    /// The music that has been asked for, by its mod and path; `None` for what cannot be played.
    pub(super) tunes: RefCell<Tunes>,
    /// Only while a modder is looking on.
    pub(crate) trace: RefCell<Option<Trace>>,
    /// Only under `pitlane test`.
    pub(crate) test: RefCell<Option<TestRun>>,
    pub(crate) host: Rc<Host>,
}

impl Rulebook {
    /// An empty one, for mods that have not been run yet.
    pub(crate) fn new(mods: Vec<Arc<Mod>>, api_names: Vec<&'static str>) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| Self {
            registry: RefCell::new(Registry::new()),
            drawing: RefCell::default(),
            newcomers: RefCell::default(),
            tunes: RefCell::default(),
            trace: RefCell::default(),
            widget_counts: RefCell::default(),
            test: RefCell::default(),
            host: Host::new(mods, this.clone() as Weak<dyn Any>, api_names),
        })
    }
}

impl Cx<'_> {
    pub(crate) fn rules(self) -> Rc<Rulebook> {
        self.host.api.upgrade().and_then(|api| api.downcast().ok()).expect("every host belongs to a rulebook")
    }
}
