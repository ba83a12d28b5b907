//! The track file, the geometry that derives from it, and importers.

mod course;
mod field;
mod file;
mod flight;
mod id;
mod import;
pub mod input;
mod limits;
mod numbers;
mod parse;
mod part;
mod placement;
mod resave;
mod road;
mod save;
mod solids;
mod theme;
mod thing;
mod track;
mod validate;

pub use course::{Course, Pose};
pub use field::{Field, FieldValue};
pub use file::{Marker, Pad, Placed, Point, Prop, PropShape, RoadPoint, TrackFile};
pub use flight::{Flyer, Jump, Outcome};
pub use id::{bare_name, owner_of};
pub use import::{IMPORT_ENDINGS, ImportOptions, ImportSettings, Imported, UpAxis, import, import_with};
pub use limits::range;
pub use part::Part;
pub use pitlane_files::write_atomically;
pub use road::{Byway, Projection, Road, Section, Spot, Stretch};
pub use solids::{Fence, Solids, TUNNEL_HEIGHT, Wall};
pub use theme::Theme;
pub use thing::Thing;
pub use track::{Branch, PlacedBody, Track};
pub use validate::{Finding, Fix, Flaw, Known, Remedy, Severity, examine, validate, validate_themed};

/// How far above the ground a placed pickup floats.
pub const PICKUP_HEIGHT: f32 = 1.0;

/// The horizontal unit vector of a yaw. Uses `libm`, whose results do not depend on the CPU.
pub fn heading(yaw: f32) -> glam::Vec3 {
    glam::Vec3::new(libm::cosf(yaw), libm::sinf(yaw), 0.0)
}

/// The yaw of a direction; 0 faces +X.
pub fn yaw_of(direction: glam::Vec3) -> f32 {
    libm::atan2f(direction.y, direction.x)
}
