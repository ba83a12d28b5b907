//! The menus: pages of rows, which keys, a gamepad and the pointer all work alike.

mod card;
mod cards;
mod fields;
mod lobby;
mod mods;
mod online;
mod options;
mod paint;
mod replays;
mod room;
mod rows;
mod setup;
mod shop;
mod tracks;

use pitlane_files::Stored;
use pitlane_script::Game;
use pitlane_sim::{Catalog, Seat};
use winit::keyboard::KeyCode;

use self::fields::Field;
use self::lobby::Lobby;
use self::mods::{ModsPage, Tweak};
pub(crate) use self::room::{RoomView, Wish};
use self::rows::{Act, Row};
pub(crate) use self::rows::{Choice, Page};
pub(crate) use self::shop::Offer;
use self::shop::{Deed, Done, Shop};
use crate::client::hud::Pen;
use crate::client::input::{Button, Device, Nav, RIGHT_HALF, Signal, Source, Switch};
use crate::client::preferences::Preferences;
use crate::client::records::Records;
use crate::client::stored;
use crate::common::launch::Launch;

/// How many rows left and right move in a long list.
const LEAP: usize = 10;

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

    fn rows(&mut self, cx: &Context) -> Vec<Row> {
        let (choose, open) = (
            |label, about, choice| Row::button(label, about, Act::Choose(choice)),
            |label, about, page| Row::button(label, about, Act::Open(page)),
        );
        let split = open("Split screen", "Two to four people, on gamepads or half a keyboard each.", Page::Lobby);
        let common = [
            open("Mods", "Switch mods on and off, and install more.", Page::Mods),
            open("Options", "Controls, sound, graphics and help with driving.", Page::Options),
            choose("Track editor", "Make a track of your own, or change the one that you chose.", Choice::Edit),
        ];
        let back = vec![Row::button("Back", "", Act::Back)];
        let (first, last) = match self.open().0 {
            Page::Title => {
                let first = [
                    Row::button("Race", "Choose a mode, a track and a bike.", Act::Alone),
                    split,
                    open("Online", "Host a game, or join one. Nobody has to install the host's mods.", Page::Online),
                    open("Replays", "Watch an earlier race, from any bike.", Page::Replays),
                ];
                (first.into_iter().chain(common).collect(), vec![choose("Quit", "", Choice::Quit)])
            }
            Page::Pause | Page::Over => {
                let first = [
                    choose("Resume", "", Choice::Resume),
                    choose("Restart", "", Choice::Start),
                    choose(
                        "Rewind",
                        "Scrub back through the race, and take over from any point. F6 does it too.",
                        Choice::Rewind,
                    ),
                    open("New race", "Choose a mode, a track and a bike.", Page::Race),
                    split,
                ];
                (
                    first.into_iter().chain(common).collect(),
                    vec![choose("Title", "", Choice::Title), choose("Quit", "", Choice::Quit)],
                )
            }
            Page::Race => (setup::rows(cx, &mut self.tracks), back),
            Page::Settings => (setup::settings(cx, false), back),
            Page::Items => (setup::items(cx), back),
            Page::Pad => (options::pad(cx, self.rebinding.as_deref()), back),
            Page::Tracks => (self.tracks.rows(cx), back),
            Page::Lobby => (Vec::new(), back),
            Page::Online => (self.online.rows(cx), back),
            Page::Room => (cx.room.as_ref().map(room::lobby_rows).unwrap_or_default(), vec![room::leave()]),
            Page::RaceOnline => (cx.room.as_ref().map(room::race_rows).unwrap_or_default(), vec![room::leave()]),
            Page::People => (cx.room.as_ref().map(room::people_rows).unwrap_or_default(), back),
            Page::Replays => (self.replays.rows(cx), back),
            Page::RightKeys => (options::right_keys(cx, self.rebinding.as_deref()), back),
            Page::Options => (options::rows(cx.preferences), back),
            Page::Keys => (options::keys(cx, self.rebinding.as_deref()), back),
            Page::Mods => {
                ([self.shop.entrances(&cx.launch.selection), self.mods.rows(&cx.launch.selection)].concat(), back)
            }
            Page::Mod => (self.mods.own_rows(cx, self.shop.stock(&cx.launch.selection)), back),
            Page::Offer => (self.shop.rows(Page::Offer, cx), vec![Row::button("No, thanks", "", Act::Back)]),
            page @ (Page::Browse | Page::Sources | Page::Updates | Page::Sets | Page::Files) => {
                (self.shop.rows(page, cx), back)
            }
        };
        // Files may have come or gone by the next time that they are shown.
        if !matches!(self.open().0, Page::Race | Page::Tracks) {
            self.tracks = Default::default();
        }
        if self.open().0 != Page::Online {
            self.online.rest();
        }
        let rows: Vec<Row> = first.into_iter().chain(last).collect();
        self.open().1 = self.open().1.min(rows.len() - 1);
        rows
    }

    /// Takes what a key or a gamepad has reported; `nav` is what that means where all devices work the menu together.
    pub(crate) fn signal(
        &mut self,
        source: Source,
        signal: Signal,
        nav: Option<Nav>,
        cx: &mut Context,
    ) -> Option<Choice> {
        let is_invited = matches!(signal.pressed(), Some(Switch::Key(KeyCode::KeyT) | Switch::Button(Button::North)));
        if self.open().0 == Page::Title && is_invited {
            return introduce(cx);
        } else if self.open().0 != Page::Lobby {
            return self.step(nav?, cx);
        } else if self.lobby.signal(source, signal, cx) == Some(Nav::Back) {
            self.lobby = Lobby::default();
            self.pages.pop();
        } else if self.lobby.send_off(cx) {
            self.pages.push((Page::Race, 0));
        }
        None
    }

    /// Chooses the track after the one that has been raced.
    pub(crate) fn next_track(&mut self, cx: &mut Context) -> Option<Choice> {
        self.act(&Act::Track, 1, cx)
    }

    fn step(&mut self, nav: Nav, cx: &mut Context) -> Option<Choice> {
        let (rows, selected) = (self.rows(cx), self.open().1);
        let (row, leaps) = (&rows[selected], matches!(self.open().0, Page::Tracks | Page::Browse | Page::Files));
        self.news = None;
        match nav {
            Nav::Up => self.open().1 = turned(selected, -1, rows.len()),
            Nav::Down => self.open().1 = turned(selected, 1, rows.len()),
            Nav::Left if leaps => self.open().1 = selected.saturating_sub(LEAP),
            Nav::Right if leaps => self.open().1 = (selected + LEAP).min(rows.len() - 1),
            Nav::Accept if matches!(row.act, Act::Track) => self.pages.push((Page::Tracks, self.tracks.on_offer(cx).1)),
            Nav::Accept if let Act::Mod(id) = &row.act => {
                self.mods.open = id.clone();
                self.pages.push((Page::Mod, 0));
            }
            Nav::Left | Nav::Right if !row.steps() => {}
            Nav::Left => return self.act(&row.act, -1, cx),
            Nav::Right | Nav::Accept => return self.act(&row.act, 1, cx),
            Nav::Back => return self.act(&Act::Back, 1, cx),
        }
        None
    }

    fn act(&mut self, act: &Act, step: i32, cx: &mut Context) -> Option<Choice> {
        self.complaint = None;
        match act {
            Act::Choose(choice) => return Some(choice.clone()),
            Act::Open(page) => self.pages.push((*page, 0)),
            Act::Alone => {
                cx.launch.seats = Seat::party(1);
                self.pages.push((Page::Race, 0));
            }
            Act::Type(field) => self.focus = Some(*field),
            Act::Join(invitation) => match self.online.call(invitation.clone(), cx) {
                Ok(Some(call)) => return Some(Choice::Online(Wish::Join(call))),
                Ok(None) => self.focus = Some(Field::Invitation),
                Err(message) => self.complaint = Some(message),
            },
            Act::Host => return Some(Choice::Online(self.online.host(cx))),
            Act::Pick(pick) => return Some(Choice::Online(Wish::Choose(pick.step(cx.room.as_ref()?, step)))),
            Act::Back if self.shop.cancel() => {}
            Act::Back if self.pages.len() > 1 => _ = self.pages.pop(),
            Act::Back => return (!self.is_title()).then_some(Choice::Resume),
            Act::Mode => setup::step_mode(cx, step),
            Act::Track => self.tracks.step(cx, step),
            Act::Laps => setup::step_laps(cx, step),
            Act::Field => setup::step_field(cx, step),
            Act::Item(_) => {}
            Act::ResetButtons => cx.preferences.buttons.clear(),
            Act::TakeTrack(index) => match self.tracks.take(cx, *index) {
                Ok(()) => _ = self.pages.pop(),
                Err(message) => self.complaint = Some(message),
            },
            Act::Setting(id) => setup::step_setting(cx, id, step),
            Act::Preference(preference) => preference.step(cx.preferences, step),
            Act::Rebind(id) => self.rebinding = Some(id.clone()),
            Act::ResetKeys => cx.preferences.keys.clear(),
            Act::Mod(id) => self.tweak(id, Tweak::Switch, cx),
            Act::Tweak(tweak) => self.tweak(&self.mods.open.clone(), *tweak, cx),
            Act::Offer(offer) => self.offer(offer.clone()),
            Act::Shop(deed) => match self.shop.act(deed, &cx.launch.selection) {
                Ok(Done::Well(_)) if matches!(deed, Deed::Enter(_)) => self.open().1 = 0,
                Ok(Done::Well(news)) => self.news = Some(news).filter(|news| !news.is_empty()),
                Ok(Done::Wants(field)) => self.focus = Some(field),
                Ok(Done::File(path)) => return Some(Choice::Install(path)),
                Err(message) => self.complaint = Some(message),
            },
        }
        if matches!(self.open().0, Page::Race | Page::Settings) {
            cx.launch.recorded = None;
        }
        if matches!(act, Act::Preference(_) | Act::ResetKeys | Act::ResetButtons) {
            stored::save(cx.preferences);
        }
        let is_new =
            matches!(act, Act::Mode | Act::Track | Act::TakeTrack(_) | Act::Laps | Act::Field | Act::Setting(_));
        (is_new && self.complaint.is_none()).then_some(Choice::Preview)
    }

    fn tweak(&mut self, id: &str, tweak: Tweak, cx: &Context) {
        let selection = &cx.launch.selection;
        match self.mods.tweak(selection, id, tweak, self.shop.stock(selection)) {
            Ok(has_gone) => _ = has_gone.then(|| self.pages.pop()),
            Err(message) => self.complaint = Some(message),
        }
        self.shop.refresh();
    }

    /// Says how a job has gone. An offer that was taken closes, and may have something follow it.
    fn hear_job(&mut self) -> Option<Choice> {
        let (deed, outcome) = self.shop.finished()?;
        let is_offer_done = deed == Deed::TakeOffer && outcome.is_ok() && self.open().0 == Page::Offer;
        (self.complaint, self.news) = (outcome.clone().err().map(|why| why.replace('`', "")), outcome.ok());
        self.refresh();
        if !is_offer_done {
            return None;
        }
        let is_alone = self.pages.len() == 1;
        self.pages.truncate(self.pages.len().max(2) - 1);
        self.shop.offer.take()?.then.or(is_alone.then_some(Choice::Resume))
    }

    /// Gives the control that is waiting the key that was pressed. Going back leaves it as it is.
    pub(crate) fn rebind(&mut self, switch: Switch, catalog: &Catalog, preferences: &mut Stored<Preferences>) {
        let Some(id) = self.rebinding.take() else { return };
        match (id.strip_prefix(options::PAD), switch) {
            (Some(id), Switch::Button(button)) if button != Button::Start => {
                preferences.rebind_button(catalog, id, button);
                return stored::save(preferences);
            }
            (None, _) if switch.nav() != Some(Nav::Back) => {}
            _ => return,
        }
        match switch.name().filter(|_| matches!(switch, Switch::Key(_))) {
            Some(key) => {
                match id.strip_prefix(RIGHT_HALF) {
                    Some(id) => self.complaint = options::rebind_right(catalog, preferences, id, &key).err(),
                    None => preferences.rebind(catalog, &id, &key),
                }
                stored::save(preferences);
            }
            None => {
                self.complaint =
                    Some("The arrows, Enter, the function keys and the gamepad keep their meanings.".into())
            }
        }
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
        let (side, (page, selected)) = (paint::side_panel(&pen), *self.open());
        match page {
            Page::Title
                if let Some(mode) = setup::introduction(cx)
                    && cards::invitation(&pen, side, &mode) =>
            {
                return introduce(cx);
            }
            Page::Items if let Act::Item(index) = rows[selected].act => {
                cards::item(&pen, side, &cx.game.world().catalog.items[index]);
            }
            Page::Race | Page::Settings
                if let Act::Setting(id) = &rows[selected].act
                    && let Some(class) = setup::class_of(cx, id) =>
            {
                cards::bike(&pen, side, cx, &class);
            }
            Page::Race if setup::has_card(cx, matches!(rows[selected].act, Act::Mode)) => {
                cards::mode(&pen, side, cx, &tracks::mode(cx));
            }
            Page::Race | Page::Tracks => {
                let (offered, chosen) = self.tracks.on_offer(cx);
                let shown = offered.get(if page == Page::Race { chosen } else { selected });
                shown.into_iter().for_each(|entry| card::show(&pen, side, cx, entry));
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
        self.step(clicked?, cx)
    }
}

fn introduce(cx: &mut Context) -> Option<Choice> {
    let mode = setup::introduction(cx)?;
    setup::take_mode(cx.launch, &mode);
    (cx.launch.seats, cx.launch.recorded) = (Seat::party(1), None);
    Some(Choice::Start)
}

/// One step either way round a list of `count`.
fn turned(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count.max(1) as i32) as usize
}

fn on_or_off(on: bool) -> &'static str {
    if on { "On" } else { "Off" }
}
