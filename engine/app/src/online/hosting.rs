//! Runs a server by the real clock: its socket, its saves, its replays and its log, and the host's own link to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use pitlane_files::Problem;
use pitlane_net::{Announcement, Arrival, Conditions, Happening, Invitation, Listener, PeerId, Plan, Server, Wire};
use pitlane_script::{Game, ModSet, Patience, Reload, Scripts, Session};
use pitlane_sim::{BikeId, Phase, Terrain};
use pitlane_track::Course;

use super::keys;
use super::orders::{Mail, Order, Reply, Terms};
use crate::common::launch::Launch;
use crate::common::reloader::{Reloadable, Reloader};
use crate::common::replays;
use crate::common::storage::{self, Keeper};
use crate::common::terminal::{self, Failure, Outcome};

/// The network numbers its peers from 1.
const HOST: PeerId = 0;
const MAX_MAIL: usize = 4096;
/// How often it looks for saves while nothing else wakes it.
const GLANCE: Duration = Duration::from_millis(100);

/// The host's connection, which `play --lag` makes as bad as it is asked to.
struct HostLink {
    replies: Sender<Reply>,
    up: Wire,
    down: Wire,
    errors: Vec<String>,
}

pub(crate) struct Hosting {
    pub(crate) server: Server,
    pub(crate) invitation: Option<Invitation>,
    /// For whoever wants to wake it.
    pub(crate) postbox: SyncSender<Mail>,
    pub(crate) is_stopping: bool,
    terms: Terms,
    mail: Receiver<Mail>,
    began: Instant,
    reloader: Option<Reloader>,
    host: Option<HostLink>,
    /// In this order, so that it is no longer announced when it stops listening.
    network: Option<(Option<Announcement>, Listener)>,
}

impl Reloadable for Server {
    fn game(&self) -> &Game {
        self.taking_saves()
    }

    fn reload(&mut self, mods: &ModSet, patience: Patience) -> Reload {
        self.reload(mods, patience)
    }

    fn change_track(&mut self, course: Result<Course, Problem>) -> bool {
        self.change_track(course)
    }
}

fn plan(launch: &Launch, mods: ModSet, seconds: Option<f64>) -> Outcome<Plan> {
    let terrain = Arc::new(Terrain::new(launch.course(&Scripts::load(&mods))?));
    let mut plan = Plan::new(mods, terrain, launch.options.clone());
    plan.seconds = seconds;
    Ok(plan)
}

impl Hosting {
    /// A mod that does not load is reported, and left out.
    pub(crate) fn open(terms: Terms) -> Outcome<Self> {
        terms.record.as_deref().map(Session::may_record).transpose()?;
        let (launch, (postbox, mail)) = (&terms.launch, sync_channel(MAX_MAIL));
        let (reloader, mods) = (terms.watches.then(|| Reloader::new(&launch.selection)), launch.selection.gather());
        let scripts = Scripts::load(&mods);
        scripts.errors().iter().for_each(terminal::report);
        terminal::fail_if(scripts.catalog().is_none())?;
        let mut server = Server::new(terms.rules.clone(), plan(launch, mods, terms.seconds)?)?;
        server.set_storage(storage::read(launch.storage.as_deref())?);
        let (invitation, network, host, began) = (None, None, None, Instant::now());
        Ok(Self { server, invitation, postbox, is_stopping: false, terms, mail, began, reloader, host, network })
    }

    /// Opens its socket, if it is to have one.
    pub(crate) fn listen(&mut self) -> Outcome {
        let (Some(address), rules) = (self.terms.listen, &self.terms.rules) else { return Ok(()) };
        let key = keys::server_key();
        let listener = Listener::open(address, &key, self.postbox.clone())
            .map_err(|error| format!("cannot listen on {address}: {error}"))?;
        let announced = Announcement::new(&rules.name, listener.address(), key.fingerprint(), rules.password.is_some());
        let unannounced =
            |cause| terminal::warning(format_args!("the game is not announced on the local network: {cause}"));
        let invitation = self.invitation.insert(Invitation::to(listener.address(), key.fingerprint()));
        terminal::note(format_args!("listening on {}", listener.address()));
        terminal::note(format_args!("invitation: {invitation}"));
        self.network = Some((announced.and_then(|announced| announced.map_err(unannounced).ok()), listener));
        Ok(())
    }

    pub(super) fn let_host_in(&mut self, replies: Sender<Reply>, conditions: Conditions) {
        self.host = Some(HostLink {
            replies,
            up: Wire::new(conditions, 1),
            down: Wire::new(conditions, 2),
            errors: Vec::new(),
        });
        self.server.connect_host(HOST, self.began.elapsed());
    }

    /// Makes this the next race, with the mods that are running.
    pub(crate) fn plan(&mut self, launch: &Launch) -> Outcome {
        Ok(self.server.set_plan(plan(launch, self.server.plan().mods.clone(), self.terms.seconds)?)?)
    }

    /// Sleeps until there is something to do, does it, and returns what has happened. An empty server sleeps until it is woken.
    pub(crate) fn step(&mut self) -> Vec<Happening> {
        let now = self.began.elapsed();
        let wires = self.host.iter().flat_map(|host| [host.up.next_arrival(), host.down.next_arrival()]);
        let due =
            wires.chain([self.server.next_step(now), self.reloader.as_ref().map(|_| now + GLANCE)]).flatten().min();
        match due.map(|due| due.saturating_sub(now)) {
            // In a race, what comes is stamped with its time and can wait for the next tick.
            Some(wait) if wait < Duration::from_millis(17) => std::thread::sleep(wait),
            wait => {
                self.mail.recv_timeout(wait.unwrap_or(Duration::MAX)).into_iter().for_each(|mail| self.open_mail(mail))
            }
        }
        for mail in self.mail.try_iter().take(MAX_MAIL).collect::<Vec<_>>() {
            self.open_mail(mail);
        }
        if let Some(what) = self.reloader.as_mut().and_then(|reloader| reloader.poll(&mut self.server)) {
            self.reply(Reply::News(format!("Reloaded{what}")));
        }
        while let Some((packet, at)) = self.host.as_mut().and_then(|host| host.up.receive(self.began.elapsed())) {
            self.server.receive(HOST, packet, at);
        }
        self.server.advance(self.began.elapsed());
        self.pass_on()
    }

    fn open_mail(&mut self, mail: Mail) {
        match mail {
            Mail::Network(Arrival { peer, address, packet, at, .. }) => match packet {
                Some(packet) => self.server.receive(peer, packet, at.saturating_duration_since(self.began)),
                None => self.server.connect(peer, Some(address), self.began.elapsed()),
            },
            Mail::FromHost(packet, at) => self
                .host
                .iter_mut()
                .for_each(|host| host.up.send(packet.clone(), at.saturating_duration_since(self.began))),
            Mail::Order(order) => {
                self.obey(order).unwrap_or_else(|failure: Failure| self.reply(Reply::News(failure.into_message())))
            }
        }
    }

    fn obey(&mut self, order: Order) -> Outcome {
        let now = self.began.elapsed();
        match order {
            Order::Plan(launch) => self.plan(&launch)?,
            Order::Start => self.server.start(now)?,
            Order::EndRace => self.server.end_race(now),
            Order::Pause(is_paused) => self.server.set_paused(is_paused),
            Order::Rewind(tick) => self.server.rewind(tick, now)?,
            Order::Console { me, mod_id, line } => {
                let shown = self.server.console(me, &mod_id, &line);
                self.reply(Reply::Console(shown));
            }
            Order::Kick { player_id, is_ban } => self.server.kick(&player_id, is_ban),
            Order::Stop => {
                self.server.end_race(now);
                self.is_stopping = true;
            }
        }
        Ok(())
    }

    fn reply(&self, reply: Reply) {
        self.host.iter().zip([reply]).for_each(|(host, reply)| _ = host.replies.send(reply));
    }

    /// Sends what the server has to send, and writes down what it has to say.
    fn pass_on(&mut self) -> Vec<Happening> {
        let now = self.began.elapsed();
        let packets = self.server.take_packets();
        let listener = self.network.as_ref().map(|(_, listener)| listener).filter(|_| !packets.is_empty());
        for (peer, packet) in packets {
            match (&mut self.host, listener) {
                (Some(host), _) if peer == HOST => host.down.send(packet, now),
                (_, Some(listener)) => listener.send(peer, packet),
                _ => {}
            }
        }
        listener.into_iter().for_each(Listener::flush);
        if let Some(host) = &mut self.host {
            while let Some((packet, at)) = host.down.receive(now) {
                let _ = host.replies.send(Reply::Packet(packet, self.began + at));
            }
            let errors = self.server.current().open_errors();
            let said: Vec<String> = errors.iter().map(ToString::to_string).collect();
            if std::mem::replace(&mut host.errors, said) != host.errors {
                let _ = host.replies.send(Reply::Errors(errors));
            }
        }
        terminal::notices(&self.server.take_notices());
        let log = self.server.take_log();
        log.iter().for_each(|happening| self.write_down(happening));
        log
    }

    fn write_down(&mut self, happening: &Happening) {
        let selection = &self.terms.launch.selection;
        match (happening, self.server.race()) {
            (Happening::Said(remark), _) => terminal::note(say(remark)),
            (Happening::Refused(why), _) => terminal::note(format_args!("refused {why}")),
            (Happening::Started, Some(race)) => {
                match &self.terms.record {
                    Some(file) => replays::record(race, file, selection).unwrap_or_else(terminal::warning),
                    None => replays::keep(race, selection),
                }
                let world = race.world();
                let (mode, track, riders) =
                    (&world.race.mode.name, &world.terrain.course.name, world.players().count());
                terminal::note(match world.tick {
                    0 => format!(
                        "the race starts: {mode} on {track}, with {riders} of {} bikes ridden",
                        world.bikes.len()
                    ),
                    tick => format!("the race goes on from tick {tick}"),
                });
                let is_first = world.tick == 0 && world.race.number() == 1;
                let me = world.players().next().map_or(BikeId(1), |bike| bike.id);
                drop(world);
                let run = is_first.then(|| self.terms.launch.execute(|id, line| self.server.console(me, id, line)));
                run.and_then(Result::err).into_iter().for_each(|failure| terminal::error(failure.into_message()));
            }
            (Happening::Ended, Some(race)) => {
                let number = Some(race.world().race.number()).filter(|_| race.world().race.sequel().is_some());
                if let Some(file) = self
                    .terms
                    .record
                    .as_ref()
                    .zip(number)
                    .map(|(file, number)| replays::numbered(file, number as usize))
                {
                    race.stop_recording().unwrap_or_else(terminal::warning);
                    replays::record(race, &file, selection).unwrap_or_else(terminal::warning);
                }
                let file =
                    race.replay_file().map(|file| format!("; its replay is {}", file.display())).unwrap_or_default();
                terminal::note(format_args!("the race ends at tick {}{file}", race.now()));
                if race.world().race.phase == Phase::Over {
                    Keeper::new(self.terms.launch.storage.clone(), race).save(race).unwrap_or_else(terminal::warning);
                }
            }
            (Happening::Closed, _) => terminal::note("back in the lobby"),
            _ => {}
        }
    }

    /// Closes the ended race's replay, and returns where that is.
    pub(crate) fn finish_replay(&mut self) -> Option<PathBuf> {
        let race = self.server.race()?;
        let file = race.replay_file().map(PathBuf::from);
        race.stop_recording().unwrap_or_else(terminal::warning);
        file
    }

    /// Says goodbye to everybody, and gives that a moment to arrive.
    pub(crate) fn close(mut self) {
        self.finish_replay();
        self.server.close();
        self.pass_on();
    }
}

/// A line of chat, or the server's news.
pub(crate) fn say(remark: &pitlane_net::Remark) -> String {
    remark.from.as_ref().map_or_else(|| remark.text.clone(), |name| format!("<{name}> {}", remark.text))
}
