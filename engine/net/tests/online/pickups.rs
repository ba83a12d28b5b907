//! Pickups over a network: a guess is shown at once, and only the server grants.

use pitlane_sim::{Cue, PickupPhase, Refusal};
use proptest::prelude::*;

use super::*;

const REACH: u64 = 240;

/// Two bikes at rest on a floor, and between them a drop that flies to the one that presses the button.
fn scene(dropped: &str, networks: [Conditions; 2], seed: u64, hands: [fn(&Game) -> Input; 2]) -> (Lab, [Seen; 2]) {
    let mods = with_script(&format!(
        "local gem = define.pickup('gem', {{
           mode = 'vacuum', flight = 0.5,
           on_collect = function(bike) print('granted', bike.id) end,
         }})
         local pull = define.action('pull', {{ on_press = function(bike) bike:vacuum(40) end }})
         on.go(function()
           local one, two = world.bikes[1], world.bikes[2]
           world.drop(gem, {{ position = (one.position + two.position) / 2, {dropped} }})
         end)"
    ));
    let file = pitlane_track::TrackFile::parse("floor", br#"{"arena": [30, 30]}"#).unwrap();
    let terrain = Arc::new(Terrain::new(pitlane_track::Course::new("floor", file).unwrap()));
    let mut lab = lab(Plan::new(mods, terrain, Options { seed: 1, bikes: Some(2), ..Options::default() }), 2, seed);
    let seen = [0, 1].map(|index| {
        let (rider, seen) = witness(move |game, _| hands[index](game));
        lab.join(["Ada", "Bo"][index], networks[index], rider);
        // So that the first has the first bike.
        lab.run_for(0.1);
        seen
    });
    run_to(&mut lab, REACH + 150);
    end_alike(&mut lab, 0..2);
    assert_eq!([0, 1].map(|station| race(&lab, station).bike()), [1, 2].map(|bike| Some(BikeId(bike))));
    assert!(lab.server.current().all_errors().is_empty(), "{:?}", lab.server.current().all_errors());
    (lab, seen)
}

/// Presses the button in that tick.
fn pull<const TICK: u64>(game: &Game) -> Input {
    let world = game.world();
    let pull = world.catalog.actions.iter().position(|action| action.id() == "m:pull").unwrap();
    Input { actions: u64::from(world.tick + 1 >= TICK && world.tick < TICK + 3) << pull, ..Input::default() }
}

fn idle(_: &Game) -> Input {
    Input::default()
}

/// The ticks at which somebody was shown something.
fn when(seen: &Seen, is_it: impl Fn(&Event) -> bool) -> Vec<u64> {
    seen.borrow().iter().filter(|(_, event)| is_it(event)).map(|(tick, _)| *tick).collect()
}

fn reserved_for(rider: u32) -> impl Fn(&Event) -> bool {
    move |event| matches!(event, Event::Pickup { phase: PickupPhase::Reserved, bike: Some(bike), .. } if bike.0 == rider)
}

fn collected_by(rider: u32) -> impl Fn(&Event) -> bool {
    move |event| matches!(event, Event::Collect { bike, .. } if bike.0 == rider)
}

fn feed(seen: &Seen) -> Vec<String> {
    let line = |(_, event): &(u64, Event)| match event {
        Event::Cue(Cue::Feed { text, .. }) => Some(text.clone()),
        _ => None,
    };
    seen.borrow().iter().filter_map(line).collect()
}

fn grants(lab: &mut Lab, station: usize) -> Vec<String> {
    printed(lab.stations[station].client.take_notices())
}

#[test]
fn a_drop_flies_at_once_everybody_sees_it_go_and_its_toast_waits_for_the_server() {
    let (mut lab, [own, other]) = scene("", [network(300, 0, 0.0), clean()], 1, [pull::<REACH>, idle]);
    let (flew, toast) = (when(&own, reserved_for(1)), when(&own, collected_by(1)));
    assert!(flew.len() == 1 && flew[0] <= REACH + 1, "{flew:?}");
    let granted = when(&other, collected_by(1));
    assert!(toast.len() == 1 && granted.len() == 1 && toast[0] >= granted[0] + 15, "{toast:?} {granted:?}");
    assert_eq!(when(&other, reserved_for(1)).len(), 1);
    assert_eq!([grants(&mut lab, 0), grants(&mut lab, 1)], [["granted\t1"]; 2]);
    assert!(feed(&own).is_empty());
}

#[test]
fn a_refusal_under_delay_gives_the_drop_to_the_winner_says_why_and_leaves_no_ghost() {
    let (mut lab, [loser, winner]) =
        scene("", [network(300, 0, 0.0), clean()], 1, [pull::<REACH>, pull::<{ REACH - 4 }>]);
    assert_eq!(when(&loser, reserved_for(1)).len(), 1, "it was shown to fly to the loser");
    assert_eq!(when(&loser, reserved_for(2)).len(), 1, "and then to the winner");
    assert_eq!((feed(&loser), feed(&winner)), (vec!["Bo got there first".to_owned()], vec![]));
    assert!(when(&loser, collected_by(1)).is_empty() && when(&loser, collected_by(2)).len() == 1);
    assert_eq!(grants(&mut lab, 0), ["granted\t2"]);
    assert_eq!(race(&lab, 0).prediction().unwrap().eased().pickups.iter().count(), 0);
}

#[test]
fn a_reach_that_never_arrives_snaps_back_and_says_so() {
    let (mut lab, _) = scene("", [clean(); 2], 1, [idle; 2]);
    let (rider, seen) = witness(|game, _| pull::<REACH>(game));
    lab.stations[0].rider = rider;
    lab.server.start(lab.now).unwrap();
    run_to(&mut lab, REACH - 12);
    lab.stations[0].up.cut_until = lab.now + Duration::from_millis(420);
    run_to(&mut lab, REACH + 120);
    assert_eq!((when(&seen, reserved_for(1)).len(), feed(&seen)), (1, vec!["Just out of reach".to_owned()]));
    let world = race(&lab, 0).prediction().unwrap().eased();
    let gem = world.pickups.iter().next().unwrap();
    assert_eq!((gem.phase, gem.position, gem.collector), (PickupPhase::Idle, gem.home, None));
    assert!(when(&seen, collected_by(1)).is_empty() && grants(&mut lab, 0).is_empty());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn two_riders_never_both_get_one_drop(seed: u64, delays: [u8; 2], loss in 0.0..0.1, lead in 0..3usize) {
        let second = [pull::<{ REACH - 2 }>, pull::<REACH>, pull::<{ REACH + 2 }>][lead];
        let networks = delays.map(|delay| network(u64::from(delay) * 2, 20, loss));
        let (mut lab, seen) = scene("", networks, seed, [pull::<REACH>, second]);
        let granted = grants(&mut lab, 0);
        prop_assert_eq!((granted.len(), &granted), (1, &grants(&mut lab, 1)));
        for seen in &seen {
            let toasts = [1, 2].map(|bike| when(seen, collected_by(bike)).len());
            prop_assert_eq!(toasts, if granted[0].ends_with('1') { [1, 0] } else { [0, 1] });
        }
    }
}

fn claim(game: &Game) -> Input {
    Input { claim: game.world().pickups.iter().next().map(|gem| gem.id), ..pull::<REACH>(game) }
}

#[test]
fn a_personal_drop_is_not_shown_to_another_or_taken_by_them() {
    let (mut lab, _) = scene("owner = two", [poor(); 2], 1, [claim, idle]);
    assert!(grants(&mut lab, 0).is_empty());
    let shown =
        |station| race(&lab, station).prediction().unwrap().seen_by(race(&lab, station).bike()).pickups.iter().count();
    assert_eq!([shown(0), shown(1)], [0, 1]);
}

#[test]
fn claims_past_twenty_a_second_are_rate_limited() {
    let (lab, _) = scene("owner = two", [poor(); 2], 1, [claim, idle]);
    let world = lab.server.current().world();
    let refusals = &world.pickups.ledger.kinds["m:gem"].refusals;
    let checked: u64 = refusals.iter().filter(|(code, _)| **code != Refusal::RateLimited).map(|(_, count)| count).sum();
    assert!(refusals[&Refusal::RateLimited] > 100 && (1..=20 * 5).contains(&checked), "{refusals:?}");
}
