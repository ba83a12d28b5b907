//! The editor, driven through egui by labels, keys and the pointer.

mod bodies;
mod building;
mod editing;
mod files;
mod history;
mod hosting;
mod reshaping;
mod seeing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{Vec3, vec3};
use pitlane_editor::Editor;
use pitlane_script::{Bundled, Scripts, Selection};
use pitlane_sim::Catalog;
use pitlane_track::{Course, Point, RoadPoint, Track, TrackFile};

const SIZE: egui::Vec2 = egui::vec2(1280.0, 720.0);
/// On the new track's first straight, between its first two points.
const STRAIGHT: Vec3 = vec3(35.0, -52.0, 0.0);

/// The middle of its far straight.
const BACK: Vec3 = vec3(0.0, 50.0, 0.0);

fn scripts(only: Option<Vec<PathBuf>>) -> Scripts {
    let bundled = Bundled::Checkout(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    Scripts::load(&Selection { bundled, library: None, only, with_optional: false }.gather())
}

fn catalog(only: Option<Vec<PathBuf>>) -> Arc<Catalog> {
    scripts(only).catalog().unwrap().clone()
}

struct Designer(Harness<'static, Editor>);

impl Designer {
    fn new() -> Self {
        Self::with(Editor::new(catalog(None), None))
    }

    fn with(editor: Editor) -> Self {
        let builder = Harness::builder().with_size(SIZE).with_step_dt(0.05);
        Self(builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), editor))
    }

    fn file(&self) -> TrackFile {
        self.0.state().document().file().clone()
    }

    fn on(track: impl Into<TrackFile>) -> Self {
        let mut editor = Editor::new(catalog(None), None);
        editor.start_on(track.into());
        Self::with(editor)
    }

    fn track(&self) -> Track {
        self.0.state().document().track().clone()
    }

    fn course(&self) -> Arc<Course> {
        self.0.state().document().course().clone()
    }

    #[track_caller]
    fn has_no_problem(&self) {
        let findings = self.0.state().catalog().validate(&self.course());
        let messages: Vec<String> = findings.into_iter().map(|finding| finding.message).collect();
        assert!(messages.is_empty() && self.shows("Problems (0)"), "{messages:?} in {}", self.file().to_json());
    }

    fn menu(&mut self, title: &str, entry: &str) {
        self.press(title);
        self.0.get_by_label_contains(entry).click();
        self.settle();
    }

    fn choose(&mut self, list: &str, choice: &str) {
        self.press(list);
        self.press(choice);
    }

    fn escape(&mut self) {
        self.key(Modifiers::NONE, Key::Escape);
    }

    /// Takes a tool, and clicks at each place.
    fn build(&mut self, tool: &str, places: &[Vec3]) {
        self.press(tool);
        places.iter().for_each(|place| self.click(*place));
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Long enough that the next click is not a double one.
    fn settle(&mut self) {
        self.0.run_steps(8);
    }

    fn press(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn ctrl(&mut self, key: Key) {
        self.key(Modifiers::COMMAND, key);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.press(label);
        self.ctrl(Key::A);
        self.0.event(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn on_screen(&self, position: Vec3) -> Pos2 {
        let screen = self.0.ctx.content_rect();
        screen.lerp_inside(self.0.state().scene().camera().project(position, screen.aspect_ratio()).unwrap().to_array())
    }

    fn hover(&mut self, pos: Pos2) {
        self.0.event(Event::PointerMoved(pos));
        self.0.run_steps(2);
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.0.event_modifiers(
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
        self.0.step();
    }

    fn click_with(&mut self, position: Vec3, modifiers: Modifiers) {
        let pos = self.on_screen(position);
        self.hover(pos);
        self.button(pos, true, modifiers);
        self.button(pos, false, modifiers);
        self.settle();
    }

    fn click(&mut self, position: Vec3) {
        self.click_with(position, Modifiers::NONE);
    }

    /// Leaves the button down.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.hover(from);
        self.button(from, true, Modifiers::NONE);
        (1..=4).for_each(|step| self.hover(from.lerp(to, step as f32 / 4.0)));
    }

    fn drag_on_screen(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.button(to, false, Modifiers::NONE);
        self.settle();
    }

    fn drag(&mut self, from: Vec3, to: Vec3) {
        self.drag_on_screen(self.on_screen(from), self.on_screen(to));
    }

    fn place_box(&mut self, position: Vec3) {
        self.press("+ Pickup");
        self.click(position);
        self.press("Select");
    }
}

#[track_caller]
fn near(got: Vec3, want: Vec3, within: f32) {
    assert!(got.distance(want) <= within, "expected {want}, got {got}");
}
