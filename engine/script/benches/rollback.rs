//! What a snapshot and a restore in place cost beside a plain tick, all through a race with every bundled mod, and with much state.

mod common;

use std::time::Duration;

use pitlane_script::{Game, ModSet, Options, Scripts};
use pitlane_sim::Seat;

use self::common::{bundled, lagoon, options, script, start, timed, with_base};

/// How many ticks are run, taken back and run again.
const AHEAD: u32 = 12;
const ROUNDS: u32 = 600;

/// 10,000 values of state in all, as `fill` puts them, of which each tick makes one `change` at the place `i`.
fn with_large_state(what: &str, fill: &str, change: &str) {
    let init = format!(
        "on.start(function() state.all = {{}} {fill} end) on.tick(function() local i = world.tick * 7 % 2000 + 1 {change} end)"
    );
    let mut game = start(&with_base([script("hoard", &init)]), &lagoon());
    let round = |_| {
        (0..AHEAD).for_each(|_| _ = game.tick(&[]));
        let (snapshot, taking) = timed(|| game.snapshot());
        (0..AHEAD).for_each(|_| _ = game.tick(&[]));
        taking + timed(|| game.roll_back(&snapshot)).1 + timed(|| drop(snapshot)).1
    };
    let total: Duration = (0..ROUNDS).map(round).sum();
    assert!(game.all_errors().is_empty(), "{:?}", game.all_errors());
    println!("10,000 values in {what}: a snapshot and a restore take {:.2?}", total / ROUNDS);
}

fn main() {
    with_large_state("one list", "for i = 1, 10000 do state.all[i] = i / 2 end", "state.all[i] += 1");
    with_large_state("one map", "for i = 1, 10000 do state.all[`cell {i}`] = i / 2 end", "state.all[`cell {i}`] += 1");
    with_large_state(
        "2,000 records",
        "for i = 1, 2000 do state.all[i] = { x = i, y = 2, z = 3, on = true } end",
        "state.all[i].x += 1",
    );
    for bikes in [5, 8, 16] {
        let (scripts, options) =
            (Scripts::load(&ModSet::new(bundled().collect())), Options { bikes: Some(bikes), ..options() });
        let mut game = Game::with_seats(scripts, lagoon(), &options, &Seat::party(4)).expect("a race");
        let [mut snapshots, mut restores, mut ticks] = [Duration::ZERO; 3];
        for _ in 0..ROUNDS {
            let (snapshot, time) = timed(|| game.snapshot());
            snapshots += time;
            ticks += timed(|| (0..AHEAD).for_each(|_| _ = game.tick(&[]))).1;
            restores += timed(|| game.roll_back(&snapshot)).1;
            snapshots += timed(|| drop(snapshot)).1;
            (0..AHEAD).for_each(|_| _ = game.tick(&[]));
        }
        let (snapshot, restore, tick) = (snapshots / ROUNDS, restores / ROUNDS, ticks / ROUNDS / AHEAD);
        let share = (snapshot + restore).div_duration_f64(tick);
        println!(
            "{bikes} bikes: snapshot {snapshot:.0?}, restore {restore:.0?}, tick {tick:.0?}: together {share:.1} ticks"
        );
    }
}
