//! What a split screen costs beside one view of the same total size, all through a race with every bundled mod: the mods'
//! `on.draw`, making the scenes, and the adapter's time to draw them.

#[path = "../engine/script/benches/common/mod.rs"]
mod common;

use std::time::Duration;

use pitlane_render::{Chase, Gpu, Quality, Renderer, Scene, Scenery, Viewport};
use pitlane_script::{Game, ModSet, Scripts};
use pitlane_sim::{BikeId, Seat};

use self::common::{bundled, lagoon, options, timed};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const VIEWS: [usize; 3] = [1, 2, 4];
/// One a second, for about a lap.
const FRAMES: u32 = 44;

fn frame(gpu: &Gpu, renderer: &mut Renderer, game: &Game, count: usize, target: &wgpu::TextureView) {
    let view = |index: usize| {
        let (bike, mut chase, viewport) = (BikeId(index as u32 + 1), Chase::default(), Viewport::split(index, count));
        game.draw(bike);
        chase.advance(&game.world(), bike);
        let mut scene = Scene::new(chase.camera(1.0).fitted_to(viewport), 0.0);
        scene.add_world(&game.world(), bike, 1.0);
        (scene, viewport)
    };
    let views: Vec<_> = (0..count).map(view).collect();
    renderer.draw_views(gpu, &views, target);
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the adapter finishes");
}

fn main() {
    let gpu = Gpu::new(&Gpu::instance(None), None).expect("a graphics adapter");
    let target = gpu.texture([1280, 720], FORMAT, 1, wgpu::TextureUsages::empty()).create_view(&Default::default());
    for quality in [Quality::Low, Quality::High] {
        let (scripts, terrain) = (Scripts::load(&ModSet::new(bundled().collect())), lagoon());
        let mut game = Game::with_seats(scripts, terrain.clone(), &options(), &Seat::party(4)).expect("a race");
        let mut screens = VIEWS.map(|count| {
            let mut renderer = Renderer::new(&gpu, FORMAT, quality);
            renderer.set_scenery(&gpu, Scenery::new(&terrain.course));
            frame(&gpu, &mut renderer, &game, count, &target);
            (count, renderer, Duration::ZERO)
        });
        for _ in 0..FRAMES {
            (0..60).for_each(|_| _ = game.tick(&[]));
            for (count, renderer, time) in &mut screens {
                *time += timed(|| frame(&gpu, renderer, &game, *count, &target)).1;
            }
        }
        for (count, _, time) in &screens {
            let share = time.div_duration_f64(screens[0].2);
            println!("{quality:?}, {count} of them: {:.1?} a frame, {share:.2} times one view", *time / FRAMES);
        }
    }
}
