//! Several people in one race.

use pitlane_script::{Patience, Widget};
use pitlane_sim::{BikeId, Color, Phase};

use super::determinism::everything;
use super::*;

#[test]
fn seats_start_last_with_what_they_chose_and_no_bot_has_their_colours() {
    let mut seats = Seat::party(3);
    (seats[0].class, seats[0].color) = (Some("guns:drone".into()), Some(Color::of_team(5)));
    seats[2].class = Some("gone:class".into());
    let (game, _) = start_seated(&everything(), "race", 1, &seats);
    let world = game.world();
    let players: Vec<_> = world.players().map(|bike| (&*bike.name, bike.class.id(), bike.place)).collect();
    assert_eq!(players, [("Player 1", "guns:drone", 8), ("Player 2", "base:stock", 7), ("Player 3", "base:stock", 6)]);
    let colors: std::collections::BTreeSet<_> = world.bikes.iter().map(|bike| bike.color().0).collect();
    assert_eq!((world.bikes[0].color(), colors.len()), (Color::of_team(5), 8));

    let (game, _) = start_seated(&everything(), "skirmish", 1, &seats);
    assert!(game.world().bikes.iter().all(|bike| bike.color() == Color::of_team(bike.team)));
}

#[test]
fn the_rubber_band_follows_the_foremost_person() {
    let throttle_of_bot = |players: usize| {
        let (mut game, _) = start_seated(&set([]), "race", 1, &Seat::party(players));
        run(&mut game, 200);
        let carry = "for _, id in { 2, 8 } do for _ = 1, 4 do local bike = world.bikes[id]
            local at = track.at(bike.distance + track.length / 4)
            bike:teleport(at.position + at.right * (id - 5) + vec(0, 0, 1.2)) end end";
        game.console("base", carry).unwrap();
        run(&mut game, 1);
        game.world().bike(BikeId(8)).input.throttle.get()
    };
    // The bot is a lap ahead of the first bike, and only the grid's length ahead of the second.
    let [unchased, far_ahead, just_ahead] = [0, 1, 2].map(throttle_of_bot);
    assert_eq!((unchased, far_ahead, just_ahead > 0.95), (0.96, 0.883, true));
}

#[test]
fn every_bundled_mode_is_played_to_its_end_by_four_and_each_gets_a_hud() {
    let mods = ModSet::new(pitlane_script::Bundled::Checkout(root()).read().into_iter().flatten().collect());
    for mode in ["race", "skirmish", "vault"] {
        let (mut game, _) = start_seated(&mods, mode, 2, &Seat::party(4));
        while game.world().race.phase != Phase::Over {
            assert!(game.world().tick < 40_000, "{mode}");
            run(&mut game, 30);
            (1..=4).for_each(|bike| _ = game.draw(BikeId(bike)));
        }
        assert!(game.all_errors().is_empty(), "{:#?}", game.all_errors());
    }
}

#[test]
fn a_mod_that_joins_a_running_race_hears_of_its_seats_and_the_limit_holds() {
    let (mut game, _) = start_seated(&set([]), "race", 1, &Seat::party(2));
    game.reload(&set([script("m", "on.seat(function(bike) print(bike.player_id) end)")]), Patience::Settled);
    assert_eq!(printed(&game), ["player-1", "player-2"]);
    assert_eq!(game.seat(BikeId(9), None).unwrap_err(), "there is no bike 9");
    assert_eq!(game.seat(BikeId(5), Seat::party(2).pop()).unwrap_err(), "that person rides bike 2 already");

    let (terrain, options) = (game.world().terrain.clone(), Options::default());
    let start = |seats| Game::with_seats(Scripts::load(&set([])), terrain.clone(), &options, &Seat::party(seats));
    assert_eq!(start(16).unwrap().world().bikes.len(), 16);
    assert_eq!(start(17).err().unwrap().to_string(), "17 players are over the limit of 16");
}

#[test]
fn each_view_has_its_own_copy_of_what_a_hud_keeps() {
    let init = "local frames, ui = 0, { flash = 0 }
        on.tick(function() ui.flash = 9 end)
        on.draw(function(bike) frames += bike.id ui.flash -= bike.id hud.text({ text = `{frames} {ui.flash}` }) end)";
    let (mut game, _) = start_seated(&set([script("m", init)]), "race", 1, &Seat::party(2));
    let text = |widget| if let Widget::Text { text, .. } = widget { Some(text) } else { None };
    let frame = |game: &Game| [1, 2].map(|bike| game.draw(BikeId(bike)).into_iter().find_map(text).unwrap());
    run(&mut game, 1);
    assert_eq!([frame(&game), frame(&game)], [["1 8", "2 7"], ["2 7", "4 5"]]);
    run(&mut game, 1);
    assert_eq!(frame(&game), ["3 8", "6 7"]);
}
