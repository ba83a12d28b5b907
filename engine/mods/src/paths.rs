//! Paths within a mod: the names that have a meaning, and the one check that no path leads out of the mod.

use std::fmt;
use std::path::Path;

use pitlane_files::Problem;

/// The id of the stock game.
pub const BASE: &str = "base";
/// The script that runs when a mod loads.
pub const ENTRY: &str = "init.lua";
pub const MANIFEST: &str = "mod.json";

/// Whether a file can change a race: the manifest, and every script but the tests.
pub fn is_code(file: &str) -> bool {
    file == MANIFEST || (file.ends_with(".lua") && !file.starts_with("tests/"))
}

/// Editors' lock and swap files, version control, what macOS adds to a zip, and what Windows adds to a download.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX" || name.ends_with("Zone.Identifier")
}

pub(crate) fn no_manifest(root: &Path) -> Problem {
    let example = r#"{"id": "mine", "name": "My mod", "version": "1.0.0", "api": 1, "depends": {"base": "^1"}}"#;
    Problem::new(root.join(MANIFEST).display(), format!("no such file; every mod needs one, such as {example}"))
}

/// A path that is absolute, or that climbs above the mod's own folder.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct LeavesFolder(String);

impl fmt::Display for LeavesFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` leaves the mod's folder", self.0)
    }
}

impl std::error::Error for LeavesFolder {}

/// Where `path` leads from `folder`, which is "" for the top of the mod. The result is how the mod's files are named: from
/// its top, with forward slashes and without `.` or `..`.
pub fn path_in_mod(folder: &str, path: &str) -> Result<String, LeavesFolder> {
    let leaves = || LeavesFolder(path.to_owned());
    // A colon marks a drive or a URL.
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(leaves());
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(leaves)?,
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// The same from the folder that `file` is in.
pub(crate) fn path_beside(file: &str, path: &str) -> Result<String, LeavesFolder> {
    path_in_mod(file.rsplit_once('/').map_or("", |(folder, _)| folder), path)
}

#[cfg(test)]
mod tests {
    use super::path_in_mod;

    #[test]
    fn a_path_may_wander_inside_the_mod_and_never_out_of_it() {
        assert_eq!(path_in_mod("models/red", "..\\blue/./scene.bin").unwrap(), "models/blue/scene.bin");
        for path in ["../../x", "a/../../../x", "/etc/x", "\\x", "C:\\x", "https://example.org/x"] {
            assert_eq!(
                path_in_mod("models", path).unwrap_err().to_string(),
                format!("`{path}` leaves the mod's folder")
            );
        }
    }
}
