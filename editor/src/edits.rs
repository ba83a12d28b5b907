//! The changes that tools and commands make to a track.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use glam::Vec3;
use pitlane_sim::{Catalog, Def, PickupKind};
use pitlane_track::{
    Course, Marker, PICKUP_HEIGHT, Pad, Placed, Point, Prop, PropShape, RoadPoint, Thing, TrackFile, yaw_of,
};

use crate::ground;

/// The distance between things in a dragged row.
const ROW_SPACING: f32 = 4.0;
const LONGEST_ROW: f32 = 100.0;

/// Something to place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Template {
    /// `None` is the standard box.
    Pickup(Option<String>),
    Pad,
    Prop(PropShape),
    Marker,
}

pub(crate) fn kind_of<'a>(catalog: &'a Catalog, id: Option<&str>) -> Option<&'a Def<PickupKind>> {
    id.map_or(catalog.pickups.first(), |id| catalog.pickups.get(id))
}

impl Template {
    /// A track that holds one of these on each of the spots on the ground.
    pub(crate) fn at(&self, spots: &[Vec3], course: &Course, catalog: &Catalog) -> TrackFile {
        let mut file = TrackFile::default();
        for spot in spots {
            let at = Point::rounded(*spot);
            let yaw = course.road.as_ref().map(|road| tidy_yaw(yaw_of(road.at(road.project(*spot).distance).forward)));
            match self {
                Self::Pickup(kind) => {
                    let height = kind_of(catalog, kind.as_deref()).map_or(PICKUP_HEIGHT, |kind| kind.height());
                    file.pickups.push(Placed {
                        at: Point::rounded(*spot + Vec3::Z * height),
                        kind: kind.clone(),
                        ..Placed::default()
                    });
                }
                Self::Pad => file.pads.push(Pad { at, ..Pad::default() }),
                Self::Prop(shape) => file.props.push(Prop { at, shape: Some(*shape), yaw, ..Prop::default() }),
                Self::Marker => file.markers.push(Marker { at, tag: "start".into(), yaw, ..Marker::default() }),
            }
        }
        file
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Pickup(_) => "pickup",
            Self::Pad => "pad",
            Self::Prop(_) => "prop",
            Self::Marker => "marker",
        }
    }
}

/// Within one turn, and short to write.
pub(crate) fn tidy_yaw(yaw: f32) -> f64 {
    (f64::from((yaw + PI).rem_euclid(TAU) - PI) * 1000.0).round() / 1000.0 + 0.0
}

/// Spots across the whole road at a point; in an arena, a short row through it.
pub(crate) fn row_across(course: &Course, point: Vec3) -> Vec<Vec3> {
    match &course.road {
        Some(road) => road.at(road.project(point).distance).row(0.0).collect(),
        None => row_between(course, point - Vec3::Y * 1.5 * ROW_SPACING, point + Vec3::Y * 1.5 * ROW_SPACING),
    }
}

/// Evenly spaced spots on the ground from one point to another.
pub(crate) fn row_between(course: &Course, from: Vec3, to: Vec3) -> Vec<Vec3> {
    let gaps = (from.distance(to) / ROW_SPACING).round().min(LONGEST_ROW);
    let spots = (0..=gaps as u32).map(|index| from.lerp(to, index as f32 / gaps.max(1.0)));
    spots.filter_map(|spot| Some(spot.with_z(ground::height(course, spot)?))).collect()
}

/// Moves things. Unless the move is vertical, each keeps its height above the surface.
pub(crate) fn shift(file: &mut TrackFile, course: &Course, things: &BTreeSet<Thing>, by: Vec3) {
    let road_moves = things.iter().any(|thing| matches!(thing, Thing::Point(_)));
    for thing in things.iter().filter(|_| by != Vec3::ZERO) {
        let at = file.position_mut(*thing);
        let (from, to) = (at.vec(), at.vec() + by);
        let climb = || Some(ground::height(course, to)? - ground::height(course, from)?);
        let climb = if by.z == 0.0 && !road_moves { climb().unwrap_or(0.0) } else { 0.0 };
        *at = Point::rounded(to + Vec3::Z * climb);
    }
}

/// Adds a point to the nearest stretch, and returns it. On the road it goes on the centre line, and changes little.
pub(crate) fn add_point(file: &mut TrackFile, course: &Course, near: Vec3) -> Thing {
    let Some(road) = course.road.as_ref().filter(|_| file.road == course.file.road) else {
        file.road.push(RoadPoint { at: Point::rounded(near), ..RoadPoint::default() });
        return Thing::Point(file.road.len() - 1);
    };
    let place = road.project(near);
    let (section, before) = (road.at(place.distance), road.point_before(place.distance));
    let at = if place.offset.abs() < section.width / 2.0 { section.position } else { near.with_z(section.position.z) };
    let bank = (f64::from(section.right.z.asin()) * 100.0).round() / 100.0;
    let point = RoadPoint {
        at: Point::rounded(at),
        width: Some((f64::from(section.width) * 10.0).round() / 10.0),
        bank: (bank != 0.0).then_some(bank),
        ..file.road[before].clone()
    };
    file.road.insert(before + 1, point);
    Thing::Point(before + 1)
}

pub(crate) fn centre(file: &TrackFile, things: impl IntoIterator<Item = Thing>) -> Option<Vec3> {
    let (low, high) = bounds(file, things)?;
    Some(low.midpoint(high))
}

pub(crate) fn bounds(file: &TrackFile, things: impl IntoIterator<Item = Thing>) -> Option<(Vec3, Vec3)> {
    let positions = things.into_iter().filter_map(|thing| file.position(thing)).map(|at| (at.vec(), at.vec()));
    positions.reduce(|(low, high), (at, _)| (low.min(at), high.max(at)))
}
