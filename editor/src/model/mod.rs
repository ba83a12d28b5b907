//! The track that is being edited, and every change that a tool can make to it. Nothing here draws or reads input.

pub(crate) mod boxes;
mod carry;
mod copies;
pub(crate) mod direction;
pub(crate) mod document;
pub(crate) mod ground;
pub(crate) mod kinds;
pub(crate) mod marks;
pub(crate) mod names;
pub(crate) mod placing;
pub(crate) mod plan;
pub(crate) mod points;
pub(crate) mod shortcut;
pub(crate) mod simplify;
pub(crate) mod stunts;
pub(crate) mod transform;
