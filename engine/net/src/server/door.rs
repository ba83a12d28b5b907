//! Who is let in, as whom, and who is shown out.

use std::net::IpAddr;
use std::time::Duration;

use pitlane_sim::MAX_NAME;

use super::member::{Guest, Member};
use super::{Happening, PeerId, Server};
use crate::protocol::{
    Digest, GUEST_TIME, Hello, MAX_GUESTS, MAX_PEOPLE, Packet, ToClient, VERSION, decode, one_line, proof,
};

/// A client that is alive is heard far more often than this.
const SILENCE: Duration = Duration::from_millis(1200);

impl Server {
    /// A connection from the network.
    pub fn connect(&mut self, peer: PeerId, address: Option<IpAddr>, now: Duration) {
        self.guests.insert(peer, Guest { address, is_host: false, since: now, waiting: None });
        if self.guests.len() > MAX_GUESTS {
            self.dismiss(peer, "the server is busy with other connections; try again");
        }
    }

    /// That of the person who runs the server, who needs no password.
    pub fn connect_host(&mut self, peer: PeerId, now: Duration) {
        self.guests.insert(peer, Guest { address: None, is_host: true, since: now, waiting: None });
    }

    pub(super) fn greet(&mut self, peer: PeerId, bytes: &[u8], now: Duration) {
        match (self.vet(peer, bytes), self.guests.get_mut(&peer)) {
            (Ok(hello), Some(guest)) if guest.waiting.is_none() => guest.waiting = Some((hello, now)),
            (Ok(_), _) => self.dismiss(peer, "a message could not be read"),
            (Err(reason), _) => self.dismiss(peer, &reason),
        }
        self.mind_door(now);
    }

    fn vet(&self, peer: PeerId, bytes: &[u8]) -> Result<Hello, String> {
        let (guest, unreadable) = (&self.guests[&peer], || "a message could not be read".to_owned());
        let (version, build): (u32, String) = decode(bytes).ok_or_else(unreadable)?;
        let other_version = || {
            let (ours, theirs) = (&self.rules.build, one_line(&build, 40));
            format!("the server has another version of Pitlane, {ours}, which does not race alike with yours, {theirs}")
        };
        let hello: Hello =
            if version == VERSION { decode(bytes).ok_or_else(unreadable) } else { Err(other_version()) }?;
        // Comparing digests takes no longer for a guess that is nearly right.
        let is_wrong = |password: &String| Digest::of(password.as_bytes()) != Digest::of(hello.password.as_bytes());
        if hello.proof != proof() {
            Err(other_version())
        } else if self.banned.0.contains(&person(&hello)) || guest.address.is_some_and(|it| self.banned.1.contains(&it))
        {
            Err("you are banned from this server".into())
        } else if !guest.is_host && self.rules.password.as_ref().is_some_and(is_wrong) {
            Err(if hello.password.is_empty() { "the server needs a password" } else { "the password is wrong" }.into())
        } else {
            Ok(hello)
        }
    }

    pub(super) fn mind_door(&mut self, now: Duration) {
        for peer in Vec::from_iter(self.guests.keys().copied()) {
            let guest = &self.guests[&peer];
            match guest.waiting.as_ref().and_then(|(hello, since)| self.identify(hello, *since, now)) {
                Some(player_id) => self.admit(peer, player_id, now),
                None if now > guest.since + GUEST_TIME => self.dismiss(peer, "no greeting came in time"),
                None => {}
            }
        }
    }

    /// Several programs may share a token, as on one machine, and each gets an id of its own. One that takes the place of a
    /// program that has died gets that one's. `None` until it can be told which this is.
    fn identify(&self, hello: &Hello, since: Duration, now: Duration) -> Option<String> {
        let mut ids = (1..).map(|copy| if copy == 1 { person(hello) } else { format!("{}-{copy}", person(hello)) });
        let heard =
            |id: &String| self.members.values().find(|member| member.player_id == *id).map(|member| member.heard);
        let id = ids.find(|id| heard(id).is_none_or(|heard| heard <= since + SILENCE / 4))?;
        heard(&id).is_none_or(|heard| now >= heard + SILENCE).then_some(id)
    }

    fn admit(&mut self, peer: PeerId, player_id: String, now: Duration) {
        let dead = self.members.iter().find(|(_, member)| member.player_id == player_id).map(|(peer, _)| *peer);
        let choices = dead.map(|dead| self.members[&dead].choices.clone());
        dead.into_iter().for_each(|dead| self.part(dead, "you have joined again from elsewhere", true));
        let capacity = self.rules.capacity.min(MAX_PEOPLE);
        if self.members.len() >= capacity {
            return self.dismiss(peer, &format!("the server is full: it takes {capacity}"));
        }
        let Some(guest @ Guest { waiting: Some((hello, _)), .. }) = &self.guests.remove(&peer) else { return };
        let name = self.free_name(&hello.name, &player_id);
        self.send(peer, &ToClient::Welcome { player_id: player_id.clone() });
        let mut member = Member::new(player_id, name.clone(), guest, now);
        member.choices = choices.unwrap_or_default();
        self.members.insert(peer, member);
        // So that the room is sent at once.
        (self.room, self.next_room) = (None, now);
        self.send_room(now);
        self.tell(format!("{name} has joined"));
        self.bring_in(peer);
    }

    /// One that nobody else here has, nor anybody who may come back to a bike.
    fn free_name(&self, wanted: &str, player_id: &str) -> String {
        let wanted = Some(one_line(wanted, MAX_NAME)).filter(|name| !name.is_empty()).unwrap_or("Player".into());
        let world = self.current().world();
        let seated =
            world.players().filter_map(|bike| bike.seat().filter(|seat| seat.player_id != player_id)?.name.as_ref());
        let taken: Vec<&String> = self.members.values().map(|member| &member.name).chain(seated).collect();
        let numbered = (2..).map(|number| format!("{} {number}", one_line(&wanted, MAX_NAME - 3)));
        std::iter::once(wanted.clone()).chain(numbered).find(|name| !taken.contains(&name)).unwrap_or_default()
    }

    /// Ends a connection because of something that it has done, or may not do.
    pub(super) fn dismiss(&mut self, peer: PeerId, reason: &str) {
        let address = self.guests.get(&peer).map(|it| it.address).or(self.members.get(&peer).map(|it| it.address));
        if let Some(address) = address {
            let who = address.map_or_else(|| "a connection".to_owned(), |address| address.to_string());
            self.log.push(Happening::Refused(format!("{who}: {reason}")));
            self.part(peer, reason, true);
        }
    }

    pub(super) fn part(&mut self, peer: PeerId, reason: &str, is_fault: bool) {
        self.send(peer, &ToClient::Farewell { reason: reason.to_owned(), is_fault });
        self.outbox.push((peer, Packet::Close(String::new())));
        self.forget(peer, "");
    }

    /// A member's bike stays theirs, on autopilot.
    pub(super) fn forget(&mut self, peer: PeerId, reason: &str) {
        self.guests.remove(&peer);
        if let Some(member) = self.members.remove(&peer) {
            let why = if reason.is_empty() { String::new() } else { format!(" ({})", one_line(reason, 160)) };
            self.tell(format!("{} has left{why}", member.name));
        }
    }
}

/// The id of the person, which everybody may see, where their token is secret.
fn person(hello: &Hello) -> String {
    Digest::of(&hello.token.0).to_string()[..16].to_owned()
}
