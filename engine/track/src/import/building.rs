//! From a clean line to a track file: a circuit or a stage, its size, and what stands on it.

use glam::{DVec3, Vec3};

use super::line::Line;
use super::settings::ImportSettings;
use super::shaping;
use super::source::{Sample, Source, median, stations};
use crate::limits::MAX_COORDINATE;
use crate::placement::box_rows;
use crate::road::{MAX_LENGTH, MIN_LENGTH};
use crate::{PICKUP_HEIGHT, Pad, Placed, Point, Road, RoadPoint, Track, TrackFile, range};

pub(super) fn build(
    mut source: Source,
    settings: &ImportSettings,
    notes: &mut Vec<String>,
) -> Result<TrackFile, String> {
    source.line.dedup_by(|a, b| a.at == b.at);
    let closed = settings.closed.unwrap_or_else(|| is_loop(&source.line, notes));
    if closed && source.line.len() > 1 && source.line[0].apart(&source.line[source.line.len() - 1]) < 1e-6 {
        source.line.pop();
    }
    let mut line = centred(&source.line, closed, settings.width);
    check_size(&line)?;
    // Map coordinates lie far from the origin, where the simulation's numbers are too coarse.
    let origin = Some(line[0]).filter(|first| first.length() > 5000.0).unwrap_or_default();
    line.points.iter_mut().for_each(|(at, _)| *at -= origin);

    let road = shaping::shape(&line, source.is_spline, settings.width.is_none(), notes);
    let laps = closed.then(|| source.laps.unwrap_or(3).clamp(range::LAPS.0 as u32, range::LAPS.1 as u32));
    let mut track = Track::from(TrackFile { version: Some(1), name: source.name, laps, road, ..TrackFile::default() });
    track.closed = (!closed).then_some(false);
    let mut file = TrackFile::from(track);
    let road = file.build_road().map_err(|message| format!("{message} (--scale changes its size)"))?;
    let road = road.ok_or("the line is too short to make a road of")?;
    let mut place = |spots: &[DVec3], height: f32, what: &str| {
        let spots =
            spots.iter().map(|at| (*at - origin).clamp(DVec3::splat(-MAX_COORDINATE), DVec3::splat(MAX_COORDINATE)));
        seat(&road, spots.map(|at| at.as_vec3()), height, what, notes)
    };
    let pickups = place(&source.pickups, PICKUP_HEIGHT, "pickups");
    file.pickups = pickups.into_iter().map(|at| Placed { at, ..Placed::default() }).collect();
    file.pads = place(&source.pads, 0.0, "pads").into_iter().map(|at| Pad { at, ..Pad::default() }).collect();
    if file.pickups.is_empty() {
        file.pickups = box_rows(&road);
    }
    file.check_limits()?;
    Ok(file)
}

/// A line is a loop unless its ends are far apart. Even then it is one if all that it lacks is a straight.
fn is_loop(line: &[Sample], notes: &mut Vec<String>) -> bool {
    let ([first, second, ..], [.., before_last, last]) = (line, line) else { return true };
    let (gap, length) = (last.apart(first), stations(line)[line.len() - 1]);
    let longest = line.windows(2).map(|pair| pair[0].apart(&pair[1])).fold(0.0, f64::max);
    let is_straight = gap > length * 0.9;
    if gap <= 50.0 || (gap <= 2.0 * longest && !is_straight) {
        return true;
    }
    let leads_on = |from: &Sample, to: &Sample| (to.at - from.at).truncate().dot((first.at - last.at).truncate()) > 0.0;
    let lacks_a_straight =
        gap < length * 0.1 || (gap < length * 0.5 && leads_on(before_last, last) && leads_on(first, second));
    let is_sketch = gap <= 5.0 * longest && gap < length * 0.7;
    let is_loop = lacks_a_straight || is_sketch;
    notes.push(if is_loop {
        format!("the line's ends are {gap:.0} m apart, and are joined by a straight; --stage leaves it open")
    } else {
        format!("the line's ends are {gap:.0} m apart, so it is a stage; --loop joins them")
    });
    is_loop
}

/// Points midway between the two edges, each with its width.
fn centred(samples: &[Sample], closed: bool, width: Option<f64>) -> Line {
    let given = Line { points: samples.iter().map(|sample| (sample.at, 0.0)).collect(), closed };
    let centre = |(i, sample): (usize, &Sample)| {
        let along = given.at(i, 1) - given.at(i, -1);
        let shift = sample.sides.map_or(0.0, |(right, left)| (right - left) / 2.0);
        let width = width.or(sample.sides.map(|(right, left)| right + left));
        (sample.at + along.cross(DVec3::Z).normalize_or_zero() * shift, width.unwrap_or(RoadPoint::DEFAULT_WIDTH))
    };
    Line { points: samples.iter().enumerate().map(centre).collect(), closed }
}

fn check_size(line: &Line) -> Result<(), String> {
    let (what, fewest, measured) = if line.closed { ("loop", 3, "round") } else { ("stage", 2, "long") };
    if line.points.len() < fewest {
        return Err(format!("a {what} needs at least {fewest} different points, and this has {}", line.points.len()));
    }
    let length = line.length();
    let (typical, (narrowest, widest)) = (median(line.points.iter().map(|(_, width)| *width)), range::WIDTH);
    if !(narrowest..=widest).contains(&typical) {
        Err(format!(
            "the road would be {typical:.1} m wide, and must be {narrowest} to {widest} m; pass --scale (such as --scale 10 \
             for a 1:10 model) or --width"
        ))
    } else if length < MIN_LENGTH {
        Err(format!(
            "the line is {length:.0} m {measured}, too small to race: a start grid needs {MIN_LENGTH} m (--scale enlarges it)"
        ))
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
