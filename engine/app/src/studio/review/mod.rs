//! Looking back at a race or a replay: seeking, speeds, cameras, and the loop that shows an edit.

mod flight;
mod timeline;

use pitlane_render::{Scene, View};
use pitlane_script::{Session, Trace};
use pitlane_sim::{BikeId, Color, Event, seconds, ticks};
use winit::keyboard::KeyCode;

use crate::client::input::{Button, Controls, Switch};
use crate::client::spectator::Spectator;

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const USUAL_SPEED: usize = 3;
/// In ticks.
const LOOP: u64 = 300;
const LONGEST_LOOP: u64 = 1800;
/// A key that has been held for this many seconds scrubs, at this many times real time.
const SCRUB: (f64, f64) = (0.35, 6.0);
const BEFORE: Color = Color([255, 150, 40]);
const AFTER: Color = Color([60, 255, 140]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ask {
    PlayOrPause,
    /// By this many ticks.
    Move(i64),
    Seek(u64),
    Speed(isize),
    Camera,
    /// Follows the next bike.
    Bike,
    Follow(BikeId),
    Loop,
    /// Starts the loop this many ticks earlier.
    Stretch(i64),
    TakeOver,
    Leave,
}

impl Ask {
    pub(crate) fn of(switch: Switch) -> Option<Self> {
        use KeyCode::*;
        Some(match switch {
            Switch::Key(Space) | Switch::Button(Button::South) => Self::PlayOrPause,
            Switch::Key(ArrowLeft) | Switch::Button(Button::DPadLeft) => Self::Move(-60),
            Switch::Key(ArrowRight) | Switch::Button(Button::DPadRight) => Self::Move(60),
            Switch::Key(Comma) => Self::Move(-1),
            Switch::Key(Period) => Self::Move(1),
            Switch::Key(Home) => Self::Seek(0),
            Switch::Key(End) => Self::Seek(u64::MAX),
            Switch::Key(ArrowUp) | Switch::Button(Button::DPadUp) => Self::Speed(1),
            Switch::Key(ArrowDown) | Switch::Button(Button::DPadDown) => Self::Speed(-1),
            Switch::Key(KeyC) | Switch::Button(Button::LeftBumper) => Self::Camera,
            Switch::Key(KeyB) | Switch::Button(Button::RightBumper) => Self::Bike,
            Switch::Key(KeyL | F7) | Switch::Button(Button::West) => Self::Loop,
            Switch::Key(BracketLeft) => Self::Stretch(60),
            Switch::Key(BracketRight) => Self::Stretch(-60),
            Switch::Key(Enter | NumpadEnter) | Switch::Button(Button::North) => Self::TakeOver,
            Switch::Key(Escape | F6) | Switch::Button(Button::East | Button::Start) => Self::Leave,
            Switch::Key(_) => Self::Follow(BikeId(switch.name()?.parse().ok().filter(|digit| *digit > 0)?)),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Chase,
    Side,
    Free,
}

pub(crate) struct Review {
    /// There is no race to go back to.
    pub(crate) is_replay: bool,
    pub(crate) playing: bool,
    /// Why a replay cannot be trusted.
    pub(crate) warning: Option<String>,
    speed: usize,
    lens: Lens,
    /// Seconds that the ticks lag behind the clock.
    owed: f64,
    /// Seconds that a key to scrub with has been held.
    held: f64,
    /// The tick that the spectator last saw.
    shown: Option<u64>,
}

impl Review {
    pub(crate) fn new(session: &mut Session, is_replay: bool) -> Self {
        session.review();
        let (playing, warning, shown) = (false, None, Some(session.now()));
        Self { is_replay, playing, warning, speed: USUAL_SPEED, lens: Lens::Chase, owed: 0.0, held: 0.0, shown }
    }

    /// Taking over and leaving are for the caller.
    pub(crate) fn act(&mut self, ask: Ask, session: &mut Session, spectator: &mut Spectator) {
        let (now, (first, last)) = (session.now(), span(session));
        match ask {
            Ask::PlayOrPause => {
                self.playing ^= true;
                if self.playing && now >= last {
                    session.seek(first);
                }
            }
            Ask::Move(ticks) => {
                self.playing &= ticks.abs() > 1;
                session.seek(now.saturating_add_signed(ticks).clamp(first, last));
            }
            Ask::Seek(tick) => session.seek(tick.clamp(first, last)),
            Ask::Speed(step) => self.speed = self.speed.saturating_add_signed(step).min(SPEEDS.len() - 1),
            Ask::Camera => {
                let next = match self.lens {
                    Lens::Chase => Lens::Side,
                    Lens::Side => Lens::Free,
                    Lens::Free => Lens::Chase,
                };
                self.look_through(next, spectator);
            }
            Ask::Bike => self.follow(spectator.next_rider(&session.world()), spectator),
            Ask::Follow(bike) if bike.index() < session.world().bikes.len() => self.follow(bike, spectator),
            Ask::Loop if session.rehearsal().is_some() => {
                session.end_rehearsal();
                self.playing = false;
            }
            Ask::Loop => {
                session.rehearse(now.saturating_sub(LOOP)..=now.max(LOOP));
                self.playing = true;
                if self.lens == Lens::Chase {
                    self.look_through(Lens::Side, spectator);
                }
            }
            Ask::Stretch(ticks) if session.rehearsal().is_some() => {
                let length = (last - first).saturating_add_signed(ticks).clamp(60, LONGEST_LOOP);
                session.rehearse(last.saturating_sub(length)..=last);
            }
            Ask::Follow(_) | Ask::Stretch(_) | Ask::TakeOver | Ask::Leave => {}
        }
        self.catch_up(session, spectator);
    }

    fn follow(&mut self, bike: BikeId, spectator: &mut Spectator) {
        (spectator.rider, self.shown) = (bike, None);
        if self.lens == Lens::Free {
            self.look_through(Lens::Chase, spectator);
        }
    }

    fn look_through(&mut self, lens: Lens, spectator: &mut Spectator) {
        spectator.free = (lens == Lens::Free).then(|| spectator.camera(1.0));
        (self.lens, self.shown) = (lens, None);
    }

    /// Cuts the view when the race has jumped.
    fn catch_up(&mut self, session: &Session, spectator: &mut Spectator) {
        if self.shown.replace(session.now()) != Some(session.now()) {
            spectator.cut(&session.world(), if self.lens == Lens::Side { View::Side } else { View::Ahead });
        }
    }

    /// Runs the ticks that are due after `elapsed` real seconds, and returns their events.
    pub(crate) fn advance(
        &mut self,
        elapsed: f64,
        controls: &Controls,
        session: &mut Session,
        spectator: &mut Spectator,
    ) -> Vec<Event> {
        let is_held =
            |key, button| f64::from(controls.is_held(Switch::Key(key)) || controls.is_held(Switch::Button(button)));
        let way = is_held(KeyCode::ArrowRight, Button::DPadRight) - is_held(KeyCode::ArrowLeft, Button::DPadLeft);
        self.held = if way == 0.0 { 0.0 } else { self.held + elapsed };
        if self.held > SCRUB.0 {
            self.act(Ask::Move(way as i64 * ticks(elapsed * SCRUB.1).max(2) as i64), session, spectator);
        }
        spectator.free.iter_mut().for_each(|camera| flight::fly(camera, controls, elapsed as f32));
        self.catch_up(session, spectator);

        self.owed = if self.playing && way == 0.0 { self.owed + elapsed * SPEEDS[self.speed] } else { 0.0 };
        let mut heard = Vec::new();
        while self.owed >= seconds(1) {
            self.owed -= seconds(1);
            match (session.step(), session.rehearsal().map(|rehearsal| rehearsal.from)) {
                (Some(events), _) => {
                    spectator.observe(&session.world(), &events);
                    self.shown = Some(session.now());
                    heard.extend(events);
                }
                (None, Some(from)) => self.act(Ask::Seek(from), session, spectator),
                (None, None) => self.playing = false,
            }
        }
        heard
    }

    pub(crate) fn blend(&self) -> f32 {
        if self.playing { (self.owed / seconds(1)) as f32 } else { 1.0 }
    }
}

/// The first and the last tick that can be gone to.
fn span(session: &Session) -> (u64, u64) {
    session.rehearsal().map_or((0, session.end()), |rehearsal| (rehearsal.from, rehearsal.to))
}

/// The paths of the loop's bodies, each with a dot where it ends.
pub(crate) fn draw_traces(scene: &mut Scene, session: &Session) {
    let Some(rehearsal) = session.rehearsal() else { return };
    let mut draw = |trace: &Trace, color, is_old: bool| {
        scene.add_line(&trace.points, color, is_old);
        trace.points.last().inspect(|end| scene.add_dot(**end, 0.45, color));
        // The old body is no longer in the race, so a dot stands in for it.
        let age = session.now().checked_sub(trace.first_tick).filter(|_| is_old);
        age.and_then(|age| trace.points.get(age as usize)).inspect(|here| scene.add_dot(**here, 0.6, color));
    };
    let after = rehearsal.after.as_deref();
    for trace in rehearsal.before.iter().filter(|trace| after.is_none_or(|after| !after.contains(trace))) {
        draw(trace, BEFORE, after.is_some());
    }
    after.into_iter().flatten().for_each(|trace| draw(trace, AFTER, false));
}
