//! Where a server is, as people pass that on.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use super::keys::Fingerprint;

pub const DEFAULT_PORT: u16 = 47800;
const SCHEME: &str = "pitlane://";

/// `pitlane://HOST:PORT/KEY`, or just an address.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Invitation {
    /// A name or an address, with its port.
    pub address: String,
    pub key: Option<Fingerprint>,
}

impl Invitation {
    /// For a server that listens there. One that listens on every address is named by this machine's in its local network.
    pub fn to(mut listening: SocketAddr, key: Fingerprint) -> Self {
        if listening.ip().is_unspecified() {
            let own = if_addrs::get_if_addrs().unwrap_or_default().into_iter().filter(|it| it.ip().is_ipv4());
            let best = own.min_by_key(|it| (it.is_loopback(), !it.is_oper_up(), it.is_link_local()));
            listening.set_ip(best.map_or(IpAddr::from([127, 0, 0, 1]), |it| it.ip()));
        }
        Self { address: listening.to_string(), key: Some(key) }
    }
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key {
            Some(key) => write!(f, "{SCHEME}{}/{key}", self.address),
            None => f.write_str(&self.address),
        }
    }
}

impl FromStr for Invitation {
    type Err = String;

    /// An invitation may come with the words and the quotes that were round it.
    fn from_str(text: &str) -> Result<Self, String> {
        let after_scheme = text.to_ascii_lowercase().split_once(SCHEME).map(|(_, rest)| rest.to_owned());
        let text = after_scheme.as_deref().and_then(|rest| rest.split_whitespace().next()).unwrap_or(text);
        let text = text.trim().trim_matches(|c| "\"'`<>().,!/".contains(c));
        let (place, key) = text.split_once('/').map_or((text, None), |(place, key)| (place, Some(key)));
        let key = key
            .map(str::parse)
            .transpose()
            .map_err(|_| "the invitation's key is cut short or mistyped; copy all of it")?;
        let address = match (place.parse::<SocketAddr>(), place.trim_matches(['[', ']']).parse::<IpAddr>()) {
            (Ok(address), _) => Some(address.to_string()),
            (_, Ok(address)) => Some(SocketAddr::new(address, DEFAULT_PORT).to_string()),
            _ => with_port(place),
        };
        let unreadable =
            || "expected an invitation, or an address such as 192.168.1.20 or example.org:47800".to_owned();
        Ok(Self { address: address.ok_or_else(unreadable)?, key })
    }
}

fn with_port(place: &str) -> Option<String> {
    let (name, port) =
        place.split_once(':').map_or(Some((place, DEFAULT_PORT)), |(name, port)| Some((name, port.parse().ok()?)))?;
    let is_name =
        (1..=253).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    is_name.then(|| format!("{}:{port}", name.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_is_read_as_people_paste_it() {
        let invitation = Invitation::to("127.0.0.1:5".parse().unwrap(), Fingerprint::of(b"x"));
        let text = invitation.to_string();
        for pasted in [
            format!("  {text}\r\n"),
            format!("pitlane join \"{text}\" --name A"),
            format!("invitation: <{text}>."),
            text.to_uppercase(),
        ] {
            assert_eq!(pasted.parse(), Ok(invitation.clone()), "{pasted}");
        }
        let address = |text: &str| text.parse::<Invitation>().map(|it| it.address).ok();
        let read =
            ["Example.org", "10.0.0.1", "::1", "[::1]:9", "a b", "a:99999", "", &text[..text.len() - 1]].map(address);
        let wanted = ["example.org:47800", "10.0.0.1:47800", "[::1]:47800", "[::1]:9"].map(|it| Some(it.to_owned()));
        assert_eq!((&read[..4], &read[4..]), (&wanted[..], &[None, None, None, None][..]));
    }
}
