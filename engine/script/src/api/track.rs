//! `track`: the road's own coordinates, and markers.

use std::path::Path;

use glam::Vec3;
use pitlane_track::{Road, Section};

use crate::bind::Access::Read;
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Topic};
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
        /// The id that the track gives for what it is made of; nil for plain road.
        surface: Option<String>,
        /// Whether it holds bikes and bodies at any angle.
        magnetic: bool,
        /// Whether it has a roof.
        tunnel: bool,
    }
}

record! {
    /// A position in the road's own coordinates.
    RoadPlace {
        /// Along the centre line from the start, from 0 up to `track.length`. On a branch, what that place counts as.
        distance: f32,
        /// The branch that it is on, from 1; nil on the main road.
        branch: Option<u32>,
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
    api.field("length", "Of one lap or of a stage, in metres; 0 for an arena, which has no road.", |cx: Cx| {
        Ok(cx.world().terrain.course.length())
    });
    api.field("stage", "Whether it is raced once, from one end to the other.", |cx: Cx| {
        Ok(cx.world().terrain.course.is_stage())
    });
    api.field("branches", "How many other ways there are beside the main road.", |cx: Cx| {
        Ok(cx.world().terrain.course.road.as_ref().map_or(0, |road| road.byways().len() as u32))
    });
    api.function(
        Read,
        "at(distance, branch)",
        "The road at a distance from the start line, which wraps round a circuit and stops at a stage's ends. With `branch`, \
         it is that branch where it stands in for the main road.",
        |cx: Cx, distance: f64, branch: Option<Int<1, 64>>| on_road(cx, |main| point(main, distance, branch))?,
    );
    api.function(
        Read,
        "curvature(distance, branch)",
        "The same as `track.at(distance, branch).curvature`, and far quicker.",
        |cx: Cx, distance: f64, branch: Option<Int<1, 64>>| {
            on_road(cx, |main| way_at(main, distance, branch).map(|(road, along)| road.at(along).curvature))?
        },
    );
    api.function(
        Read,
        "project(position, near)",
        "A position in the coordinates of the road or of a branch. With `near`, a distance within about 10 m of the answer, it \
         keeps to that stretch where the road crosses itself.",
        |cx: Cx, position: Vec3, near: Option<f32>| {
            let at = on_road(cx, |road| {
                cx.charge(20 + 10 * road.byways().len());
                near.map_or_else(|| road.find(position), |near| road.follow(position, 0, near))
            })?;
            let branch = Some(at.way as u32).filter(|way| *way > 0);
            Ok(RoadPlace { distance: at.distance, branch, offset: at.offset, height: at.height })
        },
    );
    api.function(
        Read,
        "up(position)",
        "The way that things fall away from there: the road's own `up` within 8 m of a magnetic stretch, and otherwise vec(0, 0, 1).",
        |cx: Cx, position: Vec3| {
            let course = &cx.world().terrain.course;
            cx.charge(course.road.as_ref().filter(|road| road.has_magnets()).map_or(0, |road| 20 + road.byways().len()));
            Ok(course.up_at(position))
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

/// The way that a script means, and how far along that.
fn way_at(main: &Road, distance: f64, branch: Option<Int<1, 64>>) -> Checked<(&Road, f32)> {
    let distance = if main.is_closed() { distance.rem_euclid(f64::from(main.length())) } else { distance } as f32;
    let missing = |way: usize| format!("the track has no branch {way}; `track.branches` is {}", main.byways().len());
    let byway = branch.map(|it| it.0 as usize).map(|way| main.byway(way).ok_or_else(|| missing(way))).transpose()?;
    let byway = byway.filter(|byway| (byway.from..byway.to).contains(&distance));
    Ok(byway.map_or((main, distance), |byway| (&byway.road, byway.along(main, distance))))
}

fn point(main: &Road, distance: f64, branch: Option<Int<1, 64>>) -> Checked<RoadPoint> {
    let (road, along) = way_at(main, distance, branch)?;
    let (Section { position, forward, right, up, width, curvature, gap, .. }, stretch) =
        (road.at(along), road.stretch_at(along));
    let (surface, magnetic, tunnel) =
        (stretch.surface.map(|index| main.surfaces()[index].clone()), stretch.is_magnetic, stretch.is_tunnel);
    Ok(RoadPoint { position, forward, right, up, width, curvature, gap, surface, magnetic, tunnel })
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
