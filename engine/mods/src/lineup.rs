//! The load order: base, then dependencies before their dependants, then by id. A mod that cannot load takes only its
//! dependants with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use pitlane_files::did_you_mean;

use crate::paths::BASE;
use crate::report::Report;
use crate::source::Mod;

/// The mods to load, in order, and why any others cannot be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lineup {
    pub mods: Vec<Arc<Mod>>,
    pub errors: Vec<Report>,
    /// What went wrong in finding them and stops none of them.
    pub warnings: Vec<Report>,
    /// The mods that the errors are about, where they could be read.
    pub refused: Vec<Arc<Mod>>,
    /// The ids of the refused mods that have no fault of their own, and only need another that was refused.
    pub stranded: Vec<String>,
    /// The mods that the player has switched off, and with a reason those that need one of them.
    pub idle: Vec<(Arc<Mod>, Option<String>)>,
}

impl Lineup {
    pub fn new(mods: Vec<Mod>) -> Self {
        arrange(mods, Vec::new())
    }

    /// A line-up of mods that are in load order already.
    pub fn of(mods: Vec<Arc<Mod>>) -> Self {
        Self { mods, ..Self::default() }
    }

    /// Whether both would load the very same files.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.mods.iter().map(|source| &source.files).eq(other.mods.iter().map(|source| &source.files))
    }

    /// Uses the very mods of `other` wherever they are the same, so that keeping both costs only what differs.
    pub fn share_with(&mut self, other: &Self) {
        for source in &mut self.mods {
            if let Some(same) =
                other.mods.iter().find(|same| (&same.root, &same.files) == (&source.root, &source.files))
            {
                *source = same.clone();
            }
        }
    }

    /// Gives each mod the art and tracks that it has in `later`. Returns whether any changed. See `Mod::with_data_of`.
    pub fn take_data_of(&mut self, later: &Self) -> bool {
        let mut changed = false;
        for source in &mut self.mods {
            let newer = later.mods.iter().find(|newer| newer.id() == source.id() && !Arc::ptr_eq(newer, source));
            if let Some(renewed) = newer.and_then(|newer| source.with_data_of(newer)) {
                (*source, changed) = (Arc::new(renewed), true);
            }
        }
        changed
    }

    /// Just base, the chosen mods and their dependencies.
    pub fn needed_by(&self, chosen: impl Fn(&Mod) -> bool) -> Self {
        let mut mods: Vec<Arc<Mod>> = Vec::new();
        for source in self.mods.iter().rev() {
            if source.id() == BASE || chosen(source) || mods.iter().any(|user| user.manifest.may_use(source.id())) {
                mods.push(source.clone());
            }
        }
        mods.reverse();
        Self::of(mods)
    }

    /// Takes out a mod, and those that need it.
    pub fn remove(&mut self, id: &str) -> Result<(), String> {
        let ids = || self.mods.iter().map(|source| source.id());
        if id == BASE {
            return Err("`base` is the stock game, and is always on".into());
        } else if ids().all(|other| other != id) {
            return Err(format!("`{id}` is not among the loaded mods{}", did_you_mean(id, ids())));
        }
        let mut gone = vec![id.to_owned()];
        self.mods.retain(|source| {
            let goes = gone.iter().any(|id| source.id() == id || source.manifest.depends.contains_key(id));
            gone.extend(goes.then(|| source.id().to_owned()));
            !goes
        });
        Ok(())
    }
}

/// Why a mod cannot load beside the others.
enum Obstacle {
    Own(Report),
    /// It needs a mod that was refused.
    Stranded(Report),
}

type ById = BTreeMap<String, Mod>;

/// Puts mods in load order. `errors` are those of mods that could not be read.
pub(super) fn arrange(mut mods: Vec<Mod>, mut errors: Vec<Report>) -> Lineup {
    let (mut waiting, mut refused_mods, mut warnings) = (ById::new(), Vec::new(), Vec::new());
    mods.sort_by(|a, b| b.manifest.version.cmp_precedence(&a.manifest.version));
    for source in mods {
        match waiting.get(source.id()) {
            Some(first) if first.manifest.version != source.manifest.version || first.files == source.files => {
                let (id, place) = (source.id(), first.root.display());
                let [own, other] = [&source, first].map(|copy| &copy.manifest.version);
                let message = format!("this copy of `{id}` {own} is not used; {other} runs, from {place}");
                warnings.push(source.manifest_report("version", message));
            }
            Some(first) => {
                let message = format!("the id `{}` is also that of the mod in {}", source.id(), first.root.display());
                errors.push(source.manifest_report("id", message));
                refused_mods.push(Arc::new(source));
            }
            None => _ = waiting.insert(source.id().to_owned(), source),
        }
    }
    let present: Vec<String> = waiting.keys().cloned().collect();
    let (mut ordered, mut stranded) = (Vec::<Arc<Mod>>::new(), Vec::new());
    while !waiting.is_empty() {
        let refused = waiting.values().find_map(|source| obstacle(source, &waiting, &ordered, &present));
        let ready = |source: &&Mod| !needs(source).any(|id| waiting.contains_key(id));
        let next = waiting.get(BASE).or_else(|| waiting.values().find(ready)).map(|source| source.id().to_owned());
        match (refused, next) {
            (None, Some(id)) => ordered.extend(waiting.remove(&id).map(Arc::new)),
            (refused, _) => {
                let report = match refused {
                    Some(Obstacle::Own(report)) => report,
                    Some(Obstacle::Stranded(report)) => {
                        stranded.push(report.mod_id.clone());
                        report
                    }
                    None => cycle(&waiting),
                };
                refused_mods.extend(waiting.remove(&report.mod_id).map(Arc::new));
                errors.push(report);
            }
        }
    }
    Lineup { mods: ordered, errors, warnings, refused: refused_mods, stranded, ..Lineup::default() }
}

fn needs(source: &Mod) -> impl Iterator<Item = &String> {
    source.manifest.depends.keys().chain(source.manifest.optional.keys())
}

/// What stops a mod from loading, if anything does. `present` are the ids of all the mods, refused or not.
fn obstacle(source: &Mod, waiting: &ById, ordered: &[Arc<Mod>], present: &[String]) -> Option<Obstacle> {
    let version = |id: &str| {
        let found = waiting.get(id).or_else(|| ordered.iter().find(|other| other.id() == id).map(|other| &**other));
        found.map(|other| &other.manifest.version)
    };
    let (me, manifest) = (source.id(), &source.manifest);
    for (id, range) in manifest.depends.iter().chain(&manifest.optional) {
        let message = match version(id) {
            Some(found) if !range.allows(found) => format!("`{me}` needs `{id}` {range}, and found {found}"),
            None if !manifest.depends.contains_key(id) => continue,
            None if present.contains(id) => return Some(Obstacle::Stranded(source.stranded_by(id))),
            None => format!("`{me}` needs the mod `{id}`, which is missing; install it, or add it with --mod"),
            Some(_) => continue,
        };
        return Some(Obstacle::Own(source.manifest_report(id, message)));
    }
    let clash = manifest.conflicts.iter().find(|(id, range)| version(id).is_some_and(|found| range.allows(found)));
    clash.map(|(id, _)| {
        Obstacle::Own(source.manifest_report(id, format!("`{me}` conflicts with `{id}`; load only one of them")))
    })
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
