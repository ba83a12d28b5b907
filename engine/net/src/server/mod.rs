//! The server. It decides everything, never waits for a client, and trusts none.

mod depot;
mod door;
mod host;
mod lobby;
mod member;
mod race;
mod racing;
mod rules;
mod series;

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use pitlane_script::{Keepings, Notice, Session};

use self::depot::Depot;
use self::member::{Guest, Member};
use self::race::Race;
pub use self::rules::{Happening, PeerId, Plan, Rules};
use crate::protocol::{
    MAX_CHAT, MAX_MESSAGE, Packet, Parcel, Remark, Room, ToClient, ToServer, decode, encode, one_line,
};

/// How often it has something to do while people are only waiting.
const IDLE_STEP: Duration = Duration::from_millis(50);

#[non_exhaustive]
pub struct Server {
    rules: Rules,
    guests: BTreeMap<PeerId, Guest>,
    members: BTreeMap<PeerId, Member>,
    /// The ids and addresses that are not let in again.
    banned: (BTreeSet<String>, BTreeSet<IpAddr>),
    depot: Depot,
    /// The next race, its files, and that race set up without anybody, to try saves on.
    plan: Plan,
    parcel: Parcel,
    staged: Session,
    /// The mods', as the last race that came to its end has left it.
    storage: Keepings,
    /// The one that is running, or whose results are being shown.
    race: Option<Race>,
    /// How many races have begun, and how many tapes, of which a rewind makes another.
    races: u32,
    tapes: u32,
    /// Since when enough people have been waiting for a race.
    quorate_since: Option<Duration>,
    /// The room as it was last sent, and when that and the pings may next be.
    room: Option<Room>,
    next_room: Duration,
    next_pings: Duration,
    outbox: Vec<(PeerId, Packet)>,
    log: Vec<Happening>,
}

impl Server {
    /// Fails when the plan cannot be raced.
    pub fn new(rules: Rules, plan: Plan) -> Result<Self, String> {
        let mut depot = Depot::default();
        let (staged, parcel) = (plan.stage()?, depot.stock(&plan.mods, &plan.terrain.course)?);
        let (guests, members, banned, race, races, tapes, quorate_since) = Default::default();
        let (room, next_room, next_pings, outbox, log) = Default::default();
        Ok(Self {
            rules,
            guests,
            members,
            banned,
            depot,
            plan,
            parcel,
            staged,
            storage: Keepings::default(),
            race,
            races,
            tapes,
            quorate_since,
            room,
            next_room,
            next_pings,
            outbox,
            log,
        })
    }

    /// Takes what has come from a connection at the time `now`, which counts from any moment and never goes back.
    pub fn receive(&mut self, peer: PeerId, packet: Packet, now: Duration) {
        match packet {
            Packet::Close(reason) => self.forget(peer, &reason),
            Packet::Reliable(bytes) if bytes.len() > MAX_MESSAGE => {
                self.dismiss(peer, "a message was over the limit of 64 KiB")
            }
            Packet::Reliable(bytes) if self.guests.contains_key(&peer) => self.greet(peer, &bytes, now),
            Packet::Reliable(bytes) => match decode(&bytes) {
                Some(message) => self.answer(peer, message, now),
                None => self.dismiss(peer, "a message could not be read"),
            },
            Packet::Datagram(bytes) => {
                if let Some((member, pulse)) = self.members.get_mut(&peer).zip(decode(&bytes)) {
                    member.hear(&pulse, self.race.as_ref(), now);
                }
            }
        }
    }

    fn answer(&mut self, peer: PeerId, message: ToServer, now: Duration) {
        let Some(member) = self.members.get_mut(&peer) else { return };
        if !member.requests.take(now) {
            return self.dismiss(peer, "too many messages came at once");
        }
        match message {
            ToServer::Choose(choices) => member.choose(choices),
            ToServer::Loaded(digest) => member.loaded = Some(digest),
            ToServer::Chat(text) => {
                let remark = Remark { from: Some(member.name.clone()), text: one_line(&text, MAX_CHAT) };
                if !remark.text.is_empty() && member.chat.take(now) {
                    self.announce(remark);
                }
            }
            ToServer::Want { digest, offset } => {
                self.depot.chunk(digest, offset).into_iter().for_each(|it| self.send(peer, &it))
            }
            ToServer::Frames { race, first, last } => {
                let pages =
                    self.race.iter().filter(|it| it.start.race == race).flat_map(|race| race.pages(first, last));
                pages.collect::<Vec<_>>().into_iter().for_each(|page| self.send(peer, &ToClient::Frames(page)));
            }
        }
    }

    /// Does what is due: lets people in, starts and ends races, runs ticks and sends their inputs out.
    pub fn advance(&mut self, now: Duration) {
        self.mind_door(now);
        self.start_when_ready(now);
        self.run_race(now);
        self.send_beats(now);
        self.send_room(now);
    }

    /// When to call `advance` next. `None` while nothing can happen until somebody connects.
    pub fn next_step(&self, now: Duration) -> Option<Duration> {
        match &self.race {
            Some(race) if !self.members.is_empty() => Some(race.next_tick(now).unwrap_or(now + IDLE_STEP)),
            Some(_) => Some(now + 20 * IDLE_STEP),
            None => (!self.members.is_empty() || !self.guests.is_empty()).then_some(now + IDLE_STEP),
        }
    }

    /// What is to be sent.
    pub fn take_packets(&mut self) -> Vec<(PeerId, Packet)> {
        std::mem::take(&mut self.outbox)
    }

    /// What has happened since the last call.
    pub fn take_log(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.log)
    }

    /// The race that is running or has just ended, to read or to record.
    pub fn race(&mut self) -> Option<&mut Session> {
        Some(&mut self.race.as_mut()?.session)
    }

    /// That race, or else the next as it stands on the grid.
    pub fn current(&self) -> &Session {
        self.race.as_ref().map_or(&self.staged, |race| &race.session)
    }

    /// What scripts have printed or reported since the last call.
    pub fn take_notices(&self) -> Vec<Notice> {
        let sessions = self.race.iter().map(|race| &race.session).chain([&self.staged]);
        sessions.flat_map(|session| session.scripts().notices()).collect()
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn people(&self) -> usize {
        self.members.len()
    }

    fn send(&mut self, peer: PeerId, message: &ToClient) {
        self.outbox.push((peer, Packet::Reliable(encode(message))));
    }

    fn broadcast(&mut self, message: &ToClient) {
        let packet = Packet::Reliable(encode(message));
        self.outbox.extend(self.members.keys().map(|peer| (*peer, packet.clone())));
    }

    fn announce(&mut self, remark: Remark) {
        self.broadcast(&ToClient::Chat(remark.clone()));
        self.log.push(Happening::Said(remark));
    }

    /// Tells everybody the server's own news.
    fn tell(&mut self, text: String) {
        self.announce(Remark { from: None, text });
    }
}
