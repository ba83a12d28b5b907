//! From a wish to the versions that fit together, or to why none do. It fetches nothing and changes nothing.

mod choices;
mod exact;
mod explaining;
mod solving;
mod terms;
#[cfg(test)]
mod tests;

pub(crate) use terms::Whence;
pub use terms::{Change, Given, Plan, Wish};

use self::choices::Choices;
use crate::market::{Market, Stock};

/// What would have to change for a wish to come true. An error has a line for each of its causes.
pub fn plan(stock: &Stock, market: &Market, wish: &Wish) -> Result<Plan, String> {
    if let Wish::Set(set) = wish {
        return exact::plan(stock, set);
    }
    let choices = Choices::gather(stock, market, wish)?;
    let picked = solving::solve(&choices).map_err(|tree| explaining::conflict(&choices, &tree))?;
    let mut plan = Plan { notes: choices.notes.clone(), ..Plan::default() };
    for (package, candidate) in choices.packages.iter().zip(&picked) {
        let Some(candidate) = candidate else { continue };
        let owned = stock.mods.get(&package.id);
        if let Some(whence) = candidate.whence.clone() {
            let (release, origin) = (&candidate.release, candidate.origin.clone());
            let zip = (release.size, release.sha256.clone());
            plan.changes.push(Change::new(&package.id, owned, &release.version, zip, origin, whence));
            let needed = release.depends.keys().filter(|id| stock.mods.get(*id).is_some_and(|it| !it.is_on));
            // What a new mod needs is switched on with it.
            plan.switches.extend(needed.filter(|_| owned.is_none()).map(|id| (id.clone(), true)));
        }
        if package.is_wanted && matches!(wish, Wish::Install { .. } | Wish::Update(_)) {
            plan.notes.extend(explaining::held_back(&choices, &picked, package, candidate));
        }
    }
    Ok(plan)
}
