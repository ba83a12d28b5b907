//! Reads a WAV or Ogg Vorbis file a piece at a time.

use std::io::Cursor;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

const MAX_RATE: u32 = 192_000;
const MAX_CHANNELS: usize = 8;

/// A sound on its way through once.
pub struct Stream {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    pub(crate) channels: usize,
    /// What the header says. One that was written to a pipe may claim far too many.
    pub(crate) frames: Option<u64>,
}

impl Stream {
    pub(crate) fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let describe = |error: Error| match error {
            Error::Unsupported(_) => format!("save it as a PCM WAV or as Ogg Vorbis ({error})"),
            _ => format!("it is damaged ({error})"),
        };
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let probe = symphonia::default::get_probe();
        let format =
            probe.probe(&Default::default(), source, Default::default(), Default::default()).map_err(describe)?;
        let found = format.default_track(TrackType::Audio);
        let found = found.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)));
        let (track, codec) = found.ok_or("it has no sound in it")?;
        let (rate, channels) = (codec.sample_rate.unwrap_or(0), codec.channels.as_ref().map_or(0, |it| it.count()));
        if !(1..=MAX_RATE).contains(&rate) || !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(format!("it is over the limit of {MAX_RATE} Hz or {MAX_CHANNELS} channels"));
        }
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(describe)?;
        Ok(Self { track: track.id, frames: track.num_frames, format, decoder, rate, channels })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Some more, with the channels interleaved. `None` at the end, or where the file is damaged.
    pub(crate) fn next_samples(&mut self) -> Option<Vec<f32>> {
        let mut samples: Vec<f32> = Vec::new();
        while samples.is_empty() {
            let packet = self.format.next_packet().ok()??;
            if packet.track_id == self.track {
                self.decoder.decode(&packet).ok()?.copy_to_vec_interleaved(&mut samples);
            }
        }
        Some(samples.into_iter().map(|x| if x.is_finite() { x.clamp(-1.0, 1.0) } else { 0.0 }).collect())
    }

    /// The same, each as left and right.
    pub fn next_frames(&mut self) -> Option<Vec<[f32; 2]>> {
        let samples = self.next_samples()?;
        Some(samples.chunks(self.channels).map(|frame| [frame[0], *frame.get(1).unwrap_or(&frame[0])]).collect())
    }
}
