//! Which track a name means. A track's id is "mod:name", and the mod may be left out.

use pitlane_files::{Problem, did_you_mean};
use pitlane_track::{Course, bare_name, owner_of};

use crate::paths::BASE;
use crate::source::Mod;

/// Those of `ids` that `name` may mean; it names a track only if there is just one. A bare name is that of the mod which
/// is `asking`, if that has it, and else base's. `asking` may also be the id of something that the mod defines.
pub fn tracks_named<S: AsRef<str>>(name: &str, asking: Option<&str>, ids: impl IntoIterator<Item = S>) -> Vec<String> {
    let fits = |id: &S| id.as_ref() == name || bare_name(id.as_ref()) == name;
    let mut found: Vec<String> = ids.into_iter().filter(fits).map(|id| id.as_ref().to_owned()).collect();
    found.sort();
    found.dedup();
    let owners = asking.map(owner_of).into_iter().chain([BASE]);
    let mut first_choices = [name.to_owned()].into_iter().chain(owners.map(|owner| format!("{owner}:{name}")));
    first_choices.find(|id| found.contains(id)).map_or(found, |id| vec![id])
}

/// Why a name that means several tracks cannot be raced.
pub fn several_tracks(ids: &[String]) -> String {
    format!("several tracks have this name; write one of {}", ids.join(", "))
}

/// The track that a script's name for it means among these mods. See `tracks_named`.
pub fn find_track<'a>(
    name: &str,
    asking: Option<&str>,
    mods: impl IntoIterator<Item = &'a Mod>,
) -> Result<Course, Problem> {
    let mods: Vec<&Mod> = mods.into_iter().collect();
    let ids = || mods.iter().flat_map(|source| source.track_ids());
    let unknown = || Problem::new(name, format!("no loaded mod has this track{}", did_you_mean(name, ids())));
    match &tracks_named(name, asking, ids())[..] {
        [] => Err(unknown()),
        [id] => mods.iter().find_map(|source| source.track_with_id(id)).ok_or_else(unknown)?,
        several => Err(Problem::new(name, several_tracks(several))),
    }
}

impl Mod {
    /// Its tracks as "mod:name".
    pub fn track_ids(&self) -> impl Iterator<Item = String> {
        self.tracks().map(|name| format!("{}:{name}", self.id()))
    }

    /// `None` when "mod:name" is not one of its own.
    pub fn track_with_id(&self, id: &str) -> Option<Result<Course, Problem>> {
        self.track(id.strip_prefix(self.id())?.strip_prefix(':')?)
    }
}

#[cfg(test)]
mod tests {
    use super::tracks_named;

    #[test]
    fn a_bare_name_is_the_askers_or_bases_or_the_only_one() {
        let ids = ["a:lagoon", "base:lagoon", "a:hill", "b:hill", "b:dale"];
        assert_eq!(tracks_named("lagoon", None, ids), ["base:lagoon"]);
        assert_eq!(tracks_named("lagoon", Some("a:rally"), ids), ["a:lagoon"]);
        assert_eq!(tracks_named("a:lagoon", Some("base"), ids), ["a:lagoon"]);
        assert_eq!(tracks_named("dale", Some("a"), ids), ["b:dale"]);
        assert_eq!(tracks_named("hill", None, ids), ["a:hill", "b:hill"]);
        assert!(tracks_named("a:dale", None, ids).is_empty());
    }
}
