//! A fault in a user's file, and the wording that all such messages share.

use std::fmt;

/// What is wrong, in which file, and where in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: String,
}

impl Problem {
    pub fn new(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { file: file.to_string(), line: None, column: None, message: message.into() }
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: u32::try_from(line).ok(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        for number in [self.line, self.column].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Problem {}

/// "; did you mean `x`?" for the candidate nearest to `wrong`, or nothing when none is near.
pub fn did_you_mean<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(wrong, candidates).map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

pub(crate) fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    if wrong.len() > 100 {
        return None;
    }
    let wanted = wrong.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&wanted, &name.to_lowercase());
    // An id is also compared without its "mod:", which is easy to forget.
    let score = |name: &str| distance(name).min(name.split_once(':').map_or(usize::MAX, |(_, rest)| distance(rest)));
    candidates
        .into_iter()
        .map(|name| (score(name.as_ref()), name))
        .filter(|(score, _)| *score <= (wanted.len() / 3).clamp(1, 4))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, name)| name.as_ref().to_owned())
}

/// Users' text with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && c != '\t') {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}
