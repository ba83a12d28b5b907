//! What the person who imports may decide.

/// How the names of files that can be imported usually end, for a file browser.
pub const IMPORT_ENDINGS: &[&str] = &[".csv", ".tsv", ".txt", ".geojson", ".json", ".gpx", ".kml", ".kmz"];

#[derive(Clone, Copy, Debug)]
pub struct ImportOptions {
    /// Multiplies every length in the source.
    pub scale: f64,
    /// Replaces the source's widths, in metres.
    pub width: Option<f64>,
}

/// Every option of an import. What is `None` is told from the file. Messages call each by its flag, such as `--up`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImportSettings {
    /// Multiplies every length in the source.
    pub scale: f64,
    /// Replaces the source's widths, in metres.
    pub width: Option<f64>,
    /// `true` makes a circuit (`--loop`), and `false` a stage (`--stage`).
    pub closed: Option<bool>,
    /// Which of a table's x, y and z is the height.
    pub up: Option<UpAxis>,
    /// What a table's columns hold, in order (`_,lat,lon`) or by heading or number (`lat=North,lon=3`).
    pub columns: Option<String>,
    /// Which of a map's lines to take, by name or by number.
    pub line: Option<String>,
    /// `false` (`--no-mend`) keeps what looks like a receiver's glitches, and every lap.
    pub mend: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    Y,
    Z,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self { scale: 1.0, width: None, closed: None, up: None, columns: None, line: None, mend: true }
    }
}

impl From<ImportOptions> for ImportSettings {
    fn from(ImportOptions { scale, width }: ImportOptions) -> Self {
        Self { scale, width, ..Self::default() }
    }
}
