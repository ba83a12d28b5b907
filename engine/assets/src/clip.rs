//! Short sounds, mixed down to one channel so that they can be placed in the world.

use crate::asset::Asset;
use crate::stream::Stream;

const MAX_SECONDS: usize = 30;

pub(super) fn decode(bytes: &[u8]) -> Result<Asset, String> {
    let (mut stream, mut samples) = (Stream::open(bytes.into())?, Vec::new());
    while let Some(more) = stream.next_samples() {
        samples.extend(more.chunks(stream.channels).map(|frame| frame.iter().sum::<f32>() / frame.len() as f32));
        if samples.len() > MAX_SECONDS * stream.rate() as usize {
            return Err(format!("it is over the limit of {MAX_SECONDS} seconds"));
        }
    }
    if samples.is_empty() && stream.frames != Some(0) {
        return Err("it has no sound in it".into());
    }
    Ok(Asset::Clip { rate: stream.rate(), samples })
}
