//! Picks the decoder for a file, and skips the work when the same bytes have been decoded already.

use xxhash_rust::xxh3::xxh3_64;

use crate::asset::{Asset, AssetId, Loaded};
use crate::gltf::{self, Beside, Document};
use crate::room::Room;
use crate::{clip, picture};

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
            "png" | "jpg" | "jpeg" => Some(Self::Picture),
            "wav" | "ogg" => Some(Self::Clip),
            _ => None,
        }
    }
}

/// The other files that a model keeps its data and its pictures in, by their paths from its folder.
pub fn companions(model: &[u8]) -> Vec<String> {
    gltf::named_files(model)
}

/// Decodes the file `path`, whose content is `bytes`. `beside` finds one of a model's companions.
pub fn decode<'a>(path: &str, bytes: &'a [u8], beside: Beside<'a, '_>, room: &mut Room) -> Result<Loaded, String> {
    let read = |room: &mut Room| -> Result<Loaded, String> {
        let id = AssetId(xxh3_64(bytes) ^ Medium::of(path).map_or(0, |medium| medium as u64 + 1));
        let loaded = match Medium::of(path) {
            _ if bytes.is_empty() => return Err("it is empty".into()),
            Some(Medium::Model) => model(id, bytes, beside, room)?,
            Some(Medium::Picture) => picture::load(bytes, room)?,
            _ => (id, id.get().map_or_else(|| clip::decode(bytes).map(|clip| id.keep(clip)), Ok)?),
        };
        room.take(loaded.0.weights())?;
        Ok(loaded)
    };
    read(room).map_err(|cause| format!("{path} cannot be used: {cause}"))
}

fn model<'a>(own: AssetId, bytes: &'a [u8], beside: Beside<'a, '_>, room: &Room) -> Result<Loaded, String> {
    let digest = |name: &String| beside(name).map_or_else(|cause| xxh3_64(cause.as_bytes()), xxh3_64);
    let digests: Vec<u64> = companions(bytes).iter().map(digest).chain([own.0]).collect();
    let id = AssetId(xxh3_64(bytemuck::cast_slice(&digests)));
    if let Some(asset) = id.get() {
        return Ok((id, asset));
    }
    let model = gltf::read(&Document::open(bytes, beside)?, &mut room.clone())?;
    Ok((id, id.keep_with(Asset::Model(model.triangles()), Some(model))))
}
