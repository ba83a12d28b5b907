//! `pitlane new`, `copy` and `pack`, and refreshing a mod's editor set-up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::did_you_mean;
use pitlane_files::write_atomically;
use pitlane_mods::{MANIFEST, PACKED_MOD, tracks_named};
use pitlane_script::Mod;
use serde_json::json;

use crate::cli::args::{CopyArgs, NewArgs, PackArgs};
use crate::cli::language_server;
use crate::common::launch::selection;
use crate::common::terminal::{self, Failure, Outcome};
use crate::common::tracks;
use crate::studio::sharing::{Shared, share};

pub(crate) fn new(args: &NewArgs) -> Outcome {
    let (folder, shown) = (&args.folder, args.folder.display());
    check_unused(folder)?;
    let name = std::path::absolute(folder)
        .ok()
        .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .unwrap_or_default();
    let lower = name.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let id: String = if words.is_empty() { "my-mod".into() } else { words.join("-").chars().take(64).collect() };
    if selection(None).bundled.read().iter().flatten().any(|bundled| bundled.id() == id) {
        return Err(format!("{shown}: `{id}` is the id of a bundled mod; choose another name").into());
    }
    for (file, text) in args.template.files(&id, &name) {
        // A checkout may have a workflow of that name.
        if !folder.join(&file).exists() {
            write_atomically(&folder.join(file), text)?;
        }
    }
    set_up(folder)?;
    if args.json {
        terminal::json(&json!({ "id": id, "folder": shown.to_string() }));
    } else {
        let play = format!("pitlane play --mod \"{shown}\"{}", args.template.play_options(&id));
        terminal::result(format_args!("made the mod `{id}` in {shown}; race with it: {play}"));
    }
    Ok(())
}

pub(crate) fn copy(args: &CopyArgs) -> Outcome {
    let with_id = |(root, files): (PathBuf, BTreeMap<_, _>)| {
        Some((Mod::from_files(&root, files.clone()).ok()?.id().to_owned(), files))
    };
    let bundled: BTreeMap<String, _> = crate::common::bundled::embedded().into_iter().filter_map(with_id).collect();
    let (id, ids) = (&args.id, bundled.keys().map(String::as_str).collect::<Vec<_>>());
    let unknown = || format!("`{id}` is not a bundled mod (those are {}){}", ids.join(", "), did_you_mean(id, &ids));
    let (files, folder) = (bundled.get(id).ok_or_else(unknown)?, args.folder.clone().unwrap_or_else(|| id.into()));
    check_unused(&folder)?;
    files.iter().try_for_each(|(file, bytes)| write_atomically(&folder.join(file), bytes))?;
    set_up(&folder)?;
    let shown = folder.display();
    if args.json {
        terminal::json(&json!({ "id": id, "folder": shown.to_string() }));
    } else {
        terminal::result(format_args!("copied `{id}` to {shown}; race with your copy: pitlane play --mod \"{shown}\""));
    }
    Ok(())
}

fn check_unused(folder: &Path) -> Result<(), String> {
    let is_used = |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    match folder.is_file() || folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_used)) {
        true => Err(format!("{}: it exists and is not empty; choose a new folder", folder.display())),
        false => Ok(()),
    }
}

pub(crate) fn set_up(folder: &Path) -> Outcome {
    let source = Mod::open(folder).map_err(|report| report.to_string())?;
    let mods =
        pitlane_script::Selection { with_optional: true, ..selection(Some(vec![PathBuf::from(folder)])) }.gather();
    mods.errors().iter().for_each(terminal::report);
    language_server::set_up(folder, source.id(), &mods)?;
    terminal::fail_if(!mods.errors().is_empty())
}

pub(crate) fn pack(args: &PackArgs) -> Outcome {
    if let Some(track) = track_to_pack(&args.folder) {
        return pack_track(&track, args);
    }
    let bytes = pitlane_script::pack(&args.folder).map_err(Failure::Message)?;
    let faults = selection(None).faults(&args.folder);
    if !faults.is_empty() {
        faults.iter().for_each(terminal::report);
        return Err("not packed: the mod does not load cleanly".to_owned().into());
    }
    note_kept(PACKED_MOD.write(&args.output, &bytes)?.as_deref());
    if args.json {
        terminal::json(&json!({ "file": args.output.display().to_string(), "bytes": bytes.len() }));
    } else {
        terminal::result(format_args!("{}: {} bytes", args.output.display(), bytes.len()));
    }
    Ok(())
}

/// The file of the track that the argument means, unless it means a mod.
fn track_to_pack(path: &Path) -> Option<PathBuf> {
    if path.is_dir() || path.ends_with(MANIFEST) {
        return None;
    } else if tracks::is_json(path) {
        return Some(path.to_owned());
    }
    let own = tracks::own(&selection(None));
    let id = tracks_named(&path.to_string_lossy(), None, own.iter().map(|(id, _)| id)).pop()?;
    own.into_iter().find(|(own, _)| *own == id).map(|(_, file)| file)
}

fn pack_track(track: &Path, args: &PackArgs) -> Outcome {
    let (shared, file) = (share(track, &args.output, &selection(None))?, args.output.display().to_string());
    let Shared { parcel, size, kept, .. } = &shared;
    note_kept(kept.as_deref());
    if args.json {
        let (id, track, needs) = (&parcel.id, parcel.track_id(), &parcel.needs);
        terminal::json(&json!({ "file": file, "bytes": size, "id": id, "track": track, "needs": needs }));
    } else {
        terminal::result(format_args!("{file}: {size} bytes"));
        shared.needs().lines().for_each(terminal::result);
    }
    Ok(())
}

fn note_kept(kept: Option<&Path>) {
    if let Some(kept) = kept.map(Path::display) {
        terminal::note(format_args!("note: `pack` did not make the zip that was there; it is kept as {kept}"));
    }
}
