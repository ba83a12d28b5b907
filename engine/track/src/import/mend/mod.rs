//! From a line as it was logged to one pass over the road, in scaled metres.

mod heights;
mod laps;
mod positions;

use glam::DVec3;

use super::earth;
use super::settings::ImportSettings;
use super::source::{Kind, Source, stations};
use crate::road::MAX_LENGTH;

/// With fewer points a line was drawn by hand, and nothing in it is taken for a glitch.
const FEWEST_LOGGED: usize = 20;

pub(super) fn mend(source: &mut Source, settings: &ImportSettings, notes: &mut Vec<String>) -> Result<(), String> {
    // Glitches have their size in real metres: those of the Earth, or of a model once it is enlarged.
    let in_degrees = source.kind == Kind::Degrees;
    if !in_degrees {
        source.scale(settings.scale);
    }
    if source.kind == Kind::Game || source.line.is_empty() {
        return Ok(());
    }
    let (line, notes_before) = (&mut source.line, notes.len());
    line.dedup_by(|a, b| a.at.truncate() == b.at.truncate());
    let is_logged = settings.mend && line.len() >= FEWEST_LOGGED;
    let missing = line.iter().filter(|sample| sample.at.z.is_nan()).count();
    if is_logged {
        positions::drop_spikes(line, if in_degrees { earth::ground } else { |at: DVec3| at.with_z(0.0) }, notes);
    }
    if in_degrees {
        earth::flatten(line);
    }
    if !stations(line).last().is_some_and(|length| length.is_finite()) {
        return Err(format!("the line is over the limit of {} km; pass a smaller --scale", MAX_LENGTH / 1000.0));
    }
    if is_logged {
        positions::drop_stops(line, notes);
        heights::drop_wild(line, notes);
    }
    if let Some(last) = notes[notes_before..].last_mut() {
        *last += "; --no-mend keeps every point as it is";
    }
    heights::fill(line, missing, notes);
    if settings.mend {
        laps::keep_one(line, settings.closed == Some(false), notes);
    }
    if in_degrees {
        if is_logged {
            heights::close_drift(line, settings.closed == Some(false), notes);
            heights::smooth(line, notes);
        }
        let lowest = line.iter().map(|sample| sample.at.z).fold(f64::MAX, f64::min);
        line.iter_mut().for_each(|sample| sample.at.z -= lowest);
        source.scale(settings.scale);
    }
    Ok(())
}
