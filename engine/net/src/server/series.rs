//! Carries the mods' storage from race to race, and starts the race that a script has asked for.

use std::sync::Arc;
use std::time::Duration;

use pitlane_script::Keepings;
use pitlane_sim::{Phase, Terrain};

use super::depot::Depot;
use super::race::Origins;
use super::{Plan, Server};

impl Server {
    /// What the mods' `storage` holds when the next race starts. Every client is sent that of the mods which are loaded.
    pub fn set_storage(&mut self, storage: Keepings) {
        self.storage = storage;
    }

    /// Whether the race is over, and another of its series follows in place of the planned one.
    pub fn has_sequel(&self) -> bool {
        self.race
            .iter()
            .map(|race| race.session.world())
            .any(|it| it.race.phase == Phase::Over && it.race.sequel().is_some())
    }

    /// After the results. A series that everybody has left ends.
    pub(super) fn go_on(&mut self, now: Duration) {
        match (self.has_sequel() && !self.members.is_empty()).then(|| self.start_sequel(now)) {
            Some(Ok(())) => return,
            Some(Err(reason)) => self.tell(format!("The next race cannot start: {reason}")),
            None => {}
        }
        self.close_race();
    }

    fn start_sequel(&mut self, now: Duration) -> Result<(), String> {
        let race = self.race.as_ref().ok_or("no race has been run")?;
        let (chosen, mods) = (race.origins.chosen.clone(), self.plan.mods.clone());
        let next = race.session.next_race(&chosen).ok_or("none was asked for")?;
        let terrain = match &next.track {
            Some(name) => {
                let course = pitlane_mods::find_track(name, None, mods.mods());
                Arc::new(Terrain::new(course.map_err(|problem| problem.to_string())?))
            }
            None => race.session.world().terrain.clone(),
        };
        let plan = Plan { mods, terrain, options: next.options, seconds: self.plan.seconds };
        // Nobody needs the files of the earlier races any more.
        let (mode, mut depot) = (plan.stage()?.world().race.mode.clone(), Depot::default());
        depot.stock(&self.plan.mods, &self.plan.terrain.course)?;
        let parcel = depot.stock(&plan.mods, &plan.terrain.course)?;
        self.depot = depot;
        self.begin(Origins { plan, baggage: next.baggage, chosen }, &mode, parcel, now)
    }
}
