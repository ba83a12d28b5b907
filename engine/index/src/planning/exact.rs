//! The plan for a set, which leaves nothing to choose.

use super::terms::{Change, Plan, Whence};
use crate::market::{Origin, Set, Stock, release_in};

/// A mod that is not in the set is switched off, and stays installed.
pub(super) fn plan(stock: &Stock, set: &Set) -> Result<Plan, String> {
    let mut plan = Plan::default();
    for (id, member) in &set.mods {
        let (owned, version) = (stock.mods.get(id), &member.version);
        let there = owned.and_then(|owned| release_in(owned.path.as_ref()?)).map(|release| release.sha256);
        let is_off = owned.is_some_and(|owned| !owned.is_on);
        match (member.size.zip(member.sha256.clone()), owned) {
            (None, Some(owned)) if there.is_some() || owned.release.version != *version => {
                plan.notes.push(format!("`{id}` here is not the {version} that came with the set's game"));
            }
            (None, None) if member.enabled => {
                return Err(format!("the set has `{id}` as a bundled mod, and this Pitlane lacks it; update the game"));
            }
            (Some(zip), _) if there.as_ref() != Some(&zip.1) => {
                let mut earlier = owned.into_iter().flat_map(|owned| owned.earlier());
                let kept = earlier.find(|(old, _)| old.sha256 == zip.1).map(|(_, path)| Whence::Kept(path.clone()));
                match kept.or(member.origin().map(|_| Whence::Origin)) {
                    Some(whence) => plan.changes.push(Change::new(id, owned, version, zip, member.origin(), whence)),
                    None if owned.is_some() => plan.notes.push(format!("`{id}` here is not the file that the set has")),
                    None if member.enabled => {
                        return Err(format!("the set's `{id}` {version} came as a file; install that first"));
                    }
                    None => continue,
                }
            }
            (None, None) => continue,
            _ => {}
        }
        // A mod that is new may have been switched off when it was last here.
        plan.switches.extend((owned.is_none() || is_off == member.enabled).then(|| (id.clone(), member.enabled)));
        plan.pins.insert(id.clone(), member.pinned);
        if let Some(Origin::Source(source)) = member.origin().filter(|_| there != member.sha256) {
            plan.sources.push(source);
        }
    }
    let others = stock.mods.iter().filter(|(id, owned)| owned.is_on && !set.mods.contains_key(*id));
    plan.switches.extend(others.map(|(id, _)| (id.clone(), false)));
    plan.switches.remove(pitlane_mods::BASE);
    Ok(plan)
}
