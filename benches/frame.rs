//! The CPU's share of a frame with many bodies: making the scene, and handing it to the adapter.

#[path = "../engine/script/benches/common/mod.rs"]
mod common;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use pitlane_render::{Chase, Gpu, Quality, Renderer, Scene, Scenery};
use pitlane_sim::BikeId;

use self::common::{lagoon, start, swarm, with_base};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn frames(criterion: &mut Criterion) {
    let gpu = Gpu::new(&Gpu::instance(None), None).expect("a graphics adapter");
    let (mut renderer, terrain) = (Renderer::new(&gpu, FORMAT, Quality::Low), lagoon());
    renderer.set_scenery(&gpu, Scenery::new(&terrain.course));
    let target = gpu.texture([64, 36], FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
    let view = target.create_view(&Default::default());
    for count in [500, 5000] {
        let (mut game, mut chase) = (start(&with_base([swarm(count)]), &terrain), Chase::default());
        (0..240).for_each(|_| _ = game.tick(&[]));
        chase.advance(&game.world(), BikeId(1));
        let mut frame = |()| {
            let mut scene = Scene::new(chase.camera(0.5), 4.0);
            scene.add_world(&game.world(), BikeId(1), 0.5);
            renderer.draw(&gpu, &scene, &view)
        };
        println!("{count} bodies: {} draw calls for models", frame(()));
        // Reading the picture waits for the adapter, whose own time is not counted.
        let wait = || drop(gpu.read(&target));
        criterion.benchmark_group("frame").sample_size(20).bench_function(format!("{count} bodies"), |bencher| {
            bencher.iter_batched(wait, &mut frame, BatchSize::PerIteration);
        });
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
