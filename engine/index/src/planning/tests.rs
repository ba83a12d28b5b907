use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::format::{Index, Release};
use crate::market::{Origin, Owned};
use crate::web::Source;

const IDS: [&str; 4] = ["a", "b", "c", "d"];

/// For each mod and each of its versions: whether it is yanked, and its rules as a kind, another mod and a range.
type World = Vec<Vec<(bool, Vec<(usize, usize, usize)>)>>;

fn index(world: &World) -> Index {
    type Rules = Vec<(usize, usize, usize)>;
    let release = |(at, (yanked, rules)): (usize, &(bool, Rules))| {
        let mut release = json!({ "version": format!("{}.0.0", at + 1), "api": 1, "size": 1, "sha256": "0".repeat(64), "yanked": yanked });
        for (kind, other, range) in rules {
            let key = ["depends", "depends", "optional", "conflicts"][*kind];
            release[key][IDS[*other]] = json!(["*", "^1", "^2", ">=2", "<3"][*range]);
        }
        release
    };
    let listing = |versions: &Vec<_>| json!({ "versions": Vec::from_iter(versions.iter().enumerate().map(release)) });
    let mods: BTreeMap<_, _> = IDS.into_iter().zip(world.iter().map(listing)).collect();
    Index::parse("", json!({ "version": 1, "mods": mods }).to_string().as_bytes()).unwrap()
}

fn fits(chosen: &BTreeMap<&str, &Release>) -> bool {
    chosen.iter().all(|(own, release)| {
        let is_in = |id: &String, range: &pitlane_mods::Range| chosen.get(&**id).map(|it| range.allows(&it.version));
        release.depends.iter().all(|(id, range)| id == own || is_in(id, range) == Some(true))
            && release.optional.iter().all(|(id, range)| id == own || is_in(id, range) != Some(false))
            && release.conflicts.iter().all(|(id, range)| id == own || is_in(id, range) != Some(true))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
    #[test]
    fn a_plan_fits_and_is_found_whenever_trying_every_way_finds_one(
        world in prop::collection::vec(prop::collection::vec((prop::bool::weighted(0.15), prop::collection::vec((0..4usize, 0..4usize, 0..5usize), 0..3)), 1..4), 4),
        has_pin: bool,
    ) {
        let (all, source) = (index(&world), Source::parse("https://example.org").unwrap());
        let (mut stock, pinned) = (Stock::default(), all.mods["d"].versions.last().unwrap());
        let has_pin = has_pin && fits(&[("d", pinned)].into());
        if has_pin {
            let (release, origin) = (pinned.clone(), Some(Origin::Source(source.clone())));
            let owned = Owned { name: "d".into(), release, path: Some("d.zip".into()), origin, is_pinned: true, is_on: true, kept: Vec::new() };
            stock.mods.insert("d".into(), owned);
        }
        let mut ways = vec![BTreeMap::new()];
        for id in IDS {
            let mut options: Vec<_> = all.mods[id].versions.iter().filter(|it| !it.yanked).map(Some).collect();
            options.extend((id != "a").then_some(None));
            options = if id == "d" && has_pin { vec![Some(pinned)] } else { options };
            ways = ways.iter().flat_map(|way| options.iter().map(move |it| way.clone().into_iter().chain(it.map(|it| (id, it))).collect())).collect();
        }
        let best = ways.iter().filter(|way| fits(way)).map(|way| &way["a"].version).max();

        let wish = Wish::Install { mods: vec![Wish::parse_request("a").unwrap()], from: None };
        match plan(&stock, &Market::of(&source, index(&world)), &wish) {
            Ok(plan) => {
                let release = |it: &Change| all.mods[&it.id].versions.iter().find(|release| release.version == it.to).unwrap();
                let chosen: BTreeMap<_, _> = plan.changes.iter().map(|it| (&*it.id, release(it))).chain(has_pin.then_some(("d", pinned))).collect();
                prop_assert!(fits(&chosen) && plan.changes.iter().all(|it| !release(it).yanked && it.from.is_none()));
                prop_assert_eq!(Some(&chosen["a"].version), best);
            }
            Err(why) => prop_assert!(best.is_none() && (why.contains("yanked") || why.lines().count() >= 3), "{}", why),
        }
    }
}
