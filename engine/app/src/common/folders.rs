//! Where the program keeps things between runs, following each system's conventions.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// Where things are kept between runs.
pub(crate) struct Folders {
    /// For settings.
    pub(crate) config: PathBuf,
    /// For mods and records.
    pub(crate) data: PathBuf,
    /// For what need not follow the user to another machine.
    pub(crate) local: PathBuf,
}

/// `None` in the program's own tests, which must not depend on what its developer has kept.
pub(crate) fn folders() -> Option<Folders> {
    let usual = ProjectDirs::from("", "", "pitlane").filter(|_| !cfg!(test))?;
    // These two move the folders on every system, not only on Linux.
    let moved = |variable: &str, usual: &Path| {
        let base = std::env::var_os(variable).map(PathBuf::from).filter(|base| base.is_absolute());
        base.map_or_else(|| usual.to_owned(), |base| base.join("pitlane"))
    };
    Some(Folders {
        config: moved("XDG_CONFIG_HOME", usual.config_dir()),
        data: moved("XDG_DATA_HOME", usual.data_dir()),
        local: moved("XDG_DATA_HOME", usual.data_local_dir()),
    })
}
