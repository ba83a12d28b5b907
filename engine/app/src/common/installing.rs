//! Puts what a player has been given, or has asked for, where it belongs: a mod among their mods, and a track among their tracks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pitlane_assets::Medium;
use pitlane_index::{Arrival, Errand, Given, Home, Market, Plan, Stock, Watcher, Wish};
use pitlane_mods::{BASE, MANIFEST, mods_at, zip_of};
use pitlane_script::{Mod, ModSet, Scripts, Selection};

use super::{needs, tracks};

pub(crate) fn home(selection: &Selection) -> Result<Home, String> {
    let library = selection.library.clone().ok_or("this system has no data folder to keep mods in")?;
    Ok(Home::new(selection.bundled.clone(), library))
}

/// Makes a wish come true, unless a new mod's scripts do not load.
pub(crate) fn carry_out(selection: &Selection, market: &Market, wish: &Wish, watcher: Watcher) -> Result<Plan, String> {
    Errand::new(market, wish, watcher).run(&home(selection)?, |arrivals| vet(selection, arrivals))
}

/// A broken mod is let in only from a file, and only where it replaces nothing.
fn vet(selection: &Selection, arrivals: &[Arrival]) -> Result<(), String> {
    let mut have = tracks::every_mod(selection);
    have.sort_by_key(|source| {
        (
            selection.library.as_ref().is_some_and(|it| source.root().starts_with(&it.0)),
            source.manifest().version.clone(),
        )
    });
    let all: BTreeMap<&str, &Mod> =
        have.iter().chain(arrivals.iter().map(|it| &it.source)).map(|it| (it.id(), it)).collect();
    for Arrival { source, change, .. } in
        arrivals.iter().filter(|it| it.change.origin.is_some() || it.change.from.is_some())
    {
        let (mut needed, mut waiting) = (BTreeMap::new(), vec![BASE, source.id()]);
        while let Some(id) = waiting.pop() {
            if let Some(next) = all.get(id).filter(|next| needed.insert(id, Mod::clone(next)).is_none()) {
                waiting.extend(next.manifest().depends.keys().map(String::as_str));
            }
        }
        let errors = Scripts::load(&ModSet::new(needed.into_values().collect())).errors();
        if let Some(fault) = errors.iter().find(|fault| fault.mod_id == source.id() && fault.file != MANIFEST) {
            return Err(match change.from {
                Some(_) => format!("{fault}; the installed `{}` stays", source.id()),
                None => format!("{fault}; `{}` is not installed", source.id()),
            });
        }
    }
    Ok(())
}

pub(crate) fn is_track(path: &Path) -> bool {
    path.is_file() && tracks::is_json(path) && !path.ends_with(MANIFEST)
}

/// Every mod in a folder or a zip. A manifest stands for its folder.
pub(crate) fn zips_at(path: &Path) -> Result<Vec<Given>, String> {
    if path.is_file() && Medium::of(&path.to_string_lossy()) == Some(Medium::Model) {
        return Err(format!("{}: this is a model; drop it on the track editor to place it as scenery", path.display()));
    }
    if path.join("index.json").is_file() && !path.join(MANIFEST).exists() {
        return Err(format!("{}: this is an index; add it with `pitlane mods source add`", path.display()));
    }
    let folder =
        path.ends_with(MANIFEST).then(|| std::path::absolute(path).ok()?.parent().map(Path::to_owned)).flatten();
    let given = |path: std::path::PathBuf| {
        Mod::open(&path).map_err(|report| report.to_string())?;
        Given::new(&path, zip_of(&path)?, None)
    };
    mods_at(folder.as_deref().unwrap_or(path)).into_iter().map(given).collect()
}

/// The ids that these mods need, and that neither they nor the player have.
pub(crate) fn lacking(zips: &[Given], stock: &Stock) -> BTreeSet<String> {
    let is_there = |id: &&String| stock.mods.contains_key(*id) || zips.iter().any(|zip| zip.id() == *id);
    zips.iter().flat_map(Given::needs).filter(|id| !is_there(id)).cloned().collect()
}

/// What has been installed from a file.
pub(crate) struct Installed {
    /// For a window.
    pub(crate) news: String,
    /// The id of the track that it is, or of the only one that it has.
    pub(crate) track: Option<String>,
    /// The mods that it needs and that are not installed.
    pub(crate) lacks: BTreeSet<String>,
}

/// It contacts nothing.
pub(crate) fn install(selection: &Selection, path: &Path) -> Result<Installed, String> {
    if is_track(path) {
        let (id, course) = tracks::install(path, selection).map_err(|problem| problem.to_string())?;
        let news = format!("Added {} to your tracks", course.name);
        return Ok(Installed { news, track: Some(id), lacks: needs::not_installed(&course, selection) });
    }
    let zips = zips_at(path)?;
    let lacks = lacking(&zips, &home(selection)?.stock());
    let plan = carry_out(selection, &Market::default(), &Wish::BareZips(zips), &|_| true)?;
    let later = if selection.only.is_some() { "; it loads in a game without --mod" } else { "" };
    Ok(Installed { news: news(&plan) + later, track: only_track(selection, &plan), lacks })
}

/// The id of the track of the first mod that came, if it has just one.
pub(crate) fn only_track(selection: &Selection, plan: &Plan) -> Option<String> {
    let (id, installed) = (&plan.changes.first()?.id, selection.library.as_ref()?.read());
    let source = installed.iter().flatten().find(|source| source.id() == id)?;
    source.track_ids().next().filter(|_| source.tracks().count() == 1)
}

/// What has been done, for a window.
pub(crate) fn news(plan: &Plan) -> String {
    let done: Vec<String> = plan.changes.iter().map(|change| format!("{} {change}", change.verbs()[1])).collect();
    let text = if done.is_empty() { "no version has changed".to_owned() } else { done.join(", ").replace('`', "") };
    text[..1].to_uppercase() + &text[1..]
}
