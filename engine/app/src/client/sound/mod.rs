//! Plays the race's events as sounds, each from where it happened. Without a sound device it does nothing.

mod band;
pub(crate) mod composer;
mod instruments;
mod level;
mod loops;
mod music;
mod synth;

use std::collections::BTreeMap;
use std::sync::Arc;

use kira::backend::Backend;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Frame, Tween};
use pitlane_sim::theme::Theme;
use pitlane_sim::{Asset, Bike, Cue, Entity, Event, Music, Noise, Phase, Sound, TICK_RATE, World};

use self::band::Band;
pub(crate) use self::band::RISEN;
pub(crate) use self::instruments::RATE;
pub(crate) use self::level::Listener;
use self::level::{Heard, decibels};
use self::music::Jukebox;

const SOUNDS_A_TICK: usize = 6;
const ENGINES: usize = 4;

pub(crate) struct Audio<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    sounds: BTreeMap<Noise, StaticSoundData>,
    /// Those of the bikes nearest to the listener.
    engines: Vec<StaticSoundHandle>,
    loops: BTreeMap<(Entity, Noise), StaticSoundHandle>,
    /// The mods' own sounds that are playing, which may be long.
    clips: Vec<StaticSoundHandle>,
    jukebox: Jukebox,
    band: Band,
    pub(crate) volume: f32,
}

impl<B: Backend<Settings: Default>> Audio<B> {
    pub(crate) fn open() -> Option<Self> {
        quieten_alsa();
        let mut manager = AudioManager::<B>::new(AudioManagerSettings::default()).ok()?;
        let engine = data(synth::SAMPLE_RATE, &synth::engine()).loop_region(..).volume(Decibels::SILENCE);
        let engines = (0..ENGINES).map(|_| manager.play(engine.clone()).ok()).collect::<Option<_>>()?;
        Some(Self {
            manager,
            sounds: BTreeMap::new(),
            engines,
            loops: BTreeMap::new(),
            clips: Vec::new(),
            jukebox: Jukebox::default(),
            band: Band::default(),
            volume: 1.0,
        })
    }

    pub(crate) fn play(&mut self, world: &World, events: &[Event], listeners: &[Listener]) {
        self.sounds.retain(|noise, _| !matches!(noise, Noise::Clip(id) if id.get().is_none()));
        hear(world, events, listeners).iter().for_each(|heard| self.sound(heard));
    }

    /// For a step in a menu.
    pub(crate) fn click(&mut self) {
        self.sound(&Heard { sound: Noise::Builtin(Sound::Tick), volume: 0.5, pitch: 0.7, pan: 0.0 });
    }

    fn sound(&mut self, heard: &Heard) {
        let sound = self.sounds.entry(heard.sound).or_insert_with(|| load(heard.sound));
        let sound = sound.volume(decibels(heard.volume * self.volume)).panning(heard.pan);
        // With too many sounds playing, one more would not be heard.
        let playing = self.manager.play(sound.playback_rate(f64::from(heard.pitch.max(0.1))));
        self.clips.retain(|clip| clip.state() != PlaybackState::Stopped);
        self.clips.extend(playing.ok().filter(|_| matches!(heard.sound, Noise::Clip(_))));
    }

    /// Plays a race's music, or without one the menu's. `share` is of the volume.
    pub(crate) fn play_music(&mut self, race: Option<&World>, share: f32) {
        let (file, volume) = (race.and_then(music_of), self.volume * share);
        let tune = race.map_or(Some(composer::menu_tune()), |world| theme_of(world)?.tune.clone());
        let is_last = |world: &World| {
            world.race.mode.laps && world.race.laps > 1 && world.players().any(|it| it.lap() >= world.race.laps)
        };
        self.band.play(
            &mut self.manager,
            tune.as_ref().filter(|_| file.is_none() && volume > 0.0),
            volume,
            race.is_some_and(is_last),
        );
        self.jukebox.play(&mut self.manager, file, volume);
    }

    /// Silences everything.
    pub(crate) fn hush(&mut self) {
        self.hum(None);
        self.band.play(&mut self.manager, None, 0.0, false);
        self.jukebox.play(&mut self.manager, None, 0.0);
    }

    /// Keeps up the engines and the sounds that loop. `None` silences them, and the mods' sounds too.
    pub(crate) fn hum(&mut self, race: Option<(&World, &[Listener])>) {
        // A race that has just been started again has had no tick.
        if race.is_none_or(|(world, _)| world.tick == 0) {
            self.clips.drain(..).for_each(|mut clip| clip.stop(Tween::default()));
        }
        self.run_engines(race);
        let heard = race.map(|(world, listeners)| loops::hear(world, listeners)).unwrap_or_default();
        self.loops.extract_if(.., |key, _| !heard.contains_key(key)).for_each(|(_, mut it)| it.stop(Tween::default()));
        for (key, heard) in heard {
            let volume = decibels(heard.volume * self.volume);
            if let Some(handle) = self.loops.get_mut(&key) {
                handle.set_volume(volume, Tween::default());
                handle.set_panning(heard.pan, Tween::default());
            } else {
                let sound = self.sounds.entry(heard.sound).or_insert_with(|| load(heard.sound));
                let started = self.manager.play(sound.loop_region(..).volume(volume).panning(heard.pan));
                self.loops.extend(started.ok().map(|handle| (key, handle)));
            }
        }
    }

    /// They rise with their bikes' speed.
    fn run_engines(&mut self, race: Option<(&World, &[Listener])>) {
        let mut engines = Vec::new();
        if let Some((world, listeners @ [first, ..])) = race {
            let nearest = |bike: &Bike| {
                let cameras = listeners.iter().map(|listener| &listener.camera);
                *cameras.min_by_key(|camera| bike.position.distance(camera.eye) as u32).unwrap_or(&first.camera)
            };
            let engine = |bike: &Bike| {
                let speed = bike.velocity.length().min(60.0);
                Heard::new(
                    Noise::Builtin(Sound::Whoosh),
                    &nearest(bike),
                    Some(bike.position),
                    0.1 + speed / 300.0,
                    0.8 + speed / 18.0,
                )
            };
            let mut bikes: Vec<&Bike> = world.bikes.iter().filter(|bike| bike.is_active()).collect();
            bikes.sort_by_key(|bike| bike.position.distance(nearest(bike).eye) as u32);
            bikes.truncate(ENGINES);
            bikes.sort_by_key(|bike| bike.id);
            engines.extend(bikes.into_iter().map(engine));
        }
        for (index, handle) in self.engines.iter_mut().enumerate() {
            let (volume, pitch, pan) =
                engines.get(index).map_or((0.0, 1.0, 0.0), |heard| (heard.volume, heard.pitch, heard.pan));
            handle.set_volume(decibels(volume * self.volume), Tween::default());
            handle.set_playback_rate(f64::from(pitch), Tween::default());
            handle.set_panning(pan, Tween::default());
        }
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

/// What a listener hears of an event.
fn sound_of(world: &World, event: &Event, Listener { rider, camera: listener }: &Listener) -> Option<Heard> {
    let rider = *rider;
    let from = |sound, position, volume, pitch| Heard::new(Noise::Builtin(sound), listener, position, volume, pitch);
    let at = |bike| Some(world.bike(bike).position);
    match *event {
        Event::Cue(Cue::Sound { sound, position, to, volume, pitch }) if to.is_none_or(|to| to == rider) => {
            Some(Heard::new(sound, listener, position, volume, pitch))
        }
        Event::Go => Some(from(Sound::Beep, None, 0.8, 2.0)),
        // What flies in comes in crowds, and its mod gives it a sound.
        Event::Collect { bike, ref kind, .. } if bike == rider && !kind.mode.homes() => {
            Some(from(Sound::Pickup, None, 0.7, 1.0))
        }
        Event::Hit { bike, ref hit } if bike == rider => {
            Some(from(Sound::Hurt, None, (0.35 + hit.damage as f32 / 40.0).min(1.0), 1.0))
        }
        Event::Lap { bike, .. } if bike == rider => Some(from(Sound::Chime, None, 0.7, 1.0)),
        Event::Pad { bike } => Some(from(Sound::Whoosh, at(bike), 0.7, 1.5)),
        Event::Wreck { bike, .. } => Some(from(Sound::Blast, at(bike), 1.2, 0.8)),
        Event::Ram { bike, speed, .. } | Event::Scrape { bike, speed, .. } => {
            Some(from(Sound::Thud, at(bike), (speed / 10.0).min(1.0), 1.0))
        }
        _ => None,
    }
}

/// The loudest sounds of a tick. Each is played once, as the listener who is nearest to it hears it.
fn hear(world: &World, events: &[Event], listeners: &[Listener]) -> Vec<Heard> {
    let loudest = |event| {
        let heard = listeners.iter().filter_map(|listener| sound_of(world, event, listener));
        heard.max_by(|a, b| a.volume.total_cmp(&b.volume))
    };
    let mut heard: Vec<Heard> = events.iter().filter_map(loudest).filter(|heard| heard.volume > 0.01).collect();
    let ticks_left = (world.countdown() * f64::from(TICK_RATE)).round() as u32 + 1;
    if world.race.phase == Phase::Freeze && ticks_left.is_multiple_of(TICK_RATE) && ticks_left <= 3 * TICK_RATE {
        heard.push(Heard { sound: Noise::Builtin(Sound::Beep), volume: 0.7, pitch: 1.0, pan: 0.0 });
    }
    heard.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    heard.truncate(SOUNDS_A_TICK);
    heard
}

/// What a script has asked for, or else the theme's.
fn music_of(world: &World) -> Option<&Arc<Music>> {
    world.music.as_ref().or_else(|| theme_of(world)?.music.as_ref())
}

fn theme_of(world: &World) -> Option<&Arc<Theme>> {
    Theme::of(&world.terrain.course.file, world.catalog.themes())
}

/// Without a sound card, ALSA would print a line for each device that it tries.
fn quieten_alsa() {
    #[cfg(all(target_os = "linux", feature = "sound"))]
    #[expect(unsafe_code, reason = "the handler reads none of its arguments, so any call of it is sound")]
    unsafe {
        unsafe extern "C" {
            fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
        }
        extern "C" fn ignore() {}
        snd_lib_error_set_handler(ignore);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use pitlane_render::Camera;
    use pitlane_sim::BikeId;

    use super::*;
    use crate::common::launch::Launch;

    /// Mixes into memory instead of a device.
    struct Buffer(Option<kira::backend::Renderer>);

    impl Backend for Buffer {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            Ok((Self(None), synth::SAMPLE_RATE))
        }

        fn start(&mut self, renderer: kira::backend::Renderer) -> Result<(), ()> {
            self.0 = Some(renderer);
            Ok(())
        }
    }

    /// The left and the right channel of the next half second.
    fn mix(audio: &mut Audio<Buffer>) -> [Vec<f32>; 2] {
        let (renderer, mut samples) =
            (audio.manager.backend_mut().0.as_mut().unwrap(), vec![0.0; synth::SAMPLE_RATE as usize]);
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        [0, 1].map(|channel| samples.iter().copied().skip(channel).step_by(2).collect())
    }

    #[test]
    fn a_blast_is_louder_on_its_side_and_fades_with_distance_and_the_volume() {
        let game = Launch::stock().start().ok().unwrap();
        let listener = Camera { eye: Vec3::ZERO, target: Vec3::X, up: Vec3::Z, fov: 1.0 };
        let blast = |y: f32, volume: f32| {
            let mut audio = Audio { volume, ..Audio::<Buffer>::open().unwrap() };
            let cue = Cue::Sound {
                sound: Noise::Builtin(Sound::Blast),
                position: Some(Vec3::Y * y),
                to: None,
                volume: 1.0,
                pitch: 1.0,
            };
            audio.play(&game.world(), &[Event::Cue(cue)], &[Listener { rider: BikeId(1), camera: listener }]);
            mix(&mut audio).map(|channel| channel.iter().map(|sample| sample.abs()).sum::<f32>())
        };
        let (left, right, far) = (blast(5.0, 1.0), blast(-5.0, 1.0), blast(50.0, 1.0));
        assert!(left[0] > 2.0 * left[1] && right[1] > 2.0 * right[0], "{left:?} {right:?}");
        assert!(left[0] > 4.0 * far[0] && far[0] > 0.0);
        assert_eq!(blast(5.0, 0.0), [0.0; 2]);
    }

    fn listener(bike: u32, eye: Vec3) -> Listener {
        Listener { rider: BikeId(bike), camera: Camera { eye, target: eye + Vec3::X, up: Vec3::Z, fov: 1.0 } }
    }

    #[test]
    fn two_seats_hear_each_sound_once_and_none_that_is_for_a_bot() {
        let game = Launch::stock().start().ok().unwrap();
        let far = Vec3::X * 500.0;
        let sound = |position, to: Option<u32>, pitch| {
            let sound = Noise::Builtin(Sound::Zap);
            Event::Cue(Cue::Sound { sound, position, to: to.map(BikeId), volume: 1.0, pitch })
        };
        let events =
            [sound(None, None, 1.0), sound(None, Some(2), 2.0), sound(None, Some(3), 3.0), sound(Some(far), None, 4.0)];
        let heard = hear(&game.world(), &events, &[listener(1, Vec3::ZERO), listener(2, far)]);
        assert_eq!(
            heard.iter().map(|heard| (heard.pitch, heard.volume)).collect::<Vec<_>>(),
            [1.0, 2.0, 4.0].map(|pitch| (pitch, 1.0))
        );
    }

    #[test]
    fn the_engine_rises_with_speed() {
        let mut game = Launch::stock().start().ok().unwrap();
        let crossings = [1, 400].map(|ticks| {
            (0..ticks).for_each(|_| _ = game.tick(&[]));
            let (mut audio, eye) = (Audio::<Buffer>::open().unwrap(), game.world().bike(BikeId(1)).position);
            audio.hum(Some((&game.world(), &[listener(1, eye)])));
            mix(&mut audio)[0].windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count()
        });
        assert!(crossings[0] > 20 && crossings[1] > 2 * crossings[0], "{crossings:?}");
    }

    #[test]
    fn a_looks_sound_loops_until_its_thing_is_gone() {
        let mut game = Launch::stock().start().ok().unwrap();
        let (mut audio, far) = (Audio::<Buffer>::open().unwrap(), Vec3::Z * 5000.0);
        let mut loudness_after = |line: &str| {
            game.console("base", line).unwrap();
            audio.hum(Some((&game.world(), &[listener(1, far)])));
            (0..4).for_each(|_| _ = mix(&mut audio));
            mix(&mut audio)[0].iter().map(|sample| sample.abs()).sum::<f32>()
        };
        let quiet = loudness_after("state.it = world.spawn('base:mine', { position = vec(0, 0, 5001) })");
        assert!(loudness_after("state.it:set_look({ sound = 'alarm' })") > quiet + 100.0);
        assert!(loudness_after("state.it:remove()") < quiet * 1.5 + 1.0);
    }

    #[test]
    fn the_music_has_its_own_volume_and_gets_louder_on_the_last_lap() {
        let mut launch = Launch::stock();
        launch.options.laps = Some(2);
        let (mut game, mut audio) = (launch.start().ok().unwrap(), Audio::<Buffer>::open().unwrap());
        let mut treble = |game: &pitlane_script::Game, share: f32| {
            let mut half_second = || {
                audio.play_music(Some(&game.world()), share);
                mix(&mut audio)[0].windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f32>()
            };
            while share > 0.0 && half_second() == 0.0 {}
            (0..8).map(|_| half_second()).skip(4).sum::<f32>()
        };
        let (early, quiet) = (treble(&game, 1.0), treble(&game, 0.1));
        while game.world().bike(BikeId(1)).lap() < 2 {
            game.tick(&[]);
        }
        let (late, off) = (treble(&game, 1.0), treble(&game, 0.0));
        assert!(quiet < early / 4.0 && late > early * 1.2 && off == 0.0, "{early} {quiet} {late} {off}");
    }

    #[test]
    fn every_sound_is_audible_and_does_not_clip() {
        for sound in Sound::ALL {
            let peak = synth::samples(*sound).into_iter().map(f32::abs).fold(0.0, f32::max);
            assert!((0.2..1.0).contains(&peak), "{sound:?} peaks at {peak}");
        }
    }
}
