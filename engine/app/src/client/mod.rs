//! What a player sees, hears and touches. `play` starts and ends races; all else only reads one and sends it input.

pub(crate) mod hud;
pub(crate) mod input;
pub(crate) mod menu;
pub(crate) mod play;
pub(crate) mod preferences;
mod records;
pub(crate) mod remote;
pub(crate) mod screen;
pub(crate) mod seats;
pub(crate) mod sound;
pub(crate) mod spectator;
mod stored;
pub(crate) mod views;
pub(crate) mod window;
