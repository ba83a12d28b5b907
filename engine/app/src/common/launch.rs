//! From the command line's choices to a running race.

use std::path::PathBuf;
use std::sync::Arc;

use pitlane_files::Problem;
use pitlane_script::{Baggage, Game, Library, Mod, Options, Scripts, Selection};
use pitlane_sim::{Seat, Terrain};
use pitlane_track::{Course, Severity};

use crate::common::terminal::{self, Failure, Outcome};
use crate::common::{bundled, needs, storage, tracks};

/// All that decides which race is run.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) selection: Selection,
    /// A file or a name. `None` is the mode's usual track.
    pub(crate) track: Option<PathBuf>,
    /// The editor's track, which is raced instead.
    pub(crate) unsaved: Option<Arc<Course>>,
    /// A replay's track or the last race's, which is raced until another race is chosen.
    pub(crate) recorded: Option<Arc<Course>>,
    pub(crate) options: Options,
    pub(crate) seats: Vec<Seat>,
    /// Where the mods' `storage` is kept. Without a file it starts empty.
    pub(crate) storage: Option<PathBuf>,
    /// What the earlier races of its series have left. `None` for a first race.
    pub(crate) baggage: Option<Baggage>,
    /// Console lines for base, to be run once it is set up.
    pub(crate) exec: Vec<String>,
}

impl Launch {
    /// On the mode's usual track.
    pub(crate) fn new(selection: Selection, options: Options, seats: Vec<Seat>) -> Self {
        let (track, unsaved, recorded, storage, baggage, exec) = Default::default();
        Self { selection, track, unsaved, recorded, options, seats, storage, baggage, exec }
    }

    /// With the player's own storage, unless a file has been named.
    pub(crate) fn with_usual_storage(self) -> Self {
        Self { storage: self.storage.or_else(storage::usual_file), ..self }
    }

    /// The race that is to follow one that is over, in the series which this launch has begun.
    pub(crate) fn after(&self, game: &Game) -> Option<Self> {
        let next = game.next_race(&self.options)?;
        let recorded = next.track.is_none().then(|| game.world().terrain.course.clone());
        let (track, baggage) = (next.track.map(PathBuf::from), Some(next.baggage));
        Some(Self { track, unsaved: None, recorded, options: next.options, baggage, exec: Vec::new(), ..self.clone() })
    }

    /// Runs its console lines, and shows their values.
    pub(crate) fn execute(&self, mut console: impl FnMut(&str, &str) -> Result<String, String>) -> Outcome {
        for line in &self.exec {
            let shown = console(pitlane_mods::BASE, line).map_err(|cause| format!("--exec: {cause}"))?;
            Some(shown).filter(|shown| !shown.is_empty()).into_iter().for_each(terminal::note);
        }
        Ok(())
    }

    /// The default race with every bundled mod.
    #[cfg(test)]
    pub(crate) fn stock() -> Self {
        Self::new(selection(None), Options { seed: 1, ..Options::default() }, Seat::party(1))
    }

    /// A mod that does not load is reported, and the race goes on without it.
    pub(crate) fn start(&self) -> Outcome<Game> {
        let scripts = load(&self.selection)?;
        let course =
            self.unsaved.clone().or(self.recorded.clone()).map_or_else(|| self.course(&scripts).map(Arc::new), Ok)?;
        let baggage =
            self.baggage.clone().map_or_else(|| storage::read(self.storage.as_deref()).map(Baggage::of), Ok)?;
        let game = Game::with_baggage(scripts, Arc::new(Terrain::new(course)), &self.options, &self.seats, &baggage);
        Ok(game.map_err(|error| error.to_string())?)
    }

    pub(crate) fn course(&self, scripts: &Scripts) -> Outcome<Course> {
        // When a mod has failed to load, that is why its mode is unknown.
        let mode = scripts.mode(self.options.mode.as_deref());
        let mode =
            mode.map_err(|message| if scripts.errors().is_empty() { message.into() } else { Failure::Reported })?;
        let usual = mode.track.as_deref().or_else(|| scripts.mods().flat_map(Mod::tracks).next());
        let course = match (&self.track, usual) {
            // A script names a mod's track, and never a file.
            (Some(name), _) if self.baggage.is_some() => {
                tracks::of_a_mod(&name.to_string_lossy(), None, scripts.mods(), &self.selection)?
            }
            (Some(track), _) => tracks::open(track, scripts.mods(), &self.selection)?,
            (None, Some(name)) => tracks::of_a_mod(name, Some(mode.id()), scripts.mods(), &self.selection)?,
            (None, None) => return Err("no loaded mod has a track; name a track file".to_owned().into()),
        };
        if let Some(unmet) = needs::unmet(&course, scripts, &self.selection) {
            terminal::warning(Problem::new(&course.source, format!("the track {unmet}")));
            needs::suggest_fetching(needs::not_installed(&course, &self.selection), &self.selection);
        }
        warn_about(&course, scripts);
        Ok(course)
    }
}

/// The bundled and the installed mods: all that are enabled, or `only` these with their dependencies.
pub(crate) fn selection(only: Option<Vec<PathBuf>>) -> Selection {
    let library = crate::common::folders::folders().map(|folders| Library(folders.data.join("mods")));
    Selection { bundled: bundled::find(), library, only, with_optional: false }
}

/// Shows the first few of a track's problems.
pub(crate) fn warn_about(course: &Course, scripts: &Scripts) {
    const SHOWN: usize = 5;
    let mut findings = scripts.validate(course);
    findings.retain(|finding| finding.severity == Severity::Warning);
    findings.iter().take(SHOWN).for_each(|finding| terminal::warning(Problem::new(&course.source, &finding.message)));
    if findings.len() > SHOWN {
        terminal::warning(format_args!("{}: `pitlane check` lists {} more", course.source, findings.len() - SHOWN));
    }
}

/// Loads the mods and shows what they have to say. It fails only when the stock game does.
pub(crate) fn load(selection: &Selection) -> Outcome<Scripts> {
    let scripts = Scripts::load(&selection.gather());
    terminal::notices(&scripts.notices());
    if scripts.catalog().is_some() { Ok(scripts) } else { Err(Failure::Reported) }
}
