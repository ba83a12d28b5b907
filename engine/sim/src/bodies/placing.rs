//! The bodies that a track places.

use std::collections::BTreeMap;

use glam::Vec3;
use pitlane_track::{FieldValue, owner_of};

use super::Body;
use crate::accounts::{Account, Owner};
use crate::{BodyKind, Def, Frame, World};

impl Body {
    /// Its index among the track's bodies, if the track has placed it.
    pub fn placed(&self) -> Option<usize> {
        self.more.as_ref()?.placed
    }
}

impl World {
    /// Places the chosen kinds anew, each on the account of the mod that defines it.
    pub(crate) fn place_bodies(&mut self, chosen: impl Fn(&Def<BodyKind>) -> bool) {
        if self.bodies.iter().any(|body| body.placed().is_some()) {
            self.retain_bodies(|body| body.placed().is_none() || !chosen(&body.kind));
        }
        let (terrain, catalog) = (self.terrain.clone(), self.catalog.clone());
        let (account, cause) = (self.events.account, self.causes.current.take());
        for (index, placed) in terrain.bodies.iter().enumerate() {
            let kind = catalog.bodies.get(&placed.kind).filter(|kind| kind.extras().fields.is_some() && chosen(kind));
            let Some(kind) = kind else { continue };
            self.events.account = Some(Account::own(Owner::of(owner_of(&placed.kind))));
            let Some(id) = self.spawn(kind.clone(), placed.at.vec(), Vec3::ZERO, None) else { continue };
            let (forward, up) = terrain.course.facing(placed.at.vec(), placed.yaw.map(|yaw| yaw as f32));
            self.change_body(id, |body| {
                body.set_facing(Frame::new(forward, up).unwrap_or(Frame::LEVEL));
                body.more().placed = Some(index);
            });
        }
        (self.events.account, self.causes.current) = (account, cause);
    }

    /// A value for each of the fields of a body's definition: the track's, or else the default.
    pub fn fields_of(&self, body: &Body) -> BTreeMap<String, FieldValue> {
        let given = body.placed().and_then(|index| self.terrain.bodies.get(index)).map(|placed| &placed.fields);
        let value = |key: &String, field: &pitlane_track::Field| {
            given.and_then(|given| given.get(key)).map_or_else(|| field.default.clone(), |value| field.nearest(value))
        };
        body.kind.extras().fields.iter().flatten().map(|(key, field)| (key.clone(), value(key, field))).collect()
    }
}
