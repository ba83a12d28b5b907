//! The panel at the foot of the screen: the timeline with its marks, and a button for each key.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use pitlane_files::printable;
use pitlane_script::{Mark, MarkKind, Session};
use pitlane_sim::{BikeId, seconds};

use super::{AFTER, Ask, BEFORE, Lens, Review, SPEEDS, flight, span};
use crate::client::hud::{ACCENT, AMBER, DANGER, DIM, OWN, PANEL, Pen, Sight, WHITE, tint};
use crate::client::input::{Device, Keymap};
use crate::client::preferences::Preferences;
use crate::client::spectator::Spectator;
use crate::common::wording::clock;

const HEIGHT: f32 = 132.0;
const ERROR: Color32 = Color32::from_rgb(255, 80, 230);

impl Review {
    /// The timeline, and above it the HUD of the bike that is followed.
    pub(crate) fn show_with_hud(
        &self,
        ui: &Ui,
        session: &Session,
        spectator: &mut Spectator,
        preferences: &Preferences,
    ) -> Option<Ask> {
        let ask = self.show(ui, session, spectator);
        spectator.draw(session, self.blend(), None);
        if spectator.free.is_none() && session.rehearsal().is_none() {
            let (world, camera) = (session.world(), spectator.camera(self.blend()));
            let sight =
                Sight { world: &world, rider: world.bike(spectator.rider), drawn: &spectator.drawing, camera: &camera };
            spectator.hud.show(
                &Pen::new(ui),
                &sight,
                &Keymap::new(Device::All, &world.catalog, preferences),
                preferences,
            );
        }
        ask
    }

    fn show(&self, ui: &Ui, session: &Session, spectator: &mut Spectator) -> Option<Ask> {
        let pen = Pen::new(ui);
        let panel = pen.screen.with_min_y(pen.screen.bottom() - HEIGHT);
        spectator.hud.foot = HEIGHT - 14.0;
        if let Some(camera) = &mut spectator.free {
            let view = ui.interact(pen.screen.with_max_y(panel.top()), egui::Id::unique("view"), Sense::DRAG);
            flight::turn(camera, view.drag_delta() * 0.004);
        }
        pen.painter.rect_filled(panel, 0.0, PANEL);
        let room = panel.shrink2(vec2(26.0, 10.0));
        self.heading(&pen, room, session);
        let bar = Rect::from_min_size(room.min + vec2(52.0, 32.0), vec2(room.width() - 52.0, 40.0));
        let sought = timeline(ui, &pen, bar, session, spectator.rider);
        self.buttons(&pen, room, session, spectator.rider).or(sought)
    }

    fn heading(&self, pen: &Pen, room: Rect, session: &Session) {
        let rehearsal = session.rehearsal();
        let title = if rehearsal.is_some() {
            "LOOP"
        } else if self.is_replay {
            "REPLAY"
        } else {
            "REWIND"
        };
        let time = format!("{} / {}", clock(seconds(session.now())), clock(seconds(span(session).1)));
        let mut at = room.min + vec2(0.0, 11.0);
        for (text, size, color) in
            [(title, 21.0, ACCENT), (&time, 18.0, WHITE), (&format!("tick {}", session.now()), 14.0, DIM)]
        {
            at.x = pen.text(at, Align2::LEFT_CENTER, text, size, color).right() + 16.0;
        }
        let notes: Vec<(&str, Color32)> = match (rehearsal.map(|rehearsal| rehearsal.after.is_some()), &self.warning) {
            (Some(true), _) => vec![("━━ with your edit", tint(AFTER)), ("╍╍ as raced", tint(BEFORE))],
            (Some(false), _) => {
                vec![("Save a script to see these seconds with its new code", WHITE), ("━━ as raced", tint(BEFORE))]
            }
            _ if session.is_posed() => {
                vec![("This Pitlane departs from the recording here: the bikes are as recorded, without items", AMBER)]
            }
            (None, Some(warning)) => vec![(warning, AMBER)],
            (None, None) if self.lens == Lens::Free => {
                vec![("WASD flies, Q and E sink and rise, a drag looks round", DIM)]
            }
            (None, None) => Vec::new(),
        };
        let mut right = pos2(room.right(), at.y);
        for (text, color) in notes {
            right.x = pen.fitted(right, Align2::RIGHT_CENTER, text, 15.0, color, right.x - at.x).left() - 20.0;
        }
    }

    fn buttons(&self, pen: &Pen, room: Rect, session: &Session, rider: BikeId) -> Option<Ask> {
        let (is_loop, world) = (session.rehearsal().is_some(), session.world());
        let faster = if self.speed + 1 == SPEEDS.len() { -(self.speed as isize) } else { 1 };
        let buttons = [
            ("Space", if self.playing { "Pause" } else { "Play" }, Ask::PlayOrPause),
            if is_loop { ("[ ]", "Length", Ask::Stretch(60)) } else { ("← →", "Seek", Ask::Move(-60)) },
            ("↑ ↓", &format!("{}×", SPEEDS[self.speed]), Ask::Speed(faster)),
            ("B", &world.bike(rider).name, Ask::Bike),
            ("C", &format!("{:?}", self.lens), Ask::Camera),
            ("L", if is_loop { "End loop" } else { "Loop 5 s" }, Ask::Loop),
            ("Enter", "Take over", Ask::TakeOver),
            ("Esc", if self.is_replay { "Menu" } else { "Back" }, Ask::Leave),
        ];
        let (pitch, mut clicked) = ((room.width() + 8.0) / buttons.len() as f32, None);
        for (index, (key, label, ask)) in buttons.into_iter().enumerate() {
            let rect =
                Rect::from_min_size(room.left_bottom() + vec2(pitch * index as f32, -28.0), vec2(pitch - 8.0, 28.0));
            let response = pen.button(rect, ("review", index), label);
            pen.plate(rect, PANEL.lerp_to_gamma(DIM, if response.hovered() { 0.3 } else { 0.13 }), Stroke::NONE);
            let key = pen.text(rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, key, 13.0, ACCENT);
            pen.fitted(
                key.right_center() + vec2(7.0, 0.0),
                Align2::LEFT_CENTER,
                label,
                14.0,
                WHITE,
                rect.right() - key.right() - 10.0,
            );
            clicked = clicked.or(response.clicked().then_some(ask));
        }
        clicked
    }
}

/// Uses are in the upper lane and hits in the lower. Those of other bikes than the rider's are shorter and fainter.
fn timeline(ui: &Ui, pen: &Pen, bar: Rect, session: &Session, rider: BikeId) -> Option<Ask> {
    let (first, last) = span(session);
    let length = (last - first).max(1) as f32;
    let x = |tick: u64| bar.left() + bar.width() * tick.saturating_sub(first) as f32 / length;
    pen.painter.rect_filled(bar, 3.0, Color32::from_rgb(22, 31, 56));
    pen.painter.rect_filled(bar.with_max_x(x(session.now())), 3.0, Color32::from_rgb(24, 54, 92));
    for (label, share) in [("USES", 0.25), ("HITS", 0.75)] {
        pen.text(bar.lerp_inside([0.0, share]) - vec2(52.0, 0.0), Align2::LEFT_CENTER, label, 12.0, DIM);
    }

    let response = ui.interact(bar.expand(6.0), egui::Id::unique("timeline"), Sense::CLICK | Sense::DRAG);
    let mut hovered: Option<(f32, Mark)> = None;
    for mark in session.marks().filter(|mark| (first..=last).contains(&mark.tick)) {
        let (at, middle, is_own) = (x(mark.tick), bar.center().y, mark.bike == Some(rider));
        let (reach, width, opacity) = if is_own { (17.0, 3.0, 1.0) } else { (10.0, 2.0, 0.75) };
        let (ends, stroke) = match mark.kind {
            MarkKind::Use => (
                middle - 1.0 - reach..=middle - 1.0,
                Stroke::new(width, mark.color.map_or(WHITE, tint).gamma_multiply(opacity)),
            ),
            MarkKind::Hit => (middle + 1.0..=middle + 1.0 + reach, Stroke::new(width, DANGER.gamma_multiply(opacity))),
            MarkKind::Error => (bar.top()..=bar.bottom(), Stroke::new(3.0, ERROR)),
        };
        let away =
            response.hover_pos().map(|pointer| pointer.distance(pos2(at, pointer.y.clamp(*ends.start(), *ends.end()))));
        pen.painter.vline(at, ends, stroke);
        if mark.kind == MarkKind::Error {
            pen.painter.circle_filled(pos2(at, middle), 9.0, ERROR);
            pen.text(pos2(at, middle), Align2::CENTER_CENTER, "!", 14.0, WHITE);
        }
        if let Some(away) = away.filter(|away| *away < hovered.as_ref().map_or(8.0, |(nearest, _)| *nearest)) {
            hovered = Some((away, mark.into_owned()));
        }
    }
    let head = x(session.now());
    pen.painter.vline(head, bar.y_range().expand(3.0), Stroke::new(2.0, WHITE));
    let tip = [(0.0, 2.0), (-6.0, -7.0), (6.0, -7.0)].map(|(dx, dy)| pos2(head + dx, bar.top() + dy));
    pen.painter.add(egui::Shape::convex_polygon(tip.into(), WHITE, Stroke::NONE));

    if let Some((_, mark)) = hovered {
        let text =
            printable(&format!("{}  {}", clock(seconds(mark.tick)), mark.text.chars().take(300).collect::<String>()));
        let galley = pen.painter.layout(text, FontId::proportional(15.0), WHITE, 520.0);
        let left = (x(mark.tick) - galley.size().x / 2.0).min(bar.right() - galley.size().x).max(10.0);
        let rect = Align2::LEFT_BOTTOM.anchor_size(pos2(left, bar.top() - 54.0), galley.size());
        pen.painter.rect_filled(rect.expand(7.0), 4.0, OWN);
        pen.painter.galley(rect.min, galley, WHITE);
    }
    let pointer = response.interact_pointer_pos()?;
    Some(Ask::Seek(first + ((pointer.x - bar.left()) / bar.width() * length).round() as u64))
}
