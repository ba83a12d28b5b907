//! Says in plain words why versions do not fit together.

use std::collections::{BTreeMap, BTreeSet};

use pitlane_mods::Range;
use pubgrub::{DerivationTree, External};

use super::choices::{Bond, Candidate, Choices, Package, Rule, list};
use super::solving::Conflict;

/// Beyond this, a list explains nothing.
const MAX_LINES: usize = 14;

/// Such as "needs `lib` ^2".
fn demand(rule: &Rule) -> String {
    let Rule { id, range, .. } = rule;
    let other = if *range == Range::ANY { format!("`{id}`") } else { format!("`{id}` {range}") };
    match rule.bond {
        Bond::Needs => format!("needs {other}"),
        Bond::WorksWith => format!("works only with {other}, if that is there"),
        Bond::ConflictsWith => format!("conflicts with {other}, unless one of them is switched off"),
    }
}

/// The facts that cannot all hold, one on each line.
pub(super) fn conflict(choices: &Choices, tree: &Conflict) -> String {
    // By package, so that the lines go from the wish to what it needs. Each demand has the versions that make it.
    let mut demands = BTreeMap::<(usize, String), Vec<_>>::new();
    let (mut facts, mut seen, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![tree]);
    while let Some(tree) = waiting.pop() {
        match tree {
            DerivationTree::Derived(step) if step.shared_id.is_none_or(|id| seen.insert(id)) => {
                waiting.extend([&*step.cause1, &*step.cause2]);
            }
            DerivationTree::External(External::FromDependencyOf(asker, versions, other, _)) => {
                let needed = &choices.packages[*other];
                let Some(package) = choices.packages.get(*asker) else {
                    facts.extend(needed.reason.clone().map(|reason| (*other, 0, reason)));
                    continue;
                };
                for (_, candidate) in package.candidates.iter().enumerate().filter(|(at, _)| versions.contains(at)) {
                    for rule in candidate.rules.iter().filter(|rule| rule.id == needed.id) {
                        demands.entry((*asker, demand(rule))).or_default().push(&candidate.release.version);
                        facts.extend(shortage(needed, rule).map(|line| (*other, 2, line)));
                    }
                }
            }
            _ => {}
        }
    }
    for ((at, demand), versions) in demands {
        facts.insert((at, 1, format!("`{}` {} {demand}", choices.packages[at].id, list(versions.into_iter()))));
    }
    let lines: String = facts.iter().take(MAX_LINES).map(|(.., line)| format!("\n  - {line}")).collect();
    let more =
        if facts.len() > MAX_LINES { format!("\n  - and {} more", facts.len() - MAX_LINES) } else { String::new() };
    format!("{}, because:{lines}{more}", choices.refusal)
}

/// Why a mod has no version for a rule, if it has none.
fn shortage(package: &Package, rule: &Rule) -> Option<String> {
    let id = &package.id;
    if package.candidates.iter().any(|it| rule.allows(Some(&it.release.version))) {
        return None;
    }
    match package.barred.iter().find(|(version, _)| rule.allows(Some(version))) {
        Some((version, why)) => Some(format!("`{id}` {version} {why}")),
        None if rule.bond == Bond::ConflictsWith => None,
        None if package.candidates.is_empty() && package.barred.is_empty() => Some(format!("no source has `{id}`")),
        None => Some(format!("`{id}` is to be had only as {}", package.versions())),
    }
}

/// Why a mod does not get the newest of its versions, if it does not.
pub(super) fn held_back(
    choices: &Choices,
    picked: &[Option<&Candidate>],
    package: &Package,
    own: &Candidate,
) -> Option<String> {
    let (id, version, best) = (&package.id, &own.release.version, package.candidates.first()?);
    let newest = &best.release.version;
    if newest <= version {
        let is_news = |(other, why): &&(semver::Version, &str)| {
            other > version && other.pre.is_empty() && *why != super::choices::YANKED
        };
        return package.barred.iter().find(is_news).map(|(other, why)| format!("`{id}` {other} {why}"));
    }
    let others = choices.packages.iter().zip(picked).filter_map(|(package, it)| Some((&package.id, (*it)?)));
    let of_others = others.flat_map(|(asker, it)| it.rules.iter().map(move |rule| (asker, &it.release.version, rule)));
    let against = of_others.filter(|(.., rule)| rule.id == *id && !rule.allows(Some(newest)));
    let version_of = |id: &String| Some(&picked[*choices.places.get(id)?]?.release.version);
    let unmet = best.rules.iter().filter(|rule| !rule.allows(version_of(&rule.id))).map(|rule| (id, newest, rule));
    let cause = against.chain(unmet).next().map(|(asker, its, rule)| format!(": `{asker}` {its} {}", demand(rule)));
    Some(format!("`{id}` is held back at {version}, though {newest} is out{}", cause.unwrap_or_default()))
}
