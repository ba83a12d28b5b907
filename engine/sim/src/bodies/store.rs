//! Keeps the bodies: by id, by place, and by whether they have anything to do.

use glam::Vec3;

use super::grid::{Grid, Square, square_of};
use super::lanes::Lanes;
use super::{Body, MAX_SPEED, Mount};
use crate::accounts::Resource;
use crate::{BikeId, BodyKind, DT, Def, World};

/// What makes bodies quick to find. Nothing here changes what happens.
#[derive(Clone, Default)]
pub(crate) struct Files {
    /// The indices of those that are not asleep, in order.
    pub(super) awake: Vec<u32>,
    pub(super) solids: Grid,
    /// Those that are not solid, and can be hit or are asleep.
    pub(super) others: Grid,
    pub(super) lanes: Lanes,
    /// For each bike: a point, and a distance from it within which there is no solid.
    pub(super) clearings: Vec<(Vec3, f32)>,
    /// The solids and bikes that have met in this tick.
    pub(super) bumps: Vec<(u32, BikeId)>,
}

/// Where a body is filed.
#[derive(Clone, Debug, Default)]
pub(super) struct Filing {
    pub(super) square: Option<Square>,
    /// Its key among the lanes.
    pub(super) metre: Option<u32>,
    /// Its tick would change nothing, and is left out until something touches it.
    pub(super) is_asleep: bool,
}

impl Body {
    /// The square that holds it all through its last move and its next.
    pub(super) fn square(&self) -> Square {
        let stride = self.position.distance(self.previous).max(self.velocity.length() * DT);
        square_of(self.position, self.reach() + stride)
    }
}

impl World {
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| !body.removed)
    }

    pub fn body(&self, id: u32) -> Option<&Body> {
        self.body_index(id).map(|index| &self.bodies[index])
    }

    /// Other things find it in its new place after its next move. With `change_body` they do so at once.
    pub fn body_mut(&mut self, id: u32) -> Option<&mut Body> {
        let index = self.body_index(id)?;
        self.wake(index);
        Some(&mut self.bodies[index])
    }

    pub fn change_body<T>(&mut self, id: u32, change: impl FnOnce(&mut Body) -> T) -> Option<T> {
        let index = self.body_index(id)?;
        self.wake(index);
        let result = change(&mut self.bodies[index]);
        self.file(index);
        Some(result)
    }

    pub(super) fn body_index(&self, id: u32) -> Option<usize> {
        let stepping = Some(self.stepping).filter(|index| self.bodies.get(*index).is_some_and(|body| body.id == id));
        stepping
            .or_else(|| self.bodies.binary_search_by_key(&id, |body| body.id).ok())
            .filter(|index| !self.bodies[*index].removed)
    }

    /// The body first moves in the next tick. Returns its id, or `None` at the limit.
    pub fn spawn(&mut self, kind: Def<BodyKind>, position: Vec3, velocity: Vec3, owner: Option<BikeId>) -> Option<u32> {
        let account = self.events.account;
        self.accounts.take(account, Resource::Bodies, 0)?;
        let id = self.next_id();
        self.files.awake.push(self.bodies.len() as u32);
        self.bodies.push(Body {
            id,
            kind,
            position,
            previous: position,
            velocity: velocity.clamp_length_max(MAX_SPEED),
            owner,
            born: self.tick,
            touching: None,
            resting: false,
            removed: false,
            more: None,
            cause: self.causes.current,
            account,
            is_released: false,
            filing: Filing::default(),
        });
        self.file(self.bodies.len() - 1);
        Some(id)
    }

    /// A bike carries the body from now on. When it does so already, the body goes to the new offset in its next move.
    pub fn attach(&mut self, id: u32, bike: BikeId, offset: Vec3) {
        let bike = self.bike(bike);
        if bike.is_removed() {
            return;
        }
        let (fresh, [position, previous, velocity]) =
            (Mount::on(bike, offset), [bike.position, bike.previous, bike.velocity]);
        self.change_body(id, |body| match &mut body.more().mount {
            Some(mount) if mount.bike == fresh.bike => mount.offset = offset,
            mount => {
                *mount = Some(fresh);
                (body.position, body.previous, body.touching) = (position + fresh.arm, previous + fresh.arm, None);
                body.set_velocity(velocity);
            }
        });
    }

    /// Removes a body, and at once makes room for another.
    pub fn remove_body(&mut self, id: u32) {
        let Some(body) = self.body_mut(id) else { return };
        (body.removed, body.is_released) = (true, true);
        let account = body.account;
        self.accounts.release(account, Resource::Bodies, 0);
    }

    /// Whatever removes a body wakes it first.
    pub(crate) fn sweep_removed_bodies(&mut self) {
        let removed = self.files.awake.iter().filter(|index| self.bodies[**index as usize].removed);
        let removed: Vec<usize> = removed.map(|index| *index as usize).collect();
        if !removed.is_empty() {
            removed.into_iter().for_each(|index| self.file(index));
            self.drop_bodies(|body| body.removed);
        }
    }

    /// `keep` may also change a body's kind.
    pub(crate) fn retain_bodies(&mut self, mut keep: impl FnMut(&mut Body) -> bool) {
        self.bodies.iter_mut().for_each(|body| body.filing = Filing::default());
        self.files = Files::default();
        self.drop_bodies(|body| !keep(body));
        (0..self.bodies.len()).for_each(|index| self.file(index));
    }

    fn drop_bodies(&mut self, goes: impl FnMut(&mut Body) -> bool) {
        for body in self.bodies.extract_if(.., goes).filter(|body| !body.is_released) {
            self.accounts.release(body.account, Resource::Bodies, 0);
        }
        self.files.awake.clear();
        self.files.awake.extend((0..).zip(&self.bodies).filter(|(_, body)| !body.filing.is_asleep).map(|(at, _)| at));
    }

    pub(super) fn wake(&mut self, index: usize) {
        if std::mem::take(&mut self.bodies[index].filing.is_asleep) {
            let awake = &mut self.files.awake;
            if let Err(place) = awake.binary_search(&(index as u32)) {
                awake.insert(place, index as u32);
            }
        }
    }

    /// After a body has changed.
    #[inline]
    pub(super) fn file(&mut self, index: usize) {
        let body = &self.bodies[index];
        let matter = body.matter();
        let is_wanted = matter.is_solid || matter.is_target || matter.berth.is_some() || body.filing.is_asleep;
        if is_wanted || body.filing.square.is_some() {
            self.refile(index, (is_wanted && !body.removed).then(|| body.square()));
        }
    }

    fn refile(&mut self, index: usize, square: Option<Square>) {
        let (body, files) = (&mut self.bodies[index], &mut self.files);
        let old = std::mem::replace(&mut body.filing.square, square);
        if body.matter().is_solid {
            files.solids.shift(body.id, old, square);
            files.clearings.clear();
        } else {
            files.others.shift(body.id, old, square);
        }
        if body.matter().is_solid || body.matter().berth.is_some() {
            files.lanes.file(body, self.terrain.course.road.as_ref());
        }
    }

    /// The bodies that are not asleep, which are the only ones that move.
    pub(crate) fn each_awake_body(&mut self, mut visit: impl FnMut(&mut Body)) {
        self.files.awake.iter().for_each(|index| visit(&mut self.bodies[*index as usize]));
    }
}
