//! `draw` and `camera`: what `on.draw` puts into the world, and where that is seen from.

use glam::Vec3;
use pitlane_sim::{Color, Frame};

use super::drawing::{DrawnCamera, DrawnLine, DrawnLook};
use super::hud::add_to_drawing;
use super::look::Look;
use crate::bind::Access::Draw;
use crate::bind::record::declare as record;
use crate::bind::{Holder, Num, Topic};
use crate::lua::Cx;

record! {
    /// A glowing line in the world.
    LineOptions {
        /// One end.
        from: Vec3,
        /// The other.
        to: Vec3,
        /// In metres.
        width: Num<0, 100> = 0.2,
        /// Its colour.
        color: Color = "#ffffff",
        /// 1 is solid.
        opacity: Num<0, 1> = 1,
    }
}

record! {
    /// A shape or a model in the world, which nothing can touch.
    LookOptions {
        /// Without a `size` it is a metre across.
        look: Look,
        /// Its centre.
        position: Vec3,
        /// The way that it faces; by default +X.
        forward: Option<Vec3>,
        /// By default skywards.
        up: Option<Vec3>,
    }
}

record! {
    /// A point of view.
    CameraOptions {
        /// Where the eye is.
        position: Vec3,
        /// What is in the middle of the view.
        look_at: Vec3,
        /// By default skywards.
        up: Option<Vec3>,
        /// From the top of the view to its foot, in degrees.
        fov: Num<5, 150> = 65,
    }
}

pub(super) fn topic() -> Topic {
    let doc = "Draws in the world for one frame of one view. It does not exist while the mod loads, and a mod that has a global \
               of its own by this name keeps that.";
    let mut api = Topic::new("draw", Holder::Table, doc);
    api.function(Draw, "line(options)", "Draws a line.", |cx: Cx, it: LineOptions| {
        let line =
            DrawnLine { from: it.from, to: it.to, width: it.width.f32(), color: it.color, opacity: it.opacity.f32() };
        add_to_drawing(cx, |drawing| drawing.lines.push(line))
    });
    api.function(Draw, "look(options)", "Draws a shape or a model.", |cx: Cx, it: LookOptions| {
        let (look, dress, position) = (it.look.spec(), it.look.dress(), it.position);
        let facing = facing(it.forward.unwrap_or(Vec3::X), it.up);
        add_to_drawing(cx, |drawing| drawing.looks.push(DrawnLook { look, dress, position, facing }))
    });
    api
}

pub(super) fn camera() -> Topic {
    let doc =
        "The view of the rider whom `on.draw` is running for. It exists when `draw` does, and gives way as that does.";
    let mut api = Topic::new("camera", Holder::Table, doc);
    let doc = "Takes the place of the chase camera for this frame. The last mod to call it has its way.";
    api.function(Draw, "set(options)", doc, |cx: Cx, it: CameraOptions| {
        let facing = facing(it.look_at - it.position, it.up);
        let camera = DrawnCamera { position: it.position, facing, fov: it.fov.f32().to_radians() };
        add_to_drawing(cx, |drawing| drawing.camera = Some(camera))
    });
    api
}

/// A velocity is often given, and may be zero for a moment.
fn facing(forward: Vec3, up: Option<Vec3>) -> Frame {
    Frame::new(forward.normalize_or(Vec3::X), up.unwrap_or(Vec3::Z)).expect("it has a length")
}
