//! How much more of one mod's files may be decoded.

use std::collections::BTreeMap;

use crate::asset::AssetId;

const MAX_BYTES: usize = 1 << 30;

/// Counts each asset once, however many models use it.
#[derive(Clone, Debug, Default)]
pub struct Room {
    taken: BTreeMap<AssetId, usize>,
    total: usize,
}

impl Room {
    /// Fails, and takes nothing, if they do not all fit.
    pub(crate) fn take(&mut self, mut weights: BTreeMap<AssetId, usize>) -> Result<(), String> {
        weights.retain(|id, _| !self.taken.contains_key(id));
        let total = self.total + weights.values().sum::<usize>();
        if total > MAX_BYTES {
            return Err(
                "with it, the mod's models, pictures and sounds are over the limit of 1 GiB once decoded".into()
            );
        }
        self.taken.extend(weights);
        self.total = total;
        Ok(())
    }
}
