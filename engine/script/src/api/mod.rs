//! The Lua API, one file a topic. See `bind` for how a declaration becomes a binding and its documentation.
//!
//! What mods define is kept in the `Rulebook`, which also answers the simulation's questions by calling their hooks.

mod answers;
mod bike;
mod body;
mod captions;
mod define;
mod definitions;
mod draw;
pub(crate) mod drawing;
mod events;
mod fx;
mod globals;
mod hud;
mod identity;
mod look;
mod music;
mod newcomers;
mod pickup;
mod queries;
mod race;
mod records;
mod registry;
mod rulebook;
mod spare_keys;
mod test;
pub(crate) mod test_run;
mod trace;
mod track;
mod unknown;
pub(crate) mod widget;
mod world;

use std::sync::OnceLock;

pub(crate) use definitions::Meshes;
pub(crate) use globals::refresh_params;
pub(crate) use rulebook::Rulebook;
pub(crate) use unknown::unknown_id;

use crate::bind::Topic;

/// The whole API, in the order of the reference.
pub(crate) fn topics() -> &'static [Topic] {
    static TOPICS: OnceLock<Vec<Topic>> = OnceLock::new();
    TOPICS.get_or_init(|| {
        let (define, patch) = define::topics();
        vec![
            define,
            patch,
            define::with_own_events(events::topic(|cx, change| {
                change(&mut cx.rules().registry.borrow_mut().listeners)
            })),
            globals::topic(),
            bike::topic(),
            body::topic(),
            pickup::topic(),
            world::topic(),
            track::topic(),
            race::topic(),
            race::settings(),
            race::catalog(),
            fx::topic(),
            hud::topic(),
            draw::topic(),
            draw::camera(),
            test::topic(),
        ]
    })
}
