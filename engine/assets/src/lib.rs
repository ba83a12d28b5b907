//! Decodes a mod's glTF models, pictures and sounds into plain data. It opens no files: the caller hands it the bytes.

mod asset;
mod clip;
mod color;
mod decode;
mod model;
mod music;
mod picture;

pub use asset::{Asset, AssetId, ModelVertex};
pub use color::Color;
pub use decode::{Loaded, Medium, decode};
pub use music::{Music, Stream};
