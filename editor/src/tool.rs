//! What a click in the view does.

use glam::Vec3;

use crate::model::placing::Template;
use crate::model::stunts::Stunt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tool {
    Select,
    /// The next click places one of these, or with `row` a row of them across the road.
    Place {
        template: Template,
        row: bool,
    },
    AddPoint,
    Stunt(Stunt),
    /// With the places that have been clicked so far. The first is on the road.
    Shortcut(Vec<Vec3>),
    /// Drags move and scale the picture that is traced.
    Reference,
}

impl Tool {
    pub(crate) fn place(template: Template) -> Self {
        Self::Place { template, row: false }
    }

    /// Whether it can be used where there is no road or floor.
    pub(crate) fn goes_anywhere(&self) -> bool {
        match self {
            Self::Place { template, .. } => template.goes_anywhere(),
            Self::Shortcut(places) => !places.is_empty(),
            other => *other == Self::AddPoint,
        }
    }

    /// For the status bar.
    pub(crate) fn hint(&self) -> &'static str {
        match self {
            Self::Place { row: true, .. } => "Click the road to place a row across it. Esc or a right click stops.",
            Self::Place { template: Template::Body(_), .. } => {
                "Click on the road or beside it to place one, or drag for a row. Esc or a right click stops."
            }
            Self::Place { .. } => "Click the road to place one, or drag for a row. Esc or a right click stops.",
            Self::AddPoint => "Click on the road or beside it to add a point. Esc or a right click stops.",
            Self::Stunt(_) => "Click the road where it should go; a straight is best. Esc or a right click stops.",
            Self::Shortcut(places) if places.is_empty() => "Click the road where the shortcut leaves it. Esc stops.",
            Self::Shortcut(_) => {
                "Click the road where the shortcut joins it again. Clicks beside the road lead it that way first. Esc stops."
            }
            Self::Reference => "Drag the picture to move it, or a corner to scale it. Esc stops.",
            Self::Select => {
                "Drag a blue point to shape the road; double-click the road to add one.  Right drag orbits, middle or Shift + right drag pans, the wheel zooms."
            }
        }
    }
}
