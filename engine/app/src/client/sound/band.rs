//! Plays a tune round and round, and makes it rise. It is composed on another thread.

use std::thread::JoinHandle;
use std::time::Duration;

use kira::backend::Backend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, Decibels, Frame, Tween};
use pitlane_sim::theme::Tune;

use super::composer::compose;
use super::instruments::RATE;
use super::level::decibels;

/// A semitone up, and that much faster.
pub(crate) const RISEN: f64 = 1.059_463;

#[derive(Default)]
pub(super) struct Band {
    tune: Option<Tune>,
    composing: Option<JoinHandle<[StaticSoundData; 2]>>,
    /// The main stem and the rise.
    playing: Vec<StaticSoundHandle>,
    /// The volume, and whether it has risen.
    set: Option<(f32, bool)>,
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds), ..Tween::default() }
}

fn stems(tune: &Tune) -> [StaticSoundData; 2] {
    let stems = compose(tune);
    [stems.main, stems.rise].map(|stem| {
        let frames = stem.into_iter().map(|frame| Frame::new(frame.x, frame.y)).collect();
        let data = StaticSoundData { sample_rate: RATE, frames, settings: Default::default(), slice: None };
        data.loop_region(..).volume(Decibels::SILENCE)
    })
}

impl Band {
    /// `None` stops it.
    pub(super) fn play(
        &mut self,
        manager: &mut AudioManager<impl Backend>,
        tune: Option<&Tune>,
        volume: f32,
        has_risen: bool,
    ) {
        if self.tune.as_ref() != tune {
            self.playing.drain(..).for_each(|mut stem| stem.stop(over(0.6)));
            self.tune = tune.cloned();
            self.composing = tune.cloned().map(|tune| std::thread::spawn(move || stems(&tune)));
        }
        if let Some(Ok(stems)) = self.composing.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            (self.playing, self.set) = (stems.into_iter().filter_map(|stem| manager.play(stem).ok()).collect(), None);
        }
        if self.set.replace((volume, has_risen)) != Some((volume, has_risen)) {
            for (stem, share) in self.playing.iter_mut().zip([1.0, f32::from(has_risen)]) {
                stem.set_volume(decibels(volume * share), over(0.5));
                stem.set_playback_rate(if has_risen { RISEN } else { 1.0 }, over(1.5));
            }
        }
    }
}
