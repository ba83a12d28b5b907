//! Makes a track from another format: reads its line, makes that raceable, and places boxes.

mod centre_line;
mod geojson;
mod hover;
mod shaping;

use std::path::Path;

use glam::{DVec3, Vec3};
use pitlane_files::{Problem, decode, parse_json};
use serde_json::Value;

use crate::limits::{MAX_COORDINATE, VERSION};
use crate::placement::box_rows;
use crate::road::{MAX_LENGTH, MIN_LENGTH};
use crate::{Course, PICKUP_HEIGHT, Pad, Placed, Point, Road, RoadPoint, TrackFile, range};

#[derive(Clone, Copy, Debug)]
pub struct ImportOptions {
    /// Multiplies every length in the source.
    pub scale: f64,
    /// Replaces the source's widths, in metres.
    pub width: Option<f64>,
}

#[derive(Debug)]
pub struct Imported {
    pub file: TrackFile,
    /// What had to be changed to make it raceable.
    pub notes: Vec<String>,
}

/// What any of the formats gives, in metres with Z up.
#[derive(Default)]
struct Source {
    name: Option<String>,
    laps: Option<u32>,
    line: Vec<Sample>,
    /// Whether the line's points are a spline's, and not close along the road.
    is_spline: bool,
    pickups: Vec<DVec3>,
    pads: Vec<DVec3>,
}

/// A point of the source's centre line, with the road's extent to its right and left when the source has it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    at: DVec3,
    sides: Option<(f64, f64)>,
}

/// The format is told from the content, whatever the file is called.
pub fn import(path: &Path, options: ImportOptions) -> Result<Imported, Problem> {
    let (file, bytes) = (path.display().to_string(), TrackFile::read(path)?);
    let text = decode(&bytes);
    let mut source = if text.trim_start().starts_with(['{', '/']) {
        let json: Value = parse_json(&file, &bytes, |_| Ok(()))?;
        if json.get("aiSplines").is_some() {
            hover::read(&file, &bytes)?
        } else {
            geojson::read(&json).map_err(|message| Problem::new(&file, message))?
        }
    } else {
        Source { line: centre_line::read(&file, &text)?, ..Source::default() }
    };
    source.name = source.name.or_else(|| path.file_stem().map(|stem| stem.to_string_lossy().into_owned()));
    let imported = build(source, options).map_err(|message| Problem::new(&file, message))?;
    Course::new(&file, imported.file.clone())?.check_grid(5)?;
    Ok(imported)
}

fn build(mut source: Source, options: ImportOptions) -> Result<Imported, String> {
    source.line.dedup_by(|a, b| a.at == b.at);
    if source.line.len() > 1 && source.line[0].at == source.line[source.line.len() - 1].at {
        source.line.pop();
    }
    let mut line = centred(&source.line, options);
    check_size(&line)?;
    // Map coordinates lie far from the origin, where the simulation's numbers are too coarse.
    let origin = Some(line[0].0).filter(|first| first.length() > 5000.0).unwrap_or_default();
    line.iter_mut().for_each(|(at, _)| *at -= origin);

    let mut notes = Vec::new();
    let (longest, closing) = (
        line.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).fold(0.0, f64::max),
        line[0].0.distance(line[line.len() - 1].0),
    );
    if closing > 50.0 && closing > 5.0 * longest {
        notes.push(format!("the line's ends are {closing:.0} m apart, and are joined by a straight"));
    }
    let points = shaping::shape(&line, source.is_spline, options.width.is_none(), &mut notes);
    let road = Road::new(&points).map_err(|message| format!("{message} (--scale changes its size)"))?;
    let mut place = |spots: &[DVec3], height: f32, what: &str| {
        let spots = spots.iter().map(|at| {
            (*at * options.scale - origin).clamp(DVec3::splat(-MAX_COORDINATE), DVec3::splat(MAX_COORDINATE))
        });
        seat(&road, spots.map(|at| at.as_vec3()), height, what, &mut notes)
    };
    let mut pickups: Vec<Placed> = place(&source.pickups, PICKUP_HEIGHT, "pickups")
        .into_iter()
        .map(|at| Placed { at, ..Placed::default() })
        .collect();
    let pads = place(&source.pads, 0.0, "pads").into_iter().map(|at| Pad { at, ..Pad::default() }).collect();
    if pickups.is_empty() {
        pickups = box_rows(&road);
    }
    let laps = Some(source.laps.unwrap_or(3).clamp(range::LAPS.0 as u32, range::LAPS.1 as u32));
    let file = TrackFile {
        version: Some(VERSION),
        name: source.name,
        laps,
        road: points,
        pickups,
        pads,
        ..TrackFile::default()
    };
    file.check_limits()?;
    Ok(Imported { file, notes })
}

/// Scaled points midway between the two edges, each with its width.
fn centred(samples: &[Sample], options: ImportOptions) -> Vec<(DVec3, f64)> {
    let count = samples.len();
    let centre = |(i, sample): (usize, &Sample)| {
        let along = samples[(i + 1) % count].at - samples[(i + count - 1) % count].at;
        let shift = sample.sides.map_or(0.0, |(right, left)| (right - left) / 2.0);
        let width = options.width.or(sample.sides.map(|(right, left)| (right + left) * options.scale));
        let at = sample.at + along.cross(DVec3::Z).normalize_or_zero() * shift;
        (at * options.scale, width.unwrap_or(RoadPoint::DEFAULT_WIDTH))
    };
    samples.iter().enumerate().map(centre).collect()
}

fn check_size(line: &[(DVec3, f64)]) -> Result<(), String> {
    if line.len() < 3 {
        return Err(format!("a loop needs at least 3 different points, and this has {}", line.len()));
    }
    let length = shaping::length(line);
    let mut widths: Vec<f64> = line.iter().map(|(_, width)| *width).collect();
    widths.sort_by(f64::total_cmp);
    let (typical, (narrowest, widest)) = (widths[widths.len() / 2], range::WIDTH);
    if !(narrowest..=widest).contains(&typical) {
        Err(format!(
            "the road would be {typical:.1} m wide, and must be {narrowest} to {widest} m; pass --scale (such as --scale 10 \
             for a 1:10 model) or --width"
        ))
    } else if length < MIN_LENGTH {
        let advice = if length < 1.0 { "units are metres; degrees go in GeoJSON" } else { "--scale enlarges it" };
        Err(format!("the line is {length:.0} m round, too small to race: a start grid needs {MIN_LENGTH} m ({advice})"))
    } else if length.is_nan() || length > MAX_LENGTH {
        Err(format!("the line is over the limit of {} km; pass a smaller --scale", MAX_LENGTH / 1000.0))
    } else {
        Ok(())
    }
}

/// Puts the source's things on the road, less any that would lie on the grid or on each other.
fn seat(
    road: &Road,
    spots: impl Iterator<Item = Vec3>,
    height: f32,
    what: &str,
    notes: &mut Vec<String>,
) -> Vec<Point> {
    let (mut seated, mut moved, mut dropped) = (Vec::<Vec3>::new(), 0, 0);
    for spot in spots {
        let at = road.settle(spot, 2.0, height);
        let on_grid = (-25.0..3.0).contains(&road.ahead(0.0, road.project(at).distance));
        if on_grid || seated.iter().rev().take(100).any(|other| other.distance(at) < 1.5) {
            dropped += 1;
        } else {
            moved += usize::from(at.truncate().distance(spot.truncate()) > 2.0);
            seated.push(at);
        }
    }
    notes.extend((moved > 0).then(|| format!("{what} that lay off the road were moved onto it: {moved}")));
    notes.extend((dropped > 0).then(|| format!("{what} on the start grid or on each other were left out: {dropped}")));
    seated.into_iter().map(Point::rounded).collect()
}
