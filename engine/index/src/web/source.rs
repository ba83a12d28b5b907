//! Where an index is: a folder's URL, or a folder of this machine.

use std::fmt;
use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use pitlane_files::read_limited;
use pitlane_mods::is_web_address;
use serde::{Deserialize, Serialize};

use super::transfer::{Limit, Watcher, fetch};

/// What people type into an address, and a request cannot carry.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'\\');

/// Where an index is. There is one way to write each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Source(String);

impl Source {
    /// Takes a folder's URL or path, or that of the index.json or index.html in it.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let text = typed.trim().trim_matches(['"', '\'']);
        if is_web_address(text) {
            let (scheme, rest) = text.split(['#', '?']).next().and_then(|it| it.split_once("://")).unwrap_or_default();
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            if host.contains('@') {
                return Err(
                    "an address with a name or a password would be kept and exported as it is; leave them out".into()
                );
            }
            let parts = path.split('/').filter(|part| !["", "index.json", "index.html"].contains(part));
            let path: String = parts.map(|part| format!("{}/", utf8_percent_encode(part, UNSAFE))).collect();
            return Ok(Self(format!("{}://{}/{path}", scheme.to_lowercase(), host.to_lowercase())));
        }
        let local =
            text.strip_prefix("file://").map_or(text.into(), |path| percent_decode_str(path).decode_utf8_lossy());
        let path = Path::new(&*local);
        let is_page = path.ends_with("index.json") || path.ends_with("index.html");
        let folder = path.canonicalize().map(|path| if is_page { path.with_file_name("") } else { path });
        match folder.and_then(|folder| folder.canonicalize()) {
            Ok(folder) if folder.is_dir() => Ok(Self(folder.display().to_string())),
            _ => Err(format!("{text}: no such folder; an address on the web starts with https://")),
        }
    }

    /// The address or the path of one of its files.
    pub(crate) fn place(&self, file: &str) -> String {
        match is_web_address(&self.0) {
            true => format!("{}{}", self.0, file.replace('+', "%2B")),
            false => Path::new(&self.0).join(file).display().to_string(),
        }
    }

    pub(crate) fn read(&self, file: &str, limit: Limit, watcher: Watcher) -> Result<Vec<u8>, String> {
        let place = self.place(file);
        if is_web_address(&place) {
            fetch(&place, limit, watcher)
        } else if Path::new(&place).is_file() {
            read_limited(Path::new(&place), limit.bytes()).map_err(|problem| problem.to_string())
        } else {
            Err(format!("{place}: no such file"))
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_copy_an_address_gives_the_same_source() {
        for typed in ["", "/", "/index.json", "/index.html?q=ice#top", "// "] {
            let source = Source::parse(&format!(" HTTPS://Example.org/My mods{typed}")).unwrap();
            assert_eq!(source.place("a+b.zip"), "https://example.org/My%20mods/a%2Bb.zip");
        }
        assert!(Source::parse("example.org/mods").unwrap_err().contains("starts with https://"));
    }
}
