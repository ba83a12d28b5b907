//! The terminal: results on stdout, all else on stderr. Users' text is never allowed to steer it.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pitlane_files::{Problem, printable};
use pitlane_script::{Notice, Report};

pub(crate) enum Failure {
    /// The errors have been shown already.
    Reported,
    Message(String),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    /// For a window, where the terminal may not be in sight.
    pub(crate) fn into_message(self) -> String {
        match self {
            Self::Message(message) => message,
            Self::Reported => "A mod does not load. Mend the error in the terminal, then try again.".into(),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Message(problem.to_string())
    }
}

pub(crate) fn fail_if(failed: bool) -> Outcome {
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// Why results could not be written, such as a full disk.
static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

static IS_ASIDE: AtomicBool = AtomicBool::new(false);

/// Runs one command as a step of another, with its results on stderr.
pub(crate) fn aside<T>(command: impl FnOnce() -> T) -> T {
    IS_ASIDE.store(true, Ordering::Relaxed);
    let outcome = command();
    IS_ASIDE.store(false, Ordering::Relaxed);
    outcome
}

/// Shows an error that may have several lines.
pub(crate) fn explain(message: String) -> Failure {
    message.lines().enumerate().for_each(|(index, line)| if index == 0 { error(line) } else { note(line) });
    Failure::Reported
}

/// Writes the program's own text, which may have several lines.
pub(crate) fn page(text: impl Display) {
    if IS_ASIDE.load(Ordering::Relaxed) {
        return drop(write!(std::io::stderr(), "{text}"));
    }
    let mut out = std::io::stdout().lock();
    note_written(write!(out, "{text}").and_then(|()| out.flush()));
}

/// Remembers a failure to write to stdout. A closed pipe is none: its reader has had all that it wants.
pub(crate) fn note_written(written: std::io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        LOST_OUTPUT.get_or_init(|| format!("the output cannot be written: {error}"));
    }
}

/// Fails if any result has been lost.
pub(crate) fn check_output() -> Outcome {
    LOST_OUTPUT.get().map_or(Ok(()), |message| Err(message.clone().into()))
}

pub(crate) fn result(line: impl Display) {
    page(printable(&line.to_string()) + "\n");
}

pub(crate) fn json(value: &serde_json::Value) {
    page(format_args!("{value:#}\n"));
}

pub(crate) fn note(line: impl Display) {
    let _ = std::io::stderr().write_all((printable(&line.to_string()) + "\n").as_bytes());
}

pub(crate) fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub(crate) fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

pub(crate) fn report(report: &Report) {
    error(report);
    if let Some((line, excerpt)) = report.line.zip(report.excerpt.as_ref()) {
        let (gutter, width) = (" ".repeat(line.to_string().len()), printable(excerpt).chars().count());
        [format!(" {gutter} |"), format!(" {line} | {excerpt}"), format!(" {gutter} | {}", "^".repeat(width))]
            .iter()
            .for_each(note);
    }
}

pub(crate) fn notices(notices: &[Notice]) {
    for notice in notices {
        match notice {
            Notice::Error(error) => report(error),
            Notice::Warning(report) => warning(report),
            Notice::Print { mod_id, text } => text.split('\n').for_each(|line| note(format_args!("[{mod_id}] {line}"))),
        }
    }
}
