//! Names one entry of a track's lists, whatever its kind.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Point, TrackFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Point(usize),
    Pickup(usize),
    Pad(usize),
    Prop(usize),
    Marker(usize),
}

/// Its path in the file.
impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (list, index) = match self {
            Self::Point(index) => ("road", index),
            Self::Pickup(index) => ("pickups", index),
            Self::Pad(index) => ("pads", index),
            Self::Prop(index) => ("props", index),
            Self::Marker(index) => ("markers", index),
        };
        write!(f, "{list}[{index}]")
    }
}

impl TrackFile {
    pub fn things(&self) -> impl Iterator<Item = Thing> + use<> {
        ((0..self.road.len()).map(Thing::Point))
            .chain((0..self.pickups.len()).map(Thing::Pickup))
            .chain((0..self.pads.len()).map(Thing::Pad))
            .chain((0..self.props.len()).map(Thing::Prop))
            .chain((0..self.markers.len()).map(Thing::Marker))
    }

    /// `None` when there is no such thing.
    pub fn position(&self, thing: Thing) -> Option<Point> {
        match thing {
            Thing::Point(index) => self.road.get(index).map(|it| it.at),
            Thing::Pickup(index) => self.pickups.get(index).map(|it| it.at),
            Thing::Pad(index) => self.pads.get(index).map(|it| it.at),
            Thing::Prop(index) => self.props.get(index).map(|it| it.at),
            Thing::Marker(index) => self.markers.get(index).map(|it| it.at),
        }
    }

    pub fn position_mut(&mut self, thing: Thing) -> &mut Point {
        match thing {
            Thing::Point(index) => &mut self.road[index].at,
            Thing::Pickup(index) => &mut self.pickups[index].at,
            Thing::Pad(index) => &mut self.pads[index].at,
            Thing::Prop(index) => &mut self.props[index].at,
            Thing::Marker(index) => &mut self.markers[index].at,
        }
    }

    /// `None` for a thing that faces no way.
    pub fn yaw_mut(&mut self, thing: Thing) -> Option<&mut Option<f64>> {
        match thing {
            Thing::Point(_) | Thing::Pickup(_) => None,
            Thing::Pad(index) => Some(&mut self.pads[index].yaw),
            Thing::Prop(index) => Some(&mut self.props[index].yaw),
            Thing::Marker(index) => Some(&mut self.markers[index].yaw),
        }
    }

    /// Takes things out, and returns them as a track of their own.
    pub fn extract(&mut self, things: &BTreeSet<Thing>) -> Self {
        fn take<T>(list: &mut Vec<T>, things: &BTreeSet<Thing>, name: fn(usize) -> Thing) -> Vec<T> {
            let mut indices = 0..;
            list.extract_if(.., |_| indices.next().is_some_and(|index| things.contains(&name(index)))).collect()
        }
        Self {
            road: take(&mut self.road, things, Thing::Point),
            pickups: take(&mut self.pickups, things, Thing::Pickup),
            pads: take(&mut self.pads, things, Thing::Pad),
            props: take(&mut self.props, things, Thing::Prop),
            markers: take(&mut self.markers, things, Thing::Marker),
            ..Self::default()
        }
    }

    /// Adds everything of another track but its road, and returns what those things now are.
    pub fn append(&mut self, more: Self) -> BTreeSet<Thing> {
        fn add<T>(list: &mut Vec<T>, more: Vec<T>, name: fn(usize) -> Thing) -> impl Iterator<Item = Thing> + use<T> {
            let first = list.len();
            list.extend(more);
            (first..list.len()).map(name)
        }
        add(&mut self.pickups, more.pickups, Thing::Pickup)
            .chain(add(&mut self.pads, more.pads, Thing::Pad))
            .chain(add(&mut self.props, more.props, Thing::Prop))
            .chain(add(&mut self.markers, more.markers, Thing::Marker))
            .collect()
    }
}
