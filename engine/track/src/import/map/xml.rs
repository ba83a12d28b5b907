//! Walks the elements of an XML file, whatever their namespaces, and gives each fault its line.

use glam::DVec3;
use pitlane_files::{Problem, printable};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::import::earth::is_on_earth;
use crate::import::source::{NO_HEIGHT, quoted};

const MAX_NESTING: usize = 64;

/// Names are in lower case, without a prefix.
pub(super) struct Element {
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    offset: usize,
}

/// What is wrong with an element, and how many lines into it.
pub(super) struct Fault(pub String, pub usize);

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self(message, 0)
    }
}

impl Element {
    fn open(tag: &BytesStart, offset: usize) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes.push((text(attribute.key.local_name().as_ref()).to_lowercase(), text(&attribute.value)));
        }
        Ok(Self { name: text(tag.local_name().as_ref()).to_lowercase(), text: String::new(), attributes, offset })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Calls `close` at the end of each element, with those that lie round it and then itself.
pub(super) fn walk(
    file: &str,
    text: &str,
    mut close: impl FnMut(&[Element]) -> Result<(), Fault>,
) -> Result<(), Problem> {
    let problem = |offset: usize, Fault(message, lines): Fault| {
        let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        Problem::new(file, message).at_line(line + lines)
    };
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut path: Vec<Element> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let fault = |message: String| problem(offset, message.into());
        let damaged = |error: quick_xml::Error| fault(format!("the XML is damaged: {}", printable(&error.to_string())));
        let mut append = |more: &str| path.last_mut().into_iter().for_each(|element| element.text += more);
        match reader.read_event().map_err(damaged)? {
            Event::Text(more) => append(&String::from_utf8_lossy(&more)),
            Event::CData(more) => append(&String::from_utf8_lossy(&more)),
            Event::GeneralRef(name) => {
                let written = format!("&{};", String::from_utf8_lossy(&name));
                append(unescape(&written).as_deref().unwrap_or(&written));
            }
            Event::Start(_) if path.len() == MAX_NESTING => {
                return Err(fault(format!("nesting is over the limit of {MAX_NESTING} levels")));
            }
            Event::Start(tag) => path.push(Element::open(&tag, offset).map_err(damaged)?),
            Event::End(_) => {
                let Some(element) = path.last() else { continue };
                close(&path).map_err(|fault| problem(element.offset, fault))?;
                path.pop();
            }
            Event::Eof => {
                let cut = |open: &Element| Err(fault(format!("the file is cut short, inside {}", quoted(&open.name))));
                return path.last().map_or(Ok(()), cut);
            }
            _ => {}
        }
    }
}

/// A place from its numbers as they are written.
pub(super) fn position(longitude: &str, latitude: &str, height: Option<&str>) -> Result<DVec3, String> {
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let place = number(longitude).zip(number(latitude)).filter(|(east, north)| is_on_earth(*east, *north));
    let (east, north) = place.ok_or_else(|| {
        format!("expected degrees, found the longitude {} and the latitude {}", quoted(longitude), quoted(latitude))
    })?;
    Ok(DVec3::new(east, north, height.and_then(number).filter(|height| height.is_finite()).unwrap_or(NO_HEIGHT)))
}
