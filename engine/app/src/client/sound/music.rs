//! Streams the music that a script has asked for, round and round.

use std::convert::Infallible;
use std::sync::Arc;

use kira::backend::Backend;
use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};
use kira::{AudioManager, Frame, Tween};
use pitlane_sim::{Music, Stream};

use super::level::decibels;

/// Against the sounds.
const LOUDNESS: f32 = 0.8;

/// It starts again at the end, and so never has one.
struct Endless {
    music: Arc<Music>,
    stream: Stream,
}

impl Decoder for Endless {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.stream.rate()
    }

    fn num_frames(&self) -> usize {
        usize::MAX / 2
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        let frames = self.stream.next_frames().or_else(|| {
            self.stream = self.music.stream().ok()?;
            self.stream.next_frames()
        });
        Ok(frames.unwrap_or(vec![[0.0; 2]]).into_iter().map(|[left, right]| Frame::new(left, right)).collect())
    }

    /// It is only ever asked for its start.
    fn seek(&mut self, index: usize) -> Result<usize, Infallible> {
        Ok(index)
    }
}

#[derive(Default)]
pub(super) struct Jukebox(Option<(Arc<Music>, StreamingSoundHandle<Infallible>)>);

impl Jukebox {
    /// `None` stops it.
    pub(super) fn play(&mut self, manager: &mut AudioManager<impl Backend>, music: Option<&Arc<Music>>, volume: f32) {
        if self.0.as_ref().map(|(playing, _)| playing.id()) != music.map(|music| music.id()) {
            let start = |music: &Arc<Music>| {
                let data =
                    StreamingSoundData::from_decoder(Endless { music: music.clone(), stream: music.stream().ok()? });
                Some((music.clone(), manager.play(data.volume(decibels(volume * LOUDNESS))).ok()?))
            };
            *self = Self(music.and_then(start));
        }
        self.0.iter_mut().for_each(|(_, handle)| handle.set_volume(decibels(volume * LOUDNESS), Tween::default()));
    }
}

impl Drop for Jukebox {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|(_, handle)| handle.stop(Tween::default()));
    }
}
