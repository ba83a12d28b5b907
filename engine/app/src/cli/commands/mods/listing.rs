//! The list of the player's mods.

use serde_json::{Value, json};

use super::Counter;
use crate::common::terminal;
use crate::common::wording::{details, provenance, status};

impl Counter {
    /// Every mod as JSON. It warns of the problems of those that have `changed`, and of their dependants.
    pub(super) fn overview(&self, changed: &[&str]) -> Value {
        let (mods, stock) = (self.selection.overview(), self.home.stock());
        let affected = mods
            .iter()
            .filter(|info| changed.iter().any(|id| info.id == *id || info.depends.iter().any(|it| it == id)));
        for info in affected {
            info.problems.iter().for_each(|problem| terminal::warning(format_args!("`{}`: {problem}", info.id)));
        }
        let entry = |info: &pitlane_script::ModInfo| {
            let (mut entry, owned) = (json!(info), stock.mods.get(&info.id));
            entry["source"] = json!(owned.and_then(|owned| Some(owned.origin.as_ref()?.to_string())));
            entry["pinned"] = json!(owned.is_some_and(|owned| owned.is_pinned));
            entry
        };
        json!({ "folder": self.library.0.display().to_string(), "mods": Vec::from_iter(mods.iter().map(entry)) })
    }

    pub(super) fn list(&self) {
        self.selection.gather().warnings().iter().for_each(terminal::warning);
        if self.json {
            return terminal::json(&self.overview(&[]));
        }
        let stock = self.home.stock();
        for info in self.selection.overview() {
            let origin = if info.installed { "installed" } else { "bundled" };
            terminal::result(format_args!("{} {} ({}; {origin}): {}", info.id, info.version, info.name, status(&info)));
            let description = Some(info.description.clone()).filter(|text| !text.is_empty());
            let problems = info.problems.iter().map(|problem| format!("problem: {problem}"));
            let lines = description.into_iter().chain(stock.mods.get(&info.id).and_then(provenance));
            lines.chain(details(&info)).chain(problems).for_each(|line| terminal::result(format_args!("    {line}")));
        }
        terminal::result(format_args!("mods folder: {}", self.library.0.display()));
    }
}
