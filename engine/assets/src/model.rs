//! glTF models: their triangles, with vertex and material colours.

use std::borrow::Cow;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::{Accessor, Gltf, Primitive, Semantic};
use percent_encoding::percent_decode_str;

use crate::asset::{Asset, ModelVertex};
use crate::color::Color;

const MAX_TRIANGLES: usize = 100_000;
const MAX_NODES: usize = 10_000;

/// Finds a file by its path from the model's folder.
type Beside<'a, 'b> = &'b dyn Fn(&str) -> Result<&'a [u8], String>;

/// The model's triangles, centred and scaled to be one metre across.
pub(super) fn decode(bytes: &[u8], beside: Beside) -> Result<Asset, String> {
    // The library trusts some of what it reads, and panics when a damaged file belies it.
    let read = std::panic::AssertUnwindSafe(|| triangles(bytes, beside));
    let mut vertices = std::panic::catch_unwind(read).unwrap_or_else(|_| Err("the file is damaged".into()))?;
    let (low, high) =
        vertices.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), v| (low.min(v.position), high.max(v.position)));
    let extent = (high - low).max_element();
    if vertices.is_empty() || !extent.is_normal() || !vertices.iter().all(|vertex| vertex.position.is_finite()) {
        return Err("it has no triangles to draw".into());
    }
    vertices.iter_mut().for_each(|vertex| vertex.position = (vertex.position - low.midpoint(high)) / extent);
    Ok(Asset::Model(vertices))
}

fn triangles(bytes: &[u8], beside: Beside) -> Result<Vec<ModelVertex>, String> {
    let gltf = Gltf::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))
        .map_err(|error| format!("it is not glTF: {error}"))?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => gltf.blob.as_deref().map(Cow::Borrowed).ok_or_else(|| "its binary chunk is missing".to_owned()),
        Source::Uri(uri) => resolve(uri, beside),
    };
    let buffers: Vec<Cow<[u8]>> = gltf.buffers().map(buffer).collect::<Result<_, _>>()?;

    // glTF has Y up and faces +Z.
    let game_from_gltf = Mat4::from_cols(glam::Vec4::Y, glam::Vec4::Z, glam::Vec4::X, glam::Vec4::W);
    let scene = gltf.default_scene().or_else(|| gltf.scenes().next()).ok_or("it has no scene")?;
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, game_from_gltf)).collect();
    let mut vertices = Vec::new();
    for _ in 0..MAX_NODES {
        let Some((node, game_from_parent)) = waiting.pop() else { return Ok(vertices) };
        let game_from_node = game_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in
            node.mesh().iter().flat_map(gltf::Mesh::primitives).filter(|p| p.mode() == gltf::mesh::Mode::Triangles)
        {
            add(&mut vertices, &primitive, &buffers, game_from_node)?;
        }
        waiting.extend(
            node.children().take(MAX_NODES - waiting.len().min(MAX_NODES)).map(|child| (child, game_from_node)),
        );
    }
    Err(format!("it is over the limit of {MAX_NODES} nodes"))
}

/// The bytes that a buffer's URI stands for: those in the URI itself, or a file's.
fn resolve<'a>(uri: &str, beside: Beside<'a, '_>) -> Result<Cow<'a, [u8]>, String> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return base64::engine::general_purpose::STANDARD
            .decode(data)
            .map(Cow::Owned)
            .map_err(|error| format!("its data: {error}"));
    }
    beside(&percent_decode_str(uri).decode_utf8_lossy()).map(Cow::Borrowed)
}

/// Appends a primitive's triangles, in the game's coordinates.
fn add(
    vertices: &mut Vec<ModelVertex>,
    primitive: &Primitive,
    buffers: &[Cow<[u8]>],
    game_from_node: Mat4,
) -> Result<(), String> {
    let is_vectors = |accessor: &Accessor| {
        accessor.data_type() == DataType::F32 && accessor.dimensions() == Dimensions::Vec3 && accessor.count() > 0
    };
    let points =
        primitive.get(&Semantic::Positions).filter(is_vectors).ok_or("its positions are not 32-bit vectors")?.count();
    let corners = primitive.indices().map_or(points, |indices| indices.count());
    if (vertices.len() + corners.max(points)) / 3 > MAX_TRIANGLES {
        return Err(format!("it is over the limit of {MAX_TRIANGLES} triangles"));
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &bytes[..]));
    let positions: Vec<Vec3> = reader
        .read_positions()
        .ok_or("its data is cut short")?
        .map(|p| game_from_node.transform_point3(p.into()))
        .collect();
    let has_normals = primitive.get(&Semantic::Normals).as_ref().is_some_and(is_vectors);
    let normals: Vec<[f32; 3]> =
        has_normals.then(|| reader.read_normals()).into_iter().flatten().flatten().take(points).collect();
    let colors: Vec<[f32; 3]> =
        reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32()).take(points).collect();
    let indices: Vec<u32> =
        reader.read_indices().map_or_else(|| (0..points as u32).collect(), |indices| indices.into_u32().collect());

    let material = primitive.material();
    let (base, emitted) = (
        Vec3::from_slice(&material.pbr_metallic_roughness().base_color_factor()),
        Vec3::from(material.emissive_factor()),
    );
    let turn = game_from_node.inverse().transpose();
    for triangle in indices.chunks_exact(3) {
        let corner = |i: usize| positions.get(triangle[i] as usize).copied().ok_or("an index is out of range");
        let [a, b, c] = [corner(0)?, corner(1)?, corner(2)?];
        let flat = (b - a).cross(c - a).normalize_or(Vec3::Z);
        vertices.extend(triangle.iter().map(|index| *index as usize).map(|index| {
            let linear = (base * colors.get(index).map_or(Vec3::ONE, |color| (*color).into())).max(emitted);
            ModelVertex {
                position: positions[index],
                normal: normals
                    .get(index)
                    .map_or(flat, |normal| turn.transform_vector3((*normal).into()).normalize_or(flat)),
                color: Color(linear.to_array().map(|channel| (channel.sqrt() * 255.0) as u8)),
                glow: emitted.max_element().clamp(0.0, 1.0),
            }
        }));
    }
    Ok(())
}
