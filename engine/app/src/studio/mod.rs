//! The tools of modders and level designers, laid over the client: reloading, the console and profiler, rewinding, and
//! the track editor's host. `desk` decides which of them has the window, and `online` is here since a host has those tools too.

mod desk;
mod devtools;
mod editing;
mod exhibit;
mod online;
mod poster;
mod preview;
mod review;
pub(crate) mod sharing;
mod trial;
mod turntable;
mod workbench;

pub(crate) use self::exhibit::Origin;
pub(crate) use self::turntable::Turntable;
pub(crate) use desk::Desk;
pub(crate) use editing::Editing;
pub(crate) use online::Online;
pub(crate) use poster::poster;
pub(crate) use workbench::Workbench;
