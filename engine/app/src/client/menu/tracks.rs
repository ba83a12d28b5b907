//! The tracks that the menu offers, and the page that lists them.

use std::cell::OnceCell;
use std::path::Path;

use pitlane_files::Problem;
use pitlane_mods::tracks_named;
use pitlane_script::Mod;
use pitlane_sim::{Def, Mode};
use pitlane_track::{Course, TrackFile, owner_of};

use super::{Act, Context, Offer, Row, turned};
use crate::common::wording::count;
use crate::common::{needs, tracks};

/// That of the next race, which decides what tracks suit.
pub(super) fn mode(cx: &Context) -> Def<Mode> {
    cx.game.scripts().mode(cx.launch.options.mode.as_deref()).unwrap_or_else(|_| cx.game.world().race.mode.clone())
}

pub(super) struct Entry {
    /// What a launch calls it.
    id: String,
    name: String,
    /// Whose it is, in a word or two.
    pub(super) origin: String,
    source: String,
    file: Result<TrackFile, Problem>,
    /// Its road is built only when it is looked at. With it is what it needs and lacks.
    built: OnceCell<Result<(Course, Option<String>), Problem>>,
    /// The offer of the mods that it needs and that are not installed.
    offer: OnceCell<Option<Offer>>,
}

impl Entry {
    fn new(id: String, origin: &str, source: &Path, file: Result<TrackFile, Problem>) -> Self {
        let name = match &file {
            Ok(file) => {
                file.name.clone().unwrap_or_else(|| source.file_stem().unwrap_or_default().display().to_string())
            }
            Err(_) => source.file_name().unwrap_or_default().display().to_string(),
        };
        Self {
            id,
            name,
            origin: origin.into(),
            source: source.display().to_string(),
            file,
            built: OnceCell::new(),
            offer: OnceCell::new(),
        }
    }

    fn all_of(source: &Mod) -> impl Iterator<Item = Self> {
        source.tracks().zip(source.track_ids()).map(|(name, id)| {
            let (file, manifest) = (format!("tracks/{name}.json"), source.manifest());
            let path = source.root().join(&file);
            let parsed = TrackFile::parse(&path.to_string_lossy(), source.file(&file).unwrap_or_default());
            Self::new(id, manifest.name.as_ref().unwrap_or(&manifest.id), &path, parsed)
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn built(&self, cx: &Context) -> &Result<(Course, Option<String>), Problem> {
        self.built.get_or_init(|| {
            let course = Course::new(&self.source, self.file.clone()?)?;
            let unmet = needs::unmet(&course, cx.game.scripts(), &cx.launch.selection);
            Ok((course, unmet))
        })
    }

    /// As far as is known.
    fn is_broken(&self) -> bool {
        self.file.is_err() || self.built.get().is_some_and(Result::is_err)
    }
}

/// The player's tracks, the mods' tracks, and one that the command line named. Read when first needed.
#[derive(Default)]
pub(super) struct Tracks(Option<Vec<Entry>>);

fn read(cx: &Context) -> Vec<Entry> {
    let (scripts, selection) = (cx.game.scripts(), &cx.launch.selection);
    let own = |(id, path): (String, std::path::PathBuf)| Entry::new(id, "Your track", &path, TrackFile::open(&path));
    let mut all: Vec<Entry> = tracks::own(selection).into_iter().map(own).collect();
    all.extend(scripts.mods().flat_map(Entry::all_of));
    // A mod that is on may be waiting for another, and its tracks then say so.
    if let Some(library) = selection.library.as_ref().filter(|_| selection.only.is_none()) {
        for source in tracks::every_mod(selection).iter().rev().filter(|source| library.is_enabled(source.id())) {
            let is_listed = all.iter().any(|entry| owner_of(&entry.id) == source.id());
            all.extend(Entry::all_of(source).filter(|_| !is_listed));
        }
    }
    all
}

/// The index of the track that the next race is on.
fn find_chosen(all: &mut Vec<Entry>, cx: &Context) -> Option<usize> {
    let mode = mode(cx);
    let (name, asking) = match &cx.launch.track {
        Some(track) => (track.to_string_lossy(), None),
        None => (mode.track.as_deref()?.into(), Some(mode.id())),
    };
    // A script never means one of the player's.
    let may_be_meant = |id: &&String| asking.is_none() || owner_of(id) != tracks::OWN;
    let ids = tracks_named(&name, asking, all.iter().map(|entry| &entry.id).filter(may_be_meant));
    let known = all.iter().position(|entry| ids == [entry.id.clone()] || entry.id == name || entry.source == name);
    known.or_else(|| {
        let track = cx.launch.track.as_ref()?;
        let file = tracks::open(track, cx.game.scripts().mods(), &cx.launch.selection).map(|course| course.file);
        all.push(Entry::new(name.into_owned(), "A file", track, file));
        Some(all.len() - 1)
    })
}

impl Tracks {
    /// Those that suit the mode, and the index of the chosen one. A mode that counts laps is offered no arenas.
    pub(super) fn on_offer(&mut self, cx: &Context) -> (Vec<&Entry>, usize) {
        let all = self.0.get_or_insert_with(|| read(cx));
        let (chosen, counts_laps) = (find_chosen(all, cx), mode(cx).laps);
        let is_arena = |entry: &Entry| entry.file.as_ref().is_ok_and(|file| file.road.is_empty());
        let suits = |(index, entry): &(usize, &Entry)| !(counts_laps && is_arena(entry)) || Some(*index) == chosen;
        let (indices, offered): (Vec<usize>, Vec<&Entry>) = all.iter().enumerate().filter(suits).unzip();
        (offered, indices.iter().position(|index| Some(*index) == chosen).unwrap_or(0))
    }

    /// The row that sets up the track.
    pub(super) fn row(&mut self, cx: &Context) -> Row {
        let (offered, index) = self.on_offer(cx);
        let broken: Vec<&str> = offered.iter().filter(|entry| entry.is_broken()).map(|entry| entry.name()).collect();
        let mut about = format!("Enter lists {}.", count(offered.len(), "track"));
        match broken[..] {
            [] => {}
            [name] => about += &format!(" {name} cannot be raced."),
            [name, ..] => about += &format!(" {name} and {} more cannot be raced.", broken.len() - 1),
        }
        Row::choice("Track", offered.get(index).map_or("", |entry| entry.name()), &about, Act::Track)
    }

    /// The row that fetches what the chosen track lacks, if it lacks anything.
    pub(super) fn fetch_row(&mut self, cx: &Context) -> Option<Row> {
        let (offered, index) = self.on_offer(cx);
        let (entry, selection) = (offered.get(index)?, &cx.launch.selection);
        let (course, _) = entry.built(cx).as_ref().ok().filter(|(_, unmet)| unmet.is_some())?;
        let offer =
            entry.offer.get_or_init(|| Offer::to_fetch(needs::not_installed(course, selection), "This track", None));
        Some(Row::button("Fetch its mods", "The track needs mods that are not installed.", Act::Offer(offer.clone()?)))
    }

    /// Those of the page that lists them.
    pub(super) fn rows(&mut self, cx: &Context) -> Vec<Row> {
        let row = |(index, entry): (usize, &&Entry)| {
            let origin = if entry.is_broken() { "Broken" } else { &entry.origin };
            Row::choice(&entry.name, origin, &format!("On the command line it is {}", entry.id), Act::TakeTrack(index))
        };
        self.on_offer(cx).0.iter().enumerate().map(row).collect()
    }

    /// Chooses the next one either way that can be raced.
    pub(super) fn step(&mut self, cx: &mut Context, step: i32) {
        let (offered, index) = self.on_offer(cx);
        let mut round = (1..=offered.len() as i32).map(|steps| offered[turned(index, step * steps, offered.len())]);
        if let Some(entry) = round.find(|entry| entry.built(cx).is_ok()) {
            cx.launch.track = Some(entry.id.clone().into());
        }
    }

    /// Chooses one by its place in the list.
    pub(super) fn take(&mut self, cx: &mut Context, index: usize) -> Result<(), String> {
        let Some(entry) = self.on_offer(cx).0.get(index).copied() else { return Ok(()) };
        entry.built(cx).as_ref().map_err(|_| format!("{} cannot be raced until it is mended.", entry.name))?;
        cx.launch.track = Some(entry.id.clone().into());
        Ok(())
    }
}
