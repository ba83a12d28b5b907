//! The race's random numbers: SplitMix64, written out because recorded races depend on its exact sequence.

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Rng(pub(crate) u64);

impl Rng {
    /// From 0 up to, and not including, 1.
    pub(crate) fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}
