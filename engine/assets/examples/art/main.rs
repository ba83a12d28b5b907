//! Makes the project's models, its panorama and its surfaces: `cargo run --example art`.

mod arsenal;
mod forms;
mod glb;
mod hazards;
mod orbit;
mod surfaces;

use std::path::Path;

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (folder, files) in [
        ("docs/examples/orbit", orbit::files()),
        ("mods/arsenal", arsenal::files()),
        ("mods/hazards", hazards::files()),
        ("scripts", surfaces::files()),
    ] {
        files.into_iter().try_for_each(|(name, bytes)| std::fs::write(root.join(folder).join(name), bytes))?;
    }
    Ok(())
}
