//! What the list, the inspector and the problems all call a part.

use pitlane_files::printable;
use pitlane_sim::{BodyKind, Catalog, Def};
use pitlane_track::{Flaw, Part, PropShape, Track, bare_name};

use super::kinds;

/// "mod:jump_pad" is "Jump pad".
pub(crate) fn readable(id: &str) -> String {
    let name = bare_name(id).replace(['_', '-'], " ");
    let mut letters = name.chars();
    printable(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
}

/// One that its mod has not named goes by its id.
pub(crate) fn of_body(kind: &Def<BodyKind>) -> String {
    let name = &kind.extras().name;
    if kind.id().replace('_', " ").ends_with(&name.replace('_', " ")) { readable(kind.id()) } else { printable(name) }
}

pub(crate) fn of_shape(shape: PropShape) -> &'static str {
    match shape {
        PropShape::Crate => "crate",
        PropShape::Wall => "wall",
        PropShape::Ramp => "ramp",
    }
}

/// Numbered as in the file, from 0.
pub(crate) fn short(part: Part) -> String {
    match part {
        Part::Point(index) => format!("Point {index}"),
        Part::Branch(index) => format!("Shortcut {index}"),
        Part::BranchPoint(branch, index) => format!("Shortcut {branch}, point {index}"),
        Part::Pickup(index) => format!("Pickup {index}"),
        Part::Pad(index) => format!("Pad {index}"),
        Part::Prop(index) => format!("Prop {index}"),
        Part::Marker(index) => format!("Marker {index}"),
        Part::Body(index) => format!("Body {index}"),
        _ => part.to_string(),
    }
}

/// With what kind of thing it is.
pub(crate) fn full(track: &Track, catalog: &Catalog, part: Part) -> String {
    let name = short(part);
    printable(&match part {
        Part::Point(0) => name + " (start)",
        Part::Point(index) if track.is_stage() && index + 1 == track.road.len() => name + " (finish)",
        Part::Pickup(index) => {
            let id = track.pickups[index].kind.as_deref();
            format!("{name}: {}", kinds::pickup(catalog, id).map_or(id.unwrap_or_default(), |kind| &kind.name))
        }
        Part::Prop(index) => format!("{name}: {}", of_shape(track.props[index].shape())),
        Part::Marker(index) => format!("{name}: {}", track.markers[index].tag),
        Part::Body(index) => {
            let id = &track.bodies[index].kind;
            format!("{name}: {}", kinds::body(catalog, id).map_or_else(|| id.clone(), of_body))
        }
        _ => name,
    })
}

/// What is special about the stretch after a point, such as "gap" or "ice, tunnel".
pub(crate) fn notes(track: &Track, part: Part) -> String {
    let Some(point) = track.point(part) else { return String::new() };
    let flags = [(point.gap == Some(true), "gap"), (point.is_tunnel(), "tunnel"), (point.is_magnetic(), "magnetic")];
    let flags = flags.into_iter().filter(|(is_on, _)| *is_on).map(|(_, word)| word.to_owned());
    point.surface().map(|id| readable(id).to_lowercase()).into_iter().chain(flags).collect::<Vec<_>>().join(", ")
}

pub(crate) fn of_flaw(flaw: &Flaw) -> String {
    flaw.part.map_or_else(|| reword(&flaw.message), |part| format!("{}: {}", short(part), flaw.message))
}

/// Gives a message that begins with a path in the file, such as "road[4]: ", the part's name instead.
pub(crate) fn reword(message: &str) -> String {
    let named = message.split_once(": ").and_then(|(path, rest)| {
        let numbers: Vec<usize> = path.split(['[', ']']).filter_map(|word| word.parse().ok()).collect();
        let (first, last) = (*numbers.first()?, *numbers.last()?);
        let lists = [Part::Point, Part::Branch, Part::Pickup, Part::Pad, Part::Prop, Part::Marker, Part::Body];
        let mut parts = lists.into_iter().map(|list| list(first)).chain([Part::BranchPoint(first, last)]);
        Some(format!("{}: {rest}", short(parts.find(|part| part.to_string() == path)?)))
    });
    named.unwrap_or_else(|| message.to_owned())
}
