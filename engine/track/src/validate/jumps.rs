//! Gaps that a bike does not get over.

use super::{Flaw, Remedy, Way};
use crate::{Course, Flyer, Jump, Outcome, Point, Prop, PropShape, TrackFile, yaw_of};

/// Beyond this many, a track is not searched for better ramps.
const MOST_MENDED: usize = 8;

pub(super) fn failures(course: &Course, ways: &[Way], flyer: &Flyer) -> Vec<Flaw> {
    let failed = course.jumps(flyer).into_iter().filter(|jump| jump.outcome != Outcome::Lands);
    let flaw = |(number, jump): (usize, Jump)| {
        let (way, length) = (ways[jump.way], jump.length());
        let message = match (jump.outcome, jump.ramp) {
            (Outcome::FallsShort(reach), None) => format!(
                "the gap is {length:.0} m long and has no ramp, so a bike gets {:.0} m; put one before it, or lower the far side",
                reach.floor()
            ),
            (Outcome::FallsShort(reach), Some(_)) => format!(
                "the gap is {length:.0} m long, and off its ramp a bike gets {:.0} m; raise the ramp, shorten the gap or lower the far side",
                reach.floor()
            ),
            _ => {
                "a bike that jumps the gap flies straight on, and comes down beside the road; straighten the road here"
                    .to_owned()
            }
        };
        let remedy = (number < MOST_MENDED).then(|| better_ramp(way, &jump, flyer)).flatten();
        Flaw { remedy, ..way.flaw(jump.from, message, None) }
    };
    failed.enumerate().map(flaw).collect()
}

/// The lowest ramp across the whole road that gets a bike over.
fn better_ramp(way: Way, jump: &Jump, flyer: &Flyer) -> Option<Remedy> {
    let section = way.road.at(jump.from - 5.0);
    let ramp = |height: f64| Prop {
        at: Point::rounded(section.position),
        shape: Some(PropShape::Ramp),
        size: Some([10.0, f64::from(section.width).round(), height]),
        yaw: Some((f64::from(yaw_of(section.forward)) * 1000.0).round() / 1000.0 + 0.0),
        ..Prop::default()
    };
    let clears = |ramp: &Prop| {
        let file = TrackFile { props: vec![ramp.clone()], ..TrackFile::default() };
        file.jump(way.main, jump.way, (jump.from, jump.to), flyer).outcome == Outcome::Lands
    };
    (4..=10).map(|halves| ramp(f64::from(halves) / 2.0)).find(clears).map(|ramp| Remedy::Ramp(jump.ramp, ramp))
}
