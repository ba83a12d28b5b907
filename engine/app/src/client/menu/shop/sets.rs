//! The page of the player's named sets.

use egui::Ui;
use pitlane_index::Home;
use pitlane_script::Selection;

use super::browsing::show_plan;
use super::{Deed, Shop};
use crate::client::hud::DIM;
use crate::client::menu::fields::{Field, caption, paragraph, title};
use crate::client::menu::{Act, Row};

impl Shop {
    pub(super) fn set_rows(&mut self, selection: &Selection) -> Vec<Row> {
        let known = self.known(selection);
        let mut rows = vec![Row::button(
            "Save as a set",
            "The mods that are on now, in their versions.",
            Act::Shop(Deed::SaveSet),
        )];
        for (name, set) in &known.sets {
            let state = set.as_ref().map_or("Broken", |set| if set.is_in_use(&known.stock) { "In use" } else { "Use" });
            rows.push(Row::choice(
                name,
                state,
                "Other mods are switched off, and stay installed.",
                Act::Shop(Deed::UseSet(name.clone())),
            ));
        }
        let remove =
            |(name, _): &(String, _)| Row::choice(name, "Remove", "", Act::Shop(Deed::RemoveSet(name.clone())));
        rows.into_iter().chain(known.sets.iter().map(remove)).collect()
    }

    /// Without a name it gets a number.
    pub(super) fn save_set(&mut self, home: &Home) -> Result<String, String> {
        let (taken, typed) = (home.sets(), Some(self.set_name.trim().to_owned()).filter(|name| !name.is_empty()));
        let name = typed.or_else(|| (1..).map(|number| format!("Set {number}")).find(|name| !taken.contains(name)));
        let name = name.unwrap_or_default();
        home.save_set(&name)?;
        self.set_name.clear();
        Ok(format!("Saved the set {name}"))
    }

    pub(super) fn set_details(
        &mut self,
        ui: &mut Ui,
        deed: Option<&Deed>,
        focus: Option<Field>,
        selection: &Selection,
    ) -> Option<Deed> {
        caption(ui, "The name to save under");
        let saves = Field::SetName.show(ui, &mut self.set_name, "such as Party", 40, focus);
        if let Some(deed @ Deed::UseSet(name)) = deed {
            let set =
                self.known(selection).sets.iter().find(|(own, _)| own == name).and_then(|(_, set)| set.as_ref().ok());
            title(ui, name);
            paragraph(ui, &Vec::from_iter(set.into_iter().flat_map(|set| set.enabled())).join(", "), DIM);
            show_plan(ui, &self.preview(deed, selection));
        }
        saves.then_some(Deed::SaveSet)
    }
}
