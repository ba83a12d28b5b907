//! Reads the tracks, routes and waypoints of GPX 1.0 and 1.1.

use std::mem::take;

use glam::DVec3;

use super::xml::{Element, Fault, position};
use super::{Feature, Map};

/// What has been read of the elements that are still open.
#[derive(Default)]
pub(super) struct Reader {
    feature: Feature,
    part: Vec<DVec3>,
    height: Option<String>,
}

impl Reader {
    pub(super) fn close(&mut self, path: &[Element], map: &mut Map) -> Result<(), Fault> {
        let [.., parent, element] = path else { return Ok(()) };
        match (parent.name.as_str(), element.name.as_str()) {
            ("trkpt" | "rtept" | "wpt", "ele") => self.height = Some(element.text.clone()),
            ("trkseg" | "trk", "trkpt") | ("rte", "rtept") | ("gpx", "wpt") => {
                let degrees = |key| element.attribute(key).ok_or_else(|| format!("`{}` has no `{key}`", element.name));
                let at = position(degrees("lon")?, degrees("lat")?, self.height.take().as_deref())?;
                if element.name == "wpt" { map.points.push(at) } else { self.part.push(at) }
            }
            ("trk" | "rte", "name") => self.feature.name = super::name(&element.text),
            ("trk", "trkseg") => self.feature.parts.push(take(&mut self.part)),
            ("gpx", "trk" | "rte") => {
                self.feature.parts.push(take(&mut self.part));
                map.features.push(Feature { is_recording: true, ..take(&mut self.feature) });
            }
            _ => {}
        }
        Ok(())
    }
}
