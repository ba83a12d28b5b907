//! Shows bikes: their pose, the clips that their riding plays, their jets and their effects.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use pitlane_assets::{Model, Name, Playing, Pose};
use pitlane_sim::{Bike, Color, Dress, Fit, Look, Shape, TICK_RATE, World};

use crate::bikes::EXHAUST;
use crate::cast::{Source, store};
use crate::course::bores::shelter;
use crate::instance::{Instance, Role};
use crate::mesh::{Paint, circle};
use crate::scene::{BIKE_LENGTH, Scene};

/// A model with more would be all flames.
const MAX_EXHAUSTS: usize = 8;

impl Scene {
    /// `effects` are the looks of those that it has.
    pub(crate) fn add_bike(&mut self, bike: &Bike, effects: impl Iterator<Item = (Look, Dress)>, blend: f32) {
        let (world_from_bike, wrecked) = (pose(bike, blend, self.time), !bike.is_active());
        let position = Vec3::from(world_from_bike.translation);
        let (look, dress) = (&bike.look(), &bike.dress());
        let (color, glow) = if wrecked { (Color([40, 38, 42]), 0.05) } else { (look.color, look.glow) };
        let size = look.size.unwrap_or(BIKE_LENGTH);
        let mut exhausts = vec![EXHAUST];
        match look.model.and_then(|id| self.cast.batch((Source::Model(id), dress.texture))) {
            Some((batch, poses)) => {
                let (model, bike_from_model) = (&batch.model, fitted(&batch.model, bike));
                let posed = model.rig.pose(&clips(model, bike, dress, self.time));
                exhausts = exhausts_of(model, &posed, bike_from_model);
                let copy = Instance::new(world_from_bike * bike_from_model, color, look.opacity, glow);
                let role = if wrecked { Role::Thing } else { Role::Livery };
                let place = if model.is_animated() { store(poses, &posed) } else { Some(0) };
                batch.copies[usize::from(look.opacity < 1.0)].extend(place.map(|place| copy.with(role, place)));
            }
            None => {
                let sized = world_from_bike * Affine3A::from_scale(Vec3::splat(size / BIKE_LENGTH));
                self.place(&Look { color, glow, ..*look }, dress, sized);
            }
        }
        if !wrecked {
            let thrust = 0.25 + 0.75 * bike.input.throttle.get() as f32;
            let (color, opacity) = (Color([110, 200, 255]), 0.8 * look.opacity);
            let jet = Look { shape: Shape::Flame, model: None, color, opacity, ..bike.class.look };
            self.add_flames(&jet, world_from_bike, &exhausts, 1.3 * thrust);
            self.halo(position - bike.up * 0.6, 1.1, look.color, 0.16 * look.opacity);
        }
        let up = if bike.is_clinging() { bike.up } else { Vec3::Z };
        if look.beam {
            self.add_beam(position, up, look.color);
        }
        effects.for_each(|(look, dress)| self.add_effect(&look, &dress, world_from_bike, &exhausts, up));
    }

    /// A soft shadow straight under it, on road that the sun does not reach.
    pub(crate) fn add_shade(&mut self, world: &World, bike: &Bike, blend: f32) {
        let Some((road, spot)) = world.terrain.course.road.as_ref().zip(world.spot_of(bike)) else { return };
        let (way, stretch) = (road.way(spot.way), road.stretch_of(spot));
        let sunless = match stretch.is_magnetic {
            _ if stretch.is_tunnel => shelter(way, way.locate(spot.along).0 as isize),
            true => (1.5 - way.at(spot.along).up.z * 1.6).clamp(0.0, 1.0),
            false => return,
        };
        let opacity = 0.6 * sunless * bike.look().opacity * (1.3 - spot.height / 4.0).clamp(0.0, 1.0);
        if opacity == 0.0 || !road.holds(spot, 0.0) || way.at(spot.along).gap {
            return;
        }
        let (centre, forward) = (bike.previous.lerp(bike.position, blend), bike.forward());
        let vertex = |out: Vec2, opacity: f32| {
            let point = centre + (forward * out.x * 2.1 + forward.cross(bike.up) * out.y * 1.15) * bike.scale();
            let at = way.project_from(point, spot.along);
            let section = way.at(at.distance);
            Paint::fixed(0).opacity(opacity).at(section.point(at.offset) + section.up * 0.12, Vec3::ZERO)
        };
        let middle = vertex(Vec2::ZERO, opacity);
        let spokes: Vec<_> = circle(10).map(|out| [vertex(out * 0.55, opacity * 0.85), vertex(out, 0.0)]).collect();
        for (a, b) in spokes.iter().zip(spokes.iter().cycle().skip(1)) {
            self.ribbons.0.extend([middle, a[0], b[0]]);
            self.ribbons.patch([a[0], a[1], b[1], b[0]]);
        }
    }

    fn add_flames(&mut self, look: &Look, world_from_bike: Affine3A, exhausts: &[Vec3], length: f32) {
        let share = (exhausts.len() as f32).sqrt().recip();
        let length = length * (1.0 + 0.12 * (self.time * 53.0).sin());
        let scale = Vec3::new(length, (0.8 + length * 0.4) * share, (0.8 + length * 0.4) * share);
        let flame = Look { opacity: look.opacity.min(0.9), ..*look };
        for exhaust in exhausts {
            let bike_from_flame =
                Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, *exhaust - Vec3::X * length / 2.0);
            self.place(&flame, &Dress::default(), world_from_bike * bike_from_flame);
            self.halo(
                world_from_bike.transform_point3(*exhaust - Vec3::X * 0.2),
                (0.35 + length * 0.3) * share,
                look.color,
                0.6,
            );
        }
    }

    fn add_effect(&mut self, look: &Look, dress: &Dress, world_from_bike: Affine3A, exhausts: &[Vec3], up: Vec3) {
        let (scale, _, position) = world_from_bike.to_scale_rotation_translation();
        match look.shape {
            Shape::Flame => self.add_flames(look, world_from_bike, exhausts, look.size.unwrap_or(2.6)),
            Shape::Bubble | Shape::Sphere => {
                // Just before the camera it would hide the road, so there it shrinks onto the bike and thins out.
                let distant = ((self.camera.eye.distance(position) - 8.0) / 6.0).clamp(0.0, 1.0);
                let (opacity, glow) =
                    (look.opacity.min(0.7) * (0.3 + 0.7 * distant), look.glow * (0.4 + 0.6 * distant));
                let (clear, scale) = (Look { opacity, glow, ..*look }, scale * (0.8 + 0.2 * distant));
                let rotation = Quat::from_rotation_z(self.time * 0.7) * Quat::from_rotation_x(0.5);
                self.add_dressed(&clear, dress, position, rotation, look.size.unwrap_or(3.7) * scale.x);
            }
            _ => {
                let above = position + up * 1.5 * scale.x;
                let rotation = Quat::from_rotation_arc(Vec3::Z, up) * Quat::from_rotation_z(self.time * 6.0);
                self.add_dressed(look, dress, above, rotation, look.size.unwrap_or(0.6));
            }
        }
    }
}

/// One that is drawn about its centre is lifted if it is so tall that it would stand in the road.
fn fitted(model: &Model, bike: &Bike) -> Affine3A {
    let fit = bike.dress().fit;
    let sized = Affine3A::from_scale(Vec3::splat(bike.look().size.unwrap_or(BIKE_LENGTH))) * fit.of(model);
    let depth = 0.35 - bike.class.hover_height / bike.scale().max(0.1) - sized.transform_point3(model.bounds[0]).z;
    Affine3A::from_translation(Vec3::Z * if fit == Fit::Own { 0.0 } else { depth.max(0.0) }) * sized
}

/// In the bike's frame: the model's own, or else the middle of its tail.
fn exhausts_of(model: &Model, pose: &Pose, bike_from_model: Affine3A) -> Vec<Vec3> {
    let mut marks: Vec<Vec3> = model.rig.marks(pose, "exhaust").take(MAX_EXHAUSTS).collect();
    if marks.is_empty() {
        marks.push(model.centre() - model.size() * Vec3::new(0.47, 0.0, 0.08));
    }
    marks.into_iter().map(|mark| bike_from_model.transform_point3(mark)).collect()
}

/// Where a bike's two trails begin, if it is a model.
pub(crate) fn outer_exhausts(bike: &Bike) -> Option<[Vec3; 2]> {
    let model = bike.look().model?.model()?;
    let all = exhausts_of(&model, &model.rig.pose(&[]), fitted(&model, bike));
    let by_side = |a: &&Vec3, b: &&Vec3| a.y.total_cmp(&b.y);
    Some([*all.iter().min_by(by_side)?, *all.iter().max_by(by_side)?])
}

/// Each later clip takes over the nodes that it moves, as far as the riding calls for it. The look's own comes last.
fn clips(model: &Model, bike: &Bike, dress: &Dress, time: f32) -> Vec<Playing> {
    let pace = bike.velocity.length() / bike.class.top_speed().max(1.0);
    let shares = [
        ("idle", 1.0),
        ("drive", pace * 3.0),
        ("boost", (pace - 1.03) * 6.0),
        ("brake", bike.input.brake.get() as f32),
        ("left", -bike.lean),
        ("right", bike.lean),
        ("wreck", f32::from(!bike.is_active())),
    ];
    let riding = shares.into_iter().filter(|(_, share)| *share > 0.0);
    let riding = riding.map(|(name, share)| (Name::new(name), time + bike.id.0 as f32 * 0.37, share.min(1.0)));
    let own = dress.animation.map(|name| (name, time - dress.since as f32 / TICK_RATE as f32, 1.0));
    riding
        .chain(own)
        .flat_map(|(name, time, share)| model.rig.named(name).map(move |clip| (clip, time, share)))
        .collect()
}

/// Where a bike is drawn: it leans into a turn, nods with the brake and bobs.
pub(crate) fn pose(bike: &Bike, blend: f32, time: f32) -> Affine3A {
    let (phase, pace) = (time * 3.0 + bike.id.0 as f32, (bike.velocity.length() / 20.0).min(1.0));
    let (forward, wrecked) = (bike.forward(), !bike.is_active());
    let upright = Quat::from_mat3(&Mat3::from_cols(forward, bike.up.cross(forward), bike.up));
    let roll = if wrecked { 1.1 } else { bike.lean * (0.18 + 0.4 * pace) + phase.sin() * 0.015 };
    let nod = (bike.input.brake.get() * 0.07 - bike.input.throttle.get() * 0.03) as f32;
    let rotation = upright * Quat::from_rotation_x(roll) * Quat::from_rotation_y(nod);
    let sink = if wrecked { 0.45 } else { 0.2 + (phase * 1.3).sin() * 0.035 };
    let position = bike.previous.lerp(bike.position, blend) - bike.up * sink;
    Affine3A::from_scale_rotation_translation(Vec3::splat(bike.scale()), rotation, position)
}
