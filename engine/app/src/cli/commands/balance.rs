//! `pitlane balance`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use pitlane_files::{Problem, decode, parse_json, read_limited};
use pitlane_script::{Mod, ModSet, Options, Report, Scripts, Selection};
use pitlane_sim::Terrain;
use pitlane_track::{Course, owner_of};
use rayon::prelude::*;

use crate::balance::{self, Figures, Study, TrackInfo, VERSION, Variant};
use crate::cli::args::BalanceArgs;
use crate::cli::outputs::BALANCE_REPORT;
use crate::common::terminal::{self, Outcome};
use crate::common::wording::count;

pub(crate) fn run(args: &BalanceArgs) -> Outcome {
    args.html.iter().try_for_each(|file| BALANCE_REPORT.vet(file))?;
    let study = if args.merge.is_empty() { conduct(args)? } else { merge(&args.merge)? };
    let (figures, errors) = (Figures::of(&study), study.errors());
    for (seed, report) in &errors {
        // A merged error has lost its path.
        let path = Some(report.path.clone())
            .filter(|path| path.file_name().is_some())
            .unwrap_or_else(|| report.file.clone().into());
        terminal::report(&Report { path, ..report.clone() });
        terminal::note(format_args!("it came {}, first with seed {seed}", count(report.count as usize, "time")));
    }
    if study.unfinished() > 0 {
        terminal::warning(format_args!(
            "{} given up unfinished, and counted as it stood",
            count(study.unfinished(), "race")
        ));
    }
    if args.json {
        terminal::page(format_args!("{}\n", figures.to_json(&study)));
    } else {
        balance::text::lines(&study, &figures).into_iter().for_each(terminal::result);
    }
    if let Some(file) = &args.html {
        BALANCE_REPORT.write(file, balance::html::page(&study, &figures))?;
    }
    terminal::fail_if(!errors.is_empty())
}

fn conduct(args: &BalanceArgs) -> Outcome<Study> {
    if let Some((key, _)) = args.race.settings.iter().find(|(key, _)| key.contains('.')) {
        return Err(format!("--set: `{key}` is a param; change it with --param").into());
    }
    let launch = args.race.launch(args.track.clone());
    let mods = launch.selection.gather();
    let course = launch.course(&load(&mods)?)?;
    let (first, options) = (launch.options.seed, Options { seed: 0, ..launch.options.clone() });
    let last =
        first.checked_add(u64::from(args.races) - 1).ok_or("--seed: it is too large for that many races".to_owned())?;

    let typed =
        |pairs: &[(String, String)]| pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>();
    let own = [typed(&options.settings), typed(&args.params)].concat().join(", ");
    let mut setups = vec![prepare(
        if own.is_empty() { "as defined".into() } else { own },
        mods.clone(),
        options.clone(),
        args.params.clone(),
    )?];
    let added = args.with.iter().map(|path| format!("with {}", path.display()));
    let changes: Vec<String> =
        added.chain(args.without.iter().map(|id| format!("without {id}"))).chain(typed(&args.versus)).collect();
    if !changes.is_empty() {
        setups.push(prepare_other(args, changes.join(", "), &launch.selection, mods, options)?);
    }

    let (track, terrain) = (describe(&course), Arc::new(Terrain::new(course)));
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, usize::from))
        .stack_size(crate::common::SCRIPT_STACK);
    let threads = threads.build().map_err(|error| format!("--threads: {error}"))?;
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} races, {eta} left").expect("the template is valid");
    let bar = ProgressBar::new(u64::from(args.races) * setups.len() as u64).with_style(style);
    // A wrong option should show before the first set-up has been raced.
    for ((setup, mods), option) in setups.iter().zip(["--set", "--versus"]) {
        let started = pitlane_script::Game::set_up(Scripts::load(mods), terrain.clone(), &setup.options);
        started.map_err(|error| error.naming(option))?;
    }
    for (setup, mods) in &mut setups {
        let race =
            |seed| balance::race(mods, &terrain, &Options { seed, ..setup.options.clone() }).inspect(|_| bar.inc(1));
        setup.races = threads.install(|| (first..=last).into_par_iter().map(race).collect::<Result<_, _>>())?;
    }
    bar.finish_and_clear();
    Ok(Study {
        version: VERSION,
        build: crate::common::BUILD.into(),
        track,
        setups: setups.into_iter().map(|(setup, _)| setup).collect(),
    })
}

/// Figures with a mod missing would mislead, so here any error in loading is the end.
fn load(mods: &ModSet) -> Outcome<Scripts> {
    let scripts = Scripts::load(mods);
    scripts.errors().iter().for_each(terminal::report);
    terminal::fail_if(!scripts.errors().is_empty()).map(|()| scripts)
}

fn prepare(
    label: String,
    mut mods: ModSet,
    options: Options,
    params: Vec<(String, String)>,
) -> Outcome<(Variant, ModSet)> {
    for (name, value) in &params {
        mods = mods.with_param(name, value).map_err(|message| format!("{name}: {message}"))?;
    }
    Ok((Variant { label, options, params, mods: mods.mods().map(Mod::stamp).collect(), races: Vec::new() }, mods))
}

fn prepare_other(
    args: &BalanceArgs,
    label: String,
    selection: &Selection,
    mut mods: ModSet,
    mut options: Options,
) -> Outcome<(Variant, ModSet)> {
    if !args.with.is_empty() {
        let added: Vec<Mod> = args.with.iter().filter_map(|path| Mod::open(path).ok()).collect();
        // A mod that is added takes the place of another copy of itself.
        let kept = mods.mods().filter(|source| added.iter().all(|other| other.id() != source.id()));
        let name = |source: &Mod| {
            selection.only.iter().flatten().find(|path| source.is_named_by(path)).cloned().unwrap_or(source.id().into())
        };
        mods =
            Selection { only: Some(kept.map(name).chain(args.with.clone()).collect()), ..selection.clone() }.gather();
    }
    for id in &args.without {
        let id = mods.mods().find(|source| source.is_named_by(Path::new(id))).map_or(&**id, Mod::id).to_owned();
        mods = mods.without(&id).map_err(|message| format!("--without: {message}"))?;
    }
    load(&mods)?;
    let is_loaded = |(key, _): &(String, String)| mods.mods().any(|source| owner_of(key) == source.id());
    let mut params: Vec<_> = args.params.iter().filter(|pair| is_loaded(pair)).cloned().collect();
    options.settings.retain(is_loaded);
    for pair in &args.versus {
        if pair.0.contains('.') { &mut params } else { &mut options.settings }.push(pair.clone());
    }
    prepare(label, mods, options, params)
}

fn describe(course: &Course) -> TrackInfo {
    let digest = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(course.file.to_json().as_bytes()));
    let outline = course.outline(240).into_iter().map(|point| point.round().as_ivec2().to_array()).collect();
    TrackInfo { name: course.name.clone(), length: course.length().round(), digest, outline }
}

fn merge(files: &[PathBuf]) -> Outcome<Study> {
    let mut study = read(&files[0])?;
    for file in &files[1..] {
        let refused =
            |cause| Problem::new(file.display(), format!("cannot be merged with {}: {cause}", files[0].display()));
        let repeated = study.merge(read(file)?).map_err(refused)?;
        if repeated > 0 {
            terminal::warning(format_args!(
                "{}: {} raced already, and counted once",
                file.display(),
                count(repeated, "seed")
            ));
        }
    }
    Ok(study)
}

fn read(file: &Path) -> Result<Study, Problem> {
    const FOREIGN: &str = "this is not the output of `pitlane balance --json`";
    #[derive(serde::Deserialize)]
    struct Output {
        study: Study,
    }
    let screen = |value: &serde_json::Value| match value["study"]["version"].as_u64() {
        Some(VERSION) => Ok(()),
        Some(version) if version > VERSION => {
            Err(format!("version {version} is newer than this Pitlane; update the game"))
        }
        _ => Err(FOREIGN.to_owned()),
    };
    let bytes = read_limited(file, 512 << 20)?;
    if !decode(&bytes).contains("\"study\"") {
        return Err(Problem::new(file.display(), FOREIGN));
    }
    let Output { study } = parse_json(&file.display().to_string(), &bytes, screen)?;
    study.check().map(|()| study).map_err(|message| Problem::new(file.display(), message))
}
