//! A client. It sends only inputs, chat and choices, and trusts the server no further than the limits.

mod clock;
mod fetcher;
mod follower;
mod prediction;
mod reaches;
mod rider;
mod tape;

use std::collections::VecDeque;
use std::time::Duration;

use pitlane_script::Notice;

use self::fetcher::Fetcher;
pub use self::fetcher::Shelf;
pub use self::follower::{Follower, Stats};
pub use self::prediction::Prediction;
pub use self::rider::{Autopilot, Rider};
use crate::protocol::{
    Beat, Choices, Digest, Hello, MAX_CHAT, MAX_PEOPLE, Packet, Person, Pulse, Remark, Room, ToClient, ToServer,
    VERSION, decode, encode, one_line, proof,
};

/// How often it shows that it is alive when it has no input to send.
const IDLE_PULSE: Duration = Duration::from_millis(100);
/// On a good connection it sends its input this often, which is a little under two ticks, and otherwise in every tick.
const CALM_PULSE: Duration = Duration::from_millis(25);
/// For this long after a beat has gone missing or an input has come late, it sends more and asks for more copies.
const LOSSY_FOR: Duration = Duration::from_secs(15);
const MAX_UNREAD: usize = 200;

/// Who is joining.
#[derive(Clone)]
#[non_exhaustive]
pub struct Visitor {
    pub name: String,
    /// A secret that stays the same for this person and this server.
    pub token: Digest,
    pub password: String,
    /// The program's version, for messages.
    pub build: String,
    /// For a client with nobody to ask: it downloads what it needs, and is always ready.
    pub is_unattended: bool,
    /// Whether the confirmed game keeps what a rewind needs.
    pub is_rewindable: bool,
}

impl Visitor {
    pub fn new(name: &str, token: Digest) -> Self {
        let (password, build, is_unattended, is_rewindable) = Default::default();
        Self { name: name.to_owned(), token, password, build, is_unattended, is_rewindable }
    }
}

/// Why a client is no longer connected.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    pub reason: String,
    /// False when the server has simply stopped.
    pub is_fault: bool,
}

/// What a client is busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    Connecting,
    /// It needs this many bytes, and waits for `accept_download`.
    Asking(u64),
    /// The bytes that have come, and those in all.
    Downloading(u64, u64),
    /// It is running the tape, and has got to the first of these ticks out of the second.
    CatchingUp(u64, u64),
    Ready,
}

#[non_exhaustive]
pub struct Client {
    visitor: Visitor,
    player_id: Option<String>,
    room: Option<Room>,
    /// The parcel that it has told the server that it has.
    loaded: Option<Digest>,
    fetcher: Fetcher,
    /// The running race, or the last one.
    race: Option<Follower>,
    /// In seconds, smoothed.
    round_trip: Option<f64>,
    /// The number of the latest beat, and when it came.
    heard: (u32, Duration),
    lossy_until: Duration,
    last_pulse: Option<Duration>,
    chat: VecDeque<Remark>,
    ending: Option<Ending>,
    outbox: Vec<Packet>,
}

impl Client {
    pub fn new(visitor: Visitor, shelf: Box<dyn Shelf>) -> Self {
        let Visitor { name, token, password, build, .. } = visitor.clone();
        let hello = Hello { version: VERSION, build, proof: proof(), password, token, name: one_line(&name, 64) };
        let (fetcher, outbox) = (Fetcher::new(shelf, visitor.is_unattended), vec![Packet::Reliable(encode(&hello))]);
        let (player_id, room, loaded, race, round_trip, heard, lossy_until, last_pulse, chat, ending) =
            Default::default();
        Self {
            visitor,
            player_id,
            room,
            loaded,
            fetcher,
            race,
            round_trip,
            heard,
            lossy_until,
            last_pulse,
            chat,
            ending,
            outbox,
        }
    }

    /// Takes what has come from the server at the time `now`, which counts from any moment and never goes back.
    pub fn receive(&mut self, packet: Packet, now: Duration) {
        let outcome = match packet {
            _ if self.ending.is_some() => Ok(()),
            Packet::Close(reason) => Err(reason),
            Packet::Datagram(bytes) => decode(&bytes).map_or(Ok(()), |beat| self.hear(&beat, now)),
            Packet::Reliable(bytes) => decode(&bytes)
                .ok_or_else(|| "the server sent something unreadable".to_owned())
                .and_then(|it| self.read(it)),
        };
        outcome.unwrap_or_else(|reason| self.end(&reason, true));
    }

    fn read(&mut self, message: ToClient) -> Result<(), String> {
        match (message, &mut self.race) {
            (ToClient::Farewell { reason, is_fault }, _) => self.end(&reason, is_fault),
            (ToClient::Welcome { player_id }, _) => self.player_id = Some(player_id),
            (ToClient::Room(room), _) if room.people.len() > MAX_PEOPLE => {
                return Err("the server lists too many people".into());
            }
            (ToClient::Room(room), _) => {
                // A save during a race comes on its tape too, and is fetched from there.
                if !room.is_racing {
                    self.fetcher.want_parcel(&room.parcel)?;
                }
                self.room = Some(room);
            }
            (ToClient::Pings(pings), _) => self
                .room
                .iter_mut()
                .flat_map(|room| &mut room.people)
                .zip(pings)
                .for_each(|(person, ping)| person.ping = ping),
            (ToClient::Chat(Remark { from, text }), _) => {
                self.chat.push_back(Remark {
                    from: from.map(|name| one_line(&name, pitlane_sim::MAX_NAME)),
                    text: one_line(&text, MAX_CHAT),
                });
                self.chat.drain(..self.chat.len().saturating_sub(MAX_UNREAD));
            }
            (ToClient::Chunk { digest, offset, bytes }, _) => self.fetcher.take_chunk(digest, offset, &bytes)?,
            (ToClient::Race(start), old) => {
                self.fetcher.want_parcel(&start.parcel)?;
                self.fetcher.want_baggage(start.baggage)?;
                old.iter_mut().for_each(Follower::close);
                *old =
                    Some(Follower::new(start, self.player_id.clone().unwrap_or_default(), self.visitor.is_rewindable));
            }
            (ToClient::Change(change), Some(race)) => race.add_change(change, &mut self.fetcher)?,
            (ToClient::Frames(page), Some(race)) => race.tape.add(&page)?,
            (ToClient::End(standing), Some(race)) => race.tape.end_at(standing),
            (ToClient::Change(_) | ToClient::Frames(_) | ToClient::End(_), None) => {}
        }
        Ok(())
    }

    fn hear(&mut self, beat: &Beat, now: Duration) -> Result<(), String> {
        let was_late =
            self.race.as_ref().is_some_and(|race| beat.race == race.number() && beat.late > race.stats().late_inputs);
        if was_late || (beat.number != self.heard.0.wrapping_add(1) && self.heard.0 != 0) {
            self.lossy_until = now + LOSSY_FOR;
        }
        let is_latest = beat.number > self.heard.0;
        self.heard = (self.heard.0.max(beat.number), now);
        if let Some((sent, _, held)) = beat.echo {
            let trip =
                now.saturating_sub(Duration::from_millis(sent.saturating_add(held.into()))).as_secs_f64().min(10.0);
            self.round_trip = Some(self.round_trip.map_or(trip, |usual| usual + (trip - usual) * 0.05));
        }
        self.race.as_mut().map_or(Ok(()), |race| race.hear(beat, is_latest, now))
    }

    /// Does what is due: fetches files, runs the ticks that the server has fixed, and predicts those after them with the
    /// rider's input.
    pub fn advance(&mut self, now: Duration, rider: &mut dyn Rider) {
        let mut requests = self.fetcher.requests();
        let followed =
            self.race.as_mut().map_or(Ok(false), |race| race.advance(now, &self.fetcher, rider, &mut requests));
        let has_input = followed.unwrap_or_else(|reason| {
            self.end(&reason, true);
            false
        });
        if self.ending.is_some() || self.player_id.is_none() {
            return;
        }
        requests.extend(self.report_loaded());
        requests.iter().for_each(|request| self.send(request));
        let rest = self.last_pulse.map_or(IDLE_PULSE, |last| now.saturating_sub(last));
        if let Some(choices) =
            self.me().filter(|_| self.visitor.is_unattended && rest >= IDLE_PULSE).map(|me| &me.choices)
            && !choices.is_ready
        {
            self.choose(Choices { is_ready: true, ..choices.clone() });
        }
        if rest >= IDLE_PULSE || (has_input && (rest >= CALM_PULSE || now < self.lossy_until)) {
            self.last_pulse = Some(now);
            let (race, confirmed, inputs) = self.race.as_ref().map(Follower::pulse).unwrap_or_default();
            let (sent, ping, is_lossy) =
                (now.as_millis() as u64, self.round_trip().as_millis() as u16, now < self.lossy_until);
            self.outbox.push(Packet::Datagram(encode(&Pulse { race, sent, ping, confirmed, is_lossy, inputs })));
        }
    }

    fn report_loaded(&mut self) -> Option<ToServer> {
        let room = self.room.as_ref().filter(|room| !room.is_racing && self.fetcher.is_idle())?;
        let digest = room.parcel.digest();
        (self.loaded.replace(digest) != Some(digest)).then_some(ToServer::Loaded(digest))
    }

    /// Tells it how long the last `advance` really took. When running ahead costs too much, it predicts only the bikes' motion.
    pub fn note_cost(&mut self, cost: Duration, now: Duration) {
        self.race.iter_mut().for_each(|race| race.note_cost(cost, now));
    }

    fn send(&mut self, message: &ToServer) {
        self.outbox.push(Packet::Reliable(encode(message)));
    }

    fn end(&mut self, reason: &str, is_fault: bool) {
        if self.ending.is_none() {
            self.ending = Some(Ending { reason: one_line(reason, 400), is_fault });
            self.outbox.push(Packet::Close(if is_fault { one_line(reason, 200) } else { String::new() }));
        }
    }

    /// What is to be sent.
    pub fn take_packets(&mut self) -> Vec<Packet> {
        std::mem::take(&mut self.outbox)
    }

    pub fn choose(&mut self, choices: Choices) {
        self.send(&ToServer::Choose(choices.clone()));
        let (people, id) = (self.room.iter_mut().flat_map(|room| &mut room.people), self.player_id.as_ref());
        people.filter(|person| Some(&person.player_id) == id).for_each(|me| me.choices = choices.clone());
    }

    pub fn say(&mut self, text: &str) {
        self.send(&ToServer::Chat(text.chars().take(MAX_CHAT).collect()));
    }

    /// The ids of the mods of which it lacks files.
    pub fn missing_mods(&self) -> Vec<String> {
        self.fetcher.missing_mods()
    }

    pub fn accept_download(&mut self) {
        self.fetcher.accept();
    }

    pub fn progress(&self) -> Progress {
        let catching_up = self.race.as_ref().and_then(Follower::catching_up);
        match (self.fetcher.progress(), catching_up) {
            _ if self.room.is_none() => Progress::Connecting,
            (Some((_, total)), _) if self.fetcher.is_asking() => Progress::Asking(total),
            (Some((done, total)), _) => Progress::Downloading(done, total),
            (None, Some((done, total))) => Progress::CatchingUp(done, total),
            (None, None) => Progress::Ready,
        }
    }

    pub fn room(&self) -> Option<&Room> {
        self.room.as_ref()
    }

    pub fn me(&self) -> Option<&Person> {
        self.room.as_ref()?.people.iter().find(|person| Some(&person.player_id) == self.player_id.as_ref())
    }

    /// The running race, or the last one.
    pub fn race(&self) -> Option<&Follower> {
        self.race.as_ref()
    }

    pub fn race_mut(&mut self) -> Option<&mut Follower> {
        self.race.as_mut()
    }

    /// The chat and the news since the last call.
    pub fn take_chat(&mut self) -> Vec<Remark> {
        self.chat.drain(..).collect()
    }

    /// What scripts have printed or reported since the last call, each once.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.race.as_mut().map(Follower::take_notices).unwrap_or_default()
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn round_trip(&self) -> Duration {
        Duration::from_secs_f64(self.round_trip.unwrap_or(0.0))
    }

    /// How long it is since the server was last heard.
    pub fn silence(&self, now: Duration) -> Duration {
        if self.heard.0 == 0 { Duration::ZERO } else { now.saturating_sub(self.heard.1) }
    }

    /// The bytes of mods and tracks that have been fetched.
    pub fn downloaded(&self) -> u64 {
        self.fetcher.downloaded
    }
}
