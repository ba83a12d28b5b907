//! Bodies that can be hit.

use glam::Vec3;

use super::Body;
use crate::{Hit, Sim, World};

impl World {
    /// Those whose collider is within a radius of a point, each with how far that is, and how many bodies were looked at.
    pub fn targets_near(&self, centre: Vec3, radius: f32) -> (Vec<(f32, &Body)>, usize) {
        let filed =
            self.files.solids.along(centre, centre, radius).chain(self.files.others.along(centre, centre, radius));
        let mut seen = 0;
        let targets =
            filed.inspect(|_| seen += 1).filter_map(|id| self.body(id)).filter(|body| body.matter().is_target);
        let mut near: Vec<_> = targets.map(|body| (body.distance_to(centre).max(0.0), body)).collect();
        near.retain(|(distance, _)| *distance <= radius);
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id.cmp(&b.1.id)));
        (near, seen)
    }
}

impl Sim<'_> {
    /// Returns whether the hit has landed. At zero hull the body hears of that, and is then gone.
    pub fn hit_body(self, id: u32, mut hit: Hit) -> bool {
        let is_whole = |body: &&Body| body.matter().is_target && !body.more.as_ref().is_some_and(|it| it.is_destroyed);
        let kind = || self.world().body(id).filter(is_whole).map(|body| body.kind.clone());
        if !kind().is_some_and(|kind| self.hooks.filter_body_hit(&kind, id, &mut hit)) {
            return false;
        }
        // The hook may have removed or destroyed it.
        let Some(kind) = kind() else { return true };
        let is_destroyed = self.world_mut().change_body(id, |body| {
            let hull = body.hull()?;
            let more = body.more();
            (more.damage, more.is_destroyed) = (more.damage + hit.damage, hit.damage >= hull);
            more.is_destroyed.then_some(())
        });
        if is_destroyed.flatten().is_some() {
            self.hooks.body_destroyed(&kind, id, &hit);
            self.world_mut().remove_body(id);
        }
        true
    }
}
