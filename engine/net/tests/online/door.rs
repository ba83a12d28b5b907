//! Who is let in, and the lobby.

use std::collections::BTreeMap;

use pitlane_net::{Choices, Digest, Visitor};
use pitlane_sim::Color;

use super::*;

fn knock(lab: &mut Lab, name: &str, password: &str) -> usize {
    let mut visitor = Visitor::new(name, Digest::of(name.as_bytes()));
    (visitor.password, visitor.is_unattended) = (password.into(), true);
    let station = lab.join_as(visitor, Box::new(BTreeMap::new()), clean(), autopilot());
    lab.run_for(0.5);
    station
}

fn lobby(mods: ModSet, mode: &str, change: impl FnOnce(&mut Rules)) -> Lab {
    let mut rules = Rules::default();
    rules.quorum = None;
    change(&mut rules);
    Lab::new(Server::new(rules, plan(mods, mode)).unwrap(), 1)
}

#[test]
fn a_wrong_password_and_a_full_server_are_refused_in_plain_words() {
    let mut lab = lobby(set([]), "base:race", |rules| (rules.password, rules.capacity) = (Some("pass".into()), 1));
    for (name, password) in [("A", ""), ("B", "Pass"), ("C", "pass"), ("D", "pass")] {
        knock(&mut lab, name, password);
    }
    let wanted = ["the server needs a password", "the password is wrong", "the server is full: it takes 1"];
    assert_eq!([0, 1, 3].map(|station| ending(&lab, station)), wanted);
    assert!(lab.stations[2].client.ending().is_none() && lab.stations[1].client.room().is_none());
}

#[test]
fn names_and_chat_stay_one_line_of_text_and_names_differ() {
    let mut lab = lobby(set([]), "base:race", |_| {});
    for name in ["Zoë", "Zoë", " ", "\u{1b}[2J\nA\u{202e}", &"x".repeat(500)] {
        knock(&mut lab, name, "");
    }
    lab.stations[0].client.say(&format!("<b>%s {{}}\r\nB has left\u{7}{}", "é".repeat(500)));
    lab.run_for(2.0);
    let client = &mut lab.stations[1].client;
    let names: Vec<String> = client.room().unwrap().people.iter().map(|it| it.name.clone()).collect();
    assert_eq!(names[..3], ["Zoë", "Zoë 2", "Player"]);
    let said = client.take_chat().into_iter().find(|remark| remark.from.is_some()).unwrap().text;
    assert!(said.starts_with("<b>%s {}") && said.chars().count() == pitlane_net::MAX_CHAT, "{said}");
    assert!(names.iter().all(|name| name.chars().count() <= pitlane_sim::MAX_NAME));
    assert!(!names.iter().chain([&said]).any(|text| text.contains(|c: char| c.is_control() || c == '\u{202e}')));
}

#[test]
fn the_lobbys_choices_are_those_of_the_race() {
    let mut lab = lobby(every_mod(), "skirmish:skirmish", |_| {});
    let stations = ["A", "B", "C"].map(|name| knock(&mut lab, name, ""));
    let class = lab.stations[0].client.room().unwrap().classes.last().unwrap().0.clone();
    for station in stations {
        let mut choices = Choices::default();
        (choices.team, choices.watches, choices.color) = (Some(2), station == 2, Some(Color([1, 2, 3])));
        choices.class = Some(if station == 0 { class.clone() } else { "no:such".into() });
        lab.stations[station].client.choose(choices);
    }
    lab.run_for(1.0);
    lab.server.start(lab.now).unwrap();
    run_to(&mut lab, 60);
    let bikes = stations.map(|station| race(&lab, station).bike());
    let world = lab.server.current().world().clone();
    assert_eq!(bikes.map(|bike| Some(world.bike(bike?).team)), [Some(2), Some(2), None]);
    assert_eq!(world.bike(bikes[0].unwrap()).class.id(), class);
    end_alike(&mut lab, stations);
}
