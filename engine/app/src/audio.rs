//! Plays the race's events as sounds, each from where it happened. Without a sound device it does nothing.

use std::collections::BTreeMap;

use glam::Vec3;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Frame, Tween};
use pitlane_render::Camera;
use pitlane_sim::{Asset, Cue, Event, Noise, Phase, Sound, TICK_RATE, World};

use crate::spectator::PLAYER;
use crate::synth;

const MASTER_VOLUME: f32 = 0.6;
/// A sound this far away is half as loud.
const HALF_VOLUME_METRES: f32 = 18.0;
const SOUNDS_A_TICK: usize = 6;

/// A sound as it reaches the listener.
#[derive(Debug, PartialEq)]
struct Heard {
    sound: Noise,
    volume: f32,
    pitch: f32,
    /// -1 is left, and 1 right.
    pan: f32,
}

pub(crate) struct Audio {
    manager: AudioManager,
    sounds: BTreeMap<Noise, StaticSoundData>,
    engine: StaticSoundHandle,
}

impl Audio {
    pub(crate) fn open() -> Option<Self> {
        let mut manager = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default()).ok()?;
        let engine =
            manager.play(data(synth::SAMPLE_RATE, &synth::engine()).loop_region(..).volume(Decibels::SILENCE)).ok()?;
        Some(Self { manager, sounds: BTreeMap::new(), engine })
    }

    pub(crate) fn play(&mut self, world: &World, events: &[Event], listener: &Camera) {
        self.sounds.retain(|noise, _| !matches!(noise, Noise::Clip(id) if id.get().is_none()));
        for heard in hear(world, events, listener) {
            let sound = self
                .sounds
                .entry(heard.sound)
                .or_insert_with(|| load(heard.sound))
                .volume(decibels(heard.volume))
                .panning(heard.pan);
            // With too many sounds playing, one more would not be heard.
            let _ = self.manager.play(sound.playback_rate(f64::from(heard.pitch.max(0.1))));
        }
    }

    /// `None` silences the engine.
    pub(crate) fn hum(&mut self, speed: Option<f32>) {
        self.engine.set_volume(decibels(speed.map_or(0.0, |speed| 0.12 + speed.min(45.0) / 250.0)), Tween::default());
        self.engine.set_playback_rate(f64::from(0.8 + speed.unwrap_or(0.0).min(60.0) / 18.0), Tween::default());
    }
}

fn data(sample_rate: u32, samples: &[f32]) -> StaticSoundData {
    let frames = samples.iter().copied().map(Frame::from_mono).collect();
    StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None }
}

fn load(noise: Noise) -> StaticSoundData {
    match noise {
        Noise::Builtin(sound) => data(synth::SAMPLE_RATE, &synth::samples(sound)),
        Noise::Clip(id) => match id.get().as_deref() {
            Some(Asset::Clip { rate, samples }) if !samples.is_empty() => data(*rate, samples),
            _ => data(synth::SAMPLE_RATE, &[0.0]),
        },
    }
}

fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * (volume * MASTER_VOLUME).log10()).max(Decibels::SILENCE.0))
}

/// The loudest sounds of a tick.
fn hear(world: &World, events: &[Event], listener: &Camera) -> Vec<Heard> {
    let from = |sound, position: Option<Vec3>, volume: f32, pitch| {
        let away = position.map_or(Vec3::ZERO, |position| position - listener.eye);
        let pan = away.normalize_or_zero().dot(listener.right()) * 0.85;
        Heard { sound, volume: volume / (1.0 + (away.length() / HALF_VOLUME_METRES).powi(2)), pitch, pan }
    };
    let at = |bike| Some(world.bike(bike).position);
    let sound_of = |event: &Event| match *event {
        Event::Cue(Cue::Sound { sound, position, to: None | Some(PLAYER), volume, pitch }) => {
            Some(from(sound, position, volume, pitch))
        }
        Event::Go => Some(from(Noise::Builtin(Sound::Beep), None, 0.8, 2.0)),
        Event::Collect { bike: PLAYER, .. } => Some(from(Noise::Builtin(Sound::Pickup), None, 0.7, 1.0)),
        Event::Hit { bike: PLAYER, ref hit } => {
            Some(from(Noise::Builtin(Sound::Hurt), None, (0.35 + hit.damage as f32 / 40.0).min(1.0), 1.0))
        }
        Event::Lap { bike: PLAYER, .. } => Some(from(Noise::Builtin(Sound::Chime), None, 0.7, 1.0)),
        Event::Pad { bike } => Some(from(Noise::Builtin(Sound::Whoosh), at(bike), 0.7, 1.5)),
        Event::Wreck { bike, .. } => Some(from(Noise::Builtin(Sound::Blast), at(bike), 1.2, 0.8)),
        Event::Ram { bike, speed, .. } | Event::Scrape { bike, speed, .. } => {
            Some(from(Noise::Builtin(Sound::Thud), at(bike), (speed / 10.0).min(1.0), 1.0))
        }
        _ => None,
    };
    let mut heard: Vec<Heard> = events.iter().filter_map(sound_of).filter(|heard| heard.volume > 0.01).collect();
    let ticks_left = (world.countdown() * f64::from(TICK_RATE)).round() as u32 + 1;
    if world.race.phase == Phase::Freeze && ticks_left.is_multiple_of(TICK_RATE) && ticks_left <= 3 * TICK_RATE {
        heard.push(from(Noise::Builtin(Sound::Beep), None, 0.7, 1.0));
    }
    heard.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    heard.truncate(SOUNDS_A_TICK);
    heard
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::Launch;

    #[test]
    fn a_sound_is_heard_from_its_side_and_fades_with_distance() {
        let game = Launch::new(None, &Default::default()).start().ok().unwrap();
        let listener = Camera { eye: Vec3::ZERO, target: Vec3::X, up: Vec3::Z, fov: 1.0 };
        let blast = |y: f32| {
            let cue = Cue::Sound {
                sound: Noise::Builtin(Sound::Blast),
                position: Some(Vec3::Y * y),
                to: None,
                volume: 1.0,
                pitch: 1.0,
            };
            hear(&game.world(), &[Event::Cue(cue)], &listener).remove(0)
        };
        let (near_left, far_right) = (blast(5.0), blast(-50.0));
        assert!(near_left.pan < -0.5 && far_right.pan > 0.5);
        assert!(near_left.volume > 4.0 * far_right.volume);
    }

    #[test]
    fn every_sound_is_audible_and_does_not_clip() {
        for sound in Sound::ALL {
            let peak = synth::samples(*sound).into_iter().map(f32::abs).fold(0.0, f32::max);
            assert!((0.2..1.0).contains(&peak), "{sound:?} peaks at {peak}");
        }
    }
}
