//! Moves a running race onto a changed track.

use std::sync::Arc;

use glam::Vec3;
use pitlane_track::{Course, Road};

use crate::physics::{Physics, hover_height};
use crate::{Bike, Terrain, World};

/// The most of a lap that a bike may gain by staying where it is, as when a bend behind it has grown.
const MOST_GAINED: f64 = 0.25;

impl World {
    /// Bikes keep their laps, and stay where they are if that is still on the road. No bike gains a lap by the change. The
    /// track's pickups and bodies are placed anew.
    pub fn change_terrain(&mut self, terrain: Arc<Terrain>) {
        // Without a road, `distance` is kept in laps, so that it means the same when there is one again.
        let old_length = f64::from(self.terrain.course.length()).max(1.0);
        let keeps_together = self.physics.keeps_together;
        self.physics = Physics::new(&terrain);
        self.physics.keeps_together = keeps_together;
        self.terrain = terrain.clone();
        let (course, count) = (&terrain.course, self.grid_size());
        for id in self.bike_ids() {
            let start =
                self.bike(id).is_from_the_grid().then(|| self.grid_place(id.index(), count.max(id.0 as usize)).0);
            let bike = self.bike_mut(id);
            bike.home = start.map_or(bike.home, |start| (start.position + Vec3::Z * hover_height(bike), start.yaw));
            bike.distance /= old_length;
            bike.progress.leave_branches();
            let is_on_road = course.road.as_ref().is_none_or(|road| bike.move_onto(course, road));
            if !is_on_road || course.touches_prop(bike.position, 0.5) {
                self.put_back(id);
            }
            self.bikes[id.index()].stand(course);
            self.physics.add_bike(self.bikes[id.index()].position);
        }
        self.retain_bodies(|body| {
            body.set_velocity(body.velocity);
            true
        });
        self.place_pickups(|_| true);
        self.place_bodies(|_| true);
    }
}

impl Bike {
    /// Turns its distance, which is in laps, into metres of a new road. Returns whether it can stay where it is.
    fn move_onto(&mut self, course: &Course, road: &Road) -> bool {
        let (at, length, before) = (road.find(self.position), f64::from(road.length()), self.distance);
        let is_on_road = road.holds(at, -0.5) && (0.5..6.0).contains(&at.height);
        if !road.is_closed() {
            let lap_times = std::mem::take(&mut self.lap_times);
            self.start_on(Some(road), at);
            self.lap_times = if self.finish_time.is_some() { lap_times } else { Vec::new() };
            return is_on_road;
        }
        // Of all the laps in which it could be at this point, the one that is nearest to how far it had come.
        let share = f64::from(at.distance) / length;
        let here = share + (before - share).round();
        let next_line = (self.lap_times.len() + 1) as f64;
        let gains = here > before + MOST_GAINED || (here >= next_line && self.finish_time.is_none());
        let laps = if gains { before.min(next_line - 1.0 / length) } else { here };

        let lap_times = std::mem::take(&mut self.lap_times);
        self.start_on(Some(road), if gains { road.spot(0, (laps.rem_euclid(1.0) * length) as f32, 0.0) } else { at });
        let completed = lap_times.len() as u32 * course.gates();
        let gates = (laps * f64::from(course.gates())).ceil() as u32;
        self.gates = gates.clamp(completed + u32::from(completed > 0), completed + course.gates());
        self.distance += (laps - self.distance / length).round() * length;
        self.lap_times = lap_times;
        !gains && is_on_road
    }
}
