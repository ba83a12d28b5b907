//! Reads every geometry of GeoJSON (RFC 7946).

use glam::DVec3;
use pitlane_files::did_you_mean;
use serde_json::Value;

use super::{Feature, Map};
use crate::import::earth::is_on_earth;
use crate::import::source::{NO_HEIGHT, quoted};

/// Each geometry, with how many lists lie round its positions.
const GEOMETRIES: [(&str, usize); 6] =
    [("Point", 0), ("MultiPoint", 1), ("LineString", 1), ("MultiLineString", 2), ("Polygon", 2), ("MultiPolygon", 3)];

pub(in crate::import) fn read(json: &Value) -> Result<Map, String> {
    if json.get("road").is_some() || json.get("pickups").is_some() {
        return Err("this is a Pitlane track already, and needs no import".into());
    }
    if json.get("type").is_none() {
        return Err("expected GeoJSON with a LineString, or a hover track with `aiSplines`".into());
    }
    let mut map = Map { features: vec![Feature::default()], ..Map::default() };
    object(json, "", &mut map)?;
    Ok(map)
}

/// Adds an object's lines to the map's last feature. `path` is where it lies in the file.
fn object(json: &Value, path: &str, map: &mut Map) -> Result<(), String> {
    let mut members = |key: &str| {
        let mut members = list(&json[key], &format!("{path}{key}"))?.iter().enumerate();
        members.try_for_each(|(index, member)| object(member, &format!("{path}{key}[{index}]."), map))
    };
    match json["type"].as_str() {
        None if json.is_null() => Ok(()),
        None => Err(format!("{path}type is missing")),
        Some("FeatureCollection") => members("features"),
        Some("GeometryCollection") => members("geometries"),
        Some("Feature") => {
            let name = ["Name", "name", "NAME"].iter().find_map(|key| super::name(json["properties"][key].as_str()?));
            map.features.push(Feature { name, ..Feature::default() });
            object(&json["geometry"], &format!("{path}geometry."), map)
        }
        Some(kind) => {
            let Some((_, depth)) = GEOMETRIES.into_iter().find(|(name, _)| *name == kind) else {
                let hint = did_you_mean(kind, GEOMETRIES.iter().map(|(name, _)| *name).chain(["Feature"]));
                map.skipped.push(format!("{path}type: {} is not a type of GeoJSON{hint}", quoted(kind)));
                return Ok(());
            };
            let parts = parts(&json["coordinates"], depth, &format!("{path}coordinates"))?;
            match map.features.last_mut().filter(|_| !kind.ends_with("Point")) {
                Some(feature) => feature.parts.extend(parts),
                None => map.points.extend(parts.into_iter().flatten()),
            }
            Ok(())
        }
    }
}

fn list<'a>(json: &'a Value, path: &str) -> Result<&'a [Value], String> {
    match json {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err(format!("{path}: expected a list, found {}", quoted(&json.to_string()))),
    }
}

fn parts(json: &Value, depth: usize, path: &str) -> Result<Vec<Vec<DVec3>>, String> {
    let items = list(json, path)?.iter().enumerate();
    match depth {
        // A point that is only a label need not be sound.
        0 => Ok(vec![position(json).into_iter().collect()]),
        1 => {
            let line = items.map(|(index, item)| position(item).map_err(|cause| format!("{path}[{index}]: {cause}")));
            Ok(vec![line.collect::<Result<_, _>>()?])
        }
        _ => {
            let inner = items.map(|(index, item)| parts(item, depth - 1, &format!("{path}[{index}]")));
            Ok(inner.collect::<Result<Vec<_>, _>>()?.concat())
        }
    }
}

fn position(json: &Value) -> Result<DVec3, String> {
    let wrong = |advice: &str| {
        format!("expected [longitude, latitude] in degrees, found {}{advice}", quoted(&json.to_string()))
    };
    let (east, north) = json[0].as_f64().zip(json[1].as_f64()).ok_or_else(|| wrong(""))?;
    if !is_on_earth(east, north) {
        return Err(wrong(if is_on_earth(north, east) { "; are they swapped?" } else { "; export it as WGS 84" }));
    }
    let height = json[2].as_f64().or_else(|| json[2].as_str()?.parse().ok().filter(|x: &f64| x.is_finite()));
    Ok(DVec3::new(east, north, height.unwrap_or(NO_HEIGHT)))
}
