//! All that `on.draw` has asked for in one frame of one view, as plain data that the program paints.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use pitlane_sim::{BikeId, Color, Dress, Frame, Icon, Look};

use super::widget::Widget;
use crate::bind::choice;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drawing {
    pub widgets: Vec<Widget>,
    /// Of buttons, by their index among the widgets.
    pub descriptions: BTreeMap<usize, String>,
    pub lines: Vec<DrawnLine>,
    pub looks: Vec<DrawnLook>,
    /// It takes the place of the chase camera.
    pub camera: Option<DrawnCamera>,
    pub hidden: BTreeSet<HudPart>,
    /// Over the whole view, each with its opacity.
    pub tints: Vec<(Color, f32)>,
    /// It takes the place of the usual table.
    pub results: Option<DrawnResults>,
    /// Lines in which a control's id in braces stands for its key.
    pub prompts: Vec<String>,
    /// Lines for the mode's card in the menu, each with its icon.
    pub summary: Vec<(String, Option<(Icon, Color)>)>,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawnLine {
    pub from: Vec3,
    pub to: Vec3,
    /// In metres.
    pub width: f32,
    pub color: Color,
    pub opacity: f32,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawnLook {
    pub look: Look,
    pub dress: Dress,
    pub position: Vec3,
    pub facing: Frame,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawnCamera {
    pub position: Vec3,
    /// Its X is the way that it looks.
    pub facing: Frame,
    /// Vertical, in radians.
    pub fov: f32,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnResults {
    pub title: Option<String>,
    pub columns: Vec<String>,
    /// From the top: a bike, a name and the cells.
    pub rows: Vec<(Option<BikeId>, String, Vec<String>)>,
}

/// What the game shows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum HudPart {
    All,
    Place,
    Standings,
    Lap,
    Time,
    Hull,
    Speed,
    Slots,
    Map,
    Keys,
    Names,
    Feed,
    Banners,
    Results,
    /// The rider's own, which is no part of the HUD and so not among `All`.
    Bike,
}

choice!(HudPart);

impl Drawing {
    pub fn shows(&self, part: HudPart) -> bool {
        let is_in_all = !matches!(part, HudPart::Bike | HudPart::Results);
        !(self.hidden.contains(&part) || (is_in_all && self.hidden.contains(&HudPart::All)))
    }
}
