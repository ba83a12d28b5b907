//! The message for an id that nothing has.

use pitlane_files::did_you_mean;

/// Such as "unknown item `base:bost`; did you mean `base:boost`?".
pub(crate) fn unknown_id<S: AsRef<str>>(kind: &str, id: &str, known: impl IntoIterator<Item = S>) -> String {
    format!("unknown {kind} `{}`{}", id.chars().take(100).collect::<String>(), did_you_mean(id, known))
}
