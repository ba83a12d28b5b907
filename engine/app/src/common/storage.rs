//! The file in which the mods' `storage` is kept between runs.

use std::path::{Path, PathBuf};

use pitlane_files::{Problem, Stored, parse_json, read_limited};
use pitlane_script::{Game, Keepings, Selection};
use serde::{Deserialize, Serialize};

use super::postcards::{self, Postcard};
use super::terminal;

/// In bytes, for all mods together.
const LIMIT: usize = 256 << 20;

#[derive(Default, Deserialize, Serialize)]
struct Contents {
    #[serde(default)]
    storage: Keepings,
}

/// The one of whoever plays at this machine.
pub(crate) fn usual_file() -> Option<PathBuf> {
    super::folders::folders().map(|folders| folders.data.join("storage.json"))
}

/// A damaged file is set aside, with a warning. It fails for another kind of file.
pub(crate) fn read(file: Option<&Path>) -> Result<Keepings, Problem> {
    let Some(file) = file else { return Ok(Keepings::default()) };
    if file.is_dir() {
        return Err(Problem::new(file.display(), "this is a folder; name a file for the mods' storage"));
    }
    let json = read_limited(file, LIMIT).and_then(|bytes| parse_json::<serde_json::Value>("", &bytes, |_| Ok(())));
    let is_foreign =
        |keys: &serde_json::Map<_, _>| !keys.contains_key("storage") && keys.keys().any(|it| it != "version");
    let has_other_ending = file.exists() && file.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("json"));
    if json.map_or(has_other_ending, |json| json.as_object().is_some_and(is_foreign)) {
        return Err(Problem::new(file.display(), "this file is not the mods' storage, so it is not overwritten"));
    }
    let stored = Stored::<Contents>::open_within(Some(file.to_owned()), LIMIT);
    stored.problem().into_iter().for_each(terminal::warning);
    Ok(stored.storage.clone())
}

/// Gives a postcard's file to its mod. Returns the news of that.
pub(crate) fn receive(postcard: &Path, file: &Path, selection: &Selection) -> Result<String, String> {
    let (card, mut outcome) = (Postcard::open(postcard).map_err(|problem| problem.to_string())?, Ok(()));
    if !super::tracks::every_mod(selection).iter().any(|source| source.id() == card.mod_id) {
        return Err(format!("{}: it is for the mod `{}`, which is not installed", postcard.display(), card.mod_id));
    }
    let deliver = |contents: &mut Contents| outcome = card.deliver(&mut contents.storage);
    Stored::change_within(file, LIMIT, deliver).map_err(|problem| problem.to_string())?;
    outcome.map_err(|cause| format!("{}: {cause}", postcard.display()))?;
    Ok(format!("The mod {} has received {}, for its next race", card.mod_id, card.name))
}

/// Saves what one race's mods have changed, and leaves what others have saved meanwhile.
pub(crate) struct Keeper {
    file: Option<PathBuf>,
    /// As this race has read or last written it.
    known: Keepings,
    /// The postcard that was last written.
    pub(crate) posted: Option<PathBuf>,
}

impl Keeper {
    pub(crate) fn new(file: Option<PathBuf>, game: &Game) -> Self {
        Self { file, known: game.baggage().storage.clone(), posted: None }
    }

    pub(crate) fn save(&mut self, game: &Game) -> Result<(), Problem> {
        let Some(file) = &self.file else { return Ok(()) };
        let (mut now, mut changed) = (self.known.clone(), game.storage());
        changed.iter().for_each(|(id, data)| now.set(id, data));
        changed.retain(|(id, _)| now.get(id) != self.known.get(id));
        if !changed.is_empty() {
            let change = |contents: &mut Contents| changed.iter().for_each(|(id, data)| contents.storage.set(id, data));
            Stored::change_within(file, LIMIT, change)?;
            self.posted = postcards::post(&self.known, &now, file)?;
            self.known = now;
        }
        Ok(())
    }
}
