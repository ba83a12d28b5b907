//! The top view's grid, and its scale.

use egui::{Align2, Color32, FontId, Stroke, pos2, vec2};
use glam::Vec3;

use super::pen::Pen;

/// Lines are at least this far apart on the screen.
const LEAST_POINTS: f32 = 28.0;

/// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub(crate) fn round_step(least: f32) -> f32 {
    let power = 10f32.powf(least.max(1e-3).log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(power * 10.0)
}

impl Pen<'_> {
    /// `centre` is what the view looks at.
    pub(super) fn grid(&self, centre: Vec3) {
        let (area, metres) = (self.painter.clip_rect(), self.lens.length_at(centre, 1.0));
        let Some(middle) = self.lens.project(centre) else { return };
        let step = round_step(metres * LEAST_POINTS).max(1.0);
        for (axis, sign) in [(0, 1.0), (1, -1.0)] {
            let ends = [area.min, area.max].map(|at| (centre[axis] + (at[axis] - middle[axis]) * metres * sign) / step);
            for line in ends[0].min(ends[1]).ceil() as i32..=ends[0].max(ends[1]).floor() as i32 {
                let at = middle[axis] + (line as f32 * step - centre[axis]) / metres * sign;
                let is_major = line % 5 == 0;
                let stroke = Stroke::new(1.0, Color32::WHITE.gamma_multiply(if is_major { 0.42 } else { 0.16 }));
                let corner = if axis == 0 {
                    self.painter.vline(at, area.y_range(), stroke);
                    pos2(at, area.top())
                } else {
                    self.painter.hline(area.x_range(), at, stroke);
                    pos2(area.left(), at)
                };
                for (shift, color) in [(4.0, Color32::BLACK), (3.0, Color32::WHITE)].into_iter().filter(|_| is_major) {
                    let (text, font) = (format!("{:.0}", line as f32 * step), FontId::proportional(11.0));
                    self.painter.text(corner + vec2(shift, shift), Align2::LEFT_TOP, text, font, color);
                }
            }
        }
        let legend = format!("A square is {step:.0} m");
        self.flat_label(area.right_bottom() - vec2(60.0, 34.0), &legend, Color32::WHITE);
    }
}
