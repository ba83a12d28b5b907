//! Runs a mod's Lua tests. Each is a coroutine in fresh VMs, which yields whenever it needs the race to move.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pitlane_mods::{Mod, Report};
use pitlane_sim::{BikeId, Control, Cue, Event, Noise, Setup, World, ticks};

use super::coverage::Coverage;
use crate::api::test_run::{Case, Step, TestRun, arena};
use crate::game::{ModSet, Scripts};
use crate::lua::mentions::first_call;
use crate::lua::{Fault, HandleKind, LOAD_BUDGET, Notice};

/// These stop a test that never ends.
const MAX_SECONDS: f64 = 3600.0;
/// Of the test and of all hooks together. Each tick and each call of `t` counts too.
const MAX_STEPS: i64 = 400_000_000;
/// What a tick or a call of `t` costs beside its scripts. Each body in a tick costs `BODY_COST` more.
const TURN_COST: i64 = 800;
const BODY_COST: i64 = 10;
const ONLY_ON_ARENA: &str = "this test fails on its mode's track, and has passed on the empty arena; give `t:start` a `track`, \
                             such as `{ arena = { 1000, 1000 } }` for that";

#[derive(Debug)]
pub struct TestResult {
    pub file: String,
    pub name: String,
    /// Empty when it passed.
    pub errors: Vec<Report>,
    /// What it printed.
    pub output: Vec<Notice>,
}

/// Runs those tests of the mod `id` whose name or file has `filter` in it, and hands over each result as it comes.
pub fn run_tests(mods: &ModSet, id: &str, filter: &str, done: impl FnMut(TestResult)) {
    run_counting(mods, id, filter, done, &mut Coverage::default());
}

/// The same, and returns which of the mod's lines they have run.
pub fn run_tests_with_coverage(mods: &ModSet, id: &str, filter: &str, done: impl FnMut(TestResult)) -> Coverage {
    let (mods, mut coverage) = (ModSet { counted: Some(id.to_owned()), ..mods.clone() }, Coverage::default());
    coverage.add_all_lines(&Scripts::load(&mods), id);
    run_counting(&mods, id, filter, done, &mut coverage);
    coverage
}

fn run_counting(mods: &ModSet, id: &str, filter: &str, mut done: impl FnMut(TestResult), coverage: &mut Coverage) {
    let Some(source) = mods.mods().find(|source| source.id() == id) else { return };
    let is_test = |file: &&str| file.starts_with("tests/") && file.ends_with("_test.lua");
    // The other scripts that declare tests, until one turns out to be required by a test file.
    let mut unrun: Vec<(&str, u32)> = source
        .file_names()
        .filter(|file| !is_test(file))
        .filter_map(|file| Some((file, first_test(source, file)?)))
        .collect();
    for file in source.file_names().filter(is_test) {
        let mut finish = |scripts: &Scripts, name: &str, warning: Option<Report>| {
            let mut journal = scripts.host().journal.take();
            journal.unread.retain(|notice| matches!(notice, Notice::Print { .. }));
            journal.unread.extend(warning.map(Notice::Warning));
            done(TestResult {
                file: file.to_owned(),
                name: name.to_owned(),
                errors: journal.errors,
                output: journal.unread,
            });
        };
        let (first, cases) = prepare(mods, id, file);
        unrun.retain(|(other, _)| first.host().vm_named(id).is_none_or(|vm| !vm.has_run(other)));
        if !first.errors().is_empty() {
            finish(&first, "(loading)", None);
            continue;
        }
        for index in (0..cases.len()).filter(|index| file.contains(filter) || cases[*index].name.contains(filter)) {
            let attempt = |keeps_arena: bool| {
                let (scripts, cases) = prepare(mods, id, file);
                scripts.rules.test.borrow_mut().iter_mut().for_each(|run| run.keeps_arena = keeps_arena);
                run_case(&scripts, id, &cases[index]);
                scripts
            };
            let (scripts, line) = (attempt(false), cases[index].origin.as_ref().map(|origin| origin.line));
            let has_left_arena = scripts.rules.test.borrow().iter().any(|run| run.has_left_arena);
            let has_passed = |scripts: &Scripts| scripts.host().journal.borrow().errors.is_empty();
            let (scripts, warning) = match (has_left_arena && !has_passed(&scripts)).then(|| attempt(true)) {
                Some(again) if has_passed(&again) => {
                    (again, Some(Report::new(source, file, line, ONLY_ON_ARENA.into())))
                }
                _ => (scripts, None),
            };
            coverage.add(&scripts);
            finish(&scripts, &cases[index].name, warning);
        }
    }
    for (file, line) in unrun {
        let message =
            "this file declares tests, which are never run; put it in tests/, with a name that ends in _test.lua";
        let errors = vec![Report::new(source, file, Some(line), message.into())];
        done(TestResult { file: file.to_owned(), name: "(not run)".into(), errors, output: Vec::new() });
    }
}

/// The line on which a script first calls `test` with a name, unless it has a `test` of its own.
fn first_test(source: &Mod, file: &str) -> Option<u32> {
    let text = source.text(file).filter(|text| file.to_lowercase().ends_with(".lua") && text.contains("test"))?;
    let before = &text[..first_call(&text, "test")?];
    Some(before.matches('\n').count() as u32 + 1)
}

/// Loads the mods and then the test file, which may make definitions and listeners of its own.
fn prepare(mods: &ModSet, id: &str, file: &str) -> (Scripts, Vec<Case>) {
    let scripts = Scripts::begin_loading(mods);
    let host = scripts.host();
    scripts.rules.test.replace(Some(TestRun::default()));
    if let Some((vm, Err(fault))) = host.vm_named(id).map(|vm| (vm.clone(), scripts.run_file(&vm, file))) {
        host.report(vm.index, fault, None);
    }
    scripts.finish_loading();
    let cases = scripts.rules.test.borrow().iter().flat_map(|run| run.cases.clone()).collect();
    (scripts, cases)
}

fn run_case(scripts: &Scripts, id: &str, case: &Case) {
    let host = scripts.host();
    let (Some(vm), Some(catalog)) = (host.vm_named(id), host.catalog.get()) else { return };
    let mode = catalog.modes[0].clone();
    let setup = Setup { mode, seed: 1, laps: 3, bikes: 0, freeze: false, settings: BTreeMap::new() };
    host.world.get_or_init(|| RefCell::new(World::new(catalog.clone(), arena(), setup)));
    scripts.sim().start();

    let run = || -> Result<(), Fault> {
        let lua = &vm.lua;
        let (thread, tester) =
            (lua.create_thread(case.body.clone()).map_err(|error| vm.fault(&error))?, HandleKind::Test.handle(0));
        while has_time(scripts) {
            if !thread.is_resumable() || !host.journal.borrow().errors.is_empty() {
                return Ok(());
            }
            host.calls.next_period();
            host.budgeted(&vm, LOAD_BUDGET, || Ok(thread.resume::<()>(&tester)?))?;
            scripts.sim().settle();
            take_step(scripts).map_err(|message| Fault::new(None, format!("t:seat: {message}")))?;
        }
        let message = format!("the test does not end: it ran {MAX_SECONDS} s of the race or {MAX_STEPS} steps");
        Err(Fault::new(None, message))
    };
    match run() {
        Err(fault) => host.report(vm.index, Fault { location: fault.location.or(case.origin.clone()), ..fault }, None),
        // Finds what is in the state and should not be.
        Ok(()) => _ = scripts.audit(),
    }
}

/// Counts one turn of the test, and returns whether it may go on.
fn has_time(scripts: &Scripts) -> bool {
    let (total, world) = (&scripts.host().calls.total, scripts.sim().world());
    total.set(total.get() + TURN_COST + BODY_COST * world.bodies().count() as i64);
    total.get() <= MAX_STEPS && world.tick <= ticks(MAX_SECONDS)
}

/// Does what the test asked for when it yielded.
fn take_step(scripts: &Scripts) -> Result<(), String> {
    let Some((step, mut controls)) =
        scripts.rules.test.borrow_mut().as_mut().map(|run| (run.next.take(), run.controls.clone()))
    else {
        return Ok(());
    };
    let sim = scripts.sim();
    let note = |events: Vec<Event>| {
        if let Some(run) = scripts.rules.test.borrow_mut().as_mut() {
            events.iter().filter_map(caption).for_each(|cue| run.add_cue(cue));
        }
    };
    let tick = |controls: &[Control]| {
        let arrived = scripts.rules.test.borrow_mut().as_mut().map(|run| run.deliver(controls.to_vec()));
        note(scripts.tick(&arrived.unwrap_or_default()));
    };
    match step {
        None => {}
        Some(Step::Start) => sim.start(),
        Some(Step::Run(count)) => (0..count).take_while(|_| has_time(scripts)).for_each(|_| tick(&controls)),
        Some(Step::Use(bike)) => _ = sim.use_armed(bike),
        Some(Step::Seat(bike, seat)) => sim.seat(bike, seat)?,
        Some(Step::Press(bike, command)) => {
            controls.resize(controls.len().max(bike.0 as usize), Control::Auto);
            let control = &mut controls[bike.index()];
            let held = if let Control::Manual(input) | Control::Assisted(input) = control {
                input.clone()
            } else {
                Default::default()
            };
            *control = Control::Manual(pitlane_sim::Input { command: Some(command), ..held });
            tick(&controls);
        }
    }
    sim.settle();
    let events = sim.world_mut().take_events();
    note(events);
    Ok(())
}

/// A cue in words, and the only bike that it is for.
fn caption(event: &Event) -> Option<(String, Option<BikeId>)> {
    let Event::Cue(cue) = event else { return None };
    Some(match cue {
        Cue::Sound { sound: Noise::Builtin(sound), to, .. } => (format!("sound {}", sound.name()), *to),
        Cue::Sound { to, .. } => ("sound file".into(), *to),
        Cue::Burst { .. } => ("burst".into(), None),
        Cue::Blast { .. } => ("blast".into(), None),
        Cue::Feed { text, to, .. } => (format!("feed {text}"), *to),
        Cue::Banner { text, to, .. } => (format!("banner {text}"), *to),
    })
}
