//! The whole time of a frame at low quality, on the grid and round a lap of each circuit. It uses only what the first release
//! had, so the same file can be run in a checkout of that.

#[path = "../engine/script/benches/common/mod.rs"]
mod common;

use std::sync::Arc;
use std::time::Duration;

use pitlane_render::{Chase, Gpu, Quality, Renderer, Scene, Scenery};
use pitlane_sim::{BikeId, Terrain};

use self::common::{bundled, start, with_base};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Moments, two seconds apart.
const MOMENTS: u32 = 20;

#[allow(clippy::disallowed_types, reason = "a benchmark needs the clock")]
fn main() {
    let gpu = Gpu::new(&Gpu::instance(None), None).expect("a graphics adapter");
    for (track, size) in ["lagoon", "midtown", "mesa"].into_iter().flat_map(|it| [(it, [640, 360]), (it, [1280, 720])])
    {
        let terrain =
            Arc::new(Terrain::new(bundled().find_map(|base| base.track(track)?.ok()).expect("a stock track")));
        let (mut game, mut chase) = (start(&with_base([]), &terrain), Chase::default());
        let (mut renderer, target) =
            (Renderer::new(&gpu, FORMAT, Quality::Low), gpu.texture(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC));
        renderer.set_scenery(&gpu, Scenery::new(&terrain.course));
        let moment = |_| {
            for _ in 0..120 {
                game.tick(&[]);
                chase.advance(&game.world(), BikeId(1));
            }
            let frame = |_| {
                let (started, mut scene) = (std::time::Instant::now(), Scene::new(chase.camera(1.0), 0.0));
                scene.add_world(&game.world(), BikeId(1), 1.0);
                renderer.draw(&gpu, &scene, &target.create_view(&Default::default()));
                gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the adapter finishes");
                started.elapsed()
            };
            (0..3).map(frame).min().expect("a frame")
        };
        let times: Vec<Duration> = (0..MOMENTS).map(moment).collect();
        println!(
            "{track} at {size:?}: {:.1?} on the grid, {:.1?} on average",
            times[0],
            times.iter().sum::<Duration>() / MOMENTS
        );
    }
}
