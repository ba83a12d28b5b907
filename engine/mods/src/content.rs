//! The bytes of a mod's file. A race keeps every version of the mods that it has reloaded, so that it can be rewound; files
//! that are the same in several of them are held only once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Every content that is held anywhere, by its digest.
static HELD: Mutex<BTreeMap<u128, Weak<Held>>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Debug)]
pub(crate) struct Content(Arc<Held>);

#[derive(Debug)]
struct Held {
    digest: u128,
    bytes: Box<[u8]>,
}

impl Content {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let digest = xxhash_rust::xxh3::xxh3_128(&bytes);
        let known = HELD.lock().unwrap_or_else(PoisonError::into_inner).get(&digest).and_then(Weak::upgrade);
        Self(known.filter(|known| *known.bytes == *bytes).unwrap_or_else(|| {
            let held = Arc::new(Held { digest, bytes: bytes.into() });
            HELD.lock().unwrap_or_else(PoisonError::into_inner).insert(digest, Arc::downgrade(&held));
            held
        }))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.bytes() == other.bytes()
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut all = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        if all.get(&self.digest).is_some_and(|held| held.strong_count() == 0) {
            all.remove(&self.digest);
        }
    }
}
