//! The looks that a track can ask for. A theme never changes a race.

use crate::TrackFile;
use crate::input::did_you_mean;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
        ["islands", "canyon", "city", "glacier"][self as usize]
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|theme| theme.name() == name)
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
