//! `pitlane test`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pitlane_script::{Scripts, Selection, TestResult, run_tests, run_tests_with_coverage};
use serde_json::json;

use super::coverage;
use crate::cli::args::TestArgs;
use crate::cli::outputs::{COVERAGE, TEST_RESULTS};
use crate::common::launch::selection;
use crate::common::terminal::{self, Outcome};
use crate::common::watch::Watch;

pub(crate) fn run(args: &TestArgs) -> Outcome {
    args.junit.iter().try_for_each(|file| TEST_RESULTS.vet(file))?;
    let lcov = args.coverage.as_ref().and_then(Option::as_ref);
    if let Some(path) = lcov.filter(|path| path.is_dir() || path.extension().is_some_and(|it| it == "zip")) {
        return Err(format!(
            "--coverage: `{0}` is not a file to write; to test it, use `pitlane test {0} --coverage`",
            path.display()
        )
        .into());
    }
    lcov.into_iter().try_for_each(|file| COVERAGE.vet(file))?;
    let paths: Vec<PathBuf> = match &args.paths[..] {
        [] if Path::new("mod.json").is_file() => vec![".".into()],
        [] => selection(None)
            .bundled
            .read()
            .into_iter()
            .map(|read| read.map_or_else(|report| report.mod_id, |m| m.id().to_owned()).into())
            .collect(),
        given => given.to_vec(),
    };
    let selection =
        Selection { with_optional: true, ..selection(Some(paths.iter().chain(&args.mods).cloned().collect())) };
    if !args.watch {
        return run_once(args, &paths, &selection);
    }
    let mut watch = Watch::new(selection.watched());
    loop {
        if let Err(terminal::Failure::Message(message)) = run_once(args, &paths, &selection) {
            terminal::error(message);
        }
        terminal::note("watching: the tests run again at each save");
        while !watch.changed(|| selection.watched()) {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn run_once(args: &TestArgs, paths: &[PathBuf], selection: &Selection) -> Outcome {
    let (everything, filter) = (selection.gather(), args.filter.as_deref().unwrap_or_default());
    let (mut tests, mut times, mut errors) = (Vec::new(), Vec::new(), everything.errors().to_vec());
    let mut counts = coverage::Counts::new();
    for tested in paths.iter().flat_map(|path| everything.mods().filter(|source| source.is_named_by(path))) {
        // Each mod is tested with just its dependencies, which the other paths may supply.
        let id = tested.id();
        let mods =
            everything.needed_by(|source| source.id() == id || args.mods.iter().any(|extra| source.is_named_by(extra)));
        let (before, broken) = (tests.len(), Scripts::load(&mods).errors());
        if !broken.is_empty() {
            errors.extend(broken);
            continue;
        }
        let mut started = Instant::now();
        let done = |result| {
            times.push(std::mem::replace(&mut started, Instant::now()).elapsed());
            show(id, &result, args.json);
            tests.push((id.to_owned(), result));
        };
        if args.coverage.is_some() {
            let counted = run_tests_with_coverage(&mods, id, filter, done).0;
            counts.extend(counted.into_iter().map(|(file, lines)| (tested.root().join(file), lines)));
        } else {
            run_tests(&mods, id, filter, done);
        }
        if tests.len() == before && filter.is_empty() {
            terminal::warning(format_args!("`{id}` has no tests; they go in tests/*_test.lua"));
        }
    }
    errors.dedup_by_key(|report| report.to_string());
    errors.iter().for_each(terminal::report);

    let passed = tests.iter().filter(|(_, test)| test.errors.is_empty()).count();
    let failed = tests.len() - passed + errors.len();
    if args.json {
        let entry = |(id, test): &(String, TestResult)| json!({ "mod": id, "file": test.file, "name": test.name, "passed": test.errors.is_empty(), "errors": test.errors });
        let mut report = json!({ "passed": passed, "failed": failed, "tests": tests.iter().map(entry).collect::<Vec<_>>(), "errors": errors });
        args.coverage.iter().for_each(|_| report["coverage"] = coverage::to_json(&counts));
        terminal::json(&report);
    } else {
        args.coverage.iter().flat_map(|_| coverage::summary(&counts)).for_each(terminal::result);
        terminal::result(format_args!("{passed} passed, {failed} failed"));
    }
    if let Some(file) = &args.junit {
        TEST_RESULTS.write(file, super::junit::xml(&tests, &times, &errors)?)?;
    }
    if let Some(Some(file)) = &args.coverage {
        COVERAGE.write(file, coverage::lcov(&counts))?;
    }
    if passed + failed == 0 && !filter.is_empty() {
        return Err(format!("no test has `{filter}` in its name").into());
    }
    terminal::fail_if(failed > 0)
}

fn show(id: &str, result: &TestResult, quiet: bool) {
    terminal::notices(&result.output);
    if !quiet {
        terminal::result(format_args!(
            "{} {id}/{}: {}",
            if result.errors.is_empty() { "ok    " } else { "FAILED" },
            result.file,
            result.name
        ));
    }
    result.errors.iter().for_each(terminal::report);
}
