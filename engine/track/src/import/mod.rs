//! Makes a track from another format: reads its line, mends its glitches, makes it raceable, and places boxes.

mod building;
mod earth;
mod hover;
mod line;
mod map;
mod mend;
mod settings;
mod shaping;
mod source;
mod table;

use std::path::Path;

use pitlane_files::{Problem, decode, parse_json};
use serde_json::Value;

use self::map::Map;
pub use self::settings::{IMPORT_ENDINGS, ImportOptions, ImportSettings, UpAxis};
use self::source::Source;
use crate::{Course, TrackFile};

#[derive(Debug)]
pub struct Imported {
    pub file: TrackFile,
    /// What had to be changed to make it raceable.
    pub notes: Vec<String>,
}

/// The format is told from the content, whatever the file is called.
pub fn import(path: &Path, options: ImportOptions) -> Result<Imported, Problem> {
    import_with(path, &options.into())
}

/// The same, with every option.
pub fn import_with(path: &Path, settings: &ImportSettings) -> Result<Imported, Problem> {
    let (name, mut notes) = (path.display().to_string(), Vec::new());
    let problem = |message: String| Problem::new(&name, message);
    let mut source = read(&name, &TrackFile::read(path)?, settings, &mut notes)?;
    source.name = source.name.or_else(|| path.file_stem().map(|stem| stem.to_string_lossy().into_owned()));
    mend::mend(&mut source, settings, &mut notes).map_err(problem)?;
    let file = building::build(source, settings, &mut notes).map_err(problem)?;
    Course::new(&name, file.clone())?.check_grid(5)?;
    Ok(Imported { file, notes })
}

fn read(file: &str, bytes: &[u8], settings: &ImportSettings, notes: &mut Vec<String>) -> Result<Source, Problem> {
    let problem = |message: String| Problem::new(file, message);
    let refuse_line = || match settings.line {
        Some(_) => Err(problem("--line is for GPX, KML and GeoJSON, which may hold several".into())),
        None => Ok(()),
    };
    let (text, is_zip) = (decode(bytes), bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06"));
    if text.trim().is_empty() {
        return Err(problem("the file is empty".into()));
    }
    if !is_zip && !text.trim_start().starts_with(['{', '/', '<']) {
        return refuse_line().and_then(|()| table::read(file, &text, settings, notes));
    }
    if settings.columns.is_some() || settings.up.is_some() {
        return Err(problem("--columns and --up are for CSV, and this is not".into()));
    }
    let mut map = Map::default();
    if is_zip {
        map.read_zip(file, bytes)?;
    } else if text.trim_start().starts_with('<') {
        map.read_xml(file, &text)?;
    } else {
        let json: Value = parse_json(file, bytes, |_| Ok(()))?;
        if json.get("aiSplines").is_some() {
            return refuse_line().and_then(|()| hover::read(file, bytes));
        }
        map = map::geojson::read(&json).map_err(problem)?;
    }
    map.choose(settings.line.as_deref(), notes).map_err(problem)
}
