//! The rows that each page has.

use super::{Act, Choice, Context, Menu, Page, Row, options, room, setup};

impl Menu {
    pub(super) fn rows(&mut self, cx: &Context) -> Vec<Row> {
        let (choose, open) = (
            |label, about, choice| Row::button(label, about, Act::Choose(choice)),
            |label, about, page| Row::button(label, about, Act::Open(page)),
        );
        let split = open("Split screen", "Two to four people, on gamepads or half a keyboard each.", Page::Lobby);
        let common = [
            open("Mods", "Switch mods on and off, and install more.", Page::Mods),
            open("Options", "Controls, sound, graphics and help with driving.", Page::Options),
            choose("Track editor", "Make a track of your own, or change the one that you chose.", Choice::Edit),
        ];
        let back = vec![Row::button("Back", "", Act::Back)];
        let (first, last) = match self.open().0 {
            Page::Title => {
                let first = [
                    Row::button("Race", "Choose a mode, a track and a bike.", Act::Alone),
                    split,
                    open("Online", "Host a game, or join one. Nobody has to install the host's mods.", Page::Online),
                    open("Replays", "Watch an earlier race, from any bike.", Page::Replays),
                ];
                (first.into_iter().chain(common).collect(), vec![choose("Quit", "", Choice::Quit)])
            }
            Page::Pause | Page::Over => {
                let first = [
                    choose("Resume", "", Choice::Resume),
                    choose("Restart", "", Choice::Start),
                    choose(
                        "Rewind",
                        "Scrub back through the race, and take over from any point. F6 does it too.",
                        Choice::Rewind,
                    ),
                    open("New race", "Choose a mode, a track and a bike.", Page::Race),
                    split,
                ];
                (
                    first.into_iter().chain(common).collect(),
                    vec![choose("Title", "", Choice::Title), choose("Quit", "", Choice::Quit)],
                )
            }
            Page::Race => (setup::rows(cx, &mut self.tracks), back),
            Page::Settings => (setup::settings(cx, false), back),
            Page::Items => (setup::items(cx), back),
            Page::Pad => (options::pad(cx, self.rebinding.as_deref()), back),
            Page::Tracks => (self.tracks.rows(cx), back),
            Page::Lobby => (Vec::new(), back),
            Page::Online => (self.online.rows(cx), back),
            Page::Room => (cx.room.as_ref().map(room::lobby_rows).unwrap_or_default(), vec![room::leave()]),
            Page::RaceOnline => (cx.room.as_ref().map(room::race_rows).unwrap_or_default(), vec![room::leave()]),
            Page::People => (cx.room.as_ref().map(room::people_rows).unwrap_or_default(), back),
            Page::Replays => (self.replays.rows(cx), back),
            Page::RightKeys => (options::right_keys(cx, self.rebinding.as_deref()), back),
            Page::Options => (options::rows(cx.preferences), back),
            Page::Keys => (options::keys(cx, self.rebinding.as_deref()), back),
            Page::Mods => {
                ([self.shop.entrances(&cx.launch.selection), self.mods.rows(&cx.launch.selection)].concat(), back)
            }
            Page::Mod => (self.mods.own_rows(cx, self.shop.stock(&cx.launch.selection)), back),
            Page::Offer => (self.shop.rows(Page::Offer, cx), vec![Row::button("No, thanks", "", Act::Back)]),
            page @ (Page::Browse | Page::Sources | Page::Updates | Page::Sets | Page::Files) => {
                (self.shop.rows(page, cx), back)
            }
        };
        // Files may have come or gone by the next time that they are shown.
        if !matches!(self.open().0, Page::Race | Page::Tracks) {
            self.tracks = Default::default();
        }
        if self.open().0 != Page::Online {
            self.online.rest();
        }
        let rows: Vec<Row> = first.into_iter().chain(last).collect();
        self.open().1 = self.open().1.min(rows.len() - 1);
        rows
    }
}
