//! The instruments that the music is played on, and the round tape that they play onto.

use std::f32::consts::TAU;

use glam::Vec2;

pub(crate) const RATE: u32 = 32_000;

/// What runs over its end comes in again at its start, so it has no seam.
pub(super) struct Tape(pub(super) Vec<Vec2>);

#[derive(Clone, Copy)]
pub(super) enum Instrument {
    Kick,
    Snare,
    Hat,
    Bass,
    Pad,
    Pluck,
    Lead,
}

/// One note. The times are in samples, and the pitch in semitones above the A of 55 Hz.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub(super) start: usize,
    pub(super) length: usize,
    pub(super) pitch: i32,
    pub(super) level: f32,
    /// -1 is left, and 1 right.
    pub(super) pan: f32,
}

/// A sawtooth whose edge is rounded off, so that it does not alias.
fn saw(phase: f32, step: f32) -> f32 {
    let edge = |x: f32| if x < step { (1.0 - x / step).powi(2) } else { 0.0 };
    2.0 * phase - 1.0 + edge(phase) - edge(1.0 - phase)
}

impl Tape {
    pub(super) fn play(&mut self, instrument: Instrument, Note { start, length, pitch, level, pan }: Note) {
        use Instrument::*;
        // In seconds: how long it takes to swell, to fall to a third, and to die once it is let go.
        let (attack, decay, release) = match instrument {
            Kick => (0.001, 0.09, 0.05),
            Snare => (0.001, 0.06, 0.08),
            Hat => (0.001, 0.025, 0.03),
            Bass => (0.004, 0.35, 0.03),
            Pad => (0.25, 6.0, 0.4),
            Pluck => (0.003, 0.09, 0.1),
            Lead => (0.012, 0.9, 0.12),
        };
        let (step, rate) = (55.0 * (pitch as f32 / 12.0).exp2() / RATE as f32, RATE as f32);
        let (gains, fall) = (Vec2::new(1.0 - pan, 1.0 + pan) * level, (-1.0 / (decay * rate)).exp());
        let (mut phases, mut filters, mut loudness, mut seed) = ([0.0f32, 0.37], [0.0f32; 2], 1.0, start as u32 | 1);
        let (total, size) = (length + (release * rate) as usize, self.0.len());
        for at in 0..total {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let (time, noise) = (at as f32 / rate, seed as i32 as f32 / i32::MAX as f32);
            let steps = match instrument {
                Kick => [(46.0 + 130.0 * loudness * loudness * loudness) / rate; 2],
                Snare | Hat => [185.0 / rate; 2],
                Bass => [step, step / 2.0],
                Pad | Pluck => [step * 0.996, step * 1.004],
                Lead => [step * (1.0 + (time * 34.0).sin() * (time * 0.02).min(0.005)), step * 1.003],
            };
            phases = [(phases[0] + steps[0]).fract(), (phases[1] + steps[1]).fract()];
            let (one, other) = (saw(phases[0], steps[0]), saw(phases[1], steps[1]));
            let (raw, openness) = match instrument {
                Kick => ((TAU * phases[0]).sin(), 1.0),
                Snare => (noise * 0.9 + (TAU * phases[0]).sin() * loudness * 0.6, 0.75),
                Hat => (noise, 0.6),
                Bass => (one + (TAU * phases[0]).sin() * -0.8, 0.05 + 0.14 * loudness.powi(4)),
                Pad => (one + other, 0.13),
                Pluck => (one + other, 0.1 + 0.5 * loudness),
                Lead => (one - saw((phases[0] + 0.35).fract(), steps[0]) + other * 0.5, 0.42),
            };
            filters[0] += (raw - filters[0]) * openness;
            filters[1] += (filters[0] - filters[1]) * openness;
            let sound = if matches!(instrument, Hat) { raw - filters[0] } else { filters[1] };
            let envelope = (time / attack).min(1.0) * ((total - at) as f32 / (release * rate)).min(1.0) * loudness;
            self.0[(start + at) % size] += gains * sound * envelope;
            loudness *= fall;
        }
    }

    /// Adds another tape, with echoes that go from side to side.
    pub(super) fn add_with_echo(&mut self, dry: &Self, delay: usize) {
        let size = self.0.len();
        for (at, frame) in self.0.iter_mut().enumerate() {
            let earlier = |count: usize| dry.0[(at + size - delay * count) % size].element_sum() / 2.0;
            *frame += dry.0[at] + Vec2::new(earlier(1) * 0.4 + earlier(3) * 0.12, earlier(2) * 0.3);
        }
    }
}
