//! A track made ready to race: its road or arena, walls, pads and start grid.

use glam::{DVec2, Vec2, Vec3};
use pitlane_files::Problem;

use crate::solids::arena_walls;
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

impl Course {
    pub const PAD_RADIUS: f32 = 2.5;

    pub fn new(source: &str, file: TrackFile) -> Result<Self, Problem> {
        let road = file.build_road().map_err(|message| Problem::new(source, message))?;
        Ok(Self::with_road(source, file, road))
    }

    /// For a caller that has built the file's road already.
    pub fn with_road(source: &str, file: TrackFile, road: Option<Road>) -> Self {
        let mut course = Self::draft(source, file, road);
        course.walls.extend(course.road.iter().flat_map(Road::fences).map(|fence| fence.wall));
        course
    }

    /// The same, only to be looked at while it is being changed: a road's `walls`, which take longest, are left out.
    pub fn draft(source: &str, file: TrackFile, road: Option<Road>) -> Self {
        let arena = file.arena.map_or_else(|| fitting_arena(&file), |size| DVec2::from(size).as_vec2());
        let walls = if road.is_some() { Vec::new() } else { arena_walls(arena) };
        let pads = file.pads.iter().map(|pad| {
            let position = pad.at.vec();
            let along = || road.as_ref().map_or(0.0, |road| yaw_of(road.section_at(road.find(position)).forward));
            Pose { position, yaw: pad.yaw.map_or_else(along, |yaw| yaw as f32) }
        });
        let pads = pads.collect();
        let stem = std::path::Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        let name = file.name.clone().unwrap_or_else(|| stem.into_owned());
        let laps = if road.as_ref().is_none_or(Road::is_closed) { file.laps.unwrap_or(3) } else { 1 };
        Self { source: source.to_owned(), name, laps, file, road, arena, walls, pads }
    }

    /// Whether it is raced once, from one end to the other.
    pub fn is_stage(&self) -> bool {
        self.road.as_ref().is_some_and(|road| !road.is_closed())
    }

    /// Which way is up at a position: away from a magnetic stretch that holds things there, or else straight up.
    pub fn up_at(&self, position: Vec3) -> Vec3 {
        self.road.as_ref().and_then(|road| road.magnet_at(position)).map_or(Vec3::Z, |section| section.up)
    }

    /// The forward and up of something placed with a yaw, or else along the road. On a magnetic stretch it stands on the
    /// surface, turned as far from the road as its yaw is from the road's.
    pub fn facing(&self, position: Vec3, yaw: Option<f32>) -> (Vec3, Vec3) {
        let Some(road) = &self.road else { return (heading(yaw.unwrap_or(0.0)), Vec3::Z) };
        let Some(section) = road.magnet_at(position) else {
            return (heading(yaw.unwrap_or_else(|| yaw_of(road.section_at(road.find(position)).forward))), Vec3::Z);
        };
        let turn = heading(yaw.map_or(0.0, |yaw| yaw - yaw_of(section.forward)));
        (section.forward * turn.x - section.right * turn.y, section.up)
    }

    /// The length of a lap or a stage; 0 for an arena.
    pub fn length(&self) -> f32 {
        self.road.as_ref().map_or(0.0, Road::length)
    }

    /// How many evenly spaced gates a lap has. The first is the start line.
    pub fn gates(&self) -> u32 {
        ((self.length() / GATE_SPACING) as u32).max(4)
    }

    /// From above: this many points along the road, or the arena's corners. See `plan` for a track that is more than a loop.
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

    /// From above: a line for each way, with a point about every `step` metres, or the arena's corners. A closed line ends
    /// with its first point.
    pub fn plan(&self, step: f32) -> Vec<Vec<Vec2>> {
        let Some(road) = &self.road else { return vec![self.outline(0).into_iter().cycle().take(5).collect()] };
        let line = |way: &Road| {
            let steps = (way.length() / step.max(1.0)).ceil();
            (0..=steps as u32).map(|index| way.at(way.length() * index as f32 / steps).position.truncate()).collect()
        };
        road.ways().map(line).collect()
    }

    pub fn solids(&self) -> Solids {
        let mut solids = Solids::default();
        match &self.road {
            Some(road) => solids.add_road(road),
            None => solids.add_floor(self.arena),
        }
        let leans = |road: &&Road| {
            road.ways()
                .any(|way| way.pieces().map(|at| way.stretch(at as isize)).any(|it| it.is_magnetic || it.is_tunnel))
        };
        match self.road.as_ref().filter(leans) {
            Some(road) => road.fences().iter().for_each(|fence| solids.add_wall(&fence.wall, fence.ups)),
            None => self.walls.iter().for_each(|wall| solids.add_wall(wall, [Vec3::Z; 2])),
        }
        self.file.props.iter().for_each(|prop| solids.add_prop(prop));
        solids
    }

    /// Refuses a track that cannot be started on with this many bikes.
    pub fn check_grid(&self, bikes: usize) -> Result<(), Problem> {
        let Some(road) = &self.road else { return Ok(()) };
        let depth = -grid_slot(road, bikes.saturating_sub(1)).0;
        let message = if !road.is_closed() && depth > -road.extent().0 - 2.0 {
            format!(
                "road: a stage has room for about {:.0} m of grid, too little for {bikes} bikes; widen its first point",
                -road.extent().0
            )
        } else if road.is_closed() && depth > road.length() * 0.45 {
            format!("road: the loop is {:.0} m long, too small for a grid of {bikes} bikes", road.length())
        } else if (0..=depth as u32).any(|behind| road.at(-(behind as f32) - 0.01).gap) {
            format!("road: the start grid, the {depth:.0} m before the first point, lies on a gap")
        } else if (0..=depth as u32).any(|behind| road.is_upended(road.locate(-(behind as f32) - 0.01).0)) {
            format!("road: the start grid, the {depth:.0} m before the first point, is too far from level to stand on")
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
