//! The Lua API, one file a topic. See `declare` for how a declaration becomes a binding and its documentation.

mod bike;
mod body;
mod define;
pub(crate) mod definitions;
pub(crate) mod events;
mod fx;
mod globals;
pub(crate) mod hud;
mod pickup;
mod race;
pub(crate) mod records;
mod test;
mod track;
mod world;

use std::sync::OnceLock;

pub(crate) use globals::{LOG_BURST, refresh_params};
use pitlane_sim::Entity;

use crate::declare::Section;

pub(crate) fn sections() -> &'static [Section] {
    static SECTIONS: OnceLock<Vec<Section>> = OnceLock::new();
    SECTIONS.get_or_init(|| {
        let (define, patch) = define::sections();
        vec![
            define,
            patch,
            events::section(),
            globals::section(),
            bike::section(),
            body::section(),
            pickup::section(),
            world::section(),
            track::section(),
            race::section(),
            race::settings(),
            race::catalog(),
            fx::section(),
            hud::section(),
            test::section(),
        ]
    })
}

/// The two fields that work on any handle, even a dead one.
fn identity(section: &mut Section) {
    section.field("id", "Its number, which is never reused.", |_: crate::host::Cx, this: Entity| Ok(this.id()));
    section.field("valid", "Whether it still exists.", |cx: crate::host::Cx, this: Entity| Ok(cx.world().exists(this)));
}
