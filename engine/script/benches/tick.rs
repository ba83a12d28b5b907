//! What a tick costs, and how that grows with what is in the race.

mod common;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use pitlane_script::{Game, ModSet, Scripts};
use pitlane_sim::Terrain;

use self::common::{lagoon, script, start, with_base};

/// Each sample runs this many ticks of the same race, from the same moment.
const TICKS: u64 = 600;

fn bench(criterion: &mut Criterion, name: &str, mods: &ModSet, terrain: &std::sync::Arc<Terrain>) {
    let mut game = start(mods, terrain);
    (0..240).for_each(|_| _ = game.tick(&[]));
    assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
    let snapshot = game.snapshot();
    let restore = || Game::restore(Scripts::load(mods), &snapshot).expect("the stock game");
    let mut group = criterion.benchmark_group("600 ticks");
    group.sample_size(20).throughput(Throughput::Elements(TICKS)).bench_function(name, |bencher| {
        bencher.iter_batched_ref(restore, |game| (0..TICKS).for_each(|_| _ = game.tick(&[])), BatchSize::PerIteration);
    });
}

/// They lie on both verges all round the lap, just out of reach.
fn drops(criterion: &mut Criterion) {
    for count in [100, 1000, 9980] {
        let init = format!(
            "local coin = define.pickup('coin', {{ mode = 'magnet', radius = 2, lifetime = 600 }})
             on.tick(function()
               for i = world.tick * 100 - 99, math.min(world.tick * 100, {count}) do
                 local at = track.at(i / {count} * track.length)
                 world.drop(coin, {{ position = at.position + at.right * (i % 2 * 2 - 1) * (at.width / 2 + 3 + i % 7) }})
               end
             end)"
        );
        bench(criterion, &format!("{count} drops"), &with_base([script("drops", &init)]), &lagoon());
    }
}

criterion_group!(benches, drops);
criterion_main!(benches);
