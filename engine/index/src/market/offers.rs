//! What the sources offer, and searching it.

use pitlane_files::{read_limited, write_atomically};

use super::home::Home;
use crate::format::{INDEX, Index, Listing, MAX_INDEX, picture_of};
use crate::web::{Limit, Source, Watcher};

const MAX_PICTURE: usize = 1 << 20;

struct Shelf {
    source: Source,
    index: Index,
    /// For each mod in order, in lower case: its id, its name, and its other words.
    words: Vec<[String; 3]>,
    /// Why it could not be asked. Its index is then the last that it gave.
    failure: Option<String>,
}

/// The indexes of all sources.
#[derive(Default)]
#[non_exhaustive]
pub struct Market(Vec<Shelf>);

/// A mod that a source has.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Offer<'a> {
    pub id: &'a str,
    pub source: &'a Source,
    pub listing: &'a Listing,
}

impl Shelf {
    fn new(source: &Source, index: Index) -> Self {
        let words = |(id, it): (&String, &Listing)| {
            let rest = [it.description.clone(), it.author.clone(), it.tags.join(" "), it.tracks.join(" ")];
            [id.clone(), it.name.to_lowercase(), rest.join("\n").to_lowercase()]
        };
        Self { source: source.clone(), words: index.mods.iter().map(words).collect(), index, failure: None }
    }

    fn fetch(source: &Source, watcher: Watcher) -> Result<(Self, Vec<u8>), String> {
        let bytes = source.read(INDEX, Limit::AtMost(MAX_INDEX), watcher)?;
        let index = Index::parse(&source.place(INDEX), &bytes).map_err(|problem| problem.to_string())?;
        Ok((Self::new(source, index), bytes))
    }

    fn offers(&self) -> impl Iterator<Item = Offer<'_>> {
        self.index.mods.iter().map(|(id, listing)| Offer { id, source: &self.source, listing })
    }
}

impl Home {
    /// Adds a source that has an index, and returns how many mods that has.
    pub fn add_source(&self, source: &Source, watcher: Watcher) -> Result<usize, String> {
        let (shelf, bytes) = Shelf::fetch(source, watcher)?;
        write_atomically(&self.copy_of(source), bytes).map_err(|problem| problem.to_string())?;
        self.note(|ledger| ledger.sources.extend((!ledger.sources.contains(source)).then(|| source.clone())))?;
        Ok(shelf.words.len())
    }

    /// The indexes as they were last seen. It contacts nothing.
    pub fn last_market(&self) -> Market {
        Market(self.sources().iter().map(|source| self.last_shelf(source)).collect())
    }

    fn last_shelf(&self, source: &Source) -> Shelf {
        let index = read_limited(&self.copy_of(source), MAX_INDEX).and_then(|bytes| Index::parse(INDEX, &bytes));
        Shelf::new(source, index.unwrap_or_default())
    }

    /// Asks all sources at once.
    pub fn market(&self, watcher: Watcher) -> Market {
        let ask = |source: &Source| match Shelf::fetch(source, watcher) {
            Ok((shelf, bytes)) => {
                // The copy only serves a day without a network.
                let _ = write_atomically(&self.copy_of(source), bytes);
                shelf
            }
            Err(failure) => Shelf { failure: Some(failure), ..self.last_shelf(source) },
        };
        let sources = self.sources();
        std::thread::scope(|scope| {
            let threads: Vec<_> = sources.iter().map(|source| scope.spawn(|| ask(source))).collect();
            Market(threads.into_iter().flat_map(|thread| thread.join()).collect())
        })
    }
}

impl Market {
    /// This, after an index that is none of the player's sources. One that cannot be read adds nothing.
    pub fn behind(mut self, source: &Source) -> Self {
        self.0.splice(..0, Shelf::fetch(source, &|_| true).map(|(shelf, _)| shelf));
        self
    }

    #[cfg(test)]
    pub(crate) fn of(source: &Source, index: Index) -> Self {
        Self(vec![Shelf::new(source, index)])
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().map(|shelf| &shelf.source)
    }

    /// The sources that could not be asked, each with why.
    pub fn failures(&self) -> impl Iterator<Item = (&Source, &str)> {
        self.0.iter().filter_map(|shelf| Some((&shelf.source, shelf.failure.as_deref()?)))
    }

    /// Those of one id, in the order that their sources were added.
    pub fn offers<'a>(&'a self, id: &str) -> Vec<Offer<'a>> {
        let offer = |shelf: &'a Shelf| {
            let (id, listing) = shelf.index.mods.get_key_value(id)?;
            Some(Offer { id, source: &shelf.source, listing })
        };
        self.0.iter().filter_map(offer).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|shelf| shelf.index.mods.keys())
    }

    /// The mods that have every word of the text, the best matches first.
    pub fn search(&self, text: &str) -> Vec<Offer<'_>> {
        let text = text.trim().to_lowercase();
        let rank = |[id, name, rest]: &[String; 3]| {
            let of_word = |word: &str| match () {
                () if id.starts_with(word) || name.starts_with(word) => Some(1),
                () if id.contains(word) || name.contains(word) => Some(2),
                () => rest.contains(word).then_some(4),
            };
            if *id == text || *name == text { Some(0) } else { text.split_whitespace().map(of_word).sum() }
        };
        let all = self.0.iter().flat_map(|shelf| shelf.offers().zip(&shelf.words));
        let mut found: Vec<(u32, &String, Offer)> =
            all.filter_map(|(offer, words)| Some((rank(words)?, &words[1], offer))).collect();
        found.sort_by_key(|(rank, name, _)| (*rank, *name));
        found.into_iter().map(|(.., offer)| offer).collect()
    }
}

impl Source {
    /// The JPEG of one of its mods.
    pub fn picture(&self, id: &str) -> Result<Vec<u8>, String> {
        self.read(&picture_of(id), Limit::AtMost(MAX_PICTURE), &|_| true)
    }
}
