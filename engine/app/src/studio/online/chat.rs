//! What has been said, and the line that is typed during a race.

use std::time::{Duration, Instant};

use pitlane_net::{MAX_CHAT, Remark};

use crate::client::hud::Pen;
use crate::client::remote::notices;
use crate::common::terminal;
use crate::online::hosting::say;

const KEPT: usize = 100;
/// In a race: how many lines show, and for how long.
const SHOWN: (usize, Duration) = (5, Duration::from_secs(8));

#[derive(Default)]
pub(super) struct Chat {
    remarks: Vec<Remark>,
    /// When each came.
    times: Vec<Instant>,
    /// What is being typed, and whether its field has been given the keyboard.
    line: Option<(String, bool)>,
    /// What is to go on the clipboard.
    pub(super) copied: Option<String>,
}

impl Chat {
    pub(super) fn hear(&mut self, remarks: Vec<Remark>, tells_terminal: bool) {
        remarks.iter().filter(|_| tells_terminal).for_each(|remark| terminal::note(say(remark)));
        self.times.extend(remarks.iter().map(|_| Instant::now()));
        self.remarks.extend(remarks);
        let old = self.remarks.len().saturating_sub(KEPT);
        self.remarks.drain(..old);
        self.times.drain(..old);
    }

    pub(super) fn all(&self) -> &[Remark] {
        &self.remarks
    }

    pub(super) fn open(&mut self) {
        self.line.get_or_insert_default();
    }

    pub(super) fn close(&mut self) {
        self.line = None;
    }

    /// Returns a line that has been entered.
    pub(super) fn show(&mut self, ui: &egui::Ui) -> Option<String> {
        let (pen, old) = (Pen::new(ui), self.times.partition_point(|at| self.line.is_none() && at.elapsed() > SHOWN.1));
        notices::chat(&pen, &self.remarks[old.max(self.remarks.len().saturating_sub(SHOWN.0))..]);
        let (text, has_focus) = self.line.as_mut()?;
        let field = egui::TextEdit::singleline(text).hint_text("Say something").char_limit(MAX_CHAT).margin(6);
        let area = egui::Area::new(egui::Id::unique("chat")).fixed_pos(notices::chat_corner(&pen));
        let response =
            area.show(ui.ctx(), |ui| ui.add_sized([420.0, 30.0], field.font(egui::FontId::proportional(17.0)))).inner;
        // It takes the keyboard only after this frame's keys, one of which opened it.
        if !*has_focus {
            *has_focus = response.has_focus();
            response.request_focus();
        }
        let (line, _) = self.line.take_if(|_| response.lost_focus())?;
        ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(line)
    }
}
