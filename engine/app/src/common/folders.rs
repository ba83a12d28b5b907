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

/// `None` for a user with no home, and in the program's own tests, which must not depend on what its developer has kept.
pub(crate) fn folders() -> Option<Folders> {
    let usual = ProjectDirs::from("", "", "pitlane");
    // These two move the folders on every system, not only on Linux, and also serve a user who has no home.
    let moved = |variable: &str, usual_one: fn(&ProjectDirs) -> &Path| {
        let base = std::env::var_os(variable).map(PathBuf::from).filter(|base| base.is_absolute());
        base.map(|base| base.join("pitlane")).or_else(|| Some(usual_one(usual.as_ref()?).to_owned()))
    };
    let data = moved("XDG_DATA_HOME", ProjectDirs::data_dir).filter(|_| !cfg!(test))?;
    Some(Folders {
        config: moved("XDG_CONFIG_HOME", ProjectDirs::config_dir).unwrap_or_else(|| data.clone()),
        local: moved("XDG_DATA_HOME", ProjectDirs::data_local_dir)?,
        data,
    })
}
