//! Within a crate, a layer imports only from those before it. Between crates Cargo sees to that.

use super::*;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let inside = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    inside.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

fn imports_only_downwards(source: &str, layers: &[&str]) {
    for (index, layer) in layers.iter().enumerate() {
        for file in sources(&Path::new(ROOT).join(source).join(layer)) {
            for rest in std::fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                let named = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(layers[..=index].contains(&named), "{} imports crate::{named}", file.display());
            }
        }
    }
}

#[test]
fn the_script_crates_layers_have_no_circle() {
    imports_only_downwards("engine/script/src", &["lua", "bind", "api", "game", "session", "tools"]);
}

#[test]
fn the_net_crates_layers_have_no_circle() {
    imports_only_downwards("engine/net/src", &["protocol", "server", "client", "lab", "transport"]);
}

#[test]
fn the_programs_parts_have_no_circle() {
    imports_only_downwards("engine/app/src", &["common", "balance", "online", "client", "studio", "cli"]);
}

#[test]
fn the_index_crates_layers_have_no_circle() {
    imports_only_downwards("engine/index/src", &["web", "format", "market", "planning", "shop", "publishing"]);
}
