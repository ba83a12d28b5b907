//! The commands. One table gives both the menus and the shortcuts, so the menus always show the real keys.

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::model::stunts::Stunt;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    New,
    Open,
    Import,
    Save,
    SaveAs,
    Export,
    Share,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    PlacePickup,
    PlaceRow,
    AddPoint,
    Shortcut,
    Stunt(Stunt),
    AddModel,
    Mirror,
    Reverse,
    Simplify,
    SpreadBoxes,
    Frame,
    TopView,
    Snap,
    Handles,
    Profile,
    Reference,
    DriveHere,
    DriveFromGrid,
    Trial,
}

pub(crate) type Entry = (Command, &'static str, Option<KeyboardShortcut>);

const fn key(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn ctrl(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn ctrl_shift(key: Key) -> Option<KeyboardShortcut> {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

pub(crate) const MENUS: [(&str, &[Entry]); 6] = [
    (
        "File",
        &[
            (Command::New, "New", ctrl(Key::N)),
            (Command::Open, "Open…", ctrl(Key::O)),
            (Command::Import, "Import…", ctrl(Key::I)),
            (Command::Save, "Save", ctrl(Key::S)),
            (Command::SaveAs, "Save as…", ctrl_shift(Key::S)),
            (Command::Export, "Export JSON…", ctrl(Key::E)),
            (Command::Share, "Share…", ctrl_shift(Key::E)),
            (Command::Quit, "Quit", ctrl(Key::Q)),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", ctrl(Key::Z)),
            (Command::Redo, "Redo", ctrl_shift(Key::Z)),
            (Command::Cut, "Cut", ctrl(Key::X)),
            (Command::Copy, "Copy", ctrl(Key::C)),
            (Command::Paste, "Paste", ctrl(Key::V)),
            (Command::Duplicate, "Duplicate", ctrl(Key::D)),
            (Command::Delete, "Delete", key(Key::Delete)),
            (Command::SelectAll, "Select all", ctrl(Key::A)),
        ],
    ),
    (
        "Add",
        &[
            (Command::PlacePickup, "Pickup", key(Key::P)),
            (Command::PlaceRow, "Row of pickups", key(Key::R)),
            (Command::AddPoint, "Road point", key(Key::A)),
            (Command::Shortcut, "Shortcut", key(Key::S)),
            (Command::Stunt(Stunt::Jump), "Jump", key(Key::J)),
            (Command::Stunt(Stunt::Loop), "Loop", key(Key::L)),
            (Command::Stunt(Stunt::Corkscrew), "Corkscrew", key(Key::C)),
            (Command::Stunt(Stunt::WallRide), "Wall ride", key(Key::W)),
            (Command::AddModel, "Model from a file…", None),
        ],
    ),
    (
        "Reshape",
        &[
            (Command::Mirror, "Mirror", key(Key::M)),
            (Command::Reverse, "Reverse the direction", None),
            (Command::Simplify, "Simplify", None),
            (Command::SpreadBoxes, "Spread the boxes evenly", None),
        ],
    ),
    (
        "View",
        &[
            (Command::Frame, "Frame selection", key(Key::F)),
            (Command::TopView, "Top view", key(Key::T)),
            (Command::Snap, "Snap to grid", key(Key::G)),
            (Command::Handles, "Road points", key(Key::H)),
            (Command::Profile, "Elevation profile", key(Key::E)),
            (Command::Reference, "Picture to trace…", None),
        ],
    ),
    (
        "Try",
        &[
            (Command::DriveHere, "Drive from the cursor", key(Key::F5)),
            (Command::DriveFromGrid, "Race from the grid", Some(KeyboardShortcut::new(Modifiers::SHIFT, Key::F5))),
            (Command::Trial, "Run AI races", key(Key::F6)),
        ],
    ),
];

const ALSO: [Entry; 2] = [(Command::Redo, "", ctrl(Key::Y)), (Command::Delete, "", key(Key::Backspace))];

pub(super) fn for_key(key: Key, modifiers: Modifiers) -> Option<Command> {
    let is_it = |shortcut: KeyboardShortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers);
    let mut entries = MENUS.iter().flat_map(|(_, entries)| *entries).chain(&ALSO);
    entries.find(|(.., shortcut)| shortcut.is_some_and(is_it)).map(|(command, ..)| *command)
}
