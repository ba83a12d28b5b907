//! The CPU's share of a frame: making the scene, and handing it to the adapter.

#[path = "../engine/script/benches/common/mod.rs"]
mod common;

use std::path::Path;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use pitlane_render::{Chase, Gpu, Quality, Renderer, Scene, Scenery};
use pitlane_script::{Game, Mod, Options, Scripts};
use pitlane_sim::BikeId;

use self::common::{lagoon, options, ring, script, start, swarm, with_base};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn measure(criterion: &mut Criterion, gpu: &Gpu, name: &str, mut game: Game) {
    let (mut renderer, mut chase) = (Renderer::new(gpu, FORMAT, Quality::Low), Chase::default());
    renderer.set_scenery(gpu, Scenery::new(&game.world().terrain.course));
    let target = gpu.texture([64, 36], FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
    let view = target.create_view(&Default::default());
    (0..240).for_each(|_| _ = game.tick(&[]));
    assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
    chase.advance(&game.world(), BikeId(1));
    let mut frame = |()| {
        let mut scene = Scene::new(chase.camera(0.5), 4.0);
        scene.add_world(&game.world(), BikeId(1), 0.5);
        renderer.draw(gpu, &scene, &view)
    };
    println!("{name}: {} draw calls for models", frame(()));
    // Reading the picture waits for the adapter, whose own time is not counted.
    let wait = || drop(gpu.read(&target));
    criterion.benchmark_group("frame").sample_size(10).bench_function(name, |bencher| {
        bencher.iter_batched(wait, &mut frame, BatchSize::PerIteration);
    });
}

fn frames(criterion: &mut Criterion) {
    let (gpu, terrain) = (Gpu::new(&Gpu::instance(None), None).expect("a graphics adapter"), lagoon());
    let orbit = || Mod::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/examples/orbit")).expect("the example");
    for count in [500, 5000] {
        measure(criterion, &gpu, &format!("{count} bodies"), start(&with_base([swarm(count)]), &terrain));
    }
    for count in [1, 5000] {
        let init = format!(
            "local rock = define.body('rock', {{ gravity = 0, look = {{ model = '@orbit/models/rock.glb', animation = 'tumble' }} }})
             on.tick(function() for i = world.tick * 100 - 99, math.min(world.tick * 100, {count}) do
               world.spawn(rock, {{ position = vec(i % 70, i // 70, 9) }})
             end end)"
        );
        measure(
            criterion,
            &gpu,
            &format!("{count} textured models"),
            start(&with_base([orbit(), script("rocks", &init)]), &terrain),
        );
    }
    let skiffs = with_base([orbit(), script("skiffs", "on.join(function(bike) bike:set_class('orbit:skiff') end)")]);
    let game = Game::start(Scripts::load(&skiffs), terrain, &Options { bikes: Some(64), ..options() });
    measure(criterion, &gpu, "64 animated bikes", game.expect("a race"));
    for kilometres in [5, 50] {
        measure(criterion, &gpu, &format!("the scenery of {kilometres} km"), start(&with_base([]), &ring(kilometres)));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(std::time::Duration::from_millis(20)).measurement_time(std::time::Duration::from_millis(100));
    targets = frames
}
criterion_main!(benches);
