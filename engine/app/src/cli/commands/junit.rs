//! Test results as JUnit XML, which CI systems show.

use pitlane_script::{Report, TestResult};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// `broken` are the errors of mods that did not load.
pub(super) fn xml(tests: &[(String, TestResult)], broken: &[Report]) -> Result<String, String> {
    let mut suite = TestSuite::new("pitlane");
    for (id, test) in tests {
        suite.add_test_case(case(&format!("{id}/{}", test.file), &test.name, NonSuccessKind::Failure, &test.errors));
    }
    for report in broken {
        suite.add_test_case(case(&report.mod_id, "(loading)", NonSuccessKind::Error, std::slice::from_ref(report)));
    }
    let mut report = quick_junit::Report::new("pitlane");
    report.add_test_suite(suite).to_string().map_err(|error| format!("--junit: {error}"))
}

fn case(class: &str, name: &str, kind: NonSuccessKind, errors: &[Report]) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(first) = errors.first() {
        status = TestCaseStatus::non_success(kind);
        let all: Vec<String> = errors.iter().map(ToString::to_string).collect();
        status.set_message(&*first.message).set_description(all.join("\n"));
    }
    let mut case = TestCase::new(name, status);
    case.set_classname(class);
    case
}
