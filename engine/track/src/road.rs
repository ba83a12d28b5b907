//! The road: a closed centripetal Catmull-Rom spline, resampled into evenly spaced cross-sections.

use std::collections::HashMap;

use glam::{DVec3, IVec2, Vec3};

use crate::file::RoadPoint;

const SPACING: f64 = 2.0;
pub(crate) const MIN_LENGTH: f64 = 80.0;
pub(crate) const MAX_LENGTH: f64 = 100_000.0;
const CELL: f32 = 24.0;

/// A cross-section of the road.
#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    pub position: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub width: f32,
    /// One over the radius; positive turns left.
    pub curvature: f32,
    pub walls: bool,
    pub gap: bool,
}

impl Section {
    /// The point on the surface that lies `offset` metres right of the centre.
    pub fn point(&self, offset: f32) -> Vec3 {
        self.position + self.right * offset
    }

    /// The offset of the left (-1) or right (+1) edge. The inner edge of a very tight corner stops short of the
    /// corner's centre, so that the surface does not fold over.
    pub fn edge(&self, side: f32) -> f32 {
        let inside = -side * self.curvature;
        side * if inside > 0.0 { (self.width / 2.0).min(0.9 / inside) } else { self.width / 2.0 }
    }
}

/// A position in the road's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// Along the centre line from the start, from 0 up to the length.
    pub distance: f32,
    /// Right of the centre line.
    pub offset: f32,
    /// Above the surface.
    pub height: f32,
}

#[derive(Debug)]
pub struct Road {
    sections: Vec<Section>,
    length: f32,
    widest: f32,
    /// The distance of each of the file's points.
    stations: Vec<f32>,
    cells: HashMap<IVec2, Vec<usize>>,
}

impl Road {
    pub(crate) fn new(all: &[RoadPoint]) -> Result<Self, String> {
        let points = distinct(all);
        if points.len() < 3 {
            return Err(format!("road: a loop needs at least 3 different points, and this has {}", points.len()));
        }
        let (first, second) = (at(points[0]).truncate(), at(points[1]).truncate());
        if points.iter().all(|p| (at(p).truncate() - first).perp_dot((second - first).normalize()).abs() < 0.5) {
            return Err("road: all its points lie on one line, so it makes no loop".into());
        }
        let Samples { mut sections, starts, length } = resample(&points)?;
        // A repeated point lies where the one before it does.
        let mut kept = points.iter().zip(starts).peekable();
        let station = |last: &mut f32, point: &RoadPoint| {
            *last = kept.next_if(|(kept, _)| std::ptr::eq(**kept, point)).map_or(*last, |(_, start)| start as f32);
            Some(*last)
        };
        let stations = all.iter().scan(0.0, station).collect();
        orient(&mut sections, length as f32);
        let mut cells: HashMap<IVec2, Vec<usize>> = HashMap::new();
        for (index, (section, _)) in sections.iter().enumerate() {
            cells.entry(cell(section.position)).or_default().push(index);
        }
        let sections: Vec<Section> = sections.into_iter().map(|(section, _)| section).collect();
        let widest = sections.iter().map(|section| section.width).fold(0.0, f32::max);
        Ok(Self { sections, length: length as f32, widest, stations, cells })
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// How far along the road each of the file's points lies.
    pub fn stations(&self) -> &[f32] {
        &self.stations
    }

    /// The index of the file's point at or before `distance`.
    pub fn point_before(&self, distance: f32) -> usize {
        self.stations.partition_point(|station| *station <= distance).max(1) - 1
    }

    /// The distance from one section to the next.
    pub fn spacing(&self) -> f32 {
        self.length / self.sections.len() as f32
    }

    /// The section of that index, counted round the loop.
    pub fn section(&self, index: isize) -> &Section {
        &self.sections[index.rem_euclid(self.sections.len() as isize) as usize]
    }

    /// The index of the section at or before `distance`, and how far towards the next one it lies.
    pub fn locate(&self, distance: f32) -> (usize, f32) {
        let place = distance.rem_euclid(self.length) / self.spacing();
        (place as usize % self.sections.len(), place.fract())
    }

    /// The cross-section at any distance, which wraps round.
    pub fn at(&self, distance: f32) -> Section {
        let (index, t) = self.locate(distance);
        let (a, b) = (&self.sections[index], self.section(index as isize + 1));
        Section {
            position: a.position.lerp(b.position, t),
            forward: a.forward.lerp(b.forward, t).normalize_or(a.forward),
            right: a.right.lerp(b.right, t).normalize_or(a.right),
            up: a.up.lerp(b.up, t).normalize_or(a.up),
            width: a.width + (b.width - a.width) * t,
            curvature: a.curvature + (b.curvature - a.curvature) * t,
            ..*a
        }
    }

    /// How far ahead of `from` the distance `to` lies, by the shorter way round; negative when behind.
    pub fn ahead(&self, from: f32, to: f32) -> f32 {
        (to - from + self.length / 2.0).rem_euclid(self.length) - self.length / 2.0
    }

    /// Projects onto the nearest stretch of the whole road.
    pub fn project(&self, position: Vec3) -> Projection {
        let away = |index: &usize| self.sections[*index].position.distance_squared(position);
        let closer = |a: &usize, b: &usize| away(a).total_cmp(&away(b));
        let near = self.near(position, CELL).min_by(closer).filter(|index| away(index) <= CELL * CELL);
        let nearest = near.or_else(|| (0..self.sections.len()).min_by(closer)).unwrap_or(0);
        self.project_from(position, nearest as f32 * self.spacing())
    }

    /// Projects onto the stretch around `distance`, so that a crossing or a neighbouring stretch causes no jump.
    pub fn project_from(&self, position: Vec3, distance: f32) -> Projection {
        let start = self.locate(distance).0 as isize;
        let away = |index: &isize| self.section(*index).position.distance_squared(position);
        let nearest = (start - 6..=start + 7).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(start);
        let section = self.section(nearest);
        let along = (position - section.position).dot(section.forward).clamp(-self.spacing(), self.spacing());
        let distance = (nearest as f32 * self.spacing() + along).rem_euclid(self.length);
        let section = self.at(distance);
        let relative = position - section.position;
        Projection { distance, offset: relative.dot(section.right), height: relative.dot(section.up) }
    }

    /// For each piece of road within `margin` of straight above or below `position`, how far above it that lies.
    pub fn surfaces_over(&self, position: Vec3, margin: f32) -> impl Iterator<Item = f32> + '_ {
        let reach = self.spacing() * 0.75 + margin.max(0.0);
        self.near(position, self.widest / 2.0 + reach).filter_map(move |index| {
            let section = &self.sections[index];
            let relative = (position - section.position).truncate();
            let across = section.right.truncate();
            if relative.perp_dot(across).abs() > reach {
                return None;
            }
            let offset = relative.dot(across) / across.length_squared();
            (offset > section.edge(-1.0) - margin && offset < section.edge(1.0) + margin)
                .then(|| section.point(offset).z - position.z)
        })
    }

    fn near(&self, position: Vec3, reach: f32) -> impl Iterator<Item = usize> + '_ {
        let (low, high) = (cell(position - reach), cell(position + reach));
        (low.y..=high.y)
            .flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
            .filter_map(|key| self.cells.get(&key))
            .flatten()
            .copied()
    }
}

fn cell(position: Vec3) -> IVec2 {
    (position.truncate() / CELL).floor().as_ivec2()
}

fn at(point: &RoadPoint) -> DVec3 {
    point.at.0.into()
}

/// Drops repeated points, including a last point that repeats the first.
fn distinct(points: &[RoadPoint]) -> Vec<&RoadPoint> {
    let same = |a: &RoadPoint, b: &RoadPoint| at(a).truncate().distance(at(b).truncate()) < 0.05;
    let mut kept: Vec<&RoadPoint> = points.iter().collect();
    kept.dedup_by(|a, b| same(a, b));
    while kept.len() > 1 && same(kept[0], kept[kept.len() - 1]) {
        kept.pop();
    }
    kept
}

/// The curve between `p[1]` and `p[2]`, by the Barry-Goldman pyramid.
pub(crate) fn spline(p: [DVec3; 4], fraction: f64) -> DVec3 {
    let mut knots = [0.0; 4];
    for i in 1..4 {
        knots[i] = knots[i - 1] + p[i].distance(p[i - 1]).sqrt();
    }
    let t = knots[1] + (knots[2] - knots[1]) * fraction;
    let mix = |a: DVec3, b: DVec3, from: usize, to: usize| a.lerp(b, (t - knots[from]) / (knots[to] - knots[from]));
    let (a, b, c) = (mix(p[0], p[1], 0, 1), mix(p[1], p[2], 1, 2), mix(p[2], p[3], 2, 3));
    mix(mix(a, b, 0, 2), mix(b, c, 1, 3), 1, 2)
}

struct Samples {
    /// Evenly spaced, each with its bank.
    sections: Vec<(Section, f32)>,
    /// The distance of each point.
    starts: Vec<f64>,
    length: f64,
}

fn resample(points: &[&RoadPoint]) -> Result<Samples, String> {
    let count = points.len();
    let controls = |i: usize| [count - 1, 0, 1, 2].map(|step| at(points[(i + step) % count]));
    let (mut steps, mut starts) = (Vec::new(), Vec::new());
    let (mut length, mut last) = (0.0, at(points[0]));
    for i in 0..count {
        starts.push(length);
        let p = controls(i);
        let pieces = p[1].distance(p[2]).ceil().max(8.0);
        for piece in 0..pieces as usize {
            let next = spline(p, (piece + 1) as f64 / pieces);
            steps.push((length, last.distance(next), i, piece as f64 / pieces, 1.0 / pieces));
            length += last.distance(next);
            last = next;
            if length > MAX_LENGTH {
                return Err(format!("road: its length is over the limit of {} km", MAX_LENGTH / 1000.0));
            }
        }
    }
    if length < MIN_LENGTH {
        return Err(format!(
            "road: the loop is {length:.0} m long, too small for a start grid; it needs {MIN_LENGTH} m"
        ));
    }
    let total = (length / SPACING).round();
    let sections = (0..total as usize).map(|index| {
        let distance = index as f64 * length / total;
        let (start, run, i, from, span) = steps[steps.partition_point(|step| step.0 <= distance) - 1];
        let t = from + span * (distance - start) / run.max(1e-9);
        let (a, b) = (points[i], points[(i + 1) % count]);
        let ease = |a: f64, b: f64| (a + (b - a) * t * t * (3.0 - 2.0 * t)) as f32;
        let section = Section {
            position: spline(controls(i), t).as_vec3(),
            width: ease(a.width(), b.width()),
            walls: a.walls != Some(false) && a.gap != Some(true),
            gap: a.gap == Some(true),
            ..Section::default()
        };
        (section, ease(a.bank.unwrap_or(0.0), b.bank.unwrap_or(0.0)))
    });
    Ok(Samples { sections: sections.collect(), starts, length })
}

/// Fills in each section's frame and curvature from its neighbours.
fn orient(sections: &mut [(Section, f32)], length: f32) {
    let count = sections.len();
    for i in 0..count {
        let [before, here, after] = [count - 1, 0, 1].map(|step| sections[(i + step) % count].0.position);
        let (section, bank) = &mut sections[i];
        section.forward = (after - before).normalize_or(Vec3::X);
        let level = section.forward.cross(Vec3::Z).normalize_or(Vec3::NEG_Y);
        section.right = level * libm::cosf(*bank) + level.cross(section.forward) * libm::sinf(*bank);
        section.up = section.right.cross(section.forward).normalize_or(Vec3::Z);
        let (a, b) = ((here - before).truncate(), (after - here).truncate());
        section.curvature = libm::atan2f(a.perp_dot(b), a.dot(b)) * count as f32 / length;
    }
}
