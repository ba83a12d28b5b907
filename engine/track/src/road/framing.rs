//! Gives each section its frame and curvature.

use glam::Vec3;

use super::sampling::Sample;

/// The sine of the slope beyond which "level" says too little about which way is right.
const STEEP: f32 = 0.8;

/// Fills in the directions along the road.
pub(super) fn aim(samples: &mut [Sample], is_closed: bool) {
    for i in 0..samples.len() {
        let [before, _, after] = around(samples, i, is_closed);
        samples[i].section.forward = (after - before).normalize_or(Vec3::X);
    }
}

/// The rest, once they are aimed. `per_metre` is the number of sections and the length that they make up.
pub(super) fn orient(samples: &mut [Sample], is_closed: bool, per_metre: (f32, f32)) {
    for (i, level) in levels(samples, is_closed).into_iter().enumerate() {
        let [before, here, after] = around(samples, i, is_closed);
        let Sample { section, stretch, bank } = &mut samples[i];
        section.right = level * libm::cosf(*bank) + level.cross(section.forward) * libm::sinf(*bank);
        section.up = section.right.cross(section.forward).normalize_or(Vec3::Z);
        let (a, b) = (here - before, after - here);
        let turn = if a == Vec3::ZERO || b == Vec3::ZERO {
            0.0
        } else if stretch.is_magnetic {
            libm::atan2f(a.cross(b).dot(section.up), a.dot(b))
        } else {
            libm::atan2f(a.truncate().perp_dot(b.truncate()), a.truncate().dot(b.truncate()))
        };
        section.curvature = turn * per_metre.0 / per_metre.1;
    }
}

fn around(samples: &[Sample], i: usize, is_closed: bool) -> [Vec3; 3] {
    let last = samples.len() - 1;
    let (before, after) = match is_closed {
        true => (if i == 0 { last } else { i - 1 }, if i == last { 0 } else { i + 1 }),
        false => (i.saturating_sub(1), (i + 1).min(last)),
    };
    [before, i, after].map(|index| samples[index].section.position)
}

/// Each section's right before it is banked. That is level, except through a magnetic stretch that stands on end, as a loop
/// does. There it is carried along without a twist, and what it lacks of level at the far end is spread over the stretch.
fn levels(samples: &[Sample], is_closed: bool) -> Vec<Vec3> {
    let (count, forward) = (samples.len(), |i: usize| samples[i % samples.len()].section.forward);
    let level = |i: usize| forward(i).cross(Vec3::Z).normalize_or(Vec3::NEG_Y);
    let mut levels: Vec<Vec3> = (0..count).map(level).collect();
    let is_magnetic = |i: &usize| samples[i % count].stretch.is_magnetic;
    let first = if is_closed { (0..count).find(|i| !is_magnetic(i)).unwrap_or(0) } else { 0 };
    let (mut start, limit) = (first, first + count - usize::from(!is_closed));
    while start < limit {
        let end = (start..limit).find(|i| !is_magnetic(i)).unwrap_or(limit);
        if (start..end).any(|i| forward(i).z.abs() > STEEP) {
            let carry = |right: &mut Vec3, i: usize| {
                *right = right.reject_from_normalized(forward(i)).normalize_or(*right);
                Some(*right)
            };
            let carried: Vec<Vec3> = (start..=end).scan(level(start), carry).collect();
            let last = carried[end - start];
            let twist = libm::atan2f(last.cross(level(end)).dot(forward(end)), last.dot(level(end)));
            for (i, right) in (start..end).zip(carried) {
                let angle = twist * (i - start) as f32 / (end - start) as f32;
                levels[i % count] = right * libm::cosf(angle) + forward(i).cross(right) * libm::sinf(angle);
            }
        }
        start = end + 1;
    }
    levels
}
