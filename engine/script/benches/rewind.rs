//! A ten-minute race of eight bikes with every bundled mod: what its history weighs, and how long a seek and a loop take.

mod common;

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use pitlane_script::{ModSet, Patience, Session};

use self::common::{bundled, lagoon, options, script, start, timed};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const TICKS: u64 = 36_000;

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!(
        "{what}: median {:.0?}, slowest of {} {:.0?}",
        times[times.len() / 2],
        times.len(),
        times[times.len() - 1]
    );
}

fn main() {
    let mods = |edit: u64| ModSet::new(bundled().chain([script("edited", &format!("-- {edit}"))]).collect());
    let mut session = Session::new(start(&mods(0), &lagoon()), &options()).rewindable();
    let before = HEAP.allocated();
    (0..TICKS).for_each(|_| _ = session.tick(None));
    println!("history: {:.1} MB", (HEAP.allocated() - before) as f64 / 1e6);

    // The tick before a keyframe is the furthest from the one before it.
    report("seek", (1..=200).map(|n| timed(|| session.seek(n * 7919 % 600 * 60 + 59)).1).collect());
    let save = |edit: u64| {
        session.rehearse(edit * 1700..=edit * 1700 + 300);
        timed(|| session.reload(&mods(edit), Patience::Settled)).1
    };
    report("reading the mods and running a five-second loop again", (1..=20).map(save).collect());
}
