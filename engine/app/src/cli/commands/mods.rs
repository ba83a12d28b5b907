//! `pitlane mods`.

use pitlane_files::did_you_mean;
use pitlane_script::{Library, ModInfo, Scripts};
use serde_json::json;

use crate::cli::args::{ModsArgs, ModsCommand};
use crate::common::installing::{Installed, install};
use crate::common::launch::selection;
use crate::common::needs;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::{details, status};

pub(crate) fn run(args: &ModsArgs) -> Outcome {
    let selection = selection(None);
    let library = selection.library.clone().ok_or("this system has no data folder to keep mods in".to_owned())?;
    library.damage().into_iter().for_each(terminal::warning);
    let known = |id: &str| {
        let ids: Vec<String> = selection.overview().into_iter().map(|info| info.id).collect();
        if ids.iter().any(|known| known == id) {
            Ok(())
        } else {
            Err(format!("there is no mod `{id}`{}", did_you_mean(id, ids)))
        }
    };
    let mut track = None;
    let changed = match &args.command {
        None | Some(ModsCommand::List) => None,
        Some(ModsCommand::Install { path }) => {
            let installed = install(&selection, path)?;
            track = installed.track();
            match installed {
                Installed::Mod(source) => Some((source.id().to_owned(), "installed")),
                Installed::Track(id, course) => {
                    let unmet = needs::unmet(&course, &Scripts::load(&selection.gather()), &selection);
                    unmet.into_iter().for_each(|unmet| terminal::warning(format_args!("`{id}` {unmet}")));
                    Some((id, "installed the track"))
                }
            }
        }
        Some(ModsCommand::Remove { id }) => {
            if let Some(kept) = known(id).and_then(|()| library.remove(id))? {
                terminal::note(format_args!("its folder is kept as {}", kept.display()));
            }
            Some((id.clone(), "removed"))
        }
        Some(ModsCommand::Enable { id }) => {
            known(id).and_then(|()| library.set_enabled(id, true)).map(|()| Some((id.clone(), "enabled")))?
        }
        Some(ModsCommand::Disable { id }) => {
            known(id).and_then(|()| library.set_enabled(id, false)).map(|()| Some((id.clone(), "disabled")))?
        }
    };
    let mods = selection.overview();
    match &changed {
        _ if args.json => {
            let mut value = json!({ "folder": library.0.display().to_string(), "mods": mods });
            track.iter().for_each(|id| value["track"] = json!(id));
            terminal::json(&value);
        }
        None => list(&library, &mods),
        Some((id, what)) => terminal::result(format_args!("{what} `{id}`")),
    }
    if let Some(id) = track.filter(|_| !args.json) {
        terminal::note(format_args!("race it: pitlane play \"{id}\""));
    }
    let affected =
        |info: &&ModInfo| changed.as_ref().is_some_and(|(id, _)| info.id == *id || info.depends.contains(id));
    for (info, problem) in
        mods.iter().filter(affected).flat_map(|info| info.problems.iter().map(move |problem| (info, problem)))
    {
        terminal::warning(format_args!("`{}`: {problem}", info.id));
    }
    Ok(())
}

fn list(library: &Library, mods: &[ModInfo]) {
    for info in mods {
        let origin = if info.installed { "installed" } else { "bundled" };
        terminal::result(format_args!("{} {} ({}; {origin}): {}", info.id, info.version, info.name, status(info)));
        let description = Some(info.description.clone()).filter(|text| !text.is_empty());
        let problems = info.problems.iter().map(|problem| format!("problem: {problem}"));
        description
            .into_iter()
            .chain(details(info))
            .chain(problems)
            .for_each(|line| terminal::result(format_args!("    {line}")));
    }
    terminal::result(format_args!("mods folder: {}", library.0.display()));
}
