//! The changes that mend flaws.

use crate::{FieldValue, Part, Point, Prop, Track};

/// A change to a flaw's part that mends it.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    Move(&'static str, Point),
    Narrow(f64),
    Rename(String),
    Delete,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Remedy {
    Fix(Fix),
    /// Gives a body's field a value, or else its default.
    SetField(String, Option<FieldValue>),
    /// Puts a ramp in the place of the prop of that index, or else adds it.
    Ramp(Option<usize>, Prop),
    UpdateNeeds,
}

impl Fix {
    /// For a button, and the undo history.
    pub fn label(&self) -> String {
        match self {
            Self::Move(label, _) => (*label).to_owned(),
            Self::Narrow(width) => format!("Narrow to {width} m"),
            Self::Rename(kind) => format!("Use {kind}"),
            Self::Delete => "Delete it".to_owned(),
        }
    }
}

impl Remedy {
    /// For a button, and the undo history.
    pub fn label(&self) -> String {
        match self {
            Self::Fix(fix) => fix.label(),
            Self::SetField(_, Some(value)) => format!("Make it {value}"),
            Self::SetField(_, None) => "Remove it".to_owned(),
            Self::Ramp(None, _) => "Add a ramp".to_owned(),
            Self::Ramp(Some(_), _) => "Raise the ramp".to_owned(),
            Self::UpdateNeeds => "List the mods".to_owned(),
        }
    }

    pub(super) fn apply(&self, part: Part, track: &mut Track) {
        match (self, part) {
            (Self::Fix(Fix::Move(_, to)), _) => track.place_mut(part).into_iter().for_each(|at| *at = *to),
            (Self::Fix(Fix::Narrow(width)), _) => narrow(track, part, *width),
            (Self::Fix(Fix::Rename(id)), _) => rename(track, part, id),
            (Self::Fix(Fix::Delete), _) => _ = track.take_out(&[part].into()),
            (Self::SetField(key, Some(value)), Part::Body(index)) => {
                track.bodies[index].fields.insert(key.clone(), value.clone());
            }
            (Self::SetField(key, None), Part::Body(index)) => _ = track.bodies[index].fields.remove(key),
            (Self::Ramp(Some(index), ramp), _) => track.props[*index] = ramp.clone(),
            (Self::Ramp(None, ramp), _) => track.props.push(ramp.clone()),
            (Self::UpdateNeeds, _) => track.update_needs(),
            (Self::SetField(..), _) => {}
        }
    }
}

/// A point and its two neighbours.
fn narrow(track: &mut Track, part: Part, width: f64) {
    let (count, is_stage) = (track.road.len(), track.is_stage());
    let near = match part {
        Part::Point(at) if !is_stage => [count - 1, 0, 1].map(|step| Part::Point((at + step) % count)),
        Part::Point(at) => [at.saturating_sub(1), at, at + 1].map(Part::Point),
        Part::BranchPoint(branch, at) => [at.saturating_sub(1), at, at + 1].map(|at| Part::BranchPoint(branch, at)),
        _ => return,
    };
    for part in near {
        track.point_mut(part).into_iter().for_each(|point| point.width = Some(point.width().min(width)));
    }
}

/// Everything that has the same wrong id as this part.
fn rename(track: &mut Track, part: Part, id: &str) {
    match part {
        Part::Pickup(index) => {
            let wrong = track.pickups[index].kind.clone();
            track.pickups.iter_mut().filter(|it| it.kind == wrong).for_each(|it| it.kind = Some(id.to_owned()));
        }
        Part::Body(index) => {
            let wrong = track.bodies[index].kind.clone();
            track.bodies.iter_mut().filter(|it| it.kind == wrong).for_each(|it| it.kind = id.to_owned());
        }
        _ => {
            let wrong = track.point(part).and_then(|point| point.surface()).map(str::to_owned);
            for part in track.parts() {
                let point =
                    track.point_mut(part).filter(|point| wrong.is_some() && point.surface() == wrong.as_deref());
                point.into_iter().for_each(|point| point.set_surface(Some(id)));
            }
        }
    }
}
