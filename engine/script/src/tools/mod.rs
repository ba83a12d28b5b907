//! What is done with mods besides racing them: checking, testing, listing and installing them, and writing the API's reference.

mod check;
mod coverage;
mod generate;
mod installing;
mod overview;
mod params;
mod testing;

pub use check::{Checkup, check_mod, check_up};
pub use coverage::Coverage;
pub use generate::{definitions, lookup, reference};
pub use overview::ModInfo;
pub use testing::{TestResult, run_tests, run_tests_with_coverage};
