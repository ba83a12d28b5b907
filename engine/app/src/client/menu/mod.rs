//! The menus: pages of rows, which keys, a gamepad and the pointer all work alike.

mod acting;
mod card;
mod cards;
mod fields;
mod lobby;
mod mods;
mod online;
mod options;
mod pages;
mod paint;
mod replays;
mod room;
mod rows;
mod setup;
mod shop;
mod side;
mod tracks;

use pitlane_files::Stored;
use pitlane_script::Game;

use self::fields::Field;
use self::lobby::Lobby;
use self::mods::ModsPage;
pub(crate) use self::room::{RoomView, Wish};
use self::rows::{Act, Row};
pub(crate) use self::rows::{Choice, Page};
pub(crate) use self::shop::Offer;
use self::shop::Shop;
use crate::client::hud::Pen;
use crate::client::input::Device;
use crate::client::preferences::Preferences;
use crate::client::records::Records;
use crate::common::launch::Launch;

/// What a menu shows and changes. The choices for the next race go straight into `launch`.
pub(crate) struct Context<'a> {
    pub(crate) game: &'a Game,
    pub(crate) launch: &'a mut Launch,
    /// What each of the next race's seats is played with, when that has been chosen anew.
    pub(crate) devices: &'a mut Option<Vec<Device>>,
    pub(crate) preferences: &'a mut Stored<Preferences>,
    pub(crate) records: &'a Records,
    /// In an online game.
    pub(crate) room: Option<RoomView<'a>>,
}

pub(crate) struct Menu {
    /// The open pages, each with its selected row. It is never empty.
    pages: Vec<(Page, usize)>,
    /// The first row in view.
    scroll: usize,
    /// The control that is waiting for its new key.
    pub(crate) rebinding: Option<String>,
    /// Why the last thing that was asked for failed.
    pub(crate) complaint: Option<String>,
    /// How it went, if it went well.
    news: Option<String>,
    shop: Shop,
    tracks: tracks::Tracks,
    mods: ModsPage,
    lobby: Lobby,
    replays: replays::List,
    online: online::OnlinePage,
    /// What is being typed into the lobby's chat.
    chat: String,
    /// The text field that is about to get the keyboard.
    focus: Option<Field>,
}

impl Menu {
    pub(crate) fn new(page: Page) -> Self {
        let (tracks, mods, lobby, replays, online, chat, focus) = Default::default();
        Self {
            pages: vec![(page, 0)],
            scroll: 0,
            rebinding: None,
            complaint: None,
            news: None,
            shop: Shop::default(),
            online,
            chat,
            focus,
            tracks,
            mods,
            lobby,
            replays,
        }
    }

    /// Whether the race behind it is only for show.
    pub(crate) fn is_title(&self) -> bool {
        self.pages[0].0 == Page::Title
    }

    /// Whether the pause menu's own page is in view.
    pub(crate) fn is_at_pause(&self) -> bool {
        matches!(self.pages[..], [(Page::Pause | Page::Over, _)])
    }

    /// After the mods have changed.
    pub(crate) fn refresh(&mut self) {
        self.tracks = Default::default();
        self.mods.refresh();
        self.shop.refresh();
    }

    /// Whether anything is being fetched.
    #[cfg(test)]
    pub(crate) fn is_busy(&self) -> bool {
        self.shop.is_busy()
    }

    /// Opens a page that offers to install mods.
    pub(crate) fn offer(&mut self, offer: Offer) {
        self.shop.offer = Some(offer);
        if self.open().0 != Page::Offer {
            self.pages.push((Page::Offer, 0));
        }
    }

    fn open(&mut self) -> &mut (Page, usize) {
        self.pages.last_mut().expect("the first page is never closed")
    }

    pub(crate) fn show(&mut self, ui: &egui::Ui, cx: &mut Context) -> Option<Choice> {
        if let Some(choice) = self.hear_job() {
            return Some(choice);
        }
        let (rows, pen) = (self.rows(cx), Pen::new(ui));
        if self.open().0 == Page::Lobby {
            if self.lobby.paint(&pen, paint::backdrop(&pen, Page::Lobby, 0.6), cx) {
                self.lobby = Lobby::default();
                self.pages.pop();
            }
            return None;
        }
        let clicked = self.paint(&pen, &rows);
        self.show_side(ui, &pen, &rows, cx).or_else(|| self.step(clicked?, cx))
    }
}

/// One step either way round a list of `count`.
fn turned(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count.max(1) as i32) as usize
}

fn on_or_off(on: bool) -> &'static str {
    if on { "On" } else { "Off" }
}
