//! The load order: base, then dependencies before their dependants, then by id. A mod that cannot load takes only its
//! dependants with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{BASE, Mod, ModSet};
use crate::Report;

type ById = BTreeMap<String, Mod>;

pub(super) fn arrange(mods: Vec<Mod>, mut errors: Vec<Report>) -> ModSet {
    let (mut waiting, mut refused_mods) = (ById::new(), Vec::new());
    for source in mods {
        match waiting.get(source.id()) {
            Some(first) => {
                let message = format!("the id `{}` is also that of the mod in {}", source.id(), first.root.display());
                errors.push(source.manifest_report("id", message));
                refused_mods.push(Arc::new(source));
            }
            None => _ = waiting.insert(source.id().to_owned(), source),
        }
    }
    let present: Vec<String> = waiting.keys().cloned().collect();
    let mut ordered: Vec<Arc<Mod>> = Vec::new();
    while !waiting.is_empty() {
        let refused = waiting.values().find_map(|source| obstacle(source, &waiting, &ordered, &present));
        let ready = |source: &&Mod| !needs(source).any(|id| waiting.contains_key(id));
        let next = waiting.get(BASE).or_else(|| waiting.values().find(ready)).map(|source| source.id().to_owned());
        match (refused, next) {
            (None, Some(id)) => ordered.extend(waiting.remove(&id).map(Arc::new)),
            (refused, _) => {
                let report = refused.unwrap_or_else(|| cycle(&waiting));
                refused_mods.extend(waiting.remove(&report.mod_id).map(Arc::new));
                errors.push(report);
            }
        }
    }
    ModSet { mods: ordered, errors, refused: refused_mods, ..ModSet::default() }
}

fn needs(source: &Mod) -> impl Iterator<Item = &String> {
    source.manifest.depends.keys().chain(source.manifest.optional.keys())
}

/// Why a mod cannot load beside the others, if it cannot.
fn obstacle(source: &Mod, waiting: &ById, ordered: &[Arc<Mod>], present: &[String]) -> Option<Report> {
    let version = |id: &str| {
        let found = waiting.get(id).or_else(|| ordered.iter().find(|other| other.id() == id).map(|other| &**other));
        found.map(|other| &other.manifest.version)
    };
    let (me, manifest) = (source.id(), &source.manifest);
    for (id, range) in manifest.depends.iter().chain(&manifest.optional) {
        let message = match version(id) {
            Some(found) if !range.0.matches(found) => format!("`{me}` needs `{id}` {}, and found {found}", range.0),
            None if !manifest.depends.contains_key(id) => continue,
            None if present.contains(id) => format!("`{me}` needs `{id}`, which did not load"),
            None => format!("`{me}` needs the mod `{id}`, which is missing; install it, or add it with --mod"),
            Some(_) => continue,
        };
        return Some(source.manifest_report(id, message));
    }
    let clash = manifest.conflicts.iter().find(|(id, range)| version(id).is_some_and(|found| range.0.matches(found)));
    clash.map(|(id, _)| source.manifest_report(id, format!("`{me}` conflicts with `{id}`; load only one of them")))
}

/// Every waiting mod needs another waiting one, so following those needs must come round.
fn cycle(waiting: &ById) -> Report {
    let mut path: Vec<&str> = waiting.keys().take(1).map(String::as_str).collect();
    loop {
        let source = &waiting[path[path.len() - 1]];
        let next = needs(source).find(|id| waiting.contains_key(*id)).expect("no waiting mod is ready");
        if let Some(start) = path.iter().position(|id| id == next) {
            let circle = format!("{} -> {next}", path[start..].join(" -> "));
            return source.manifest_report(next, format!("these mods depend on each other in a circle: {circle}"));
        }
        path.push(next);
    }
}
