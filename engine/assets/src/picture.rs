//! PNG and JPEG pictures.

use std::io::Cursor;
use std::sync::OnceLock;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::asset::{Asset, AssetId, Loaded};
use crate::room::Room;

const MAX_SIDE: u32 = 4096;

fn open(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let decoder = reader.into_decoder().map_err(describe)?;
    match decoder.dimensions() {
        (0, _) | (_, 0) => Err("it has no pixels".into()),
        (width, height) if width.max(height) > MAX_SIDE => {
            Err(format!("at {width} by {height}, it is over the limit of {MAX_SIDE} pixels a side"))
        }
        _ => Ok(decoder),
    }
}

fn describe(error: ImageError) -> String {
    match error {
        ImageError::Unsupported(_) => format!("save it as an ordinary PNG or JPEG ({error})"),
        _ => format!("it is damaged ({})", error.to_string().trim()),
    }
}

/// The id that a picture will have, and the bytes that it will take, from its header alone.
pub(crate) fn weigh(bytes: &[u8]) -> Result<(AssetId, usize), String> {
    let (width, height) = open(bytes)?.dimensions();
    Ok((AssetId(xxhash_rust::xxh3::xxh3_64(bytes)), width as usize * height as usize * 4))
}

pub(crate) fn load(bytes: &[u8], room: &Room) -> Result<Loaded, String> {
    let (id, weight) = weigh(bytes)?;
    if let Some(known) = id.get() {
        return Ok((id, known));
    }
    room.clone().take([(id, weight)].into())?;
    let image = DynamicImage::from_decoder(open(bytes)?).map_err(describe)?.into_rgba8();
    let size = [image.width() as usize, image.height() as usize];
    Ok((id, id.keep(Asset::Picture { size, rgba: image.into_raw() })))
}

/// Magenta and black squares, which nobody takes for what was meant.
pub fn placeholder() -> Loaded {
    const SIDE: usize = 64;
    let pixel = |index: usize| {
        if (index / SIDE / 8 + index / 8).is_multiple_of(2) { [255, 0, 255, 255] } else { [20, 0, 20, 255] }
    };
    static KEPT: OnceLock<Loaded> = OnceLock::new();
    let id = AssetId(xxhash_rust::xxh3::xxh3_64(b"placeholder"));
    let draw = || (id, id.keep(Asset::Picture { size: [SIDE; 2], rgba: (0..SIDE * SIDE).flat_map(pixel).collect() }));
    KEPT.get_or_init(draw).clone()
}

/// One white pixel.
pub(crate) fn blank() -> Loaded {
    let id = AssetId(xxhash_rust::xxh3::xxh3_64(b"blank"));
    (id, id.keep(Asset::Picture { size: [1, 1], rgba: vec![255; 4] }))
}
