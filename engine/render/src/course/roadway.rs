//! The meshes of a course: road or floor, barriers, supports, pads and props.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec2};
use pitlane_sim::theme::{Material, Theme, Trim};
use pitlane_track::{Course, Pose, Prop, PropShape, Road, Section, Solids, Wall, heading};

use crate::mesh::{Mesh, Paint, Vertex};

const CHUNK: f32 = 128.0;
const DECK: f32 = 1.1;
const BARRIER: f32 = 1.0;
/// Side by side across the road. With a single one, a texture zigzags through a curve.
const STRIPS: usize = 4;
pub(crate) const STEEL: Paint = Paint::fixed(0x2b3350);
const CYAN: Paint = Paint::fixed(0x20e0ff).glowing(1.0);
const AMBER: Paint = Paint::fixed(0xffb020).glowing(0.9);

/// Which shader and which of the theme's materials a mesh is drawn with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Road,
    Floor,
    Wall,
    Ground,
    Cliff,
    Solid,
    Glass,
}

/// Meshes sorted into squares of the map, so that those out of view can be skipped.
#[derive(Default)]
pub(crate) struct Chunks(pub(crate) BTreeMap<(Layer, [i32; 2]), Mesh>);

impl Chunks {
    pub(crate) fn at(&mut self, layer: Layer, position: Vec3) -> &mut Mesh {
        self.0.entry((layer, (position.truncate() / CHUNK).floor().as_ivec2().to_array())).or_default()
    }
}

pub(super) fn build(chunks: &mut Chunks, course: &Course, theme: &Theme, sea: f32) {
    let frame = Paint::of(theme.trim.frame);
    match &course.road {
        Some(road) => (0..road.sections().len()).for_each(|index| stretch(chunks, road, index, sea, frame)),
        None => floor(chunks, course.arena, &theme.floor, sea, frame),
    }
    course.walls.iter().for_each(|wall| barrier(chunks, wall, course.road.as_ref(), theme));
    furniture(chunks, course, &theme.trim);
}

/// The surface and a plain strip for each wall.
pub(super) fn sketch(chunks: &mut Chunks, course: &Course, theme: &Theme, road: &Road) {
    // One mesh a layer, since sorting them into chunks would cost more than drawing them all.
    let mesh = chunks.at(Layer::Road, Vec3::ZERO);
    mesh.0.reserve(6 * road.sections().len());
    (0..road.sections().len())
        .filter(|index| !road.sections()[*index].gap)
        .for_each(|index| surface(mesh, road, index, 1, |_| 0.0));
    let mesh = chunks.at(Layer::Solid, Vec3::ZERO);
    mesh.0.reserve(6 * course.walls.len());
    for wall in &course.walls {
        let corners = [wall.from, wall.to, wall.to + Vec3::Z * BARRIER, wall.from + Vec3::Z * BARRIER];
        mesh.patch(corners.map(|corner| CYAN.at(corner, wall.inward)));
    }
    furniture(chunks, course, &theme.trim);
}

fn furniture(chunks: &mut Chunks, course: &Course, trim: &Trim) {
    course.pads.iter().for_each(|pose| pad(chunks, pose, course.road.as_ref()));
    course.file.props.iter().for_each(|placed| prop(chunks.at(Layer::Solid, placed.at.vec()), placed, trim));
}

/// The piece of road after a section. `bend` gives the curvature that decides its kerbs.
fn surface(mesh: &mut Mesh, road: &Road, index: usize, strips: usize, bend: impl Fn(f32) -> f32) {
    let [near, far] = [0, 1].map(|step| {
        let (section, along) = (road.section((index + step) as isize), (index + step) as f32 * road.spacing());
        // Counted back from the finish over the last stretch, so that the start line is drawn whole.
        let along = if index + 30 > road.sections().len() { along - road.length() } else { along };
        let (bend, left, right) = (bend(along), section.edge(-1.0), section.edge(1.0));
        move |strip: usize| {
            let across = |from: f32, to: f32| from + (to - from) * strip as f32 / strips as f32;
            Vertex {
                position: section.point(across(left, right)),
                normal: section.up,
                color: [0; 4],
                surface: [across(left, right), along, across(left.abs(), right.abs()), bend],
            }
        }
    });
    (0..strips).for_each(|strip| mesh.patch([near(strip), near(strip + 1), far(strip + 1), far(strip)]));
}

fn stretch(chunks: &mut Chunks, road: &Road, index: usize, sea: f32, concrete: Paint) {
    let (a, b) = (road.section(index as isize), road.section(index as isize + 1));
    if a.gap {
        return;
    }
    surface(chunks.at(Layer::Road, a.position), road, index, STRIPS, |along| smooth_curvature(road, along));

    let mesh = chunks.at(Layer::Solid, a.position);
    let underside = |s: &Section| {
        let (left, right) = (s.edge(-1.0), s.edge(1.0));
        [(left, 0.02), (left * 0.7, DECK), (right * 0.7, DECK), (right, 0.02)]
            .map(|(at, depth)| s.point(at) - s.up * depth)
    };
    let (near, far) = (underside(a), underside(b));
    (0..3).for_each(|i| mesh.quad([near[i], near[i + 1], far[i + 1], far[i]], concrete.shaded(0.8)));
    for (end, _) in [(near, road.section(index as isize - 1)), (far, b)].into_iter().filter(|(_, beyond)| beyond.gap) {
        mesh.quad(end, AMBER);
    }
    let foot = a.position - Vec3::Z * DECK * 0.9;
    if index % 14 == 7 && !road.surfaces_over(a.position, 3.0).any(|rise| rise < -2.0) {
        let across = a.right.with_z(0.0).normalize_or_zero();
        let ring = |z: f32, width: f32| {
            let corners = [(-1.0, -0.7), (1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)];
            corners.map(|(u, v)| foot.with_z(z) + across * u * width + across.cross(Vec3::Z) * v).to_vec()
        };
        let head = foot.z - a.right.z.abs() * 2.0;
        mesh.skin(&[ring(foot.z, 1.0), ring(head, 2.4), ring(head - 2.5, 1.1), ring(sea, 1.5)], concrete.shaded(0.9));
    }
}

/// A spline's own curvature wavers, and kerbs and chevrons would come and go with it.
pub(crate) fn smooth_curvature(road: &Road, distance: f32) -> f32 {
    (-7..=7).map(|step| road.at(distance + step as f32 * 3.0).curvature).sum::<f32>() / 15.0
}

fn floor(chunks: &mut Chunks, size: Vec2, material: &Material, sea: f32, concrete: Paint) {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|corner| size * Vec2::from(corner));
    let vertex =
        |at: Vec2| Paint::TINT.on_tile(vec2(-at.y, -at.x) / material.size, material.gloss).at(at.extend(0.0), Vec3::Z);
    chunks.at(Layer::Floor, Vec3::ZERO).patch(corners.map(vertex));
    let ring = |z: f32, scale: f32| corners.map(|corner| (corner * scale).extend(z)).to_vec();
    chunks.at(Layer::Solid, Vec3::ZERO).skin(&[ring(0.0, 1.0), ring(-2.0, 1.0), ring(sea, 0.9)], concrete.shaded(0.8));
}

/// A low barrier with a light strip, under a field that shows how high the wall really is.
fn barrier(chunks: &mut Chunks, wall: &Wall, road: Option<&Road>, theme: &Theme) {
    let (trim, material) = (&theme.trim, &theme.wall);
    let bend = road.map_or(0.0, |road| {
        -smooth_curvature(road, wall.distance + 6.0) * wall.inward.dot(road.at(wall.distance).right).signum()
    });
    let on_outside = bend > 0.012;
    let light = if on_outside { Paint::light(trim.warning) } else { Paint::light(trim.light) };
    let along = (wall.to - wall.from).normalize_or_zero() * 0.04;
    let point =
        |t: f32, out: f32, z: f32| (wall.from - along).lerp(wall.to + along, t) - wall.inward * out + Vec3::Z * z;
    let (profile, run) = (&trim.profile, wall.from.distance(wall.to));
    let (foot, crown) = (profile[0], profile[profile.len() - 1]);
    // Along a road, each piece of wall carries the tile on from the last.
    let (start, run) = road.map_or((0.0, run), |road| (wall.distance, road.spacing()));
    let height: f32 = profile.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let mut climbed = 0.0;
    for pair in profile.windows(2) {
        let (rise, from) = (pair[1] - pair[0], climbed);
        climbed += rise.length() / height.max(1e-3);
        let normal = (wall.inward * rise.y + Vec3::Z * rise.x).normalize_or(Vec3::Z);
        let corner = |(t, at, share): (f32, Vec2, f32)| {
            let place = vec2((start + run * t) / material.size.x, 0.99 - share * 0.98);
            let paint = if on_outside { STEEL } else { Paint::TINT.on_tile(place, material.gloss) };
            paint.at(point(t, at.x, at.y), normal)
        };
        let corners = [(0.0, pair[0], from), (1.0, pair[0], from), (1.0, pair[1], climbed), (0.0, pair[1], climbed)];
        chunks.at(if on_outside { Layer::Solid } else { Layer::Wall }, wall.from).patch(corners.map(corner));
    }
    let mesh = chunks.at(Layer::Solid, wall.from);
    let mut band = |from: Vec2, to: Vec2, paint: Paint| {
        mesh.quad([(0.0, from), (1.0, from), (1.0, to), (0.0, to)].map(|(t, at)| point(t, at.x, at.y)), paint);
    };
    let top = crown + vec2(0.08, 0.18);
    band(crown, top, light);
    band(top, vec2(profile.iter().map(|at| at.x).fold(0.0, f32::max) + 0.45, -0.2), Paint::of(trim.frame).shaded(0.9));
    if on_outside && ((wall.distance / 2.0).round() as u32).is_multiple_of(2) {
        let face = |t: f32, share: f32| {
            let at = foot.lerp(crown, share);
            point(t, at.x - 0.05, at.y)
        };
        for share in [0.15, 0.92] {
            mesh.quad([face(0.1, share), face(0.5, share), face(0.95, 0.53), face(0.55, 0.53)], light);
        }
    }
    let field = |t: f32, z: f32, opacity: f32| {
        light.opacity(opacity).at(wall.from.lerp(wall.to, t) - wall.inward * top.x + Vec3::Z * z, Vec3::ZERO)
    };
    let high = wall.height.min(3.2).max(top.y);
    let corners = [field(0.0, top.y, 0.2), field(1.0, top.y, 0.2), field(1.0, high, 0.0), field(0.0, high, 0.0)];
    chunks.at(Layer::Glass, wall.from).patch(corners);
}

fn pad(chunks: &mut Chunks, pose: &Pose, road: Option<&Road>) {
    let up = road.map_or(Vec3::Z, |road| road.at(road.project(pose.position).distance).up);
    let forward = heading(pose.yaw).reject_from_normalized(up).normalize_or_zero();
    let at = |x: f32, y: f32, lift: f32| pose.position + forward * x + forward.cross(up) * y + up * lift;
    let mesh = chunks.at(Layer::Solid, pose.position);
    mesh.quad(
        [at(-2.5, -1.9, 0.05), at(2.5, -1.9, 0.05), at(2.5, 1.9, 0.05), at(-2.5, 1.9, 0.05)],
        Paint::fixed(0x0c2a4a).glowing(0.4),
    );
    for (x, y) in [-2.2, -0.8, 0.6].into_iter().flat_map(|x| [(x, -1.6), (x, 1.6)]) {
        mesh.quad([at(x, y, 0.08), at(x + 0.7, y, 0.08), at(x + 1.7, 0.0, 0.08), at(x + 1.0, 0.0, 0.08)], CYAN);
    }
}

fn prop(mesh: &mut Mesh, prop: &Prop, trim: &Trim) {
    let mut solids = Solids::default();
    solids.add_prop(prop);
    let (paint, brace) = match prop.shape() {
        PropShape::Crate => (Paint::fixed(0xe8903a), STEEL),
        PropShape::Wall => (Paint::of(trim.frame), Paint::light(trim.light)),
        PropShape::Ramp => (Paint::fixed(0x56607e), AMBER),
    };
    for face in solids.vertices.chunks(4) {
        mesh.quad([face[0], face[1], face[2], face[3]], paint);
        let braces = if prop.shape() == PropShape::Crate { &[(1, 2), (2, 3), (0, 1), (0, 2)][..] } else { &[(2, 3)] };
        braces.iter().for_each(|(a, b)| mesh.rod(face[*a], face[*b], [0.13; 2], 4, brace));
    }
}
