//! One direction of a made-up connection.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::protocol::Packet;

/// The bytes that go in one packet of the real network, each of which may be lost.
const SEGMENT: usize = 1200;
/// The sender notices a loss this long after the round trip.
const NOTICING: Duration = Duration::from_millis(35);

/// How bad a network is.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Conditions {
    pub round_trip: Duration,
    /// Each way, a packet takes up to half of this more or less than the usual time.
    pub jitter: Duration,
    /// The share of packets that are lost each way, from 0 to below 1.
    pub loss: f64,
}

impl Conditions {
    pub fn new(round_trip: Duration, jitter: Duration, loss: f64) -> Self {
        Self { round_trip, jitter, loss: loss.clamp(0.0, 0.9) }
    }
}

/// It delays and loses datagrams. What is reliable comes in order, and later for each time that it is lost.
#[non_exhaustive]
pub struct Wire {
    conditions: Conditions,
    luck: fastrand::Rng,
    /// By when they arrive, and then in the order that they were sent.
    packets: BTreeMap<(Duration, u64), Packet>,
    sent: u64,
    last_reliable: Duration,
    /// Nothing gets through until then.
    pub cut_until: Duration,
    /// The bytes that have been put on it.
    pub bytes: u64,
}

impl Wire {
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let (packets, sent, last_reliable, cut_until, bytes) = Default::default();
        Self { conditions, luck: fastrand::Rng::with_seed(seed), packets, sent, last_reliable, cut_until, bytes }
    }

    pub fn send(&mut self, packet: Packet, now: Duration) {
        let Conditions { round_trip, jitter, loss } = self.conditions;
        let size = if let Packet::Reliable(bytes) | Packet::Datagram(bytes) = &packet { bytes.len() } else { 0 };
        let mut arrival = now + (round_trip / 2 + jitter.mul_f64(self.luck.f64())).saturating_sub(jitter / 2);
        (self.sent, self.bytes) = (self.sent + 1, self.bytes + size as u64);
        if !matches!(packet, Packet::Datagram(_)) {
            let mut losses =
                || std::iter::repeat_with(|| self.luck.f64()).take_while(|luck| *luck < loss).count() as u32;
            let resent = (0..=size / SEGMENT).map(|_| losses()).max().unwrap_or(0);
            arrival = (arrival.max(self.cut_until) + (round_trip + NOTICING) * resent).max(self.last_reliable);
            self.last_reliable = arrival;
        } else if self.luck.f64() < loss || now < self.cut_until {
            return;
        }
        self.packets.insert((arrival, self.sent), packet);
    }

    /// The next packet that has arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Packet, Duration)> {
        let ((arrival, _), packet) = self.packets.first_entry().filter(|next| next.key().0 <= now)?.remove_entry();
        Some((packet, arrival))
    }

    /// When the next one does.
    pub fn next_arrival(&self) -> Option<Duration> {
        Some(self.packets.first_key_value()?.0.0)
    }
}
