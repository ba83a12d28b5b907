//! The memory that a race holds, and how that grows with what is in it.

mod common;

use std::alloc::System;

use cap::Cap;

use self::common::{idle, lagoon, litter, ring, start, swarm, with_base};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn weigh(name: &str, race: impl FnOnce() -> pitlane_script::Game) {
    let (before, mut game) = (HEAP.allocated(), race());
    (0..240).for_each(|_| _ = game.tick(&[]));
    println!("{name:<16}{:>8.1} MB", (HEAP.allocated() - before) as f64 / 1e6);
}

fn main() {
    weigh("stock", || start(&with_base([]), &lagoon()));
    for times in [1, 10] {
        weigh(&format!("{} bodies", 500 * times), || start(&with_base([swarm(500 * times)]), &lagoon()));
        weigh(&format!("{} drops", 998 * times), || start(&with_base([litter(998 * times)]), &lagoon()));
        weigh(&format!("{} km", 5 * times), || start(&with_base([]), &ring(5 * times)));
        weigh(&format!("{} mods", 10 * times), || start(&with_base(idle(10 * times)), &lagoon()));
    }
}
