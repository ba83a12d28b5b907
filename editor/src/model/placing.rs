//! What the placing tools put down, and where.

use glam::Vec3;
use pitlane_sim::Catalog;
use pitlane_track::{
    Course, Marker, PICKUP_HEIGHT, Pad, Placed, PlacedBody, Point, Prop, PropShape, Road, Track, range, yaw_of,
};

use super::transform::tidy_yaw;
use super::{ground, kinds, names};

/// The distance between things in a dragged row.
const ROW_SPACING: f32 = 4.0;
const LONGEST_ROW: f32 = 100.0;
const RAMP_LENGTH: f32 = 10.0;
/// A ramp that is put down this near to a gap goes right up to its edge.
const RAMP_SNAP: f32 = 16.0;

/// Something to place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Template {
    /// `None` is the standard box.
    Pickup(Option<String>),
    Pad,
    Prop(PropShape),
    Marker,
    /// By the id of its kind.
    Body(String),
}

impl Template {
    /// A track that holds one of these on each of the spots on the ground.
    pub(crate) fn at(&self, spots: &[Vec3], course: &Course, catalog: &Catalog) -> Track {
        let mut track = Track::default();
        for spot in spots {
            let (at, road) = (Point::rounded(*spot), course.road.as_ref());
            let yaw = road.map(|road| tidy_yaw(yaw_of(road.section_at(road.find(*spot)).forward)));
            let raised = |height: f32| Point::rounded(*spot + course.up_at(*spot) * height);
            match (self, road) {
                (Self::Pickup(kind), _) => {
                    let height = kinds::pickup(catalog, kind.as_deref()).map_or(PICKUP_HEIGHT, |kind| kind.height());
                    track.pickups.push(Placed { at: raised(height), kind: kind.clone(), ..Placed::default() });
                }
                (Self::Pad, _) => track.pads.push(Pad { at, ..Pad::default() }),
                (Self::Prop(PropShape::Ramp), Some(road)) if spots.len() == 1 => {
                    track.props.push(ramp_across(road, *spot))
                }
                (Self::Prop(shape), _) => track.props.push(Prop { at, shape: Some(*shape), yaw, ..Prop::default() }),
                (Self::Marker, _) => track.markers.push(Marker { at, tag: "start".into(), yaw, ..Marker::default() }),
                (Self::Body(kind), _) => {
                    let mut body = PlacedBody::new(kind, at);
                    // On the road it faces along that, wherever the road goes. Scenery stays as it was put.
                    body.yaw = yaw.filter(|_| road.is_some_and(|road| ground::footing(road, *spot).is_none()));
                    track.bodies.push(body);
                }
            }
        }
        track
    }

    pub(crate) fn noun(&self) -> String {
        match self {
            Self::Pickup(_) => "pickup".into(),
            Self::Pad => "pad".into(),
            Self::Prop(shape) => names::of_shape(*shape).into(),
            Self::Marker => "marker".into(),
            Self::Body(kind) => names::readable(kind).to_lowercase(),
        }
    }

    /// Whether it may stand where there is no road or floor.
    pub(crate) fn goes_anywhere(&self) -> bool {
        matches!(self, Self::Body(_))
    }
}

/// A ramp as wide as the road, so that no bike misses it.
fn ramp_across(road: &Road, position: Vec3) -> Prop {
    let spot = road.find(position);
    let way = road.way(spot.way);
    let lips = way.stations().iter().filter(|along| way.at(**along + 1.5).gap && !way.at(**along - 1.5).gap);
    let lip = lips.copied().find(|along| (-RAMP_LENGTH / 2.0..RAMP_SNAP).contains(&way.ahead(spot.along, *along)));
    let top = lip.unwrap_or(spot.along + RAMP_LENGTH / 2.0);
    ramp_between(way.at(top - RAMP_LENGTH).position, way.at(top).position, way.at(top - RAMP_LENGTH / 2.0).width, 2.0)
}

/// From one place on the road to another, where it stands `height` above it.
pub(super) fn ramp_between(foot: Vec3, top: Vec3, width: f32, height: f32) -> Prop {
    let size = [RAMP_LENGTH, width.round(), (height + top.z - foot.z).max(0.5)];
    Prop {
        at: Point::rounded(foot.midpoint(top).with_z(foot.z)),
        shape: Some(PropShape::Ramp),
        size: Some(size.map(|side| ((f64::from(side) * 10.0).round() / 10.0).clamp(range::SIZE.0, range::SIZE.1))),
        yaw: Some(tidy_yaw(yaw_of(top - foot))),
        ..Prop::default()
    }
}

/// Spots across the whole road at a point; in an arena, a short row through it.
pub(crate) fn row_across(course: &Course, point: Vec3) -> Vec<Vec3> {
    match &course.road {
        Some(road) => road.section_at(road.find(point)).row(0.0).collect(),
        None => row_between(course, point - Vec3::Y * 1.5 * ROW_SPACING, point + Vec3::Y * 1.5 * ROW_SPACING, None),
    }
}

/// Evenly spaced spots from one point to another. They are on the ground, unless it is for something of a `size` that may
/// stand anywhere.
pub(crate) fn row_between(course: &Course, from: Vec3, to: Vec3, size: Option<f32>) -> Vec<Vec3> {
    let spacing = size.map_or(ROW_SPACING, |size| (size * 1.5).max(ROW_SPACING));
    let gaps = (from.distance(to) / spacing).round().min(LONGEST_ROW);
    let spots = (0..=gaps as u32).map(|index| from.lerp(to, index as f32 / gaps.max(1.0)));
    spots.filter_map(|spot| ground::settle(course, spot).or(size.map(|_| spot))).collect()
}
