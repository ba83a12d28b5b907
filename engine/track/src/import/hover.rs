//! Reads the JSON tracks of the hover racer King Tide, in which Y is up.

use glam::DVec3;
use pitlane_files::{Problem, parse_json};
use serde::Deserialize;

use super::source::{Kind, Sample, Source};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Track {
    name: Option<String>,
    #[serde(default, deserialize_with = "crate::numbers::whole")]
    laps_to_finish: Option<u32>,
    ai_splines: Vec<Spline>,
    #[serde(default)]
    pickup_spawns: Vec<Position>,
    #[serde(default)]
    boost_pads: Vec<Pad>,
}

#[derive(Deserialize)]
struct Spline {
    id: String,
    #[serde(default)]
    anchors: Vec<Position>,
    #[serde(default)]
    points: Vec<Position>,
}

#[derive(Deserialize)]
struct Pad {
    position: Position,
}

#[derive(Deserialize)]
struct Position {
    x: f64,
    y: f64,
    z: f64,
}

impl Position {
    fn z_up(&self) -> DVec3 {
        DVec3::new(self.x, -self.z, self.y)
    }
}

pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Source, Problem> {
    let track: Track = parse_json(file, bytes, |_| Ok(()))?;
    let main = track.ai_splines.iter().find(|spline| spline.id == "main");
    let main = main.ok_or_else(|| Problem::new(file, "aiSplines: none has the id \"main\""))?;
    let is_spline = !main.anchors.is_empty();
    let line = if is_spline { &main.anchors } else { &main.points };
    Ok(Source {
        line: line.iter().map(|at| Sample::new(at.z_up())).collect(),
        kind: Kind::Game,
        is_spline,
        name: track.name,
        laps: track.laps_to_finish,
        pickups: track.pickup_spawns.iter().map(Position::z_up).collect(),
        pads: track.boost_pads.iter().map(|pad| pad.position.z_up()).collect(),
    })
}
