//! `race`, and the two tables that say how it is set up: `settings` and `catalog`.

use pitlane_sim::{BikeId, Color, Def, Icon, Item, Setting};

use crate::bind::Access::{Always, Read, Write};
use crate::bind::record::declare as record;
use crate::bind::{Holder, Int, Topic};
use crate::lua::Cx;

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
    api.function(Write, "finish()", "Ends the whole race with the places as they stand.", |cx: Cx| {
        cx.world_mut().end_race();
        Ok(())
    });
    api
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
