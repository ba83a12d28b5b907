//! From longitude and latitude to metres, anywhere on Earth.

use glam::DVec3;

use super::source::Sample;

/// The WGS 84 ellipsoid: the equator's radius, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 0.006_694_38;
/// The share by which a degree of longitude may vary over a line that is mapped as if it did not.
const DISTORTION: f64 = 0.002;

pub(super) fn is_on_earth(longitude: f64, latitude: f64) -> bool {
    longitude.abs() <= 360.0 && latitude.abs() <= 90.0
}

/// The place at sea level, in metres from the Earth's centre.
pub(super) fn ground(degrees: DVec3) -> DVec3 {
    let ((y, x), (sin, cos)) = (libm::sincos(degrees.x.to_radians()), libm::sincos(degrees.y.to_radians()));
    DVec3::new(cos * x, cos * y, sin * (1.0 - ECCENTRICITY)) * RADIUS / (1.0 - ECCENTRICITY * sin * sin).sqrt()
}

/// Turns degrees into metres east and north of the first point.
pub(super) fn flatten(line: &mut [Sample]) {
    let Some(first) = line.first().map(|sample| sample.at) else { return };
    let latitude = (line.iter().map(|sample| sample.at.y).sum::<f64>() / line.len() as f64).to_radians();
    let turn = |at: DVec3| ((at.x - first.x + 180.0).rem_euclid(360.0) - 180.0).to_radians();
    let is_even = |sample: &Sample| {
        (libm::cos(sample.at.y.to_radians()) / libm::cos(latitude) - 1.0).abs().max(turn(sample.at).abs()) < DISTORTION
    };
    if !line.iter().all(is_even) {
        return onto_tangent_plane(line);
    }
    let flattening = 1.0 - ECCENTRICITY * libm::pow(libm::sin(latitude), 2.0);
    let (east, north) =
        (RADIUS / flattening.sqrt() * libm::cos(latitude), RADIUS * (1.0 - ECCENTRICITY) / libm::pow(flattening, 1.5));
    for Sample { at, .. } in line {
        *at = DVec3::new(turn(*at) * east, (at.y - first.y).to_radians() * north, at.z);
    }
}

/// For a long line, or one near a pole. Each point keeps its bearing and distance from the first.
fn onto_tangent_plane(line: &mut [Sample]) {
    let first = line[0].at;
    let ((y, x), (sin, cos)) = (libm::sincos(first.x.to_radians()), libm::sincos(first.y.to_radians()));
    let (origin, east, north) = (ground(first), DVec3::new(-y, x, 0.0), DVec3::new(-sin * x, -sin * y, cos));
    for Sample { at, .. } in line {
        let away = ground(*at) - origin;
        let bearing = glam::DVec2::new(away.dot(east), away.dot(north)).normalize_or(glam::DVec2::X);
        *at = (bearing * away.length()).extend(at.z);
    }
}
