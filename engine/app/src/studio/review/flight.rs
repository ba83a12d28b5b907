//! The free camera.

use glam::{Quat, Vec3};
use pitlane_render::Camera;
use winit::keyboard::KeyCode;

use crate::client::input::{Controls, Switch};

/// In m/s, and four times that with Shift.
const SPEED: f32 = 22.0;

pub(super) fn fly(camera: &mut Camera, controls: &Controls, elapsed: f32) {
    let key = |code| f32::from(controls.is_held(Switch::Key(code)));
    let [stick_x, stick_y, triggers] = controls.analog();
    let motion = camera.forward() * (key(KeyCode::KeyW) - key(KeyCode::KeyS) + triggers)
        + camera.right() * (key(KeyCode::KeyD) - key(KeyCode::KeyA))
        + Vec3::Z * (key(KeyCode::KeyE) - key(KeyCode::KeyQ));
    let step = motion * SPEED * (1.0 + 3.0 * key(KeyCode::ShiftLeft)) * elapsed;
    (camera.eye, camera.target) = (camera.eye + step, camera.target + step);
    turn(camera, egui::vec2(stick_x, -stick_y) * 1.8 * elapsed);
}

/// By radians to the right and down.
pub(super) fn turn(camera: &mut Camera, by: egui::Vec2) {
    let forward = camera.forward();
    let (yaw, pitch) = (forward.y.atan2(forward.x) - by.x, (forward.z.asin() - by.y).clamp(-1.5, 1.5));
    camera.target = camera.eye + Quat::from_rotation_z(yaw) * Quat::from_rotation_y(-pitch) * Vec3::X * 20.0;
    camera.up = Vec3::Z;
}
