//! Reads and checks the values of options.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use pitlane_net::DEFAULT_PORT;
use pitlane_track::UpAxis;

pub(super) fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn number(text: &str, low: f64, high: f64) -> Result<f64, String> {
    text.parse().ok().filter(|x| (low..=high).contains(x)).ok_or(format!("expected a number from {low} to {high}"))
}

pub(super) fn seconds(text: &str) -> Result<f64, String> {
    number(text, 0.0, 1e6)
}

pub(super) fn percent(text: &str) -> Result<f64, String> {
    number(text.trim_end_matches('%'), 0.0, 50.0)
}

/// An address of this machine and a port, or either alone.
pub(super) fn listening(text: &str) -> Result<SocketAddr, String> {
    let text = text.replace("localhost", "127.0.0.1");
    let address = text.parse::<IpAddr>().map(|address| SocketAddr::new(address, DEFAULT_PORT)).ok();
    let port = text.trim_start_matches(':').parse().map(|port| SocketAddr::from(([0, 0, 0, 0], port))).ok();
    text.parse()
        .ok()
        .or(address)
        .or(port)
        .ok_or_else(|| "expected an address of this machine and a port, such as 0.0.0.0:47800".into())
}

pub(super) fn scale(text: &str) -> Result<f64, String> {
    number(text, 1e-6, 1e6)
}

pub(super) fn width(text: &str) -> Result<f64, String> {
    number(text, 4.0, 100.0)
}

pub(super) fn up_axis(text: &str) -> Result<UpAxis, String> {
    match text {
        "y" | "Y" => Ok(UpAxis::Y),
        "z" | "Z" => Ok(UpAxis::Z),
        _ => Err("expected y or z".into()),
    }
}

/// A file to write. Its ending keeps a slip from overwriting something else.
pub(super) fn ending(wanted: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| match PathBuf::from(text) {
        path if path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case(wanted)) => Ok(path),
        _ => Err(format!("this writes {}, so name it FILE.{wanted}", wanted.to_uppercase())),
    }
}

pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (64..=8192).contains(pixels));
    let sides = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "expected a size such as 1280x720, with sides from 64 to 8192".into())
}
