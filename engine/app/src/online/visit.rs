//! A client by the real clock, with its way to the server: over the network, or to a thread of this program.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use pitlane_net::{Client, Conditions, Connection, Digest, Happening, Invitation, Packet, Rider, Visitor};

use super::cache::Cache;
use super::hosting::Hosting;
use super::keys::{self, Recent};
use super::orders::{Mail, Order, Reply, Terms};
use crate::common::launch::selection;
use crate::common::terminal::{self, Failure, Outcome};
use crate::common::{BUILD, replays};

/// Who wants to join, and where.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    pub(crate) invitation: Invitation,
    pub(crate) name: String,
    pub(crate) password: String,
}

impl Call {
    /// Waits for the server's answer, and checks its key.
    pub(crate) fn dial(&self) -> Result<Connection, String> {
        let connection = Connection::open(&self.invitation.address);
        let trusted = connection.and_then(|it| keys::trust(&self.invitation, it.key()).map(|()| it));
        trusted.map_err(|cause| format!("{}: {cause}", self.invitation.address))
    }
}

/// A server on a thread of this program. It stops when this is dropped.
struct OwnServer {
    postbox: SyncSender<Mail>,
    replies: Receiver<Reply>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        let _ = self.postbox.send(Mail::Order(Order::Stop));
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}

enum Link {
    /// With the server's address, until that has been put among the recent ones.
    Network(Connection, Option<String>),
    Own(OwnServer),
}

pub(crate) struct Visit {
    pub(crate) client: Client,
    /// For the host to pass on.
    pub(crate) invitation: Option<Invitation>,
    /// Of the race that was last followed.
    pub(crate) replay: Option<PathBuf>,
    link: Link,
    began: Instant,
    /// The race, and the run of it, that has been given a recording.
    recorded: Option<(u32, u32)>,
}

impl Visit {
    pub(crate) fn new(call: &Call, connection: Connection, is_unattended: bool) -> Self {
        let mut visitor = Visitor::new(&call.name, keys::secret().token_for(connection.key(), &call.name));
        (visitor.password, visitor.build, visitor.is_unattended) = (call.password.clone(), BUILD.into(), is_unattended);
        Self::over(
            Link::Network(connection, Some(call.invitation.address.clone())),
            Client::new(visitor, Box::new(Cache::open())),
        )
    }

    /// Starts a server, and joins it as its host.
    pub(crate) fn host(terms: Terms, name: &str, conditions: Conditions) -> Outcome<Self> {
        let ((opened, opening), (reply, replies)) = (channel(), channel());
        let serve = move || {
            let mut hosting = match Hosting::open(terms).and_then(|mut hosting| hosting.listen().map(|()| hosting)) {
                Ok(hosting) => hosting,
                Err(failure) => return drop(opened.send(Err(failure))),
            };
            hosting.let_host_in(reply, conditions);
            let _ = opened.send(Ok((hosting.postbox.clone(), hosting.invitation.clone())));
            while !hosting.is_stopping {
                if hosting.step().contains(&Happening::Ended) {
                    hosting.finish_replay();
                }
            }
            hosting.close();
        };
        let thread = crate::common::spawn_for_scripts(serve);
        let (postbox, invitation) = opening.recv().unwrap_or(Err(Failure::Reported))?;
        let key = invitation.as_ref().and_then(|invitation| invitation.key);
        let mut visitor = Visitor::new(name, key.map_or(Digest::of(&[]), |key| keys::secret().token_for(key, name)));
        (visitor.build, visitor.is_rewindable) = (BUILD.into(), true);
        let link = Link::Own(OwnServer { postbox, replies, thread: Some(thread) });
        let mut visit = Self::over(link, Client::new(visitor, Box::new(BTreeMap::new())));
        visit.invitation = invitation;
        Ok(visit)
    }

    fn over(link: Link, client: Client) -> Self {
        Self { client, invitation: None, replay: None, link, began: Instant::now(), recorded: None }
    }

    pub(crate) fn is_host(&self) -> bool {
        matches!(self.link, Link::Own(_))
    }

    /// Only the host's has any effect.
    pub(crate) fn order(&self, order: Order) {
        if let Link::Own(server) = &self.link {
            let _ = server.postbox.send(Mail::Order(order));
        }
    }

    pub(crate) fn now(&self) -> Duration {
        self.began.elapsed()
    }

    /// Takes what has come, does what is due, and sends what that gives. Returns what a host's server has had to say.
    pub(crate) fn step(&mut self, rider: &mut dyn Rider) -> Vec<Reply> {
        let replies = self.receive();
        let now = self.now();
        self.client.advance(now, rider);
        self.client.note_cost(self.now() - now, now);
        for packet in self.client.take_packets() {
            match &mut self.link {
                Link::Network(connection, _) => connection.send(packet),
                Link::Own(server) => _ = server.postbox.try_send(Mail::FromHost(packet, Instant::now())),
            }
        }
        if let Link::Network(_, address) = &mut self.link {
            if let Some((room, address)) = self.client.room().and_then(|room| Some((room, address.take()?))) {
                keys::remember(&Recent { name: room.name.clone(), address });
            }
            self.keep_replay();
        } else {
            self.client.accept_download();
        }
        replies
    }

    fn receive(&mut self) -> Vec<Reply> {
        let arrived: Vec<Reply> = match &self.link {
            Link::Network(connection, _) => std::iter::from_fn(|| connection.receive())
                .take(2000)
                .map(|(packet, at)| Reply::Packet(packet, at))
                .collect(),
            Link::Own(server) => server.replies.try_iter().collect(),
        };
        let pass_on = |reply| match reply {
            Reply::Packet(packet, at) => {
                self.client.receive(packet, at.saturating_duration_since(self.began));
                None
            }
            other => Some(other),
        };
        let replies = arrived.into_iter().filter_map(pass_on).collect();
        if matches!(&self.link, Link::Own(server) if server.thread.as_ref().is_some_and(JoinHandle::is_finished)) {
            self.client.receive(Packet::Close("the server has failed".into()), self.now());
        }
        replies
    }

    /// Each race is recorded as its confirmed game saw it. A host's server records its own.
    fn keep_replay(&mut self) {
        let is_gone = self.client.ending().is_some();
        let Some(race) = self.client.race_mut() else { return };
        let (run, is_over) = (Some((race.number(), race.stats().desyncs.min(1))), is_gone || race.has_ended());
        let Some(session) = race.confirmed_mut() else { return };
        if std::mem::replace(&mut self.recorded, run) != run {
            replays::keep(session, &selection(None));
            self.replay = session.replay_file().map(PathBuf::from);
        }
        if is_over {
            session.stop_recording().unwrap_or_else(terminal::warning);
        }
    }

    /// Why it has ended, and where the race is kept.
    pub(crate) fn last_words(&self) -> Option<String> {
        let kept = self.replay.as_ref().map(|file| format!("; the race so far is kept in {}", file.display()));
        let was_racing = self.client.race().is_some_and(|race| !race.has_ended());
        Some(format!("{}{}", self.client.ending()?.reason, kept.filter(|_| was_racing).unwrap_or_default()))
    }

    /// The bytes that have been sent and received.
    pub(crate) fn traffic(&self) -> (u64, u64) {
        if let Link::Network(connection, _) = &self.link { connection.traffic() } else { (0, 0) }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let session =
            self.client.race_mut().and_then(|race| race.confirmed_mut()).filter(|_| !std::thread::panicking());
        session.into_iter().for_each(|session| session.stop_recording().unwrap_or_else(terminal::warning));
    }
}
