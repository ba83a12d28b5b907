//! A server and its clients on a made-up network with a made-up clock, which runs as fast as the races do.

#[cfg(test)]
mod tests;
mod wire;

use std::collections::BTreeMap;
use std::time::Duration;

use pitlane_sim::TICK_RATE;

pub use self::wire::{Conditions, Wire};
use crate::client::{Client, Rider, Shelf, Visitor};
use crate::protocol::Digest;
use crate::server::{PeerId, Server};

/// A client in the lab.
#[non_exhaustive]
pub struct Station {
    pub client: Client,
    pub rider: Box<dyn Rider>,
    /// To the server, and from it.
    pub up: Wire,
    pub down: Wire,
    /// While this is false, its program stands still.
    pub is_running: bool,
}

#[non_exhaustive]
pub struct Lab {
    pub server: Server,
    /// A station's place here is its `PeerId`.
    pub stations: Vec<Station>,
    pub now: Duration,
    seed: u64,
}

impl Lab {
    pub fn new(server: Server, seed: u64) -> Self {
        Self { server, stations: Vec::new(), now: Duration::ZERO, seed }
    }

    /// Connects an unattended client with an empty shelf, whom the server knows by that name. Returns its place.
    pub fn join(&mut self, name: &str, conditions: Conditions, rider: Box<dyn Rider>) -> usize {
        let mut visitor = Visitor::new(name, Digest::of(name.as_bytes()));
        visitor.is_unattended = true;
        self.join_as(visitor, Box::new(BTreeMap::new()), conditions, rider)
    }

    pub fn join_as(
        &mut self,
        visitor: Visitor,
        shelf: Box<dyn Shelf>,
        conditions: Conditions,
        rider: Box<dyn Rider>,
    ) -> usize {
        let place = self.stations.len();
        let [up, down] =
            [0, 1].map(|way| Wire::new(conditions, self.seed.wrapping_mul(1000).wrapping_add(place as u64 * 2 + way)));
        self.stations.push(Station { client: Client::new(visitor, shelf), rider, up, down, is_running: true });
        self.server.connect(place as PeerId, None, self.now);
        place
    }

    /// Lets one tick's time pass.
    pub fn step(&mut self) {
        self.now += Duration::from_secs(1) / TICK_RATE + Duration::from_nanos(1);
        for (peer, station) in self.stations.iter_mut().enumerate() {
            while let Some((packet, at)) = station.up.receive(self.now) {
                self.server.receive(peer as PeerId, packet, at);
            }
        }
        self.server.advance(self.now);
        for (peer, packet) in self.server.take_packets() {
            self.stations
                .get_mut(peer as usize)
                .into_iter()
                .for_each(|station| station.down.send(packet.clone(), self.now));
        }
        for station in self.stations.iter_mut().filter(|station| station.is_running) {
            while let Some((packet, at)) = station.down.receive(self.now) {
                station.client.receive(packet, at);
            }
            station.client.advance(self.now, &mut *station.rider);
            station.client.take_packets().into_iter().for_each(|packet| station.up.send(packet, self.now));
        }
    }

    pub fn run_for(&mut self, seconds: f64) {
        (0..pitlane_sim::ticks(seconds)).for_each(|_| self.step());
    }

    /// Runs until something is so, for this many seconds at most. Returns how many it took.
    pub fn run_until(&mut self, seconds: f64, mut is_so: impl FnMut(&mut Self) -> bool) -> Option<f64> {
        let steps = (0..=pitlane_sim::ticks(seconds)).find(|_| {
            let is_done = is_so(self);
            if !is_done {
                self.step();
            }
            is_done
        });
        steps.map(pitlane_sim::seconds)
    }
}
