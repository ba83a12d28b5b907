//! Gives another key to an action whose own is taken.

use std::rc::Rc;

use pitlane_track::owner_of;
use strum::VariantArray;

use super::definitions::KeyboardKey;
use super::registry::Registry;
use crate::lua::Fault;

/// The game's own controls have these, on one half of the keyboard or the other.
const RESERVED: [&str; 6] = ["Q", "R", "7", "8", "9", "0"];

impl Registry {
    /// One mod may put several actions on a key. Where two mods do, the later moves. Returns a warning for each move.
    pub(crate) fn separate_keys(&mut self) -> Vec<Fault> {
        let (mut warnings, name) = (Vec::new(), |key: KeyboardKey| <&str>::from(key));
        for index in 0..self.actions.len() {
            let action = &self.actions[index];
            let Some(key) = action.keys.key.map(name) else { continue };
            let holders = |key| self.actions.iter().filter(move |other| other.keys.key.map(name) == Some(key));
            let Some(first) = holders(key).next().filter(|first| owner_of(&first.id) != owner_of(&action.id)) else {
                continue;
            };
            let is_free = |key: &KeyboardKey| !RESERVED.contains(&name(*key)) && holders(name(*key)).next().is_none();
            let free = KeyboardKey::VARIANTS.iter().copied().find(is_free);
            let outcome = free.map_or("no key is free".into(), |free| format!("this one gets {}", name(free)));
            let message = format!("`{}` and `{}` both want the key {key}; {outcome}", first.id, action.id);
            warnings.push(Fault::new(action.origin.clone(), message));
            if free.is_some() {
                let mut keys = (*action.keys).clone();
                keys.key = free;
                self.actions[index].keys = Rc::new(keys);
            }
        }
        warnings
    }
}
