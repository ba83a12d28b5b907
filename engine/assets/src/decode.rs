//! Picks the decoder for a file, and skips the work when the same bytes have been decoded already.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use crate::asset::{Asset, AssetId};
use crate::{clip, model, picture};

/// The kinds of file that can be decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Medium {
    Model,
    Picture,
    Clip,
}

impl Medium {
    /// What a file holds, going by its ending.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "glb" | "gltf" => Some(Self::Model),
            "png" => Some(Self::Picture),
            "wav" | "ogg" => Some(Self::Clip),
            _ => None,
        }
    }
}

/// An asset's id, and the asset itself, which stays loaded while this is held.
pub type Loaded = (AssetId, Arc<Asset>);

/// Decodes the file `path`, whose content is `bytes`.
///
/// A .gltf may keep its data in other files. `companions` are the contents of all those that it might use, which become part
/// of its id, and `beside` finds one by a path that is relative to the model.
pub fn decode<'a>(
    path: &str,
    bytes: &[u8],
    companions: impl IntoIterator<Item = &'a [u8]>,
    beside: &dyn Fn(&str) -> Result<&'a [u8], String>,
) -> Result<Loaded, String> {
    let mut hash = Xxh3::new();
    hash.update(bytes);
    companions.into_iter().for_each(|data| hash.update(data));
    let id = AssetId(hash.digest());
    if let Some(asset) = id.get() {
        return Ok((id, asset));
    }
    let asset = match Medium::of(path) {
        Some(Medium::Model) => model::decode(bytes, beside),
        Some(Medium::Picture) => picture::decode(bytes),
        _ => clip::decode(bytes),
    };
    Ok((id, id.keep(asset.map_err(|cause| format!("{path} cannot be used: {cause}"))?)))
}
