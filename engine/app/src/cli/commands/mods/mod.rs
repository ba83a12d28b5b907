//! `pitlane mods`.

mod changing;
mod listing;
mod meter;
mod sources;

use pitlane_files::did_you_mean;
use pitlane_index::{Home, Set, Wish};
use pitlane_script::{Library, Selection};
use serde_json::{Value, json};

use crate::cli::args::{ModsArgs, ModsCommand, SetCommand};
use crate::common::installing::home;
use crate::common::launch::selection;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::count;

/// What every one of these commands works with.
struct Counter {
    selection: Selection,
    library: Library,
    home: Home,
    json: bool,
}

pub(crate) fn run(args: &ModsArgs) -> Outcome {
    let selection = selection(None);
    let (home, library) = (home(&selection)?, selection.library.clone().expect("it has a home"));
    library.damage().into_iter().for_each(terminal::warning);
    home.damage().into_iter().for_each(terminal::warning);
    let counter = Counter { selection, library, home, json: args.json };
    counter.serve(args.command.as_ref().unwrap_or(&ModsCommand::List)).map_err(terminal::explain)
}

impl Counter {
    fn serve(&self, command: &ModsCommand) -> Result<(), String> {
        let (library, home) = (&self.library, &self.home);
        match command {
            ModsCommand::List => self.list(),
            ModsCommand::Search { text } => self.search(&text.join(" "))?,
            ModsCommand::Install { what, from, rehearsal } => self.install(what, from.as_deref(), *rehearsal)?,
            ModsCommand::Update { id, rehearsal } => {
                self.change(&self.market(), &Wish::Update(id.clone()), *rehearsal)?
            }
            ModsCommand::Rollback { id, rehearsal } => {
                self.change(&Default::default(), &Wish::Rollback(id.clone()), *rehearsal)?;
                terminal::note(format_args!("note: `pitlane mods pin {id}` keeps updates away from it"));
            }
            ModsCommand::Pin { id } => self.alter(id, "pinned", || home.pin(id, true))?,
            ModsCommand::Unpin { id } => self.alter(id, "unpinned", || home.pin(id, false))?,
            ModsCommand::Enable { id } => self.alter(id, "enabled", || library.set_enabled(id, true))?,
            ModsCommand::Disable { id } => self.alter(id, "disabled", || library.set_enabled(id, false))?,
            ModsCommand::Remove { id } => self.alter(id, "removed", || {
                let is_pinned = home.stock().mods.get(id).is_some_and(|owned| owned.is_pinned);
                library
                    .remove(id)?
                    .inspect(|kept| terminal::note(format_args!("its folder is kept as {}", kept.display())));
                if is_pinned { home.pin(id, false) } else { Ok(()) }
            })?,
            ModsCommand::Source { command } => self.source(command.as_ref())?,
            ModsCommand::Export { file } => {
                let set = Set::of(&home.stock());
                set.save(file).map_err(|problem| problem.to_string())?;
                for id in set.local() {
                    terminal::warning(format_args!(
                        "`{id}` came as a file, so whoever imports this needs that file too"
                    ));
                }
                let line = format!("{}: {} on", file.display(), count(set.enabled().count(), "mod"));
                self.answer(json!({ "file": file.display().to_string() }), [line]);
            }
            ModsCommand::Import { file, rehearsal } => {
                let set = Set::open(file).map_err(|problem| problem.to_string())?;
                self.change(&Default::default(), &Wish::Set(set), *rehearsal)?;
            }
            ModsCommand::Set { command } => self.set(command.as_ref().unwrap_or(&SetCommand::List))?,
        }
        Ok(())
    }

    fn answer(&self, json: Value, lines: impl IntoIterator<Item = String>) {
        if self.json { terminal::json(&json) } else { lines.into_iter().for_each(terminal::result) }
    }

    /// Does something to one mod that must exist.
    fn alter(&self, id: &str, done: &str, change: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
        let ids: Vec<String> = self.selection.overview().into_iter().map(|info| info.id).collect();
        if ids.iter().all(|known| known != id) {
            return Err(format!("there is no mod `{id}`{}", did_you_mean(id, ids)));
        }
        change()?;
        self.answer(self.overview(&[id]), [format!("{done} `{id}`")]);
        Ok(())
    }

    fn set(&self, command: &SetCommand) -> Result<(), String> {
        let done = match command {
            SetCommand::Use { set, rehearsal } => {
                return self.change(&Default::default(), &Wish::Set(self.home.named_set(set)?), *rehearsal);
            }
            SetCommand::Save { name } => self.home.save_set(name).map(|()| Some(format!("saved the set `{name}`")))?,
            SetCommand::Remove { set } => {
                self.home.remove_set(set).map(|()| Some(format!("removed the set `{set}`")))?
            }
            SetCommand::List => None,
        };
        let (names, stock) = (self.home.sets(), self.home.stock());
        let describe = |name: &String| match self.home.named_set(name) {
            Ok(set) => {
                let mark = if set.is_in_use(&stock) { " (in use)" } else { "" };
                format!("{name}{mark}: {}", Vec::from_iter(set.enabled()).join(", "))
            }
            Err(why) => format!("{name}: {why}"),
        };
        let none = names.is_empty().then(|| "there are no sets; `pitlane mods set save NAME` keeps one".to_owned());
        let lines = done.or(none).map_or_else(|| names.iter().map(describe).collect(), |line| vec![line]);
        self.answer(json!({ "sets": names }), lines);
        Ok(())
    }
}
