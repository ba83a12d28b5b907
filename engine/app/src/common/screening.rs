//! Opens a replay and runs it through, to verify it or to show it.

use std::path::{Path, PathBuf};

use pitlane_script::{Divergence, Recording, Selection, Session};
use pitlane_sim::seconds;

use super::launch::{Launch, selection};
use super::terminal::{self, Outcome};
use super::unattended::draw_now_and_then;
use super::wording::clock;
use super::{BUILD, needs, replays};

pub(crate) struct Screening {
    pub(crate) session: Session,
    /// Its mods, as far as this machine has them.
    selection: Selection,
    /// How the build and the mods differ from those that raced.
    pub(crate) differences: Vec<String>,
    pub(crate) is_cut_short: bool,
    /// Whether a mod that it needs could not be read.
    pub(crate) lacks_a_mod: bool,
    /// Whether it runs its own scripts, and not this machine's.
    is_as_recorded: bool,
}

impl Screening {
    /// With `only`, it is run with those mods instead of the scripts that it holds.
    pub(crate) fn open(path: &Path, only: Option<Vec<PathBuf>>) -> Outcome<Self> {
        let (recording, file) = (Recording::open(path)?, path.display());
        let usual = selection(None);
        needs::suggest_fetching(recording.missing_mods(&usual).into_iter().filter(|_| only.is_none()), &usual);
        let is_as_recorded = only.is_none() && recording.holds_scripts();
        let selection = selection(Some(only.unwrap_or_else(|| recording.find_mods(&usual))));
        let (here, is_cut_short) = (selection.gather(), recording.cut_short);
        let lacks_a_mod = !is_as_recorded && !here.errors().is_empty();
        here.errors().iter().filter(|_| lacks_a_mod).for_each(terminal::report);
        if is_cut_short {
            terminal::error(format_args!(
                "{file}: the replay is damaged: its end is missing; what is left of it is played"
            ));
        } else if recording.unfinished {
            terminal::warning(format_args!(
                "{file}: the game stopped while recording, so the last second may be missing"
            ));
        }
        let other_build = (recording.build() != BUILD)
            .then(|| format!("it was recorded by Pitlane {}, and this is {BUILD}", recording.build()));
        let (session, mut differences) =
            if is_as_recorded { recording.start_as_recorded(&here) } else { recording.start(&here) }?;
        differences.splice(..0, other_build);
        differences.iter().for_each(|difference| terminal::warning(format_args!("{file}: {difference}")));
        Ok(Self { session, selection, differences, is_cut_short, lacks_a_mod, is_as_recorded })
    }

    /// Runs it to its end. Returns how it departs from the recording, if it does.
    pub(crate) fn run_through(&mut self) -> Option<String> {
        loop {
            let notices = self.session.scripts().notices();
            terminal::notices(&notices);
            replays::tick_of_error(&notices).inspect(|tick| terminal::note(format_args!("note: that was tick {tick}")));
            if self.session.step().is_none() {
                return self.session.departure().map(describe);
            }
            draw_now_and_then(&self.session);
        }
    }

    /// Readies it for a window, which needs a run through for its timeline. Returns it with the same race to be driven,
    /// and a warning if it departs.
    pub(crate) fn for_showing(mut self) -> (Session, Launch, Option<String>) {
        let (options, seats) = (self.session.options().clone(), self.session.seats().to_vec());
        let recorded = Some(self.session.world().terrain.course.clone());
        let launch = Launch { recorded, ..Launch::new(self.selection.clone(), options, seats) };
        self.session = self.session.rewindable();
        let verdict = self.run_through();
        if self.is_as_recorded && self.session.follow_poses() {
            terminal::note("note: from where it departs, the bikes are shown as they were recorded");
        }
        let warning = verdict.map(|verdict| [verdict].into_iter().chain(self.differences).collect::<Vec<_>>());
        (self.session, launch, warning.map(|parts| parts.join("; ")))
    }
}

fn describe(Divergence { matched, tick }: Divergence) -> String {
    match matched {
        None => format!("the run differs from the start: the first hash, at tick {tick}, does not match"),
        Some(matched) => format!(
            "the run departs from the recording between tick {matched} and tick {tick} ({})",
            clock(seconds(tick))
        ),
    }
}
