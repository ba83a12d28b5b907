//! Going back in the running VMs, and running the same ticks again.

use std::collections::BTreeSet;

use pitlane_script::Rollback;
use pitlane_sim::{Axis, BikeId, Control, Cue, Event, Input};
use proptest::prelude::*;

use super::determinism::everything;
use super::*;

/// Two seats that weave and shoot; the other two are on autopilot.
fn controls(tick: u64) -> [Control; 2] {
    [7, 11].map(|pace| {
        let steer = Axis::new((tick / pace % 13) as f64 / 40.0 - 0.15);
        Control::Manual(Input {
            throttle: Axis::new(1.0),
            steer,
            fire: tick % 50 == pace,
            actions: tick / 90 % 4,
            ..Input::default()
        })
    })
}

/// How many ticks to run, and how many to go back after that.
fn jumps(count: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    prop::collection::vec((1..80usize, prop_oneof![8 => 0..20usize, 1 => 0..900usize]), count)
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn rolling_back_any_number_of_ticks_gives_the_same_hash_and_shows_no_event_twice(seed: u64, jumps in jumps(30)) {
        for mode in Scripts::load(&everything()).catalog().unwrap().modes.iter() {
            jump_about(|| start_seated(&everything(), mode.id(), seed, &Seat::party(4)).0, &jumps)?;
        }
    }
}

proptest! {
    #![proptest_config(seeded(Config::default().cases / 40))]

    #[test]
    fn so_it_does_whatever_a_mod_calls(seed: u64, jumps in jumps(10)) {
        jump_about(|| start_seeded(&set([fuzz::meddler(seed)]), seed), &jumps)?;
    }
}

/// Each tick it sets, removes, shares and freezes entries anywhere in its state. A table that wrongly is or is not another one soon
/// shows in the hash.
const SHUFFLER: &str = "
  local function any_table()
    local found = ({ state, series, world.bikes[math.random(2)].state })[math.random(3)]
    for _ = 1, math.random(0, 3) do
      local inner = {}
      for _, value in found do if type(value) == 'table' then table.insert(inner, value) end end
      found = if inner[1] then inner[math.random(#inner)] else found
    end
    return found
  end
  local function any_key() return ({ 1, 2, 3, 4, 0.5, 'a', 'b', 'c', true })[math.random(9)] end
  local function holds(outer, inner)
    for _, value in outer do if type(value) == 'table' and holds(value, inner) then return true end end
    return outer == inner
  end
  local function count(tree)
    local sum = 1
    for _, value in tree do sum += if type(value) == 'table' then count(value) else 1 end
    return sum
  end
  on.tick(function()
    hud.feed(`{world.tick}`)
    for _ = 1, 3 do
      local into, other = any_table(), any_table()
      local fits = not holds(other, into) and count(other) < 12 and other ~= state and other ~= series
      local values = { world.tick, `{world.tick}`, {}, { 1, { 2 } }, table.freeze({ a = {} }), fits and other, false }
      if not table.isfrozen(into) then into[any_key()] = values[math.random(9)] end
    end
  end)";

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn so_it_does_however_the_tables_of_the_state_are_shared_and_changed(seed: u64, jumps in jumps(12)) {
        let start = || start_seeded(&set([script("m", SHUFFLER)]), seed);
        jump_about(start, &jumps)?;
        let (mut confirmed, mut predicted) = (start(), start());
        for (ahead, astray) in jumps {
            predicted.roll_back(&confirmed.snapshot());
            [&mut confirmed, &mut predicted].into_iter().for_each(|game| (0..ahead).for_each(|_| _ = game.tick(&[])));
            prop_assert_eq!(predicted.hash(), confirmed.hash());
            (0..astray.min(30)).for_each(|_| _ = predicted.tick(&[]));
        }
        prop_assert!(confirmed.all_errors().is_empty(), "{:?}", confirmed.all_errors());
    }
}

#[test]
fn a_key_of_zero_has_no_sign_that_a_snapshot_could_lose() {
    let game = &mut start([script("m", "")]);
    let keys = "local zero = math.round(-0.2) state.a, state.b = { [zero] = 1 }, { [vec(zero, 1, 1)] = 1 }";
    game.console("m", keys).unwrap();
    assert_eq!(game.console("m", "1 / next(state.a) > 0, 1 / next(state.b).x > 0").unwrap(), "true, true");
}

#[test]
fn rolling_back_leaves_the_constants_alone_that_the_state_points_to() {
    let init = "local SLOW, FAST, BRAIN = { speed = 1 }, { speed = 2 }, { think = function() end }
      on.start(function() state.gear = SLOW end)
      on.tick(function()
        if world.tick == 20 then state.gear, state.brain = FAST, BRAIN end
        assert(SLOW.speed == 1 and FAST.speed == 2 and BRAIN.think)
      end)";
    let mut game = start([script("m", init)]);
    let snapshots = [10, 20].map(|ticks| {
        (0..ticks).for_each(|_| _ = game.tick(&[]));
        game.snapshot()
    });
    for index in [0, 1, 1, 0] {
        game.roll_back(&snapshots[index]);
        game.tick(&[]);
        assert_eq!(game.console("m", "state.gear.speed").unwrap(), (index + 1).to_string());
    }
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
}

fn jump_about(start: impl Fn() -> Game, jumps: &[(usize, usize)]) -> Result<(), TestCaseError> {
    let (mut straight, mut game) = (start(), Rollback::new(start()));
    let (mut snapshots, mut hashes, mut seen) = (vec![game.snapshot()], vec![straight.hash()], 0);
    for &(ahead, back) in jumps {
        for _ in 0..ahead {
            let controls = controls(straight.world().tick);
            let (events, wanted) = (game.tick(&controls), straight.tick(&controls));
            prop_assert_eq!(format!("{events:?}"), format!("{wanted:?}"));
            seen += events.len();
            snapshots.push(game.snapshot());
            hashes.push(straight.hash());
        }
        let from = (snapshots.len() - 1).saturating_sub(back);
        game.roll_back(&snapshots[from]);
        prop_assert_eq!(game.hash(), hashes[from]);
        for tick in from..snapshots.len() - 1 {
            let again = game.tick(&controls(tick as u64));
            prop_assert_eq!(game.hash(), hashes[tick + 1], "{} at tick {}", game.world().race.mode.id(), tick);
            prop_assert!(again.is_empty(), "tick {} showed {:?} twice", tick, again);
        }
    }
    prop_assert!(seen > 100);
    let messages = |game: &Game| game.all_errors().into_iter().map(|report| report.message).collect::<BTreeSet<_>>();
    prop_assert_eq!(messages(&game), messages(&straight));
    Ok(())
}

#[test]
fn with_other_input_only_what_is_new_is_shown() {
    let init = "on.tick(function()
      for _, bike in world.bikes do
        if bike.input.fire then hud.feed(bike.id .. ' fired') print('fired') end
      end
    end)";
    let mut game = Rollback::new(start([script("m", init)]));
    (0..200).for_each(|_| _ = game.tick(&[]));
    let snapshot = game.snapshot();
    let mut run_again = |fires_at: [u64; 2]| {
        game.roll_back(&snapshot);
        let fire = |tick| fires_at.map(|at| Control::Manual(Input { fire: at == tick, ..Input::default() }));
        let text = |event| if let Event::Cue(Cue::Feed { text, .. }) = event { Some(text) } else { None };
        (0..40).flat_map(|tick| game.tick(&fire(tick))).filter_map(text).collect::<Vec<_>>()
    };
    assert_eq!(run_again([5, 99]), ["1 fired"]);
    assert_eq!(run_again([8, 6]), ["2 fired"]);
    assert!(run_again([99, 6]).is_empty() && run_again([7, 4]).is_empty());
    assert_eq!(run_again([35, 4]), ["1 fired"]);
    assert_eq!(printed(&game), ["fired"]);
}

#[test]
fn a_game_takes_on_the_snapshots_of_another_with_the_same_mods() {
    let [mut confirmed, mut predicted] =
        [1, 2].map(|seed| start_seated(&everything(), "skirmish", seed, &Seat::party(2)).0);
    for _ in 0..20 {
        predicted.roll_back(&confirmed.snapshot());
        [&mut confirmed, &mut predicted].into_iter().for_each(|game| run(game, 50));
        assert_eq!(predicted.hash(), confirmed.hash());
        run(&mut predicted, 9);
    }
}

#[test]
fn a_large_state_is_restored_again_and_again_within_the_memory_limit() {
    let init = "on.start(function() for i = 1, 12000 do state[i] = { ('x'):rep(200) .. i } end end)
      on.tick(function() state[1][1] = world.tick end)";
    let mut game = start([script("m", init)]);
    let snapshot = game.snapshot();
    for _ in 0..80 {
        game.roll_back(&snapshot);
        run(&mut game, 2);
    }
    assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    assert_eq!(game.console("m", "#state, state[1][1]").unwrap(), "12000, 2");
}

#[test]
fn what_went_wrong_after_the_snapshot_is_undone() {
    let init = "local mine
      on.start(function() mine = world.bikes[1].state end)
      on.tick(function() mine.ticks = world.tick if world.bikes[1].input.fire then while true do end end end)";
    let mut game = start([script("m", init)]);
    run(&mut game, 200);
    let snapshot = game.snapshot();
    game.tick(&[Control::Manual(Input { fire: true, ..Input::default() })]);
    assert_eq!(game.open_errors().len(), 1);
    game.roll_back(&snapshot);
    game.tick(&[Control::Manual(Input::default())]);
    assert_eq!((game.open_errors().len(), game.all_errors().len()), (0, 1));
    assert_eq!(game.console_as(BikeId(1), "m", "me.state.ticks").unwrap(), "201");
}
