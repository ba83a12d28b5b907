//! Test results as JUnit XML, which CI systems show.

use pitlane_script::{Report, TestResult};

use crate::markup::escape;

/// `broken` are the errors of mods that did not load.
pub(super) fn xml(tests: &[(String, TestResult)], broken: &[Report]) -> String {
    let case = |class: &str, name: &str, element: &str, errors: &[Report]| {
        let failure = |report: &Report| {
            format!(
                "\n      <{element} message=\"{}\">{}</{element}>",
                escape(&report.message),
                escape(&report.to_string())
            )
        };
        format!(
            "    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
            escape(class),
            escape(name),
            errors.iter().map(failure).collect::<String>()
        )
    };
    let ran = tests.iter().map(|(id, test)| case(&format!("{id}/{}", test.file), &test.name, "failure", &test.errors));
    let unloaded = broken.iter().map(|report| case(&report.mod_id, "(loading)", "error", std::slice::from_ref(report)));
    let failures = tests.iter().filter(|(_, test)| !test.errors.is_empty()).count();
    let counts =
        format!("tests=\"{}\" failures=\"{failures}\" errors=\"{}\"", tests.len() + broken.len(), broken.len());
    let cases: String = ran.chain(unloaded).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"pitlane\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
