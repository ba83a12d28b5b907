//! The Online page: hosting a game, and joining one by an invitation, on the local network or again.

use egui::{Rect, Ui};
use pitlane_net::{Browser, Invitation};
use pitlane_sim::MAX_NAME;

use super::fields::{Field, caption, panel};
use super::{Act, Context, Row, Wish};
use crate::client::stored;
use crate::online::keys::{self, Recent};
use crate::online::visit::Call;

#[derive(Default)]
pub(super) struct OnlinePage {
    invitation: String,
    password: String,
    /// While the page is open: what looks for games nearby, if anything can, and the servers that were last joined.
    sources: Option<(Option<Browser>, Vec<Recent>)>,
}

impl OnlinePage {
    /// While another page is open.
    pub(super) fn rest(&mut self) {
        self.sources = None;
    }

    pub(super) fn rows(&mut self, cx: &Context) -> Vec<Row> {
        let has_password = if self.password.is_empty() { "none" } else { "set" };
        let mut rows = vec![
            Row::button("Host a game", "Others join by your invitation, or find you on the local network.", Act::Host),
            Row::button("Join by invitation", "Paste one, or type an address.", Act::Join(None)),
            Row::choice("Your name", cx.preferences.name(), "What the others see.", Act::Type(Field::Name)),
            Row::choice("Password", has_password, "For the game that you host or join.", Act::Type(Field::Password)),
        ];
        let (browser, recent) = self.sources.get_or_insert_with(|| (Browser::new().ok(), keys::recent()));
        for game in browser.iter_mut().flat_map(Browser::games) {
            let about = format!(
                "{}{}",
                game.invitation.address,
                if game.has_password { "  ·  It needs a password." } else { "" }
            );
            rows.push(Row::choice(&game.name, "nearby", &about, Act::Join(Some(game.invitation.clone()))));
        }
        let again =
            |it: &Recent| Some(Row::choice(&it.name, "recent", &it.address, Act::Join(Some(it.address.parse().ok()?))));
        rows.into_iter().chain(recent.iter().filter_map(again)).collect()
    }

    pub(super) fn host(&self, cx: &mut Context) -> Wish {
        stored::save(cx.preferences);
        Wish::Host { password: self.password.clone() }
    }

    /// `None` when there is no invitation yet.
    pub(super) fn call(&self, invitation: Option<Invitation>, cx: &mut Context) -> Result<Option<Call>, String> {
        stored::save(cx.preferences);
        let typed = || Some(self.invitation.trim()).filter(|text| !text.is_empty()).map(str::parse);
        let call =
            |invitation| Call { invitation, name: cx.preferences.name().to_owned(), password: self.password.clone() };
        Ok(invitation.map(Ok).or_else(typed).transpose()?.map(call))
    }

    /// Returns whether Enter was pressed on an invitation.
    pub(super) fn details(&mut self, ui: &Ui, room: Rect, focus: Option<Field>, cx: &mut Context) -> bool {
        panel(ui, room, |ui| {
            caption(ui, "Your name");
            if Field::Name.show(ui, &mut cx.preferences.name, "Player", MAX_NAME, focus) {
                stored::save(cx.preferences);
            }
            caption(ui, "Invitation or address");
            let joins = Field::Invitation.show(ui, &mut self.invitation, "pitlane://…", 400, focus);
            caption(ui, "Password");
            Field::Password.show(ui, &mut self.password, "none", 200, focus);
            caption(
                ui,
                "Games on the local network appear in the list by themselves. A host behind a router forwards UDP port 47800.",
            );
            joins
        })
    }
}
