//! `track`: the road's own coordinates, and markers.

use std::path::Path;

use glam::Vec3;
use pitlane_track::Road;

use crate::bind::Access::Read;
use crate::bind::record::declare as record;
use crate::bind::{Holder, Topic};
use crate::lua::{Checked, Cx};

record! {
    /// A cross-section of the road.
    RoadPoint {
        /// On the surface, at the centre.
        position: Vec3,
        /// Along the road, of length 1.
        forward: Vec3,
        /// Across the surface, of length 1.
        right: Vec3,
        /// Away from the surface, of length 1.
        up: Vec3,
        /// From edge to edge.
        width: f32,
        /// One over the radius; positive turns left.
        curvature: f32,
        /// Whether there is no surface here.
        gap: bool,
    }
}

record! {
    /// A position in the road's own coordinates.
    RoadPlace {
        /// Along the centre line from the start, from 0 up to `track.length`.
        distance: f32,
        /// Right of the centre line.
        offset: f32,
        /// Above the surface.
        height: f32,
    }
}

record! {
    /// A place that the track's designer has tagged.
    Marker {
        /// Where it is.
        position: Vec3,
        /// The way that it faces.
        yaw: f64,
        /// Its tag.
        tag: String,
    }
}

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("track", Holder::Table, "The track that is being raced.");
    api.field("name", "Its name.", |cx: Cx| Ok(cx.world().terrain.course.name.clone()));
    api.field("id", "The name of its file without the ending, as `race.next` and `pitlane play` take it.", |cx: Cx| {
        Ok(id(cx))
    });
    api.field("length", "Of one lap, in metres; 0 for an arena, which has no road.", |cx: Cx| {
        Ok(cx.world().terrain.course.length())
    });
    api.function(
        Read,
        "at(distance)",
        "The road at a distance from the start line, which wraps round.",
        |cx: Cx, distance: f64| {
            let at = on_road(cx, |road| road.at(distance.rem_euclid(f64::from(road.length())) as f32))?;
            let (position, forward, right, up) = (at.position, at.forward, at.right, at.up);
            Ok(RoadPoint { position, forward, right, up, width: at.width, curvature: at.curvature, gap: at.gap })
        },
    );
    api.function(
        Read,
        "project(position, near)",
        "A position in the road's coordinates. With `near`, a distance within about 10 m of the answer, it keeps to that \
         stretch where the road crosses itself.",
        |cx: Cx, position: Vec3, near: Option<f32>| {
            cx.charge(20);
            let at = on_road(cx, |road| near.map_or_else(|| road.project(position), |near| road.project_from(position, near)))?;
            Ok(RoadPlace { distance: at.distance, offset: at.offset, height: at.height })
        },
    );
    api.function(
        Read,
        "markers(tag)",
        "Its markers, all or those with a tag, in the file's order.",
        |cx: Cx, tag: Option<String>| {
            let world = cx.world();
            let markers = &world.terrain.course.file.markers;
            cx.charge(markers.len() / 16);
            let tagged = markers.iter().filter(|marker| tag.as_ref().is_none_or(|tag| marker.tag == *tag));
            Ok(tagged
                .map(|m| Marker { position: m.at.vec(), yaw: m.yaw.unwrap_or(0.0), tag: m.tag.clone() })
                .collect::<Vec<_>>())
        },
    );
    api
}

pub(super) fn id(cx: Cx) -> String {
    Path::new(&cx.world().terrain.course.source).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn on_road<T>(cx: Cx, ask: impl FnOnce(&Road) -> T) -> Checked<T> {
    cx.world()
        .terrain
        .course
        .road
        .as_ref()
        .map(ask)
        .ok_or_else(|| "an arena has no road; check `track.length > 0`".into())
}
