//! Finds the sounds that things make for as long as they last.

use std::collections::BTreeMap;

use pitlane_sim::{Entity, Noise, World};

use super::level::{Heard, Listener};

const MOST: usize = 8;
/// In metres.
const EARSHOT: f32 = 150.0;

/// The loudest, each by what makes it.
pub(super) fn hear(world: &World, listeners: &[Listener]) -> BTreeMap<(Entity, Noise), Heard> {
    let bodies = world.bodies().filter_map(|body| Some((Entity::Body(body.id), body.sound()?, body.position)));
    let bikes = world.bikes.iter().filter(|bike| bike.is_active()).flat_map(|bike| {
        let sounds = bike.effects.iter().filter_map(|running| running.effect.extras().sound).chain(bike.sound());
        sounds.map(|sound| (Entity::Bike(bike.id), sound, bike.position))
    });
    let pickups = listeners.iter().flat_map(|Listener { rider, camera }| {
        let seen = world.pickups.near(camera.eye, EARSHOT).filter(|it| it.is_active() && it.is_for(*rider));
        seen.filter_map(|pickup| Some((Entity::Pickup(pickup.id), pickup.kind.extras().sound?, pickup.position)))
    });
    let loudest = |(entity, sound, position)| {
        let heard = listeners.iter().map(|listener| Heard::new(sound, &listener.camera, Some(position), 0.7, 1.0));
        Some(((entity, sound), heard.max_by(|a, b| a.volume.total_cmp(&b.volume)).filter(|it| it.volume > 0.01)?))
    };
    let mut heard: Vec<_> = bodies.chain(bikes).chain(pickups).filter_map(loudest).collect();
    heard.sort_by(|a, b| b.1.volume.total_cmp(&a.1.volume));
    heard.into_iter().take(MOST).collect()
}
