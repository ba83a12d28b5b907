//! Carries a plan out, all or nothing. Every zip is fetched and checked before the mods folder is touched.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pitlane_files::{describe_size, lock};
use pitlane_mods::Mod;

use crate::format::{sha256, zip_of};
use crate::market::{Home, Market, Origin};
use crate::planning::{Change, Plan, Whence, Wish, plan};
use crate::web::{Limit, Progress, Watcher, fetch};

/// In bytes, for all zips of one plan.
const MAX_AT_ONCE: usize = 1 << 30;

/// A mod whose zip has been fetched and checked.
#[non_exhaustive]
pub struct Arrival {
    pub source: Mod,
    pub zip: Arc<[u8]>,
    pub change: Change,
}

/// A wish that is being carried out.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Errand<'a> {
    market: &'a Market,
    wish: &'a Wish,
    watcher: Watcher<'a>,
}

impl<'a> Errand<'a> {
    pub fn new(market: &'a Market, wish: &'a Wish, watcher: Watcher<'a>) -> Self {
        Self { market, wish, watcher }
    }

    /// What it would change. It fails when it may have needed a source that could not be asked.
    pub fn plan(self, home: &Home) -> Result<Plan, String> {
        let stock = home.stock();
        let planned = plan(&stock, self.market, self.wish);
        let origins: Vec<Option<&Origin>> = match self.wish {
            Wish::Update(ids) => {
                let named = stock.mods.iter().filter(|(id, _)| ids.is_empty() || ids.contains(id));
                named.map(|(_, owned)| owned.origin.as_ref()).collect()
            }
            Wish::Install { mods, .. } => mods.iter().map(|(id, _)| stock.mods.get(id)?.origin.as_ref()).collect(),
            _ => Vec::new(),
        };
        let fetched = planned.iter().flat_map(|plan| &plan.changes).filter(|change| change.is_download());
        let origins: Vec<&Origin> = origins.into_iter().chain(fetched.map(|it| it.origin.as_ref())).flatten().collect();
        let mut lines = Vec::new();
        for (source, failure) in self.market.failures() {
            let matters = planned.is_err() || origins.contains(&&Origin::Source(source.clone()));
            lines.extend(matters.then_some(failure));
        }
        lines.extend(planned.as_ref().err().map(String::as_str));
        if lines.is_empty() { planned } else { Err(lines.join("\n")) }
    }

    /// `vet` may refuse the new mods. Returns what has been changed.
    pub fn run(self, home: &Home, vet: impl FnOnce(&[Arrival]) -> Result<(), String>) -> Result<Plan, String> {
        let _turn = lock(&home.path("installing")).map_err(|problem| problem.to_string())?;
        let plan = self.plan(home)?;
        let arrivals = plan.fetch(self.watcher)?;
        vet(&arrivals)?;
        // Where a zip came from is noted first. That does no harm if it then never arrives.
        let origins: Vec<_> =
            plan.changes.iter().filter_map(|it| Some((it.sha256.clone(), it.origin.clone()?))).collect();
        if !origins.is_empty() {
            home.note(|ledger| ledger.origins.extend(origins))?;
        }
        if !(arrivals.is_empty() && plan.switches.is_empty()) {
            let zips: Vec<(&Mod, &[u8])> = arrivals.iter().map(|it| (&it.source, &*it.zip)).collect();
            home.library.swap(&zips, &plan.switches)?;
        }
        if !plan.pins.is_empty() {
            home.note(|ledger| {
                ledger.pinned.retain(|id| !plan.pins.contains_key(id));
                ledger.pinned.extend(plan.pins.iter().filter(|(_, is_pinned)| **is_pinned).map(|(id, _)| id.clone()));
                for source in &plan.sources {
                    ledger.sources.extend((!ledger.sources.contains(source)).then(|| source.clone()));
                }
            })?;
        }
        Ok(plan)
    }
}

impl Plan {
    /// In bytes.
    pub fn download_size(&self) -> usize {
        self.changes.iter().filter(|change| change.is_download()).map(|change| change.size).sum()
    }

    /// Gets its zips, and installs nothing.
    pub fn fetch(&self, watcher: Watcher) -> Result<Vec<Arrival>, String> {
        if self.changes.iter().map(|change| change.size).sum::<usize>() > MAX_AT_ONCE {
            return Err(format!("that is over the limit of {} at once; name fewer mods", describe_size(MAX_AT_ONCE)));
        }
        let (total, mut before, mut arrivals) = (self.download_size() as u64, 0, Vec::new());
        for change in &self.changes {
            let what = format!("{} {}", change.id, change.to);
            arrivals
                .push(change.fetch(&|own| watcher(Progress { what: what.clone(), done: before + own.done, total }))?);
            before += if change.is_download() { change.size as u64 } else { 0 };
        }
        Ok(arrivals)
    }
}

impl Change {
    fn fetch(&self, watcher: Watcher) -> Result<Arrival, String> {
        let (file, limit) = (zip_of(&self.id, &self.to), Limit::Exactly(self.size));
        let (name, zip): (PathBuf, Arc<[u8]>) = match (&self.whence, &self.origin) {
            (Whence::AtHand(name, zip), _) => (name.clone(), zip.clone()),
            (Whence::Kept(path), _) => (path.clone(), pitlane_mods::zip_of(path)?.into()),
            (_, Some(Origin::Source(source))) => {
                (source.place(&file).into(), source.read(&file, limit, watcher)?.into())
            }
            (_, Some(Origin::Url(url))) => (url.into(), fetch(url, limit, watcher)?.into()),
            (_, None) => return Err(format!("it is not known where `{}` comes from", self.id)),
        };
        let (shown, digest) = (name.display(), sha256(&zip));
        if zip.len() != self.size {
            return Err(format!("{shown}: the download was cut short, at {} of {} bytes", zip.len(), self.size));
        } else if digest != self.sha256 {
            return Err(format!("{shown}: its SHA-256 digest is {digest}, and not the promised {}", self.sha256));
        }
        let source = Mod::from_zip(Path::new(&name), &zip).map_err(|report| report.to_string())?;
        let (id, version) = (source.id(), &source.manifest().version);
        if (id, version) != (&self.id, &self.to) {
            return Err(format!("{shown}: it holds `{id}` {version}, and not `{}` {}", self.id, self.to));
        }
        Ok(Arrival { source, zip, change: self.clone() })
    }
}
