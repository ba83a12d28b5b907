//! What the road is made of, and what that does to the bikes on it.

use pitlane_track::Road;

use crate::{Bike, BikeId, Def, Look, Sim, Stats, World};

#[derive(Debug)]
#[non_exhaustive]
pub struct Surface {
    pub name: String,
    pub look: Look,
    /// Multipliers.
    pub stats: Stats,
}

impl Surface {
    pub fn new(name: String, look: Look, stats: Stats) -> Self {
        Self { name, look, stats }
    }
}

impl Bike {
    /// What it rides on; `None` for plain road, and in the air.
    pub fn surface(&self) -> Option<&Def<Surface>> {
        self.surface.as_ref()
    }
}

impl World {
    /// The definition of a stretch's surface, if a mod has one.
    pub(crate) fn surface_of(&self, main: &Road, index: Option<usize>) -> Option<&Def<Surface>> {
        self.catalog.surfaces().get(&main.surfaces()[index?])
    }

    pub(crate) fn find_surface(&mut self, id: BikeId) {
        let bike = self.bike(id);
        let road = self.terrain.course.road.as_ref().filter(|road| !road.surfaces().is_empty() && bike.grounded);
        let surface = road.and_then(|road| {
            let spot = bike.locate(road);
            // On a ramp or a solid it is clear of the road.
            let is_on = road.holds(spot, 0.5) && spot.height < crate::physics::hover_height(bike) + 0.6;
            self.surface_of(road, road.stretch_of(spot).surface.filter(|_| is_on)).cloned()
        });
        self.bike_mut(id).surface = surface;
    }
}

impl Sim<'_> {
    pub(crate) fn ride_surfaces(self) {
        if self.world().terrain.course.road.as_ref().is_none_or(|road| road.surfaces().is_empty()) {
            return;
        }
        let bikes = self.world().bike_ids();
        for id in bikes {
            let surface =
                Some(self.world().bike(id)).filter(|bike| bike.is_active()).and_then(|bike| bike.surface.clone());
            surface.into_iter().for_each(|surface| self.hooks.ride(&surface, id));
        }
    }
}
