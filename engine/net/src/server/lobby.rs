//! Between races: who is there, when a race starts, and who gets which bike.

use std::time::Duration;

use pitlane_script::{Baggage, Options};
use pitlane_sim::{MAX_SEATS, Mode, Seat};

use super::depot::Depot;
use super::member::Member;
use super::race::{Origins, Race};
use super::{Happening, Plan, Server};
use crate::protocol::{Parcel, Person, Room, Start, ToClient, one_line};

/// With enough riders there, a race starts after this long even if some are not ready.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const ROOM_INTERVAL: Duration = Duration::from_millis(100);
const PINGS_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CLASSES: usize = 100;

impl Member {
    pub(super) fn seat(&self) -> Seat {
        let mut seat = Seat::new(self.player_id.clone());
        (seat.name, seat.class) = (Some(self.name.clone()), self.choices.class.clone());
        (seat.color, seat.team) = (self.choices.color, self.choices.team);
        seat
    }
}

impl Server {
    /// Changes what is raced next. When that cannot be raced, the old plan stays.
    pub fn set_plan(&mut self, plan: Plan) -> Result<(), String> {
        let (staged, mut fresh) = (plan.stage()?, Depot::default());
        self.parcel =
            if self.race.is_some() { &mut self.depot } else { &mut fresh }.stock(&plan.mods, &plan.terrain.course)?;
        if self.race.is_none() {
            self.depot = fresh;
        }
        (self.plan, self.staged) = (plan, staged);
        Ok(())
    }

    fn riders(&self) -> impl Iterator<Item = &Member> {
        self.members.values().filter(|member| !member.choices.watches)
    }

    pub(super) fn start_when_ready(&mut self, now: Duration) {
        let is_quorate =
            self.race.is_none() && self.rules.quorum.is_some_and(|least| self.riders().count() >= least.max(1));
        self.quorate_since = is_quorate.then(|| self.quorate_since.unwrap_or(now));
        let Some(since) = self.quorate_since else { return };
        let parcel = Some(self.parcel.digest());
        let is_everybody_ready = self.riders().all(|member| member.choices.is_ready && member.loaded == parcel);
        if (is_everybody_ready || now >= since + LONGEST_WAIT)
            && let Err(reason) = self.start(now)
        {
            self.tell(format!("The race cannot start: {reason}"));
            self.quorate_since = Some(now);
            self.members.values_mut().for_each(|member| member.choices.is_ready = false);
        }
    }

    /// Starts the planned race, in place of any that is running. Those for whom there is no bike watch.
    pub fn start(&mut self, now: Duration) -> Result<(), String> {
        let (mode, mut plan) = (self.staged.world().race.mode.clone(), self.plan.clone());
        plan.options.seed = plan.options.seed.wrapping_add(self.races.into());
        let (chosen, baggage) = (plan.options.clone(), Baggage::of(self.storage.clone()));
        self.begin(Origins { plan, baggage, chosen }, &mode, self.parcel.clone(), now)
    }

    pub(super) fn begin(
        &mut self,
        mut origins: Origins,
        mode: &Mode,
        parcel: Parcel,
        now: Duration,
    ) -> Result<(), String> {
        let Origins { plan, baggage, .. } = &mut origins;
        baggage.storage.retain(|id| plan.mods.mods().any(|source| source.id() == id));
        let fits = |bikes: usize| plan.terrain.course.check_grid(bikes).is_ok();
        let mut seats: Vec<Seat> = self.riders().take(MAX_SEATS).map(Member::seat).collect();
        // A side has every second bike, or every third, so a crowded one makes the field grow.
        let teams = mode.teams.unwrap_or(1);
        let on_side = |team| seats.iter().filter(|seat| seat.team == Some(team)).count();
        let wanted =
            (1..=teams).map(on_side).max().unwrap_or(0).max(seats.len().div_ceil(teams as usize)) * teams as usize;
        let grown = (mode.bikes..=wanted.min(pitlane_sim::MAX_BIKES)).rev().find(|bikes| fits(*bikes));
        let bikes = plan.options.bikes.or(grown).unwrap_or(mode.bikes);
        seats.truncate(bikes);
        let (options, baggage) =
            (Options { bikes: Some(bikes), ..plan.options.clone() }, self.depot.stock_baggage(baggage)?);
        let race = Race::new(Start { race: self.tapes + 1, parcel, options, seats, baggage }, origins, now)?;
        self.races += 1;
        self.open(race);
        Ok(())
    }

    /// Makes this the running race, and sends it to everybody.
    pub(super) fn open(&mut self, race: Race) {
        self.race.iter_mut().for_each(|old| _ = old.session.stop_recording());
        (self.tapes, self.race, self.quorate_since) = (race.start.race, Some(race), None);
        self.log.push(Happening::Started);
        let peers = Vec::from_iter(self.members.keys().copied());
        peers.iter().for_each(|peer| self.send_tape(*peer));
        peers.iter().for_each(|peer| self.find_bike(*peer));
    }

    pub(super) fn send_room(&mut self, now: Duration) {
        if now < self.next_room {
            return;
        }
        let (room, is_due) = (self.describe_room(), now >= self.next_pings);
        let is_new = self.room.as_ref() != Some(&room);
        if is_new {
            self.broadcast(&ToClient::Room(room.clone()));
        }
        if is_new || is_due {
            self.broadcast(&ToClient::Pings(self.members.values().map(|member| member.ping).collect()));
            self.next_pings = now + PINGS_INTERVAL;
        }
        (self.room, self.next_room) = (Some(room), now + ROOM_INTERVAL);
    }

    /// The pings are left out, since they change all the time.
    fn describe_room(&self) -> Room {
        let (world, parcel) = (self.staged.world(), Some(self.parcel.digest()));
        let person = |member: &Member| Person {
            player_id: member.player_id.clone(),
            name: member.name.clone(),
            choices: member.choices.clone(),
            is_host: member.is_host,
            is_loaded: member.loaded == parcel,
            ping: 0,
        };
        let classes = world.catalog.classes.selectable().into_iter().take(MAX_CLASSES);
        Room {
            name: one_line(&self.rules.name, 60),
            track: one_line(&world.terrain.course.name, 60),
            mode: one_line(&world.race.mode.name, 60),
            goal: one_line(&world.race.mode.extras().description, 200),
            class_descriptions: classes.clone().map(|class| one_line(&class.extras().description, 80)).collect(),
            teams: world.race.mode.teams.filter(|teams| *teams > 1).unwrap_or(0),
            classes: classes.map(|class| (class.id().to_owned(), one_line(&class.name, 24))).collect(),
            people: self.members.values().map(person).collect(),
            quorum: self.rules.quorum.map(|least| least.min(MAX_SEATS) as u8),
            is_racing: self.race.is_some(),
            parcel: self.parcel.clone(),
        }
    }
}
