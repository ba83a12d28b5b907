//! `mods source` and `mods search`.

use pitlane_index::{Market, Offer, Source};
use serde_json::json;

use super::Counter;
use crate::cli::args::SourceCommand;
use crate::common::terminal;
use crate::common::wording::count;

const NO_SOURCES: &str = "there are no sources; `pitlane mods source add URL` adds one";
/// In characters.
const LONGEST_DESCRIPTION: usize = 300;

impl Counter {
    pub(super) fn market(&self) -> Market {
        self.home.market(&|_| true)
    }

    pub(super) fn source(&self, command: Option<&SourceCommand>) -> Result<(), String> {
        let done = match command {
            Some(SourceCommand::Add { url }) => {
                let source = Source::parse(url)?;
                Some(format!("added {source}, with {}", count(self.home.add_source(&source, &|_| true)?, "mod")))
            }
            Some(SourceCommand::Remove { source }) => {
                let source = self.home.source(source)?;
                self.home.remove_source(&source)?;
                Some(format!("removed {source}; its mods stay installed"))
            }
            Some(SourceCommand::List) | None => None,
        };
        let all: Vec<String> = self.home.sources().iter().map(ToString::to_string).collect();
        let lines = done.or(all.is_empty().then(|| NO_SOURCES.into())).map_or(all.clone(), |line| vec![line]);
        self.answer(json!({ "sources": all }), lines);
        Ok(())
    }

    /// A source that cannot be asked is searched as it was last seen, and is an error.
    pub(super) fn search(&self, text: &str) -> Result<(), String> {
        let (market, stock) = (self.market(), self.home.stock());
        let (found, sources) = (market.search(text), market.sources().count());
        let installed = |offer: &Offer| stock.mods.get(offer.id).map(|owned| owned.release.version.to_string());
        let version = |offer: &Offer| offer.listing.latest().map(|release| release.version.to_string());
        let entry = |offer: &Offer| {
            let mut entry = json!(offer.listing);
            (entry["id"], entry["source"]) = (json!(offer.id), json!(offer.source));
            (entry["version"], entry["installed"]) = (json!(version(offer)), json!(installed(offer)));
            entry
        };
        let lines = |offer: &Offer| {
            let (listing, version) = (offer.listing, version(offer).unwrap_or("(withdrawn)".into()));
            let by = Some(&listing.author).filter(|it| !it.is_empty()).map(|author| format!(" by {author}"));
            let here = installed(offer).map(|version| format!(" [you have {version}]"));
            let at = (sources > 1).then(|| format!(" at {}", offer.source));
            let rest: String = [by, at, here].into_iter().flatten().collect();
            let about: String = listing.description.chars().take(LONGEST_DESCRIPTION).collect();
            [format!("{} {version}: {}{rest}", offer.id, listing.name)]
                .into_iter()
                .chain((!about.is_empty()).then(|| format!("    {about}")))
        };
        let json = if self.json { json!({ "mods": Vec::from_iter(found.iter().map(entry)) }) } else { json!(null) };
        self.answer(json, found.iter().flat_map(lines));
        if found.is_empty() {
            terminal::note(if sources == 0 { NO_SOURCES.to_owned() } else { format!("no mod matches `{text}`") });
        }
        let failures: Vec<_> =
            market.failures().map(|(_, why)| format!("{why}; its last index was searched")).collect();
        if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
    }
}
