//! Seats: the bikes that people ride. Where a seat's input comes from is no concern of the race.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Bike, BikeId, Color, Leg, Sim, World};

pub const MAX_SEATS: usize = 16;
/// In characters.
pub const MAX_NAME: usize = 24;

/// A person, and what they have chosen. What they have not is left to the mods.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// It stays the same for a person.
    pub player_id: String,
    pub name: Option<String>,
    /// The id of a class. One that no mod defines is passed over.
    pub class: Option<String>,
    /// Where teams race each other, theirs come first.
    pub color: Option<Color>,
    /// The side that they want to be on, where teams race each other and it has a bike free.
    #[serde(default)]
    pub team: Option<u32>,
}

impl Seat {
    pub fn new(player_id: String) -> Self {
        Self { player_id, name: None, class: None, color: None, team: None }
    }

    /// The seat with this number, from 1, at one machine.
    pub(crate) fn local(number: u32) -> Self {
        Self::new(format!("player-{number}"))
    }

    /// The seats of this many people at one machine. Several get names and colours that tell them apart.
    pub fn party(count: usize) -> Vec<Self> {
        let seat = |number: u32| Self {
            name: (count > 1).then(|| format!("Player {number}")),
            color: (count > 1).then(|| Color::of_team(number)),
            ..Self::local(number)
        };
        (1..=count as u32).map(seat).collect()
    }
}

/// What a bike knows of who rides it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saddle {
    seat: Option<Arc<Seat>>,
    /// A colour in place of its team's, for as long as it stays in that team.
    paint: Option<(u32, Color)>,
    /// The name that it gets back when its person leaves.
    bot_name: Option<Arc<str>>,
}

impl Saddle {
    pub(crate) fn of(seat: Option<Seat>) -> Self {
        Self { seat: seat.map(Arc::new), ..Self::default() }
    }
}

impl Bike {
    /// `None` for a bot's.
    pub fn seat(&self) -> Option<&Seat> {
        self.saddle.seat.as_deref()
    }

    pub fn color(&self) -> Color {
        self.saddle.paint.filter(|(team, _)| *team == self.team).map_or(Color::of_team(self.team), |(_, color)| color)
    }
}

impl World {
    /// The bikes that people ride, by id.
    pub fn players(&self) -> impl Iterator<Item = &Bike> {
        self.bikes.iter().filter(|bike| bike.is_player)
    }

    /// The bike of the person with this id.
    pub fn bike_of(&self, player_id: &str) -> Option<BikeId> {
        self.players().find(|bike| bike.seat().is_some_and(|seat| seat.player_id == player_id)).map(|bike| bike.id)
    }

    /// Who starts on each of `count` bikes: those who had one in the last race of the series on that, those who want a side on
    /// its first bikes, and the rest on the first that are left.
    pub(crate) fn deal_seats(&self, count: usize, seats: &[Seat], leg: &Leg) -> Vec<Option<Seat>> {
        let (mut dealt, teams) = (vec![None; count], self.race.mode.teams.filter(|teams| *teams > 1));
        let mut sit = |seat: &Seat, suits: &dyn Fn(u32) -> bool| {
            let free = (0..).zip(&mut dealt).find(|(index, taken)| taken.is_none() && suits(*index));
            free.map(|(_, place)| *place = Some(seat.clone())).is_some()
        };
        let on_side = |seat: &Seat, index: u32| teams.is_some_and(|teams| seat.team == Some(index % teams + 1));
        let was_theirs = |seat: &Seat, index: u32| leg.riders.get(&seat.player_id) == Some(&(index + 1));
        let mut rest: Vec<&Seat> = seats.iter().filter(|seat| !sit(seat, &|index| was_theirs(seat, index))).collect();
        rest.retain(|seat| !sit(seat, &|index| on_side(seat, index)));
        rest.into_iter().for_each(|seat| _ = sit(seat, &|_| true));
        dealt
    }

    /// Puts a person on a bike, or with `None` gives it to a bot.
    pub(crate) fn set_seat(&mut self, id: BikeId, seat: Option<Seat>) {
        let class = seat.as_ref().and_then(|seat| self.catalog.classes.get(seat.class.as_deref()?));
        let class = class.filter(|class| !class.extras().is_unselectable).cloned();
        let has_sides = self.race.mode.teams.is_some_and(|teams| teams > 1);
        let bike = self.bike_mut(id);
        let bot_name = bike.saddle.bot_name.take().unwrap_or_else(|| bike.name.as_str().into());
        let name = seat.as_ref().and_then(|seat| seat.name.as_deref()).unwrap_or(&bot_name);
        bike.name = name.chars().take(MAX_NAME).collect();
        class.into_iter().for_each(|class| bike.set_class(class));
        let paint = seat.as_ref().and_then(|seat| seat.color).filter(|_| !has_sides).map(|color| (bike.team, color));
        bike.is_player = seat.is_some();
        bike.saddle = Saddle { paint, bot_name: bike.is_player.then_some(bot_name), seat: seat.map(Arc::new) };
    }

    /// Gives another colour to each bot that has one which a person has chosen.
    pub(crate) fn repaint_bots(&mut self) {
        let chosen: Vec<Color> = self.players().filter_map(|bike| Some(bike.saddle.paint?.1)).collect();
        let mut free: Vec<Color> =
            (1..=Color::TEAM_COLORS).map(Color::of_team).filter(|it| !chosen.contains(it)).collect();
        free.sort_by_key(|color| self.bikes.iter().any(|bike| bike.color() == *color));
        let clashing = self.bikes.iter_mut().filter(|bike| !bike.is_player && chosen.contains(&bike.color()));
        clashing.zip(free.iter().cycle()).for_each(|(bike, color)| bike.saddle.paint = Some((bike.team, *color)));
    }
}

impl Sim<'_> {
    /// Between two ticks: a person takes a bike, or with `None` leaves it to a bot.
    pub fn seat(self, id: BikeId, seat: Option<Seat>) -> Result<(), String> {
        {
            let mut world = self.world_mut();
            if !world.field().any(|bike| bike.id == id) {
                return Err(format!("there is no bike {}", id.0));
            } else if world.bike(id).seat() == seat.as_ref() {
                return Ok(());
            } else if let Some(other) = seat.as_ref().and_then(|it| world.bike_of(&it.player_id)).filter(|it| *it != id)
            {
                return Err(format!("that person rides bike {} already", other.0));
            } else if seat.is_some() && world.players().filter(|bike| bike.id != id).count() >= MAX_SEATS {
                return Err(format!("the race is at its limit of {MAX_SEATS} seats"));
            }
            world.set_seat(id, seat);
            world.repaint_bots();
        }
        self.hooks.seated(id);
        self.settle();
        Ok(())
    }
}
