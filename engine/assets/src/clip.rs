//! WAV and Ogg Vorbis sounds, mixed down to one channel so that they can be placed in the world.

use std::io::Cursor;

use crate::asset::Asset;

const MAX_SECONDS: usize = 30;
const MAX_RATE: u32 = 192_000;
const MAX_CHANNELS: usize = 8;

pub(super) fn decode(bytes: &[u8]) -> Result<Asset, String> {
    if bytes.starts_with(b"OggS") { ogg(bytes) } else { wav(bytes) }
}

fn wav(bytes: &[u8]) -> Result<Asset, String> {
    let reader = hound::WavReader::new(bytes).map_err(|error| error.to_string())?;
    let spec = reader.spec();
    let full = 2f32.powi(i32::from(spec.bits_per_sample) - 1);
    match spec.sample_format {
        hound::SampleFormat::Float => mix(spec.sample_rate, spec.channels.into(), reader.into_samples::<f32>()),
        hound::SampleFormat::Int => mix(
            spec.sample_rate,
            spec.channels.into(),
            reader.into_samples::<i32>().map(|sample| sample.map(|x| x as f32 / full)),
        ),
    }
}

fn ogg(bytes: &[u8]) -> Result<Asset, String> {
    let mut reader = lewton::inside_ogg::OggStreamReader::new(Cursor::new(bytes))
        .map_err(|error| format!("it is not Ogg Vorbis: {error}"))?;
    let (rate, channels) = (reader.ident_hdr.audio_sample_rate, reader.ident_hdr.audio_channels);
    let packets = std::iter::from_fn(|| reader.read_dec_packet_itl().transpose());
    let samples = packets.flat_map(|packet| match packet {
        Ok(samples) => samples.into_iter().map(|x| Ok(f32::from(x) / 32768.0)).collect(),
        Err(error) => vec![Err(error)],
    });
    mix(rate, channels.into(), samples)
}

fn mix<E: ToString>(
    rate: u32,
    channels: usize,
    interleaved: impl Iterator<Item = Result<f32, E>>,
) -> Result<Asset, String> {
    if !(1..=MAX_RATE).contains(&rate) || !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(format!("it is over the limit of {MAX_RATE} Hz or {MAX_CHANNELS} channels"));
    }
    let most = MAX_SECONDS * rate as usize * channels;
    let all: Vec<f32> = interleaved.take(most + 1).collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    if all.len() > most {
        return Err(format!("it is over the limit of {MAX_SECONDS} seconds"));
    }
    let mean = |frame: &[f32]| (frame.iter().filter(|x| x.is_finite()).sum::<f32>() / channels as f32).clamp(-1.0, 1.0);
    Ok(Asset::Clip { rate, samples: all.chunks(channels).map(mean).collect() })
}
