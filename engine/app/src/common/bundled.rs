//! Finds the stock game and the bundled mods: on disk in a checkout or a release, so that edits reload, or else inside the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use include_dir::{Dir, include_dir};
use pitlane_mods::Mod;
use pitlane_script::{Bundled, ModSet, Scripts};
use pitlane_sim::theme::Theme;

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");

pub(crate) fn find() -> Bundled {
    checkout().or_else(release_archive).map_or_else(|| Bundled::Embedded(embedded()), Bundled::Checkout)
}

/// The checkout that `./play` has named in `PITLANE_CHECKOUT`.
fn checkout() -> Option<PathBuf> {
    let root = PathBuf::from(std::env::var_os("PITLANE_CHECKOUT").filter(|root| !root.is_empty())?);
    // From the checkout's own folder, short relative paths read best in messages.
    let is_here = root.canonicalize().is_ok_and(|root| Path::new(".").canonicalize().is_ok_and(|here| here == root));
    Some(if is_here { PathBuf::new() } else { root })
}

/// An unpacked release has the mods beside the program.
fn release_archive() -> Option<PathBuf> {
    let folder = std::env::current_exe().ok()?.parent()?.to_owned();
    (folder.join("scripts/mod.json").is_file() && folder.join("mods").is_dir()).then_some(folder)
}

/// Those of the stock game inside the program.
pub(crate) fn stock_themes() -> &'static [Arc<Theme>] {
    static THEMES: OnceLock<Vec<Arc<Theme>>> = OnceLock::new();
    THEMES.get_or_init(|| {
        let base = embedded().into_iter().take(1).filter_map(|(root, files)| Mod::from_files(&root, files).ok());
        Scripts::load(&ModSet::new(base.collect())).catalog().map_or(Vec::new(), |catalog| catalog.themes().to_vec())
    })
}

/// Each mod's folder, and its files by path.
pub(crate) fn embedded() -> Vec<(PathBuf, BTreeMap<String, Vec<u8>>)> {
    let folders = MODS.dirs().map(|folder| (Path::new("mods").join(folder.path()), folder));
    std::iter::once(("scripts".into(), &SCRIPTS))
        .chain(folders)
        .map(|(root, folder)| (root, files_of(folder)))
        .collect()
}

/// The files of a folder inside the program, by their paths in it.
pub(crate) fn files_of(folder: &Dir) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    collect(folder, folder.path(), &mut files);
    files
}

fn collect(folder: &Dir, root: &Path, files: &mut BTreeMap<String, Vec<u8>>) {
    for file in folder.files() {
        let name = file.path().strip_prefix(root).unwrap_or(file.path()).to_string_lossy().replace('\\', "/");
        files.insert(name, file.contents().to_vec());
    }
    folder.dirs().for_each(|inner| collect(inner, root, files));
}
