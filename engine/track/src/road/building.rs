//! Builds a track's road: a loop or a stage, and its branches.

use std::borrow::Cow;

use glam::Vec3;

use super::framing::{aim, orient};
use super::sampling::{Ends, Sample, Sampler, Samples, at, distinct};
use super::{Byway, Grid, MIN_LENGTH, Road, Section, Stretch};
use crate::limits::NEWEST;
use crate::{Branch, RoadPoint, Track, TrackFile};

/// In metres: the straight that a stage has before its start and after its finish, and the road that a branch borrows at each end.
const APRON: f32 = 100.0;
/// Once a branch is clear of the road, it comes to its own height and bank within this many metres.
const EASING: f32 = 40.0;

impl TrackFile {
    /// `None` for an arena.
    pub fn build_road(&self) -> Result<Option<Road>, String> {
        let branches: Vec<Branch> = self.later("branches").unwrap_or_default();
        let plain = |point: &RoadPoint| RoadPoint { unknown: Default::default(), ..point.clone() };
        let points: Cow<[RoadPoint]> =
            if self.is_of_version_1() { self.road.iter().map(plain).collect() } else { (&self.road).into() };
        build(&points, self.later("closed") != Some(false), &branches, self.version == Some(NEWEST))
    }
}

impl Track {
    /// `None` for an arena.
    pub fn build_road(&self) -> Result<Option<Road>, String> {
        build(&self.road, !self.is_stage(), &self.branches, !self.is_plain())
    }
}

fn build(
    points: &[RoadPoint],
    is_closed: bool,
    branches: &[Branch],
    has_exact_gaps: bool,
) -> Result<Option<Road>, String> {
    if points.is_empty() {
        return if branches.is_empty() {
            Ok(None)
        } else {
            Err("branches: there is no `road` for them to leave".into())
        };
    }
    let mut sampler = Sampler { has_exact_gaps, ..Sampler::default() };
    let mut road = main_road(points, is_closed, &mut sampler).map_err(|message| format!("road: {message}"))?;
    for (index, branch) in branches.iter().enumerate() {
        let byway = byway(&road, points, branch, &mut sampler);
        road.byways.push(byway.map_err(|message| format!("branches[{index}]: {message}"))?);
    }
    road.has_magnets |= road.byways.iter().any(|byway| byway.road.has_magnets);
    road.surfaces = sampler.surfaces;
    Ok(Some(road))
}

impl Road {
    /// `lead` of the samples lie before distance 0.
    fn of(Samples { all, stations, length }: Samples, spacing: f32, lead: Option<usize>) -> Self {
        let (sections, stretches): (Vec<Section>, Vec<Stretch>) = all.iter().map(|it| (it.section, it.stretch)).unzip();
        let own = sections.iter().zip(&stretches).enumerate().filter(|(_, (_, stretch))| !stretch.is_borrowed);
        Self {
            grid: Grid::new(own.map(|(index, (section, _))| (index, section.position))),
            widest: sections.iter().map(|section| section.width).fold(0.0, f32::max),
            has_magnets: stretches.iter().any(|stretch| stretch.is_magnetic),
            length: length as f32,
            sections,
            stretches,
            spacing,
            lead,
            stations,
            surfaces: Vec::new(),
            byways: Vec::new(),
        }
    }
}

fn main_road(all: &[RoadPoint], is_closed: bool, sampler: &mut Sampler) -> Result<Road, String> {
    let points = distinct(all, is_closed);
    let (what, least) = if is_closed { ("loop", 3) } else { ("stage", 2) };
    if points.len() < least {
        return Err(format!("a {what} needs at least {least} different points, and this has {}", points.len()));
    }
    let (first, second) = (at(points[0]).truncate(), at(points[1]).truncate());
    let is_in_line =
        |point: &&RoadPoint| (at(point).truncate() - first).perp_dot((second - first).normalize()).abs() < 0.5;
    if is_closed && points.iter().all(|point| is_in_line(point) && !point.is_magnetic()) {
        return Err("all its points lie on one line, so it makes no loop".into());
    }
    let mut samples = sampler.sample(all, &points, if is_closed { Ends::Joined } else { Ends::Free })?;
    let (length, steps) = (samples.length, (samples.all.len() - usize::from(!is_closed)) as f32);
    if length < MIN_LENGTH {
        let purpose = if is_closed { "for a start grid" } else { "to race" };
        return Err(format!("the {what} is {length:.0} m long, too small {purpose}; it needs {MIN_LENGTH} m"));
    }
    let spacing = length as f32 / steps;
    aim(&mut samples.all, is_closed);
    let lead = (!is_closed).then(|| {
        // The aprons level out, so that bikes can stand on them.
        let apron = |end: Sample, way: f32| {
            let mut last = end;
            (1..=(APRON / spacing) as usize).map(move |step| {
                let left = (1.0 - step as f32 * spacing / EASING).max(0.0);
                let forward = (end.section.forward * Vec3::new(1.0, 1.0, left)).normalize_or(Vec3::X);
                let position = last.section.position + forward * spacing * way;
                let section = Section { position, forward, walls: true, gap: false, ..end.section };
                let bank = (end.bank + std::f32::consts::PI).rem_euclid(std::f32::consts::TAU) - std::f32::consts::PI;
                last = Sample { section, stretch: Stretch::default(), bank: bank * left };
                last
            })
        };
        let (start, end) = (samples.all[0], samples.all[samples.all.len() - 1]);
        let lead: Vec<Sample> = apron(start, -1.0).collect();
        samples.all.splice(0..0, lead.iter().rev().copied());
        samples.all.extend(apron(end, 1.0));
        lead.len()
    });
    orient(&mut samples.all, is_closed, (steps, length as f32));
    Ok(Road::of(samples, spacing, lead))
}

fn byway(main: &Road, points: &[RoadPoint], branch: &Branch, sampler: &mut Sampler) -> Result<Byway, String> {
    for (key, index) in [("from", branch.from), ("to", branch.to)] {
        if index >= points.len() {
            return Err(format!("`{key}` is {index}, and the road's points are 0 to {}", points.len() - 1));
        }
    }
    let ends_the_lap = branch.to == 0 && branch.from > 0 && main.is_closed();
    let (from, to) = (main.stations[branch.from], if ends_the_lap { main.length } else { main.stations[branch.to] });
    if to <= from {
        let cause = if main.is_closed() { ", as a branch cannot pass the start line" } else { "" };
        return Err(format!("`to` ({}) must be a later point than `from` ({}){cause}", branch.to, branch.from));
    }

    // It has the width, walls and surface of its own nearest point right up to the road.
    let end = |on_road: &RoadPoint, own: Option<&RoadPoint>| {
        let own = own.unwrap_or(on_road);
        let mut end =
            RoadPoint { width: Some(own.width().min(on_road.width())), walls: own.walls, ..RoadPoint::default() };
        (end.at, end.bank) = (on_road.at, on_road.bank);
        end.set_surface(own.surface());
        end.set_magnetic(on_road.is_magnetic());
        end
    };
    let ends = [end(&points[branch.from], branch.road.first()), end(&points[branch.to], branch.road.last())];
    let all: Vec<RoadPoint> = ends[..1].iter().chain(&branch.road).chain(&ends[1..]).cloned().collect();
    let distinct = distinct(&all, false);
    if distinct.len() < 2 {
        return Err("it has no length".into());
    }
    let mut samples =
        sampler.sample(&all, &distinct, Ends::Aimed([from, to].map(|it| main.at(it).forward.as_dvec3())))?;
    let (last, length) = (samples.all.len() - 1, samples.length as f32);
    let spacing = length / last as f32;

    // Distance along it counts as the road's own where the two overlap, and evenly in between.
    let mut mapped = vec![0.0; last + 1];
    let mut pulls = vec![(0.0, Vec3::Z); last + 1];
    let mut mouth = |order: &mut dyn Iterator<Item = usize>, mut distance: f32| {
        let (mut inside, mut beyond) = (None, 0.0);
        for index in order.take(last / 2) {
            let section = &mut samples.all[index].section;
            let mut place = main.project_from(section.position, distance);
            for _ in 0..2 {
                let under = main.at(place.distance);
                place = main.project_from(section.position.with_z(under.point(place.offset).z), distance);
            }
            distance += main.ahead(distance, place.distance);
            let under = main.at(distance);
            let clear = (under.width + section.width) / 2.0;
            if beyond == 0.0 && place.offset.abs() < clear {
                (inside, mapped[index]) = (Some(index), distance.clamp(from, to));
            } else {
                beyond += spacing / EASING.min(length / 4.0);
            }
            if beyond >= 1.0 {
                break;
            }
            let pull = 1.0 - beyond * beyond * (3.0 - 2.0 * beyond);
            section.position.z += (under.point(place.offset.clamp(-clear, clear)).z - section.position.z) * pull;
            pulls[index] = (pull, under.up);
        }
        inside.map(|index| (index, beyond > 0.0))
    };
    let (parts, leaves) = mouth(&mut (0..=last), from).unwrap_or((0, false));
    let (joins, returns) = mouth(&mut (0..=last).rev(), to).unwrap_or((last, false));
    (mapped[0], mapped[last]) = (from, to);
    let (low, high) = (mapped[parts], mapped[joins]);
    (parts..joins)
        .for_each(|index| mapped[index] = low + (high - low) * (index - parts) as f32 / (joins - parts) as f32);
    (1..=last).for_each(|index| mapped[index] = mapped[index].max(mapped[index - 1]));

    let count = (APRON / spacing.max(1.0)) as usize;
    let borrowed = |distance: f32| {
        let stretch = Stretch { is_borrowed: true, ..main.stretch_at(distance) };
        Sample { section: main.at(distance), stretch, bank: 0.0 }
    };
    aim(&mut samples.all, false);
    for (sample, (pull, up)) in samples.all.iter_mut().zip(pulls).filter(|(_, (pull, _))| *pull > 0.0) {
        let level = sample.section.forward.cross(Vec3::Z).normalize_or(Vec3::NEG_Y);
        let flush = libm::atan2f(-up.dot(level), up.dot(level.cross(sample.section.forward)));
        sample.bank += (flush - sample.bank) * pull;
    }
    orient(&mut samples.all, false, (last as f32, length));
    samples.all[last] =
        Sample { section: Section { width: samples.all[last].section.width, ..main.at(to) }, ..borrowed(to) };
    samples.all.splice(0..0, (1..=count).rev().map(|step| borrowed(from - step as f32 * spacing)));
    samples.all.extend((1..=count).map(|step| borrowed(to + step as f32 * spacing)));
    let (parts, joins) = (parts as f32 * spacing, joins as f32 * spacing);
    Ok(Byway {
        road: Road::of(samples, spacing, Some(count)),
        from,
        to,
        parts,
        joins,
        is_apart: leaves && returns,
        mapped,
    })
}
