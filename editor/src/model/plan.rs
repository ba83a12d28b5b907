//! A change to the road that a tool has worked out, and the choice of the best of several.

use std::collections::BTreeSet;

use glam::Vec3;
use pitlane_track::{Course, Known, Part, Prop, Track, examine};

use super::document::bare;
use super::points::station;

pub(crate) struct Plan {
    /// Only the road and what is built with it.
    pub(super) track: Track,
    pub(crate) ramp: Option<Prop>,
    /// The points that it has added.
    pub(crate) parts: BTreeSet<Part>,
}

impl Plan {
    pub(super) fn new(track: &Track) -> Self {
        let mut track = bare(track);
        track.pads.clear();
        Self { track, ramp: None, parts: BTreeSet::new() }
    }

    /// The first of the plans that adds no problem to the track, or else the one that adds fewest.
    pub(super) fn best(track: &Track, known: &Known, plans: impl Iterator<Item = Self>) -> Option<Self> {
        let (before, mut best) = (Self::new(track).flaws(known).unwrap_or(0), None::<(usize, Self)>);
        for (flaws, plan) in plans.filter_map(|plan| Some((plan.flaws(known)?, plan))) {
            if flaws <= before {
                return Some(plan);
            } else if best.as_ref().is_none_or(|(fewest, _)| flaws < *fewest) {
                best = Some((flaws, plan));
            }
        }
        best.map(|(_, plan)| plan)
    }

    /// `None` if it makes no road.
    fn flaws(&self, known: &Known) -> Option<usize> {
        let mut track = self.track.clone();
        track.props.extend(self.ramp.clone());
        Some(examine(&Course::new("", track.clone().into()).ok()?, &track, known).len())
    }

    pub(crate) fn apply(&self, track: &mut Track) {
        track.road.clone_from(&self.track.road);
        track.branches.clone_from(&self.track.branches);
        track.props.extend(self.ramp.clone());
    }

    /// The two edges of each piece of road that it would build, for showing beforehand.
    pub(crate) fn outline(&self) -> Vec<Vec<[Vec3; 2]>> {
        let Ok(Some(road)) = self.track.build_road() else { return Vec::new() };
        let ends = [self.parts.first(), self.parts.last()].map(|part| station(&road, *part?));
        let [Some((way, from)), Some((_, to))] = ends else { return Vec::new() };
        let line = road.way(way);
        let is_whole = way > 0 && self.parts.len() == self.track.branches[way - 1].road.len();
        let (from, to) = if is_whole { (0.0, line.length()) } else { (from, to) };
        let sections: Vec<_> = (0..=((to - from) / 2.0) as u32).map(|step| line.at(from + step as f32 * 2.0)).collect();
        let edges = |section: &pitlane_track::Section| [-1.0, 1.0].map(|side| section.point(section.edge(side)));
        sections.split(|section| section.gap).map(|piece| piece.iter().map(edges).collect()).collect()
    }
}
