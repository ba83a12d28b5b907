//! Makes the built-in sounds from oscillators and noise.

use std::f32::consts::TAU;

use pitlane_sim::Sound;

pub(crate) const SAMPLE_RATE: u32 = 44_100;

/// A tone that glides between two pitches, mixed with filtered noise, and dying away.
struct Voice {
    seconds: f32,
    pitch: [f32; 2],
    tone: f32,
    noise: f32,
    /// 1 leaves the noise a hiss, and less makes it a rumble.
    brightness: f32,
}

pub(crate) fn samples(sound: Sound) -> Vec<f32> {
    let (seconds, pitch, tone, noise, brightness) = match sound {
        Sound::Beep => (0.25, [660.0, 660.0], 0.5, 0.0, 1.0),
        Sound::Chime => (0.6, [1320.0, 1320.0], 0.4, 0.0, 1.0),
        Sound::Pickup => (0.22, [520.0, 1500.0], 0.45, 0.0, 1.0),
        Sound::Whoosh => (0.7, [110.0, 320.0], 0.15, 0.55, 0.16),
        Sound::Shot => (0.12, [1500.0, 260.0], 0.25, 0.12, 0.5),
        Sound::Clink => (0.12, [2300.0, 2000.0], 0.35, 0.15, 0.9),
        Sound::Blast => (1.0, [80.0, 28.0], 0.4, 0.8, 0.045),
        Sound::Zap => (0.3, [1900.0, 420.0], 0.3, 0.15, 0.7),
        Sound::Hurt => (0.3, [230.0, 70.0], 0.5, 0.3, 0.2),
        Sound::Alarm => (0.14, [1040.0, 1560.0], 0.45, 0.0, 1.0),
        Sound::Tick => (0.06, [1250.0, 1400.0], 0.45, 0.03, 1.0),
        Sound::Thud => (0.2, [120.0, 45.0], 0.55, 0.35, 0.08),
    };
    Voice { seconds, pitch, tone, noise, brightness }.render()
}

/// One second of engine hum, which loops without a click.
pub(crate) fn engine() -> Vec<f32> {
    let partials = [(55.0, 0.4), (110.0, 0.25), (111.0, 0.15), (221.0, 0.1), (440.0, 0.04)];
    let sample = |time: f32| partials.iter().map(|(pitch, level)| (TAU * pitch * time).sin() * level).sum();
    (0..SAMPLE_RATE).map(|index| sample(index as f32 / SAMPLE_RATE as f32)).collect()
}

impl Voice {
    fn render(&self) -> Vec<f32> {
        let count = (self.seconds * SAMPLE_RATE as f32) as usize;
        let (mut phase, mut filtered, mut seed) = (0.0f32, 0.0, 1u32);
        let sample = |index: usize| {
            let through = index as f32 / count as f32;
            phase =
                (phase + self.pitch[0] * (self.pitch[1] / self.pitch[0]).powf(through) / SAMPLE_RATE as f32).fract();
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            filtered += (seed as i32 as f32 / i32::MAX as f32 - filtered) * self.brightness;
            let tone = (TAU * phase).sin() + 0.25 * (3.0 * TAU * phase).sin();
            let envelope = (index as f32 / 130.0).min(1.0) * (1.0 - through).powi(2);
            ((tone * self.tone + filtered * self.noise / self.brightness.sqrt()) * envelope).tanh()
        };
        (0..count).map(sample).collect()
    }
}
