//! The CPU time of one step of a drag, on a 7 km road with branches and 5,000 things. A step is all that happens before
//! drawing: the panels, the edit, carrying the things, the road's draft mesh, the scene, and tessellating the UI.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use egui::{Event, PointerButton, Pos2, RawInput, Rect, vec2};
use glam::Vec3;
use pitlane_editor::Editor;
use pitlane_render::Scenery;
use pitlane_script::{Bundled, Scripts, Selection};
use pitlane_track::{Branch, FieldValue, Placed, PlacedBody, Point, RoadPoint, Track, TrackFile};

const STEPS: usize = 200;
const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, egui::pos2(1280.0, 720.0));

fn long_track() -> Track {
    let point = |index: u32| {
        let angle = index as f32 * std::f32::consts::TAU / 140.0;
        let radius = 1030.0 + 80.0 * (7.0 * angle).sin();
        RoadPoint {
            at: Point::rounded(Vec3::new(angle.cos() * radius, angle.sin() * radius, 10.0 * (5.0 * angle).sin())),
            ..Default::default()
        }
    };
    let mut track = Track::from(TrackFile { road: (0..140).map(point).collect(), ..Default::default() });
    for from in [10, 45, 80, 103] {
        let inside =
            |index: usize| RoadPoint { at: Point::rounded(track.road[index].at.vec() * 0.93), ..Default::default() };
        let branch = Branch::new(from, from + 8, (from + 2..from + 7).map(inside).collect());
        track.branches.push(branch);
    }
    let road = track.build_road().ok().flatten().expect("the road is valid");
    for index in 0..5000 {
        // Every tenth is on a branch, and every fifth is a body.
        let way = road.way(if index % 10 == 3 { 1 + index / 10 % 4 } else { 0 });
        let section = way.at(30.0 + (way.length() - 70.0) * index as f32 / 5000.0);
        let at = section.point([-6.0, 6.0][index % 2]);
        if index % 5 == 0 {
            let mut body = PlacedBody::new("hazards:hammer", Point::rounded(at));
            body.fields.insert("period".into(), FieldValue::Number(2.0));
            track.bodies.push(body);
        } else {
            track.pickups.push(Placed { at: Point::rounded(at + section.up), ..Default::default() });
        }
    }
    let branches: f32 = road.byways().iter().map(|byway| byway.road.length()).sum();
    println!(
        "a road of {:.0} m with 4 branches of {branches:.0} m in all, 4,000 pickups and 1,000 bodies",
        road.length()
    );
    track
}

fn frame(egui: &egui::Context, editor: &mut Editor, events: Vec<Event>) {
    let built = editor.document().scenery().clone();
    let mut output =
        egui.run_ui(RawInput { screen_rect: Some(SCREEN), events, ..Default::default() }, |ui| editor.ui(ui));
    output.textures_delta.clear();
    std::hint::black_box((egui.tessellate(output.shapes, 1.0), editor.scene()));
    if !Arc::ptr_eq(&built, editor.document().scenery()) {
        std::hint::black_box(Scenery::draft(editor.document().scenery()));
    }
}

fn main() {
    let bundled = Bundled::Checkout(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let scripts = Scripts::load(&Selection { bundled, library: None, only: None, with_optional: false }.gather());
    let track = long_track();
    for (name, grabbed) in [
        ("road point", track.road[120].at),
        ("branch point", track.branches[2].road[2].at),
        ("pickup", track.pickups[3500].at),
    ] {
        let (egui, mut editor) =
            (egui::Context::default(), Editor::new(scripts.catalog().expect("base loads").clone(), None));
        editor.start_on(track.clone().into());
        let pos = SCREEN.lerp_inside(
            editor.scene().camera().project(grabbed.vec(), SCREEN.aspect_ratio()).expect("in view").to_array(),
        );
        let press =
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers: Default::default() };
        for events in [vec![], vec![Event::PointerMoved(pos)], vec![press]] {
            frame(&egui, &mut editor, events);
        }
        let step = |index: usize| {
            let started = Instant::now();
            frame(&egui, &mut editor, vec![Event::PointerMoved(pos + vec2(0.0, 8.0 + index as f32 * 0.02))]);
            started.elapsed()
        };
        let mut times: Vec<_> = (0..STEPS).map(step).collect();
        let moved_road = editor.document().track().points().ne(track.points());
        assert!(editor.document().is_modified() && moved_road == (name != "pickup"), "the drag missed the {name}");
        let first = times[0];
        times.sort();
        println!(
            "dragging a {name}: median {:.1?}, 95th percentile {:.1?}, first step {first:.1?}",
            times[STEPS / 2],
            times[STEPS * 95 / 100]
        );
    }
}
