//! Bikes that come and go in the course of a race.

use serde::Serialize;

use crate::{Bike, BikeId, Entrant, MAX_BIKES, Phase, World};

/// How a bike differs from one that has started on the grid and is still there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Role {
    is_added: bool,
    is_unranked: bool,
    removed_at: Option<u64>,
}

impl Role {
    pub(crate) fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Bike {
    /// Whether it has a place in the race, and the race waits for it.
    pub fn is_ranked(&self) -> bool {
        !self.role.is_unranked && !self.is_removed()
    }

    /// One that is removed stays among the world's bikes as a retired one, so that whoever still has its id can read it.
    pub fn is_removed(&self) -> bool {
        self.role.removed_at.is_some()
    }

    pub fn is_from_the_grid(&self) -> bool {
        !self.role.is_added
    }

    /// Of the ball that it is to the track and to solids.
    pub fn radius(&self) -> f32 {
        crate::physics::radius(self)
    }
}

impl World {
    /// The bikes that have not been removed, by id.
    pub fn field(&self) -> impl Iterator<Item = &Bike> {
        self.bikes.iter().filter(|bike| !bike.is_removed())
    }

    /// How many bikes the race started with.
    pub fn grid_size(&self) -> usize {
        self.bikes.iter().filter(|bike| bike.is_from_the_grid()).count()
    }

    /// Brings a bot in. Once every id has been used, it gets that of the added bike that has been gone longest. `None` when
    /// there is none.
    pub fn bring_in(&mut self, entrant: Entrant, is_ranked: bool) -> Option<BikeId> {
        let gone =
            self.bikes.iter().filter(|bike| bike.role.is_added).filter_map(|it| Some((it.role.removed_at?, it.id)));
        let id = if self.bikes.len() < MAX_BIKES { BikeId(self.bikes.len() as u32 + 1) } else { gone.min()?.1 };
        self.put_bike(id, entrant);
        let is_ranked = is_ranked && self.race.phase != Phase::Over;
        let (terrain, bike) = (self.terrain.clone(), &mut self.bikes[id.index()]);
        bike.role = Role { is_added: true, is_unranked: !is_ranked, removed_at: None };
        // Just short of the line is where a grid stands, and not the end of a lap.
        let road = terrain.course.road.as_ref();
        let behind = road
            .filter(|road| road.is_closed())
            .map(|road| bike.progress.along - road.length())
            .filter(|behind| *behind > -60.0);
        behind.into_iter().for_each(|behind| bike.start_at(road, behind));
        bike.progress.joined_late = true;
        self.rank();
        Some(id)
    }

    /// Takes a bot out of the race and its results.
    pub fn remove_bike(&mut self, id: BikeId) -> Result<(), &'static str> {
        let is_last = || !self.field().any(|other| other.id != id && other.is_from_the_grid());
        if self.bike(id).is_player {
            return Err("a person rides it; `race.retire` takes it out of the race");
        } else if self.bike(id).is_from_the_grid() && is_last() {
            return Err("it is the last of the bikes that started");
        }
        // Once the race is over, nothing else closes the gap in the places.
        let (place, last) = (self.bike(id).place, self.bikes.len() as u32);
        self.bikes.iter_mut().filter(|other| other.place > place).for_each(|other| other.place -= 1);
        let (now, bike) = (self.tick, self.bike_mut(id));
        bike.place = last;
        bike.role.removed_at.get_or_insert(now);
        bike.retired_at.get_or_insert(now);
        (bike.effects, bike.slots) = Default::default();
        self.each_awake_body(|body| _ = body.carrier() == Some(id) && body.detach());
        self.rank();
        Ok(())
    }
}
