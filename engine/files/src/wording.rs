//! Helpers for messages that quote what a user wrote: suggesting the name that they meant, and making it safe to print.

/// "; did you mean `x`?" for the candidate nearest to `wrong`, or nothing when none is near.
pub fn did_you_mean<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(wrong, candidates).map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

/// The candidate that `wrong` is most likely a misspelling of, if any is close enough.
pub fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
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

/// Users' text, made safe to put in HTML and SVG.
pub fn escape_markup(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Why a file of a later release is refused.
pub fn too_new(version: impl std::fmt::Display, newest: impl std::fmt::Display) -> String {
    format!("version {version} is newer than this Pitlane, which reads up to version {newest}; update the game")
}
