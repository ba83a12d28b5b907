//! `pitlane shot`.

use egui::{Pos2, RawInput, Rect, vec2};
use pitlane_render::Gpu;
use pitlane_sim::ticks;
use serde_json::json;

use crate::cli::args::ShotArgs;
use crate::cli::outputs::PICTURE;
use crate::client::hud;
use crate::client::input::Device;
use crate::client::screen::Screen;
use crate::client::seats::{Hands, LocalSeats};
use crate::common::terminal::{self, Outcome};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) fn run(args: &ShotArgs) -> Outcome {
    let launch = args.preparation.apply(args.race.launch_for(args.players, args.track.clone()));
    let mut game = launch.start()?;
    launch.execute(|id, line| game.console(id, line))?;
    let gpu = Gpu::new(&Gpu::instance(None), None)?;
    let largest = gpu.device.limits().max_texture_dimension_2d;
    if args.size.iter().any(|side| *side > largest) {
        return Err(format!("--size: this graphics adapter draws at most {largest} pixels a side").into());
    }
    let mut seats = LocalSeats::new(&game.world());
    let awaited = seats.all.iter_mut().filter(|seat| seat.hands == Hands::Awaited);
    for (seat, device) in awaited.zip([Device::LeftKeys, Device::RightKeys, Device::Pad(0), Device::Pad(1)]) {
        seat.hands = Hands::On(device);
    }
    for _ in 0..ticks(args.at) {
        let events = game.tick(&[]);
        seats.observe(&game.world(), &events);
        terminal::notices(&game.scripts().notices());
    }

    let mut screen = Screen::new(&gpu, FORMAT, args.quality.on(&gpu));
    let texture = gpu.texture(args.size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
    let scale = hud::pixels_per_point(args.size);
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(args.size[0] as f32, args.size[1] as f32) / scale));
    let mut input = RawInput { screen_rect, ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    let output = screen.egui.run_ui(input, |ui| {
        seats.show_huds(ui, &game, &Default::default(), 1.0);
        hud::errors(&hud::Pen::new(ui), &game.open_errors());
    });
    screen.set_course(&gpu, &game.world().terrain.course, false);
    screen.draw(&gpu, &seats.scenes(&game.world(), 1.0), output, &texture.create_view(&Default::default()));
    let file = args.output.display().to_string();
    let png = to_png(args.size, &gpu.read(&texture)?).map_err(|error| format!("{file}: cannot be written: {error}"))?;
    PICTURE.write(&args.output, png)?;

    let errors = crate::common::unattended::closing_errors(&game);
    if args.json {
        terminal::json(
            &json!({ "file": file, "ticks": game.world().tick, "hash": format!("{:016x}", game.hash()), "errors": errors }),
        );
    } else {
        terminal::result(file);
    }
    terminal::fail_if(!errors.is_empty())
}

fn to_png([width, height]: [u32; 2], rgba: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(bytes)
}
