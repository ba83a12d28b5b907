//! Moves a running race onto a changed track.

use std::sync::Arc;

use glam::Vec3;

use crate::physics::{Physics, hover_height};
use crate::{Terrain, World};

impl World {
    /// Bikes keep their laps, and stay where they are if that is still on the road. The track's pickups are placed anew.
    pub fn change_terrain(&mut self, terrain: Arc<Terrain>) {
        let old_length = f64::from(self.terrain.course.length()).max(1.0);
        self.physics = Physics::new(&terrain);
        self.terrain = terrain.clone();
        let course = &terrain.course;
        for id in self.bike_ids() {
            let (start, _) = self.grid_place(id.index(), self.bikes.len());
            let bike = self.bike_mut(id);
            bike.home = (start.position + Vec3::Z * hover_height(bike), start.yaw);
            let mut stays = !course.touches_prop(bike.position, 0.5);
            if let Some(road) = &course.road {
                let at = road.project(bike.position);
                let (length, laps) = (f64::from(road.length()), bike.distance / old_length);
                let lap_times = std::mem::take(&mut bike.lap_times);
                bike.start_at(Some(road), at.distance);
                // The lap that puts it nearest to how far round it was.
                bike.distance += (laps - bike.distance / length).round() * length;
                let gates = (bike.distance / length * f64::from(course.gates())).ceil() as u32;
                let completed = lap_times.len() as u32 * course.gates();
                bike.gates = gates.clamp(completed + u32::from(completed > 0), completed + course.gates());
                bike.lap_times = lap_times;
                stays &= at.offset.abs() < road.at(at.distance).width / 2.0 - 0.5 && (0.5..6.0).contains(&at.height);
            }
            if !stays {
                self.put_back(id);
            }
            self.physics.add_bike(self.bikes[id.index()].position);
        }
        self.bodies.iter_mut().for_each(|body| body.set_velocity(body.velocity));
        self.place_pickups(|_| true);
    }
}
