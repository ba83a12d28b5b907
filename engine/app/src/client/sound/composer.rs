//! Composes a tune: 32 bars in four parts, which open quietly, state a melody, thin out, and bring it back.

use glam::Vec2;
use pitlane_sim::theme::Tune;

use super::instruments::Instrument::{self, *};
use super::instruments::{Note, RATE, Tape};

const BARS: usize = 32;
/// In a bar.
const STEPS: usize = 16;
const PEAK: f32 = 0.8;
/// Two bars each. A mark starts a note, a dash holds it, and a dot rests.
const RHYTHMS: [&str; 4] = [
    "x--x--x-x---x-x-x--x--x-x-------",
    "x-x-x--x--x-x---..x-x-x-x-----..",
    "x-----x-x--x--x-x-----x-x---x---",
    "..x-x-x-x--x--x-x---x-x-x-------",
];

/// Of the same length, to be played together.
pub(crate) struct Stems {
    pub(crate) main: Vec<Vec2>,
    /// What joins it on the last lap.
    pub(crate) rise: Vec<Vec2>,
}

/// The menu's.
pub(crate) fn menu_tune() -> Tune {
    let mut tune = Tune::default();
    (tune.beats_a_minute, tune.key, tune.chords, tune.energy, tune.seed) = (104.0, 3, vec![1, 1, 6, 7], 0.25, 2);
    tune
}

struct Score<'a> {
    tune: &'a Tune,
    /// In samples.
    step: usize,
}

impl Score<'_> {
    fn tape(&self) -> Tape {
        Tape(vec![Vec2::ZERO; BARS * STEPS * self.step])
    }

    /// The step of the scale, from 0, that a bar's chord stands on. Those high in the scale are taken from below.
    fn root(&self, bar: usize) -> i32 {
        let root = self.tune.chords.get(bar % self.tune.chords.len().max(1)).map_or(0, |chord| *chord as i32 - 1);
        if root > 3 { root - 7 } else { root }
    }

    /// `degree` counts steps of the scale from the home note.
    fn play(&self, tape: &mut Tape, instrument: Instrument, at: usize, steps: f32, degree: i32, level: f32) {
        let scale = if self.tune.is_minor { [0, 2, 3, 5, 7, 8, 10] } else { [0, 2, 4, 5, 7, 9, 11] };
        let pitch = self.tune.key as i32 + degree.div_euclid(7) * 12 + scale[degree.rem_euclid(7) as usize];
        let pan = match instrument {
            Hat | Pluck => [-0.35, 0.35][at / 2 % 2],
            Pad => (degree.rem_euclid(3) - 1) as f32 * 0.6,
            _ => 0.0,
        };
        tape.play(
            instrument,
            Note { start: at * self.step, length: (steps * self.step as f32) as usize, pitch, level, pan },
        );
    }

    fn rhythm_section(&self, tape: &mut Tape, at: usize) {
        let (bar, step, energy) = (at / STEPS, at % STEPS, self.tune.energy);
        let (is_thin, is_fill) = ((16..20).contains(&bar), bar % 8 == 7 && step >= 12 && energy > 0.3);
        if !is_thin && (step % 8 == 0 || (step % 4 == 0 && energy > 0.3)) {
            self.play(tape, Kick, at, 2.0, 0, 0.62);
        }
        if (!is_thin && bar >= 4 && step % 8 == 4) || is_fill {
            self.play(tape, Snare, at, 1.0, 0, if step % 8 == 4 { 0.2 + energy * 0.14 } else { 0.16 });
        }
        if step % 4 == 2 || (energy > 0.7 && step % 2 == 1) {
            self.play(tape, Hat, at, 0.5, 0, if step % 4 == 2 { 0.24 } else { 0.1 });
        }
        if step % 2 == 0 && (energy > 0.5 || step % 8 == 0 || step % 8 == 6) && !(is_thin && step > 0) {
            let leap = if step % 4 == 2 && energy > 0.5 { 7 } else { 0 };
            self.play(tape, Bass, at, if energy > 0.5 { 1.5 } else { 1.9 }, self.root(bar) + leap, 0.24);
        }
        for third in (0..3).filter(|_| step == 0) {
            self.play(tape, Pad, at, 15.0, 14 + self.root(bar) + third * 2, 0.045);
        }
    }

    /// Eight bars, as a start, a length and a degree for each note: a phrase, an answer, the phrase again and a close.
    fn melody(&self) -> Vec<(usize, f32, i32)> {
        let (rhythm, mut notes) = (RHYTHMS[self.tune.seed as usize % RHYTHMS.len()], Vec::new());
        for (phrase, variation) in [0, 1, 0, 2].into_iter().enumerate() {
            let (mut dice, mut degree) = (u64::from(self.tune.seed) * 3 + variation + 1, 4);
            for (offset, _) in rhythm.match_indices('x') {
                dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
                let (at, length) = (
                    phrase * 2 * STEPS + offset,
                    1 + rhythm[offset + 1..].bytes().take_while(|it| *it == b'-').count(),
                );
                degree = (degree + [-2, -1, -1, 1, 1, 2][(dice >> 40) as usize % 6]).clamp(0, 8);
                // A note that is long, or on the beat, belongs to the chord.
                if length > 2 || at % 4 == 0 {
                    let is_in_chord = |it: &i32| [0, 2, 4].contains(&(it - self.root(at / STEPS)).rem_euclid(7));
                    degree = [degree, degree - 1, degree + 1].into_iter().find(is_in_chord).unwrap_or(degree);
                }
                notes.push((at, length as f32 - 0.3, degree));
            }
        }
        notes
    }

    fn arpeggio(&self, at: usize) -> i32 {
        21 + self.root(at / STEPS) + [0, 2, 4, 7, 4, 2, 0, 4][(at + self.tune.seed as usize) % 8]
    }
}

pub(crate) fn compose(tune: &Tune) -> Stems {
    let score = Score { tune, step: (RATE as f32 * 15.0 / tune.beats_a_minute) as usize };
    let [mut main, mut voices, mut rise] = [(); 3].map(|()| score.tape());
    for at in 0..BARS * STEPS {
        score.rhythm_section(&mut main, at);
        if at % 2 == 0 || tune.energy > 0.6 {
            score.play(&mut voices, Pluck, at, 0.8, score.arpeggio(at), if at / STEPS % 16 < 8 { 0.085 } else { 0.04 });
        }
        score.play(&mut rise, Hat, at, 0.4, 0, 0.14);
        score.play(&mut rise, Pluck, at, 0.7, score.arpeggio(at + 3) + 7, 0.05);
        (at % 4 == 0).then(|| score.play(&mut rise, Snare, at, 0.8, 0, 0.13));
    }
    for (part, (at, steps, degree)) in (0..4).flat_map(|part| score.melody().into_iter().map(move |note| (part, note)))
    {
        let (tape, octave) = if part % 2 == 1 { (&mut voices, 14) } else { (&mut rise, 21) };
        score.play(tape, Lead, part * 8 * STEPS + at, steps, octave + degree + if tune.key < 6 { 7 } else { 0 }, 0.1);
    }
    main.add_with_echo(&voices, score.step * 3);
    let peak = main.0.iter().zip(&rise.0).map(|(main, rise)| main.abs().max((*main + *rise).abs()).max_element());
    let gain = PEAK / peak.fold(0.01, f32::max);
    let [main, rise] = [main, rise].map(|tape| tape.0.into_iter().map(|frame| frame * gain).collect());
    Stems { main, rise }
}
