//! The meshes of a course and the land round it, built without a device.

use pitlane_track::{Course, Theme};

use crate::roadway::{self, Chunks};
use crate::{landscape, trackside};

/// A road with more sections than this is sketched while it is being dragged.
const QUICK_SECTIONS: usize = 800;

pub struct Scenery {
    pub(crate) theme: Theme,
    pub(crate) road: Chunks,
    /// With the height of the sea. `None` keeps what is there.
    pub(crate) land: Option<(Chunks, f32)>,
}

impl Scenery {
    pub fn new(course: &Course) -> Self {
        let (mut road, mut land, sea) = (Chunks::default(), Chunks::default(), landscape::sea_level(course));
        roadway::build(&mut road, course, sea);
        trackside::build(&mut road, course, sea);
        landscape::build(&mut land, course, sea);
        Self { theme: course.file.theme(), road, land: Some((land, sea)) }
    }

    /// Just the road, quickly enough to follow a drag.
    pub fn draft(course: &Course) -> Self {
        let mut road = Chunks::default();
        match &course.road {
            Some(long) if long.sections().len() > QUICK_SECTIONS => roadway::sketch(&mut road, course, long),
            _ => roadway::build(&mut road, course, landscape::sea_level(course)),
        }
        Self { theme: course.file.theme(), road, land: None }
    }
}
