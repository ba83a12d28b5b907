//! Numbers and mods in the words that the terminal and the window share.

use pitlane_index::Owned;
use pitlane_script::ModInfo;

/// Such as "1:07.25".
pub(crate) fn clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Such as "1 lap" or "3 laps".
pub(crate) fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// To thousandths, for JSON output.
pub(crate) fn rounded(x: impl Into<f64>) -> f64 {
    (x.into() * 1000.0).round() / 1000.0
}

pub(crate) fn status(info: &ModInfo) -> &'static str {
    match (info.enabled, info.loaded) {
        (false, _) => "disabled",
        (true, true) => "on",
        (true, false) => "did not load",
    }
}

/// Where an installed mod came from, and whether it is pinned.
pub(crate) fn provenance(owned: &Owned) -> Option<String> {
    let origin = owned.origin.as_ref().map(|origin| format!("from {origin}"));
    let parts = Vec::from_iter(origin.into_iter().chain(owned.is_pinned.then(|| "pinned".to_owned())));
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// What a mod brings, as labelled lists.
pub(crate) fn details(info: &ModInfo) -> impl Iterator<Item = String> {
    let lists =
        [("needs", &info.depends), ("settings", &info.settings), ("tracks", &info.tracks), ("patches", &info.patches)];
    lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(label, list)| format!("{label}: {}", list.join(", ")))
}
