//! Long sounds, which stay as their files are and are decoded as they play.

use std::io::Cursor;
use std::sync::Arc;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

use crate::asset::AssetId;

const MAX_MINUTES: u64 = 10;
/// Of a WAV file, at a time.
const FRAMES: usize = 2048;

/// A WAV or Ogg Vorbis file that has been found to play.
#[derive(Debug)]
pub struct Music {
    id: AssetId,
    name: String,
    bytes: Arc<[u8]>,
}

/// Music on its way through once.
pub struct Stream(Reader);

enum Reader {
    Wav(WavReader<Cursor<Arc<[u8]>>>),
    Ogg(Box<OggStreamReader<Cursor<Arc<[u8]>>>>),
}

impl Music {
    /// `name` is what it can be asked for by again.
    pub fn new(name: String, bytes: &[u8]) -> Result<Self, String> {
        let music = Self { id: AssetId(xxhash_rust::xxh3::xxh3_64(bytes)), name, bytes: bytes.into() };
        let mut stream = music.stream()?;
        let frames = match &stream.0 {
            Reader::Wav(wav) => wav.duration().into(),
            Reader::Ogg(_) => ogg_frames(bytes),
        };
        if !(1..=192_000).contains(&stream.rate()) || stream.next_frames().is_none() {
            Err("it has no sound in it".into())
        } else if frames > MAX_MINUTES * 60 * u64::from(stream.rate()) {
            Err(format!("it is over the limit of {MAX_MINUTES} minutes"))
        } else {
            Ok(music)
        }
    }

    pub fn id(&self) -> AssetId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn stream(&self) -> Result<Stream, String> {
        let file = Cursor::new(self.bytes.clone());
        Ok(Stream(match self.bytes.starts_with(b"OggS") {
            true => Reader::Ogg(
                OggStreamReader::new(file).map_err(|error| format!("it is not Ogg Vorbis: {error}"))?.into(),
            ),
            false => Reader::Wav(WavReader::new(file).map_err(|error| error.to_string())?),
        }))
    }
}

/// The last page says how many there are in all.
fn ogg_frames(bytes: &[u8]) -> u64 {
    let page = bytes.windows(14).rfind(|page| page.starts_with(b"OggS\0"));
    page.and_then(|page| page[6..].try_into().ok()).map_or(0, |count| i64::from_le_bytes(count).max(0) as u64)
}

impl Stream {
    pub fn rate(&self) -> u32 {
        match &self.0 {
            Reader::Wav(wav) => wav.spec().sample_rate,
            Reader::Ogg(ogg) => ogg.ident_hdr.audio_sample_rate,
        }
    }

    /// Some more, each as left and right. `None` at the end, or where the file is damaged.
    pub fn next_frames(&mut self) -> Option<Vec<[f32; 2]>> {
        let (channels, samples): (usize, Vec<f32>) = match &mut self.0 {
            Reader::Wav(wav) => {
                let (spec, channels) = (wav.spec(), usize::from(wav.spec().channels));
                let (count, full) = (FRAMES * channels, 2f32.powi(i32::from(spec.bits_per_sample) - 1));
                let samples = match spec.sample_format {
                    SampleFormat::Float => wav.samples::<f32>().take(count).map_while(Result::ok).collect(),
                    SampleFormat::Int => {
                        wav.samples::<i32>().take(count).map_while(|x| Some(x.ok()? as f32 / full)).collect()
                    }
                };
                (channels, samples)
            }
            Reader::Ogg(ogg) => {
                let packet =
                    std::iter::from_fn(|| ogg.read_dec_packet_itl().ok()?).find(|packet| !packet.is_empty())?;
                (ogg.ident_hdr.audio_channels.into(), packet.into_iter().map(|x| f32::from(x) / 32768.0).collect())
            }
        };
        let tame = |x: f32| if x.is_finite() { x.clamp(-1.0, 1.0) } else { 0.0 };
        let frames =
            samples.chunks(channels.max(1)).map(|frame| [frame[0], *frame.get(1).unwrap_or(&frame[0])].map(tame));
        Some(frames.collect()).filter(|frames: &Vec<_>| !frames.is_empty())
    }
}
