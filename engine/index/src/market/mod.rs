//! The player's sources, what they offer, and what is installed from where.

mod home;
mod offers;
mod sets;
mod stock;

pub use home::{Home, Origin};
pub use offers::{Market, Offer};
pub use sets::Set;
pub(crate) use stock::release_in;
pub use stock::{Owned, Stock};
