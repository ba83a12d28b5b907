//! What keys, buttons and clicks do in a menu.

use pitlane_sim::Seat;
use winit::keyboard::KeyCode;

use super::fields::Field;
use super::lobby::Lobby;
use super::mods::Tweak;
use super::shop::{Deed, Done};
use super::{Act, Choice, Context, Menu, Page, Wish, setup, turned};
use crate::client::input::{Button, Nav, Signal, Source, Switch};
use crate::client::stored;

/// How many rows left and right move in a long list.
const LEAP: usize = 10;

impl Menu {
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

    pub(super) fn step(&mut self, nav: Nav, cx: &mut Context) -> Option<Choice> {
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

    pub(super) fn act(&mut self, act: &Act, step: i32, cx: &mut Context) -> Option<Choice> {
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
    pub(super) fn hear_job(&mut self) -> Option<Choice> {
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
}

pub(super) fn introduce(cx: &mut Context) -> Option<Choice> {
    let mode = setup::introduction(cx)?;
    setup::take_mode(cx.launch, &mode);
    (cx.launch.seats, cx.launch.recorded) = (Seat::party(1), None);
    Some(Choice::Start)
}
