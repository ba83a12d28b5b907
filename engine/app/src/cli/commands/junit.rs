//! Test results as JUnit XML, which CI systems show.

use std::time::Duration;

use pitlane_script::{Report, TestResult};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// `times` are how long each test took, and `broken` the errors of mods that did not load.
pub(super) fn xml(tests: &[(String, TestResult)], times: &[Duration], broken: &[Report]) -> Result<String, String> {
    let (mut suite, total) = (TestSuite::new("pitlane"), times.iter().sum());
    for ((id, test), time) in tests.iter().zip(times) {
        let status = status(NonSuccessKind::Failure, &test.errors);
        suite.add_test_case(case(&format!("{id}/{}", test.file), &test.name, status, *time));
    }
    for report in broken {
        let status = status(NonSuccessKind::Error, std::slice::from_ref(report));
        suite.add_test_case(case(&report.mod_id, "(loading)", status, Duration::ZERO));
    }
    suite.set_time(total);
    let mut report = quick_junit::Report::new("pitlane");
    report.set_time(total).add_test_suite(suite).to_string().map_err(|error| format!("--junit: {error}"))
}

fn status(kind: NonSuccessKind, errors: &[Report]) -> TestCaseStatus {
    let Some(first) = errors.first() else { return TestCaseStatus::success() };
    let all: Vec<String> = errors.iter().map(ToString::to_string).collect();
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(if kind == NonSuccessKind::Error { "load" } else { "script" });
    status.set_message(&*first.message).set_description(all.join("\n"));
    status
}

fn case(class: &str, name: &str, status: TestCaseStatus, time: Duration) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname(class).set_time(time);
    case
}
