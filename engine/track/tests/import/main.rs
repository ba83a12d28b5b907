//! Lines as loggers, map tools and spreadsheets give them. Most are one oval of 1,249 m.

#![allow(clippy::disallowed_methods, reason = "these only make inputs")]

mod damage;
mod glitches;
mod maps;
mod stages;
mod tables;

use std::f64::consts::TAU;
use std::io::{Cursor, Write};

use glam::DVec3;
use pitlane_track::{Course, ImportSettings, import_with};
use serde_json::{Value, json};

/// An import that succeeded.
#[derive(Debug)]
struct Made {
    course: Course,
    notes: String,
}

fn attempt(bytes: impl AsRef<[u8]>, change: impl FnOnce(&mut ImportSettings)) -> Result<Made, String> {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), ImportSettings::default());
    let path = folder.path().join("line");
    std::fs::write(&path, bytes).unwrap();
    change(&mut settings);
    let imported = import_with(&path, &settings).map_err(|problem| problem.to_string())?;
    Ok(Made { course: Course::new("line", imported.file).unwrap(), notes: imported.notes.join("\n") })
}

#[track_caller]
fn made(bytes: impl AsRef<[u8]>) -> Made {
    attempt(bytes, |_| {}).unwrap()
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, wanted: &str) {
    let error = attempt(bytes, |_| {}).map(|made| made.notes).unwrap_err();
    assert!(error.contains(wanted), "{error}");
}

impl Made {
    /// From its lowest point to its highest.
    fn climb(&self) -> f64 {
        let heights = || self.course.file.road.iter().map(|point| point.at.0[2]);
        heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min)
    }

    /// It has the oval's length and hill, and no problems.
    #[track_caller]
    fn gives_the_oval(self) -> Self {
        let (length, climb, notes) = (self.course.length(), self.climb(), &self.notes);
        assert!((length - 1249.0).abs() < 12.0 && (climb - 16.0).abs() < 3.0, "{length} m, {climb} m high: {notes}");
        assert!(
            !self.course.is_stage() && self.course.file.road.iter().all(|point| point.width == Some(16.0)),
            "{notes}"
        );
        let problems = pitlane_track::validate(&self.course, &[]);
        assert!(problems.is_empty(), "{problems:?}");
        self
    }

    #[track_caller]
    fn says(self, wanted: &str) -> Self {
        assert!(self.notes.contains(wanted), "expected {wanted:?} in {:?}", self.notes);
        self
    }

    #[track_caller]
    fn says_nothing(self) -> Self {
        assert_eq!(self.notes, "");
        self
    }
}

/// In metres, with 120 points a lap. Whole laps end where they began.
fn oval(laps: f64) -> Vec<DVec3> {
    let point = |angle: f64| DVec3::new(250.0 * angle.cos(), 140.0 * angle.sin(), 420.0 + 8.0 * angle.sin());
    (0..=(laps * 120.0) as u32).map(|step| point(f64::from(step % 120) / 120.0 * TAU)).collect()
}

/// As longitude, latitude and height, round a place on a ball of the Earth's size.
fn placed(line: &[DVec3], longitude: f64, latitude: f64) -> Vec<[f64; 3]> {
    let turn =
        glam::DQuat::from_rotation_z(longitude.to_radians()) * glam::DQuat::from_rotation_y(-latitude.to_radians());
    let place = |at: &DVec3| {
        let up = turn * DVec3::new(6_380_000.0, at.x, at.y);
        [up.y.atan2(up.x).to_degrees(), up.z.atan2(up.truncate().length()).to_degrees(), at.z]
    };
    line.iter().map(place).collect()
}

fn degrees(line: &[DVec3]) -> Vec<[f64; 3]> {
    placed(line, 10.0, 50.0)
}

fn geometry(kind: &str, coordinates: impl serde::Serialize) -> Value {
    json!({"type": kind, "coordinates": coordinates})
}

fn geojson(line: &[DVec3]) -> String {
    geometry("LineString", degrees(line)).to_string()
}

fn each(line: &[DVec3], write: impl Fn([f64; 3]) -> String) -> String {
    degrees(line).into_iter().map(write).collect()
}

fn gpx_points(tag: &str, line: &[DVec3]) -> String {
    each(line, |[lon, lat, ele]| format!("<{tag} lat=\"{lat}\" lon='{lon}'><ele> {ele} </ele><name>p</name></{tag}>\n"))
}

fn gpx(parts: &[&[DVec3]]) -> String {
    let segments: String =
        parts.iter().map(|part| format!("<trkseg>\n{}</trkseg>", gpx_points("trkpt", part))).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<gpx version=\"1.1\"><trk><name>Caf&#233; &amp; back</name>{segments}</trk></gpx>"
    )
}

fn kml_line(tag: &str, line: &[DVec3]) -> String {
    format!("<{tag}><coordinates>\n{}</coordinates></{tag}>", each(line, |[x, y, z]| format!("\t{x},{y},{z}\n")))
}

fn kml(geometry: &str) -> String {
    format!(
        "<kml><Document><name>Map</name><Placemark><name><![CDATA[Oval]]></name>{geometry}</Placemark></Document></kml>"
    )
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// From -1 to 1, and the same on every run.
fn noise(seed: usize) -> f64 {
    ((seed as f64 * 12.9898).sin() * 43_758.545).rem_euclid(1.0) * 2.0 - 1.0
}
