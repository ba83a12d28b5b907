//! A glTF file's description and its buffers. The library gives the description its types. Its own validation refuses files
//! that the format allows, and its readers panic on damaged ones, so every reference is checked here as it is followed.

use std::borrow::Cow;
use std::cell::Cell;

use base64::Engine;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root, buffer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

/// A small file can ask for the same numbers again and again.
const MAX_NUMBERS: usize = 100_000_000;

/// Finds a file by its path from the model's folder.
pub(crate) type Beside<'a, 'b> = &'b dyn Fn(&str) -> Result<&'a [u8], String>;

pub(crate) struct Document<'a, 'b> {
    pub(super) root: Root,
    /// As they were written, since much of a material lies in extensions.
    pub(super) materials: Vec<Value>,
    buffers: Vec<Result<Cow<'a, [u8]>, String>>,
    beside: Beside<'a, 'b>,
    numbers_read: Cell<usize>,
}

/// The description, and the binary chunk of a .glb.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>, String> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).into(), None));
    }
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |length| u32::from_le_bytes(*length) as usize);
    if !(12..=bytes.len()).contains(&length) {
        return Err("it is cut short".into());
    }
    gltf::Glb::from_slice(&bytes[..length])
        .map(|glb| (glb.json, glb.bin))
        .map_err(|error| format!("it is not glTF 2.0: {error}"))
}

fn file_name(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_decode_str(uri).decode_utf8_lossy())
}

/// Each once.
pub(crate) fn named_files(bytes: &[u8]) -> Vec<String> {
    #[derive(Deserialize)]
    struct Stored {
        uri: Option<String>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Files {
        buffers: Vec<Stored>,
        images: Vec<Stored>,
    }
    let files: Files = split(bytes).ok().and_then(|(json, _)| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let all = files.buffers.iter().chain(&files.images).filter_map(|stored| file_name(stored.uri.as_ref()?));
    all.map(Cow::into_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn check_extensions(json: &Value) -> Result<(), String> {
    for name in json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let advice = match name {
            "KHR_texture_transform" | "KHR_mesh_quantization" | "KHR_lights_punctual" => continue,
            _ if name.starts_with("KHR_materials_") => continue,
            _ if name.ends_with("_compression") => "with compression off (in Blender: Data, Compression)",
            _ if name.contains("_texture_") => "with PNG or JPEG images (in Blender: Data, Material, Images)",
            _ if name.ends_with("_instancing") => "without GPU instances (in Blender: Data, Scene Graph)",
            _ => "without that extension",
        };
        return Err(format!("it needs {name}, which Pitlane lacks; export it again {advice}"));
    }
    Ok(())
}

/// Takes out what is not drawn, and fills in what the format may leave out and the library may not.
fn tidy(json: &mut Value) -> Vec<Value> {
    let each = |json: &mut Value, key: &str, change: &dyn Fn(&mut serde_json::Map<String, Value>)| {
        let all = json.get_mut(key).and_then(Value::as_array_mut);
        all.into_iter().flatten().filter_map(Value::as_object_mut).for_each(change);
    };
    each(json, "scenes", &|scene| _ = scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    each(json, "animations", &|animation| {
        let channels = animation.get_mut("channels").and_then(Value::as_array_mut);
        channels.into_iter().for_each(|channels| channels.retain(|channel| !channel["target"]["node"].is_null()));
    });
    let mut take = |key: &str| json.as_object_mut()?.remove(key);
    take("cameras");
    if let Some(Value::Array(materials)) = take("materials") { materials } else { Vec::new() }
}

impl<'a, 'b> Document<'a, 'b> {
    pub(crate) fn open(bytes: &'a [u8], beside: Beside<'a, 'b>) -> Result<Self, String> {
        let (text, mut chunk) = split(bytes)?;
        let mut json: Value = serde_json::from_slice(&text).map_err(|error| match &*text {
            [] => "it is empty".to_owned(),
            text if text.starts_with(b"version https://git-lfs") => {
                "it is only a Git LFS pointer; run `git lfs pull`".into()
            }
            _ => format!("it is not glTF: {error}"),
        })?;
        if json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
            return Err("it is glTF 1; export it again as glTF 2.0".into());
        }
        check_extensions(&json)?;
        let materials = tidy(&mut json);
        let root: Root = serde_json::from_value(json).map_err(|error| format!("it is not glTF: {error}"))?;
        let read = |buffer: &gltf::json::Buffer| match &buffer.uri {
            Some(uri) => resolve(uri, beside),
            None => chunk.take().ok_or_else(|| "its binary chunk is missing".to_owned()),
        };
        let buffers = root.buffers.iter().map(read).collect();
        Ok(Self { root, materials, buffers, beside, numbers_read: Cell::new(0) })
    }

    pub(super) fn get<T>(&self, index: Index<T>) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        let kind = || std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| format!("it is damaged: it has no {} {index}", kind()))
    }

    fn view(&self, index: Index<buffer::View>) -> Result<&[u8], String> {
        let view = self.get(index)?;
        self.get(view.buffer)?;
        let buffer = self.buffers[view.buffer.value()].as_ref().map_err(String::clone)?;
        let rest = buffer.get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..);
        rest.and_then(|rest| rest.get(..view.byte_length.0 as usize)).ok_or_else(|| "its data is cut short".into())
    }

    /// The file of one of its pictures.
    pub(super) fn image(&self, image: &gltf::json::Image) -> Result<Cow<'_, [u8]>, String> {
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.view(view).map(Cow::Borrowed),
            (None, Some(uri)) => resolve(uri, self.beside),
            (None, None) => Err("it has no data".into()),
        }
    }

    /// Counts work against the limit.
    pub(super) fn spend(&self, numbers: usize) -> Result<(), String> {
        self.numbers_read.set(self.numbers_read.get().saturating_add(numbers));
        match self.numbers_read.get() {
            ..=MAX_NUMBERS => Ok(()),
            _ => Err(format!("its meshes and clips are over the limit of {MAX_NUMBERS} numbers")),
        }
    }

    /// An accessor's values, each of `N` numbers; what one lacks is `filler`.
    pub(super) fn values<const N: usize>(&self, index: Index<Accessor>, filler: f32) -> Result<Vec<[f32; N]>, String> {
        let (numbers, width) = self.numbers(index)?;
        Ok(numbers.chunks(width).map(|own| std::array::from_fn(|at| *own.get(at).unwrap_or(&filler))).collect())
    }

    /// All of an accessor's numbers, however they are stored, and how many make one value.
    pub(super) fn numbers(&self, index: Index<Accessor>) -> Result<(Vec<f32>, usize), String> {
        let (accessor, damaged) = (self.get(index)?, || format!("it is damaged: accessor {index} is not valid"));
        let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged());
        };
        let (count, layout) =
            (accessor.count.0 as usize, Layout { kind: kind.0, shape, is_normalized: accessor.normalized });
        let width = shape.multiplicity();
        self.spend(count.saturating_mul(width).saturating_add(16))?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.read(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, layout)?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (changed, Checked::Valid(kind)) = ((sparse.count.0 as usize).min(count), sparse.indices.component_type)
            else {
                return Err(damaged());
            };
            let plain = Layout { kind: kind.0, shape: Type::Scalar, is_normalized: false };
            let places = self.read(sparse.indices.buffer_view, sparse.indices.byte_offset.0, changed, plain)?;
            let values = self.read(sparse.values.buffer_view, sparse.values.byte_offset.0, changed, layout)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers.chunks_mut(width).nth(place as usize).ok_or_else(damaged)?.copy_from_slice(value);
            }
        }
        Ok((numbers, width))
    }

    fn read(&self, view: Index<buffer::View>, offset: u64, count: usize, layout: Layout) -> Result<Vec<f32>, String> {
        let (size, width) = (layout.kind.size(), layout.shape.multiplicity());
        let stride = self.get(view)?.byte_stride.map_or(0, |stride| stride.0).max(size * width);
        let bytes = self.view(view)?.get(offset as usize..).unwrap_or_default();
        if count > 0 && (count - 1).saturating_mul(stride).saturating_add(size * width) > bytes.len() {
            return Err("its data is cut short".into());
        }
        let values = bytes.chunks(stride).take(count);
        Ok(values.flat_map(|value| value.chunks(size).take(width)).map(|bytes| layout.number(bytes)).collect())
    }
}

#[derive(Clone, Copy)]
struct Layout {
    kind: ComponentType,
    shape: Type,
    is_normalized: bool,
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f32 {
        let (number, full) = match (self.kind, bytes) {
            (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
            (_, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
            (ComponentType::I16, &[a, b]) => (i16::from_le_bytes([a, b]).into(), i16::MAX.into()),
            (_, &[a, b]) => (u16::from_le_bytes([a, b]).into(), u16::MAX.into()),
            (ComponentType::I8, _) => (f32::from(bytes[0] as i8), f32::from(i8::MAX)),
            _ => (bytes[0].into(), u8::MAX.into()),
        };
        if self.is_normalized { (number / full).max(-1.0) } else { number }
    }
}

/// The bytes that a URI stands for: those in the URI itself, or a file's.
fn resolve<'a>(uri: &str, beside: Beside<'a, '_>) -> Result<Cow<'a, [u8]>, String> {
    match (file_name(uri), uri.split_once(',').unwrap_or_default()) {
        (Some(name), _) => beside(&name).map(Cow::Borrowed),
        (None, (kind, data)) if kind.ends_with(";base64") => {
            base64::prelude::BASE64_STANDARD.decode(data).map(Cow::Owned).map_err(|error| format!("its data: {error}"))
        }
        (None, (_, data)) => Ok(percent_decode_str(data).collect()),
    }
}
