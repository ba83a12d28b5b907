//! The buttons under the results: race again, go on to the next track, watch the replay, or leave.

use egui::{Align2, Rect, Stroke, vec2};
use pitlane_sim::ticks;
use winit::keyboard::KeyCode;

use super::Play;
use crate::client::hud::{ACCENT, DIM, PANEL, Pen, SELECTED, WHITE};
use crate::client::input::{Button, Nav, Switch};
use crate::client::menu::Choice;

/// In seconds. The keys that choose also drive and fire, so they count only after a rest.
const REST: f64 = 2.0;
const SIZE: egui::Vec2 = vec2(196.0, 40.0);

impl Play {
    /// Whether the end of the race is worth seeing before it is left, as for the points of a cup.
    fn shows_the_end(&self) -> bool {
        let (session, world) = (&self.race.session, self.race.session.world());
        session.awaits_end() && (world.race.sequel().is_some() || world.race.mode.index() > 0)
    }

    /// None until the race is over for all the players. `Choice::Resume` skips to the end.
    fn ways_on(&self) -> Vec<(&'static str, Choice)> {
        let world = self.race.session.world();
        let (extras, rest) = (world.race.mode.extras(), [("Replay", Choice::Replay), ("Title", Choice::Title)]);
        let first = match world.race.sequel() {
            _ if !self.seats.have_finished(&world) => return Vec::new(),
            _ if self.shows_the_end() => return vec![("Skip to the end", Choice::Resume)],
            Some(_) => return vec![("Next race", Choice::Start), ("Replay", Choice::Replay)],
            None if extras.is_featured => return vec![("Go racing", Choice::Title), ("Once more", Choice::Start)],
            None if extras.has_own_track || self.race.is_test_drive() => vec![("Race again", Choice::Start)],
            None => vec![("Race again", Choice::Start), ("Next track", Choice::NextTrack)],
        };
        first.into_iter().chain(rest).collect()
    }

    fn take_way(&mut self, index: usize) -> Option<Choice> {
        let (_, choice) = self.ways_on().into_iter().nth(index)?;
        self.way_on = 0;
        if choice == Choice::Resume {
            self.conclude();
            return None;
        }
        Some(choice)
    }

    /// What a press means at the results.
    pub(crate) fn work_results(&mut self, switch: Option<Switch>, nav: Option<Nav>) -> Option<Choice> {
        let (count, has_rested) = (self.ways_on().len().max(1), self.results_shown >= ticks(REST));
        let is_enter = matches!(switch, Some(Switch::Key(KeyCode::Enter | KeyCode::NumpadEnter)));
        let is_free = switch == Some(Switch::Button(Button::North)) || is_enter;
        match nav {
            _ if is_free && (has_rested || !self.seats.is_split()) => return self.take_way(self.way_on),
            Some(Nav::Accept) if has_rested => return self.take_way(self.way_on),
            // On a split screen Enter fires.
            _ if is_enter => self.results_shown = 0,
            Some(Nav::Left) if has_rested => self.way_on = self.way_on.saturating_sub(1),
            Some(Nav::Right) if has_rested => self.way_on = (self.way_on + 1).min(count - 1),
            _ => {}
        }
        None
    }

    pub(crate) fn show_ways_on(&mut self, ui: &egui::Ui) -> Option<Choice> {
        let (pen, ways, mut clicked) = (Pen::new(ui), self.ways_on(), None);
        for (index, (label, _)) in ways.iter().enumerate() {
            let aside = (index as f32 - (ways.len() - 1) as f32 / 2.0) * (SIZE.x + 10.0);
            let rect = Rect::from_center_size(pen.screen.center_bottom() + vec2(aside, -44.0), SIZE);
            let response = pen.button(rect, ("way on", index), label);
            if response.hovered() && ui.input(|input| input.pointer.is_moving()) {
                self.way_on = index;
            }
            match index == self.way_on {
                true => pen.plate(rect, SELECTED, Stroke::new(1.5, ACCENT)),
                false => pen.plate(rect, PANEL.lerp_to_gamma(DIM, 0.08), Stroke::NONE),
            }
            pen.text(rect.center(), Align2::CENTER_CENTER, &label.to_uppercase(), 18.0, WHITE);
            clicked = clicked.or(response.clicked().then_some(index));
        }
        self.take_way(clicked?)
    }
}
