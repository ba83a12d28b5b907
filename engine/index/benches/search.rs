//! Reads and searches an index of 5,000 mods with five versions each, and plans an install from it.

use std::time::Instant;

use pitlane_index::{Home, Source, Wish};
use pitlane_mods::{Bundled, Library};
use serde_json::json;

const MODS: usize = 5000;
const WORDS: [&str; 11] =
    ["rocket", "ice", "turbo", "shield", "canyon", "magnet", "laser", "ghost", "arena", "storm", "drift"];

fn time<T>(what: &str, work: impl Fn() -> T) {
    let once = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        began.elapsed()
    };
    let mut times: Vec<_> = (0..15).map(once).collect();
    times.sort();
    println!("{what}: median {:.1?}, slowest {:.1?}", times[times.len() / 2], times[times.len() - 1]);
}

fn main() {
    let listing = |number: usize| {
        let words = |count| Vec::from_iter((1..=count).map(|at| WORDS[number / at % WORDS.len()])).join(" ");
        let depends = if number > 0 { json!({ format!("mod-{}", number / 2): "^1" }) } else { json!({}) };
        let release = |minor| json!({ "version": format!("1.{minor}.0"), "api": 1, "depends": depends, "size": 9000, "sha256": "0".repeat(64) });
        let versions = Vec::from_iter((0..5).map(release));
        (format!("mod-{number}"), json!({ "name": words(2), "description": words(20), "versions": versions }))
    };
    let folder = tempfile::tempdir().unwrap();
    let index = json!({ "version": 1, "mods": serde_json::Map::from_iter((0..MODS).map(listing)) });
    std::fs::write(folder.path().join("index.json"), format!("{index:#}")).unwrap();
    let home = Home::new(Bundled::Embedded(Vec::new()), Library(folder.path().join("data/mods")));
    home.add_source(&Source::parse(&folder.path().to_string_lossy()).unwrap(), &|_| true).unwrap();

    time("reading the index", || home.last_market());
    let (market, stock) = (home.last_market(), home.stock());
    for text in ["", "r", "rocket ice", "nothing"] {
        time(&format!("searching for {text:?}"), || market.search(text).len());
    }
    let wish = Wish::Install { mods: vec![Wish::parse_request("mod-4999").unwrap()], from: None };
    time("planning an install of 14 mods", || pitlane_index::plan(&stock, &market, &wish).unwrap());
}
