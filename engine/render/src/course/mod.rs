//! The meshes of a course and the world round it, built without a device.

mod barriers;
pub(crate) mod bores;
mod carve;
pub(crate) mod chunks;
mod clearance;
mod forks;
mod furniture;
mod hills;
mod landscape;
mod magnets;
mod paving;
pub(crate) mod pieces;
mod roadway;
pub(crate) mod scatter;
mod sketch;
mod span;
mod squares;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;
pub(crate) mod trackside;
mod tunnels;

use std::sync::Arc;

use pitlane_sim::theme::Theme;
use pitlane_track::{Course, Road, TrackFile};

use self::bores::Bores;
use self::chunks::Chunks;
use self::scatter::Planted;

/// A road that is more work than this many plain sections is sketched while it is being dragged.
const QUICK_SECTIONS: usize = 800;

/// Some of the world: what is built in place, and the copies of the theme's pieces.
#[derive(Default)]
pub(crate) struct Built {
    pub(crate) chunks: Chunks,
    pub(crate) planted: Vec<Planted>,
}

pub struct Scenery {
    pub(crate) theme: Arc<Theme>,
    pub(crate) road: Built,
    pub(crate) bores: Bores,
    /// The ids that `Layer::Coat` counts.
    pub(crate) surfaces: Vec<String>,
    /// With the height of the sea. `None` keeps what is there.
    pub(crate) land: Option<(Built, f32)>,
    /// The track, when it has been built without knowing its theme.
    pub(crate) unthemed: Option<TrackFile>,
}

impl Scenery {
    /// It is bare until the renderer is given a scene with a world in it, whose mods then supply the theme.
    pub fn new(course: &Course) -> Self {
        Self { unthemed: Some(course.file.clone()), ..Self::themed(course, Arc::default()) }
    }

    pub fn themed(course: &Course, theme: Arc<Theme>) -> Self {
        let (mut road, mut land, sea) = (Built::default(), Built::default(), landscape::sea_level(course));
        let bores = Bores::new(course.road.as_ref());
        roadway::build(&mut road.chunks, course, &theme, sea);
        furniture::build(&mut road.chunks, course, &theme.trim, &bores);
        trackside::build(&mut road.chunks, course, &theme.trim, sea);
        road.planted = scatter::along_road(&theme, course);
        let plots = landscape::build(&mut land.chunks, course, theme.ground.as_ref(), &bores, sea);
        land.planted = scatter::over_land(&theme, course, &plots);
        Self { theme, road, bores, surfaces: surfaces(course), land: Some((land, sea)), unthemed: None }
    }

    /// Just the road, quickly enough to follow a drag.
    pub fn draft(course: &Course) -> Self {
        Self::themed_draft(course, Arc::default())
    }

    pub fn themed_draft(course: &Course, theme: Arc<Theme>) -> Self {
        let mut road = Built::default();
        match &course.road {
            Some(long) if work(long) > QUICK_SECTIONS => sketch::build(&mut road.chunks, long, &theme.trim),
            _ => roadway::build(&mut road.chunks, course, &theme, landscape::sea_level(course)),
        }
        let bores = Bores::default();
        furniture::build(&mut road.chunks, course, &theme.trim, &bores);
        Self { theme, road, bores, surfaces: surfaces(course), land: None, unthemed: None }
    }

    /// A theme's sky and light, with nothing under them.
    pub fn empty(theme: Arc<Theme>) -> Self {
        let (road, bores, surfaces) = Default::default();
        Self { theme, road, bores, surfaces, land: Some((Built::default(), -1000.0)), unthemed: None }
    }
}

fn surfaces(course: &Course) -> Vec<String> {
    course.road.as_ref().map_or_else(Vec::new, |road| road.surfaces().to_vec())
}

/// What it takes to build a road in full, in plain sections. A long way is not counted to its end.
fn work(road: &Road) -> usize {
    let mut total = 0;
    for way in road.ways() {
        for stretch in way.pieces().map(|index| way.stretch(index as isize)).take(QUICK_SECTIONS + 1) {
            // Where ways meet, tubes are carved.
            let tunnel = if road.byways().is_empty() { 3 } else { 12 };
            total += if stretch.is_tunnel { tunnel } else { 1 + 2 * usize::from(stretch.is_magnetic) };
        }
    }
    total + road.byways().len() * QUICK_SECTIONS / 4
}
