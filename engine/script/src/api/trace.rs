//! What is noted for a modder who is looking on: the latest events in words, and where drivers steer to. The race never reads it.

use glam::Vec3;
use pitlane_sim::{BikeId, Cue, Data, Event, World};

use super::rulebook::Rulebook;
use crate::lua::show;

/// Between two readings.
const MAX_LINES: usize = 200;

impl Rulebook {
    fn note(&self, words: impl FnOnce(&World) -> Option<String>) {
        if let Some(trace) = self.trace.borrow_mut().as_mut().filter(|trace| trace.lines.len() < MAX_LINES) {
            let world = self.sim().world();
            trace.lines.extend(words(&world).map(|line| (world.tick, line.chars().take(160).collect())));
        }
    }

    pub(super) fn note_event(&self, event: &Event) {
        self.note(|world| describe(world, event));
    }

    pub(super) fn note_signal(&self, id: &str, data: &Data) {
        self.note(|_| Some(format!("{id} {}", show(data))));
    }

    pub(super) fn note_aim(&self, bike: BikeId, target: Vec3) {
        self.trace
            .borrow_mut()
            .iter_mut()
            .for_each(|trace| _ = trace.aims.insert(bike, (self.sim().world().tick, target)));
    }
}

/// By the name of its listener. What comes in crowds is left out.
fn describe(world: &World, event: &Event) -> Option<String> {
    let name = |bike: &BikeId| &world.bike(*bike).name;
    let by = |bike: &Option<BikeId>| bike.map(|bike| format!(" by {}", name(&bike))).unwrap_or_default();
    Some(match event {
        Event::Join { bike } => format!("join {}", name(bike)),
        Event::RoundStart { round } => format!("round_start {round}"),
        Event::Go => "go".into(),
        Event::RoundEnd { .. } => "round_end".into(),
        Event::Collect { bike, kind, item, .. } => {
            format!("collect {} {} {}", name(bike), kind.id(), item.as_ref().map_or("", |item| item.id()))
        }
        Event::Refuse { bike, code, .. } => format!("refuse {} {}", name(bike), code.name()),
        Event::Use { bike, item, .. } => format!("use {} {}", name(bike), item.id()),
        Event::Hit { bike, hit } => {
            let tags: Vec<&str> = hit.tags.iter().map(String::as_str).collect();
            format!("hit {} for {:.0}{} {}", name(bike), hit.damage, by(&hit.by), tags.join(", "))
        }
        Event::Ram { bike, by, speed } => format!("ram {} by {} at {speed:.0} m/s", name(bike), name(by)),
        Event::Wreck { bike, by: other } => format!("wreck {}{}", name(bike), by(other)),
        Event::Revive { bike } => format!("revive {}", name(bike)),
        Event::Rescue { bike, .. } => format!("rescue {}", name(bike)),
        Event::Lap { bike, lap } => format!("lap {} {lap}", name(bike)),
        Event::Finish { bike } => format!("finish {}", name(bike)),
        Event::Cue(Cue::Feed { text, .. } | Cue::Banner { text, .. }) => format!("{text:?}"),
        _ => return None,
    })
}
