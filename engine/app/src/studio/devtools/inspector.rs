//! The pages about the world: one bike or body, and the latest events.

use std::collections::VecDeque;

use egui::{CollapsingHeader, RichText, ScrollArea, TextEdit, Ui};
use glam::Vec3;
use pitlane_files::printable;
use pitlane_script::Game;
use pitlane_sim::{Bike, Body, Entity, World, seconds};

use super::views::tree;
use crate::client::hud::{ACCENT, DIM};

const KEPT_EVENTS: usize = 500;

pub(super) fn show(ui: &mut Ui, game: &Game, picked: Option<Entity>) {
    let (world, hint) = (game.world(), "Click a bike or a body to see its state.");
    let found = match picked {
        Some(Entity::Bike(id)) => world.bikes.get(id.index()).map(|bike| (format!("bike {}", id.0), of_bike(bike))),
        Some(Entity::Body(id)) => world.body(id).map(|body| (format!("body {id}"), of_body(&world, body))),
        _ => return drop(ui.weak(hint)),
    };
    drop(world);
    let Some((name, facts)) = found else { return drop(ui.weak(format!("It is gone. {hint}"))) };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label(RichText::new(&name).color(ACCENT));
        for (key, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
            ui.label(RichText::new(printable(&format!("{key:<9}{value}"))).monospace());
        }
        for (id, parts) in game.states() {
            for (_, data) in parts.iter().filter(|(part, _)| *part == name) {
                CollapsingHeader::new(RichText::new(&id).color(ACCENT))
                    .default_open(true)
                    .show(ui, |ui| tree(ui, "state", data));
            }
        }
    });
}

fn point(at: Vec3) -> String {
    format!("{:.1}, {:.1}, {:.1}", at.x, at.y, at.z)
}

fn of_bike(bike: &Bike) -> Vec<(&'static str, String)> {
    let items: Vec<String> = bike.slots.iter().flatten().map(|it| format!("{} ×{}", it.item.id(), it.count)).collect();
    vec![
        ("name", format!("{}, team {}, place {}", bike.name, bike.team, bike.place)),
        ("class", format!("{}, driven by {}", bike.class.id(), bike.driver.id())),
        ("position", point(bike.position)),
        ("speed", format!("{:.1} m/s", bike.velocity.length())),
        ("hull", format!("{:.0} of {:.0}", bike.hull, bike.class.hull)),
        ("items", items.join(", ")),
        ("effects", bike.effects.iter().map(|running| running.effect.id()).collect::<Vec<_>>().join(", ")),
    ]
}

fn of_body(world: &World, body: &Body) -> Vec<(&'static str, String)> {
    let name = |bike: Option<_>| bike.map(|bike| world.bike(bike).name.clone()).unwrap_or_default();
    vec![
        ("kind", body.kind.id().to_owned()),
        ("position", point(body.position)),
        ("velocity", point(body.velocity)),
        ("age", format!("{:.1} s", seconds(world.tick - body.born))),
        ("hull", body.hull().map(|hull| format!("{hull:.0}")).unwrap_or_default()),
        ("owner", name(body.owner)),
        ("attached", name(body.carrier())),
        ("tags", Vec::from_iter(body.matter().tags.iter().map(String::as_str)).join(", ")),
    ]
}

#[derive(Default)]
pub(super) struct EventList {
    /// Each with its tick, the latest last.
    lines: VecDeque<(u64, String)>,
    filter: String,
}

impl EventList {
    /// What a rewind has undone goes.
    pub(super) fn hear(&mut self, game: &Game) {
        for (tick, line) in game.latest_events(true) {
            self.forget_after(tick);
            self.lines.push_back((tick, line));
        }
        self.forget_after(game.world().tick);
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_EVENTS));
    }

    fn forget_after(&mut self, tick: u64) {
        self.lines.truncate(self.lines.partition_point(|(at, _)| *at <= tick));
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.add(
            TextEdit::singleline(&mut self.filter).hint_text("Only those with this text").desired_width(f32::INFINITY),
        );
        let filter = self.filter.trim().to_lowercase();
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for (tick, line) in self.lines.iter().filter(|(_, line)| line.to_lowercase().contains(&filter)) {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(format!("{:>7.2} s", seconds(*tick))).monospace().color(DIM));
                    ui.add(egui::Label::new(RichText::new(printable(line)).monospace()).truncate());
                });
            }
        });
    }
}
