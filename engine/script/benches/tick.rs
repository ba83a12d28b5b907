//! What a tick costs, and how that grows with what is in the race.

mod common;

use std::sync::Arc;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use pitlane_script::{Game, ModSet, Scripts};
use pitlane_sim::Terrain;

use self::common::{bundled, idle, lagoon, litter, ring, script, start, swarm, with_base};

/// Each sample runs the same ticks of the same race, from just after the start.
fn bench(criterion: &mut Criterion, ticks: u64, name: &str, mods: &ModSet, terrain: impl Fn() -> Arc<Terrain>) {
    let mut snapshot = None;
    criterion.benchmark_group(format!("{ticks} ticks")).sample_size(20).bench_function(name, |bencher| {
        let snapshot = snapshot.get_or_insert_with(|| {
            let mut game = start(mods, &terrain());
            (0..240).for_each(|_| _ = game.tick(&[]));
            assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
            game.snapshot()
        });
        let restore = || Game::restore(Scripts::load(mods), snapshot).expect("the stock game");
        bencher.iter_batched_ref(restore, |game| (0..ticks).for_each(|_| _ = game.tick(&[])), BatchSize::PerIteration);
    });
}

fn races(criterion: &mut Criterion) {
    bench(criterion, 6000, "stock", &with_base([]), lagoon);
    bench(criterion, 6000, "every bundled mod", &ModSet::new(bundled().collect()), lagoon);
}

fn bodies(criterion: &mut Criterion) {
    for count in [0, 500, 5000] {
        bench(criterion, 100, &format!("{count} bodies"), &with_base([swarm(count)]), lagoon);
    }
}

/// They stand on both verges all round the lap, and the bots pass close by.
fn solids(criterion: &mut Criterion) {
    for count in [0, 1000] {
        let init = format!(
            "local post = define.body('post', {{ solid = true, extent = vec(1, 1, 3) }})
             on.tick(function()
               for i = world.tick * 100 - 99, math.min(world.tick * 100, {count}) do
                 local at = track.at(i / {count} * track.length)
                 world.spawn(post, {{ position = at.position + at.right * (i % 2 * 2 - 1) * (at.width / 2 + 3 + i % 7) }})
               end
             end)"
        );
        bench(criterion, 600, &format!("{count} solids"), &with_base([script("solids", &init)]), lagoon);
    }
}

fn idle_mods(criterion: &mut Criterion) {
    for count in [0, 1, 10, 100] {
        let mods = with_base(idle(count));
        bench(criterion, 600, &format!("{count} idle mods"), &mods, lagoon);
    }
}

fn roads(criterion: &mut Criterion) {
    for kilometres in [5, 50] {
        let build = || ring(kilometres);
        criterion
            .benchmark_group("building")
            .sample_size(10)
            .bench_function(format!("{kilometres} km"), |bencher| bencher.iter(build));
        bench(criterion, 600, &format!("{kilometres} km"), &with_base([]), build);
    }
}

/// A tick of the empty hooks has as many calls as the bare loop has, and one bike on the grid.
fn hooks(criterion: &mut Criterion) {
    const CALLS: usize = 10_000;
    let lua = mlua::Lua::new();
    let function: mlua::Function = lua.load("return function() end").eval().expect("a function");
    let bare = || (0..CALLS).for_each(|_| function.call::<()>(0.1).expect("nothing"));
    criterion.bench_function("10000 calls/bare mlua", |bencher| bencher.iter(bare));

    let mods = with_base([script("empty", &format!("for _ = 1, {CALLS} do on.tick(function() end) end"))]);
    let options = pitlane_script::Options { bikes: Some(1), ..common::options() };
    let mut game = Game::start(Scripts::load(&mods), lagoon(), &options).expect("a race");
    criterion.bench_function("10000 calls/empty hooks", |bencher| bencher.iter(|| game.tick(&[])));
    assert!(game.all_errors().is_empty());
}

fn drops(criterion: &mut Criterion) {
    for count in [100, 1000, 9980] {
        bench(criterion, 600, &format!("{count} drops"), &with_base([litter(count)]), lagoon);
    }
}

criterion_group!(benches, races, bodies, solids, drops, idle_mods, roads, hooks);
criterion_main!(benches);
