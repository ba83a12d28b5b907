//! The mods that a wish touches, and the versions that each may take, the best first.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use pitlane_files::did_you_mean;
use pitlane_mods::{API, Range};
use semver::Version;

use super::terms::{Given, Whence, Wish};
use crate::format::Release;
use crate::market::{Market, Offer, Origin, Owned, Stock};
use crate::web::Source;

/// One reason why a version is barred.
pub(super) const YANKED: &str = "has been yanked";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bond {
    Needs,
    WorksWith,
    ConflictsWith,
}

/// What one version asks of another mod.
pub(super) struct Rule {
    pub(super) bond: Bond,
    pub(super) id: String,
    pub(super) range: Range,
}

impl Rule {
    /// `None` is for that mod being absent.
    pub(super) fn allows(&self, version: Option<&Version>) -> bool {
        match version {
            Some(version) => self.range.allows(version) != (self.bond == Bond::ConflictsWith),
            None => self.bond != Bond::Needs,
        }
    }
}

pub(super) struct Candidate {
    pub(super) release: Release,
    pub(super) rules: Vec<Rule>,
    pub(super) origin: Option<Origin>,
    /// `None` for the one that is there.
    pub(super) whence: Option<Whence>,
}

#[derive(Default)]
pub(super) struct Package {
    pub(super) id: String,
    pub(super) candidates: Vec<Candidate>,
    /// The versions of its source that it may not take, each with why.
    pub(super) barred: Vec<(Version, &'static str)>,
    /// Why it has to be there, if it has.
    pub(super) reason: Option<String>,
    /// Whether the wish names it.
    pub(super) is_wanted: bool,
}

pub(super) struct Choices {
    /// Those that are wanted come first, and a mod before those that only it needs.
    pub(super) packages: Vec<Package>,
    pub(super) places: BTreeMap<String, usize>,
    /// Such as "`zap` cannot be installed".
    pub(super) refusal: String,
    pub(super) notes: Vec<String>,
}

struct Gathering<'a> {
    stock: &'a Stock,
    market: &'a Market,
    wish: &'a Wish,
    wanted: Vec<String>,
    notes: Vec<String>,
}

impl Choices {
    pub(super) fn gather(stock: &Stock, market: &Market, wish: &Wish) -> Result<Self, String> {
        let (wanted, verb): (Vec<String>, _) = match wish {
            Wish::Install { mods, .. } => (mods.iter().map(|(id, _)| id.clone()).collect(), "installed"),
            Wish::Zips(zips) | Wish::BareZips(zips) => (zips.iter().map(|it| it.id.clone()).collect(), "installed"),
            Wish::Update(ids) if ids.is_empty() => (updatable(stock), "updated"),
            Wish::Update(ids) => (ids.clone(), "updated"),
            Wish::Rollback(id) => (vec![id.clone()], "rolled back"),
            Wish::Set(_) => (Vec::new(), "used"),
        };
        let names: Vec<String> = wanted.iter().map(|id| format!("`{id}`")).collect();
        let refusal = format!("{} cannot be {verb}", names.join(", "));
        let mut gathering = Gathering { stock, market, wish, wanted: wanted.clone(), notes: Vec::new() };
        let (mut packages, mut places) = (Vec::new(), BTreeMap::new());
        // What the wanted mods need may go back a version for them. The other installed ones may not.
        for (roots, may_fall) in [(wanted, true), (stock.mods.keys().cloned().collect(), false)] {
            let mut waiting: VecDeque<(String, Option<Source>)> = roots.into_iter().map(|id| (id, None)).collect();
            while let Some((id, askers)) = waiting.pop_front() {
                if let Entry::Vacant(place) = places.entry(id.clone()) {
                    let package = gathering.package(&id, askers.as_ref(), may_fall)?;
                    for Candidate { rules, origin, .. } in &package.candidates {
                        let source = if let Some(Origin::Source(source)) = origin { Some(source) } else { None };
                        let needs = rules.iter().filter(|rule| rule.bond == Bond::Needs);
                        waiting.extend(needs.map(|rule| (rule.id.clone(), source.cloned())));
                    }
                    place.insert(packages.len());
                    packages.push(package);
                }
            }
        }
        Ok(Self { packages, places, refusal, notes: gathering.notes })
    }
}

/// The mods that came from an index, with those first that no other needs.
fn updatable(stock: &Stock) -> Vec<String> {
    let listed = stock.mods.iter().filter(|(_, owned)| matches!(owned.origin, Some(Origin::Source(_))));
    let mut ids: Vec<String> = listed.map(|(id, _)| id.clone()).collect();
    ids.sort_by_key(|id| stock.mods.values().any(|owned| owned.release.depends.contains_key(id)));
    ids
}

impl<'a> Gathering<'a> {
    /// `askers` is the source of the mod that first needs it.
    fn package(&mut self, id: &str, askers: Option<&Source>, may_fall: bool) -> Result<Package, String> {
        let (owned, is_wanted) = (self.stock.mods.get(id), self.wanted.iter().any(|it| it == id));
        let mut package =
            Package { id: id.to_owned(), is_wanted, reason: owned.map(|it| presence(id, it)), ..Package::default() };
        match self.wish {
            Wish::Zips(zips) | Wish::BareZips(zips) if is_wanted => {
                let given = zips.iter().filter(|it| it.id == id).max_by_key(|it| &it.release.version);
                let candidate =
                    |it: &Given| self.candidate(id, &it.release, it.origin.clone(), Some(it.whence.clone()));
                package.candidates.extend(given.map(candidate));
                package.reason = given.map(|it| format!("you asked for `{id}` {}", it.release.version));
            }
            Wish::Rollback(_) if is_wanted => {
                let earlier = self
                    .earlier(id, owned)
                    .into_iter()
                    .min_by_key(|it| owned.is_some_and(|owned| it.release.version > owned.release.version));
                let earlier =
                    earlier.ok_or_else(|| format!("no earlier version of `{id}` is kept{}", self.hint(id)))?;
                package.reason = Some(format!("`{id}` was {} before", earlier.release.version));
                package.candidates.push(earlier);
            }
            _ => {
                let offer = self.offer(id, owned, askers, is_wanted)?;
                self.fill(&mut package, owned, offer, may_fall);
            }
        }
        if let Wish::Install { mods, .. } = self.wish {
            mods.iter().filter(|(it, _)| it == id).try_for_each(|(_, range)| narrow(&mut package, owned, range))?;
        }
        Ok(package)
    }

    /// The listing that a mod's versions come from. One that is installed stays with its source.
    fn offer(
        &mut self,
        id: &str,
        owned: Option<&Owned>,
        askers: Option<&Source>,
        is_wanted: bool,
    ) -> Result<Option<Offer<'a>>, String> {
        let (offers, is_install) = (self.market.offers(id), matches!(self.wish, Wish::Install { .. }));
        let at = |source: &Source| offers.iter().find(|offer| offer.source == source).copied();
        let from = if let Wish::Install { from, .. } = self.wish { from.as_ref().filter(|_| is_wanted) } else { None };
        let excuse = match (owned, from) {
            (Some(Owned { path: None, .. }), _) => format!("`{id}` comes with the game, and no index can replace it"),
            (_, Some(from)) => return at(from).map(Some).ok_or_else(|| format!("{from} has no mod `{id}`")),
            (Some(Owned { origin: Some(Origin::Source(source)), .. }), _) => match at(source) {
                Some(offer) => return Ok(Some(offer)),
                None if self.market.sources().any(|it| it == source) => format!("{source} no longer has `{id}`"),
                None => format!("`{id}` came from {source}, which is no longer a source"),
            },
            (Some(Owned { origin: Some(url), .. }), _) => format!("`{id}` came from {url}, and not from an index"),
            (Some(_), _) => format!("`{id}` was installed from a file, and not from an index"),
            (None, _) if is_wanted && !is_install => return Err(format!("`{id}` is not installed{}", self.hint(id))),
            (None, _) if is_wanted && offers.is_empty() => return Err(self.unknown(id)),
            (None, _) => {
                let offer = askers.and_then(at).or(offers.first().copied());
                let several = offer.filter(|_| is_wanted && offers.len() > 1);
                self.notes
                    .extend(several.map(|it| format!("several sources have `{id}`; this is that of {}", it.source)));
                return Ok(offer);
            }
        };
        match offers.first().filter(|_| owned.is_some_and(|owned| owned.path.is_some())) {
            Some(other) if is_wanted && is_install => {
                return Err(format!("{excuse}; to take that of {0}, remove it first or add --from {0}", other.source));
            }
            _ => self.notes.extend(is_wanted.then_some(excuse)),
        }
        Ok(None)
    }

    fn fill(&mut self, package: &mut Package, owned: Option<&Owned>, offer: Option<Offer>, may_fall: bool) {
        let (id, now) = (package.id.clone(), owned.map(|owned| &owned.release));
        let is_free = owned.is_none_or(|owned| !owned.is_pinned);
        let is_update = matches!(self.wish, Wish::Update(_));
        let origin = offer.map(|offer| Origin::Source(offer.source.clone()));
        let is_moving = origin.is_some() && owned.is_some_and(|owned| owned.origin != origin) && is_free;
        let mut here = owned.filter(|_| !is_moving).map(|it| self.candidate(&id, &it.release, it.origin.clone(), None));
        for release in offer.iter().flat_map(|offer| &offer.listing.versions) {
            let version = release.version.clone();
            let is_older = now.is_some_and(|now| version < now.version);
            match () {
                () if here.as_ref().is_some_and(|here| here.release.version == version) => {
                    let is_news = release.yanked && package.is_wanted;
                    self.notes.extend(is_news.then(|| format!("`{id}` {version} has been yanked by its author")));
                }
                () if release.yanked => package.barred.push((version, YANKED)),
                () if release.api > API => package.barred.push((version, "needs a newer Pitlane")),
                () if !is_free => package.barred.push((version, "is kept out by the pin")),
                () if is_older && (is_update || !may_fall) => package.barred.push((version, "would be a step back")),
                () => package.candidates.push(self.candidate(&id, release, origin.clone(), Some(Whence::Origin))),
            }
        }
        // A pre-release is for those who have one, or can use no other.
        let takes_betas = now.is_some_and(|now| !now.version.pre.is_empty());
        package.candidates.extend(here.take_if(|_| package.is_wanted));
        package.candidates.sort_by(|a, b| b.release.version.cmp(&a.release.version));
        package.candidates.sort_by_key(|it| !takes_betas && !it.release.version.pre.is_empty());
        let kept =
            if is_free && matches!(self.wish, Wish::Rollback(_)) { self.earlier(&id, owned) } else { Vec::new() };
        package.candidates.splice(..0, here.into_iter().chain(kept));
    }

    /// The zips that an installed mod has replaced, the latest first.
    fn earlier(&self, id: &str, owned: Option<&Owned>) -> Vec<Candidate> {
        let all = owned.into_iter().flat_map(|it| it.earlier().filter(|(old, _)| old.sha256 != it.release.sha256));
        let candidate = |(release, path): (Release, &std::path::PathBuf)| {
            let origin = self.stock.origins.get(&release.sha256).cloned();
            self.candidate(id, &release, origin, Some(Whence::Kept(path.clone())))
        };
        all.map(candidate).collect()
    }

    fn candidate(&self, id: &str, release: &Release, origin: Option<Origin>, whence: Option<Whence>) -> Candidate {
        let is_off = |id: &str| self.stock.mods.get(id).is_some_and(|owned| !owned.is_on);
        let bonds = [
            (Bond::Needs, &release.depends),
            (Bond::WorksWith, &release.optional),
            (Bond::ConflictsWith, &release.conflicts),
        ];
        let all = bonds.into_iter().flat_map(|(bond, ranges)| {
            ranges.iter().map(move |(id, range)| Rule { bond, id: id.clone(), range: range.clone() })
        });
        let is_asked_for = matches!(self.wish, Wish::Install { .. }) && self.wanted.iter().any(|it| it == id);
        let counts = |rule: &Rule| {
            let holds = rule.allows(self.stock.mods.get(&rule.id).map(|owned| &owned.release.version));
            // A mod that is broken already does not stand in the way of all others.
            (whence.is_some() || is_asked_for || holds)
                && (rule.bond == Bond::Needs || !(is_off(id) || is_off(&rule.id)))
                && rule.id != id
                && !matches!(self.wish, Wish::BareZips(_))
        };
        let rules = all.filter(counts).collect();
        Candidate { release: release.clone(), rules, origin, whence }
    }

    fn hint(&self, id: &str) -> String {
        if self.stock.mods.contains_key(id) { String::new() } else { did_you_mean(id, self.stock.mods.keys()) }
    }

    fn unknown(&self, id: &str) -> String {
        match self.market.sources().next() {
            Some(_) => format!("no source has a mod `{id}`{}", did_you_mean(id, self.market.ids())),
            None => format!(
                "`{id}`: no such folder or zip, and there is no source to look in; `pitlane mods source add URL` adds one"
            ),
        }
    }
}

fn presence(id: &str, owned: &Owned) -> String {
    let version = &owned.release.version;
    match (&owned.path, &owned.origin) {
        (None, _) => format!("`{id}` {version} comes with the game"),
        _ if owned.is_pinned => format!("`{id}` is pinned at {version}"),
        (_, Some(Origin::Source(_))) => format!("`{id}` {version} is installed"),
        _ => format!("`{id}` {version} is installed from a file"),
    }
}

/// Leaves the versions that were asked for.
fn narrow(package: &mut Package, owned: Option<&Owned>, range: &Range) -> Result<(), String> {
    let (id, others) = (&package.id, package.versions());
    let asked = if *range == Range::ANY { format!("`{id}`") } else { format!("`{id}` {range}") };
    package.candidates.retain(|it| range.allows(&it.release.version));
    package.barred.retain(|(version, _)| range.allows(version));
    if package.candidates.is_empty() {
        return Err(match (package.barred.first(), owned) {
            (_, Some(owned)) if owned.is_pinned => {
                format!("{}; `pitlane mods unpin {id}` frees it", presence(id, owned))
            }
            (Some((version, why)), _) => format!("{asked} cannot be installed: {version} {why}"),
            (None, _) => format!("there is no {asked}; the versions to be had are {others}"),
        });
    }
    package.reason = Some(format!("you asked for {asked}"));
    Ok(())
}

impl Package {
    /// Those that it may take, in words.
    pub(super) fn versions(&self) -> String {
        list(self.candidates.iter().map(|it| &it.release.version))
    }
}

/// Such as "1.0.0, 1.1.0", or for many "1.0.0 to 1.9.0".
pub(super) fn list<'a>(versions: impl Iterator<Item = &'a Version>) -> String {
    let versions: std::collections::BTreeSet<&Version> = versions.collect();
    match &Vec::from_iter(versions.iter().map(ToString::to_string))[..] {
        [] => "none".to_owned(),
        [first, _, _, .., last] => format!("{first} to {last}"),
        few => few.join(", "),
    }
}
