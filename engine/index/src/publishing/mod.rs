//! Adds a mod to an index, and writes its site. index.json is written last, so a reader never meets a version without its zip.

mod readme;
mod site;

use std::path::{Path, PathBuf};

use pitlane_files::{FileKind, Occupant, decode, describe_size, lock, read_limited, write_atomically};
use pitlane_mods::{MAX_PACKED, Mod, unpack};
use semver::Version;

use crate::format::{INDEX, Index, Listing, MAX_INDEX, Release, folder_of, picture_of, zip_of};

const PAGE: FileKind = FileKind::new("a page that `publish` has made", |old| {
    if decode(old).contains(site::MARK) { Occupant::Ours } else { Occupant::Foreign }
});

/// What an index says of a mod that only running it can tell.
#[derive(Default)]
#[non_exhaustive]
pub struct Brochure {
    pub patches: Vec<String>,
    /// A JPEG.
    pub picture: Vec<u8>,
}

/// A version that is in an index.
#[non_exhaustive]
pub struct Published {
    pub id: String,
    pub release: Release,
    /// False when those very files were there already.
    pub is_new: bool,
    pub page: PathBuf,
    /// The mods that it needs and that the index lacks.
    pub lacking: Vec<String>,
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), String> {
    write_atomically(path, bytes).map_err(|problem| problem.to_string())
}

/// Reads an index, and keeps others from changing it until the second result is dropped.
fn open(folder: &Path) -> Result<(Index, std::fs::File), String> {
    if folder.join("index.html").exists() && !folder.join(INDEX).exists() && folder.join("mods").is_dir() {
        let lost = "it is missing, though mods have been published here; put it back, or start a new folder";
        return Err(format!("{}: {lost}", folder.join(INDEX).display()));
    }
    let read = || {
        PAGE.vet(&folder.join("index.html"))?;
        let (turn, file) = (lock(&folder.join(INDEX))?, folder.join(INDEX));
        let index = file.exists().then(|| Index::parse(&file.display().to_string(), &read_limited(&file, MAX_INDEX)?));
        Ok::<_, pitlane_files::Problem>((index.transpose()?.unwrap_or_default(), turn))
    };
    read().map_err(|problem| problem.to_string())
}

/// A version that is there already stays as it is, and other files under its number are refused.
pub fn publish(folder: &Path, zip: &[u8], brochure: Brochure) -> Result<Published, String> {
    let source = Mod::from_zip(folder, zip).map_err(|report| report.to_string())?;
    let (id, version, (mut index, _turn)) = (source.id(), &source.manifest().version, open(folder)?);
    let lacking = source.manifest().depends.keys().filter(|id| !index.mods.contains_key(*id)).cloned().collect();
    let listing = index.mods.entry(id.to_owned()).or_default();
    let is_same = |it: &&Release| {
        it.version.cmp_precedence(version).is_eq() || it.version.to_string().eq_ignore_ascii_case(&version.to_string())
    };
    let known = listing.versions.iter().find(is_same).cloned();
    let (is_new, release) = (known.is_none(), known.unwrap_or_else(|| Release::of(source.manifest(), zip)));
    let file = folder.join(zip_of(id, &release.version));
    if is_new {
        listing.versions.push(release.clone());
        listing.versions.sort_by(|a, b| b.version.cmp(&a.version));
    }
    if release.sha256 == crate::format::sha256(zip) {
        write(&file, zip)?;
    } else if read_limited(&file, MAX_PACKED).and_then(|old| unpack(&file, &old)) != unpack(&file, zip) {
        return Err(format!(
            "`{id}` {} is in {} already, with other files, and a published version never changes; raise `version` in mod.json",
            release.version,
            folder.display()
        ));
    }
    if shown(listing).is_some_and(|shown| shown.version == release.version) {
        listing.describe(source.manifest());
        (listing.patches, listing.tracks) = (brochure.patches, source.tracks().map(str::to_owned).collect());
        write(&folder.join(picture_of(id)), brochure.picture)?;
    }
    let page = save(folder, &index, id)?;
    Ok(Published { id: id.to_owned(), release, is_new, page, lacking })
}

/// Withdraws a version, or brings it back. Its zip stays.
pub fn yank(folder: &Path, id: &str, version: &str, is_yanked: bool) -> Result<(), String> {
    if !folder.join(INDEX).exists() {
        return Err(format!("{}: no such file", folder.join(INDEX).display()));
    }
    let (mut index, _turn) = open(folder)?;
    let unknown =
        format!("{} has no mod `{id}`{}", folder.display(), pitlane_files::did_you_mean(id, index.mods.keys()));
    let versions = &mut index.mods.get_mut(id).ok_or(unknown)?.versions;
    let all = Vec::from_iter(versions.iter().map(|it| it.version.to_string())).join(", ");
    let found = versions.iter_mut().find(|it| version.parse::<Version>().is_ok_and(|version| version == it.version));
    found.ok_or_else(|| format!("`{id}` has no version {version}; it has {all}"))?.yanked = is_yanked;
    // The picture and the patches take a run of the mod, and stay as they are.
    if let Some(listing) = index.mods.get_mut(id)
        && let Some(zip) = shown(listing).map(|release| folder.join(zip_of(id, &release.version)))
    {
        let bytes = read_limited(&zip, MAX_PACKED).map_err(|problem| problem.to_string())?;
        let source = Mod::from_zip(&zip, &bytes).map_err(|report| report.to_string())?;
        listing.describe(source.manifest());
        listing.tracks = source.tracks().map(str::to_owned).collect();
    }
    save(folder, &index, id).map(drop)
}

/// The version whose words a mod's page has.
fn shown(listing: &Listing) -> Option<&Release> {
    listing.latest().or(listing.versions.first())
}

/// Writes one mod's page, the list and the index. Returns the first.
fn save(folder: &Path, index: &Index, id: &str) -> Result<PathBuf, String> {
    let (json, own) = (index.to_json(), folder.join(folder_of(id)));
    if json.len() > MAX_INDEX {
        return Err(format!(
            "{}: it would be over the limit of {}",
            folder.join(INDEX).display(),
            describe_size(MAX_INDEX)
        ));
    }
    let zip = shown(&index.mods[id]).map(|release| folder.join(zip_of(id, &release.version))).unwrap_or_default();
    let files = read_limited(&zip, MAX_PACKED).and_then(|bytes| unpack(&zip, &bytes)).map_err(|it| it.to_string())?;
    let readme = readme::render(&files);
    readme.pictures.iter().try_for_each(|(name, bytes)| write(&own.join(name), bytes))?;
    let page = own.join("index.html");
    write(&page, site::page(index, id, &readme.html))?;
    write(&folder.join("index.html"), site::list(index))?;
    site::FURNITURE.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
    write(&folder.join(INDEX), json).map(|()| page)
}
