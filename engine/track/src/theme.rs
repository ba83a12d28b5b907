//! A track's theme, which is a name here. Mods define what it looks like.

use pitlane_files::did_you_mean;

use crate::TrackFile;

/// The names that a track could have in the first release, for programs that load no mods. The game does not go by them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Theme {
    #[default]
    Islands,
    Canyon,
    City,
    Glacier,
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Islands, Self::Canyon, Self::City, Self::Glacier];

    pub fn name(self) -> &'static str {
        self.into()
    }

    fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }
}

impl TrackFile {
    /// Any other name gives the default.
    pub fn theme(&self) -> Theme {
        self.theme.as_deref().and_then(Theme::named).unwrap_or_default()
    }

    pub(crate) fn unknown_theme(&self, known: &[&str]) -> Option<String> {
        let name = self.theme.as_deref().filter(|name| !known.contains(&name.strip_prefix("base:").unwrap_or(name)))?;
        let in_full = known.iter().find(|id| id.split_once(':').is_some_and(|(_, own)| own == name));
        let hint = in_full.map_or_else(|| did_you_mean(name, known), |id| format!("; write `{id}`"));
        Some(format!("theme: `{name}` is not one of {}{hint}", known.join(", ")))
    }
}
