//! A track made ready to race: its road or arena, walls, pads and start grid.

use glam::{DVec2, Vec2, Vec3};
use pitlane_files::Problem;

use crate::solids::{arena_walls, road_walls};
use crate::{Road, Solids, TrackFile, Wall, heading, yaw_of};

const ROW_SPACING: f32 = 6.0;
const GATE_SPACING: f32 = 50.0;

/// A place on the ground and the way that it faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub position: Vec3,
    pub yaw: f32,
}

#[derive(Debug)]
pub struct Course {
    /// Where the track came from, for messages.
    pub source: String,
    pub name: String,
    pub laps: u32,
    pub file: TrackFile,
    /// `None` for an arena.
    pub road: Option<Road>,
    /// The size of an arena's floor, which is centred on the origin.
    pub arena: Vec2,
    pub walls: Vec<Wall>,
    pub pads: Vec<Pose>,
}

impl TrackFile {
    /// `None` for an arena.
    pub fn build_road(&self) -> Result<Option<Road>, String> {
        (!self.road.is_empty()).then(|| Road::new(&self.road)).transpose()
    }
}

impl Course {
    pub const PAD_RADIUS: f32 = 2.5;

    pub fn new(source: &str, file: TrackFile) -> Result<Self, Problem> {
        let road = file.build_road().map_err(|message| Problem::new(source, message))?;
        Ok(Self::with_road(source, file, road))
    }

    /// For a caller that has built the file's road already.
    pub fn with_road(source: &str, file: TrackFile, road: Option<Road>) -> Self {
        let arena = file.arena.map_or_else(|| fitting_arena(&file), |size| DVec2::from(size).as_vec2());
        let walls = road.as_ref().map_or_else(|| arena_walls(arena), road_walls);
        let pads = file.pads.iter().map(|pad| {
            let position = pad.at.vec();
            let along = || road.as_ref().map_or(0.0, |road| yaw_of(road.at(road.project(position).distance).forward));
            Pose { position, yaw: pad.yaw.map_or_else(along, |yaw| yaw as f32) }
        });
        let pads = pads.collect();
        let stem = std::path::Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        let name = file.name.clone().unwrap_or_else(|| stem.into_owned());
        Self { source: source.to_owned(), name, laps: file.laps.unwrap_or(3), file, road, arena, walls, pads }
    }

    /// The length of a lap; 0 for an arena.
    pub fn length(&self) -> f32 {
        self.road.as_ref().map_or(0.0, Road::length)
    }

    /// How many evenly spaced gates a lap has. The first is the start line.
    pub fn gates(&self) -> u32 {
        ((self.length() / GATE_SPACING) as u32).max(4)
    }

    /// From above: this many points along the road, or the arena's corners.
    pub fn outline(&self, points: u16) -> Vec<Vec2> {
        let along =
            |road: &Road, step: u16| road.at(road.length() * f32::from(step) / f32::from(points)).position.truncate();
        match &self.road {
            Some(road) => (0..points).map(|step| along(road, step)).collect(),
            None => [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|corner| self.arena * Vec2::from(corner))
                .into(),
        }
    }

    pub fn solids(&self) -> Solids {
        let mut solids = Solids::default();
        match &self.road {
            Some(road) => solids.add_road(road),
            None => solids.add_floor(self.arena),
        }
        self.walls.iter().for_each(|wall| solids.add_wall(wall));
        self.file.props.iter().for_each(|prop| solids.add_prop(prop));
        solids
    }

    /// Refuses a track that cannot be started on with this many bikes.
    pub fn check_grid(&self, bikes: usize) -> Result<(), Problem> {
        let Some(road) = &self.road else { return Ok(()) };
        let depth = -grid_slot(road, bikes.saturating_sub(1)).0;
        let message = if depth > road.length() * 0.45 {
            format!("road: the loop is {:.0} m long, too small for a grid of {bikes} bikes", road.length())
        } else if (0..=depth as u32).any(|behind| road.at(-(behind as f32) - 0.01).gap) {
            format!("road: the start grid, the {depth:.0} m before the first point, lies on a gap")
        } else {
            return Ok(());
        };
        Err(Problem::new(&self.source, message))
    }

    /// Where the bike in grid slot `slot` of `count` starts, and how far along the road that is. In an arena it is a
    /// marker tagged "start", or else a place on a circle.
    pub fn start(&self, slot: usize, count: usize) -> (Pose, f32) {
        if let Some(road) = &self.road {
            let (distance, offset) = grid_slot(road, slot);
            let section = road.at(distance);
            return (Pose { position: section.point(offset), yaw: yaw_of(section.forward) }, distance);
        }
        let marker = self.file.markers.iter().filter(|marker| marker.tag == "start").nth(slot);
        let position = marker.map_or_else(
            || -heading(std::f32::consts::TAU * slot as f32 / count.max(1) as f32) * (self.arena * 0.38).extend(0.0),
            |marker| marker.at.vec(),
        );
        let yaw = marker.and_then(|marker| marker.yaw).map_or_else(|| yaw_of(-position), |yaw| yaw as f32);
        (Pose { position, yaw }, 0.0)
    }
}

/// The distance (negative: behind the line) and offset of a grid slot. Rows are staggered, as wide as the road allows.
fn grid_slot(road: &Road, slot: usize) -> (f32, f32) {
    let columns = ((road.at(0.0).width / 6.0) as usize).clamp(1, 4);
    let (row, column) = ((slot / columns) as f32, (slot % columns) as f32);
    let distance = -5.0 - (row + column / columns as f32) * ROW_SPACING;
    let section = road.at(distance);
    let across = (column + 1.0) / (columns as f32 + 1.0);
    (distance, section.edge(-1.0) * (1.0 - across) + section.edge(1.0) * across)
}

/// The default arena, grown to hold everything that the file places.
fn fitting_arena(file: &TrackFile) -> Vec2 {
    let places = (file.pickups.iter().map(|x| x.at))
        .chain(file.pads.iter().map(|x| x.at))
        .chain(file.props.iter().map(|x| x.at))
        .chain(file.markers.iter().map(|x| x.at));
    let reach = places.fold(Vec2::splat(60.0), |reach, at| reach.max(at.vec().truncate().abs() + 15.0));
    (reach * 2.0).min(Vec2::splat(4000.0))
}
