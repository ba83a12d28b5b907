//! `on`: listeners for what happens in a race.

use std::collections::BTreeMap;

use pitlane_sim::{BikeId, Def, Departure, Item, Phase, PickupKind, PickupPhase, Refusal};

use super::definitions::Reference;
use super::records::Hit;
use crate::bind::handle::AnyPickup;
use crate::bind::hook::{Editable, declare as hook};
use crate::bind::record::declare as record;
use crate::bind::{Access, Holder, Num, Topic};
use crate::lua::{Checked, Condition, Cx, Hook, Location};

record! {
    /// A draw from a pool that is about to be made.
    Roll {
        /// The pool's id.
        pool: String,
        /// The bike that is collecting, or nil when a box rolls the item that it will show.
        bike: Option<BikeId>,
        /// The weight of each item, by id. Change, add or remove entries.
        odds: BTreeMap<String, Num<0>>,
    }
}

record! {
    /// A step in a pickup's life: spawned, idle, reserved, collecting, granted, despawned.
    PickupStep {
        /// It may have moved on, or gone, by the time that this is heard.
        pickup: AnyPickup,
        /// The id of its definition.
        kind: Def<PickupKind>,
        /// The phase that it entered.
        phase: PickupPhase,
        /// Its collector.
        bike: Option<BikeId>,
        /// Why it despawned.
        reason: Option<Departure>,
    }
}

record! {
    /// When a listener runs: all that is given must hold as it is called. At any other time it costs next to nothing, which matters most for `on.tick` and `on.draw`.
    Only {
        /// In races of the mode with this id.
        mode: Option<String>,
        /// While the race is in this phase.
        phase: Option<Phase>,
        /// While any bike has the effect with this id.
        effect: Option<String>,
        /// While any bike holds down the action with this id. A click, as by `t:press`, holds nothing.
        action: Option<String>,
        /// While there is a body of the kind with this id.
        body: Option<String>,
        /// While this key of the mod's `state` is neither nil nor false.
        state: Option<String>,
    }
}

impl Only {
    pub(super) fn restrict(self, cx: Cx, hook: &Hook) -> Checked<()> {
        let ids = [
            self.mode.clone().map(Reference::Mode),
            self.effect.clone().map(Reference::Effect),
            self.action.clone().map(Reference::Action),
            self.body.clone().map(Reference::Body),
        ];
        let ids = ids.into_iter().flatten();
        cx.rules().registry.borrow_mut().unchecked.extend(ids.map(|id| (id, Location::running(cx.lua()))));
        if let Some(path) = self.state.as_ref().filter(|key| key.contains('.')) {
            return Err(format!("key `state`: \"{path}\" is a path; give one key of `state` itself").into());
        }
        let key = self.state.map(|key| cx.lua().create_string(key)).transpose()?;
        hook.condition.get_or_init(|| Condition {
            mode: self.mode,
            phase: self.phase,
            effect: self.effect,
            action: self.action,
            body: self.body,
            key,
        });
        Ok(())
    }
}

macro_rules! events {
    ($($(#[doc = $doc:literal])+ $name:ident: $hook:ident($($param:ident: $type:ty),*);)*) => {
        $(hook!($hook($($param: $type),*));)*

        #[derive(Clone, Default)]
        pub(crate) struct Listeners {
            $(pub(crate) $name: Vec<$hook>,)*
        }

        /// `with_listeners` lends the listeners of the calling mod's host.
        pub(super) fn topic(with_listeners: fn(Cx, &dyn Fn(&mut Listeners))) -> Topic {
            let mut on = Topic::new(
                "on",
                Holder::Table,
                "Adds listeners, while the mod loads. Events queue, and are heard in order once the hook or the stage of \
                 the tick that caused them is over.",
            );
            $(on.function(Access::Load, concat!(stringify!($name), "(listener, only)"), concat!($($doc),+), move |cx: Cx, hook: $hook, only: Option<Only>| {
                only.into_iter().try_for_each(|only| only.restrict(cx, &hook.0))?;
                with_listeners(cx, &|listeners| listeners.$name.push(hook.clone()));
                Ok(())
            });)*
            on
        }
    };
}

events! {
    /// Once when the race is set up, or when this mod is added to a running one. Set up `state` here.
    start: OnStart();
    /// For each bike as it enters, after `on.start`. Set up `bike.state` here.
    join: OnJoin(bike: BikeId);
    /// When a person takes or leaves a bike; `bike.player_id` says which. For those who start the race, after `on.join`.
    seat: OnSeat(bike: BikeId);
    /// After each reload of scripts, with the state carried over.
    reload: OnReload();
    /// When a saved track has taken the place of the one that was being raced. Put anew what goes by its shape.
    track_reload: OnTrackReload();
    /// Near the end of every tick, the freeze included.
    tick: OnTick(dt: f64);
    /// When a round's freeze begins.
    round_start: OnRoundStart(round: u32);
    /// When the freeze ends.
    go: OnGo();
    /// When `race.end_round` has ended a round, with the team that it named.
    round_end: OnRoundEnd(winner: Option<u32>);
    /// When a bike has taken a pickup of that kind, and the item in it if any.
    collect: OnCollect(bike: BikeId, kind: Def<PickupKind>, item: Option<Def<Item>>);
    /// At each step in the life of any pickup.
    pickup: OnPickup(step: PickupStep);
    /// When a bike has reached or claimed a pickup, and may not have it. Lasting contact is heard twice a second.
    refuse: OnRefuse(bike: BikeId, pickup: AnyPickup, code: Refusal);
    /// When a hit has landed. A refused hit is not heard.
    hit: OnHit(bike: BikeId, hit: Hit);
    /// When `by` has driven into `bike`, closing at `speed` m/s.
    ram: OnRam(bike: BikeId, by: BikeId, speed: f32);
    /// In each tick in which a wall, a prop or a solid body turns a bike aside, by `speed` m/s.
    scrape: OnScrape(bike: BikeId, speed: f32);
    /// When a bike's hull has reached zero.
    wreck: OnWreck(bike: BikeId, by: Option<BikeId>);
    /// When a wreck has come back.
    revive: OnRevive(bike: BikeId);
    /// When a bike has been put back on the road.
    rescue: OnRescue(bike: BikeId);
    /// When a bike has completed that lap.
    lap: OnLap(bike: BikeId, lap: u32);
    /// When a bike has finished.
    finish: OnFinish(bike: BikeId);
    /// Once when the whole race is over, after the last `on.finish`. The places are final.
    race_end: OnRaceEnd();
    /// Before a draw from a pool, to change its odds. A box gives the item that it shows, unless the odds for its
    /// collector differ from those for nobody; then it draws again.
    roll: OnRoll(roll: Editable<Roll>);
    /// Each frame and for each view, to add to the HUD of the rider of `bike`. It may read anything and change nothing.
    draw: OnDraw(bike: BikeId);
    /// When a bike has used an item.
    r#use: OnUse(bike: BikeId, item: Def<Item>);
}
