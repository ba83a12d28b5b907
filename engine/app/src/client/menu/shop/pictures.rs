//! The pictures of the mods in view, fetched a few at a time.

use std::collections::BTreeMap;
use std::thread::JoinHandle;

use egui::{Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, pos2};
use pitlane_index::Source;

const AT_ONCE: usize = 4;
const KEPT: usize = 100;
const SIZE: [u32; 2] = [480, 270];
/// In bytes, to decode one.
const MEMORY: u64 = 32 << 20;

enum Picture {
    Coming(JoinHandle<Option<ColorImage>>),
    /// `None` if it could not be had.
    Here(Option<TextureHandle>),
}

#[derive(Default)]
pub(super) struct Pictures(BTreeMap<(Source, String), Picture>);

fn fetch(source: &Source, id: &str) -> Option<ColorImage> {
    let mut reader =
        image::ImageReader::new(std::io::Cursor::new(source.picture(id).ok()?)).with_guessed_format().ok()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MEMORY);
    reader.limits(limits);
    let picture = reader.decode().ok()?.thumbnail_exact(SIZE[0], SIZE[1]).into_rgb8();
    Some(ColorImage::from_rgb(SIZE.map(|side| side as usize), &picture))
}

impl Pictures {
    /// Draws it, or until it has come a blank.
    pub(super) fn paint(&mut self, painter: &Painter, rect: Rect, source: &Source, id: &str) {
        let (key, is_coming) = (
            (source.clone(), id.to_owned()),
            |it: &Picture| matches!(it, Picture::Coming(thread) if !thread.is_finished()),
        );
        if self.0.len() > KEPT {
            self.0.retain(|_, picture| is_coming(picture));
        }
        let picture = match self.0.remove(&key) {
            Some(Picture::Coming(thread)) if thread.is_finished() => {
                let load = |image| painter.ctx().load_texture("mod", image, egui::TextureOptions::LINEAR);
                Some(Picture::Here(thread.join().ok().flatten().map(load)))
            }
            None if self.0.values().filter(|it| is_coming(it)).count() < AT_ONCE => {
                let (source, id) = key.clone();
                Some(Picture::Coming(std::thread::spawn(move || fetch(&source, &id))))
            }
            other => other,
        };
        match &picture {
            Some(Picture::Here(Some(texture))) => {
                painter.image(texture.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE)
            }
            _ => painter.rect_filled(rect, 2.0, Color32::from_rgb(22, 32, 60)),
        };
        self.0.extend(picture.map(|picture| (key, picture)));
    }
}
