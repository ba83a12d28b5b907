//! The picture that an index shows of a mod: its own, or else one that is made of what it defines.

use std::sync::Arc;

use glam::{Vec2, vec2};
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgb, RgbImage};
use pitlane_render::{View, Viewport};
use pitlane_script::{Mod, Options, Scripts, Selection};
use pitlane_sim::{Catalog, Color, Icon, Look, Seat, Shape, ticks};
use pitlane_track::{Course, TrackFile, owner_of};

use crate::client::preferences::Graphics;
use crate::client::screen::{Frame, Landscape, Screen};
use crate::client::seats::LocalSeats;
use crate::common::launch::Launch;

const SIZE: [u32; 2] = [640, 360];
const OWN: [&str; 3] = ["picture.png", "picture.jpg", "picture.jpeg"];
/// In seconds of game time: the bikes are under way, and still together.
const MOMENT: f64 = 6.5;

/// A JPEG. `selection` loads the mod.
pub(crate) fn poster(source: &Mod, selection: &Selection) -> Result<Vec<u8>, String> {
    let own = source.file_names().find(|file| OWN.iter().any(|name| file.eq_ignore_ascii_case(name)));
    let picture = match own.and_then(|file| Some((file, source.file(file)?))) {
        Some((file, bytes)) => image::load_from_memory(bytes).map_err(|error| format!("{file}: {error}"))?,
        None => made_of(source, selection).into(),
    };
    let (picture, mut jpeg) = (picture.resize_to_fill(SIZE[0], SIZE[1], FilterType::Triangle).into_rgb8(), Vec::new());
    let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 88);
    picture.write_with_encoder(encoder).map(|()| jpeg).map_err(|error| error.to_string())
}

fn made_of(source: &Mod, selection: &Selection) -> RgbImage {
    let scripts = Scripts::load(&selection.gather());
    let (catalog, is_own) = (scripts.catalog().cloned(), |id: &str| owner_of(id) == source.id());
    let looks = catalog.as_deref().map(|catalog| looks(catalog, &is_own)).unwrap_or_default();
    let track = source.tracks().find_map(|name| source.track(name)?.ok());
    let theme = catalog.iter().flat_map(|it| it.themes()).find(|theme| is_own(&theme.id));
    let themed = || Course::new("", TrackFile { theme: Some(theme?.id.clone()), ..TrackFile::starter() }).ok();
    let course = track.or_else(themed).filter(|_| looks.is_empty() || theme.is_some()).map(Arc::new);
    if let Some(photograph) = course.clone().and_then(|course| photograph(course, selection)) {
        return photograph;
    }
    let tint = looks.first().map_or(Color::of_team(source.id().len() as u32), |look| look.color);
    let mut canvas = backdrop(theme.map_or(tint, |theme| theme.sky.horizon));
    match course {
        Some(course) => draw_plan(&mut canvas, &course),
        None if looks.is_empty() => draw_icons(&mut canvas, &[(Icon::Shape(Shape::Bike), tint)]),
        None => draw_icons(&mut canvas, &Vec::from_iter(looks.iter().take(3).map(|look| (look.icon, look.color)))),
    }
    canvas
}

/// Those that players see first.
fn looks(catalog: &Catalog, is_own: &dyn Fn(&str) -> bool) -> Vec<Look> {
    let painted = |look| Look { color: Color::of_team(1), ..look };
    let classes = catalog.classes.iter().filter(|it| is_own(it.id())).map(|it| painted(it.look));
    let items = catalog.items.iter().filter(|it| is_own(it.id())).map(|it| it.look);
    classes.chain(items).chain(catalog.pickups.iter().filter(|it| is_own(it.id())).map(|it| it.look)).collect()
}

/// `None` without a graphics adapter.
fn photograph(course: Arc<Course>, selection: &Selection) -> Option<RgbImage> {
    let launch = Launch::new(selection.clone(), Options { seed: 1, ..Options::default() }, Seat::party(1));
    let mut game = Launch { unsaved: Some(course), ..launch }.start().ok()?;
    let mut seats = LocalSeats::new(&game.world());
    seats.first().chase.set_view(View::Ahead);
    for _ in 0..ticks(MOMENT) {
        let events = game.tick(&[]);
        seats.observe(&game.world(), &events);
    }
    let png = Screen::photograph(SIZE.map(|side| side * 2), Graphics::High, |egui, input| {
        let views = vec![(seats.all[0].spectator.scene(&game.world(), 1.0, Viewport::WHOLE), Viewport::WHOLE)];
        Frame { ui: egui.run_ui(input, |_| {}), views, landscape: Landscape::of(&game.world()), title: String::new() }
    });
    image::load_from_memory(&png.ok()?).ok().map(DynamicImage::into_rgb8)
}

/// Night blue, with a glow in the middle and leaning stripes.
fn backdrop(Color(tint): Color) -> RgbImage {
    RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        let at = vec2(x as f32 / SIZE[0] as f32, y as f32 / SIZE[1] as f32) - 0.5;
        let stripe = f32::from(((at.x + at.y * 0.2) * 9.0).rem_euclid(1.0) < 0.5);
        let glow = (1.0 - at.length() * 1.35).max(0.0).powi(2) * (0.42 + stripe * 0.06) + stripe * 0.015;
        Rgb([0, 1, 2].map(|channel| ([10.0, 16.0, 38.0][channel] + f32::from(tint[channel]) * glow) as u8))
    })
}

fn draw_icons(canvas: &mut RgbImage, icons: &[(Icon, Color)]) {
    let side = (SIZE[0] * 9 / 10 / icons.len() as u32).min(SIZE[1] * 4 / 5);
    let (left, top) = ((SIZE[0] - side * icons.len() as u32) / 2, (SIZE[1] - side) / 2);
    for (index, (icon, color)) in (0..).zip(icons) {
        for (at, over) in (0..).zip(pitlane_render::icon(*icon, *color, side as usize).chunks(4)) {
            let Rgb(under) = canvas.get_pixel_mut(left + index * side + at % side, top + at / side);
            let through = |under: u8| (u16::from(under) * u16::from(255 - over[3]) / 255) as u8;
            *under = [0, 1, 2].map(|channel| through(under[channel]).saturating_add(over[channel]));
        }
    }
}

fn draw_plan(canvas: &mut RgbImage, course: &Course) {
    // Twice as large, to be smooth when it is made smaller.
    *canvas = imageops::resize(canvas, SIZE[0] * 2, SIZE[1] * 2, FilterType::Nearest);
    let (plan, room) = (course.plan(course.length() / 300.0), vec2(canvas.width() as f32, canvas.height() as f32));
    let (low, high) =
        plan.iter().flatten().fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(*at), high.max(*at)));
    let scale = (room * 0.8 / (high - low).max(Vec2::ONE)).min_element();
    let place = |at: Vec2| room / 2.0 + (at - low.midpoint(high)) * vec2(scale, -scale);
    for pair in plan.iter().flat_map(|way| way.windows(2)) {
        let (from, to) = (place(pair[0]), place(pair[1]));
        for step in 0..=from.distance(to) as u32 {
            let centre = from.move_towards(to, step as f32).as_ivec2();
            let disc =
                (-7..=7).flat_map(|x| (-7..=7).map(move |y| glam::ivec2(x, y))).filter(|it| it.length_squared() < 54);
            disc.for_each(|offset| {
                canvas.put_pixel((centre + offset).x as u32, (centre + offset).y as u32, Rgb([240; 3]))
            });
        }
    }
}
