//! The commands that change which versions are installed.

use std::path::Path;

use pitlane_files::{describe_size, printable, write_atomically};
use pitlane_index::{Change, Errand, Given, Market, Plan, Wish, download};
use pitlane_mods::{MANIFEST, is_web_address, mods_at};
use pitlane_script::Scripts;
use serde_json::json;

use super::Counter;
use super::meter::meter;
use crate::cli::args::Rehearsal;
use crate::common::installing::{carry_out, is_track, lacking, only_track, zips_at};
use crate::common::postcards::{self, Postcard};
use crate::common::{needs, storage, terminal, tracks};

/// A folder that only shares its name with a mod's id is not what is meant.
fn is_on_disk(text: &str) -> bool {
    let path = Path::new(text);
    let holds_mods = || path.is_file() || path.join(MANIFEST).exists() || mods_at(path) != [path];
    path.exists() && (holds_mods() || Wish::parse_request(text).is_err())
}

impl Counter {
    pub(super) fn install(&self, what: &[String], from: Option<&str>, rehearsal: Rehearsal) -> Result<(), String> {
        let is_file = |text: &&String| from.is_none() && (is_web_address(text) || is_on_disk(text));
        let (files, ids): (Vec<&String>, Vec<&String>) = what.iter().partition(is_file);
        let mods = ids.iter().map(|text| Wish::parse_request(text)).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() {
            let from = from.map(|from| self.home.source(from)).transpose()?;
            return self.change(&self.market(), &Wish::Install { mods, from }, rehearsal);
        } else if let Some(id) = ids.first() {
            return Err(format!("{id}: no such folder or zip; install ids and files with a command each"));
        }
        let market = self.home.last_market();
        for text in files.iter().filter(|text| market.ids().any(|id| id == **text)) {
            terminal::note(format_args!("note: {text} is a folder here; `{text}@*` takes the mod from your sources"));
        }
        let scratch = tempfile::tempdir();
        let (mut zips, mut is_downloaded) = (Vec::new(), false);
        for text in &files {
            let mut path = Path::new(text).to_owned();
            if is_web_address(text) {
                let bytes = download(text, &meter())?;
                if !bytes.starts_with(b"PK") && !pitlane_files::decode(&bytes).contains('{')
                    || bytes.trim_ascii_start().starts_with(b"<")
                {
                    return Err(format!(
                        "{text}: this is no zip and no track; an index is added with `pitlane mods source add`"
                    ));
                } else if let Ok(only) = Given::new(Path::new(text), bytes.clone(), Some(text.to_string())) {
                    (is_downloaded, zips) = (true, [zips, vec![only]].concat());
                    continue;
                }
                path = scratch.as_ref().map_err(ToString::to_string)?.path().join(name_for(text, &bytes));
                write_atomically(&path, bytes).map_err(|problem| problem.to_string())?;
            }
            let as_typed = |message: String| message.replace(&*path.to_string_lossy(), text);
            match is_track(&path) {
                _ if postcards::is_one(&path) && files.len() == 1 => return self.deliver(&path, rehearsal),
                true if files.len() == 1 => return self.install_track(&path, rehearsal).map_err(as_typed),
                true => return Err(format!("{text}: install a track with a command of its own")),
                false => zips.extend(zips_at(&path).map_err(as_typed)?),
            }
        }
        self.install_zips(zips, is_downloaded, rehearsal)
    }

    /// A mod from this machine is installed even if what it needs is not to be had.
    fn install_zips(&self, zips: Vec<Given>, is_downloaded: bool, rehearsal: Rehearsal) -> Result<(), String> {
        let (stock, whole) = (self.home.stock(), Wish::Zips(zips.clone()));
        let fits_as_it_is =
            lacking(&zips, &stock).is_empty() && pitlane_index::plan(&stock, &Market::default(), &whole).is_ok();
        let market = if fits_as_it_is { Market::default() } else { self.market() };
        match Errand::new(&market, &whole, &|_| true).plan(&self.home) {
            Err(_) if !is_downloaded => {
                market.failures().for_each(|(_, why)| terminal::warning(why));
                self.change(&Market::default(), &Wish::BareZips(zips), rehearsal)
            }
            _ => self.change(&market, &whole, rehearsal),
        }
    }

    fn deliver(&self, postcard: &Path, Rehearsal { dry_run }: Rehearsal) -> Result<(), String> {
        let line = match dry_run {
            true => format!("would deliver {}", Postcard::open(postcard).map_err(|it| it.to_string())?.name),
            false => storage::receive(
                postcard,
                &storage::usual_file().ok_or("this system has no data folder")?,
                &self.selection,
            )?,
        };
        self.answer(json!({ "dry_run": dry_run, "changes": [] }), [printable(&line)]);
        Ok(())
    }

    fn install_track(&self, path: &Path, rehearsal: Rehearsal) -> Result<(), String> {
        if rehearsal.dry_run {
            let line =
                format!("would install the track {}", tracks::open_file(path).map_err(|it| it.to_string())?.name);
            self.answer(json!({ "dry_run": true, "changes": [] }), [line]);
            return Ok(());
        }
        let (id, course) = tracks::install(path, &self.selection).map_err(|problem| problem.to_string())?;
        let unmet = needs::unmet(&course, &Scripts::load(&self.selection.gather()), &self.selection);
        unmet.into_iter().for_each(|unmet| terminal::warning(format_args!("`{id}` {unmet}")));
        needs::suggest_fetching(needs::not_installed(&course, &self.selection), &self.selection);
        self.tell(self.overview(&[]), vec![format!("installed the track `{id}`")], Some(id));
        Ok(())
    }

    pub(super) fn change(&self, market: &Market, wish: &Wish, Rehearsal { dry_run }: Rehearsal) -> Result<(), String> {
        let plan = match dry_run {
            true => Errand::new(market, wish, &|_| true).plan(&self.home)?,
            false => carry_out(&self.selection, market, wish, &meter())?,
        };
        market.failures().for_each(|(_, why)| terminal::warning(why));
        plan.notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
        let changed: Vec<&str> = plan.changes.iter().filter(|_| !dry_run).map(|change| &*change.id).collect();
        let (mut json, entry) = (
            self.overview(&changed),
            |it: &Change| json!({ "id": it.id, "from": it.from, "to": it.to, "size": it.size, "source": it.origin.as_ref().map(ToString::to_string) }),
        );
        (json["changes"], json["switches"]) = (plan.changes.iter().map(entry).collect(), json!(plan.switches));
        (json["notes"], json["dry_run"]) = (json!(plan.notes), json!(dry_run));
        let is_install = !dry_run && !matches!(wish, Wish::Update(_) | Wish::Rollback(_) | Wish::Set(_));
        self.tell(json, lines(&plan, dry_run), is_install.then(|| only_track(&self.selection, &plan)).flatten());
        Ok(())
    }

    fn tell(&self, mut json: serde_json::Value, lines: Vec<String>, track: Option<String>) {
        track.iter().for_each(|id| json["track"] = json!(id));
        self.answer(json, lines);
        track.filter(|_| !self.json).inspect(|id| terminal::note(format_args!("race it: pitlane play \"{id}\"")));
    }
}

/// What a download is saved as, from the end of its address.
fn name_for(address: &str, bytes: &[u8]) -> String {
    let last = address.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let last = percent_encoding::percent_decode_str(last).decode_utf8_lossy();
    let stem: String = last.chars().take_while(|c| c.is_alphanumeric() || " -_".contains(*c)).take(60).collect();
    format!(
        "{}.{}",
        if stem.is_empty() || stem == "mod" { "download" } else { &stem },
        match () {
            () if bytes.starts_with(b"PK") => "zip",
            () if postcards::is_one(Path::new(&*last)) => postcards::ENDING,
            () => "json",
        }
    )
}

fn lines(plan: &Plan, dry_run: bool) -> Vec<String> {
    let say = |[future, past]: [&str; 2]| if dry_run { format!("would {future}") } else { past.to_owned() };
    let change = |it: &Change| {
        let origin = it.origin.as_ref().filter(|_| it.is_download());
        let origin = origin.map(|origin| format!(" ({}, {origin})", describe_size(it.size))).unwrap_or_default();
        format!("{} {it}{origin}", say(it.verbs()))
    };
    let switches = plan.switches.iter().filter(|(id, is_on)| !**is_on || plan.changes.iter().all(|it| it.id != **id));
    let switch = |(id, is_on): (&String, &bool)| {
        format!("{} `{id}`", say(if *is_on { ["enable", "enabled"] } else { ["disable", "disabled"] }))
    };
    let lines: Vec<String> = plan.changes.iter().map(change).chain(switches.map(switch)).collect();
    if lines.is_empty() { vec!["nothing to change".into()] } else { lines }
}
