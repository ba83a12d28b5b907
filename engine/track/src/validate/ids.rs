//! Ids and fields that the loaded mods do not know.

use std::collections::BTreeMap;

use pitlane_files::{did_you_mean, nearest};

use super::{Fix, Flaw, Known, Remedy, Severity};
use crate::{Part, Track};

/// The least factor on the top speed at which bikes still get across a surface.
const LEAST_SPEED: f32 = 0.1;

pub(super) fn unknown(track: &Track, known: &Known) -> Vec<Flaw> {
    let pickups = track.pickups.iter().zip(0..).filter_map(|(it, at)| Some((Part::Pickup(at), it.kind.clone()?)));
    let bodies = track.bodies.iter().zip(0..).map(|(it, at)| (Part::Body(at), it.kind.clone()));
    let in_full = |id: &str| if id.contains(':') { id.to_owned() } else { format!("base:{id}") };
    let surfaces = track.parts().filter_map(|part| Some((part, in_full(track.point(part)?.surface()?))));
    let placeable: Vec<&str> = known.bodies.keys().copied().collect();
    let mut flaws = undefined(track, pickups, &known.pickups, "a pickup", "skipped");
    flaws.extend(undefined(track, bodies, &placeable, "a body with `fields`", "skipped"));
    flaws.extend(undefined(track, surfaces, &known.surfaces, "a surface", "plain road"));
    flaws.extend(track.parts().find_map(|part| {
        let id = in_full(track.point(part)?.surface()?);
        let message = format!("the surface `{id}` takes nearly all of a bike's top speed, so bikes stop on it");
        (*known.flyer.surfaces.get(&id)? < LEAST_SPEED).then(|| Flaw::about(track, part, message, None))
    }));
    flaws.extend(wrong_fields(track, known));
    flaws.extend(unlisted(track));
    flaws
}

/// One flaw for each unknown id, at its first use.
fn undefined(
    track: &Track,
    uses: impl Iterator<Item = (Part, String)>,
    ids: &[&str],
    what: &str,
    fate: &str,
) -> Vec<Flaw> {
    let mut unknown: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    uses.filter(|(_, id)| !ids.contains(&id.as_str())).for_each(|(part, id)| unknown.entry(id).or_default().push(part));
    let flaw = |(id, parts): (String, Vec<Part>)| {
        let which = if parts.len() == 1 { "it is".to_owned() } else { format!("all {} are", parts.len()) };
        let bare = id.strip_prefix("base:").unwrap_or(&id);
        let in_full = ids.iter().find(|it| it.split_once(':').is_some_and(|(_, name)| name == bare));
        let hint = in_full.map_or_else(|| did_you_mean(&id, ids), |it| format!("; write `{it}`"));
        let fix = in_full.map(|it| (*it).to_owned()).or_else(|| nearest(&id, ids)).map(Fix::Rename);
        Flaw::about(track, parts[0], format!("no loaded mod defines `{id}` as {what}, so {which} {fate}{hint}"), fix)
    };
    unknown.into_iter().map(flaw).collect()
}

fn wrong_fields(track: &Track, known: &Known) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (index, body) in track.bodies.iter().enumerate() {
        let Some(fields) = known.bodies.get(body.kind.as_str()) else { continue };
        for (key, value) in &body.fields {
            let (message, better) = match fields.get(key).map(|field| (field.check(value), field.nearest(value))) {
                Some((Ok(()), _)) => continue,
                Some((Err(cause), used)) => (format!("the field `{key}`: {cause}; {used} is used"), Some(used)),
                None => (format!("`{}` has no field `{key}`{}", body.kind, did_you_mean(key, fields.keys())), None),
            };
            let remedy = Some(Remedy::SetField(key.clone(), better));
            flaws.push(Flaw { remedy, ..Flaw::about(track, Part::Body(index), message, None) });
        }
    }
    flaws
}

/// A track without `needs` makes no claim.
fn unlisted(track: &Track) -> Option<Flaw> {
    let missing: Vec<&str> =
        track.mods_used().into_iter().filter(|id| !track.needs.iter().any(|it| it == id)).collect();
    (!track.needs.is_empty() && !missing.is_empty()).then(|| {
        let message = format!("needs: the track also uses {}", missing.join(", "));
        Flaw { remedy: Some(Remedy::UpdateNeeds), ..Flaw::general(Severity::Warning, message) }
    })
}
