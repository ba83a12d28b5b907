//! Races with a mod, bringing about all that a real race can, so that as many of its hooks run as possible. It also looks for
//! state that a snapshot does not see.
//!
//! It never starts one of the mod's bodies, effects or timers by itself, since their hooks may rely on what the mod sets up.

use std::collections::BTreeSet;
use std::sync::Arc;

use pitlane_mods::{BASE, ENTRY, Report};
use pitlane_sim::{BikeId, Command, Control, Cue, Def, Dropping, Event, Hit, Input, Mode, Phase, Seat, Sim, Terrain};
use pitlane_track::{Course, TrackFile, owner_of};

use super::furnishing::furnish;
use crate::game::{Game, ModSet, Options, Scripts};
use crate::lua::{Fault, Location, Notice};

/// Each thing is used once in this many ticks, several times before the snapshot and several after it.
const ROUND: u64 = 150;
const SNAPSHOT_AT: u64 = 5 * ROUND + 7;
const TICKS_AFTER: u64 = 5 * ROUND;
/// A race that has not ended by itself at this tick is ended. One that counts laps is given the time for them.
const LAST_TICK: u64 = 30 * ROUND;
const LAST_TICK_WITH_LAPS: u64 = 50 * ROUND;
/// How many more races of a series are tried.
const MOST_SEQUELS: u32 = 4;
const PLAYER: BikeId = BikeId(1);

struct Trial<'a> {
    mods: &'a ModSet,
    id: &'a str,
    /// The numbers of the hooks that have run in any race.
    have_run: BTreeSet<u32>,
}

/// What a stretch of a race has given out.
struct Output {
    printed: Vec<String>,
    /// The tick of each sound, burst and message, and a message's text.
    cues: Vec<(u64, Option<String>)>,
}

/// How a race that is restored from a snapshot compares with the one that went on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    OtherCues,
    OtherRace,
}

/// Returns what is wrong, each with whether it is an error, and a report for each of the mod's hooks that never ran.
pub(super) fn race(mods: &ModSet, id: &str) -> (Vec<(Report, bool)>, Vec<Report>) {
    let (scripts, mut trial) = (Scripts::load(mods), Trial { mods, id, have_run: BTreeSet::new() });
    let modes = scripts.catalog().into_iter().flat_map(|catalog| catalog.modes.iter());
    let errors = modes.flat_map(|mode| trial.race_mode(mode).unwrap_or_default()).collect();

    let (host, hooks) = (scripts.host(), scripts.host().calls.all.borrow());
    let idle = hooks.iter().filter(|hook| host.mods[hook.vm].id() == id && !trial.have_run.contains(&hook.number));
    let not_run = idle.map(|hook| {
        let fault = Fault::new(Location::of(&hook.function), "no trial race made this hook run");
        Report { hook: Some(hook.label.clone()), ..host.describe(hook.vm, fault) }
    });
    (errors, not_run.collect())
}

/// The errors of a short race in each mode with two players, in which a bot is watched too.
pub(super) fn race_with_company(mods: &ModSet, id: &str) -> Vec<Report> {
    let (scripts, mut trial) = (Scripts::load(mods), Trial { mods, id, have_run: BTreeSet::new() });
    let race = |mode| {
        let mut game = trial.set_up(mode, 2)?;
        trial.run(&mut game, SNAPSHOT_AT);
        let last = BikeId(game.world().bikes.len() as u32);
        game.draw(last);
        Some(game.all_errors())
    };
    scripts.catalog().into_iter().flat_map(|catalog| catalog.modes.iter()).filter_map(race).flatten().collect()
}

impl Trial<'_> {
    /// `None` when the race cannot be set up, which the check of its track reports.
    fn set_up(&self, mode: &Def<Mode>, players: usize) -> Option<Game> {
        let mods = self.mods;
        let named = mode.track.as_ref().map(|name| pitlane_mods::find_track(name, Some(mode.id()), mods.mods()));
        let course = named.unwrap_or_else(|| Course::new("trial", TrackFile::starter())).ok()?;
        let scripts = Scripts::load(mods);
        let course = furnish(course, scripts.catalog()?, |id| owner_of(id) == self.id && self.id != BASE)?;
        let options = Options { seed: 1, mode: Some(mode.id().to_owned()), laps: Some(2), ..Options::default() };
        Game::with_seats(scripts, Arc::new(Terrain::new(course)), &options, &Seat::party(players)).ok()
    }

    fn race_mode(&mut self, mode: &Def<Mode>) -> Option<Vec<(Report, bool)>> {
        let (mods, id, mut game) = (self.mods, self.id, self.set_up(mode, 1)?);
        self.run(&mut game, SNAPSHOT_AT);
        let mut likeness = self.compare_with_restored(&mut game, TICKS_AFTER)?;
        let next_round = Game::restore(Scripts::load(mods), &game.snapshot());
        let last_tick = if mode.laps { LAST_TICK_WITH_LAPS } else { LAST_TICK };
        while game.world().race.phase != Phase::Over && game.world().tick < last_tick {
            likeness = likeness.max(self.compare_with_restored(&mut game, TICKS_AFTER)?);
        }
        self.wind_up(&mut game, next_round);

        let mut errors: Vec<_> = game.all_errors().into_iter().map(|report| (report, true)).collect();
        if likeness != Likeness::Same {
            let suspects = self.changing_locals(mode).filter(|names| !names.is_empty());
            let place = suspects.map_or("most likely in a file-level local that a hook changes".into(), |names| {
                format!("in {}", names.join(", "))
            });
            let is_error = likeness == Likeness::OtherRace;
            let how = if is_error { "went differently" } else { "had other sounds or messages" };
            let message = format!(
                "`{id}` keeps state outside `state`, {place}: a race that was restored from a snapshot {how}. A reload \
                 would lose it, and online it would spoil prediction; keep it in `state`, `bike.state` or `self.state`"
            );
            errors.push((Report::new(mods.mods().find(|source| source.id() == id)?, ENTRY, None, message), is_error));
        }
        Some(errors)
    }

    /// What `on.draw` prints is left out, since the HUD is not drawn in every race.
    fn run(&mut self, game: &mut Game, ticks: u64) -> Output {
        let (mut lines, mut cues) = (Vec::new(), Vec::new());
        game.scripts().notices();
        for _ in 0..ticks {
            let controls = exercise(game, self.id);
            for event in game.tick(&controls) {
                match event {
                    Event::Cue(Cue::Feed { text, .. } | Cue::Banner { text, .. }) => {
                        cues.push((game.world().tick, Some(text)))
                    }
                    Event::Cue(_) => cues.push((game.world().tick, None)),
                    _ => {}
                }
            }
            let line = |notice| {
                if let Notice::Print { mod_id, text } = notice { (mod_id == self.id).then_some(text) } else { None }
            };
            lines.extend(game.scripts().notices().into_iter().filter_map(line));
            if game.world().tick % 15 == 1 {
                let players: Vec<BikeId> = game.world().players().map(|bike| bike.id).collect();
                players.into_iter().for_each(|player| _ = game.draw(player));
                game.scripts().notices();
            }
        }
        let hooks = game.scripts().host().calls.all.borrow();
        self.have_run.extend(hooks.iter().filter(|hook| hook.has_run.get()).map(|hook| hook.number));
        // Fresh VMs have a fresh allowance of lines, so a flood cannot be compared.
        Output { printed: if lines.len() < 100 { lines } else { Vec::new() }, cues }
    }

    /// The first few locals that hooks change in the course of a race, each with its file.
    fn changing_locals(&self, mode: &Def<Mode>) -> Option<Vec<String>> {
        let mods = ModSet { keeps_names: true, ..self.mods.clone() };
        let locals = |scripts: &Scripts| scripts.host().vm_named(self.id)?.locals(scripts.host()).ok();
        let (before, mut trial) =
            (locals(&Scripts::load(&mods))?, Trial { mods: &mods, id: self.id, have_run: BTreeSet::new() });
        let (mut game, mut changed) = (trial.set_up(mode, 1)?, BTreeSet::new());
        while game.world().race.phase != Phase::Over && game.world().tick < LAST_TICK_WITH_LAPS {
            trial.run(&mut game, ROUND + 1);
            let differing = locals(game.scripts())?.into_iter().filter(|(name, now)| before.get(name) != Some(now));
            changed.extend(differing.map(|((file, name), _)| format!("`{name}` of {file}")));
        }
        Some(changed.into_iter().take(5).collect())
    }

    /// Runs on, beside a copy in fresh VMs.
    fn compare_with_restored(&mut self, game: &mut Game, ticks: u64) -> Option<Likeness> {
        let mut restored = Game::restore(Scripts::load(self.mods), &game.snapshot())?;
        let [own, copys] = [&mut *game, &mut restored].map(|game| self.run(game, ticks));
        Some(match () {
            () if !game.all_errors().is_empty() => Likeness::Same,
            () if game.hash() != restored.hash() || own.printed != copys.printed => Likeness::OtherRace,
            () if own.cues != copys.cues => Likeness::OtherCues,
            () => Likeness::Same,
        })
    }

    /// Starts the race that is to follow one that is over, and ends it early.
    fn follow_series(&mut self, game: &mut Game, left: u32) -> Option<()> {
        let next = game.next_race(&Options { seed: 1, ..Options::default() }).filter(|_| left > 0)?;
        let terrain = match &next.track {
            Some(name) => Arc::new(Terrain::new(pitlane_mods::find_track(name, None, self.mods.mods()).ok()?)),
            None => game.world().terrain.clone(),
        };
        let scripts = Scripts::load(self.mods);
        let mut sequel = Game::with_baggage(scripts, terrain, &next.options, &Seat::party(1), &next.baggage).ok()?;
        self.run(&mut sequel, 3 * ROUND);
        sequel.scripts().sim().world_mut().end_race();
        self.run(&mut sequel, 30);
        self.follow_series(&mut sequel, left - 1);
        game.take_on_errors_of(&sequel);
        Some(())
    }

    /// Ends the race and reloads it, and takes an earlier copy of it through a new round.
    fn wind_up(&mut self, game: &mut Game, mut next_round: Option<Game>) {
        game.scripts().sim().world_mut().end_race();
        self.run(game, 30);
        game.repeat_reload(self.mods);
        self.run(game, 30);
        self.follow_series(game, MOST_SEQUELS);

        // A mod with a mode of its own decides when its rounds end. Any other must be ready for them.
        let has_mode = game.world().catalog.modes.iter().any(|mode| owner_of(mode.id()) == self.id);
        if let Some(next_round) = next_round.as_mut().filter(|game| !has_mode && game.world().race.mode.index() == 0) {
            next_round.scripts().sim().world_mut().end_round(Some(1));
            self.run(next_round, 3 * ROUND);
            game.take_on_errors_of(next_round);
        }
    }
}

/// Hands out the mod's things in turn: each item to the player, who uses it, and to a bot, whose `ai` decides.
fn exercise(game: &Game, id: &str) -> Vec<Control> {
    let (sim, player) = (game.scripts().sim(), PLAYER);
    let (catalog, tick, last) = (sim.world().catalog.clone(), sim.world().tick, BikeId(sim.world().grid_size() as u32));
    let is_due = |own: &str, index: usize, offset: u64| {
        owner_of(own) == id && tick >= ROUND && (index as u64 * 7 + offset) % ROUND == tick % ROUND
    };
    for item in catalog.items.iter().filter(|item| is_due(item.id(), item.index(), 0)) {
        sim.give(last, item, 1);
        if sim.give(player, item, 1) && !item.instant {
            sim.use_armed(player);
        }
    }
    for kind in catalog.pickups.iter().filter(|kind| is_due(kind.id(), kind.index(), 40)) {
        let position = sim.world().bike(player).position;
        sim.drop_pickup(kind.clone(), &Dropping::at(position));
    }
    let placed = sim
        .world()
        .bodies()
        .filter(|it| is_due(it.kind.id(), it.kind.index(), 120))
        .find_map(|it| it.placed().map(|_| it.position));
    placed.into_iter().for_each(|at| sim.world_mut().teleport(player, at + glam::Vec3::Z * 1.2, None));
    // A bot takes turns with each of the mod's drivers.
    for driver in catalog.drivers.iter().filter(|driver| is_due(driver.id(), driver.index(), 100)) {
        sim.world_mut().bike_mut(last).driver = driver.clone();
    }
    let host = game.scripts().host();
    let hears_seats =
        game.scripts().rules.registry.borrow().listeners.seat.iter().any(|it| host.mods[it.0.vm].id() == id);
    if hears_seats && last != player && matches!(tick % (4 * ROUND), 20 | 110) {
        let is_free = !sim.world().bike(last).is_player;
        // This person has no other bike, and three seats are within any limit.
        let _ = sim.seat(last, Seat::party(3).pop().filter(|_| is_free));
    }
    cause_mishaps(sim, last);
    sim.settle();
    if tick % (4 * ROUND) == 3 * ROUND + 130 {
        return vec![Control::Assisted(Input { rescue: true, ..Input::default() })];
    }
    let pressed = catalog.actions.iter().find(|action| is_due(action.id(), action.index(), 80));
    let press = |action: &str| Input {
        command: Some(Command { action: action.to_owned(), value: None }),
        ..sim.world().bike(player).input.clone()
    };
    pressed
        .filter(|action| action.key.is_some() || action.button.is_some())
        .map(|action| Control::Manual(press(action.id())))
        .into_iter()
        .collect()
}

/// Now and then: a hit soon after the items have been used, a ram, and a wreck.
fn cause_mishaps(sim: Sim, bot: BikeId) {
    let (tick, is_running) = (sim.world().tick, sim.world().race.phase == Phase::Running);
    let hit = |bike, by, damage| _ = sim.hit(bike, Hit { damage, by, ..Hit::default() });
    match tick % (4 * ROUND) {
        _ if !is_running => {}
        turn if turn % ROUND == 60 => {
            [(PLAYER, bot), (bot, PLAYER)].into_iter().for_each(|(bike, by)| hit(bike, Some(by), 1.0))
        }
        250 if bot != PLAYER => {
            let mut world = sim.world_mut();
            let target = world.bike(PLAYER).clone();
            world.teleport(bot, target.position - target.forward() * 3.0, Some(target.yaw));
            world.bike_mut(bot).velocity = target.velocity + target.forward() * 25.0;
        }
        // The first wrecks come after the snapshot, so that the items have had their turns.
        _ if tick < SNAPSHOT_AT => {}
        380 => hit(bot, Some(PLAYER), 1e6),
        400 if tick > SNAPSHOT_AT + TICKS_AFTER => {
            // One whole team, which ends the round in a mode that has them. Nobody is credited.
            let team = sim.world().bike(PLAYER).team;
            let bikes = sim.world().bike_ids();
            bikes.filter(|bike| sim.world().bike(*bike).team == team).for_each(|bike| hit(bike, None, 1e6));
        }
        _ => {}
    }
}
