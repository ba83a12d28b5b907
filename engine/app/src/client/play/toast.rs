//! A line of news that shows over the race for a few seconds.

use std::time::Instant;

use crate::client::hud;

const SHORTEST_SECONDS: f32 = 3.0;
/// A long message stays for long enough to be read.
const BYTES_READ_A_SECOND: f32 = 16.0;

#[derive(Default)]
pub(crate) struct Toast(Option<(String, Instant)>);

impl Toast {
    pub(crate) fn say(&mut self, text: String) {
        self.0 = Some((text, Instant::now()));
    }

    pub(super) fn take(&mut self) -> Option<String> {
        self.0.take().map(|(text, _)| text)
    }

    pub(crate) fn show(&self, ui: &egui::Ui) {
        let Some((text, since)) = &self.0 else { return };
        let left = SHORTEST_SECONDS.max(text.len() as f32 / BYTES_READ_A_SECOND) - since.elapsed().as_secs_f32();
        if left > 0.0 {
            hud::toast(ui, text, (left * 3.0).min(1.0));
        }
    }
}
