//! GeoJSON, GPX, KML and KMZ.

use super::*;

fn features(all: impl IntoIterator<Item = (&'static str, Value)>) -> String {
    let feature = |(name, geometry)| json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry});
    json!({"type": "FeatureCollection", "features": all.into_iter().map(feature).collect::<Vec<_>>()}).to_string()
}

/// 251 m round, with more points than the oval.
fn pond() -> Vec<DVec3> {
    (0..=200).map(|i| (glam::DVec2::from_angle(f64::from(i % 200) / 200.0 * TAU) * 40.0).extend(420.0)).collect()
}

#[test]
fn every_geometry_of_geojson_gives_the_oval() {
    let (ring, pond) = (degrees(&oval(1.0)), degrees(&pond()));
    let read = |json: Value| made(json.to_string()).gives_the_oval();
    read(geometry("LineString", &ring)).says_nothing();
    read(geometry("Polygon", [&ring, &pond])).says("longest of 2");
    read(geometry("MultiPolygon", [[&pond], [&ring]])).says("longest of 2");
    read(geometry("MultiPoint", &ring)).says("points are joined in order");
    let members = [geometry("Point", pond[0]), geometry("LineString", json!([])), geometry("MultiLineString", [&ring])];
    read(json!({"type": "GeometryCollection", "geometries": members})).says_nothing();
    made(features([("", geometry("Circle", pond[0])), ("", geometry("LineString", &ring))]))
        .says("`Circle` is not a type");
    made(features(ring.iter().map(|at| ("fix", geometry("Point", at))).chain([("none", Value::Null)])))
        .gives_the_oval();
}

#[test]
fn the_oval_is_the_same_anywhere_on_earth() {
    for (longitude, latitude) in
        [(0.0, 0.0), (180.0, -17.0), (-70.0, -55.0), (15.0, 89.99), (0.0, 90.0), (40.0, -89.9995)]
    {
        let oval = made(geometry("LineString", placed(&oval(1.0), longitude, latitude)).to_string()).gives_the_oval();
        assert!(oval.says_nothing().course.road.unwrap().at(50.0).curvature > 0.0, "it still turns left");
    }
    let line = placed(&oval(1.0), 180.0, 60.0);
    let cut: Vec<&[[f64; 3]]> = line.chunk_by(|a, b| a[0] * b[0] > 0.0).collect();
    made(geometry("MultiLineString", cut).to_string()).gives_the_oval().says("parts are joined");
}

#[test]
fn parts_are_joined_in_any_order_and_direction_and_a_side_road_is_left() {
    let line = oval(1.0);
    let backwards: Vec<DVec3> = line[80..].iter().rev().copied().collect();
    let parts = [&line[..20], &backwards, &line[22..79]].map(degrees);
    let joined =
        made(geometry("MultiLineString", parts).to_string()).gives_the_oval().says("3 parts are joined, over gaps");
    assert!(joined.course.file.road[0].at.vec().truncate().length() < 1.0);

    let way = |part: &[DVec3]| geometry("LineString", degrees(part));
    let ways = [
        ("Ring", way(&line[..=50])),
        ("Pits", way(&[line[50], line[60] * 0.9, line[70]])),
        ("Ring", way(&line[50..=90])),
        ("Ring", way(&line[90..])),
    ];
    made(features(ways)).gives_the_oval().says("3 parts are joined").says("`Pits`");
}

#[test]
fn the_longest_line_is_taken_unless_another_is_asked_for() {
    let paddock = features([
        ("Pond", geometry("Polygon", [degrees(&pond())])),
        ("Circuit", geometry("LineString", degrees(&oval(1.0)))),
    ]);
    assert_eq!(made(&paddock).gives_the_oval().says("2 `Pond` (251 m); --line").course.name, "Circuit");
    let line = |wanted: &str| attempt(&paddock, |settings| settings.line = Some(wanted.into()));
    assert_eq!([line("pond"), line("2")].map(|made| made.unwrap().course.name), ["Pond", "Pond"]);
    assert!(line("Pnod").unwrap_err().contains("did you mean `Pond`"));
    assert!(line("0").unwrap_err().contains("there is no line `0`"));
}

#[test]
fn gpx_tracks_routes_and_waypoints_give_the_oval() {
    let line = oval(1.0);
    assert_eq!(made(gpx(&[&line])).gives_the_oval().says_nothing().course.name, "Café & back");
    made(gpx(&[&line[..40], &[], &line[43..90], &line[90..]])).gives_the_oval().says("3 parts are joined");
    made(format!("<gpx>{}<rte>{}</rte></gpx>", gpx_points("wpt", &pond()), gpx_points("rtept", &line)))
        .gives_the_oval();
    made(format!("<g:gpx>{}</g:gpx>", gpx_points("g:wpt", &line))).gives_the_oval().says("joined in order");
    made(gpx(&[&line]).replace("<name>p</name>", "<extensions><x:ele>0</x:ele>R & D</extensions>")).gives_the_oval();
}

#[test]
fn every_geometry_of_kml_gives_the_oval_and_so_does_a_kmz() {
    let line = oval(1.0);
    let track = |part| {
        format!(
            "<gx:Track><gx:coord/>{}</gx:Track>",
            each(part, |[x, y, z]| format!("<gx:coord>{x} {y} {z}</gx:coord>"))
        )
    };
    let geometries = [
        kml_line("LineString", &line),
        kml_line("LineString", &line).replace(',', ", ").replace('\n', " "),
        kml_line("LinearRing", &line),
        format!("<Polygon><outerBoundaryIs>{}</outerBoundaryIs></Polygon>", kml_line("LinearRing", &line)),
        format!(
            "<MultiGeometry>{}{}</MultiGeometry>",
            kml_line("LineString", &line[70..]),
            kml_line("LineString", &line[..=70])
        ),
        track(&line),
        format!("<gx:MultiTrack>{}{}</gx:MultiTrack>", track(&line[..50]), track(&line[52..])),
    ];
    for geometry in &geometries {
        assert_eq!(made(kml(geometry)).gives_the_oval().course.name, "Oval");
    }
    let files = [("doc.kml", &*kml("")), ("__MACOSX/._doc.kml", "<junk/>"), ("files/Lap.KML", &kml(&geometries[0]))];
    made(zipped(&files)).gives_the_oval().says_nothing();
}

#[test]
fn a_bad_map_is_refused_with_place_and_cause() {
    let (gpx, kml) = (gpx(&[&oval(1.0)]), kml(&kml_line("LineString", &oval(1.0))));
    refused(gpx.replacen("lat=\"", "lat=\"9", 1), "line:3: expected degrees");
    refused(gpx.replacen("lat=", "let=", 1), "line:3: `trkpt` has no `lat`");
    refused(gpx.replace("</trkseg></trk></gpx>", ""), "cut short, inside `trkseg`");
    refused(gpx.replacen("</ele>", "</el>", 1), "line:3: the XML is damaged");
    refused(kml.replace("\n</coord", "\n10\n</coord"), "line:123: expected longitude, latitude");
    refused(zipped(&[("doc.kml", &kml.replacen('\t', "x", 1))]), "line/doc.kml:2: expected degrees");
    refused("<html><p>Not found</p></html>", "expected GPX or KML");
    refused(" \n", "the file is empty");
    refused("<gpx/>", "holds no line");
    refused("<kml>".repeat(100), "limit of 64");
    refused(zipped(&[("sheet.xml", "")]), "no KML file");
    refused(&zipped(&[("doc.kml", &kml)])[..200], "cannot be unpacked");
    refused(zipped(&["a.kml", "b.kml"].map(|name| (name, " ".repeat(9 << 20).leak() as &str))), "limit of 16 MiB");
    refused(features([("", geometry("LineString", [[35.0, 139.0]]))]), "features[0].geometry.coordinates[0]: expected");
    refused(geometry("Linestring", [[0, 0]]).to_string(), "did you mean `LineString`");
    assert!(attempt(gpx, |settings| settings.columns = Some("x,y".into())).unwrap_err().contains("for CSV"));
}
