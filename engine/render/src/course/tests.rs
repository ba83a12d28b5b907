use std::sync::Arc;

use glam::{Vec3, vec3};
use pitlane_sim::theme::{Ground, Part, Piece, Place, Theme};
use pitlane_track::{Course, Road, TUNNEL_HEIGHT, TrackFile};
use serde_json::{Value, json};

use super::chunks::Layer;
use super::{Built, Scenery, forks};
use crate::mesh::Vertex;

fn course(mut track: Value) -> Course {
    track["version"] = json!(2);
    Course::new("test", TrackFile::parse("test", track.to_string().as_bytes()).unwrap()).unwrap()
}

fn road(course: &Course) -> &Road {
    course.road.as_ref().unwrap()
}

/// Hills with bushes on them, and posts by the road.
fn theme(lift: f32) -> Arc<Theme> {
    let (mut theme, mut ground) = (Theme::default(), Ground::default());
    (ground.hills, ground.lift, ground.top, ground.slope) = (45.0, lift, 1000.0, 0.6);
    theme.ground = Some(ground);
    for place in [Place::Land, Place::Cliff, Place::Edge, Place::Straight, Place::Over] {
        let (mut piece, mut part) = (Piece::default(), Part::default());
        part.copies = 1;
        (piece.parts, piece.place, piece.scale, piece.density) = (vec![part], place, 1.0, 200.0);
        (piece.near, piece.far, piece.every, piece.chance) = (0.5, 100.0, 12.0, 1.0);
        theme.scenery.push(piece);
    }
    theme.into()
}

fn triangles(built: &Built, is_wanted: impl Fn(Layer) -> bool) -> Vec<[Vertex; 3]> {
    let meshes = built.chunks.0.iter().filter(|((layer, _), _)| is_wanted(*layer));
    meshes.flat_map(|(_, mesh)| mesh.0.as_chunks().0).copied().collect()
}

fn land(scenery: &Scenery) -> Vec<[Vertex; 3]> {
    triangles(&scenery.land.as_ref().unwrap().0, |_| true)
}

/// How many of them a line passes through.
fn crossed(triangles: &[[Vertex; 3]], from: Vec3, to: Vec3) -> usize {
    let is_crossed = |triangle: &&[Vertex; 3]| {
        let [a, b, c] = triangle.map(|vertex| vertex.position - from);
        let (way, normal) = (to - from, (b - a).cross(c - a));
        let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| p.cross(q).dot(way) > 0.0);
        (0.0..1.0).contains(&(a.dot(normal) / way.dot(normal))) && sides.iter().all(|side| *side == sides[0])
    };
    triangles.iter().filter(is_crossed).count()
}

/// Whether any of them stands in the way of a rider, up to this height.
fn is_blocked(triangles: &[[Vertex; 3]], way: &Road, lanes: &[f32], height: f32) -> bool {
    (0..way.length() as u32 / 4).any(|step| {
        let ends = [step, step + 1].map(|step| way.at(step as f32 * 4.0));
        lanes.iter().flat_map(|lane| [(lane, 1.0), (lane, height)]).any(|(lane, height)| {
            let [from, to] = ends.map(|end| end.point(end.width / 2.0 * lane) + end.up * height);
            crossed(triangles, from, to) > 0
        })
    })
}

fn tunnel() -> Course {
    course(json!({ "closed": false, "road": [
        { "at": [0, 0, 0] }, { "at": [90, 0, 2], "tunnel": true }, { "at": [190, 30, 8], "tunnel": true, "bank": 0.2 },
        { "at": [270, 90, 4] }, { "at": [330, 150, 0] },
    ] }))
}

fn fork() -> Course {
    course(json!({
        "closed": false,
        "road": [{ "at": [0, 0, 0] }, { "at": [60, 0, 0] }, { "at": [200, -30, 0] }, { "at": [340, 0, 0] }, { "at": [400, 0, 0] }],
        "branches": [{ "from": 1, "to": 3, "road": [
            { "at": [140, 60, -6], "width": 12, "surface": "dirt" }, { "at": [250, 90, -14], "width": 12 },
        ] }],
    }))
}

fn looping() -> Course {
    let round = (1..8).map(|step| {
        let angle = step as f32 * std::f32::consts::FRAC_PI_4;
        json!({ "at": [110.0 + 28.0 * angle.sin(), step as f32 * 3.4, 28.0 - 28.0 * angle.cos()], "magnetic": true })
    });
    let before = [json!({ "at": [0, 0, 0] }), json!({ "at": [100, 0, 0], "magnetic": true })];
    let after =
        [json!({ "at": [120, 27, 0], "magnetic": true }), json!({ "at": [170, 27, 0] }), json!({ "at": [240, 27, 0] })];
    course(json!({ "closed": false, "road": before.into_iter().chain(round).chain(after).collect::<Vec<_>>() }))
}

#[test]
fn a_tunnel_has_land_over_it_and_nothing_in_it() {
    let course = tunnel();
    let (road, stations) = (road(&course), road(&course).stations());
    for lift in [-50.0, 10.0, 80.0] {
        let scenery = Scenery::themed(&course, theme(lift));
        let land = land(&scenery);
        assert!(!is_blocked(&land, road, &[-1.0, 0.0, 1.0], TUNNEL_HEIGHT), "{lift}");
        for distance in (stations[1] as u32 + 25..stations[3] as u32 - 25).step_by(5) {
            let roof = road.at(distance as f32).position + Vec3::Z * TUNNEL_HEIGHT;
            assert_eq!(crossed(&land, roof, roof + vec3(0.3, 0.2, 500.0)), 1, "{lift} at {distance}");
            assert_eq!(scenery.bores.shelter(roof - Vec3::Z * 5.0), 1.0);
            assert_eq!(scenery.bores.shelter(roof + Vec3::Z * 5.0), 0.0);
        }
        let planted = scenery.road.planted.iter().chain(&scenery.land.as_ref().unwrap().0.planted);
        let feet: Vec<Vec3> = planted.map(|it| it.world_from_piece.translation.into()).collect();
        assert!(feet.iter().all(|foot| scenery.bores.shelter(*foot + Vec3::Z * 0.1) == 0.0));
        assert!(feet.iter().any(|foot| road.surfaces_over(*foot, 0.0).any(|rise| rise < -TUNNEL_HEIGHT)));
    }
}

#[test]
fn without_ground_a_tunnel_is_a_bare_tube() {
    let (course, inside) = (tunnel(), road(&tunnel()).at(150.3).point(0.7) + Vec3::Z);
    let scenery = Scenery::new(&course);
    assert!(land(&scenery).is_empty());
    assert_eq!(crossed(&triangles(&scenery.road, |_| true), inside, inside + Vec3::Z * 50.0), 2);
}

#[test]
fn a_fork_is_paved_once_and_has_its_nose_between_the_ways() {
    let course = fork();
    let (road, scenery) = (road(&course), Scenery::new(&course));
    let (paved, byway) = (triangles(&scenery.road, |layer| layer == Layer::Road), &road.byways()[0]);
    for (step, offset) in (0..byway.road.length() as u32).flat_map(|step| [(step, -4.3), (step, 0.4), (step, 4.1)]) {
        let point = byway.road.at(step as f32 + 0.37).point(offset);
        let is_seam = (road.project(point).offset.abs() - road.at(0.0).width / 2.0).abs() < 0.3;
        let layers = crossed(&paved, point + Vec3::Z, point - Vec3::Z);
        assert!(layers == 1 || is_seam && layers == 2, "{layers} at {step}, {offset}");
    }
    let nose = forks::nose(road, byway).unwrap().position;
    for way in road.ways() {
        let at = way.project(nose);
        assert!((at.offset.abs() - way.at(at.distance).width / 2.0).abs() < 0.5);
    }
}

#[test]
fn a_stage_has_a_line_at_each_end_and_a_branch_has_none() {
    let course = fork();
    let paved = triangles(&Scenery::new(&course).road, |layer| layer == Layer::Road);
    let lined: Vec<f32> =
        paved.iter().flatten().filter(|it| it.surface[1].abs() < 2.0).map(|it| it.position.x).collect();
    let on = |x: f32| lined.iter().filter(|own| (**own - x).abs() < 2.5).count();
    assert!(on(0.0) > 0 && on(400.0) > 0 && on(0.0) + on(400.0) == lined.len());
}

#[test]
fn the_land_and_the_sea_keep_clear_of_a_branch_and_a_loop() {
    for course in [fork(), looping()] {
        let scenery = Scenery::themed(&course, theme(60.0));
        let (land, sea) = (land(&scenery), scenery.land.as_ref().unwrap().1);
        for section in road(&course).ways().flat_map(Road::sections).step_by(3) {
            for point in [-1.0, 1.0].map(|side| section.point(section.edge(side)) + section.up) {
                assert!(point.z > sea + 2.0 && crossed(&land, point, point + Vec3::Z * 500.0) == 0, "{point}");
            }
        }
    }
}

#[test]
fn no_hoop_leg_pillar_or_tube_stands_in_a_riders_way() {
    let underground = course(json!({
        "closed": false,
        "road": [
            { "at": [0, 0, 0], "tunnel": true }, { "at": [60, 0, 0], "tunnel": true }, { "at": [200, -30, 0], "tunnel": true },
            { "at": [340, 0, 0], "tunnel": true }, { "at": [400, 0, 0] },
        ],
        "branches": [{ "from": 1, "to": 3, "road": [{ "at": [140, 40, 0], "tunnel": true }, { "at": [250, 50, 0], "tunnel": true }] }],
    }));
    for course in [looping(), fork(), tunnel(), underground] {
        let solid = triangles(&Scenery::new(&course).road, |layer| layer == Layer::Solid);
        assert!(road(&course).ways().all(|way| !is_blocked(&solid, way, &[-0.7, 0.0, 0.7], 4.0)));
    }
}

#[test]
fn the_sketch_of_a_long_road_has_every_way_surface_and_wall() {
    let course = course(json!({
        "closed": false,
        "road": [{ "at": [0, 0, 0] }, { "at": [300, 0, 0], "magnetic": true }, { "at": [600, 0, 0], "magnetic": true, "bank": 3.1 },
            { "at": [900, 0, 0] }, { "at": [1200, 0, 0] }, { "at": [1500, 0, 0] }, { "at": [1800, 0, 0] }],
        "branches": [{ "from": 4, "to": 5, "road": [{ "at": [1350, 80, 0], "surface": "ice" }] }],
    }));
    let (road, sketch) = (road(&course), Scenery::draft(&course).road);
    let count = |wanted: Layer| triangles(&sketch, |layer| layer == wanted).len();
    let pieces: usize = road.ways().map(|way| way.pieces().count()).sum();
    assert!((pieces / 4..pieces).contains(&count(Layer::Road)), "{} triangles for {pieces}", count(Layer::Road));
    assert!(count(Layer::Coat(0)) > 0);
    let walls = triangles(&sketch, |layer| layer == Layer::Solid);
    let length: f32 = walls.chunks(2).map(|pair| pair[0][0].position.distance(pair[0][1].position)).sum();
    let real: f32 = course.walls.iter().map(|wall| wall.from.distance(wall.to)).sum();
    assert!((length / real - 1.0).abs() < 0.01, "{length} m of wall for {real} m");
    for pair in walls.chunks(2) {
        let foot = pair[0][0].position.midpoint(pair[0][1].position);
        assert!(course.walls.iter().any(|wall| wall.from.distance(foot) < 2.0), "no wall stands at {foot}");
    }
}

#[test]
fn odd_roads_have_finite_meshes() {
    let all = |at: [f32; 3], width: f32, bank: f32| json!({ "at": at, "width": width, "bank": bank, "magnetic": true, "tunnel": true, "surface": "nobody:knows" });
    let odd = [
        json!({ "closed": false, "road": [all([0.0; 3], 6.0, 0.0), all([0.0, 0.0, 120.0], 40.0, 20.0)] }),
        json!({ "road": [all([0.0; 3], 40.0, 0.0), all([50.0, 0.0, 0.0], 6.0, 3.0), all([25.0, 0.0, 45.0], 40.0, -9.0)] }),
        json!({ "closed": false, "road": [{ "at": [0, 0, 0], "magnetic": true }, { "at": [0, 0, -150], "magnetic": true }] }),
        json!({
            "road": [{ "at": [0, 0, 0], "tunnel": true }, { "at": [90, 0, 0], "tunnel": true, "gap": true }, { "at": [4, 9, 0] }],
            "branches": [{ "from": 0, "to": 1 }, { "from": 0, "to": 1 }, { "from": 1, "to": 0, "road": [all([9.0, 0.0, 60.0], 6.0, 2.0)] }],
        }),
    ];
    for course in odd.map(course) {
        for scenery in [Scenery::themed(&course, theme(10.0)), Scenery::draft(&course)] {
            for built in scenery.land.iter().map(|(land, _)| land).chain([&scenery.road]) {
                let is_finite = |it: &Vertex| {
                    it.position.is_finite() && it.normal.is_finite() && it.surface.iter().all(|it| it.is_finite())
                };
                assert!(triangles(built, |_| true).iter().flatten().all(is_finite));
                assert!(built.planted.iter().all(|it| it.world_from_piece.is_finite()));
            }
        }
    }
}
