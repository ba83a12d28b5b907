//! The pages of an online game: its lobby, its menu in a race, and who is there.

use egui::{Align2, Color32, Rect, RichText, Sense, Ui, vec2};
use pitlane_files::printable;
use pitlane_net::{Choices, Invitation, MAX_CHAT, Person, Remark, Room};
use pitlane_sim::Color;

use super::fields::{Field, caption, panel};
use super::{Act, Choice, Page, Row, on_or_off, turned};
use crate::client::hud::{ACCENT, AMBER, DANGER, DIM, OWN, Pen, READY, WHITE, heavy, tint};
use crate::online::visit::Call;

const COLOR_NAMES: [&str; Color::TEAM_COLORS as usize] =
    ["Blue", "Red", "Yellow", "Green", "Violet", "Orange", "Pink", "White"];

/// What somebody wants of an online game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wish {
    Host { password: String },
    Join(Call),
    Choose(Choices),
    Say(String),
    CopyInvitation,
    Pause(bool),
    EndRace,
    Kick { player_id: String, is_ban: bool },
    Leave,
}

/// What these pages show.
pub(crate) struct RoomView<'a> {
    pub(crate) room: &'a Room,
    pub(crate) me: &'a Person,
    /// The host's.
    pub(crate) invitation: Option<&'a Invitation>,
    pub(crate) is_host: bool,
    pub(crate) is_paused: bool,
    /// The latest last.
    pub(crate) chat: &'a [Remark],
}

/// One of a person's choices.
#[derive(Clone, Copy)]
pub(super) enum Pick {
    Ready,
    Class,
    Color,
    Team,
    Watch,
}

impl Pick {
    pub(super) fn step(self, RoomView { room, me, .. }: &RoomView, step: i32) -> Choices {
        /// The next either way, in a round that starts with none.
        fn next<T: Clone + PartialEq>(now: &Option<T>, all: impl Iterator<Item = T>, step: i32) -> Option<T> {
            let round: Vec<Option<T>> = std::iter::once(None).chain(all.map(Some)).collect();
            round[turned(round.iter().position(|it| it == now).unwrap_or(0), step, round.len())].clone()
        }
        let mut choices = me.choices.clone();
        let is_free = |color: &Color| {
            room.people.iter().all(|it| it.player_id == me.player_id || it.choices.color != Some(*color))
        };
        match self {
            Self::Ready => choices.is_ready ^= true,
            Self::Class => choices.class = next(&choices.class, room.classes.iter().map(|(id, _)| id.clone()), step),
            Self::Color => {
                choices.color = next(&choices.color, (1..=Color::TEAM_COLORS).map(Color::of_team).filter(is_free), step)
            }
            Self::Team => choices.team = next(&choices.team, 1..=room.teams.min(64), step),
            Self::Watch => choices.watches ^= true,
        }
        choices
    }
}

fn wish(label: &str, about: &str, wish: Wish) -> Row {
    Row::button(label, about, Act::Choose(Choice::Online(wish)))
}

pub(super) fn leave() -> Row {
    wish("Leave", "When the host leaves, the game ends for everybody.", Wish::Leave)
}

fn class_of<'a>(room: &'a Room, person: &Person) -> &'a str {
    room.classes.iter().find(|(id, _)| Some(id) == person.choices.class.as_ref()).map_or("Usual", |(_, name)| name)
}

/// The team's where there are any, and otherwise their own.
fn color_of(room: &Room, person: &Person) -> Option<Color> {
    if room.teams > 0 { person.choices.team.map(Color::of_team) } else { person.choices.color }
}

/// What the lobby and the race's menu share.
fn common_rows(view: &RoomView) -> impl Iterator<Item = Row> {
    let invite = view.invitation.map(|_| wish("Copy invitation", "Puts it on the clipboard.", Wish::CopyInvitation));
    let people = Row::button("Players", "Remove or ban somebody.", Act::Open(Page::People));
    let chat = Row::button("Chat", "In a race, Enter opens it too.", Act::Type(Field::Chat));
    std::iter::once(chat).chain(invite).chain((view.is_host && view.room.people.len() > 1).then_some(people))
}

pub(super) fn lobby_rows(view @ RoomView { room, me, .. }: &RoomView) -> Vec<Row> {
    let mut rows = Vec::new();
    if view.is_host {
        rows.push(Row::button("Start", "Whoever is not ready joins all the same.", Act::Choose(Choice::Start)));
        rows.push(Row::button("Mode and track", "Choose what is raced.", Act::Open(Page::Race)));
    }
    if !view.is_host || room.quorum.is_some() {
        rows.push(Row::choice("Ready", if me.choices.is_ready { "Yes" } else { "No" }, "", Act::Pick(Pick::Ready)));
    }
    let named = |color| {
        (1..).zip(COLOR_NAMES).find(|(team, _)| Some(Color::of_team(*team)) == color).map_or("Any", |(_, name)| name)
    };
    let (label, pick) = if room.teams > 0 { ("Team", Pick::Team) } else { ("Colour", Pick::Color) };
    let mut classes = room.classes.iter().zip(&room.class_descriptions);
    let about = classes.find(|((id, _), _)| Some(id) == me.choices.class.as_ref()).map_or("", |(_, about)| about);
    rows.push(Row::choice("Bike", class_of(room, me), about, Act::Pick(Pick::Class)));
    rows.push(Row::choice(label, named(color_of(room, me)), "", Act::Pick(pick)));
    rows.push(Row::choice("Only watch", on_or_off(me.choices.watches), "", Act::Pick(Pick::Watch)));
    rows.into_iter().chain(common_rows(view)).collect()
}

pub(super) fn race_rows(view: &RoomView) -> Vec<Row> {
    let mut rows = vec![Row::button(
        "Back to the race",
        "It goes on meanwhile, and the autopilot rides.",
        Act::Choose(Choice::Resume),
    )];
    if view.is_host {
        rows.push(wish(
            if view.is_paused { "Go on" } else { "Pause" },
            "For everybody. F2 does it too.",
            Wish::Pause(!view.is_paused),
        ));
        rows.push(Row::button(
            "Rewind",
            "Pauses, and lets you take everybody back. F6 does it too.",
            Act::Choose(Choice::Rewind),
        ));
        rows.push(wish("End the race", "Everybody goes back to the lobby.", Wish::EndRace));
    }
    rows.extend(common_rows(view));
    rows.push(Row::button("Options", "Keys, sound and graphics.", Act::Open(Page::Options)));
    rows
}

pub(super) fn people_rows(view: &RoomView) -> Vec<Row> {
    let rows = |person: &Person| {
        let ways = [("Remove", "They can join again.", false), ("Ban", "Until you stop hosting.", true)];
        ways.map(|(verb, about, is_ban)| {
            let act = Act::Choose(Choice::Online(Wish::Kick { player_id: person.player_id.clone(), is_ban }));
            Row::choice(&person.name, verb, about, act)
        })
    };
    view.room.people.iter().filter(|person| !person.is_host).flat_map(rows).collect()
}

/// Who is there, and the chat. Returns a line that has been entered.
pub(super) fn details(
    ui: &Ui,
    place: Rect,
    view: &RoomView,
    line: &mut String,
    focus: Option<Field>,
) -> Option<String> {
    let room = view.room;
    panel(ui, place, |ui| {
        ui.label(RichText::new(printable(&room.name)).font(heavy(22.0)).color(WHITE));
        ui.label(RichText::new(printable(&format!("{} on {}", room.mode, room.track))).font(heavy(17.0)).color(ACCENT));
        if !room.goal.is_empty() {
            ui.label(RichText::new(printable(&room.goal)).size(14.0).color(WHITE));
        }
        if let Some(invitation) = view.invitation {
            ui.label(RichText::new(invitation.to_string()).size(12.0).color(DIM));
        }
        caption(ui, &status(room));
        let people = egui::ScrollArea::vertical().id_salt("people").max_height(place.height() * 0.4);
        people.show(ui, |ui| room.people.iter().for_each(|person| show_person(ui, view, person)));
        ui.separator();
        let height = (place.bottom() - ui.cursor().top() - 64.0).max(40.0);
        let chat = egui::ScrollArea::vertical().id_salt("chat").max_height(height).min_scrolled_height(height);
        chat.auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for Remark { from, text, .. } in view.chat {
                let (line, color) =
                    from.as_ref().map_or((text.clone(), DIM), |name| (format!("{name}: {text}"), WHITE));
                ui.label(RichText::new(printable(&line)).size(15.0).color(color));
            }
        });
        Field::Chat.show(ui, line, "Say something", MAX_CHAT, focus).then(|| std::mem::take(line))
    })
}

fn status(room: &Room) -> String {
    let riders = room.people.iter().filter(|person| !person.choices.watches).count();
    match room.quorum.map(usize::from) {
        _ if room.is_racing => "A race is under way.".into(),
        None => "The host starts the race.".into(),
        Some(least) if riders < least => format!("Waiting for {} more.", least - riders),
        Some(_) => "It starts when everybody is ready, or within 20 s.".into(),
    }
}

fn show_person(ui: &mut Ui, view: &RoomView, person: &Person) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    let (pen, at) = (Pen::new(ui), |share: f32| rect.lerp_inside([share, 0.5]));
    let is_me = person.player_id == view.me.player_id;
    pen.painter.rect_filled(rect, 4.0, if is_me { OWN } else { DIM.gamma_multiply(0.1) });
    pen.painter.circle_filled(at(0.035), 6.0, color_of(view.room, person).map_or(Color32::from_gray(90), tint));
    pen.fitted(at(0.08), Align2::LEFT_CENTER, &person.name, 15.0, WHITE, rect.width() * 0.36);
    pen.fitted(at(0.46), Align2::LEFT_CENTER, class_of(view.room, person), 14.0, DIM, rect.width() * 0.18);
    let (state, color) = match &person.choices {
        Choices { watches: true, .. } => ("watches", DIM),
        _ if person.is_host => ("host", ACCENT),
        _ if view.room.is_racing => ("", DIM),
        _ if !person.is_loaded => ("loading", AMBER),
        Choices { is_ready: true, .. } => ("ready", READY),
        _ => ("not ready", DIM),
    };
    pen.text(at(0.65), Align2::LEFT_CENTER, state, 14.0, color);
    pen.text(
        at(0.98),
        Align2::RIGHT_CENTER,
        &format!("{} ms", person.ping),
        13.0,
        if person.ping > 250 { DANGER } else { DIM },
    );
}
