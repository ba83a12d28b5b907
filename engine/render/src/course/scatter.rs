//! Decides where a theme's scenery stands: on the land, and along the road.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use pitlane_sim::Color;
use pitlane_sim::theme::{Piece, Place, Theme};
use pitlane_track::{Course, Road, Section};

use super::bores::CROWN;
use super::clearance::Clearance;
use super::landscape::{HECTARES, Plot};
use super::pieces;
use super::span::smooth_curvature;
use crate::chance::{noise, pick};

/// Beyond this, what is scattered is thinned out evenly, and the road's sides are left bare.
const MAX_COPIES: usize = 200_000;
/// What stands over the road is made for one this wide.
const USUAL_WIDTH: f32 = 20.0;
/// Metres of roadside that are taken or free as one.
const LOT: f32 = 2.0;
/// What stands round the start begins this far before the line.
const STANDS: f32 = 56.0;

/// One copy of a piece.
#[derive(Clone, Copy)]
pub(crate) struct Planted {
    pub(crate) piece: usize,
    pub(crate) world_from_piece: Affine3A,
    pub(crate) color: Color,
    /// Round its foot.
    pub(crate) radius: f32,
    pub(crate) luck: f32,
}

/// A piece, and what follows from it.
struct Kind<'a> {
    index: usize,
    piece: &'a Piece,
    reach: Vec2,
    depth: f32,
    seed: i32,
}

impl<'a> Kind<'a> {
    fn all(theme: &'a Theme, course: &Course, is_by_the_road: bool) -> Vec<Self> {
        let seed = course.file.seed.unwrap_or(0) as i32;
        let wanted = theme.scenery.iter().enumerate().filter(|(_, it)| it.place.is_by_the_road() == is_by_the_road);
        wanted
            .map(|(index, piece)| Self {
                index,
                piece,
                reach: pieces::reach(piece),
                depth: pieces::depth(piece),
                seed: seed ^ (index as i32 * 7919),
            })
            .collect()
    }

    fn scale(&self, luck: f32) -> f32 {
        self.piece.scale * (1.0 + self.piece.vary * ((luck * 997.0).fract() * 2.0 - 1.0))
    }

    fn plant(&self, foot: Vec3, axes: Mat3, luck: f32) -> Planted {
        let world_from_piece = Affine3A::from_mat3_translation(axes * self.scale(luck), foot);
        let radius = self.reach.length() * self.scale(luck) * axes.y_axis.length().max(1.0);
        Planted {
            piece: self.index,
            world_from_piece,
            color: pick(&self.piece.colors, (luck * 61.0).fract()),
            radius,
            luck,
        }
    }
}

/// Upright, with its front that way.
fn facing(front: Vec3) -> Mat3 {
    let front = front.with_z(0.0).normalize_or(Vec3::X);
    Mat3::from_cols(front, Vec3::Z.cross(front), Vec3::Z)
}

/// Landmarks come first, and keep the rest away.
pub(super) fn over_land(theme: &Theme, course: &Course, plots: &[Plot]) -> Vec<Planted> {
    let (kinds, clearance) = (Kind::all(theme, course, false), course.road.as_ref().map(Clearance::new));
    let suits = |kind: &Kind, plot: &Plot| plot.place == kind.piece.place && plot.distance < kind.piece.far + 20.0;
    let wanted =
        |kind: &Kind| plots.iter().filter(|plot| suits(kind, plot)).count() as f32 * HECTARES * kind.piece.density;
    let share =
        (MAX_COPIES as f32 / kinds.iter().filter(|it| it.piece.count.is_none()).map(wanted).sum::<f32>()).min(1.0);
    let (mut planted, mut landmarks) = (Vec::new(), Vec::<(Vec2, f32)>::new());
    let site = |kind: &Kind, plot: &Plot, luck: f32, landmarks: &[(Vec2, f32)]| {
        let (foot, width) = (plot.point(luck), kind.reach.x * kind.scale(luck));
        let (distance, margin) = (plot.distance_of(foot), kind.piece.near + width);
        // What is small may stand on the hill over a tunnel.
        let under = -CROWN - kind.depth * kind.scale(luck);
        let is_on_hill = plot.is_by_tunnel && width < 10.0 && plot.nearest.0.z - foot.z < under;
        let is_on_road = |road: &Road| {
            distance < margin + 60.0
                && (road.surfaces_over(foot, margin.min(60.0)).any(|rise| !is_on_hill || rise > under)
                    || clearance.as_ref().is_some_and(|it| it.has_magnet_near(foot, margin.min(60.0))))
        };
        let is_taken = landmarks.iter().any(|(at, radius)| at.distance(foot.truncate()) < radius + width * 0.5);
        let is_clear = (distance >= margin || is_on_hill)
            && distance <= kind.piece.far.max(margin + 20.0)
            && !course.road.as_ref().is_some_and(is_on_road);
        (is_clear && !is_taken).then_some((foot, width))
    };
    for (kind, count) in kinds.iter().filter_map(|kind| Some((kind, kind.piece.count? as usize))) {
        let fitting = plots.iter().filter(|plot| plot.place == kind.piece.place);
        let mut draws: Vec<(f32, &Plot)> = fitting.map(|plot| (noise(plot.id, kind.seed), plot)).collect();
        draws.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first, mut own) = (planted.len(), Vec::<Vec3>::new());
        for (_, plot) in draws {
            let luck = noise(kind.seed, plot.id);
            if planted.len() - first >= count || landmarks.len() >= 1000 {
                break;
            } else if let Some((foot, width)) = site(kind, plot, luck, &landmarks)
                && own.iter().all(|other| other.distance(foot) > width * 8.0)
            {
                planted.push(kind.plant(foot, facing(plot.nearest.0 - foot), luck));
                landmarks.push((foot.truncate(), width));
                own.push(foot);
            }
        }
    }
    for kind in kinds.iter().filter(|kind| kind.piece.count.is_none()) {
        for plot in plots.iter().filter(|plot| suits(kind, plot)) {
            for copy in 0..(kind.piece.density * HECTARES * share + noise(plot.id, kind.seed)) as i32 {
                let luck = noise(kind.seed.wrapping_add(copy), plot.id);
                let turned = Mat3::from_rotation_z((luck * 389.0).fract() * TAU);
                planted.extend(site(kind, plot, luck, &landmarks).map(|(foot, _)| kind.plant(foot, turned, luck)));
            }
        }
    }
    planted
}

pub(super) fn along_road(theme: &Theme, course: &Course) -> Vec<Planted> {
    let kinds = Kind::all(theme, course, true);
    let Some(road) = &course.road else { return round_arena(&kinds, course) };
    let (main, clearance, mut planted) = (road, Clearance::new(road), Vec::new());
    let lots = |road: &Road| [(); 2].map(|()| vec![false; ((road.length() + STANDS) / LOT) as usize + 1]);
    let mut taken: Vec<_> = main.ways().map(lots).collect();
    for kind in &kinds {
        let (piece, first) = (kind.piece, planted.len());
        let limit = piece.count.map_or(MAX_COPIES, |count| first + count as usize).min(MAX_COPIES);
        let places = main.ways().enumerate().flat_map(|(way, road)| {
            let lead = if way == 0 && !road.is_closed() { STANDS } else { 0.0 };
            let count = ((road.length() + lead) / piece.every) as i32;
            (0..count.max(1)).map(move |place| (way, road, lead, place))
        });
        for (way, road, lead, place) in places.filter(|(.., place)| noise(place / 4, kind.seed) < piece.chance) {
            let (along, taken) = ((place as f32 + 0.5) * piece.every.min(road.length()), &mut taken[way]);
            let (distance, at) = (along - lead, road.at(along - lead));
            for &side in sides(road, way, piece.place, distance, place)
                .iter()
                .filter(|_| planted.len() < limit)
                .collect::<Vec<_>>()
            {
                let (luck, foot) =
                    (noise(kind.seed, place * 2 + side as i32), at.point(side * (at.width / 2.0 + piece.near)));
                let half = if piece.place == Place::Over {
                    3.0
                } else {
                    (kind.reach.x * piece.scale).min(piece.every / 2.0 - LOT)
                };
                let lots = ((along - half) / LOT) as usize..=((along + half).min(road.length() + lead) / LOT) as usize;
                let own = if side == 0.0 { 0..2 } else { usize::from(side > 0.0)..usize::from(side > 0.0) + 1 };
                let width = (kind.reach.x * piece.scale).min(60.0);
                let is_free = taken[own.clone()].iter().all(|side| lots.clone().all(|lot| !side[lot]));
                if (is_free || piece.place == Place::Edge)
                    && has_room(main, &at, side, piece.near, kind.reach * piece.scale)
                    && !clearance.has_magnet_near(foot, width)
                    && !clearance.has_tunnel_near(foot - Vec3::Z * kind.depth * piece.scale, width)
                    && (side != 0.0 || clearance.neighbours(way, road.locate(distance).0).is_empty())
                {
                    for side in taken[own].iter_mut().filter(|_| piece.place != Place::Edge) {
                        lots.clone().for_each(|lot| side[lot] = true);
                    }
                    let mut axes = facing(-at.right * side);
                    if side == 0.0 {
                        axes = Mat3::from_cols(-at.forward, at.right * at.width / USUAL_WIDTH, at.up);
                    } else if piece.mirror && side > 0.0 {
                        axes.y_axis = -axes.y_axis;
                    }
                    planted.push(kind.plant(if side == 0.0 { at.position } else { foot }, axes, luck));
                }
            }
        }
    }
    planted
}

/// Which sides of the road suit it here: -1 is the left, and 0 is over it.
fn sides(road: &Road, way: usize, place: Place, distance: f32, index: i32) -> &'static [f32] {
    let (bend, by_the_start) = (smooth_curvature(road, distance), distance < 40.0 || distance > road.length() - STANDS);
    let margin = if place == Place::Edge { 1 } else { 5 };
    match place {
        _ if (-margin..=margin).any(|step| road.stretch_at(distance + step as f32 * 5.0).is_tunnel) => &[],
        // A branch has no start, and at its ends the road's own scenery stands.
        _ if way > 0 && by_the_start => &[],
        Place::Edge if !road.at(distance).gap => &[-1.0, 1.0],
        _ if (-8..=2).any(|step| road.at(distance + step as f32 * 5.0).gap) => &[],
        Place::Start if by_the_start && bend.abs() < 0.006 => &[-1.0, 1.0],
        _ if by_the_start => &[],
        Place::Corner if bend > 0.012 => &[1.0],
        Place::Corner if bend < -0.012 => &[-1.0],
        _ if bend.abs() > 0.012 => &[],
        Place::Over => &[0.0],
        Place::Straight if index % 2 == 0 => &[1.0],
        Place::Straight => &[-1.0],
        _ => &[],
    }
}

/// Whether no other stretch of road is in its way.
fn has_room(road: &Road, at: &Section, side: f32, out: f32, reach: Vec2) -> bool {
    if side == 0.0 {
        // Its legs stand beside the road, as far out as it reaches.
        let legs = (at.width / 2.0 + 6.0) as i32..(reach.x.min(60.0) * at.width / USUAL_WIDTH) as i32;
        let mut feet = legs.step_by(3).flat_map(|out| [-out, out]).map(|out| at.point(out as f32));
        return road.surfaces_over(at.position, 5.0).all(|rise| rise.abs() < 3.0 || rise > reach.y + 2.0)
            && feet.all(|foot| road.surfaces_over(foot, 3.0).all(|rise| rise > reach.y + 2.0));
    }
    let out = out + reach.x.min(30.0) * 0.6 + 0.5;
    road.surfaces_over(at.point(side * (at.width / 2.0 + out)), out * 0.6).next().is_none()
}

/// What would stand round the start lines each side.
fn round_arena(kinds: &[Kind], course: &Course) -> Vec<Planted> {
    let (half, mut planted) = ((course.arena / 2.0).extend(0.0), Vec::new());
    for kind in kinds.iter().filter(|kind| kind.piece.place == Place::Start).take(1) {
        for out in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
            let (along, piece) = (out.cross(Vec3::Z), kind.piece);
            let steps = ((half.dot(along.abs()) / piece.every - 0.5) as i32).min(4);
            for step in -steps..=steps {
                let foot = out * (half.dot(out.abs()) + piece.near) + along * step as f32 * piece.every + Vec3::Z * 2.0;
                planted.push(kind.plant(foot, facing(-out), noise(planted.len() as i32, kind.seed)));
            }
        }
    }
    planted
}
