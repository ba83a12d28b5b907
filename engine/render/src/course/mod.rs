//! The meshes of a course and the world round it, built without a device.

mod landscape;
pub(crate) mod pieces;
pub(crate) mod roadway;
pub(crate) mod scatter;
pub(crate) mod tiles;
pub(crate) mod trackside;

use std::sync::Arc;

use pitlane_sim::theme::Theme;
use pitlane_track::{Course, TrackFile};

use self::roadway::Chunks;
use self::scatter::Planted;

/// A road with more sections than this is sketched while it is being dragged.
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
        roadway::build(&mut road.chunks, course, &theme, sea);
        trackside::build(&mut road.chunks, course, &theme.trim, sea);
        road.planted = scatter::along_road(&theme, course);
        let plots = landscape::build(&mut land.chunks, course, theme.ground.as_ref(), sea);
        land.planted = scatter::over_land(&theme, course, &plots);
        Self { theme, road, land: Some((land, sea)), unthemed: None }
    }

    /// Just the road, quickly enough to follow a drag.
    pub fn draft(course: &Course) -> Self {
        Self::themed_draft(course, Arc::default())
    }

    pub fn themed_draft(course: &Course, theme: Arc<Theme>) -> Self {
        let mut road = Built::default();
        match &course.road {
            Some(long) if long.sections().len() > QUICK_SECTIONS => {
                roadway::sketch(&mut road.chunks, course, &theme, long)
            }
            _ => roadway::build(&mut road.chunks, course, &theme, landscape::sea_level(course)),
        }
        Self { theme, road, land: None, unthemed: None }
    }

    /// A theme's sky and light, with nothing under them.
    pub fn empty(theme: Arc<Theme>) -> Self {
        Self { theme, road: Built::default(), land: Some((Built::default(), -1000.0)), unthemed: None }
    }
}
