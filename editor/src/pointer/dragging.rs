//! Drags with the left button.

use std::collections::BTreeSet;

use egui::{Pos2, Rect};
use glam::Vec3;
use pitlane_track::{Part, range, yaw_of};

use crate::model::ground::{self, Ray};
use crate::model::transform::{self, tidy_yaw};
use crate::view::{Grip, Laid, Lens, Reference};
use crate::{Editor, Tool};

const SNAP_ANGLE: f32 = std::f32::consts::PI / 12.0;
const CORNER_POINTS: f32 = 14.0;

pub(crate) enum Drag {
    Handle {
        grip: Grip,
        pivot: Vec3,
        grabbed: Pos2,
    },
    /// A selection box from this corner, which adds to what is kept.
    Box {
        corner: Pos2,
        kept: BTreeSet<Part>,
    },
    /// A row of things from this spot.
    Row(Vec3),
    /// Of the picture that is traced, as it lay. By a corner it is scaled.
    Reference {
        laid: Laid,
        grabbed: Vec3,
        is_corner: bool,
    },
    /// With a tool that wants clicks. Its two ends count as such.
    Stroke,
    Orbit,
}

impl Editor {
    pub(super) fn start_drag(&mut self, lens: &Lens, from: Pos2, adding: bool) -> Option<Drag> {
        match &self.tool {
            Tool::Place { .. } => return self.spot(&lens.ray(from), self.tool.goes_anywhere()).map(Drag::Row),
            Tool::Shortcut(places) if places.is_empty() => {
                self.cursor = self.spot(&lens.ray(from), false);
                self.build();
                return Some(Drag::Stroke);
            }
            Tool::AddPoint | Tool::Stunt(_) | Tool::Shortcut(_) => return Some(Drag::Stroke),
            Tool::Reference => {
                let reference = self.reference.as_ref()?;
                let is_under =
                    |corner: &Vec3| lens.project(*corner).is_some_and(|at| at.distance(from) < CORNER_POINTS);
                let (laid, is_corner) = (reference.laid.clone(), reference.corners().iter().any(is_under));
                return Some(Drag::Reference { grabbed: lens.ray(from).at_height(laid.centre.z)?, laid, is_corner });
            }
            Tool::Select => {}
        }
        let handle = self.handles(lens).into_iter().find(|handle| handle.is_under(from));
        let (grip, pivot) = match (handle, self.part_at(lens, from)) {
            (Some(handle), _) => {
                (handle.grip, transform::centre(self.document.track(), self.selection.iter().copied())?)
            }
            (None, Some(part)) => {
                if !self.selection.contains(&part) {
                    self.select(Some(part), adding);
                }
                (Grip::Body, self.document.track().place(part)?.vec())
            }
            (None, None) => {
                let kept = if adding { self.selection.clone() } else { BTreeSet::new() };
                return Some(Drag::Box { corner: from, kept });
            }
        };
        self.document.begin(match grip {
            Grip::Body | Grip::Axis(_) => "Move",
            Grip::Width(_) => "Change width",
            Grip::Face | Grip::Turn => "Turn",
            Grip::Scale => "Scale",
        });
        Some(Drag::Handle { grip, pivot, grabbed: from })
    }

    pub(super) fn continue_drag(&mut self, lens: &Lens, pointer: Pos2) {
        match &self.drag {
            Some(Drag::Handle { grip, pivot, grabbed }) => _ = self.pull(*grip, *pivot, lens, [*grabbed, pointer]),
            Some(Drag::Box { corner, kept }) => {
                let inside = self.parts_within(lens, Rect::from_two_pos(*corner, pointer));
                self.selection = inside.chain(kept.iter().copied()).collect();
            }
            Some(Drag::Reference { laid, grabbed, is_corner }) => {
                let Some((now, reference)) = lens.ray(pointer).at_height(laid.centre.z).zip(self.reference.as_mut())
                else {
                    return;
                };
                if *is_corner {
                    let factor = now.distance(laid.centre) / grabbed.distance(laid.centre).max(0.1);
                    reference.laid.width = (laid.width * factor).clamp(Reference::WIDTH.0, Reference::WIDTH.1);
                } else {
                    reference.laid.centre = laid.centre + now - *grabbed;
                }
            }
            _ => {}
        }
    }

    /// Sets the gesture to where the pointer now is. `None` when it points past the horizon.
    fn pull(&mut self, grip: Grip, pivot: Vec3, lens: &Lens, pointers: [Pos2; 2]) -> Option<()> {
        let (course, [grabbed, now]) = (self.document.settled_course(), pointers.map(|pointer| lens.ray(pointer)));
        let reach = |ray: Ray| Some(ray.at_height(pivot.z)? - pivot);
        let snap_angle = |angle: f32| if self.snap { (angle / SNAP_ANGLE).round() * SNAP_ANGLE } else { angle };
        let (selection, first) = (&self.selection, *self.selection.first()?);
        match grip {
            Grip::Body if let Some(ends) = self.slide_ends(pivot, lens, pointers) => {
                self.document.adjust(|track| transform::slide(track, &course, selection, ends));
            }
            Grip::Body => {
                let by = (self.snapped(pivot + reach(now)? - reach(grabbed)?) - pivot).with_z(0.0);
                self.document.adjust(|track| transform::shift(track, &course, selection, by));
            }
            Grip::Axis(axis) => {
                let to = pivot + axis * (now.along_axis(pivot, axis)? - grabbed.along_axis(pivot, axis)?);
                let by = (self.snapped(to) - pivot) * axis;
                self.document.adjust(|track| transform::shift(track, &course, selection, by));
            }
            Grip::Width(out) => {
                let step = if self.snap { self.snap_step } else { 0.1 };
                let width =
                    (f64::from((now.along_axis(pivot, out)? * 2.0 / step).round() * step) * 10.0).round() / 10.0;
                let width = Some(width.clamp(range::WIDTH.0, range::WIDTH.1));
                self.document.adjust(|track| track.point_mut(first).into_iter().for_each(|point| point.width = width));
            }
            Grip::Face => {
                let yaw = tidy_yaw(snap_angle(yaw_of(reach(now)?)));
                self.document.adjust(|track| track.facing_mut(first).into_iter().for_each(|own| *own = Some(yaw)));
            }
            Grip::Turn => {
                let angle = snap_angle(tidy_yaw(yaw_of(reach(now)?) - yaw_of(reach(grabbed)?)) as f32);
                self.document.adjust(|track| transform::turn(track, &course, selection, angle));
                self.status = format!("{:.0}°", angle.to_degrees());
            }
            Grip::Scale => {
                let (step, centre) = (if self.snap { 0.1 } else { 0.01 }, lens.project(pivot)?);
                let factor = pointers[1].distance(centre) / pointers[0].distance(centre).max(1.0);
                let factor = ((factor / step).round() * step).clamp(transform::SCALES.0, transform::SCALES.1);
                self.document.adjust(|track| transform::scale(track, &course, selection, factor));
                self.status = format!("{:.0} %", factor * 100.0);
            }
        }
        Some(())
    }

    /// Things that are dragged on, onto or off magnetic road go over its surface, from the one of these places to the other.
    fn slide_ends(&self, pivot: Vec3, lens: &Lens, [grabbed, now]: [Pos2; 2]) -> Option<[Vec3; 2]> {
        let course = self.document.course();
        let road = course.road.as_ref().filter(|road| road.has_magnets() && !transform::has_points(&self.selection))?;
        let spot = ground::footing(road, pivot)?;
        let foot = road.section_at(spot).point(spot.offset);
        let ends = [foot, ground::pick(course, &lens.ray(lens.project(foot)? + (now - grabbed)))?];
        ends.iter().any(|at| ground::is_magnetic(course, *at)).then_some(ends)
    }

    pub(super) fn end_drag(&mut self) {
        match (&self.drag, self.tool.clone()) {
            (Some(Drag::Handle { .. }), _) => self.document.commit(),
            (Some(Drag::Row(_)), Tool::Place { template, .. }) => self.place(&template),
            (Some(Drag::Stroke), Tool::AddPoint) => self.add_point(),
            (Some(Drag::Stroke), _) => self.build(),
            _ => {}
        }
        self.drag = None;
    }
}
