//! PNG icons.

use std::io::Cursor;

use crate::asset::Asset;

const MAX_SIDE: u32 = 2048;

pub(super) fn decode(bytes: &[u8]) -> Result<Asset, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    if width.max(height) > MAX_SIDE {
        return Err(format!("it is over the limit of {MAX_SIDE} pixels a side"));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(|error| error.to_string())?;
    let widen = |pixel: &[u8]| match *pixel {
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b, alpha] => [r, g, b, alpha],
        _ => [pixel[0], pixel[pixel.len() / 2], pixel[pixel.len() - 1], 255],
    };
    let rgba = pixels[..frame.buffer_size()].chunks(frame.color_type.samples()).flat_map(widen).collect();
    Ok(Asset::Picture { size: [frame.width as usize, frame.height as usize], rgba })
}
