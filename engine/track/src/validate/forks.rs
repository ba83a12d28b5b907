//! Branches that do not leave or join the road well.

use super::{Fix, Flaw, Way};
use crate::Part;

pub(super) fn poor_forks(way: Way) -> Vec<Flaw> {
    let Some(byway) = way.main.byway(way.number) else { return Vec::new() };
    if !byway.is_apart {
        let message =
            "it runs on the road for half its length; move its points further to one side, or its ends further apart";
        let flaw = Flaw::about(way.track, Part::Branch(way.number - 1), message, Some(Fix::Delete));
        return vec![Flaw { position: Some(way.road.at(way.road.length() / 2.0).position), ..flaw }];
    }
    let mouth = |(verb, from, to): (&str, f32, f32)| {
        let distances = (0..=(to - from) as u32).map(|step| from + step as f32);
        distances.into_iter().find_map(|along| {
            let distance = byway.distance(along);
            let (own, main, stretch) = (way.road.at(along), way.main.at(distance), way.main.stretch_at(distance));
            let cause = match () {
                () if own.forward.dot(main.forward) < 0.2 => "at too sharp an angle",
                () if own.gap || main.gap => "at a gap",
                () if stretch.is_tunnel || way.road.stretch_at(along).is_tunnel => "in a tunnel",
                () if way.main.is_upended(way.main.locate(distance).0) => "where that is far from level",
                () => return None,
            };
            Some(way.flaw(along, format!("the branch {verb} the road {cause}"), None))
        })
    };
    [("leaves", 0.0, byway.parts), ("joins", byway.joins, way.road.length())].into_iter().filter_map(mouth).collect()
}
