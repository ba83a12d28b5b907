//! An error or a warning, with the place in a mod that it is about.

use std::fmt;
use std::path::{Path, PathBuf};

use pitlane_files::Problem;
use serde::{Deserialize, Serialize};

/// An error or a warning about a mod.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Within the mod.
    pub file: String,
    pub line: Option<u32>,
    /// The hook that was running, such as "base:mine on_touch".
    pub hook: Option<String>,
    pub message: String,
    /// How often it has come.
    pub count: u64,
    /// When it first came, if that was in a race.
    pub tick: Option<u64>,
    /// The file as it can be opened.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub column: Option<u32>,
    /// The text of that line.
    #[serde(skip)]
    pub excerpt: Option<String>,
}

impl Report {
    /// The name of the hook that draws, which is no part of the race.
    pub const DRAWING: &str = "on.draw";

    pub fn is_of_drawing(&self) -> bool {
        self.hook.as_deref() == Some(Self::DRAWING)
    }

    /// For a mod whose manifest could not be read, which goes by the name of its folder.
    pub(crate) fn unowned(root: &Path, problem: Problem) -> Self {
        let named = Path::new(&problem.file);
        let inside = named.strip_prefix(root).unwrap_or(named);
        let whole = inside.as_os_str().is_empty();
        Self {
            mod_id: root.file_stem().unwrap_or(root.as_os_str()).to_string_lossy().into_owned(),
            file: if whole { named } else { inside }.display().to_string(),
            path: if whole { root.to_owned() } else { root.join(inside) },
            line: problem.line,
            column: problem.column,
            hook: None,
            message: problem.message,
            count: 1,
            tick: None,
            excerpt: None,
        }
    }

    /// "path:line:column", as editors and terminals follow it.
    pub fn place(&self) -> String {
        let numbers = [self.line, self.column].into_iter().flatten();
        numbers.fold(self.path.display().to_string(), |place, number| format!("{place}:{number}"))
    }

    /// Whether both are about the same line in the same hook, whatever their messages.
    pub fn is_same_fault(&self, other: &Self) -> bool {
        (&self.mod_id, &self.file, self.line, &self.hook) == (&other.mod_id, &other.file, other.line, &other.hook)
    }
}

impl From<Problem> for Report {
    /// For a file that belongs to no mod, such as a track.
    fn from(problem: Problem) -> Self {
        Self::unowned(Path::new(""), problem)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.mod_id.is_empty() {
            write!(f, "[{}] ", self.mod_id)?;
        }
        write!(f, "{}: {}", self.place(), self.message)?;
        self.hook.as_ref().map_or(Ok(()), |hook| write!(f, " (in {hook})"))
    }
}
