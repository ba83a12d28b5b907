//! Decodes a mod's glTF models, pictures and sounds into plain data. It opens no files: the caller hands it the bytes.

mod asset;
mod clip;
mod color;
mod decode;
mod gltf;
mod model;
mod music;
mod picture;
mod room;
mod shelf;
mod stream;

pub use asset::{Asset, AssetId, Loaded, ModelVertex};
pub use color::Color;
pub use decode::{Medium, companions, decode};
pub use model::{Alpha, Clip, Corner, Material, Model, Name, Part, Playing, Pose, Rig, Slot, Texture, Wrap};
pub use music::Music;
pub use picture::placeholder;
pub use room::Room;
pub use stream::Stream;
