//! The words by which scripts and JSON know the simulation's enums.

use crate::{Departure, Phase, PickupMode, PickupPhase, Refusal, Shape, Sound, Stacking};

/// Offers what strum derives as a constant and a method, so that callers need not import its traits.
macro_rules! with_names {
    ($($type:ty),*) => {$(
        impl $type {
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            pub fn name(self) -> &'static str {
                self.into()
            }
        }
    )*};
}

with_names!(Departure, Phase, PickupMode, PickupPhase, Refusal, Shape, Sound, Stacking);

/// Declares an enum whose variants have names. It is kept for programs that use it; Pitlane derives its names with strum.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum $name { $(#[serde(rename = $text)] $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}
