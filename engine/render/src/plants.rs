//! What stands on the land: trees, rocks, cacti, towers and ice.

use glam::{Vec3, vec3};
use pitlane_track::Theme;

use crate::mesh::{Mesh, Paint};

/// A face of the land that something may stand on.
pub(crate) struct Plot {
    pub(crate) foot: Vec3,
    /// From 0 to 1; it decides what stands here.
    pub(crate) luck: f32,
    /// To the road's edge.
    pub(crate) distance: f32,
    pub(crate) is_level: bool,
    pub(crate) is_shore: bool,
}

pub(crate) fn plant(mesh: &mut Mesh, theme: Theme, plot: &Plot) {
    let (foot, variety) = (plot.foot, (plot.luck * 997.0).fract());
    match (theme, plot.luck) {
        (Theme::City, ..0.16) if plot.distance > 30.0 => tower(mesh, foot, variety, plot.distance),
        (Theme::City, _) => {}
        _ if plot.distance > 240.0 || !plot.is_level => {}
        (Theme::Islands, ..0.3) if plot.is_shore || variety < 0.4 => palm(mesh, foot, plot.luck / 0.3),
        (Theme::Islands, ..0.3) => tree(mesh, foot, plot.luck / 0.3),
        (Theme::Islands, 0.95..) => rock(mesh, foot, variety, 0xb8a08c),
        (Theme::Canyon, ..0.12) => cactus(mesh, foot, variety),
        (Theme::Canyon, 0.96..) => spire(mesh, foot, variety),
        (Theme::Canyon, 0.9..) => rock(mesh, foot, variety * 0.2, 0xb85434),
        (Theme::Glacier, ..0.2) if !plot.is_shore => fir(mesh, foot, variety),
        (Theme::Glacier, 0.9..) => crystals(mesh, foot, variety),
        _ => {}
    }
}

const BARK: Paint = Paint::fixed(0x8a6444);

fn tree(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let height = 7.0 + 5.0 * luck;
    let leaves = Paint::fixed([0x2c9c50, 0x48b444, 0x1c8c64, 0xff8cb4][(luck * 991.0) as usize % 4]);
    let up = |share: f32| foot + Vec3::Z * height * share;
    mesh.rod(up(-0.1), up(0.7), [0.5, 0.0], 3, BARK);
    mesh.rod(up(0.58), up(0.32), [height * 0.4, 0.0], 5, leaves.shaded(0.85));
    mesh.rod(up(0.58), up(0.92), [height * 0.4, height * 0.17], 5, leaves);
}

fn palm(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let lean = pitlane_track::heading(luck * 40.0);
    let crown = foot + lean * 1.8 + Vec3::Z * (8.0 + 4.0 * luck);
    mesh.rod(foot - Vec3::Z, crown, [0.45, 0.2], 3, BARK);
    for out in (0..6).map(|leaf| pitlane_track::heading(leaf as f32 * 1.05 + luck * 9.0)) {
        let (middle, across) = (crown + out * 2.4 + Vec3::Z * 0.8, out.cross(Vec3::Z) * 0.85);
        mesh.triangle([crown, middle - across, middle + across], Paint::fixed(0x2cb04c));
        mesh.triangle([crown + out * 5.0 - Vec3::Z * 1.4, middle - across, middle + across], Paint::fixed(0x24a050));
    }
}

fn fir(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let height = 8.0 + 7.0 * luck;
    let up = |share: f32| foot + Vec3::Z * height * share;
    mesh.rod(up(0.0), up(0.7), [height * 0.27, 0.0], 5, Paint::fixed(0x1c6c70));
    mesh.rod(up(0.45), up(1.0), [height * 0.18, 0.0], 5, Paint::fixed(0xe8f4ff));
}

fn rock(mesh: &mut Mesh, foot: Vec3, luck: f32, color: u32) {
    mesh.rod(
        foot - Vec3::Z * 2.0,
        foot + vec3(luck - 0.5, 0.3, 2.0 + 8.0 * luck),
        [3.0 + luck, 1.3],
        5,
        Paint::fixed(color),
    );
}

fn cactus(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let (green, height) = (Paint::fixed(0x3c9c5c), 5.0 + 4.0 * luck);
    mesh.rod(foot - Vec3::Z, foot + Vec3::Z * height, [0.55, 0.45], 4, green);
    for (side, share) in [(1.5, 0.4), (-1.4, 0.55)] {
        let root = foot + Vec3::Z * height * share;
        let elbow = root + pitlane_track::heading(luck * 30.0) * side;
        mesh.rod(root, elbow, [0.35; 2], 3, green);
        mesh.rod(elbow - Vec3::Z * 0.3, elbow + Vec3::Z * height * 0.3, [0.4, 0.3], 3, green);
    }
}

fn spire(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    let up = |share: f32| foot + Vec3::Z * (14.0 + 20.0 * luck) * share;
    mesh.rod(up(-0.15), up(0.45), [6.0, 3.0], 5, Paint::fixed(0xc85c38));
    mesh.rod(up(0.45), up(0.88), [3.0, 1.9], 5, Paint::fixed(0xe89058));
    mesh.rod(up(0.88), up(1.0), [3.4, 2.6], 5, Paint::fixed(0xa8442c));
}

fn crystals(mesh: &mut Mesh, foot: Vec3, luck: f32) {
    for shard in [1.0, 2.0, 3.0] {
        let tip = (pitlane_track::heading(luck * 50.0 + shard * 2.1) * 0.15 * shard + Vec3::Z) * (10.0 + 16.0 * luck)
            / shard.sqrt();
        mesh.rod(foot - Vec3::Z, foot + tip, [2.4, 0.0], 4, Paint::fixed(0x70d8ff).glowing(0.35));
    }
}

/// Towers grow with their distance from the road, so that the skyline shows over the near ones.
fn tower(mesh: &mut Mesh, foot: Vec3, luck: f32, distance: f32) {
    let height = 22.0 + luck * luck * (50.0 + distance.min(250.0) * 0.6);
    let (x, y) = (Vec3::X * (6.0 + 4.0 * (luck * 7.0).fract()), Vec3::Y * (6.0 + 4.0 * (luck * 13.0).fract()));
    let glow = Paint::fixed([0xff40c8, 0x30e8ff, 0x8860ff, 0xffb040][(luck * 61.0) as usize % 4]).glowing(1.0);
    let top = foot + Vec3::Z * height;
    mesh.block(foot.midpoint(top), [x, y, Vec3::Z * height / 2.0], Paint::fixed(0x384070).with_windows());
    if (luck * 29.0).fract() < 0.6 {
        mesh.block(top - Vec3::Z * 1.5, [x * 1.03, y * 1.03, Vec3::Z * 0.45], glow);
    }
    if luck > 0.7 {
        mesh.rod(top, top + Vec3::Z * 18.0, [0.6, 0.0], 3, glow);
    }
}
