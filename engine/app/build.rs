//! Names the build by the sources that decide a race, and rebuilds it when the bundled mods that it carries change.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

const SOURCES: [&str; 6] =
    ["Cargo.lock", "engine/files/src", "engine/track/src", "engine/sim/src", "engine/mods/src", "engine/script/src"];

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=mods");
    println!("cargo::rerun-if-changed=engine/app/template");
    let variable = |name| std::env::var(name).unwrap_or_default();
    if variable("CARGO_CFG_TARGET_ARCH") != "x86_64" && !variable("LUAU_CXXFLAGS").contains("-ffp-contract=off") {
        println!(
            "cargo::warning=set LUAU_CXXFLAGS=-ffp-contract=off, or races will differ from those of other machines"
        );
    }
    let mut hasher = DefaultHasher::new();
    // A package has none of the other crates' sources, and goes by its version and its lock file.
    for path in SOURCES.map(Path::new) {
        if path.exists() {
            println!("cargo::rerun-if-changed={}", path.display());
            hash(path, &mut hasher);
        }
    }
    println!("cargo::rustc-env=PITLANE_BUILD={}+{:08x}", env!("CARGO_PKG_VERSION"), hasher.finish() as u32);
}

fn hash(path: &Path, hasher: &mut DefaultHasher) {
    let mut inside: Vec<_> = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    inside.sort();
    inside.iter().for_each(|path| hash(path, hasher));
    hasher.write(std::fs::read_to_string(path).unwrap_or_default().replace('\r', "").as_bytes());
}
