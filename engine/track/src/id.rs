//! The two parts of an id such as `base:boost`.

/// The mod's id, before the colon. Without a colon, all of it.
pub fn owner_of(id: &str) -> &str {
    id.split_once(':').map_or(id, |(owner, _)| owner)
}

/// The name after the colon. Without a colon, all of it.
pub fn bare_name(id: &str) -> &str {
    id.split_once(':').map_or(id, |(_, name)| name)
}
