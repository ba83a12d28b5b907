//! For those who cannot tell red from green: what would be green is a pale blue-violet instead.

use glam::Vec3;

use crate::scene::Scene;

/// It works on any scale, premultiplied or not, and makes no channel larger than the green was.
pub fn without_green(rgb: Vec3) -> Vec3 {
    let greenness = ((rgb.y - rgb.x.max(rgb.z * 0.9)) / rgb.y.max(1e-6) * 5.0).clamp(0.0, 1.0);
    rgb.lerp(Vec3::new(0.72, 0.74, 1.0) * rgb.y, greenness)
}

impl Scene {
    /// Changes the colours that bikes, pickups, bodies and sparks have been given. The land and the models' own stay.
    pub fn avoid_green(&mut self) {
        let of_mods = self.cast.batches.values_mut().map(|batch| &mut batch.copies);
        let copies = self.models.iter_mut().chain(of_mods).flatten().flatten().map(|copy| &mut copy.color);
        for color in copies.chain(self.sprites.iter_mut().map(|sprite| &mut sprite.color)) {
            without_green(Vec3::from_slice(color)).write_to_slice(color);
        }
    }
}

#[test]
fn only_green_changes() {
    let changes = |team| {
        let color = crate::instance::rgb(pitlane_sim::Color::of_team(team));
        without_green(color).distance(color) > 0.1
    };
    assert_eq!(Vec::from_iter((1..=8).filter(|team| changes(*team))), [4]);
}
