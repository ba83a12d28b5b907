//! The meshes of a course: each way with its deck and supports, or an arena's floor.

use glam::{Vec2, Vec3, vec2};
use pitlane_sim::theme::{Material, Theme};
use pitlane_track::{Course, Section};

use super::chunks::{Chunks, Layer};
use super::clearance::Clearance;
use super::span::{Span, smooth_curvature};
use super::{barriers, forks, magnets, paving, tunnels};
use crate::mesh::{AMBER, Mesh, Paint};

const DECK: f32 = 1.1;
/// Side by side across the road. With a single one, a texture zigzags through a curve.
const STRIPS: usize = 4;
/// The same where the road may twist.
const MAGNETIC_STRIPS: usize = 10;

pub(super) fn build(chunks: &mut Chunks, course: &Course, theme: &Theme, sea: f32) {
    let concrete = Paint::of(theme.trim.frame);
    let Some(road) = &course.road else {
        floor(chunks, course.arena, &theme.floor, sea, concrete);
        return barriers::round_arena(chunks, &course.walls, theme);
    };
    let clearance = Clearance::new(road);
    for mut span in Span::all(road) {
        span.neighbours = clearance.neighbours(span.way, span.index);
        let section = span.ends[0];
        if !section.gap {
            let (strips, position) =
                (if span.stretch.is_magnetic { MAGNETIC_STRIPS } else { STRIPS }, section.position);
            paving::surface(chunks.at(Layer::Road, position), &span, strips, |along| {
                smooth_curvature(span.road, along)
            });
            if let Some(index) = span.stretch.surface {
                paving::coat(chunks.at(Layer::Coat(index), position), &span, strips);
            }
            deck(chunks.at(Layer::Solid, position), &span, concrete);
        }
        let (mesh, foot) = (chunks.at(Layer::Solid, section.position), section.position - Vec3::Z * DECK * 0.9);
        let is_blocked = || {
            road.surfaces_over(section.position, 3.0).any(|rise| rise < -2.0)
                || span.elders().any(|other| other.beside(foot) < 0.0)
                || road.has_magnets()
                    && clearance.is_crossed([foot, foot.with_z(sea)], 1.5, Some((span.way, span.index)))
        };
        if span.index % 14 == 7 && !section.gap && !span.road.is_upended(span.index) && !is_blocked() {
            pillar(mesh, section, foot, sea, concrete);
        }
        if span.stretch.is_magnetic {
            magnets::build(mesh, &span, &clearance, sea, concrete);
        }
        if span.stretch.is_tunnel {
            tunnels::build(mesh, &span, &theme.trim);
        }
    }
    barriers::along_road(chunks, road, theme);
    forks::build(chunks, road, &theme.trim);
}

/// The underside, and its end at a gap.
fn deck(mesh: &mut Mesh, span: &Span, concrete: Paint) {
    // It keeps further from a surface that may twist, or that is sunk.
    let (first, lip) = (mesh.0.len(), if span.stretch.is_magnetic || span.way > 0 { 0.1 } else { 0.02 });
    let [near, far] = span.ends.map(|s| {
        let (left, right) = (s.edge(-1.0), s.edge(1.0));
        [(left, lip), (left * 0.7, DECK), (right * 0.7, DECK), (right, lip)]
            .map(|(at, depth)| s.point(at) - s.up * depth)
    });
    for side in 0..3 {
        let corners = [near[side], near[side + 1], far[side + 1], far[side]];
        if span.stretch.is_magnetic {
            // Lit as one smooth face, in which a twist shows no teeth.
            let normals = [0, 1]
                .map(|end| span.ends[end].forward.cross(corners[1 + end] - corners[end * 3]).normalize_or(Vec3::Z));
            let paint = concrete.shaded(if (span.index / 2).is_multiple_of(2) { 0.85 } else { 0.76 }).glowing(0.12);
            mesh.patch([0, 1, 2, 3].map(|corner| paint.at(corners[corner], normals[corner / 2])));
        } else {
            mesh.quad(corners, concrete.shaded(0.8));
        }
    }
    let beyond = [span.road.section(span.index as isize - 1), span.ends[1]];
    [near, far].into_iter().zip(beyond).filter(|(_, beyond)| beyond.gap).for_each(|(end, _)| mesh.quad(end, AMBER));
    span.give_way(mesh, first);
}

fn pillar(mesh: &mut Mesh, section: &Section, foot: Vec3, sea: f32, concrete: Paint) {
    let across = section.right.with_z(0.0).normalize_or_zero();
    let ring = |z: f32, width: f32| {
        let corners = [(-1.0, -0.7), (1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)];
        corners.map(|(u, v)| foot.with_z(z) + across * u * width + across.cross(Vec3::Z) * v).to_vec()
    };
    let head = foot.z - section.right.z.abs() * 2.0;
    mesh.skin(&[ring(foot.z, 1.0), ring(head, 2.4), ring(head - 2.5, 1.1), ring(sea, 1.5)], concrete.shaded(0.9));
}

fn floor(chunks: &mut Chunks, size: Vec2, material: &Material, sea: f32, concrete: Paint) {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|corner| size * Vec2::from(corner));
    let vertex =
        |at: Vec2| Paint::TINT.on_tile(vec2(-at.y, -at.x) / material.size, material.gloss).at(at.extend(0.0), Vec3::Z);
    chunks.at(Layer::Floor, Vec3::ZERO).patch(corners.map(vertex));
    let ring = |z: f32, scale: f32| corners.map(|corner| (corner * scale).extend(z)).to_vec();
    chunks.at(Layer::Solid, Vec3::ZERO).skin(&[ring(0.0, 1.0), ring(-2.0, 1.0), ring(sea, 0.9)], concrete.shaded(0.8));
}
