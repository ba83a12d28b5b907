//! The panel beside the rows, which tells more of the selected one.

use super::acting::introduce;
use super::{Act, Choice, Context, Menu, Page, Row, Wish, card, cards, paint, room, setup, tracks};
use crate::client::hud::Pen;

impl Menu {
    pub(super) fn show_side(&mut self, ui: &egui::Ui, pen: &Pen, rows: &[Row], cx: &mut Context) -> Option<Choice> {
        let (side, (page, selected)) = (paint::side_panel(pen), *self.open());
        match page {
            Page::Title
                if let Some(mode) = setup::introduction(cx)
                    && cards::invitation(pen, side, &mode) =>
            {
                return introduce(cx);
            }
            Page::Items if let Act::Item(index) = rows[selected].act => {
                cards::item(pen, side, &cx.game.world().catalog.items[index]);
            }
            Page::Race | Page::Settings
                if let Act::Setting(id) = &rows[selected].act
                    && let Some(class) = setup::class_of(cx, id) =>
            {
                cards::bike(pen, side, cx, &class);
            }
            Page::Race if setup::has_card(cx, matches!(rows[selected].act, Act::Mode)) => {
                cards::mode(pen, side, cx, &tracks::mode(cx));
            }
            Page::Race | Page::Tracks => {
                let (offered, chosen) = self.tracks.on_offer(cx);
                let shown = offered.get(if page == Page::Race { chosen } else { selected });
                shown.into_iter().for_each(|entry| card::show(pen, side, cx, entry));
            }
            Page::Mods | Page::Mod => {
                let id = if let Act::Mod(id) = &rows[selected].act { id } else { &self.mods.open };
                let id = if page == Page::Mods && !matches!(rows[selected].act, Act::Mod(_)) {
                    String::new()
                } else {
                    id.clone()
                };
                let stock = self.shop.stock(&cx.launch.selection);
                self.mods.details(ui, side, &id, stock, cx);
            }
            Page::Browse | Page::Sources | Page::Updates | Page::Sets | Page::Files | Page::Offer => {
                if let Some(deed) = self.shop.details(ui, side, page, &rows[selected].act, self.focus.take(), cx) {
                    return self.act(&Act::Shop(deed), 1, cx);
                }
            }
            Page::Online if self.online.details(ui, side, self.focus.take(), cx) => {
                return self.act(&Act::Join(None), 1, cx);
            }
            Page::Room | Page::RaceOnline | Page::People => {
                let said =
                    cx.room.as_ref().and_then(|view| room::details(ui, side, view, &mut self.chat, self.focus.take()));
                if let Some(line) = said {
                    return Some(Choice::Online(Wish::Say(line)));
                }
            }
            _ => {}
        }
        None
    }
}
