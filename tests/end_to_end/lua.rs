//! The Lua tests.

use super::*;

fn all_pass(args: &str) {
    let results = Finished::of(Desk::new().command(args).current_dir(ROOT)).exits(0).json();
    assert!(results["passed"].as_u64() > Some(0));
}

#[test]
fn the_bundled_mods_pass_their_tests() {
    all_pass("test --json");
}

#[test]
fn the_api_passes_its_tests() {
    all_pass("test tests/api --json");
}
