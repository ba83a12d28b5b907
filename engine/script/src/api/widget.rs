//! What scripts draw on the HUD, as plain data that the program paints.

use glam::{Vec2, Vec3};
use pitlane_sim::{Color, Command, Icon};

use crate::bind::choice;

/// A point of the screen, or of a widget.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }
}

choice!(Anchor);

/// Where a widget goes, in the units of a screen 720 high.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub anchor: Anchor,
    /// A point in the world that takes the place of the screen's anchor.
    pub over: Option<Vec3>,
    pub offset: Vec2,
    /// The point of the widget that goes there.
    pub align: Anchor,
}

/// Something that a script has drawn for this frame.
#[derive(Clone, Debug)]
pub enum Widget {
    Text {
        place: Place,
        text: String,
        size: f32,
        color: Color,
    },
    Panel {
        place: Place,
        size: Vec2,
        color: Color,
        opacity: f32,
    },
    Bar {
        place: Place,
        size: Vec2,
        value: f32,
        color: Color,
    },
    Icon {
        place: Place,
        shape: Icon,
        size: f32,
        color: Color,
    },
    Button {
        place: Place,
        size: Vec2,
        text: String,
        detail: String,
        icon: Option<Icon>,
        color: Color,
        command: Option<Command>,
    },
    Gauge {
        label: String,
        text: String,
        value: f32,
        icon: Option<Icon>,
        color: Color,
    },
    Banner {
        text: String,
        color: Color,
    },
}
