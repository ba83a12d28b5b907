//! The formats of map tools and loggers, which hold any number of lines in longitude and latitude.

pub(super) mod geojson;
mod gpx;
mod joining;
mod kml;
mod xml;

use std::io::{Cursor, Read};

use glam::DVec3;
use pitlane_files::{Problem, decode, describe_size, did_you_mean, printable};

use super::source::{Kind, Sample, Source, quoted, some_of};
use crate::limits::MAX_BYTES;

/// What a file holds. Positions are longitude, latitude and height.
#[derive(Default)]
pub(super) struct Map {
    features: Vec<Feature>,
    /// Those that belong to no line.
    points: Vec<DVec3>,
    /// Why each thing that was not understood is left out.
    skipped: Vec<String>,
}

/// A thing on the map, drawn in one or more parts.
#[derive(Default)]
struct Feature {
    name: Option<String>,
    parts: Vec<Vec<DVec3>>,
    /// Whether the parts were travelled one after the other.
    is_recording: bool,
}

impl Map {
    /// Adds what a GPX or KML file holds.
    pub(super) fn read_xml(&mut self, file: &str, text: &str) -> Result<(), Problem> {
        let (mut gpx, mut kml) = (gpx::Reader::default(), kml::Reader::default());
        xml::walk(file, text, |path| match path[0].name.as_str() {
            "gpx" => gpx.close(path, self),
            "kml" | "document" | "folder" | "placemark" => kml.close(path, self),
            other => Err(format!("expected GPX or KML, and this is XML that starts with {}", quoted(other)).into()),
        })
    }

    /// Adds what each KML file in a KMZ holds.
    pub(super) fn read_zip(&mut self, file: &str, bytes: &[u8]) -> Result<(), Problem> {
        let damaged =
            |error: &dyn std::fmt::Display| Problem::new(file, format!("the KMZ cannot be unpacked: {error}"));
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
        // macOS adds a hidden `._` file for each real one.
        let is_kml = |name: &&str| name.to_lowercase().ends_with(".kml") && !format!("/{name}").contains("/._");
        let names: Vec<String> = zip.file_names().filter(is_kml).map(str::to_owned).collect();
        if names.is_empty() {
            return Err(Problem::new(file, "this zip has no KML file, so it is no KMZ; save a spreadsheet as CSV"));
        }
        let mut room = MAX_BYTES;
        for name in names {
            let (entry, mut kml) = (zip.by_name(&name).map_err(|error| damaged(&error))?, Vec::new());
            entry.take(room as u64 + 1).read_to_end(&mut kml).map_err(|error| damaged(&error))?;
            room = room.checked_sub(kml.len()).ok_or_else(|| {
                Problem::new(file, format!("the unpacked KML is over the limit of {}", describe_size(MAX_BYTES)))
            })?;
            self.read_xml(&format!("{file}/{}", printable(&name)), &decode(&kml))?;
        }
        Ok(())
    }

    /// The line that `wanted` names or numbers, or else the longest.
    pub(super) fn choose(self, wanted: Option<&str>, notes: &mut Vec<String>) -> Result<Source, String> {
        let is_named = |feature: &Feature| {
            feature.name.as_ref().zip(wanted).is_some_and(|(name, wanted)| name.to_lowercase() == wanted.to_lowercase())
        };
        let by_name = self.features.iter().any(is_named);
        let mut lines = joining::lines(self.features.iter().filter(|feature| !by_name || is_named(feature)));
        if lines.is_empty() && !by_name && self.points.len() >= 3 {
            notes.push(format!("the file has no line, so its {} points are joined in order", self.points.len()));
            lines = joining::lines([&Feature { parts: vec![self.points], ..Feature::default() }]);
        }
        if lines.is_empty() {
            let no_line = "it holds no line: expected a track, a route, a path or an outline";
            return Err(self.skipped.first().map_or(no_line, String::as_str).into());
        }
        notes.extend(self.skipped.first().map(|first| format!("what is not understood is left out, as at {first}")));
        let describe = |(index, line): (usize, &joining::Line)| {
            let name = line.name.as_ref().map_or_else(String::new, |name| format!(" {}", quoted(name)));
            format!("{}{name} ({:.0} m)", index + 1, line.length)
        };
        let all = some_of(lines.iter().enumerate().map(describe));
        let index = match wanted.filter(|_| !by_name) {
            Some(wanted) => {
                let number = wanted.parse().ok().filter(|number| (1..=lines.len()).contains(number));
                let hint = || did_you_mean(wanted, lines.iter().filter_map(|line| line.name.as_deref().map(printable)));
                number.ok_or_else(|| format!("--line: there is no line {}, only {all}{}", quoted(wanted), hint()))? - 1
            }
            None if lines.len() > 1 => {
                let advice = if by_name { "" } else { "; --line takes another, by number or name" };
                notes.push(format!("the longest of {} lines is taken: {all}{advice}", lines.len()));
                0
            }
            None => 0,
        };
        let line = lines.swap_remove(index);
        if line.parts > 1 {
            let gap = if line.widest_gap < 1.0 {
                String::new()
            } else {
                format!(", over gaps of up to {:.0} m", line.widest_gap)
            };
            notes.push(format!("the line's {} parts are joined{gap}", line.parts));
        }
        let samples = line.points.into_iter().map(Sample::new).collect();
        Ok(Source { name: line.name, kind: Kind::Degrees, line: samples, ..Source::default() })
    }
}

/// A name without the white space round it, unless that is all.
fn name(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty())
}
