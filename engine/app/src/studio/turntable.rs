//! The window of `pitlane view`: an exhibit on a turntable, with its facts beside it. It follows saves.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use egui::{RichText, ScrollArea};
use glam::{Vec3, vec3};
use pitlane_assets::Name;
use pitlane_files::printable;
use pitlane_render::{Camera, Scene, Viewport};
use pitlane_sim::theme::Theme;
use pitlane_sim::{Color, Dress, Fit, Look, Shape};
use pitlane_track::heading;

use super::exhibit::{Exhibit, Origin};
use crate::client::hud::{ACCENT, AMBER, DANGER, DIM, PANEL, WHITE, heavy};
use crate::client::input::{Signal, Source};
use crate::client::preferences::Preferences;
use crate::client::screen::{Frame, Landscape};
use crate::client::sound::Audio;
use crate::client::window::{Activity, Step};
use crate::common::watch::Watch;

/// Everything is shown this many metres across, which suits the shadows.
const ACROSS: f32 = 14.0;
/// In radians a second.
const SPIN: f32 = 0.5;

pub(crate) struct Turntable {
    origin: Origin,
    pub(crate) exhibit: Exhibit,
    /// Why the last save could not be shown.
    failure: Option<String>,
    theme: Arc<Theme>,
    /// How long the clip has run.
    pub(crate) seconds: f32,
    pub(crate) clip: Option<Name>,
    /// In radians.
    pub(crate) turn: f32,
    pitch: f32,
    zoom: f32,
    /// Only in a window: the files, the last frame's time, and whether it turns by itself.
    live: Option<(Watch, Instant, bool)>,
    is_closed: bool,
}

impl Turntable {
    pub(crate) fn new(origin: Origin) -> Result<Self, String> {
        let (exhibit, mut theme) = (origin.open()?, Theme::default());
        (theme.water, theme.fog, theme.sun.direction) = (None, 1e6, vec3(0.55, -0.45, 0.7).normalize());
        (theme.sky.horizon, theme.sky.zenith) = (Color([150, 162, 186]), Color([84, 96, 126]));
        let (clip, theme) = (exhibit.dress.animation, Arc::new(theme));
        let (seconds, turn, failure, live, is_closed) = Default::default();
        Ok(Self { origin, exhibit, failure, theme, seconds, clip, turn, pitch: 0.3, zoom: 1.0, live, is_closed })
    }

    pub(crate) fn go_live(&mut self) {
        self.live = Some((Watch::new(self.origin.watched()), Instant::now(), true));
    }

    fn scene(&self, shift: f32) -> Scene {
        let Exhibit { look, dress, model, .. } = &self.exhibit;
        let shares = match (dress.fit, model) {
            (Fit::Stretched(shares), _) => shares,
            (_, Some(model)) => model.size() / model.size().max_element(),
            _ => Vec3::ONE,
        };
        let away = ACROSS * (1.0 + shares.length() * 0.85) * self.zoom;
        let (target, towards) = (Vec3::NEG_Y * away * shift, vec3(self.pitch.cos(), 0.0, self.pitch.sin()));
        let mut scene =
            Scene::new(Camera { eye: target + towards * away, target, up: Vec3::Z, fov: 0.7 }, self.seconds);
        let facing = pitlane_sim::Frame::new(heading(self.turn), Vec3::Z).expect("it is level");
        let mut dress: Dress = *dress;
        (dress.animation, dress.fit) = (self.clip, if dress.fit == Fit::Own { Fit::Across } else { dress.fit });
        scene.add_dressed_look(&Look { size: Some(ACROSS), beam: false, ..*look }, &dress, Vec3::ZERO, facing);
        let (floor, width) = (Vec3::Z * (-shares.z * ACROSS / 2.0 - 0.35), ACROSS * (shares.truncate().length() + 0.3));
        let plate = Look { color: Color([112, 120, 140]), size: Some(width), glow: 0.0, ..Look::plain(Shape::Disc) };
        scene.add_look(&plate, floor, facing);
        // An arrow shows which way the game takes for its front.
        let tip = floor + facing.to_world(vec3(width * 0.48, 0.0, 0.35));
        let [left, right] = [1.0, -1.0].map(|side| tip + facing.to_world(vec3(-0.9, side * 0.9, 0.0)));
        scene.add_line(&[left, tip, right], Color([25, 200, 255]), false);
        scene
    }

    fn facts(&mut self, ui: &mut egui::Ui) {
        let text = |text: &str, color| RichText::new(printable(text)).size(14.0).color(color);
        let name = Path::new(&self.exhibit.title).file_name().unwrap_or_default().to_string_lossy();
        ui.label(RichText::new(printable(&name)).font(heavy(22.0)).color(WHITE));
        ui.add_space(6.0);
        self.failure.iter().for_each(|failure| _ = ui.label(text(failure, DANGER)));
        self.exhibit.problems.iter().for_each(|problem| _ = ui.label(text(problem, AMBER)));
        let clips = self.exhibit.model.as_ref().map_or(&[][..], |model| &model.rig.clips);
        for (label, value) in self.exhibit.facts().iter().filter(|(label, _)| *label != "clips" || clips.is_empty()) {
            ui.label(text(label, DIM).size(12.0));
            ui.label(text(value, WHITE));
        }
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            for clip in clips {
                let is_playing = self.clip == Some(clip.key);
                let label =
                    text(&format!("{} ({:.1} s)", clip.name, clip.seconds), if is_playing { WHITE } else { ACCENT });
                if ui.selectable_label(is_playing, label).clicked() {
                    (self.clip, self.seconds) = ((!is_playing).then_some(clip.key), 0.0);
                }
            }
        });
        if self.live.is_some() {
            ui.add_space(6.0);
            ui.label(text(
                "Drag to turn it, and scroll to come closer. Click a clip to play it. Save a file to see the change.",
                DIM,
            ));
        }
    }

    fn steer(&mut self, ui: &mut egui::Ui) {
        let Some((_, last, is_turning)) = &mut self.live else { return };
        let elapsed = std::mem::replace(last, Instant::now()).elapsed().as_secs_f32();
        let hand = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        *is_turning &= !hand.dragged();
        self.seconds += elapsed;
        self.turn += hand.drag_delta().x * 0.01 + if *is_turning { elapsed * SPIN } else { 0.0 };
        self.pitch = (self.pitch + hand.drag_delta().y * 0.01).clamp(-0.1, 1.5);
        if hand.hovered() {
            self.zoom = (self.zoom * (-ui.input(|input| input.smooth_scroll_delta.y) * 0.003).exp()).clamp(0.15, 4.0);
        }
        self.is_closed |= ui.input(|input| input.key_pressed(egui::Key::Escape));
    }

    pub(crate) fn show(&mut self, egui: &egui::Context, input: egui::RawInput) -> Frame {
        const WIDTH: f32 = 340.0;
        let mut shift = 0.0;
        let ui = egui.run_ui(input, |ui| {
            // The exhibit stands in the middle of what the panel leaves.
            shift = WIDTH / ui.ctx().content_rect().height() * 0.365;
            let frame = egui::Frame::new().fill(PANEL).inner_margin(14.0);
            egui::Panel::left("facts").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
                ScrollArea::vertical().show(ui, |ui| self.facts(ui));
            });
            self.steer(ui);
        });
        let landscape = Landscape { course: None, theme: self.theme.clone(), is_draft: false };
        Frame {
            ui,
            views: vec![(self.scene(shift), Viewport::WHOLE)],
            landscape,
            title: format!("{} - Pitlane", self.exhibit.title),
        }
    }
}

impl Activity for Turntable {
    fn signal(&mut self, _: Source, _: Signal) {}

    fn drop_file(&mut self, path: &Path) {
        self.origin.subject = path.to_owned();
        self.go_live();
        self.failure = self.origin.open().map(|exhibit| self.exhibit = exhibit).err();
    }

    fn may_close(&mut self) -> bool {
        true
    }

    fn next_step(&mut self) -> Step {
        if self.live.as_mut().is_some_and(|(watch, ..)| watch.changed(|| self.origin.watched())) {
            self.failure = self.origin.open().map(|exhibit| self.exhibit = exhibit).err();
        }
        if self.is_closed { Step::Quit } else { Step::Stay }
    }

    fn preferences(&self) -> Option<&Preferences> {
        None
    }

    fn frame(&mut self, egui: &egui::Context, input: egui::RawInput, _: Option<&mut Audio>) -> Option<Frame> {
        Some(self.show(egui, input))
    }
}
