//! Makes the project's models and its panorama: `cargo run --example art`.

mod arsenal;
mod forms;
mod glb;
mod hazards;
mod orbit;

use std::path::Path;

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (folder, files) in [
        ("docs/examples/orbit", orbit::files()),
        ("mods/arsenal", arsenal::files()),
        ("mods/hazards", hazards::files()),
    ] {
        files.into_iter().try_for_each(|(name, bytes)| std::fs::write(root.join(folder).join(name), bytes))?;
    }
    Ok(())
}
