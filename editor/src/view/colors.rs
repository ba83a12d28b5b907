//! The colours that mean the same in the view and in the panels.

use egui::Color32;

pub(crate) const SELECTED: Color32 = Color32::from_rgb(255, 214, 64);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 150, 50);
pub(crate) const RESCUE: Color32 = Color32::from_rgb(255, 70, 90);
pub(crate) const HIT: Color32 = Color32::from_rgb(255, 128, 24);
pub(crate) const TAKEN: Color32 = Color32::from_rgb(110, 140, 255);
pub(crate) const UNTAKEN: Color32 = Color32::from_rgb(255, 110, 235);
pub(crate) const LINE: Color32 = Color32::from_rgb(120, 255, 190);
pub(crate) const POINT: Color32 = Color32::from_rgb(25, 200, 255);
pub(crate) const BRANCH: Color32 = Color32::from_rgb(130, 240, 90);
pub(crate) const MAGNETIC: Color32 = Color32::from_rgb(200, 130, 255);
