//! Makes a track from another format: reads a centre line, thins it out and places boxes.

mod centre_line;

use std::path::Path;

use glam::DVec3;

use crate::file::{DEFAULT_WIDTH, MAX_BYTES, MAX_COORDINATE, MAX_POINTS, Point, VERSION, WIDTHS};
use crate::input::{Problem, decode, read_limited};
use crate::placement::box_rows;
use crate::{Road, RoadPoint, TrackFile};

/// How far a dropped point may lie from the line between the kept ones.
const TOLERANCE: f64 = 0.25;
const LONGEST_STRETCH: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
pub struct ImportOptions {
    /// Multiplies every length in the source.
    pub scale: f64,
    /// Replaces the source's widths, in metres.
    pub width: Option<f64>,
}

/// A point of the source's centre line, with the road's extent to its right and left when the source has it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    at: DVec3,
    sides: Option<(f64, f64)>,
}

pub fn import(path: &Path, options: ImportOptions) -> Result<TrackFile, Problem> {
    let source = path.display().to_string();
    let samples = centre_line::read(&source, &decode(&read_limited(path, MAX_BYTES)?))?;
    let name = path.file_stem().map(|stem| stem.to_string_lossy().into_owned());
    build(samples, options).map(|track| TrackFile { name, ..track }).map_err(|message| Problem::new(source, message))
}

fn build(mut samples: Vec<Sample>, options: ImportOptions) -> Result<TrackFile, String> {
    samples.dedup_by(|a, b| a.at == b.at);
    let mut line = centred(&samples, options);
    let mut widths: Vec<f64> = line.iter().map(|(_, width)| *width).collect();
    widths.sort_by(f64::total_cmp);
    let typical = widths[widths.len() / 2];
    if !(WIDTHS.0..=WIDTHS.1).contains(&typical) {
        return Err(format!(
            "the road would be {typical:.1} m wide, and must be {} to {} m; pass --scale (such as --scale 10 for a 1:10 \
             model) or --width",
            WIDTHS.0, WIDTHS.1
        ));
    }
    // Map coordinates lie far from the origin, where the simulation's numbers are too coarse.
    let origin = line[0].0;
    if origin.length() > 5000.0 {
        line.iter_mut().for_each(|(at, _)| *at -= origin);
    }
    if !line.iter().all(|(at, _)| at.is_finite() && at.abs().max_element() <= MAX_COORDINATE) {
        return Err(format!("the line is over the limit of {MAX_COORDINATE} m across; pass a smaller --scale"));
    }
    let points: Vec<RoadPoint> = thin(&line)
        .into_iter()
        .map(|(at, width)| RoadPoint {
            at: Point::rounded(at),
            width: Some((width.clamp(WIDTHS.0, WIDTHS.1) * 10.0).round() / 10.0),
            ..RoadPoint::default()
        })
        .collect();
    if points.len() > MAX_POINTS {
        return Err(format!("the road is over the limit of {MAX_POINTS} points"));
    }
    let road = Road::new(&points).map_err(|message| format!("{message} (--scale changes its size)"))?;
    let (version, pickups) = (Some(VERSION as u32), box_rows(&road));
    Ok(TrackFile { version, laps: Some(3), road: points, pickups, ..TrackFile::default() })
}

/// Scaled points midway between the two edges, each with its width.
fn centred(samples: &[Sample], options: ImportOptions) -> Vec<(DVec3, f64)> {
    let count = samples.len();
    let centre = |(i, sample): (usize, &Sample)| {
        let along = samples[(i + 1) % count].at - samples[(i + count - 1) % count].at;
        let shift = sample.sides.map_or(0.0, |(right, left)| (right - left) / 2.0);
        let width = options.width.or(sample.sides.map(|(right, left)| (right + left) * options.scale));
        let at = sample.at + along.cross(DVec3::Z).normalize_or_zero() * shift;
        (at * options.scale, width.unwrap_or(DEFAULT_WIDTH))
    };
    samples.iter().enumerate().map(centre).collect()
}

/// Keeps only the points that the shape and the widths need, so that the track can be edited by hand.
fn thin(line: &[(DVec3, f64)]) -> Vec<(DVec3, f64)> {
    let point = |i: usize| line[i % line.len()];
    let fits = |from: usize, to: usize| {
        let ((a, first), (b, last)) = (point(from), point(to));
        to - from <= 500
            && a.distance(b) <= LONGEST_STRETCH
            && (from + 1..to).map(point).all(|(at, width)| {
                let t = ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
                a.lerp(b, t).distance(at) <= TOLERANCE && (first + (last - first) * t - width).abs() <= 0.75
            })
    };
    let (mut kept, mut from) = (Vec::new(), 0);
    while from < line.len() {
        kept.push(point(from));
        from = (from + 2..=line.len()).take_while(|to| fits(from, *to)).last().unwrap_or(from + 1);
    }
    kept
}
