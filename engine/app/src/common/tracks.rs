//! Finds a track by its file or its name, among the mods' tracks and the player's own.

use std::path::{Path, PathBuf};

use pitlane_files::{Problem, did_you_mean, write_atomically};
use pitlane_mods::{several_tracks, tracks_named};
use pitlane_script::{Library, Mod, Selection};
use pitlane_track::{Course, TrackFile};
use walkdir::{DirEntry, WalkDir};

/// Stands for the mod in the ids of the player's own tracks.
pub(crate) const OWN: &str = "my";
/// How many tracks a message lists.
const LISTED: usize = 40;
const MAX_DEPTH: usize = 4;

/// The player's tracks are beside their mods. The folder need not exist.
pub(crate) fn folder(selection: &Selection) -> Option<PathBuf> {
    Some(selection.library.as_ref()?.0.with_file_name("tracks"))
}

/// The id and the file of each of the player's tracks, in order.
pub(crate) fn own(selection: &Selection) -> Vec<(String, PathBuf)> {
    let Some(folder) = folder(selection) else { return Vec::new() };
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(&folder).follow_links(true).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
    let files = walk.into_iter().filter_entry(is_shown).flatten().filter(|entry| entry.file_type().is_file());
    let with_id = |path: PathBuf| {
        let name = path.strip_prefix(&folder).ok()?.with_extension("");
        let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
        Some((format!("{OWN}:{}", parts.join("/")), path))
    };
    files.map(DirEntry::into_path).filter(|path| is_json(path)).filter_map(with_id).collect()
}

pub(crate) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
}

/// The bundled mods and then the installed ones, whether they are on or not. One that cannot be read is left out.
pub(crate) fn every_mod(selection: &Selection) -> Vec<Mod> {
    let installed = selection.library.iter().flat_map(Library::read);
    selection.bundled.read().into_iter().chain(installed).flatten().collect()
}

pub(crate) fn open_file(path: &Path) -> Result<Course, Problem> {
    Course::new(&path.to_string_lossy(), TrackFile::open(path)?)
}

/// What the player means: a file, or else the name of one of their own tracks or of a mod's.
pub(crate) fn open<'a>(
    track: &Path,
    loaded: impl Iterator<Item = &'a Mod>,
    selection: &Selection,
) -> Result<Course, Problem> {
    if track.is_file() {
        return open_file(track);
    }
    let may_be_a_file = track.extension().is_some() || track.components().count() > 1;
    look_up(&track.to_string_lossy(), None, &own(selection), loaded, selection)
        .unwrap_or_else(|unknown| if may_be_a_file { open_file(track) } else { Err(unknown) })
}

/// What a script means, which is always a mod's track. See `tracks_named`.
pub(crate) fn of_a_mod<'a>(
    name: &str,
    asking: Option<&str>,
    loaded: impl Iterator<Item = &'a Mod>,
    selection: &Selection,
) -> Result<Course, Problem> {
    look_up(name, asking, &[], loaded, selection)?
}

/// It fails at once when no track has the name. Those of mods that are not loaded come last, but can be raced too.
fn look_up<'a>(
    name: &str,
    asking: Option<&str>,
    own: &[(String, PathBuf)],
    loaded: impl Iterator<Item = &'a Mod>,
    selection: &Selection,
) -> Result<Result<Course, Problem>, Problem> {
    let ids = |mods: &[&Mod]| -> Vec<String> {
        mods.iter().flat_map(|source| source.track_ids()).chain(own.iter().map(|(id, _)| id.clone())).collect()
    };
    let among = |mods: &[&Mod]| match &tracks_named(name, asking, ids(mods))[..] {
        [] => None,
        [id] => match own.iter().find(|(own, _)| own == id) {
            Some((_, path)) => Some(open_file(path)),
            None => mods.iter().rev().find_map(|source| source.track_with_id(id)),
        },
        several => Some(Err(Problem::new(name, several_tracks(several)))),
    };
    let loaded: Vec<&Mod> = loaded.collect();
    if let Some(found) = among(&loaded) {
        return Ok(found);
    }
    let spare = every_mod(selection);
    let all: Vec<&Mod> = spare.iter().chain(loaded).collect();
    among(&all).ok_or_else(|| unknown(name, &ids(&all)))
}

/// It lists each track by the shortest name that means it.
fn unknown(name: &str, ids: &[String]) -> Problem {
    let shortest = |id: &String| {
        let bare = id.split_once(':').map_or("", |(_, bare)| bare);
        if tracks_named(bare, None, ids) == [id.clone()] { bare.to_owned() } else { id.clone() }
    };
    let names: std::collections::BTreeSet<String> = ids.iter().map(shortest).collect();
    let hint = if name.contains(':') { did_you_mean(name, ids) } else { did_you_mean(name, &names) };
    let more = if names.len() > LISTED { format!(" and {} more", names.len() - LISTED) } else { String::new() };
    let list = Vec::from_iter(names.into_iter().take(LISTED)).join(", ");
    Problem::new(name, format!("no such file or track (the tracks are {list}{more}){hint}"))
}

/// Copies a track's file to the player's tracks, and returns its id there. It never takes the place of another.
pub(crate) fn install(path: &Path, selection: &Selection) -> Result<(String, Course), Problem> {
    let (shown, bytes) = (path.to_string_lossy(), TrackFile::read(path)?);
    let course = Course::new(&shown, TrackFile::parse(&shown, &bytes)?)?;
    // Every key of a track is optional, so any JSON object would pass for one.
    let TrackFile { road, arena, pickups, props, markers, .. } = &course.file;
    if road.is_empty() && arena.is_none() && pickups.is_empty() && props.is_empty() && markers.is_empty() {
        return Err(Problem::new(shown, "this is not a track: it has no `road` and no `arena`"));
    }
    let folder =
        folder(selection).ok_or_else(|| Problem::new(&shown, "this system has no data folder to keep it in"))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(['\\', ':'], "_");
    let stem = Some(stem.trim_start_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("track");
    let file = |name: &str| folder.join(format!("{name}.json"));
    let serves = |name: &String| {
        file(name).symlink_metadata().is_err() || TrackFile::read(&file(name)).is_ok_and(|there| there == bytes)
    };
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
    let name = names.find(serves).expect("there is no last number");
    write_atomically(&file(&name), &bytes)?;
    Ok((format!("{OWN}:{name}"), course))
}
