//! Clients and servers that do not keep to the protocol.

use std::path::Path;
use std::sync::Arc;

use pitlane_script::{Mod, ModSet, Options};
use pitlane_sim::{Axis, Input, Seat, Terrain};
use pitlane_track::{Course, TrackFile};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::client::Autopilot;
use crate::protocol::*;
use crate::server::{Plan, Rules};

/// A race of two, of which the first has stopped so that a test can speak for it.
fn under_way() -> Lab {
    let files = [("mod.json", r#"{"id": "base"}"#), ("init.lua", include_str!("../protocol/proof.lua"))];
    let base = Mod::from_files(Path::new("base"), files.map(|(name, text)| (name.into(), text.into())).into()).unwrap();
    let terrain = Arc::new(Terrain::new(Course::new("t", TrackFile::starter()).unwrap()));
    let plan = Plan::new(ModSet::new(vec![base]), terrain, Options { bikes: Some(3), ..Options::default() });
    let mut lab = Lab::new(Server::new(Rules { quorum: Some(2), ..Rules::default() }, plan).unwrap(), 1);
    ["A", "B"].into_iter().for_each(|name| _ = lab.join(name, Conditions::default(), Box::new(Autopilot)));
    lab.run_until(5.0, |lab| lab.server.current().now() > 10).unwrap();
    lab.stations[0].is_running = false;
    lab
}

#[track_caller]
fn assert_second_is_unharmed(lab: &mut Lab) {
    lab.run_for(1.2);
    let client = &lab.stations[1].client;
    let (race, tick) = (client.race().unwrap(), lab.server.current().now());
    assert!(client.ending().is_none() && tick > 80 && race.confirmed().unwrap().now() + 3 >= tick);
    assert_eq!((race.stats().desyncs, race.stats().late_inputs), (0, 0));
}

fn hello(version: u32, proof: u64) -> Vec<u8> {
    let (build, password, name) = ("9.9".into(), String::new(), "C".into());
    encode(&Hello { version, build, proof, password, token: Digest::of(b"c"), name })
}

fn pulse(first: u64, riders: Vec<(u8, Steering)>) -> Packet {
    let inputs = Page::of(first, &vec![Frame { riders, changes: 9, hash: Some(1) }; 20], MAX_DATAGRAM).0;
    Packet::Datagram(encode(&Pulse { race: 1, sent: 0, ping: 0, confirmed: 0, is_lossy: false, inputs }))
}

fn farewell(lab: &mut Lab, to: PeerId) -> Option<String> {
    lab.server.take_packets().into_iter().find_map(|(peer, packet)| match packet {
        Packet::Reliable(bytes) if peer == to => match decode(&bytes)? {
            ToClient::Farewell { reason, .. } => Some(reason),
            _ => None,
        },
        _ => None,
    })
}

#[test]
fn another_protocol_or_another_build_is_refused_with_its_version() {
    let mut lab = under_way();
    for (peer, greeting) in [(7, hello(VERSION, 1)), (8, encode(&(VERSION + 1, "9.9", [0u8; 3])))] {
        lab.server.connect(peer, None, lab.now);
        lab.server.receive(peer, Packet::Reliable(greeting), lab.now);
        let reason = farewell(&mut lab, peer).unwrap();
        assert!(reason.contains("another version of Pitlane") && reason.contains("9.9"), "{reason}");
    }
}

#[test]
fn input_reaches_only_the_senders_own_bike() {
    let mut lab = under_way();
    let braking = Steering::of(Input { brake: Axis::new(1.0), ..Input::default() });
    lab.run_until(9.0, |lab| lab.server.current().world().race_time() > 1.0).unwrap();
    let next = lab.server.current().now() + 1;
    lab.server.receive(0, pulse(next, vec![(1, braking.clone()), (2, braking)]), lab.now);
    lab.run_for(0.2);
    let brakes: Vec<bool> =
        lab.server.current().world().bikes.iter().map(|bike| bike.input.brake.get() == 1.0).collect();
    assert_eq!(brakes, [true, false, false]);
}

#[test]
fn a_flood_ends_its_own_connection_and_reaches_nobody() {
    let floods = [
        (encode(&ToServer::Chat("spam".into())), "too many messages"),
        (encode(&ToServer::Frames { race: 1, first: 0, last: u64::MAX }), "too many messages"),
        (vec![2; MAX_MESSAGE + 1], "over the limit"),
    ];
    for (message, reason) in floods {
        let mut lab = under_way();
        (0..3000).for_each(|_| lab.server.receive(0, Packet::Reliable(message.clone()), lab.now));
        let to_other = lab
            .server
            .take_log()
            .iter()
            .filter(|it| matches!(it, crate::server::Happening::Said(it) if it.from.is_some()))
            .count();
        assert!(to_other <= 2 && farewell(&mut lab, 0).unwrap().contains(reason));
        assert_second_is_unharmed(&mut lab);
    }
}

#[test]
fn connections_that_say_nothing_are_bounded_and_dropped() {
    let mut lab = under_way();
    (10..1000).for_each(|peer| lab.server.connect(peer, None, lab.now));
    let closed =
        |lab: &mut Lab| lab.server.take_packets().iter().filter(|(_, it)| matches!(it, Packet::Close(_))).count();
    assert_eq!(closed(&mut lab), 990 - MAX_GUESTS);
    lab.server.advance(lab.now + 2 * GUEST_TIME);
    assert_eq!(closed(&mut lab), MAX_GUESTS);
}

#[test]
fn a_client_holds_a_server_to_the_limits() {
    let blob = |size| Blob { digest: Digest::of(&[size as u8, 1]), size };
    let listing = |name: &str, size| encode(&Listing { id: "m".into(), files: [(name.to_owned(), blob(size))].into() });
    let sent = |bytes: Vec<u8>| {
        let named = Blob::of(&bytes);
        vec![ToClient::Change(Change::Mods(vec![named])), ToClient::Chunk { digest: named.digest, offset: 0, bytes }]
    };
    let track = |size| ToClient::Change(Change::Track(TrackBlob { name: "t".into(), json: blob(size) }));
    let cases = [
        (vec![track(u32::MAX)], "the track is over the limit"),
        (
            vec![track(3), ToClient::Chunk { digest: blob(3).digest, offset: 0, bytes: vec![0; 3] }],
            "does not match its digest",
        ),
        (vec![track(3), ToClient::Chunk { digest: blob(3).digest, offset: 0, bytes: vec![0; 9] }], "wrong size"),
        (sent(listing("a.glb", u32::MAX)), "the mod `m`"),
        (sent(listing("../../a.lua", 1)), "the mod `m`"),
        ((0..=MAX_CHANGES).map(|_| ToClient::Change(Change::Seat { bike: 0, seat: None })).collect(), "changes"),
    ];
    for (messages, reason) in cases {
        let mut lab = under_way();
        let client = &mut lab.stations[1].client;
        messages.iter().for_each(|message| client.receive(Packet::Reliable(encode(message)), lab.now));
        assert!(client.ending().is_some_and(|it| it.reason.contains(reason)), "{reason}: {:?}", client.ending());
    }
}

/// One of each kind of message, as bytes to be spoiled.
fn samples(lab: &mut Lab) -> [Vec<Packet>; 2] {
    let steering = Steering::of(Input { fire: true, claim: Some(1), select: Some(1), actions: 5, ..Input::default() });
    let room = lab.stations[1].client.room().unwrap().clone();
    let (digest, tick) = (room.parcel.track.json.digest, lab.server.current().now());
    let choices = Choices { class: Some("a:b".into()), team: Some(1), ..Choices::default() };
    let up = [
        ToServer::Choose(choices),
        ToServer::Loaded(digest),
        ToServer::Chat("hi".into()),
        ToServer::Want { digest, offset: 1 },
        ToServer::Frames { race: 1, first: 1, last: 5 },
    ];
    let up = up.iter().map(encode).chain([hello(VERSION, proof())]).map(Packet::Reliable);
    let frames = |changes| {
        let frame = Frame { changes, riders: vec![(0, steering.clone()), (2, steering.clone())], hash: None };
        Page::of(tick - 2, &vec![frame; 12], MAX_DATAGRAM).0
    };
    let (options, seats) =
        (Options { bikes: Some(3), laps: Some(2), ..Options::default() }, vec![Seat::new("a".to_owned())]);
    let down = [
        ToClient::Race(Start { race: 1, parcel: room.parcel.clone(), options, seats: seats.clone(), baggage: None }),
        ToClient::Change(Change::Mods(room.parcel.mods.clone())),
        ToClient::Change(Change::Track(room.parcel.track.clone())),
        ToClient::Change(Change::Console { me: 1, mod_id: "base".into(), line: "me.id".into() }),
        ToClient::Change(Change::Seat { bike: 3, seat: seats.first().cloned() }),
        ToClient::Room(room),
        ToClient::Pings(vec![1, 2]),
        ToClient::Frames(frames(1)),
        ToClient::End(Standing { tick: tick + 5, changes: 1 }),
    ];
    let beat =
        Beat { number: 999, race: 1, era: 1, standing: None, echo: Some((1, 9.0, 1)), late: 0, frames: frames(0) };
    [
        up.chain([pulse(tick, vec![(0, steering.clone())])]).collect(),
        down.iter().map(|it| Packet::Reliable(encode(it))).chain([Packet::Datagram(encode(&beat))]).collect(),
    ]
}

/// Which sample, and what is put in place of which of its bytes.
type Spoiling = (prop::sample::Index, Vec<(prop::sample::Index, Vec<u8>)>);

fn spoilings() -> impl Strategy<Value = Vec<Spoiling>> {
    let huge = |length| [vec![0xff; length], vec![1]].concat();
    let bytes = prop_oneof![
        4 => any::<u8>().prop_map(|byte| vec![byte]),
        4 => (0..70u8).prop_map(|byte| vec![byte]),
        1 => prop::collection::vec(any::<u8>(), 0..9),
        1 => Just(huge(4)),
        1 => Just(huge(9)),
    ];
    prop::collection::vec(
        (any::<prop::sample::Index>(), prop::collection::vec((any::<prop::sample::Index>(), bytes), 0..3)),
        1..8,
    )
}

fn spoil(samples: &[Packet], (which, edits): &Spoiling) -> Packet {
    let mut packet = which.get(samples).clone();
    if let Packet::Reliable(bytes) | Packet::Datagram(bytes) = &mut packet {
        for (place, new) in edits {
            let place = place.index(bytes.len().max(1));
            bytes.splice(place..bytes.len().min(place + 1), new.iter().copied());
        }
    }
    packet
}

proptest! {
    // PROPTEST_CASES asks for more.
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes_are_read_or_refused(bytes in prop::collection::vec(prop_oneof![0..12u8, any::<u8>()], 0..300)) {
        let pages = [decode::<Pulse>(&bytes).map(|it| it.inputs), decode::<Beat>(&bytes).map(|it| it.frames), decode(&bytes)];
        for frames in pages.into_iter().flatten().filter_map(|page| page.frames()) {
            let again = Page::of(frames.first().map_or(0, |it| it.0), frames.iter().map(|it| &it.1), usize::MAX).0;
            prop_assert_eq!(again.frames(), Some(frames));
        }
        // What has been read is no larger than what it was read from.
        prop_assert!(decode::<ToServer>(&bytes).is_none_or(|it| encode(&it).len() <= bytes.len()));
        prop_assert!(decode::<ToClient>(&bytes).is_none_or(|it| encode(&it).len() <= bytes.len()));
    }

    #[test]
    fn spoiled_messages_harm_nobody_but_their_sender(spoilings in spoilings()) {
        let mut lab = under_way();
        let [samples, _] = samples(&mut lab);
        for (index, spoiling) in spoilings.iter().enumerate() {
            lab.server.connect(10 + index as PeerId, None, lab.now);
            [0, 10 + index as PeerId].into_iter().for_each(|peer| lab.server.receive(peer, spoil(&samples, spoiling), lab.now));
            lab.step();
        }
        assert_second_is_unharmed(&mut lab);
    }

    #[test]
    fn a_client_outlives_a_server_that_sends_spoiled_messages(spoilings in spoilings()) {
        let mut lab = under_way();
        let [_, samples] = samples(&mut lab);
        for spoiling in &spoilings {
            lab.stations[1].client.receive(spoil(&samples, spoiling), lab.now);
            lab.step();
        }
        lab.run_for(0.5);
        let client = &lab.stations[1].client;
        prop_assert!(client.ending().is_none_or(|it| !it.reason.is_empty() && it.reason.chars().count() <= 400));
        let predicted = client.race().and_then(|race| Some((race.confirmed()?.now(), race.prediction()?.eased().tick)));
        prop_assert!(predicted.is_none_or(|(confirmed, predicted)| predicted <= confirmed + 60));
    }
}
