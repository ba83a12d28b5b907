//! The state hash, by which two runs of a race are told to be the same.

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::World;

/// Bytes that are hashed in one call, which costs far more than the few bytes of one field do.
const BATCH: usize = 4096;

impl World {
    /// A hash of the world and of the scripts' state. CPUs disagree on the sign that `min` and `max` give a zero, and on the
    /// bits of a NaN, so it knows only one zero and one NaN.
    pub fn hash(&self, scripts: &impl Serialize) -> u64 {
        self.digest(scripts, true)
    }

    /// The hash of every bit as it is, which is what the first release put in its replays.
    pub fn bitwise_hash(&self, scripts: &impl Serialize) -> u64 {
        self.digest(scripts, false)
    }

    fn digest(&self, scripts: &impl Serialize, is_portable: bool) -> u64 {
        let hasher = Hasher { state: Xxh3::new(), pending: Vec::with_capacity(BATCH), is_portable };
        postcard::serialize_with_flavor(&(self, scripts), hasher).expect("hashing cannot fail")
    }
}

struct Hasher {
    state: Xxh3,
    pending: Vec<u8>,
    is_portable: bool,
}

impl postcard::ser_flavors::Flavor for Hasher {
    type Output = u64;

    /// postcard hands over each float by itself. No integer that it writes, and no valid text, has the bytes of a negative zero
    /// or of the NaN that arithmetic gives.
    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        if self.pending.len() + bytes.len() > BATCH {
            self.state.update(&self.pending);
            self.pending.clear();
        }
        self.pending.extend_from_slice(match bytes {
            _ if !self.is_portable => bytes,
            [0, 0, 0, 0x80] | [0, 0, 0, 0, 0, 0, 0, 0x80] => &[0; 8][..bytes.len()],
            [0, 0, 0xc0, 0xff] => &[0, 0, 0xc0, 0x7f],
            [0, 0, 0, 0, 0, 0, 0xf8, 0xff] => &[0, 0, 0, 0, 0, 0, 0xf8, 0x7f],
            _ => bytes,
        });
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.pending.push(byte);
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<u64> {
        self.state.update(&self.pending);
        Ok(self.state.digest())
    }
}
