//! What became of the pickups, as JSON and in words.

use pitlane_sim::{Amount, Flow, Pickup, World, seconds};
use serde_json::{Map, Value, json};

use super::wording::rounded;

fn flow(world: &World, flow: &Flow, belongs: impl Fn(&Pickup) -> bool) -> Value {
    let mut lying = Amount::default();
    world
        .pickups
        .iter()
        .filter(|pickup| pickup.is_active() && belongs(pickup))
        .for_each(|pickup| lying.add(1, pickup.count));
    let counted = |by: fn(&Amount) -> u64| {
        let despawned: Map<_, _> =
            flow.despawned.iter().map(|(reason, amount)| (reason.name().to_owned(), by(amount).into())).collect();
        json!({ "spawned": by(&flow.spawned), "granted": by(&flow.granted), "lying": by(&lying), "despawned": despawned })
    };
    let mut value = counted(|amount| amount.pickups);
    (value["units"], value["refusals"]) = (counted(|amount| amount.units), json!(flow.refusals));
    value
}

pub(crate) fn of_drops(world: &World) -> Value {
    let ledger = &world.pickups.ledger;
    let mut value = flow(world, &ledger.drops, |pickup| !pickup.respawns);
    value["time_to_clear"] = json!(ledger.time_to_clear.map(|ticks| rounded(seconds(ticks))));
    value
}

pub(crate) fn by_kind(world: &World) -> Map<String, Value> {
    let kinds = world.pickups.ledger.kinds.iter();
    kinds.map(|(id, of_kind)| (id.clone(), flow(world, of_kind, |pickup| pickup.kind.id() == id))).collect()
}

/// `None` when nothing was dropped.
pub(crate) fn summary(world: &World) -> Option<String> {
    let (drops, time) = (&world.pickups.ledger.drops, world.pickups.ledger.time_to_clear);
    let mut parts = vec![format!("{} of {} drops collected", drops.granted.pickups, drops.spawned.pickups)];
    parts.push(format!("{} lost", drops.despawned.values().map(|amount| amount.pickups).sum::<u64>()));
    parts.extend(time.map(|ticks| format!("floor cleared in {:.1} s", seconds(ticks))));
    let refusals: Vec<String> = drops
        .refusals
        .iter()
        .map(|(code, count)| format!("{} {count}", code.name().to_lowercase().replace('_', " ")))
        .collect();
    parts.extend((!refusals.is_empty()).then(|| format!("refused: {}", refusals.join(", "))));
    (drops.spawned.pickups > 0).then(|| parts.join("  ·  "))
}
