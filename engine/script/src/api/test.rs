//! `t`, which a test is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use mlua::{Function, Value};
use pitlane_sim::{
    Action, BikeId, Class, Command, Control, Data, Def, Entrant, MAX_BIKES, Mode, Seat, Setting, Setup, Terrain, World,
};
use pitlane_track::{Course, Pose, TrackFile};

use super::captions::captions;
use super::records::Input;
use super::test_run::{Case, Step, TestRun, arena};
use super::unknown::unknown_id;
use crate::bind::Access::{Read, Test};
use crate::bind::record::declare as record;
use crate::bind::{Arg, Holder, Int, Num, Topic, Ty, Typed, expected};
use crate::lua::{Checked, Cx, FaultKind, HandleKind, Location, StateCopy, keeping, show};

/// Building a track takes about as long as this many steps.
const START_COST: usize = 2_000_000;

/// The `self` of the methods below.
struct Tester;

impl Typed for Tester {
    fn ty() -> Ty {
        Ty::Named("Test")
    }
}

impl Arg for Tester {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        HandleKind::Test.id_in(value).map(|_| Self).ok_or_else(|| expected("the test's `t`", value))
    }
}

pub(super) struct Body(Function);

impl Typed for Body {
    fn ty() -> Ty {
        Ty::Function(vec![("t", Tester::ty())], Box::new(Ty::Nothing))
    }
}

impl Arg for Body {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        Function::from_lua(cx, value).map(Self)
    }
}

pub(super) fn declare(cx: Cx, name: String, body: Body) -> Checked<()> {
    with_run(cx, |run| run.cases.push(Case { name, body: body.0, origin: Location::running(cx.lua()) }))
}

fn with_run<T>(cx: Cx, work: impl FnOnce(&mut TestRun) -> T) -> Checked<T> {
    let done = cx.rules().test.borrow_mut().as_mut().map(work);
    done.ok_or_else(|| "tests belong in files named tests/*_test.lua, which `pitlane test` runs".into())
}

record! {
    /// A bike for a test.
    TestBike {
        /// Its centre. By default it hovers over the origin.
        position: Option<Vec3>,
        /// Its heading; 0 faces +X.
        yaw: Num<-1000, 1000> = 0,
        /// By default it has its own.
        team: Option<Int<1, 64>>,
        /// The id of its class.
        class: Option<Def<Class>>,
        /// False makes it a bot's. It still stands there until `t:autopilot`.
        is_player: bool = true,
    }
}

record! {
    /// A race for a test.
    TestRace {
        /// The name of a loaded mod's track, or a table with the keys of a track file. By default the usual track of
        /// `mode`, or else the empty arena.
        track: Option<Data>,
        /// The id of the game mode.
        mode: Option<Def<Mode>>,
        /// How many bikes start on the grid, all on autopilot.
        bikes: Int<0, 64> = 0,
        /// How many of the first are players'. There are at least as many bikes; by default one is a player's.
        players: Option<Int<0, 16>>,
        /// By default the track's.
        laps: Option<Int<1, 999>>,
        /// For random numbers.
        seed: u32 = 1,
        /// Whether it opens with the mode's freeze.
        freeze: bool = false,
        /// Values for settings, by id.
        settings: Option<BTreeMap<String, Data>>,
        /// What the tested mod's `storage` holds at the start.
        storage: Option<BTreeMap<String, Data>>,
    }
}

pub(super) fn topic() -> Topic {
    let doc = "What a test is given. Each test gets fresh VMs and an empty flat arena, 1,000 m across, on the real \
               simulation. It has the whole API, and an error in any hook fails it.";
    let mut api = Topic::new("Test", Holder::Handle(HandleKind::Test, "t"), doc);
    api.function(Test, "start(options)", "Starts another race in place of the empty arena. It must come first.", start);
    api.function(Test, "bike(options)", "Adds a player's bike, standing still.", bike);
    api.function(
        Test,
        "seat(bike, name)",
        "The person of that name, which is also their `player_id`, takes the bike. Without a name it is left to a bot.",
        |cx: Cx, _: Tester, bike: BikeId, name: Option<String>| {
            let seat = name.map(|name| {
                let mut seat = Seat::new(name.clone());
                seat.name = Some(name);
                seat
            });
            then(cx, Step::Seat(bike, seat))
        },
    );
    api.function(
        Test,
        "delay(bike, seconds)",
        "Puts the rider behind a delay: from now on `t:input`, `t:autopilot` and `t:press` reach the race that much later. `t:use` does not wait.",
        |cx: Cx, _: Tester, bike: BikeId, seconds: Num<0, 10>| with_run(cx, |run| run.delay(bike, seconds.ticks())),
    );
    api.function(Test, "run(seconds)", "Lets the race run.", |cx: Cx, _: Tester, seconds: Num<0, 3600>| {
        then(cx, Step::Run(seconds.ticks()))
    });
    api.function(Test, "use(bike)", "Fires the bike's selected item at once.", |cx: Cx, _: Tester, bike: BikeId| {
        then(cx, Step::Use(bike))
    });
    api.function(
        Test,
        "input(bike, input)",
        "Holds this input from now on.",
        |cx: Cx, _: Tester, bike: BikeId, input: Input| control(cx, bike, Control::Manual(convert(cx, input)?)),
    );
    api.function(
        Test,
        "autopilot(bike, input)",
        "Lets the AI drive and fire. With `input`, that is held and the AI only fires.",
        |cx: Cx, _: Tester, bike: BikeId, input: Option<Input>| {
            control(
                cx,
                bike,
                input.map(|input| convert(cx, input)).transpose()?.map_or(Control::Auto, Control::Assisted),
            )
        },
    );
    api.function(
        Test,
        "press(bike, action, value)",
        "Runs one tick in which the rider presses an action, as by a `hud.button`.",
        |cx: Cx, _: Tester, bike: BikeId, action: Def<Action>, value: Option<String>| {
            then(cx, Step::Press(bike, Command { action: action.id().to_owned(), value }))
        },
    );
    api.function(
        Test,
        "set(setting, value)",
        "Changes a setting.",
        |cx: Cx, _: Tester, setting: Def<Setting>, value: Data| {
            setting.check(&value)?;
            cx.world_mut().settings.insert(setting.id().to_owned(), value);
            Ok(())
        },
    );
    api.function(
        Test,
        "hud(bike)",
        "Runs `on.draw` for that bike's view, and gives a line for each widget that has words: its kind, then its label and text. For \
         example \"gauge SHIELD 6.5 s\", \"banner Go\" or \"button Buy (disabled)\". After those come \"prompt TEXT\", \"summary TEXT\", \"line\", \"look\", \"tint\", \
         \"camera\", \"hide map\", and for a mode's own results \"results TITLE\" and \"row NAME CELLS\".",
        |cx: Cx, _: Tester, bike: BikeId| Ok(captions(&cx.rules().draw(bike))),
    );
    api.function(
        Read,
        "cues(bike)",
        "What `fx` and `hud` were asked for in the ticks since the last call, such as \"sound blast\", \"blast\" or \
         \"feed Hello\". With a bike, only what reaches its rider, since the last call for that bike.",
        |cx: Cx, _: Tester, bike: Option<BikeId>| with_run(cx, |run| run.take_cues(bike)),
    );
    api.function(
        Test,
        "next_race()",
        "Starts the race that `race.next` has asked for, with `series` and `storage` carried over, and all bikes on autopilot.",
        next_race,
    );
    checks(&mut api);
    api
}

fn checks(api: &mut Topic) {
    api.function(
        Read,
        "equal(got, want)",
        "Fails unless the two are equal. Tables are compared by content.",
        |cx: Cx, _: Tester, got: Value, want: Value| {
            let (a, b) = (cx.to_data("got", &got), cx.to_data("want", &want));
            match (got == want, a, b) {
                (true, ..) => Ok(()),
                (_, Ok(a), Ok(b)) if a == b => Ok(()),
                (_, a, b) => Err(format!("expected {}, got {}", show(&b?), show(&a?)).into()),
            }
        },
    );
    api.function(
        Read,
        "near(got, want, within)",
        "Fails unless two numbers or two vectors are at most `within` apart, by default 0.001.",
        |_: Cx, _: Tester, got: Data, want: Data, within: Option<Num<0>>| {
            let within = within.map_or(0.001, |within| within.0);
            let apart = match (&got, &want) {
                (Data::Number(a), Data::Number(b)) => (a - b).abs(),
                (Data::Vector(a), Data::Vector(b)) => f64::from(a.distance(*b)),
                _ => f64::NAN,
            };
            if apart <= within {
                Ok(())
            } else {
                Err(format!("expected {} within {within}, got {}", show(&want), show(&got)).into())
            }
        },
    );
    api.function(
        Read,
        "fails(body, text)",
        "Fails unless the function raises an error whose message contains `text`. It cannot let time pass, as `t:run` does.",
        |cx: Cx, _: Tester, body: Function, text: String| match body.call::<()>(()).map_err(|error| cx.vm.fault(&error))
        {
            Err(fault) if fault.message.contains(&text) => Ok(()),
            Err(fault) if fault.kind == FaultKind::Stuck => Err("time cannot pass inside it; call `t:run` before it".into()),
            Err(fault) => Err(format!("expected an error with {text:?}, got {:?}", fault.message).into()),
            Ok(()) => Err(format!("expected an error with {text:?}, and there was none").into()),
        },
    );
}

fn then(cx: Cx, step: Step) -> Checked<()> {
    with_run(cx, |run| run.next = Some(step))
}

fn control(cx: Cx, bike: BikeId, control: Control) -> Checked<()> {
    with_run(cx, |run| *run.control(bike) = control)
}

fn convert(cx: Cx, given: Input) -> Checked<pitlane_sim::Input> {
    let mut input = pitlane_sim::Input::default();
    given.apply(&mut input, cx.host.catalog()?)?;
    Ok(input)
}

fn bike(cx: Cx, _: Tester, options: Option<TestBike>) -> Checked<BikeId> {
    let options = options.map_or_else(|| TestBike::from_lua(cx, &Value::Table(cx.lua().create_table()?)), Ok)?;
    if cx.world().bikes.len() >= MAX_BIKES {
        return Err(format!("the world is at its limit of {MAX_BIKES} bikes").into());
    }
    let hovering = Vec3::Z * options.class.as_ref().unwrap_or(&cx.host.catalog()?.classes[0]).hover_height;
    let pose = Pose { position: options.position.unwrap_or(hovering), yaw: options.yaw.f32() };
    let team = options.team.map(|team| team.0);
    let bike = cx.world_mut().add_bike(Entrant { pose, is_player: options.is_player, team, class: options.class });
    control(cx, bike, Control::Manual(Default::default())).map(|()| bike)
}

fn start(cx: Cx, _: Tester, options: TestRace) -> Checked<()> {
    if cx.world().tick > 0 || !cx.world().bikes.is_empty() {
        return Err("this must come before `t:bike` and `t:run`".into());
    }
    cx.charge(START_COST);
    let catalog = cx.host.catalog()?.clone();
    let usual = options.mode.as_ref().and_then(|mode| mode.track.as_deref()).filter(|_| options.track.is_none());
    let usual = with_run(cx, |run| usual.filter(|_| !run.keeps_arena).inspect(|_| run.has_left_arena = true))?;
    let terrain = options
        .track
        .or(usual.map(Data::text))
        .map_or_else(|| Ok(arena()), |track| course(cx, &track).map(|course| Arc::new(Terrain::new(course))))?;
    let players = options.players.map(|players| players.0 as usize);
    let bikes = (options.bikes.0 as usize).max(players.unwrap_or(0));
    terrain.course.check_grid(bikes).map_err(|problem| problem.message)?;
    let settings = options.settings.unwrap_or_default();
    for (id, value) in &settings {
        let unknown = || unknown_id("setting", id, catalog.settings.iter().map(Def::id));
        catalog.settings.get(id).ok_or_else(unknown)?.check(value).map_err(|message| format!("`{id}`: {message}"))?;
    }
    let setup = Setup {
        mode: options.mode.unwrap_or_else(|| catalog.modes[0].clone()),
        seed: u64::from(options.seed),
        laps: options.laps.map_or(terrain.course.laps, |laps| laps.0),
        bikes,
        freeze: options.freeze,
        settings,
    };
    begin(cx, World::with_seats(catalog, terrain, setup, &Seat::party(players.unwrap_or(1))), false)?;
    let storage = options.storage.into_iter().flatten().map(|(key, value)| (Data::text(&key), value));
    Ok(cx.vm.state.unpack(cx.lua(), [Some(&Data::Table(storage.collect())), None])?)
}

fn next_race(cx: Cx, _: Tester) -> Checked<()> {
    cx.charge(START_COST);
    let old = cx.world().clone();
    let (sequel, leg) = old.race.sequel().zip(old.next_leg()).ok_or("no script has called `race.next`")?;
    let terrain = match &sequel.track {
        Some(name) => Arc::new(Terrain::new(course(cx, &Data::text(name))?)),
        None => old.terrain.clone(),
    };
    let mode = sequel.mode.as_ref().and_then(|id| old.catalog.modes.get(id)).unwrap_or(&old.race.mode).clone();
    let (laps, seed) = (sequel.laps.unwrap_or(terrain.course.laps), old.race.number().into());
    let setup = Setup { mode, seed, laps, bikes: old.grid_size(), freeze: false, settings: old.settings.clone() };
    let seats: Vec<Seat> = old.players().filter_map(|bike| bike.seat().cloned()).collect();
    begin(cx, World::in_series(old.catalog.clone(), terrain, setup, &seats, &leg), true)
}

fn begin(cx: Cx, world: World, is_sequel: bool) -> Checked<()> {
    for vm in cx.host.vms() {
        let kept = vm.capture(cx.host).filter(|_| is_sequel).unwrap_or_default();
        vm.replace_state(&StateCopy::default())?;
        let lasting = kept.lasting().each_ref().map(keeping::carried);
        vm.state.unpack(&vm.lua, lasting.each_ref().map(Some))?;
    }
    *cx.world_mut() = world;
    with_run(cx, |run| run.controls.clear())?;
    then(cx, Step::Start)
}

fn course(cx: Cx, track: &Data) -> Checked<Course> {
    let course = match track {
        Data::Text(name) => {
            let (name, mods) = (String::from_utf8_lossy(name), &cx.host.mods);
            let (own, all) = (&cx.vm.source, || mods.iter().map(|source| &**source));
            let is_known = !pitlane_mods::tracks_named(&name, None, all().flat_map(|it| it.track_ids())).is_empty();
            let named = || is_known.then(|| pitlane_mods::find_track(&name, Some(own.id()), all()));
            let found = own.track_file(&name).or_else(named);
            found.ok_or_else(|| unknown_id("track", &name, mods.iter().flat_map(|source| source.tracks())))?
        }
        table => {
            TrackFile::parse("track", json(table).to_string().as_bytes()).and_then(|file| Course::new("track", file))
        }
    };
    Ok(course.map_err(|problem| format!("{}: {}", problem.file, problem.message))?)
}

fn json(data: &Data) -> serde_json::Value {
    match data {
        Data::Nil | Data::Handle(_) => serde_json::Value::Null,
        Data::Bool(value) => (*value).into(),
        Data::Number(value) if value.fract() == 0.0 => (*value as i64).into(),
        Data::Number(value) => (*value).into(),
        Data::Text(text) => String::from_utf8_lossy(text).into(),
        Data::Vector(v) => v.to_array().into(),
        Data::Table(entries) if entries.iter().all(|(key, _)| matches!(key, Data::Number(_))) => {
            entries.iter().map(|(_, value)| json(value)).collect()
        }
        Data::Table(entries) => entries.iter().map(|(key, value)| (show(key).replace('"', ""), json(value))).collect(),
    }
}
