//! Names that work on one system and fail on another.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::Report;
use crate::source::Mod;

/// Windows keeps these for devices, with any ending.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let number = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&&*stem) || number.is_some_and(|it| matches!(it.as_bytes(), [b'0'..=b'9']))
}

impl Mod {
    /// A warning for each name that would break it on Windows or macOS.
    pub fn unportable_names(&self) -> Vec<Report> {
        let own = is_device(self.id()).then(|| format!("Windows has no file named `{}`; choose another id", self.id()));
        let mut reports = Vec::from_iter(own.map(|message| self.manifest_report("id", message)));
        let with_folders =
            self.file_names().flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]).chain([file]));
        let mut seen = BTreeMap::new();
        for path in with_folders.collect::<BTreeSet<_>>() {
            let name = path.rsplit('/').next().unwrap_or(path);
            let message = if let Some(twin) = seen.insert(path.to_lowercase(), path) {
                format!("on Windows and macOS, `{path}` and `{twin}` are the same; rename one")
            } else if is_device(name) || name.ends_with(['.', ' ']) || name.contains(|c| "<>:\"\\|?*".contains(c)) {
                format!("Windows has no file named `{name}`; rename it")
            } else {
                continue;
            };
            reports.push(Report::new(self, path, None, message));
        }
        reports
    }
}
