//! The list of problems, what the last AI races found, and what an import changed.

use egui::{Button, Color32, ProgressBar, RichText, Ui};
use pitlane_files::printable;
use pitlane_track::Severity;

use super::widgets::heading;
use crate::commands::Command;
use crate::model::names;
use crate::trying::Races;
use crate::view::colors::{HIT, LINE, RESCUE, TAKEN, UNTAKEN, WARNING};
use crate::{Editor, Report, Tool};

const LISTED: usize = 50;

impl Editor {
    pub(super) fn findings(&mut self, ui: &mut Ui) {
        if !self.panels.import_notes.is_empty() {
            heading(ui, "The import");
            self.panels.import_notes.iter().for_each(|note| _ = ui.label(format!("• {}", printable(note))));
            if ui.button("Dismiss").clicked() {
                self.panels.import_notes.clear();
            }
        }
        self.trial_summary(ui);
        self.problems(ui);
    }

    fn problems(&mut self, ui: &mut Ui) {
        let flaws = &self.checked.flaws;
        heading(ui, &format!("Problems ({})", flaws.len()));
        if flaws.is_empty() {
            ui.weak("None found. F6 tries it with AI bikes.");
        }
        let (mut visit, mut mend) = (None, None);
        for flaw in flaws.iter().take(LISTED) {
            let color = if flaw.severity == Severity::Error { RESCUE } else { WARNING };
            let text = RichText::new(printable(&names::of_flaw(flaw))).color(color);
            if ui.add(Button::new(text).fill(Color32::TRANSPARENT).wrap()).clicked() {
                visit = flaw.position.map(|position| (flaw.part, position));
            }
            if let Some(label) = flaw.remedy.as_ref().map(|remedy| printable(&remedy.label()))
                && ui.add(Button::new(&label).truncate()).clicked()
            {
                mend = Some((label, flaw.clone()));
            }
            ui.separator();
        }
        if flaws.len() > LISTED {
            ui.weak(format!("and {} more", flaws.len() - LISTED));
        }
        if let Some((part, position)) = visit {
            (self.tool, self.selection) = (Tool::Select, part.into_iter().collect());
            self.view.frame((position, position));
        }
        if let Some((label, flaw)) = mend {
            self.selection.clear();
            self.document.change(&label, |track| flaw.mend(track));
        }
    }

    fn trial_summary(&mut self, ui: &mut Ui) {
        let Some(Races { track, progress, report }) = &self.trial else { return };
        heading(ui, "AI races");
        let Some(Report { trial, taken }) = report else {
            ui.weak("Racing in the background…");
            ui.add(ProgressBar::new(*progress).text(format!("{:.0}%", progress * 100.0)));
            if ui.button("Stop the races").clicked() {
                self.cancel_trial();
            }
            return;
        };
        let lap = trial.best_lap.map_or_else(String::new, |seconds| format!(", best lap {seconds:.1} s"));
        let troubled = trial.rescues.len() >= trial.starters.max(1);
        let color = if troubled || trial.finishers < trial.starters { WARNING } else { LINE };
        ui.colored_label(color, format!("{} of {} bikes finished{lap}", trial.finishers, trial.starters));
        if troubled {
            ui.colored_label(WARNING, "Bikes keep needing rescue: look where the crosses gather.");
        }
        let layers = &mut self.showing.layers;
        for (is_shown, color, text) in [
            (&mut layers.lines, LINE, "The bikes' lines".to_owned()),
            (&mut layers.rescues, RESCUE, format!("Rescues: {}", trial.rescues.len())),
            (&mut layers.hits, HIT, format!("Heat of hits: {}", trial.hits.len())),
            (&mut layers.taken, TAKEN, format!("Heat of pickups taken: {}", taken.len())),
            (&mut layers.untaken, UNTAKEN, format!("Boxes that nobody took: {}", trial.untaken.len())),
        ] {
            ui.checkbox(is_shown, RichText::new(text).color(color));
        }
        if track != self.document.shared_track() {
            ui.colored_label(WARNING, "The track has changed since. F6 races it again.");
        }
        ui.horizontal(|ui| {
            if ui.button("Spread the boxes evenly").clicked() {
                self.run(Command::SpreadBoxes, ui.ctx());
            }
            if ui.button("Hide").clicked() {
                self.trial = None;
            }
        });
    }
}
