//! Reads the longest line of a GeoJSON file, and flattens its longitudes and latitudes to metres.

use glam::DVec3;
use serde_json::Value;

use super::{Sample, Source};

/// The WGS 84 ellipsoid: the equator's radius, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.006_694_38;

pub(super) fn read(json: &Value) -> Result<Source, String> {
    if json.get("road").is_some() || json.get("pickups").is_some() {
        return Err("this is a Pitlane track already, and needs no import".into());
    }
    let mut lines = Vec::new();
    find_lines(json, &Value::Null, &mut lines);
    let longest = lines.into_iter().max_by_key(|(line, _)| line.len()).filter(|(line, _)| !line.is_empty());
    let (line, properties) = longest.ok_or("expected GeoJSON with a LineString, or a hover track with `aiSplines`")?;
    let degrees: Vec<DVec3> = line.iter().enumerate().map(position).collect::<Result<_, _>>()?;

    let (first, lowest) = (degrees[0], degrees.iter().map(|at| at.z).fold(f64::MAX, f64::min));
    let latitude = (degrees.iter().map(|at| at.y).sum::<f64>() / degrees.len() as f64).to_radians();
    let flattening = 1.0 - ECCENTRICITY * libm::pow(libm::sin(latitude), 2.0);
    let (east, north) =
        (RADIUS / flattening.sqrt() * libm::cos(latitude), RADIUS * (1.0 - ECCENTRICITY) / libm::pow(flattening, 1.5));
    let sample = |at: &DVec3| {
        let longitude = (at.x - first.x + 180.0).rem_euclid(360.0) - 180.0;
        Sample {
            at: DVec3::new(longitude.to_radians() * east, (at.y - first.y).to_radians() * north, at.z - lowest),
            sides: None,
        }
    };
    let name = ["Name", "name"].iter().find_map(|key| properties[key].as_str()).map(str::to_owned);
    Ok(Source { name, line: degrees.iter().map(sample).collect(), ..Source::default() })
}

/// Collects every line and outline, each with the properties of its feature.
fn find_lines<'a>(json: &'a Value, properties: &'a Value, lines: &mut Vec<(&'a [Value], &'a Value)>) {
    let list = |value: &'a Value| value.as_array().map_or(&[][..], Vec::as_slice);
    match json["type"].as_str() {
        Some("FeatureCollection") => {
            list(&json["features"]).iter().for_each(|feature| find_lines(feature, properties, lines))
        }
        Some("GeometryCollection") => {
            list(&json["geometries"]).iter().for_each(|part| find_lines(part, properties, lines))
        }
        Some("Feature") => find_lines(&json["geometry"], &json["properties"], lines),
        Some("LineString") => lines.push((list(&json["coordinates"]), properties)),
        Some("MultiLineString" | "Polygon") => {
            lines.extend(list(&json["coordinates"]).iter().map(|line| (list(line), properties)))
        }
        _ => {}
    }
}

fn position((index, value): (usize, &Value)) -> Result<DVec3, String> {
    let at =
        value[0].as_f64().zip(value[1].as_f64()).filter(|(east, north)| east.abs() <= 360.0 && north.abs() <= 90.0);
    let at =
        at.ok_or_else(|| format!("coordinates[{index}]: expected [longitude, latitude] in degrees, found {value}"))?;
    Ok(DVec3::new(at.0, at.1, value[2].as_f64().unwrap_or(0.0)))
}
