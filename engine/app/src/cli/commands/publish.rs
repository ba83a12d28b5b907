//! `pitlane publish` and `yank`.

use std::path::{Path, PathBuf};

use pitlane_files::{describe_size, write_atomically};
use pitlane_index::{Brochure, Given, Source, Stock, Wish};
use pitlane_mods::{is_web_address, zip_of};
use pitlane_script::{Mod, Selection};
use serde_json::json;

use crate::cli::args::{CheckArgs, PublishArgs, TestArgs, YankArgs};
use crate::common::installing::{home, lacking, zips_at};
use crate::common::launch::selection;
use crate::common::terminal::{self, Failure, Outcome};
use crate::studio::poster;

pub(crate) fn run(args: &PublishArgs) -> Outcome {
    let (path, usual) = (&args.path, selection(None));
    let source = Mod::open(path).map_err(|report| report.to_string())?;
    let (id, bundled) = (source.id(), Vec::from_iter(usual.bundled.read().into_iter().flatten()));
    let is_bundled = |id: &str| bundled.iter().any(|it| it.id() == id);
    if is_bundled(id) {
        return Err(
            format!("`{id}` is the id of a bundled mod, which no index can replace; change it in mod.json").into()
        );
    } else if source.manifest().version.to_string() == "0.0.0" {
        return Err(source
            .manifest_report("version", "a published mod needs a `version`, such as \"1.0.0\"".into())
            .to_string()
            .into());
    } else if is_web_address(&args.index.to_string_lossy()) {
        return Err(format!("{}: `--index` takes a folder, which you then upload", args.index.display()).into());
    } else if args.index.is_file() {
        return Err(format!("{}: this is a file, and `--index` takes a folder", args.index.display()).into());
    } else if is_packed_with(path, &args.index) {
        return Err(format!(
            "{}: the index would be packed into the mod; put it beside the mod's folder",
            args.index.display()
        )
        .into());
    }
    let (zip, scratch) = (zip_of(path)?, tempfile::tempdir().map_err(|error| error.to_string())?);
    let mods =
        [args.mods.clone(), fetch_needs(args, &usual, &zip, scratch.path()).map_err(terminal::explain)?].concat();
    let tried = terminal::aside(|| {
        super::check::run(&CheckArgs { paths: vec![path.clone()], mods: mods.clone(), json: false })?;
        super::test::run(&TestArgs { paths: vec![path.clone()], mods: mods.clone(), ..TestArgs::default() })
    });
    if let Err(failure) = tried {
        let cause =
            if let Failure::Message(cause) = failure { cause } else { "it must pass `check` and `test`".into() };
        return Err(format!("`{id}` is not published: {cause}").into());
    }

    let (own, mut brochure) = (selection(Some([mods, vec![path.clone()]].concat())), Brochure::default());
    brochure.patches =
        own.overview().into_iter().find(|info| info.id == id).map(|info| info.patches).unwrap_or_default();
    brochure.picture = poster(&source, &own)?;
    let published = pitlane_index::publish(&args.index, &zip, brochure)?;
    for other in published.lacking.iter().filter(|other| !is_bundled(other)) {
        terminal::warning(format_args!(
            "`{id}` needs `{other}`, which is not in this index; players need its source too"
        ));
    }
    let (release, page) = (&published.release, published.page.display().to_string());
    if args.json {
        let (version, size, sha256) = (&release.version, release.size, &release.sha256);
        terminal::json(
            &json!({ "id": id, "version": version, "size": size, "sha256": sha256, "page": page, "new": published.is_new }),
        );
    } else if published.is_new {
        terminal::result(format_args!(
            "published `{id}` {} ({}); its page is {page}",
            release.version,
            describe_size(release.size)
        ));
    } else {
        terminal::result(format_args!("`{id}` {} is published already, with the same files", release.version));
    }
    Ok(())
}

/// Whether a folder, which need not exist, lies in a mod's and is not hidden.
fn is_packed_with(mod_folder: &Path, folder: &Path) -> bool {
    let inside = || {
        let folder = std::path::absolute(folder).ok()?;
        let (there, real) = folder.ancestors().find_map(|path| Some((path, path.canonicalize().ok()?)))?;
        Some(real.join(folder.strip_prefix(there).ok()?).strip_prefix(mod_folder.canonicalize().ok()?).ok()?.to_owned())
    };
    inside().is_some_and(|path| path.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
}

/// Fetches what the mod needs and this machine lacks, from the index itself or the author's sources, and returns its zips.
fn fetch_needs(args: &PublishArgs, usual: &Selection, zip: &[u8], scratch: &Path) -> Result<Vec<PathBuf>, String> {
    let (home, mut zips) = (home(usual)?, vec![Given::new(&args.path, zip.to_vec(), None)?]);
    for path in args.mods.iter().filter(|path| path.exists()) {
        zips.extend(zips_at(path)?);
    }
    let mut stock: Stock = home.stock();
    let is_whole = lacking(&zips, &stock).is_empty();
    // Installed mods are no part of the trial, unless nothing else will do.
    stock.mods.retain(|_, owned| owned.path.is_none());
    stock.mods.values_mut().for_each(|owned| owned.is_on = false);
    if lacking(&zips, &stock).is_empty() {
        return Ok(Vec::new());
    }
    let market = match Source::parse(&args.index.to_string_lossy()) {
        Ok(index) => home.market(&|_| true).behind(&index),
        Err(_) => home.market(&|_| true),
    };
    let arrivals = match pitlane_index::plan(&stock, &market, &Wish::Zips(zips)) {
        Ok(plan) => plan.fetch(&|_| true)?,
        Err(_) if is_whole => Vec::new(),
        Err(why) => return Err(format!("{why}\nPublish what it needs first, or name that with --mod.")),
    };
    let save = |it: &pitlane_index::Arrival| {
        let path = scratch.join(format!("{}.zip", it.source.id()));
        write_atomically(&path, &it.zip).map(|()| path).map_err(|problem| problem.to_string())
    };
    arrivals.iter().filter(|it| it.change.is_download()).map(save).collect()
}

pub(crate) fn yank(args: &YankArgs) -> Outcome {
    pitlane_index::yank(&args.index, &args.yanked, &args.number, !args.undo)?;
    terminal::result(format_args!(
        "{} `{}` {}",
        if args.undo { "brought back" } else { "yanked" },
        args.yanked,
        args.number
    ));
    Ok(())
}
