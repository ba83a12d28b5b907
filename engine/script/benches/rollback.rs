//! What a snapshot and a restore in place cost beside a plain tick, all through a race with every bundled mod.

mod common;

use std::time::Duration;

use pitlane_script::{Game, ModSet, Options, Scripts};
use pitlane_sim::Seat;

use self::common::{bundled, lagoon, options, timed};

/// How many ticks are run, taken back and run again.
const AHEAD: u32 = 12;
const ROUNDS: u32 = 600;

fn main() {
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
