//! Names anything that a track of version 2 holds.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Point, RoadPoint, Thing, Track};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Part {
    Point(usize),
    /// A branch as a whole. It has no position of its own.
    Branch(usize),
    /// The branch, and its point.
    BranchPoint(usize, usize),
    Pickup(usize),
    Pad(usize),
    Prop(usize),
    Marker(usize),
    Body(usize),
}

impl From<Thing> for Part {
    fn from(thing: Thing) -> Self {
        match thing {
            Thing::Point(index) => Self::Point(index),
            Thing::Pickup(index) => Self::Pickup(index),
            Thing::Pad(index) => Self::Pad(index),
            Thing::Prop(index) => Self::Prop(index),
            Thing::Marker(index) => Self::Marker(index),
        }
    }
}

impl Part {
    /// `None` for what version 1 lacks.
    pub fn thing(self) -> Option<Thing> {
        match self {
            Self::Point(index) => Some(Thing::Point(index)),
            Self::Pickup(index) => Some(Thing::Pickup(index)),
            Self::Pad(index) => Some(Thing::Pad(index)),
            Self::Prop(index) => Some(Thing::Prop(index)),
            Self::Marker(index) => Some(Thing::Marker(index)),
            Self::Branch(_) | Self::BranchPoint(..) | Self::Body(_) => None,
        }
    }

    /// Whether it is a point of the road or of a branch.
    pub fn is_point(self) -> bool {
        matches!(self, Self::Point(_) | Self::BranchPoint(..))
    }
}

/// Its path in the file.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch(branch) => write!(f, "branches[{branch}]"),
            Self::BranchPoint(branch, index) => write!(f, "branches[{branch}].road[{index}]"),
            Self::Body(index) => write!(f, "bodies[{index}]"),
            _ => self.thing().map_or(Ok(()), |thing| thing.fmt(f)),
        }
    }
}

impl Track {
    /// Everything that has a position.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        let lengths: Vec<usize> = self.branches.iter().map(|branch| branch.road.len()).collect();
        let of_branch =
            |(branch, length): (usize, usize)| (0..length).map(move |index| Part::BranchPoint(branch, index));
        (self.things().take(self.road.len()).map(Part::from))
            .chain(lengths.into_iter().enumerate().flat_map(of_branch))
            .chain(self.things().skip(self.road.len()).map(Part::from))
            .chain((0..self.bodies.len()).map(Part::Body))
    }

    pub fn point(&self, part: Part) -> Option<&RoadPoint> {
        match part {
            Part::Point(index) => self.road.get(index),
            Part::BranchPoint(branch, index) => self.branches.get(branch)?.road.get(index),
            _ => None,
        }
    }

    pub fn point_mut(&mut self, part: Part) -> Option<&mut RoadPoint> {
        match part {
            Part::Point(index) => self.road.get_mut(index),
            Part::BranchPoint(branch, index) => self.branches.get_mut(branch)?.road.get_mut(index),
            _ => None,
        }
    }

    /// `None` when there is no such part.
    pub fn place(&self, part: Part) -> Option<Point> {
        match part {
            Part::BranchPoint(..) => Some(self.point(part)?.at),
            Part::Body(index) => Some(self.bodies.get(index)?.at),
            _ => self.position(part.thing()?),
        }
    }

    pub fn place_mut(&mut self, part: Part) -> Option<&mut Point> {
        self.place(part)?;
        match part {
            Part::BranchPoint(..) => Some(&mut self.point_mut(part)?.at),
            Part::Body(index) => Some(&mut self.bodies[index].at),
            _ => Some(self.position_mut(part.thing()?)),
        }
    }

    /// The yaw of a part that faces a way.
    pub fn facing_mut(&mut self, part: Part) -> Option<&mut Option<f64>> {
        self.place(part)?;
        match part {
            Part::Body(index) => Some(&mut self.bodies[index].yaw),
            _ => self.yaw_mut(part.thing()?),
        }
    }

    /// Puts a point into the road before the one of that index. Branches keep their ends.
    pub fn insert_point(&mut self, index: usize, point: RoadPoint) {
        self.road.insert(index, point);
        for branch in &mut self.branches {
            branch.from += usize::from(branch.from >= index);
            branch.to += usize::from(branch.to >= index && branch.to > 0);
        }
    }

    /// Takes parts out, and returns them as a track of their own, with every point in its `road`. A branch that loses an end
    /// takes the next point outwards; one that loses all of its own points goes.
    pub fn take_out(&mut self, parts: &BTreeSet<Part>) -> Self {
        let mut taken = Self::from(self.extract(&parts.iter().filter_map(|part| part.thing()).collect()));
        let mut indices = 0..;
        taken
            .bodies
            .extend(self.bodies.extract_if(.., |_| indices.next().is_some_and(|at| parts.contains(&Part::Body(at)))));
        let (count, is_stage, mut numbers) = (self.road.len(), self.is_stage(), 0..);
        let kept_before = |index: usize| index - parts.range(Part::Point(0)..Part::Point(index)).count();
        self.branches.retain_mut(|branch| {
            let (number, mut indices, had_points) = (numbers.next().unwrap_or(0), 0.., !branch.road.is_empty());
            let goes =
                |_: &mut RoadPoint| indices.next().is_some_and(|at| parts.contains(&Part::BranchPoint(number, at)));
            taken.road.extend(branch.road.extract_if(.., goes));
            (branch.from, branch.to) = (kept_before(branch.from + 1).saturating_sub(1), kept_before(branch.to));
            if branch.to >= count {
                branch.to = if is_stage { count.saturating_sub(1) } else { 0 };
            }
            branch.from != branch.to
                && !parts.contains(&Part::Branch(number))
                && !(had_points && branch.road.is_empty())
        });
        taken
    }

    /// Adds everything of another track but its roads, and returns what those things now are.
    pub fn take_in(&mut self, mut more: Self) -> BTreeSet<Part> {
        let first = self.bodies.len();
        self.bodies.append(&mut more.bodies);
        let things = self.append(std::mem::take(&mut *more));
        things.into_iter().map(Part::from).chain((first..self.bodies.len()).map(Part::Body)).collect()
    }
}
