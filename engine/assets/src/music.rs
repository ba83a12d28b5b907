//! Long sounds, which stay as their files are and are decoded as they play.

use std::sync::Arc;

use crate::asset::AssetId;
use crate::stream::Stream;

const MAX_MINUTES: u64 = 10;

/// A WAV or Ogg Vorbis file that has been found to play.
#[derive(Debug)]
pub struct Music {
    id: AssetId,
    name: String,
    bytes: Arc<[u8]>,
}

impl Music {
    /// `name` is what it can be asked for by again.
    pub fn new(name: String, bytes: &[u8]) -> Result<Self, String> {
        let music = Self { id: AssetId(xxhash_rust::xxh3::xxh3_64(bytes)), name, bytes: bytes.into() };
        let mut stream = music.stream()?;
        let mut counted = stream.next_frames().ok_or("it has no sound in it")?.len() as u64;
        let most = MAX_MINUTES * 60 * u64::from(stream.rate());
        let is_in_doubt = stream.frames.is_none_or(|frames| frames > most);
        while let Some(more) = is_in_doubt.then(|| stream.next_samples()).flatten() {
            counted += (more.len() / stream.channels) as u64;
            if counted > most {
                return Err(format!("it is over the limit of {MAX_MINUTES} minutes"));
            }
        }
        Ok(music)
    }

    pub fn id(&self) -> AssetId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn stream(&self) -> Result<Stream, String> {
        Stream::open(self.bytes.clone())
    }
}

impl PartialEq for Music {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
