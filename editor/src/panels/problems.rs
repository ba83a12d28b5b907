//! The list of problems, and what the last AI races found.

use egui::{Button, Color32, RichText, ScrollArea, Ui};
use pitlane_files::printable;
use pitlane_track::{Finding, Severity};

use super::heading;
use crate::overlay::{HIT, LINE, RESCUE, UNTAKEN, WARNING};
use crate::{Editor, Tool};

const LISTED: usize = 50;

impl Editor {
    pub(super) fn problems(&mut self, ui: &mut Ui) {
        self.find_problems();
        let findings = &self.findings.1;
        heading(ui, &format!("Problems ({})", findings.len()));
        let (mut visit, mut fix) = (None, None);
        ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
            if findings.is_empty() {
                ui.weak("None found. F6 tries it with AI bikes.");
            }
            for finding in findings.iter().take(LISTED) {
                let color = if finding.severity == Severity::Error { RESCUE } else { WARNING };
                let text = RichText::new(printable(&finding.message)).color(color);
                if ui.add(Button::new(text).fill(Color32::TRANSPARENT).wrap()).clicked() {
                    visit = Some(finding.clone());
                }
                if finding.fix.as_ref().is_some_and(|offer| ui.button(printable(&offer.label())).clicked()) {
                    fix = Some(finding.clone());
                }
                ui.separator();
            }
            if findings.len() > LISTED {
                ui.weak(format!("and {} more", findings.len() - LISTED));
            }
        });
        if let Some(Finding { thing, position: Some(position), .. }) = visit {
            (self.tool, self.selection) = (Tool::Select, thing.into_iter().collect());
            self.view.frame((position, position));
        }
        if let Some((finding, offer)) = fix.as_ref().and_then(|finding| Some((finding, finding.fix.as_ref()?))) {
            self.selection.clear();
            self.document.edit(&offer.label(), |file| finding.apply_fix(file));
        }
    }

    /// After each finished change.
    fn find_problems(&mut self) {
        let revision = self.document.revision();
        if self.findings.0.replace(revision) != Some(revision) {
            self.findings.1 = match self.document.error() {
                Some(error) => vec![Finding::general(Severity::Error, error.to_owned())],
                None => self.catalog.validate(self.document.course()),
            };
        }
    }

    pub(super) fn trial_summary(&mut self, ui: &mut Ui) {
        let Some(crate::trying::Races { revision, progress, report }) = &self.trial else { return };
        heading(ui, "AI races");
        let Some(crate::Report { trial, .. }) = report else {
            ui.weak("Racing in the background…");
            ui.add(egui::ProgressBar::new(*progress).show_percentage());
            if ui.button("Stop the races").clicked() {
                self.cancel_trial();
            }
            return;
        };
        let lap = trial.best_lap.map_or_else(String::new, |seconds| format!(", best lap {seconds:.1} s"));
        let troubled = trial.rescues.len() >= trial.starters;
        let color = if troubled || trial.finishers < trial.starters { WARNING } else { LINE };
        ui.colored_label(color, format!("{} of {} bikes finished{lap}", trial.finishers, trial.starters));
        if troubled {
            ui.colored_label(WARNING, "Bikes keep needing rescue: look where the crosses gather.");
        }
        ui.colored_label(RESCUE, format!("× Rescues: {}", trial.rescues.len()));
        ui.colored_label(HIT, format!("• Hits: {}", trial.hits.len()));
        ui.colored_label(UNTAKEN, format!("o Boxes that nobody took: {}", trial.untaken.len()));
        if *revision != self.document.revision() {
            ui.weak("The track has changed since.");
        }
        if ui.button("Hide").clicked() {
            self.trial = None;
        }
    }
}
