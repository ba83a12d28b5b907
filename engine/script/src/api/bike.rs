//! A bike's handle.

use glam::Vec3;
use pitlane_sim::{
    Action, Bike, BikeId, Class, Color, Def, Driver, Effect, Entity, Item, MAX_NAME, Pickup, Stat, seconds,
};

use super::look::LookChanges;
use super::records::{Figure, Hit, Input};
use crate::bind::Access::{Read, Write};
use crate::bind::handle;
use crate::bind::record::declare as record;
use crate::bind::{Arg, Holder, Int, Num, Ret, Seconds, Topic};
use crate::lua::{Cx, Fault, HandleKind};

/// For each mod.
const MAX_FIGURES: usize = 16;
const MAX_SPEED: f32 = 300.0;

type Count = Option<Int<1, 9999>>;

record! {
    /// A person's choices, which their bike has been given before `on.join`. Each is nil when it is left to the mods.
    Seat {
        /// A lone player has none.
        name: Option<String>,
        /// The id of a class.
        class: Option<Def<Class>>,
        /// It stays theirs where the bike has its team's.
        color: Option<Color>,
    }
}

pub(super) fn topic() -> Topic {
    let holder = Holder::Handle(HandleKind::Bike, "bike");
    let mut api = Topic::new(
        "Bike",
        holder,
        "A bike. It keeps its id through wrecks. One that has been removed is not `valid`, and reads as retired.",
    );
    super::identity::add_identity(&mut api);
    readings(&mut api);
    items(&mut api);
    effects(&mut api);
    movement(&mut api);
    standing(&mut api);
    api
}

fn read<T: Ret + 'static>(
    api: &mut Topic,
    name: &'static str,
    doc: &'static str,
    get: impl Fn(&Bike) -> T + Send + Sync + 'static,
) {
    api.field(name, doc, move |cx: Cx, id: BikeId| Ok(get(cx.world().bike(id))));
}

fn readings(api: &mut Topic) {
    read(api, "name", "What the HUD calls it.", |bike| bike.name.clone());
    read(api, "is_player", "Whether it is a player's, even on autopilot.", |bike| bike.is_player);
    read(api, "player_id", "A string that stays the same for the person who rides it; nil for a bot.", |bike| {
        bike.seat().map(|seat| seat.player_id.clone())
    });
    api.field("seat", "What the person who rides it has chosen; nil for a bot.", |cx: Cx, id: BikeId| {
        let world = cx.world();
        Ok(world.bike(id).seat().map(|seat| Seat {
            name: seat.name.clone(),
            class: seat.class.as_ref().and_then(|class| world.catalog.classes.get(class)).cloned(),
            color: seat.color,
        }))
    });
    read(api, "team", "From 1. In a mode without teams, each bike has its own.", |bike| bike.team);
    read(
        api,
        "color",
        "Its team's colour, or where no teams race each other the one that its rider chose.",
        Bike::color,
    );
    read(api, "class", "The id of its class.", |bike| bike.class.clone());
    read(api, "driver", "The id of the AI that drives it when no player does.", |bike| bike.driver.clone());
    read(api, "position", "Its centre.", |bike| bike.position);
    read(api, "velocity", "In m/s.", |bike| bike.velocity);
    read(api, "speed", "The length of its velocity.", |bike| bike.velocity.length());
    read(api, "forward", "The way that it points, of length 1.", Bike::forward);
    read(api, "right", "To its right, of length 1.", Bike::right);
    read(api, "up", "Away from the ground, of length 1.", |bike| bike.up);
    read(api, "eye", "The rider's eye.", Bike::eye);
    read(api, "yaw", "Its heading in radians: 0 faces +X, and more turns left.", |bike| bike.yaw);
    read(api, "spin", "The yaw rate that the rider does not control, in rad/s.", |bike| bike.spin);
    read(api, "grounded", "Whether it hovers over something, and is not in flight.", |bike| bike.grounded);
    read(api, "surface", "The id of the surface that it rides on; nil on plain road, and in the air.", |bike| {
        bike.surface().map(|surface| surface.id().to_owned())
    });
    read(api, "branch", "Which of the track's branches it is on, from 1; nil on the main road.", |bike| {
        bike.branch().map(|way| way as u32)
    });
    read(api, "throttle", "This tick's throttle, 0 to 1.", |bike| bike.input.throttle.get());
    read(api, "brake", "This tick's brake, 0 to 1.", |bike| bike.input.brake.get());
    read(api, "revs", "The throttle that its rider asks for, even in a freeze. A bot's is 0 there.", Bike::revs);
    read(api, "steer", "This tick's steering, -1 (left) to 1 (right).", |bike| bike.input.steer.get());
    api.field("input", "A copy of this tick's whole input.", |cx: Cx, id: BikeId| {
        let world = cx.world();
        Ok(Input::new(&world.bike(id).input, &world.catalog))
    });
    read(api, "lap_times", "The race's time at the end of each of its laps.", |bike| bike.lap_times.clone());
    read(api, "place", "From 1.", |bike| bike.place);
    read(
        api,
        "ranked",
        "Whether it has a place in the results. If not, its `place` is behind all that have.",
        Bike::is_ranked,
    );
    read(api, "lap", "The lap that it is on, from 1.", Bike::lap);
    read(api, "distance", "Metres along the road since the start line, over all laps.", |bike| bike.distance);
    read(api, "gates", "How many gates it has passed, in order and forwards. The start line is the first.", |bike| {
        bike.gates
    });
    read(api, "finished", "Whether it has finished.", |bike| bike.finish_time.is_some());
    read(api, "retired", "Whether it is out of the race for good.", |bike| bike.retired_at.is_some());
    read(api, "rescues", "How often it has been put back on the road.", |bike| bike.rescues);
    read(api, "hull", "At zero it is wrecked.", |bike| bike.hull);
    read(api, "max_hull", "Its class's hull.", |bike| bike.class.hull);
    read(api, "wrecked", "Whether it is a wreck, or retired: then it cannot be hit, touched or driven.", |bike| {
        !bike.is_active()
    });
    read(api, "wrecks", "How often it has been wrecked.", |bike| bike.wrecks);
    read(api, "damage_dealt", "The hull that it has taken from other bikes.", |bike| bike.damage_dealt);
    read(api, "score", "What ranks it in a mode without laps.", |bike| bike.score);
    api.field("state", "This mod's lasting data for this bike. Other mods have their own.", |cx: Cx, id: BikeId| {
        cx.state_of(Entity::Bike(id))
    });
    api.function(
        Read,
        "holds(action)",
        "Whether an action's button is down.",
        |cx: Cx, id: BikeId, action: Def<Action>| Ok(cx.world().bike(id).input.holds(action.index())),
    );
    api.function(
        Write,
        "ai_wait(seconds)",
        "Inside an item's or an action's `ai`: that hook is not asked about this bike for so long, up to 5 s, even if the item is \
         used and found again. Whenever it would have been asked, the answer is no.",
        |cx: Cx, id: BikeId, wait: Num<0, 5>| {
            let running = cx.host.calls.stack.borrow().last().cloned().filter(|hook| hook.label.ends_with(" ai"));
            let (hook, mut world) = (running.ok_or("this works only inside an `ai` hook")?, cx.world_mut());
            let until = world.tick + wait.ticks();
            world.bike_mut(id).wait(hook.number, until);
            Ok(())
        },
    );
}

fn items(api: &mut Topic) {
    fn item_in(bike: &Bike, slot: usize) -> Option<Def<Item>> {
        bike.slots[slot].as_ref().map(|stack| stack.item.clone())
    }
    read(api, "held", "The id of the item in slot 1.", |bike| item_in(bike, 0));
    read(api, "armed", "The id of the item that fire would use.", |bike| item_in(bike, bike.armed_slot()?));
    read(api, "incoming", "The pickups that are reserved for it or flying to it.", |bike| {
        bike.incoming().iter().copied().map(handle::PickupId).collect::<Vec<_>>()
    });
    api.function(
        Write,
        "vacuum(radius)",
        "Draws in every idle pickup within a radius whose mode flies, by the usual checks. Returns how many it will try.",
        |cx: Cx, id: BikeId, radius: Num<0, 10_000>| {
            let found = cx.world_mut().vacuum(id, radius.f32());
            let world = cx.world();
            let near: Vec<_> = world.pickups.near(world.bike(id).position, radius.f32()).map(Pickup::account).collect();
            cx.charge(20 + found + near.len() / 4);
            super::queries::allow_for(cx, near.into_iter());
            Ok(found as u32)
        },
    );
    api.function(Read, "slot(slot)", "The id of the item in a slot.", |cx: Cx, id: BikeId, slot: Int<1, 4>| {
        Ok(item_in(cx.world().bike(id), slot.0 as usize - 1))
    });
    api.function(Read, "count(item)", "How many of an item it holds.", |cx: Cx, id: BikeId, item: Def<Item>| {
        Ok(cx.world().bike(id).count(&item))
    });
    api.function(
        Read,
        "has_room(item)",
        "Whether it could gain the item without losing another.",
        |cx: Cx, id: BikeId, item: Def<Item>| Ok(cx.rules().sim().has_room(id, &item)),
    );
    api.function(
        Write,
        "give(item, count)",
        "Gives one or `count`, replacing any other item in that slot, and selects it. False when it gained none.",
        |cx: Cx, id: BikeId, item: Def<Item>, count: Count| {
            Ok(cx.rules().sim().give(id, &item, count.map_or(1, |n| n.0)))
        },
    );
    api.function(
        Write,
        "take(item, count)",
        "Takes away one or `count` of an item, by default the one in slot 1, and returns how many it took.",
        |cx: Cx, id: BikeId, item: Option<Def<Item>>, count: Count| {
            let item = item.or_else(|| item_in(cx.world().bike(id), 0));
            Ok(item.map_or(0, |item| cx.rules().sim().take(id, &item, count.map_or(1, |n| n.0))))
        },
    );
    api.function(
        Write,
        "select(slot)",
        "Selects a slot. False when it is empty.",
        |cx: Cx, id: BikeId, slot: Int<1, 4>| Ok(cx.world_mut().bike_mut(id).select(slot.0 as usize - 1)),
    );
}

fn effects(api: &mut Topic) {
    api.function(Read, "has(effect)", "Whether an effect is running.", |cx: Cx, id: BikeId, effect: Def<Effect>| {
        Ok(cx.world().bike(id).running(&effect).is_some())
    });
    api.function(
        Read,
        "remaining(effect)",
        "The seconds that an effect has left: 0 when it is not running, and `math.huge` when it has no end.",
        |cx: Cx, id: BikeId, effect: Def<Effect>| {
            let world = cx.world();
            let left = |until: u64| seconds(until.saturating_sub(world.tick));
            Ok(world.bike(id).running(&effect).map_or(0.0, |running| running.until.map_or(f64::INFINITY, left)))
        },
    );
    api.function(
        Read,
        "stat(stat)",
        "Its class's value times the multipliers of its effects and its surface: \"thrust\", \"top_speed\", \"grip\", \"turn\", \
         \"scale\", \"magnet\", \"tempo\", or the id of a mod's stat. The tempo, from 0.25 to 3, runs the bike's own clock faster: \
         it takes the same corners and jumps in that much less time.",
        |cx: Cx, id: BikeId, stat: Def<Stat>| Ok(cx.world().bike(id).stat(stat.id(), stat.default)),
    );
    api.function(
        Write,
        "apply(effect, seconds)",
        "Starts an effect, for its own duration or for `seconds`. False on a wreck.",
        |cx: Cx, id: BikeId, effect: Def<Effect>, seconds: Option<Seconds>| {
            Ok(cx.world_mut().apply(id, &effect, seconds.map(Num::ticks)))
        },
    );
    api.function(
        Write,
        "clear(effect)",
        "Ends an effect. False when it was not running.",
        |cx: Cx, id: BikeId, effect: Def<Effect>| Ok(cx.world_mut().bike_mut(id).clear(&effect)),
    );
    api.function(
        Write,
        "hit(hit)",
        "Damages it, through its effects. False when an effect refused the hit or the bike is a wreck.",
        |cx: Cx, id: BikeId, hit: Hit| Ok(cx.rules().sim().hit(id, hit.into())),
    );
    api.function(
        Write,
        "heal(amount)",
        "Restores hull up to the maximum, and returns how much.",
        |cx: Cx, id: BikeId, amount: Num<0>| Ok(cx.world_mut().bike_mut(id).heal(amount.0)),
    );
    api.function(Write, "revive()", "Brings a wreck back now. False when it is none.", |cx: Cx, id: BikeId| {
        Ok(cx.world_mut().revive(id))
    });
}

fn movement(api: &mut Topic) {
    api.function(
        Write,
        "set_velocity(velocity)",
        "Sets its velocity, up to 300 m/s.",
        |cx: Cx, id: BikeId, velocity: Vec3| {
            cx.world_mut().bike_mut(id).velocity = velocity.clamp_length_max(MAX_SPEED);
            Ok(())
        },
    );
    api.function(
        Write,
        "set_spin(rate)",
        "Spins it, in rad/s to the left. The spin dies out: 12 makes one full turn in about a second.",
        |cx: Cx, id: BikeId, rate: Num<-100, 100>| {
            cx.world_mut().bike_mut(id).spin = rate.f32();
            Ok(())
        },
    );
    api.function(
        Write,
        "teleport(position, yaw, distance)",
        "Moves it, keeping its velocity. Its distance changes by the shorter way round the road, unless `distance` says how far \
         it has then come over all laps. Laps that it is carried past count, and none is taken back.",
        |cx: Cx, id: BikeId, position: Vec3, yaw: Option<Num<-1000, 1000>>, distance: Option<f64>| {
            cx.charge(20);
            let mut world = cx.world_mut();
            let most = 1000.0 * f64::from(world.terrain.course.length());
            if most > 0.0 && distance.is_some_and(|distance| distance.abs() > most) {
                return Err("argument `distance`: it is over the limit of 1000 laps".into());
            }
            world.teleport(id, position, yaw.map(Num::f32));
            distance.into_iter().for_each(|distance| world.set_distance(id, distance));
            Ok(())
        },
    );
    api.function(
        Read,
        "route_to(target)",
        "The input that would take it towards a point, round walls, props and solid bodies, but for one that the point is in. For drivers in arenas.",
        |cx: Cx, id: BikeId, target: Vec3| {
            cx.charge(200);
            cx.rules().note_aim(id, target);
            let world = cx.world();
            Ok(Input::new(&world.route_to(world.bike(id), target), &world.catalog))
        },
    );
}

fn standing(api: &mut Topic) {
    fn set<T: Arg + 'static>(api: &mut Topic, signature: &'static str, doc: &'static str, set: fn(&mut Bike, T)) {
        api.function(Write, signature, doc, move |cx: Cx, id: BikeId, value: T| {
            set(cx.world_mut().bike_mut(id), value);
            Ok(())
        });
    }
    set(api, "set_name(name)", "Renames it, in up to 24 characters.", |bike, name: String| {
        bike.name = name.chars().take(MAX_NAME).collect()
    });
    set(api, "set_team(team)", "Moves it to a team.", |bike, team: Int<1, 64>| bike.team = team.0);
    set(api, "set_class(class)", "Changes its class, keeping its share of hull.", |bike, class: Def<Class>| {
        bike.set_class(class)
    });
    set(api, "set_driver(driver)", "Changes the AI that drives it.", |bike, driver: Def<Driver>| bike.driver = driver);
    api.function(
        Write,
        "set_look(changes)",
        "Changes how it looks, on top of earlier changes. Nil undoes them all.",
        |cx: Cx, id: BikeId, changes: Option<LookChanges>| {
            let now = cx.world().bike(id).look();
            let changes = changes.map(|changes| changes.to(cx, now));
            cx.world_mut().bike_mut(id).restyle(changes);
            Ok(())
        },
    );
    api.function(
        Write,
        "remove()",
        "Takes a bot out of the race, its results and `world.bikes`.",
        |cx: Cx, id: BikeId| {
            cx.charge(100);
            Ok(cx.world_mut().remove_bike(id)?)
        },
    );
    set(api, "set_score(score)", "Sets what ranks it in a mode without laps.", |bike, score: f64| bike.score = score);
    api.function(
        Write,
        "report(column, value)",
        "Sets a number or a string to show for it in a column of the results, and in `race --json`.",
        |cx: Cx, id: BikeId, column: String, value: Figure| {
            let mut world = cx.world_mut();
            if !world.claim_column(&column, MAX_FIGURES) {
                return Err(Fault::at_limit(format!(
                    "the mod is at its limit of {MAX_FIGURES} columns of the results"
                ))
                .into());
            }
            world.bike_mut(id).figures.insert(column, value.0);
            Ok(())
        },
    );
}
