//! `race`, and the two tables that say how it is set up: `settings` and `catalog`.

use pitlane_mods::{several_tracks, tracks_named};
use pitlane_sim::{BikeId, Color, Def, Driver, Icon, Item, MAX_BIKES, MAX_SERIES, Mode, Sequel, Setting, ticks};

use super::unknown::unknown_id;
use crate::bind::Access::{Always, Read, Write};
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Num, Topic};
use crate::lua::{Checked, Cx};

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("race", Holder::Table, "The course of the race, and what a game mode steers it with.");
    api.field("mode", "The id of the game mode.", |cx: Cx| Ok(cx.world().race.mode.clone()));
    api.field("phase", "Where the round stands.", |cx: Cx| Ok(cx.world().race.phase));
    api.field("round", "From 1.", |cx: Cx| Ok(cx.world().race.round));
    api.field("laps", "How many laps finish the race.", |cx: Cx| Ok(cx.world().race.laps));
    api.field("time", "Seconds since this round's freeze ended.", |cx: Cx| Ok(cx.world().race_time()));
    api.field("countdown", "Seconds left of a freeze or an intermission, and otherwise 0.", |cx: Cx| {
        Ok(cx.world().countdown())
    });
    api.function(Write, "set_laps(laps)", "Changes how many laps finish the race.", |cx: Cx, laps: Int<1, 999>| {
        cx.world_mut().race.laps = laps.0;
        Ok(())
    });
    let doc = "Makes the freeze or the intermission last this much longer from now. False at any other time.";
    api.function(Write, "set_countdown(seconds)", doc, |cx: Cx, seconds: Num<0, 600>| {
        Ok(cx.world_mut().set_countdown(ticks(seconds.0)))
    });
    let doc = "The seconds that this driver would take for a flying lap or a stage on the bike as it now is: alone, and with no \
               script, item or body. Nil in an arena, beyond three minutes, and once the race has had its first tick.";
    api.function(Write, "par(bike, driver)", doc, par);
    api.function(
        Write,
        "retire(bike)",
        "Takes a bike out for good, behind all that go on. False when it has finished or retired already.",
        |cx: Cx, bike: BikeId| Ok(cx.world_mut().retire(bike)),
    );
    api.function(
        Write,
        "end_round(winner)",
        "Ends the round, for a team or for none. After the intermission, bodies, drops, timers and timed effects are \
         gone, and the bikes are whole and back at their starts with what they hold. False unless a round is running.",
        |cx: Cx, winner: Option<Int<1, 64>>| Ok(cx.world_mut().end_round(winner.map(|team| team.0))),
    );
    api.function(
        Write,
        "finish(order)",
        "Ends the whole race with the places as they stand, or with the bikes of `order` first. Once it is over, this does nothing.",
        |cx: Cx, order: Option<Vec<BikeId>>| {
            cx.charge(100);
            cx.world_mut().end_race_in_order(&order.unwrap_or_default());
            Ok(())
        },
    );
    api.field("number", "Which race of its series this is, from 1.", |cx: Cx| Ok(cx.world().race.number()));
    let doc = "Has another race follow this one's results, with the same people on the same bikes, and `series` as it then is. A \
               later call takes its place.";
    api.function(Write, "next(options)", doc, next);
    api
}

fn par(cx: Cx, bike: BikeId, driver: Def<Driver>) -> Checked<Option<f64>> {
    const LONGEST: f64 = 180.0;
    if cx.world().tick > 1 {
        return Ok(None);
    }
    let lap = cx.world().rehearse_lap(bike, &driver, ticks(LONGEST));
    cx.charge(3 * ticks(lap.unwrap_or(LONGEST)) as usize);
    Ok(lap)
}

record! {
    /// The next race of a series.
    NextRace {
        /// The name of a loaded mod's track. By default the same, or the usual one of another mode.
        track: Option<String>,
        /// The id of its mode; by default the same.
        mode: Option<Def<Mode>>,
        /// By default as the players have chosen, or else the track's.
        laps: Option<Int<1, 999>>,
        /// The bikes that start in front, from the pole back.
        grid: Option<Vec<BikeId>>,
    }
}

fn next(cx: Cx, options: Option<NextRace>) -> Checked<()> {
    cx.charge(100);
    let NextRace { track, mode, laps, grid } =
        options.unwrap_or(NextRace { track: None, mode: None, laps: None, grid: None });
    let (mut sequel, mode) = (Sequel::default(), mode.filter(|mode| *mode != cx.world().race.mode));
    let named = track.map(|name| track_for(cx, name, cx.vm.source.id())).transpose()?.flatten();
    sequel.track = match mode.as_ref().and_then(|mode| Some((mode.track.clone()?, mode.id()))) {
        Some((usual, id)) if named.is_none() => track_for(cx, usual, id)?,
        _ => named,
    };
    (sequel.mode, sequel.laps) = (mode.map(|mode| mode.id().to_owned()), laps.map(|laps| laps.0));
    sequel.grid = grid.into_iter().flatten().take(MAX_BIKES).map(|bike| bike.0).collect();
    let is_set = cx.world_mut().race.set_sequel(sequel);
    if is_set { Ok(()) } else { Err(format!("the series is at its limit of {MAX_SERIES} races").into()) }
}

/// A name for a track that means the same to everybody as `name` does to the mod that is `asking`. `None` is the track that
/// is being raced, which may be a file that no mod has.
fn track_for(cx: Cx, name: String, asking: &str) -> Checked<Option<String>> {
    let mods = || cx.host.vms().map(|vm| &cx.host.mods[vm.index]);
    let meant = |asking| tracks_named(&name, asking, mods().flat_map(|source| source.track_ids()));
    match &meant(Some(asking))[..] {
        [id] if meant(None) == [id.clone()] => Ok(Some(name)),
        [id] => Ok(Some(id.clone())),
        _ if name == super::track::id(cx) => Ok(None),
        [] => Err(unknown_id("track", &name, mods().flat_map(|source| source.tracks())).into()),
        several => Err(format!("`{name}`: {}", several_tracks(several)).into()),
    }
}

pub(super) fn settings() -> Topic {
    let mut api = Topic::new("settings", Holder::Table, "The options that mods define with `define.setting`.");
    api.function(Read, "get(setting)", "The player's value, or else the default.", |cx: Cx, setting: Def<Setting>| {
        Ok(cx.world().setting(&setting).clone())
    });
    api
}

record! {
    /// What any mod can know about an item.
    ItemInfo {
        /// "mod:name".
        id: String,
        /// As the HUD shows it.
        name: String,
        /// Empty when it has none.
        description: String,
        /// From 1.
        slot: u32,
        /// How many a bike can carry.
        stack: u32,
        /// Whether it is used the moment it is gained, and takes no slot.
        instant: bool,
        /// Nil when it is not for sale.
        price: Option<f64>,
        /// Its icon, as `hud.icon` and `hud.button` take it.
        icon: Icon,
        /// Its colour.
        color: Color,
    }
}

pub(super) fn catalog() -> Topic {
    fn info(item: &Def<Item>) -> ItemInfo {
        let (id, name, look) = (item.id().to_owned(), item.name.clone(), item.look);
        ItemInfo {
            id,
            name,
            description: item.extras().description.clone(),
            slot: item.slot as u32 + 1,
            stack: item.stack,
            instant: item.instant,
            price: item.price,
            icon: look.icon,
            color: look.color,
        }
    }
    let mut api = Topic::new("catalog", Holder::Table, "What the loaded mods define.");
    api.function(Always, "has(id)", "Whether anything with this id has been defined.", |cx: Cx, id: String| {
        Ok(cx.rules().registry.borrow().params.contains_key(&id))
    });
    api.function(Read, "items()", "Every item, in load order.", |cx: Cx| {
        Ok(cx.host.catalog()?.items.iter().map(info).collect::<Vec<_>>())
    });
    api.function(Read, "item(item)", "One item.", |_: Cx, item: Def<Item>| Ok(info(&item)));
    api
}
