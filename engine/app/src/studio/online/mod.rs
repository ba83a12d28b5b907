//! The window in an online game: connecting, the lobby, the race, and the host's tools. The title's race runs on behind
//! whatever has no race of its own to show.

mod chat;
mod keys;

use std::collections::BTreeMap;
use std::thread::JoinHandle;

use pitlane_net::{Conditions, Connection, Progress};
use pitlane_render::Viewport;
use pitlane_script::{Mod, Report, Session};

use self::chat::Chat;
use super::devtools::{Clock, DevTools};
use super::review::Review;
use super::workbench::Workbench;
use crate::client::hud::{self, Pen};
use crate::client::input::Controls;
use crate::client::menu::{Choice, Context, Menu, Page, RoomView};
use crate::client::play::Play;
use crate::client::remote::{Person, RemoteView, notices};
use crate::client::screen::{Frame, Landscape};
use crate::client::sound::Audio;
use crate::common::terminal::{self, Outcome};
use crate::online::orders::{Order, Reply, Terms};
use crate::online::visit::{Call, Visit};

pub(crate) struct Online {
    /// Until the server has answered.
    dialling: Option<(Call, JoinHandle<Result<Connection, String>>)>,
    visit: Option<Visit>,
    view: Option<RemoteView>,
    controls: Controls,
    /// In the lobby there always is one.
    menu: Option<Menu>,
    chat: Chat,
    tools: DevTools,
    /// The host's look back, on a copy of the race.
    review: Option<(Review, Session)>,
    /// Those of a host's server, which also knows of a save that did not load.
    errors: Vec<Report>,
    /// Whether the host has come to race at once, and has not yet.
    is_eager: bool,
    /// Whether the server has been asked to stand still, and whether it was racing in the last frame.
    has_paused: bool,
    was_racing: Option<bool>,
    is_typing: bool,
    /// The mods that somebody else's server has run, by id, and the race and the second in which they were last noted.
    theirs: (BTreeMap<String, Mod>, Option<(u32, u64)>),
    /// Once it is over: why, unless the player has simply left.
    pub(super) ending: Option<Option<String>>,
}

impl Online {
    pub(crate) fn join(call: Call) -> Self {
        let dialled = call.clone();
        Self { dialling: Some((call, std::thread::spawn(move || dialled.dial()))), ..Self::empty() }
    }

    pub(crate) fn host(terms: Terms, name: &str, conditions: Conditions, is_eager: bool) -> Outcome<Self> {
        Ok(Self { visit: Some(Visit::host(terms, name, conditions)?), is_eager, ..Self::empty() })
    }

    fn empty() -> Self {
        let (dialling, visit, view, controls, menu, chat, tools, review, errors) = Default::default();
        let (is_eager, has_paused, was_racing, is_typing, theirs, ending) = Default::default();
        Self {
            dialling,
            visit,
            view,
            controls,
            menu,
            chat,
            tools,
            review,
            errors,
            is_eager,
            has_paused,
            was_racing,
            is_typing,
            theirs,
            ending,
        }
    }

    pub(super) fn frame(
        &mut self,
        bench: &mut Workbench,
        egui: &egui::Context,
        input: egui::RawInput,
        mut audio: Option<&mut Audio>,
    ) -> Frame {
        let elapsed = bench.play.clock.start_frame();
        self.pick_up();
        self.advance(&mut bench.play, elapsed, audio.as_deref_mut());
        if let Some(audio) = audio {
            let heard =
                self.view.as_ref().filter(|_| !self.is_paused()).map(|view| (&view.world, [view.spectator.listener()]));
            audio.volume = bench.play.preferences.volume;
            audio.play_music(self.view.as_ref().map(|view| &view.world), bench.play.preferences.music);
            audio.hum(heard.as_ref().map(|(world, listeners)| (*world, &listeners[..])));
        }
        let ui = egui.run_ui(input, |ui| self.ui(ui, &mut bench.play));
        let blend = self.visit.as_ref().and_then(|visit| visit.client.race()).map_or(1.0, |race| race.blend());
        let (views, landscape) = match (&self.view, &self.review) {
            (Some(view), Some((review, session))) => {
                let scene = view.spectator.scene(&session.world(), review.blend(), Viewport::WHOLE);
                (vec![(scene, Viewport::WHOLE)], Landscape::of(&session.world()))
            }
            (Some(view), None) => (vec![view.scene(blend)], Landscape::of(&view.world)),
            (None, _) => {
                bench.idle(elapsed);
                (bench.views(), Landscape::of(&bench.play.race.session.world()))
            }
        };
        Frame { ui, views, landscape, title: "Pitlane".into() }
    }

    /// The hardest knock since the last call, for a player with a gamepad.
    pub(super) fn take_jolt(&mut self) -> Option<f32> {
        self.view.as_mut().map(|view| std::mem::take(&mut view.spectator.jolt)).filter(|_| self.controls.is_on_pad)
    }

    pub(super) fn into_mods(self) -> Vec<Mod> {
        self.theirs.0.into_values().collect()
    }

    fn pick_up(&mut self) {
        if let Some((call, thread)) = self.dialling.take_if(|(_, thread)| thread.is_finished()) {
            match thread.join().unwrap_or_else(|_| Err("connecting has failed".into())) {
                Ok(connection) => self.visit = Some(Visit::new(&call, connection, false)),
                Err(reason) => self.ending = Some(Some(reason)),
            }
        }
    }

    fn is_paused(&self) -> bool {
        self.visit.as_ref().and_then(|visit| visit.client.race()).is_some_and(|race| race.is_paused())
    }

    fn advance(&mut self, play: &mut Play, elapsed: f64, mut audio: Option<&mut Audio>) {
        let Some(visit) = &mut self.visit else { return };
        if let Some(((review, session), view)) = self.review.as_mut().zip(self.view.as_mut()) {
            let events = review.advance(elapsed, &self.controls, session, &mut view.spectator);
            audio
                .take()
                .into_iter()
                .for_each(|audio| audio.play(&session.world(), &events, &[view.spectator.listener()]));
        }
        let (view, controls) = (self.view.as_mut().filter(|_| self.review.is_none()), &mut self.controls);
        let controls = (self.menu.is_none() && self.review.is_none() && !self.is_typing).then_some(controls);
        for reply in
            visit.step(&mut Person { view, controls, preferences: &play.preferences, laps: &mut play.laps, audio })
        {
            match reply {
                Reply::Console(outcome) => self.tools.console.answer(outcome),
                Reply::Errors(errors) => self.errors = errors,
                Reply::News(news) => play.toast.say(news),
                Reply::Packet(..) => {}
            }
        }
        let (notices, remarks, client) = (visit.client.take_notices(), visit.client.take_chat(), &visit.client);
        self.tools.console.hear(&notices);
        self.tools.clock = if visit.is_host() { Clock::OwnServer } else { Clock::OtherServer };
        // A host's server has told the terminal already.
        if !visit.is_host() {
            terminal::notices(&notices);
        }
        self.chat.hear(remarks, !visit.is_host());
        self.ending = self.ending.take().or(visit.last_words().map(Some));

        if let Some((race, session)) = client.race().and_then(|race| Some((race, race.confirmed()?))) {
            let (mods, now) = (&mut self.theirs.0, (race.number(), session.now() / pitlane_sim::ticks(1.0)));
            if !visit.is_host() && self.theirs.1.replace(now) != Some(now) {
                mods.extend(session.scripts().mods().map(|source| (source.id().to_owned(), source.clone())));
            }
        }

        let is_racing = client.room().map(|room| room.is_racing);
        RemoteView::follow(&mut self.view, client.race().filter(|_| is_racing == Some(true)), &play.laps);
        self.tools.console.me = self.tools.console.me.or(client.race().and_then(|race| race.bike()));
        if std::mem::replace(&mut self.was_racing, is_racing) != is_racing {
            self.menu = (is_racing == Some(false)).then(|| Menu::new(Page::Room));
            (self.review, self.tools.paused, self.tools.console.me) = (None, false, None);
            self.chat.close();
        }
        let wants_pause = self.tools.paused || self.review.is_some();
        if std::mem::replace(&mut self.has_paused, wants_pause) != wants_pause {
            visit.order(Order::Pause(wants_pause));
        }
        if let Some((room, me)) = client.room().zip(client.me()).filter(|(_, me)| self.is_eager && me.is_loaded) {
            let (mut choices, waits) = (me.choices.clone(), room.quorum.is_some());
            (choices.is_ready, self.is_eager) = (true, false);
            if waits { visit.client.choose(choices) } else { visit.order(Order::Start) }
        }
    }

    /// What it is waiting for, while there is neither a lobby nor a race to show.
    fn waiting(&self) -> Option<Progress> {
        let progress = self.visit.as_ref().map_or(Progress::Connecting, |visit| visit.client.progress());
        let is_blocked = matches!(progress, Progress::Asking(_) | Progress::Connecting);
        let has_nothing =
            self.view.is_none() && (self.was_racing == Some(true) || matches!(progress, Progress::Downloading(_, 1..)));
        (is_blocked || has_nothing || self.is_eager).then_some(progress)
    }

    fn use_menu(
        &mut self,
        play: &mut Play,
        work: impl FnOnce(&mut Menu, &mut Context) -> Option<Choice>,
    ) -> Option<Choice> {
        let (is_paused, visit) = (self.tools.paused, self.visit.as_ref()?);
        let (room, me, invitation) = (visit.client.room()?, visit.client.me()?, visit.invitation.as_ref());
        let view = RoomView { room, me, invitation, is_host: visit.is_host(), is_paused, chat: self.chat.all() };
        work(self.menu.as_mut()?, &mut play.context(Some(view)))
    }

    fn ui(&mut self, ui: &mut egui::Ui, play: &mut Play) {
        if let Some(progress) = self.waiting() {
            let name = self.visit.as_ref().and_then(|visit| Some(&visit.client.room()?.name));
            let place =
                name.or(self.dialling.as_ref().map(|(call, _)| &call.invitation.address)).map_or("", String::as_str);
            let mods = self.visit.as_ref().map(|visit| visit.client.missing_mods()).unwrap_or_default();
            let answer = notices::waiting(&Pen::new(ui), place, &mods, progress);
            answer.into_iter().for_each(|goes_on| self.answer(goes_on));
        } else if self.menu.is_some() {
            let choice = self.use_menu(play, |menu, cx| menu.show(ui, cx));
            choice.into_iter().for_each(|choice| self.choose(choice, play));
        } else if let Some(((review, session), view)) = self.review.as_ref().zip(self.view.as_mut()) {
            let ask = review.show_with_hud(ui, session, &mut view.spectator, &play.preferences);
            ask.into_iter().for_each(|ask| self.ask(ask, play));
        } else {
            self.show_race(ui, play);
        }
        self.show_tools(ui);
        self.chat.copied.take().into_iter().for_each(|text| ui.ctx().copy_text(text));
        self.is_typing = ui.ctx().text_edit_focused();
        play.toast.show(ui);
    }

    fn show_race(&mut self, ui: &egui::Ui, play: &Play) {
        let Some((view, visit)) = self.view.as_mut().zip(self.visit.as_mut()) else { return };
        let (pen, Some(race)) = (Pen::new(ui), visit.client.race()) else { return };
        view.show(ui, race, &mut self.controls, &play.preferences);
        notices::connection(&pen, visit.client.round_trip(), visit.client.silence(visit.now()));
        if race.is_paused() && !visit.is_host() {
            notices::paused(&pen);
        }
        self.chat.show(ui).into_iter().for_each(|line| visit.client.say(&line));
    }

    fn show_tools(&mut self, ui: &egui::Ui) {
        let Some(visit) = &self.visit else { return };
        let race = visit.client.race().filter(|_| self.view.is_some());
        let mut errors = self.errors.clone();
        let is_new = |error: &Report| !visit.is_host() || error.is_of_drawing();
        errors.extend(race.iter().flat_map(|race| race.open_errors()).filter(is_new));
        hud::errors_with_advice(
            &Pen::new(ui),
            &errors,
            if visit.is_host() { hud::MEND_IT } else { "The host can mend this; the race goes on." },
        );
        race.and_then(|race| race.confirmed()).into_iter().for_each(|confirmed| self.tools.hear_events(confirmed));
        let view = self.view.as_ref().filter(|_| self.menu.is_none() && self.review.is_none());
        if let Some(((race, prediction), view)) = race.and_then(|race| Some((race, race.prediction()?))).zip(view) {
            // This keeps the AI's aims known.
            prediction.game().latest_events(true);
            self.tools.look_into(
                ui,
                prediction.game(),
                &[(view.spectator.camera(race.blend()), Viewport::WHOLE)],
                race.blend(),
            );
        }
        let line = race.and_then(|race| self.tools.show(ui, race.prediction()?.game()));
        match line {
            Some(line) if visit.is_host() => {
                visit.order(Order::Console { me: line.me, mod_id: line.mod_id, line: line.text })
            }
            Some(_) => self.tools.console.answer(Err("online, only the host can run a line".into())),
            None => {}
        }
    }
}
