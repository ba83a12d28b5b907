//! Tries a mod out before it is packed or installed.

use std::path::Path;

use pitlane_mods::{MANIFEST, Mod, Report};

use crate::game::{Scripts, Selection};

impl Selection {
    /// What goes wrong in the scripts and assets of the mod at `path` as it loads. A missing dependency is not its fault.
    pub fn faults(&self, path: &Path) -> Vec<Report> {
        let mut errors = Scripts::load(&Self { only: Some(vec![path.to_owned()]), ..self.clone() }.gather()).errors();
        errors.retain(|report| report.path.starts_with(path) && report.file != MANIFEST);
        errors
    }

    /// Installs a mod in the library, unless it is broken and would take the place of one that is there.
    pub fn install(&self, path: &Path) -> Result<Mod, String> {
        let library = self.library.as_ref().ok_or("this system has no data folder to keep mods in")?;
        match self.faults(path).first().filter(|fault| library.has(&fault.mod_id)) {
            Some(fault) => Err(format!("{fault}; the installed `{}` stays", fault.mod_id)),
            None => library.install(path),
        }
    }
}
