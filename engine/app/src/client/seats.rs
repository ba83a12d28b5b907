//! The people at this machine: whose bike is whose, and which keys or gamepad each plays with.

use pitlane_sim::{BikeId, Catalog, Input, World};

use super::input::{Controls, Device, Keymap, Signal, Source, helped};
use super::preferences::Preferences;
use super::spectator::Spectator;

/// As many as the screen can be split for.
pub(crate) const MAX_LOCAL: usize = 4;

/// What a seat is being played with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hands {
    /// Nothing yet: the bike stands until somebody presses a key or a button.
    Awaited,
    On(Device),
    /// The gamepad with this number, which has been unplugged. The autopilot rides meanwhile.
    Unplugged(usize),
}

/// A seat whose person is at this machine.
pub(crate) struct LocalSeat {
    pub(crate) bike: BikeId,
    pub(crate) hands: Hands,
    pub(crate) controls: Controls,
    /// It follows their bike, except while they look back at the race through another's eyes.
    pub(crate) spectator: Spectator,
}

impl LocalSeat {
    fn feed(&mut self, signal: Signal, is_driving: bool) {
        let nav = self.controls.feed(signal).filter(|_| is_driving);
        nav.into_iter().for_each(|nav| self.spectator.hud.cursor.step(nav));
    }

    /// A seat that is waiting shows the keys that it suggests.
    pub(crate) fn keys(&self, catalog: &Catalog, preferences: &Preferences) -> Keymap {
        let device = match (self.hands, self.bike) {
            (Hands::On(device), _) => device,
            (Hands::Awaited, BikeId(1)) => Device::LeftKeys,
            (Hands::Awaited, BikeId(2)) => Device::RightKeys,
            _ => Device::Pad(0),
        };
        self.controls.keymap(device, catalog, preferences)
    }
}

/// What has become of a seat's gamepad.
pub(crate) enum Plug {
    Out(BikeId),
    In(BikeId),
}

pub(crate) struct LocalSeats {
    /// By bike. It is never empty.
    pub(crate) all: Vec<LocalSeat>,
    /// The gamepad on which a lone player last pressed something, unless they have used the keyboard since.
    last_pad: Option<usize>,
}

impl LocalSeats {
    /// For the race's first few seats. Without any, the first bike is shown.
    pub(crate) fn new(world: &World) -> Self {
        let mut bikes: Vec<BikeId> = world.players().take(MAX_LOCAL).map(|bike| bike.id).collect();
        bikes.extend(bikes.is_empty().then_some(world.bikes[0].id));
        let hands = if bikes.len() == 1 { Hands::On(Device::All) } else { Hands::Awaited };
        let seat =
            |bike| LocalSeat { bike, hands, controls: Controls::default(), spectator: Spectator::new(world, bike) };
        Self { all: bikes.into_iter().map(seat).collect(), last_pad: None }
    }

    /// Moves to a new race, whose seats have these `devices`. Without them, the same people race again, and keys that are down
    /// stay down.
    pub(crate) fn move_to(&mut self, world: &World, devices: Option<Vec<Device>>) {
        let old = std::mem::replace(&mut self.all, Self::new(world).all);
        if let Some(devices) = devices.filter(|devices| devices.len() == self.all.len()) {
            self.all.iter_mut().zip(devices).for_each(|(seat, device)| seat.hands = Hands::On(device));
        } else if old.len() == self.all.len() {
            self.all
                .iter_mut()
                .zip(old)
                .for_each(|(seat, old)| (seat.hands, seat.controls) = (old.hands, old.controls));
        }
    }

    pub(crate) fn is_split(&self) -> bool {
        self.all.len() > 1
    }

    /// The view that is shown when there is only one.
    pub(crate) fn first(&mut self) -> &mut Spectator {
        &mut self.all[0].spectator
    }

    /// Passes a signal to the seat that it belongs to. While people are driving, and not in a menu or a review, a device
    /// that has no seat takes a free one at its first press.
    pub(crate) fn feed(
        &mut self,
        source: Source,
        signal: Signal,
        device: Option<Device>,
        is_driving: bool,
    ) -> Option<Plug> {
        if !self.is_split() {
            return self.feed_lone(source, signal, is_driving);
        } else if source == Source::Keyboard && signal.pressed().is_none() {
            self.all.iter_mut().for_each(|seat| _ = seat.controls.feed(signal));
            return None;
        }
        let device = device?;
        if let Some(seat) = self.all.iter_mut().find(|seat| seat.hands == Hands::On(device)) {
            seat.feed(signal, is_driving);
            let (Signal::Unplugged, Device::Pad(pad)) = (signal, device) else { return None };
            seat.hands = Hands::Unplugged(pad);
            return Some(Plug::Out(seat.bike));
        }
        let joins = is_driving && signal.pressed().is_some();
        let is_back = source != Source::Keyboard && (matches!(signal, Signal::Plugged) || signal.pressed().is_some());
        // Its own seat, then the one that its half of the keyboard suggests, then any.
        let claim = |(index, seat): &(usize, &mut LocalSeat)| match seat.hands {
            Hands::Unplugged(pad) if is_back && device == Device::Pad(pad) => Some(0),
            Hands::Awaited if joins && device == Device::RightKeys && *index == 1 => Some(1),
            Hands::Awaited if joins => Some(2),
            Hands::Unplugged(_) if is_back || joins => Some(3),
            _ => None,
        };
        let (_, seat) = self.all.iter_mut().enumerate().filter(|seat| claim(seat).is_some()).min_by_key(claim)?;
        let before = std::mem::replace(&mut seat.hands, Hands::On(device));
        seat.controls.feed(signal);
        (before != Hands::Awaited).then_some(Plug::In(seat.bike))
    }

    fn feed_lone(&mut self, source: Source, signal: Signal, is_driving: bool) -> Option<Plug> {
        let pad = if let Source::Pad(pad) = source { Some(pad) } else { None };
        let (seat, is_unplugged) = (&mut self.all[0], matches!(signal, Signal::Unplugged));
        if signal.pressed().is_some() {
            self.last_pad = pad;
        }
        let was_in_use = is_unplugged && self.last_pad.take_if(|last| Some(*last) == pad).is_some();
        if !is_unplugged || self.last_pad.is_none() {
            seat.feed(signal, is_driving);
        }
        was_in_use.then_some(Plug::Out(seat.bike))
    }

    /// The jolts since the last call, each for a gamepad or for whichever a lone player holds.
    pub(crate) fn take_jolts(&mut self) -> Vec<(Option<usize>, f32)> {
        let jolt = |seat: &mut LocalSeat| {
            let strength = std::mem::take(&mut seat.spectator.jolt);
            let pad = if let Hands::On(Device::Pad(pad)) = seat.hands { Some(pad) } else { None };
            seat.controls.is_on_pad.then_some((pad, strength))
        };
        self.all.iter_mut().filter_map(jolt).collect()
    }

    pub(crate) fn forget_presses(&mut self) {
        self.all.iter_mut().for_each(|seat| seat.controls.forget_presses());
    }

    /// The input for one tick, by bike.
    pub(crate) fn take_inputs(&mut self, world: &World, preferences: &Preferences) -> Vec<Option<Input>> {
        let (mut inputs, catalog) = (Vec::new(), &world.catalog);
        for seat in &mut self.all {
            let input = seat.controls.take(catalog, &seat.keys(catalog, preferences));
            let input = if seat.hands == Hands::Awaited { input } else { helped(input, world, seat.bike, preferences) };
            inputs.resize(seat.bike.index(), None);
            inputs.push((!matches!(seat.hands, Hands::Unplugged(_))).then_some(input));
        }
        inputs
    }
}
