//! Colours.

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const WHITE: Self = Self([255; 3]);
    /// How many teams there are before `of_team` repeats itself.
    pub const TEAM_COLORS: u32 = 8;

    /// A colour for each team, far apart for the first few.
    pub fn of_team(team: u32) -> Self {
        const PALETTE: [u32; Color::TEAM_COLORS as usize] =
            [0x19c8ff, 0xff4d5e, 0xffc733, 0x58e06b, 0xb86bff, 0xff8a2b, 0xff6bd0, 0xe8eef5];
        let [_, r, g, b] = PALETTE[(team.max(1) - 1) as usize % PALETTE.len()].to_be_bytes();
        Self([r, g, b])
    }
}
