//! Pickups that the rider has been shown to get. When the server then says otherwise, they are told why.

use std::collections::BTreeMap;

use pitlane_sim::{BikeId, Color, Cue, Event, PickupPhase, Refusal, World};

/// The server may agree this many ticks later than was predicted.
const SLACK: u64 = 20;
const MAX_OPEN: usize = 256;
const COLOR: Color = Color([255, 190, 50]);

/// The tick at which each was predicted to be reserved, by its id.
#[derive(Default)]
pub(super) struct Reaches(BTreeMap<u32, u64>);

impl Reaches {
    /// After a predicted tick.
    pub(super) fn note(&mut self, tick: u64, events: &[Event], rider: BikeId) {
        for event in events {
            if let Event::Pickup { pickup, phase: PickupPhase::Reserved, bike: Some(bike), .. } = event
                && *bike == rider
                && self.0.len() < MAX_OPEN
            {
                self.0.insert(*pickup, tick);
            }
        }
    }

    /// After a confirmed tick. Returns a line for the rider's feed if one of them has been lost.
    pub(super) fn settle(&mut self, tick: u64, events: &[Event], rider: BikeId, world: &World) -> Option<Event> {
        let mut reason = None;
        for event in events {
            let (pickup, why) = match event {
                Event::Pickup { pickup, phase: PickupPhase::Reserved, bike: Some(bike), .. } => {
                    (pickup, (*bike != rider).then(|| format!("{} got there first", world.bike(*bike).name)))
                }
                Event::Pickup { pickup, phase: PickupPhase::Despawned, .. } => (pickup, Some("It has gone".into())),
                Event::Refuse { bike, pickup, code } if *bike == rider => (pickup, Some(explain(*code).into())),
                _ => continue,
            };
            reason = reason.or(self.0.remove(pickup).and(why));
        }
        let missed = self.0.extract_if(.., |_, predicted| *predicted + SLACK < tick);
        let is_too_far =
            missed.filter(|(id, _)| world.pickup(*id).is_some_and(|it| it.phase == PickupPhase::Idle)).count() > 0;
        let text = reason.or(is_too_far.then(|| explain(Refusal::TooFar).into()))?;
        Some(Event::Cue(Cue::Feed { text, color: COLOR, to: Some(rider) }))
    }
}

fn explain(code: Refusal) -> &'static str {
    match code {
        Refusal::BagFull => "No room for it",
        Refusal::NotEligible => "That is not yours to take",
        Refusal::DistributionPending => "That is still being shared out",
        Refusal::TooFar => "Just out of reach",
        Refusal::RateLimited => "Too many at once",
    }
}
