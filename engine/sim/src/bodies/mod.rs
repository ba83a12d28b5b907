//! Things that are thrown, dropped, flying or standing in the way. All their moves are swept, so no speed tunnels.

mod blocking;
mod crowding;
mod flight;
mod grid;
mod hits;
mod lanes;
mod placing;
mod rays;
mod stepping;
mod store;
mod touching;
mod turning;

use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

pub use self::rays::Sighting;
pub(crate) use self::store::Files;
use self::store::Filing;
use crate::accounts::{Account, MAX_HELD};
use crate::collider::{Collider, Frame, Gap, first_contact};
use crate::extras::Matter;
use crate::restyle::Restyle;
use crate::{Bike, BikeId, BodyKind, Def, Dress, Look, Noise, UseId};

/// For each mod.
pub const MAX_BODIES: usize = MAX_HELD;
const MAX_SPEED: f32 = 5000.0;
/// What has met a surface is put this far from it.
const SKIN: f32 = 0.002;

#[derive(Clone, Debug, Serialize)]
pub struct Body {
    pub id: u32,
    pub kind: Def<BodyKind>,
    pub position: Vec3,
    /// Where it was a tick ago.
    pub previous: Vec3,
    pub velocity: Vec3,
    pub owner: Option<BikeId>,
    pub born: u64,
    /// The normal of what it touched in its last move.
    pub touching: Option<Vec3>,
    resting: bool,
    removed: bool,
    /// A body that has none of this costs and hashes as if there were no such thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<Box<More>>,
    #[serde(skip)]
    cause: Option<UseId>,
    #[serde(skip)]
    account: Option<Account>,
    /// Whether its account has been told that it is gone.
    #[serde(skip)]
    is_released: bool,
    #[serde(skip)]
    filing: Filing,
}

#[derive(Clone, Debug, Default, Serialize)]
struct More {
    facing: Option<Frame>,
    mount: Option<Mount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<turning::Turn>,
    /// The hull that it has lost, so that a reload can change what it has in all.
    damage: f64,
    is_destroyed: bool,
    #[serde(skip)]
    restyle: Option<Arc<Restyle>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    placed: Option<usize>,
}

/// How a body is carried.
#[derive(Clone, Copy, Debug, Serialize)]
struct Mount {
    bike: BikeId,
    offset: Vec3,
    /// The bike's, and the offset in the world, as of the last move.
    frame: Frame,
    arm: Vec3,
}

impl Mount {
    fn on(bike: &Bike, offset: Vec3) -> Self {
        let frame = Frame::new(bike.forward(), bike.up).unwrap_or(Frame::LEVEL);
        Self { bike: bike.id, offset, frame, arm: frame.to_world(offset) }
    }
}

impl Body {
    /// What it is counted against.
    pub fn account(&self) -> Option<Account> {
        self.account
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        (self.velocity, self.resting) = (velocity.clamp_length_max(MAX_SPEED), false);
    }

    pub fn set_position(&mut self, position: Vec3) {
        (self.position, self.previous, self.resting) = (position, position, false);
    }

    pub fn remove(&mut self) {
        self.removed = true;
    }

    pub fn matter(&self) -> &Matter {
        &self.kind.extras().matter
    }

    pub fn collider(&self) -> Collider {
        self.matter().collider.clone().unwrap_or(Collider::Ball(self.kind.radius))
    }

    /// How it has been turned, by a script or by the bike that carries it. One with a box or a model for a collider starts level.
    pub fn facing(&self) -> Option<Frame> {
        let turned = self.more.as_ref().and_then(|more| more.facing.or(more.mount.map(|mount| mount.frame)));
        turned.or(self.matter().collider.as_ref().map(|_| Frame::LEVEL))
    }

    /// Its facing, or else the way that it moves.
    pub fn frame(&self) -> Frame {
        self.facing().or_else(|| Frame::new(self.velocity, Vec3::Z)).unwrap_or(Frame::LEVEL)
    }

    fn set_facing(&mut self, facing: Frame) {
        (self.more().facing, self.resting) = (Some(facing), false);
    }

    pub fn carrier(&self) -> Option<BikeId> {
        Some(self.mount()?.bike)
    }

    /// It goes on with the velocity that it has. Returns whether it was carried.
    pub fn detach(&mut self) -> bool {
        let Some((more, mount)) = self.more.as_mut().and_then(|more| more.mount.take().map(|it| (more, it))) else {
            return false;
        };
        if self.kind.extras().matter.collider.is_some() {
            more.facing.get_or_insert(mount.frame);
        }
        true
    }

    pub fn hull(&self) -> Option<f64> {
        Some((self.matter().hull? - self.more.as_ref().map_or(0.0, |more| more.damage)).max(0.0))
    }

    /// `None` goes back to its definition's look.
    pub fn restyle(&mut self, changes: Option<Restyle>) {
        let more = self.more();
        more.restyle = changes.map(|changes| Arc::new(changes.after(more.restyle.as_deref())));
    }

    pub fn look(&self) -> Look {
        self.style().map_or(self.kind.look, |style| style.apply(self.kind.look))
    }

    pub fn dress(&self) -> Dress {
        let plain = Dress { since: self.born, ..self.kind.extras().dress };
        self.style().map_or(plain, |style| style.dress(plain))
    }

    pub fn sound(&self) -> Option<Noise> {
        self.style().and_then(|style| Some(style.sound.as_ref()?.0)).or(self.kind.extras().sound)
    }

    fn style(&self) -> Option<&Restyle> {
        self.more.as_ref()?.restyle.as_deref()
    }

    fn more(&mut self) -> &mut More {
        self.more.get_or_insert_default()
    }

    fn mount(&self) -> Option<Mount> {
        self.more.as_ref()?.mount
    }

    /// Whether it goes where its velocity or its carrier takes it, whatever is in the way.
    fn is_unstoppable(&self) -> bool {
        (self.matter().is_solid && self.matter().mass.is_none()) || self.mount().is_some()
    }

    /// Of a solid that gives way.
    fn mass(&self) -> Option<f32> {
        self.matter().mass.filter(|_| self.matter().is_solid && self.mount().is_none())
    }

    fn reach(&self) -> f32 {
        self.matter().collider.as_ref().map_or(self.kind.radius, Collider::reach)
    }

    /// How far a point is from its collider; negative inside.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.gap(point).width
    }

    fn gap(&self, point: Vec3) -> Gap {
        let frame = self.facing().unwrap_or(Frame::LEVEL);
        let gap = self.collider().gap(frame.to_local(point - self.position), frame.to_local(Vec3::Z));
        Gap { normal: frame.to_world(gap.normal), ..gap }
    }

    /// See `Collider::sweep`. `from` counts from its centre.
    fn sweep(&self, from: Vec3, motion: Vec3, radius: f32) -> Option<(f32, Vec3)> {
        // Starting from just outside the ball round it keeps a long ray exact.
        let start = first_contact(from, from + motion, self.reach() + radius + 0.1)?;
        let (frame, from, motion) =
            (self.facing().unwrap_or(Frame::LEVEL), from + motion * start, motion * (1.0 - start));
        let (time, normal) = self.collider().sweep(frame.to_local(from), frame.to_local(motion), radius)?;
        Some((start + time * (1.0 - start), frame.to_world(normal)))
    }
}
