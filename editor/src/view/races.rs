//! Draws what AI races found: the bikes' lines, rescues, and heat maps.

use std::collections::BTreeMap;

use egui::{Color32, Mesh, Stroke};
use glam::Vec3;

use super::colors::{HIT, LINE, RESCUE, TAKEN, UNTAKEN};
use super::overlay::MOST_MARKS;
use super::pen::Pen;
use crate::Report;

/// In metres. What happened within one cell is one patch of heat.
const CELL: f32 = 7.0;
const RIM_CORNERS: u32 = 14;

/// Which of the findings are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Layers {
    pub(crate) lines: bool,
    pub(crate) rescues: bool,
    pub(crate) hits: bool,
    pub(crate) taken: bool,
    pub(crate) untaken: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { lines: true, rescues: true, hits: true, taken: true, untaken: true }
    }
}

/// The middle of each crowd of spots, with its size as a share of the largest. The largest comes last.
fn patches(spots: &[Vec3]) -> Vec<(Vec3, f32)> {
    let mut cells: BTreeMap<[i32; 3], (Vec3, f32)> = BTreeMap::new();
    for spot in spots {
        let (sum, count) = cells.entry((*spot / CELL).floor().as_ivec3().to_array()).or_default();
        (*sum, *count) = (*sum + *spot, *count + 1.0);
    }
    let most = cells.values().map(|(_, count)| *count).fold(1.0, f32::max);
    let mut patches: Vec<_> = cells.into_values().map(|(sum, count)| (sum / count, count / most)).collect();
    patches.sort_by(|a, b| a.1.total_cmp(&b.1));
    patches
}

impl Pen<'_> {
    pub(super) fn races(&self, Report { trial, taken }: &Report, layers: Layers) {
        for line in trial.lines.iter().filter(|_| layers.lines) {
            self.path(line.iter().copied(), Stroke::new(1.0, LINE.gamma_multiply(0.4)));
        }
        for (_, spots, color) in
            [(layers.taken, taken, TAKEN), (layers.hits, &trial.hits, HIT)].iter().filter(|it| it.0)
        {
            self.heat(spots, *color);
        }
        trial.untaken.iter().filter(|_| layers.untaken).take(MOST_MARKS).for_each(|at| self.ring(*at, 2.0, UNTAKEN));
        trial.rescues.iter().filter(|_| layers.rescues).take(MOST_MARKS).for_each(|at| self.cross(*at, RESCUE));
    }

    /// Soft patches that are larger, thicker and whiter where more happened.
    fn heat(&self, spots: &[Vec3], color: Color32) {
        let mut mesh = Mesh::default();
        for (position, share) in patches(spots) {
            let radius = (CELL * 1.3 / self.lens.length_at(position, 1.0)).max(10.0) * (0.7 + 0.6 * share);
            let thickness = 0.35 + 0.6 * share;
            self.at(position, |at| {
                let centre = mesh.vertices.len() as u32;
                mesh.colored_vertex(
                    at,
                    color.lerp_to_gamma(Color32::WHITE, share * share * 0.8).gamma_multiply(thickness),
                );
                for corner in 0..RIM_CORNERS {
                    let out = egui::Vec2::angled(corner as f32 / RIM_CORNERS as f32 * std::f32::consts::TAU) * radius;
                    mesh.colored_vertex(at + out * 0.45, color.gamma_multiply(thickness * 0.8));
                    mesh.colored_vertex(at + out, Color32::TRANSPARENT);
                    let [own, next] = [corner, (corner + 1) % RIM_CORNERS].map(|corner| centre + 1 + corner * 2);
                    mesh.add_triangle(centre, own, next);
                    mesh.add_triangle(own, own + 1, next);
                    mesh.add_triangle(own + 1, next + 1, next);
                }
            });
        }
        self.painter.add(mesh);
    }
}
