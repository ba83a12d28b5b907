//! The program carries the bundled mods, so a new file among them must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=mods");
}
