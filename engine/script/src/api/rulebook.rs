//! A host together with all that its mods have told the API.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use pitlane_mods::Mod;

use super::registry::Registry;
use super::test_run::TestRun;
use super::widget::Widget;
use crate::lua::{Cx, Host};

pub(crate) struct Rulebook {
    /// Changes only while loading, so hooks may run under a shared borrow.
    pub(crate) registry: RefCell<Registry>,
    /// What has been drawn so far in this frame.
    pub(super) widgets: RefCell<Vec<Widget>>,
    /// How many of those each mod has drawn, by its index.
    pub(super) widget_counts: RefCell<BTreeMap<usize, usize>>,
    /// Only under `pitlane test`.
    pub(crate) test: RefCell<Option<TestRun>>,
    pub(crate) host: Rc<Host>,
}

impl Rulebook {
    /// An empty one, for mods that have not been run yet.
    pub(crate) fn new(mods: Vec<Arc<Mod>>, api_names: Vec<&'static str>) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| Self {
            registry: RefCell::new(Registry::new()),
            widgets: RefCell::default(),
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
