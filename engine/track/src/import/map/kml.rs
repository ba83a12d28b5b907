//! Reads the paths, outlines, tracks and points of KML.

use std::mem::take;

use glam::DVec3;

use super::xml::{Element, Fault, position};
use super::{Feature, Map};
use crate::import::source::quoted;

/// What has been read of the elements that are still open.
#[derive(Default)]
pub(super) struct Reader {
    feature: Feature,
    track: Vec<DVec3>,
}

impl Reader {
    pub(super) fn close(&mut self, path: &[Element], map: &mut Map) -> Result<(), Fault> {
        let Some((element, around)) = path.split_last() else { return Ok(()) };
        match (around.last().map_or("", |parent| parent.name.as_str()), element.name.as_str()) {
            ("linestring" | "linearring", "coordinates") => self.feature.parts.push(coordinates(&element.text)?),
            // A point that is only a label need not be sound.
            ("point", "coordinates") => map.points.extend(coordinates(&element.text).unwrap_or_default()),
            // An empty one stands for a moment without a fix.
            ("track", "coord") if !element.text.trim().is_empty() => {
                let numbers = element.text.split(|c: char| c.is_whitespace() || c == ',').filter(|x| !x.is_empty());
                self.track.push(tuple(&numbers.collect::<Vec<_>>())?);
            }
            (_, "track") => {
                self.feature.parts.push(take(&mut self.track));
                self.feature.is_recording = true;
            }
            ("placemark", "name") => self.feature.name = super::name(&element.text),
            (_, "placemark") | ("", _) => map.features.push(take(&mut self.feature)),
            _ => {}
        }
        Ok(())
    }
}

/// White space parts the places, and commas their numbers. Some tools put spaces beside the commas too.
fn coordinates(text: &str) -> Result<Vec<DVec3>, Fault> {
    let mut places = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        for place in line.split_whitespace() {
            let numbers: Vec<&str> = place.trim_end_matches(',').split(',').collect();
            places.push(tuple(&numbers).map_err(|message| Fault(message, index))?);
        }
    }
    Ok(places)
}

fn tuple(numbers: &[&str]) -> Result<DVec3, String> {
    match numbers {
        [east, north] => position(east, north, None),
        [east, north, height] => position(east, north, Some(height)),
        _ => Err(format!("expected longitude, latitude and perhaps height, found {}", quoted(&numbers.join(",")))),
    }
}
