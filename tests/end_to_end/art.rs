//! `pitlane view`, themes, and the stock game's look.

use pitlane_script::{Bundled, ModSet, Scripts};
use pitlane_sim::Color;

use super::window::Xvfb;
use super::*;

const SMALL: &str = "--size 320x180 -o x.png";

fn with_orbit() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("docs/examples/orbit"), &desk.path("orbit"));
    desk
}

fn picture(desk: &Desk, args: &str) -> Vec<u8> {
    desk.run(&format!("{args} {SMALL}")).exits(0);
    let mut png =
        png::Decoder::new(BufReader::new(std::fs::File::open(desk.path("x.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; 320 * 180 * 3];
    png.next_frame(&mut pixels).unwrap();
    pixels
}

/// The share of their bytes that are far apart.
fn unlikeness(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 24).count() as f64 / a.len() as f64
}

#[test]
fn view_tells_what_a_model_or_a_look_has_and_what_is_wrong() {
    let desk = with_orbit();
    for subject in ["orbit/models/skiff.glb", "orbit:skiff --mod orbit"] {
        let model = desk.run(&format!("view {subject} --json")).exits(0).json()["model"].take();
        assert_eq!(
            (&model["exhausts"], &model["materials"][0], &model["clips"][0]["name"]),
            (&2.into(), &"team".into(), &"idle".into())
        );
    }
    desk.run("view orbit/models/skiff.glb --clip fly --json").exits(1).says("its clips are idle, left, right, brake");
    desk.run("view orbit/models/skiff.glb").exits(1).says("with -o FILE.png");
    desk.run("view bike.blend --json").exits(1).says("File, Export");
    desk.run("view gone.glb --json").exits(1).says("gone.glb");
    desk.run("view base:mien --json").exits(1).says("base:mine");
}

#[test]
fn no_two_bundled_items_have_icons_of_the_same_outline() {
    let mods = Bundled::Checkout(ROOT.into()).read().into_iter().map(Result::unwrap).collect();
    let scripts = Scripts::load(&ModSet::new(mods));
    let outline =
        |icon| pitlane_render::icon(icon, Color::WHITE, 32).chunks(4).map(|pixel| pixel[3] > 127).collect::<Vec<_>>();
    let icons: Vec<_> =
        scripts.catalog().unwrap().items.iter().map(|item| (item.id(), outline(item.look.icon))).collect();
    for (index, (id, own)) in icons.iter().enumerate() {
        for (other, theirs) in &icons[..index] {
            let differing = own.iter().zip(theirs).filter(|(a, b)| a != b).count();
            assert!(differing > 32 * 32 / 10, "{id} and {other} differ in {differing} pixels");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn each_theme_looks_different_and_a_stock_game_without_themes_gets_the_real_ones() {
    let desk = with_orbit();
    let track = std::fs::read_to_string(desk.path("orbit/tracks/orbit.json")).unwrap();
    let of = |theme: &str, quality: &str| {
        desk.write("t.json", track.replace("orbit:orbit", theme));
        picture(&desk, &format!("shot t.json --mod orbit --at 6 --quality {quality}"))
    };
    let themes = ["islands", "canyon", "city", "glacier", "orbit:orbit"].map(|theme| of(theme, "low"));
    for (index, own) in themes.iter().enumerate() {
        assert!(themes[..index].iter().all(|other| unlikeness(own, other) > 0.3), "{index}");
    }
    assert!(unlikeness(&of("orbit:orbit", "high"), &themes[4]) < 0.25);
    desk.copy_stock_game();
    let init = std::fs::read_to_string(desk.path("scripts/init.lua")).unwrap();
    desk.write("scripts/init.lua", init.replace("require(\"themes", "-- "));
    assert!(of("city", "low") == themes[2]);
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn a_bike_shows_its_teams_colour_and_the_clips_of_its_riding() {
    let desk = with_orbit();
    let ridden = |colour: &str, clip: &str| {
        let init = format!(
            "on.start(function() world.bikes[1]:set_look({{ model = '@orbit/models/skiff.glb', size = 6, color = '{colour}', animation = '{clip}' }}) end)"
        );
        desk.write_mod("m", &init);
        picture(&desk, "shot orbit --mod orbit --mod m --bikes 1 --quality low")
    };
    let plain = ridden("#f00", "");
    assert!(unlikeness(&plain, &ridden("#00f", "")) > 0.01 && unlikeness(&plain, &ridden("#f00", "left")) > 0.002);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter; ./check installs them and runs this"]
fn a_saved_picture_reloads_mid_race_and_the_turntable_closes_on_escape() {
    let (desk, x) = (with_orbit(), Xvfb::start());
    let mut table = x.open(&desk, "view orbit/models/wheel.glb --clip spin");
    x.xdotool("sleep 1 key Escape");
    assert!(table.child.wait().unwrap().success());

    desk.write_mod("m", "on.go(function() print('go') end)");
    let mut game = x.open(&desk, "play orbit --mod orbit --mod m --bikes 1");
    game.until("[m] go");
    desk.write("orbit/sky.jpg", std::fs::read(Path::new(ROOT).join("mods/arsenal/icons/blot.png")).unwrap());
    game.until("reloaded orbit/sky.jpg");
}

#[test]
fn the_manuals_theme_and_bike_are_sound() {
    let read = |page| std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let (desk, page) = (with_orbit(), read("docs/art.md") + &read("docs/themes.md"));
    let blocks: Vec<&str> = page.split("```lua").skip(2).filter_map(|rest| rest.split("```").next()).collect();
    desk.write_mod("my-mod", &format!("{}\nrequire('@base/themes/kit')", blocks.concat()));
    desk.write("my-mod/models/dart.glb", std::fs::read(desk.path("orbit/models/skiff.glb")).unwrap());
    desk.write("my-mod/tracks/t.json", r#"{"arena": [80, 80], "theme": "my-mod:lava"}"#);
    let findings = desk.run("check my-mod --json").exits(0).json();
    assert_eq!((blocks.len(), &findings["warnings"]), (3, &serde_json::json!([])));
    desk.run("music my-mod:lava --mod my-mod -o lava.wav").exits(0);
    assert!(desk.run("check my-mod").stdout.starts_with("checked 1 mod and 1 track:"));
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn scenery_that_is_built_without_its_theme_gets_it_from_the_world_that_is_drawn() {
    use pitlane_render::{Camera, Gpu, Quality, Renderer, Scene, Scenery};
    let base = pitlane_script::Mod::open(&Path::new(ROOT).join("scripts")).unwrap();
    let terrain = std::sync::Arc::new(pitlane_sim::Terrain::new(base.track("midtown").unwrap().unwrap()));
    let game =
        pitlane_script::Game::start(Scripts::load(&ModSet::new(vec![base])), terrain.clone(), &Default::default());
    let (game, gpu, format) =
        (game.unwrap(), Gpu::new(&Gpu::instance(None), None).unwrap(), wgpu::TextureFormat::Rgba8Unorm);
    let city = game.world().catalog.themes().iter().find(|theme| theme.id == "base:city").unwrap().clone();
    let [late, early] = [Scenery::new(&terrain.course), Scenery::themed(&terrain.course, city)].map(|scenery| {
        let (mut renderer, target) = (
            Renderer::new(&gpu, format, Quality::Low),
            gpu.texture([64, 36], format, 1, wgpu::TextureUsages::COPY_SRC),
        );
        let mut scene = Scene::new(
            Camera { eye: glam::Vec3::splat(9.0), target: glam::Vec3::Z * 5.0, up: glam::Vec3::Z, fov: 1.0 },
            0.0,
        );
        scene.add_world(&game.world(), pitlane_sim::BikeId(1), 1.0);
        renderer.set_scenery(&gpu, scenery);
        renderer.draw(&gpu, &scene, &target.create_view(&Default::default()));
        gpu.read(&target).unwrap()
    });
    assert!(late == early);
}

#[test]
#[ignore = "needs a graphics adapter; ./check installs one and runs this"]
fn a_surface_is_drawn_from_its_look_and_an_unknown_one_is_plain_road() {
    let desk = Desk::new();
    desk.write_mod("paint", "define.surface('red', { look = { color = '#ff0000' } })");
    let [plain, unknown, red] = ["", r#", "surface": "paint:none""#, r#", "surface": "paint:red""#].map(|surface| {
        let road = format!(r#"[{{"at": [0, 0, 0]{surface}}}, {{"at": [300, 0, 0]}}]"#);
        desk.write("t.json", format!(r#"{{"version": 2, "closed": false, "road": {road}}}"#));
        picture(&desk, "shot t.json --mod paint --at 6 --bikes 1 --quality low")
    });
    let reds = |pixels: &[u8]| pixels.chunks(3).filter(|it| it[0] > 150 && it[1] < 70 && it[2] < 70).count();
    assert!(plain == unknown && reds(&red) > reds(&plain) + 5000);
}
