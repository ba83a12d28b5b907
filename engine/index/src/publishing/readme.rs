//! A mod's README as HTML in which the author's text stays text: no markup of their own, no script, and no picture from elsewhere.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use pitlane_files::decode;
use pitlane_mods::{is_web_address, path_in_mod};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const NAMES: [&str; 3] = ["readme.md", "readme.txt", "readme"];
const MAX_TEXT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Readme<'a> {
    pub(super) html: String,
    /// The mod's pictures that it shows, by the names that they have beside the page.
    pub(super) pictures: Vec<(String, &'a [u8])>,
}

pub(super) fn render(files: &BTreeMap<String, Vec<u8>>) -> Readme<'_> {
    let file = NAMES.iter().find_map(|name| files.iter().find(|(file, _)| file.eq_ignore_ascii_case(name)));
    let text = file.map(|(_, bytes)| decode(&bytes[..bytes.len().min(MAX_TEXT)])).unwrap_or_default();
    let (mut pictures, mut closers, mut html) = (Vec::new(), Vec::new(), String::new());
    let mut copy = |address: &str| {
        let (file, bytes) =
            files.get_key_value(&path_in_mod("", &percent_decode_str(address).decode_utf8_lossy()).ok()?)?;
        let ending = file.rsplit_once('.')?.1.to_ascii_lowercase();
        let name = ["png", "jpg", "jpeg", "gif", "webp"]
            .contains(&&*ending)
            .then(|| format!("shown-{}.{ending}", &crate::format::sha256(bytes)[..12]))?;
        pictures.push((name.clone(), &bytes[..]));
        Some(name)
    };
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).filter_map(|event| {
        let tag = match event {
            Event::Html(text) | Event::InlineHtml(text) => return Some(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => return Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => return Some(Event::End(TagEnd::Paragraph)),
            Event::End(TagEnd::Link | TagEnd::Image) => return closers.pop().flatten().map(Event::End),
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => match copy(&dest_url) {
                Some(name) => Some(Tag::Image { link_type, dest_url: name.into(), title, id }),
                None => is_web_address(&dest_url).then_some(Tag::Link { link_type, dest_url, title, id }),
            },
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                is_web_address(&dest_url).then_some(Tag::Link { link_type, dest_url, title, id })
            }
            other => return Some(other),
        };
        closers.push(tag.as_ref().map(Tag::to_end));
        tag.map(Event::Start)
    });
    pulldown_cmark::html::push_html(&mut html, events);
    Readme { html, pictures }
}
