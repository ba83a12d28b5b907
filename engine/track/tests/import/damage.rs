//! Whatever a file holds, it gives a track that can be raced or a refusal.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn samples() -> [Vec<u8>; 5] {
    let line: Vec<DVec3> = oval(1.0).into_iter().step_by(5).collect();
    let (kml, csv) = (kml(&kml_line("LineString", &line)), each(&line, |[x, y, z]| format!("{y},{x},{z}\n")));
    let kmz = zipped(&[("doc.kml", &kml)]);
    [
        geojson(&line).into(),
        gpx(&[&line[..9], &line[9..]]).into(),
        kml.into(),
        kmz,
        format!("lat,lon,ele\n{csv}").into(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file(kind in 0..5usize, at: prop::sample::Index, cut in 0..12usize, noise in "[-0-9e.,<>&;/\"\\[\\] \n°é]{0,4}") {
        let mut bytes = samples()[kind].clone();
        let at = at.index(bytes.len());
        bytes.splice(at..(at + cut).min(bytes.len()), noise.bytes());
        _ = attempt(bytes, |_| {});
    }

    #[test]
    fn any_cells(header in "(x,y,z|lat,lon,ele|)", rows in "(([-(]?[0-9]{0,3}([.,' °][0-9]{0,3})?(e30[78]|S|m)?;){2,3}\n){0,25}") {
        _ = attempt(format!("{}\n{rows}", header.replace(',', ";")), |_| {});
    }

    #[test]
    fn any_walk_in_any_parts(
        steps in prop::collection::vec(([-2..3i8, -2..3i8, -1..2i8], prop::sample::select(&[0.0, 1.0, 6.0, 20.0][..])), 0..50),
        part in 1..60usize,
        closed: Option<bool>,
    ) {
        let step = |at: &mut DVec3, (way, size): &([i8; 3], f64)| {
            *at += DVec3::from(way.map(f64::from)) * *size;
            Some(*at)
        };
        let line: Vec<DVec3> = steps.iter().scan(DVec3::ZERO, step).collect();
        let parts: Vec<_> = line.chunks(part).map(degrees).collect();
        if let Ok(made) = attempt(geometry("MultiLineString", parts).to_string(), |settings| settings.closed = closed) {
            prop_assert!(made.course.solids().vertices.iter().all(|vertex| vertex.is_finite()));
        }
    }
}
