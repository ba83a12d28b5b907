//! `world.add_bike`.

use pitlane_sim::{Bike, BikeId, Entity, Entrant, MAX_BIKES, MAX_NAME};
use pitlane_track::Pose;

use super::records::NewBike;
use super::rulebook::Rulebook;
use crate::bind::Access::Write;
use crate::bind::Topic;
use crate::lua::{Checked, Cx, Fault};

/// The last places in the field are kept from a mod that has many bikes already, when another mod adds bikes too.
const RESERVE: usize = 8;

pub(super) fn add(api: &mut Topic) {
    let doc = "Adds a bot. A race holds 64 bikes; after that many, it gets the id of the added one that was removed longest ago.";
    api.function(Write, "add_bike(options)", doc, add_bike);
}

fn add_bike(cx: Cx, wish: NewBike) -> Checked<BikeId> {
    cx.charge(500);
    let (rules, full) = (cx.rules(), || Fault::at_limit(format!("the race is at its limit of {MAX_BIKES} bikes")));
    if is_greedy(cx) {
        return Err(full().into());
    }
    let (pose, team) = (Pose { position: wish.position, yaw: wish.yaw.f32() }, wish.team.map(|team| team.0));
    let mut world = cx.world_mut();
    let id = world
        .bring_in(Entrant { pose, is_player: false, team, class: wish.class.clone() }, wish.ranked)
        .ok_or_else(full)?;
    let bike = world.bike_mut(id);
    bike.added_by = Some(cx.vm.owner);
    wish.driver.iter().for_each(|driver| bike.driver = driver.clone());
    wish.name.iter().for_each(|name| bike.name = name.chars().take(MAX_NAME).collect());
    cx.host.vms().for_each(|vm| vm.state.forget(Entity::Bike(id)));
    rules.newcomers.borrow_mut().insert(id, (wish, bike.clone()));
    Ok(id)
}

fn is_greedy(cx: Cx) -> bool {
    let world = cx.world();
    let own = world.field().filter(|bike| bike.added_by == Some(cx.vm.owner)).count();
    let others = cx.host.mods.iter().filter(|source| source.id() != cx.vm.source.id());
    let adds_bikes = |file: (&str, String)| file.1.contains("add_bike");
    own >= RESERVE
        && world.field().count() >= MAX_BIKES - RESERVE
        && others.flat_map(|source| source.scripts()).any(adds_bikes)
}

impl Rulebook {
    /// Runs the listeners for a bike's joining. Those that dress every bike do not undo what the mod that added this one has chosen.
    pub(super) fn keeping_choices(&self, id: BikeId, tell: impl FnOnce()) {
        let Some((wish, born)) = self.newcomers.borrow_mut().remove(&id) else { return tell() };
        let Bike { name, class, driver, team, .. } = self.sim().world().bike(id).clone();
        tell();
        let mut world = self.sim().world_mut();
        let bike = world.bike_mut(id);
        if wish.name.is_some() || name != born.name {
            bike.name = name;
        }
        if wish.class.is_some() || class != born.class {
            bike.set_class(class);
        }
        if wish.driver.is_some() || driver != born.driver {
            bike.driver = driver;
        }
        if wish.team.is_some() || team != born.team {
            bike.team = team;
        }
    }
}
