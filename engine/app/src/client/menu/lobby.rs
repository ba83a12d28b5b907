//! The page on which people join a split screen, each with their own keys or gamepad, and pick a bike and a colour.

use egui::{Align2, Rect, Stroke, pos2, vec2};
use pitlane_sim::{Class, Color, Def, Seat};
use winit::keyboard::KeyCode;

use super::paint::{LEFT, hints};
use super::{Context, turned};
use crate::client::hud::{ACCENT, AMBER, DIM, PANEL, Pen, READY, WHITE, tint};
use crate::client::input::{Controls, Device, Nav, Signal, Source, Switch};
use crate::client::seats::MAX_LOCAL;

const COLORS: usize = Color::TEAM_COLORS as usize;

#[derive(Default)]
pub(super) struct Lobby(Vec<Member>);

struct Member {
    device: Device,
    controls: Controls,
    /// Both by index.
    class: usize,
    color: usize,
    is_ready: bool,
}

impl Member {
    fn color(&self) -> Color {
        Color::of_team(self.color as u32 + 1)
    }
}

impl Lobby {
    /// Returns `Nav::Back` when the page is to be left.
    pub(super) fn signal(&mut self, source: Source, signal: Signal, cx: &Context) -> Option<Nav> {
        use KeyCode::*;
        let catalog = cx.game.world().catalog.clone();
        let device = match signal {
            Signal::Switch(Switch::Key(Escape), true) => return Some(Nav::Back),
            Signal::Switch(Switch::Key(KeyW | KeyA | KeyS | KeyD | Space), _) => Device::LeftKeys,
            Signal::Switch(Switch::Key(Enter | NumpadEnter), _) => Device::RightKeys,
            Signal::Switch(switch, _) => Device::of(source, Some(switch), &catalog, cx.preferences)?,
            _ => Device::of(source, None, &catalog, cx.preferences)?,
        };
        let Some(index) = self.0.iter().position(|member| member.device == device) else {
            let goes_back = signal.pressed()?.nav() == Some(Nav::Back);
            if !goes_back && self.0.len() < MAX_LOCAL {
                let color = self.free_color(COLORS - 1, 1);
                self.0.push(Member { device, controls: Controls::default(), class: 0, color, is_ready: false });
            }
            return (goes_back && self.0.is_empty()).then_some(Nav::Back);
        };
        let leaves = matches!(signal, Signal::Switch(Switch::Key(KeyR | Backspace), true) | Signal::Unplugged);
        let (color, member) = (self.0[index].color, &mut self.0[index]);
        match if leaves { Nav::Back } else { member.controls.feed(signal)? } {
            Nav::Accept => member.is_ready ^= true,
            Nav::Back if member.is_ready && !leaves => member.is_ready = false,
            Nav::Back => _ = self.0.remove(index),
            _ if member.is_ready => {}
            Nav::Left => member.class = turned(member.class, -1, catalog.classes.selectable().len()),
            Nav::Right => member.class = turned(member.class, 1, catalog.classes.selectable().len()),
            Nav::Up => self.0[index].color = self.free_color(color, -1),
            Nav::Down => self.0[index].color = self.free_color(color, 1),
        }
        None
    }

    /// The next colour either way that nobody has.
    fn free_color(&self, from: usize, step: i32) -> usize {
        let mut round = (1..=COLORS as i32).map(|steps| turned(from, steps * step, COLORS));
        round.find(|color| self.0.iter().all(|member| member.color != *color)).unwrap_or(from)
    }

    /// Once two or more have joined and all are ready, makes them the next race's seats and returns true.
    pub(super) fn send_off(&mut self, cx: &mut Context) -> bool {
        if self.0.len() < 2 || self.0.iter().any(|member| !member.is_ready) {
            return false;
        }
        let (catalog, mut seats) = (cx.game.world().catalog.clone(), Seat::party(self.0.len()));
        for (seat, member) in seats.iter_mut().zip(&mut self.0) {
            let classes = catalog.classes.selectable();
            seat.class = Some(classes[member.class % classes.len()].id().to_owned());
            (seat.color, member.is_ready, member.controls) = (Some(member.color()), false, Controls::default());
        }
        cx.launch.options.bikes = cx.launch.options.bikes.map(|bikes| bikes.max(seats.len()));
        (cx.launch.seats, *cx.devices) = (seats, Some(self.0.iter().map(|member| member.device).collect()));
        true
    }

    /// Returns whether the pointer asks to go back.
    pub(super) fn paint(&self, pen: &Pen, top: f32, cx: &Context) -> bool {
        const GAP: f32 = 18.0;
        let width = ((pen.screen.width() - 2.0 * LEFT + GAP) / MAX_LOCAL as f32).min(320.0) - GAP;
        let size = vec2(width, (pen.screen.bottom() - top - 96.0).min(440.0));
        for index in 0..MAX_LOCAL {
            let card = Rect::from_min_size(pos2(LEFT + index as f32 * (width + GAP), top + 8.0), size);
            match self.0.get(index) {
                Some(member) => member.paint(pen, card, index, &cx.game.world().catalog.classes.selectable()),
                None => self.paint_free(pen, card),
            }
        }
        let note =
            if self.0.len() < 2 { "It takes two or more." } else { "The track is chosen once everybody is ready." };
        pen.text(pos2(LEFT, top + size.y + 22.0), Align2::LEFT_TOP, note, 16.0, DIM);
        hints(pen, &[("← →", "Bike"), ("↑ ↓", "Colour"), ("R, Backspace or B on a pad", "Leave"), ("Esc", "Back")])
    }

    fn paint_free(&self, pen: &Pen, card: Rect) {
        pen.painter.rect_filled(card, 10.0, PANEL.gamma_multiply(0.7));
        pen.text(card.lerp_inside([0.5, 0.33]), Align2::CENTER_CENTER, "TO JOIN", 26.0, WHITE);
        let halves = [(Device::LeftKeys, "W A S D or Space"), (Device::RightKeys, "the arrows or Enter")];
        let free = halves.into_iter().filter(|(half, _)| self.0.iter().all(|member| member.device != *half));
        for (row, text) in std::iter::once("any button on a pad").chain(free.map(|(_, keys)| keys)).enumerate() {
            let at = card.lerp_inside([0.5, 0.45]) + vec2(0.0, 30.0 * row as f32);
            pen.fitted(at, Align2::CENTER_CENTER, text, 17.0, ACCENT, card.width() - 20.0);
        }
    }
}

impl Member {
    fn paint(&self, pen: &Pen, card: Rect, index: usize, classes: &[&Def<Class>]) {
        let (class, ink, at) =
            (classes[self.class % classes.len()], tint(self.color()), |y| card.lerp_inside([0.5, y]));
        pen.painter.rect(card, 10.0, PANEL, Stroke::new(3.0, ink), egui::StrokeKind::Inside);
        pen.text(at(0.08), Align2::CENTER_CENTER, &format!("PLAYER {}", index + 1), 28.0, ink);
        pen.text(at(0.15), Align2::CENTER_CENTER, &self.device.name(), 15.0, DIM);
        pen.icon(at(0.32), card.height() * 0.29, class.look.icon, self.color(), 1.0);
        pen.fitted(at(0.5), Align2::CENTER_CENTER, &class.name.to_uppercase(), 23.0, WHITE, card.width() - 90.0);
        pen.fitted(at(0.552), Align2::CENTER_CENTER, &class.extras().description, 13.0, DIM, card.width() - 24.0);
        for (side, arrow) in [(-1.0, "◀"), (1.0, "▶")].into_iter().filter(|_| !self.is_ready) {
            pen.text(at(0.5) + vec2(side * (card.width() / 2.0 - 30.0), 0.0), Align2::CENTER_CENTER, arrow, 16.0, DIM);
        }
        type Figure = fn(&Class) -> f32;
        let figures: [(&str, Figure); 3] =
            [("SPEED", |it| it.top_speed() * 3.6), ("HULL", |it| it.hull as f32), ("MASS", |it| it.mass)];
        for (row, (label, figure)) in figures.into_iter().enumerate() {
            let (most, y) = (classes.iter().map(|it| figure(it)).fold(1.0, f32::max), at(0.61 + 0.052 * row as f32).y);
            let bar = Rect::from_x_y_ranges(card.left() + 76.0..=card.right() - 56.0, y - 5.0..=y + 5.0);
            pen.text(pos2(card.left() + 20.0, y), Align2::LEFT_CENTER, label, 13.0, DIM);
            pen.bar(bar, figure(class) / most, ink);
            pen.text(pos2(card.right() - 18.0, y), Align2::RIGHT_CENTER, &format!("{:.0}", figure(class)), 13.0, WHITE);
        }
        for color in 0..COLORS {
            let centre = at(0.79)
                + vec2((color as f32 - (COLORS - 1) as f32 / 2.0) * (card.width() - 36.0) / COLORS as f32, 0.0);
            let (radius, edge) =
                if color == self.color { (11.0, Stroke::new(2.5, WHITE)) } else { (7.0, Stroke::NONE) };
            pen.painter.circle(centre, radius, tint(Color::of_team(color as u32 + 1)), edge);
        }
        let key = self.device.choosing()[1];
        let (text, size, color) =
            if self.is_ready { ("READY".to_owned(), 28.0, READY) } else { (format!("{key} when ready"), 17.0, AMBER) };
        pen.text(at(0.91), Align2::CENTER_CENTER, &text, size, color);
    }
}
