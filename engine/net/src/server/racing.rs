//! Runs the race: gives joiners a bike, fixes each tick's inputs, and sends them out.

use std::time::Duration;

use pitlane_sim::{Bike, BikeId, Phase, Seat};

use super::member::Riding;
use super::{Happening, PeerId, Server};
use crate::protocol::{Beat, CHUNK, Change, Deed, MAX_PAGE, Packet, Page, Standing, ToClient, encode};

/// Between two beats while the race moves, which is a little under two ticks, and otherwise.
const BEAT_INTERVALS: [Duration; 2] = [Duration::from_millis(28), Duration::from_millis(100)];
/// How many ticks a beat holds: each is sent twice, and three times to a client that has been missing some.
const REPEATED: [u64; 2] = [4, 6];
/// When the server falls further behind than this many ticks, the race slows down instead.
const LONGEST_CATCH_UP: f64 = 30.0;
/// How long the results stay, and how long a client that still lacks some of the tape then gets.
const RESULTS: [Duration; 2] = [Duration::from_secs(6), Duration::from_secs(12)];
/// A race that everybody has left stands still for this long, in case they come back.
const VIGIL: Duration = Duration::from_secs(30);

impl Server {
    /// Lets somebody who has just joined into the running race, if there is one.
    pub(super) fn bring_in(&mut self, peer: PeerId) {
        self.send_tape(peer);
        self.find_bike(peer);
    }

    /// All but its frames, which the client asks for.
    pub(super) fn send_tape(&mut self, peer: PeerId) {
        let Some((race, member)) = self.race.as_ref().zip(self.members.get_mut(&peer)) else { return };
        member.riding = Riding::default();
        let changes = race.changes.iter().map(|(change, _)| ToClient::Change(change.clone()));
        let end = race.ended_at.map(|_| ToClient::End(race.standing()));
        let tape = std::iter::once(ToClient::Race(race.start.clone())).chain(changes).chain(end);
        self.outbox.extend(tape.map(|message| (peer, Packet::Reliable(encode(&message)))));
    }

    /// Somebody without a bike takes over the hindmost bot that is still racing, on their side if they have picked one.
    pub(super) fn find_bike(&mut self, peer: PeerId) {
        let Some((race, member)) = self.race.as_ref().zip(self.members.get(&peer)) else { return };
        let free = {
            let world = race.session.world();
            let is_free = |bike: &&Bike| {
                !bike.is_player && bike.finish_time.is_none() && bike.retired_at.is_none() && bike.is_from_the_grid()
            };
            let best =
                world.bikes.iter().filter(is_free).max_by_key(|it| (Some(it.team) == member.choices.team, it.place));
            best.map(|bike| bike.id).filter(|_| world.bike_of(&member.player_id).is_none() && !member.choices.watches)
        };
        if let Some(bike) = free {
            self.seat(bike, Some(member.seat()));
        }
    }

    pub(super) fn seat(&mut self, bike: BikeId, seat: Option<Seat>) {
        if self.open_race().is_some_and(|race| race.session.seat(bike, seat.clone()).is_ok()) {
            self.put_on_tape(Change::Seat { bike: bike.0, seat: seat.clone() }, Deed::Seat { bike, seat });
        }
    }

    /// The running race, while its tape takes changes.
    pub(super) fn open_race(&mut self) -> Option<&mut super::race::Race> {
        self.race.as_mut().filter(|race| race.is_open())
    }

    /// Tells everybody of something that has just been done to the race. Small new files go with it, which saves asking for them.
    pub(super) fn put_on_tape(&mut self, change: Change, deed: Deed) {
        self.broadcast(&ToClient::Change(change.clone()));
        self.race.iter_mut().for_each(|race| race.changes.push((change.clone(), deed.clone())));
        let (new, mut room) = (self.depot.take_new(), CHUNK);
        for blob in new.into_iter().filter(|_| matches!(change, Change::Mods(_) | Change::Track(_))) {
            if let Some((left, chunk)) = room.checked_sub(blob.size as usize).zip(self.depot.chunk(blob.digest, 0)) {
                self.broadcast(&chunk);
                room = left;
            }
        }
    }

    pub(super) fn run_race(&mut self, now: Duration) {
        let Some(race) = &mut self.race else { return };
        let has_everybody = self.members.values().all(|member| member.riding.confirmed >= race.tick());
        if let Some(ended) = race.ended_at {
            if self.members.is_empty() || now >= ended + RESULTS[usize::from(!has_everybody)] {
                self.go_on(now);
            }
            return;
        }
        race.regroups_until.take_if(|until| has_everybody || now >= *until);
        race.empty_since = self.members.is_empty().then(|| race.empty_since.unwrap_or(now));
        race.set_stopped(race.is_paused || race.regroups_until.is_some() || race.empty_since.is_some(), now);
        if race.time(now) > race.tick() as f64 + LONGEST_CATCH_UP {
            race.set_time(race.tick() as f64 + 1.0, now);
        }
        while race.time(now) >= race.tick() as f64 + 1.0 && !race.is_over() {
            let (world, tick) = (race.session.world(), race.tick() + 1);
            let riders = self.members.values_mut().filter_map(|member| {
                let steering = member.riding.take_input(tick)?;
                Some((world.bike_of(&member.player_id)?.index() as u8, steering))
            });
            let mut riders: Vec<_> = riders.collect();
            riders.sort_by_key(|(bike, _)| *bike);
            drop(world);
            race.step(riders);
        }
        let has_stragglers = race.has_stragglers();
        if has_stragglers || race.is_over() || race.empty_since.is_some_and(|since| now >= since + VIGIL) {
            if has_stragglers {
                let _ = self.console(BikeId(1), pitlane_mods::BASE, "race.finish()");
            }
            self.end_race(now);
        }
    }

    /// Ends the tape where it is. The results are shown for a while, and then comes the lobby or the next race of a series.
    pub fn end_race(&mut self, now: Duration) {
        let Some(race) = self.race.as_mut().filter(|race| race.ended_at.is_none()) else { return };
        race.set_stopped(true, now);
        race.ended_at = Some(now);
        let last = race.standing();
        if race.session.world().race.phase == Phase::Over {
            race.session.storage().iter().for_each(|(id, data)| self.storage.set(id, data));
        }
        self.broadcast(&ToClient::End(last));
        self.log.push(Happening::Ended);
    }

    pub(super) fn close_race(&mut self) {
        self.race = None;
        self.members.values_mut().for_each(|member| member.choices.is_ready = false);
        // This lets go of the files that only the race needed. A plan that can no longer be raced is reported at the next start.
        let _ = self.set_plan(self.plan.clone());
        self.log.push(Happening::Closed);
    }

    pub(super) fn send_beats(&mut self, now: Duration) {
        let race = self.race.as_ref();
        let standing = race.map_or(Some(Standing::default()), |race| race.is_stopped().then(|| race.standing()));
        for (peer, member) in self.members.iter_mut().filter(|(_, member)| now >= member.beats.1) {
            member.beats = (member.beats.0.wrapping_add(1), now + BEAT_INTERVALS[usize::from(standing.is_some())]);
            let frames = race.map_or_else(Page::default, |race| {
                let skipped = race.tick().saturating_sub(REPEATED[usize::from(member.is_lossy)]);
                Page::of(skipped + 1, &race.frames[skipped as usize..], MAX_PAGE).0
            });
            let echo = member.echo.take().map(|(sent, came)| {
                let held = now.saturating_sub(came).as_millis().min(u16::MAX.into()) as u16;
                (sent, race.map_or(0.0, |race| race.time(came)) as f32, held)
            });
            let (number, late) = (member.beats.0, member.riding.late);
            let (race, era) = race.map_or((0, 0), |race| (race.start.race, race.era));
            self.outbox
                .push((*peer, Packet::Datagram(encode(&Beat { number, race, era, standing, echo, late, frames }))));
        }
    }
}
