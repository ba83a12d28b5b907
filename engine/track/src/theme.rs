//! The looks that a track can ask for. A theme never changes a race.

use pitlane_files::did_you_mean;

use crate::TrackFile;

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
    /// One that this release does not know is drawn as the default.
    pub fn theme(&self) -> Theme {
        self.theme.as_deref().and_then(Theme::named).unwrap_or_default()
    }

    pub(crate) fn unknown_theme(&self) -> Option<String> {
        let name = self.theme.as_deref().filter(|name| Theme::named(name).is_none())?;
        let names = Theme::ALL.map(Theme::name);
        Some(format!("theme: `{name}` is not one of {}{}", names.join(", "), did_you_mean(name, names)))
    }
}
