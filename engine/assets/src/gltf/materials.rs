//! glTF's materials and their pictures.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::Index;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use serde_json::Value;

use super::document::Document;
use crate::asset::Loaded;
use crate::model::{Alpha, Material, Texture, Wrap};
use crate::picture;
use crate::room::Room;

/// An older way to describe a material, which many free models still have.
const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";

/// The materials of these indices. A picture that cannot be used is a problem, and gets a placeholder.
pub(super) fn read(
    document: &Document,
    indices: &[Option<usize>],
    room: &mut Room,
    problems: &mut Vec<String>,
) -> Result<Vec<Material>, String> {
    let find = |index: usize| {
        document.materials.get(index).ok_or_else(|| format!("it is damaged: it has no material {index}"))
    };
    let written: Vec<Option<&Value>> =
        indices.iter().map(|index| index.map(find).transpose()).collect::<Result<_, _>>()?;
    let references = written.iter().flatten().flat_map(|material| references(material));
    let used: BTreeSet<usize> = references.filter_map(|it| Some(texture_of(document, it)?.source.value())).collect();
    let images = || used.iter().filter_map(|index| Some((*index, document.root.images.get(*index)?)));
    let mut weights = BTreeMap::new();
    for (_, image) in images() {
        let bytes = document.image(image).unwrap_or_default();
        document.spend(bytes.len() / 8)?;
        weights.extend(picture::weigh(&bytes));
    }
    room.take(weights)?;
    let load = |(index, image): (usize, &gltf::json::Image)| {
        let loaded = document.image(image).and_then(|bytes| picture::load(&bytes, room));
        let name = image.uri.clone().filter(|uri| !uri.starts_with("data:")).or(image.name.clone());
        let name = name.unwrap_or_else(|| index.to_string());
        (index, loaded.map_err(|cause| problems.push(format!("its picture {name} cannot be used: {cause}"))).ok())
    };
    let pictures: Pictures = images().map(load).collect();
    Ok(written.iter().map(|it| it.map_or_else(Material::default, |it| material(document, it, &pictures))).collect())
}

/// By index; `None` for a broken one.
type Pictures = BTreeMap<usize, Option<Loaded>>;

/// By `Slot`.
fn references(material: &Value) -> [&Value; 5] {
    let (metal, diffuse) = (&material["pbrMetallicRoughness"], &material["extensions"][GLOSSY]["diffuseTexture"]);
    [
        if diffuse.is_null() { &metal["baseColorTexture"] } else { diffuse },
        &material["emissiveTexture"],
        &metal["metallicRoughnessTexture"],
        &material["normalTexture"],
        &material["occlusionTexture"],
    ]
}

fn texture_of<'a>(document: &'a Document, reference: &Value) -> Option<&'a gltf::json::Texture> {
    document.root.textures.get(reference["index"].as_u64()? as usize)
}

fn number(value: &Value, usual: f32) -> f32 {
    value.as_f64().map_or(usual, |number| number.clamp(-1e6, 1e6) as f32)
}

fn numbers<const N: usize>(value: &Value, usual: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&value[index], usual))
}

fn material(document: &Document, written: &Value, pictures: &Pictures) -> Material {
    let (metal, extensions) = (&written["pbrMetallicRoughness"], &written["extensions"]);
    let (color, metallic, roughness) = match &extensions[GLOSSY] {
        Value::Null => {
            (&metal["baseColorFactor"], number(&metal["metallicFactor"], 1.0), number(&metal["roughnessFactor"], 1.0))
        }
        glossy => (&glossy["diffuseFactor"], 0.0, (1.0 - number(&glossy["glossinessFactor"], 1.0)).max(0.4)),
    };
    // Glass is drawn as a blend.
    let clearness = number(&extensions["KHR_materials_transmission"]["transmissionFactor"], 0.0).clamp(0.0, 1.0) * 0.7;
    let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
    let mut slot = 0..;
    Material {
        name: written["name"].as_str().unwrap_or_default().to_owned(),
        color: Vec4::from(numbers(color, 1.0)).clamp(Vec4::ZERO, Vec4::ONE) * Vec3::ONE.extend(1.0 - clearness),
        emissive: (Vec3::from(numbers(&written["emissiveFactor"], 0.0)) * strength).max(Vec3::ZERO),
        metallic: metallic.clamp(0.0, 1.0),
        roughness: roughness.clamp(0.0, 1.0),
        normal_scale: number(&written["normalTexture"]["scale"], 1.0),
        occlusion: number(&written["occlusionTexture"]["strength"], 1.0),
        alpha: match written["alphaMode"].as_str() {
            Some("MASK") => Alpha::Mask(number(&written["alphaCutoff"], 0.5)),
            mode if mode == Some("BLEND") || clearness > 0.0 => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        is_double_sided: written["doubleSided"] == true,
        is_unlit: !extensions["KHR_materials_unlit"].is_null(),
        textures: references(written).map(|it| texture(document, it, pictures, slot.next() == Some(0))),
    }
}

fn texture(document: &Document, reference: &Value, pictures: &Pictures, is_color: bool) -> Option<Texture> {
    let texture = texture_of(document, reference)?;
    let picture = match pictures.get(&texture.source.value()) {
        Some(picture) => picture.clone().or_else(|| is_color.then(picture::placeholder))?,
        // The format lets the program supply it, which a look's `texture` does.
        None => is_color.then(picture::blank)?,
    };
    let sampler = texture.sampler.and_then(|index: Index<_>| document.root.get(index)).cloned().unwrap_or_default();
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let moved = &reference["extensions"]["KHR_texture_transform"];
    let (scale, offset) = (Vec2::from(numbers(&moved["scale"], 1.0)), Vec2::from(numbers(&moved["offset"], 0.0)));
    Some(Texture {
        picture,
        set: usize::from(moved["texCoord"].as_u64().or(reference["texCoord"].as_u64()) == Some(1)),
        // A picture's V runs downwards, so its angles run the other way.
        transform: Affine2::from_scale_angle_translation(scale, -number(&moved["rotation"], 0.0), offset),
        wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)],
        is_sharp: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
    })
}
