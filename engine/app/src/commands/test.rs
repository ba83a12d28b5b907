//! `pitlane test`.

use std::path::{Path, PathBuf};

use pitlane_script::{Scripts, Selection, TestResult, run_tests};
use serde_json::{Value, json};

use crate::bundled;
use crate::cli::TestArgs;
use crate::console::{self, Outcome};

pub(crate) fn run(args: &TestArgs) -> Outcome {
    let bundled = bundled::find();
    let paths: Vec<PathBuf> = match &args.paths[..] {
        [] if Path::new("mod.json").is_file() => vec![".".into()],
        [] => bundled
            .read()
            .into_iter()
            .map(|read| read.map_or_else(|report| report.mod_id, |m| m.id().to_owned()).into())
            .collect(),
        given => given.to_vec(),
    };
    let only = Some(paths.iter().chain(&args.mods).cloned().collect());
    let everything = Selection { bundled, only, with_optional: true }.gather();
    let (mut tests, mut errors) = (Vec::new(), everything.errors().to_vec());
    for tested in paths.iter().filter_map(|path| everything.mods().find(|source| source.is_named_by(path))) {
        // Each mod is tested with just its dependencies, which the other paths may supply.
        let id = tested.id();
        let mods =
            everything.needed_by(|source| source.id() == id || args.mods.iter().any(|extra| source.is_named_by(extra)));
        let (before, broken) = (tests.len(), Scripts::load(&mods).errors());
        if !broken.is_empty() {
            errors.extend(broken);
            continue;
        }
        run_tests(&mods, id, |result| tests.push(show(id, &result, args.json)));
        if tests.len() == before {
            console::warning(format_args!("`{id}` has no tests; they go in tests/*_test.lua"));
        }
    }
    errors.dedup_by_key(|report| report.to_string());
    errors.iter().for_each(console::report);

    let passed = tests.iter().filter(|test| test["passed"] == true).count();
    let failed = tests.len() - passed + errors.len();
    if args.json {
        console::json(&json!({ "passed": passed, "failed": failed, "tests": tests, "errors": errors }));
    } else {
        console::result(format_args!("{passed} passed, {failed} failed"));
    }
    console::fail_if(failed > 0)
}

fn show(id: &str, result: &TestResult, quiet: bool) -> Value {
    let passed = result.errors.is_empty();
    console::notices(&result.output);
    if !quiet {
        console::result(format_args!(
            "{} {id}/{}: {}",
            if passed { "ok    " } else { "FAILED" },
            result.file,
            result.name
        ));
    }
    result.errors.iter().for_each(console::report);
    json!({ "mod": id, "file": result.file, "name": result.name, "passed": passed, "errors": result.errors })
}
