//! Mods' models on the adapter: each is uploaded when it is first drawn, and dropped with its asset.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec3, Vec4, vec4};
use pitlane_assets::{Alpha, Material, Model, Slot, Texture, Wrap};
use pitlane_sim::{Asset, AssetId};
use wgpu::BindingResource::{Sampler, TextureView};

use super::device::Gpu;
use super::pipelines::{Needs, Pass, Pipelines};
use crate::cast::{Cast, Key, Source};
use crate::instance::Instance;

/// `Material` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    vectors: [Vec4; 4],
    transforms: [[Vec4; 2]; 5],
}

struct Geometry {
    /// For each part: its corners, its indices and how many those are.
    parts: Vec<(wgpu::Buffer, wgpu::Buffer, u32)>,
    morphs: wgpu::TextureView,
}

/// One part's material.
struct Coat {
    group: wgpu::BindGroup,
    needs: Needs,
    is_blended: bool,
}

impl Coat {
    /// `None` when it is not drawn in that pass.
    fn needs(&self, pass: Pass, is_clear: bool) -> Option<Needs> {
        ((is_clear || self.is_blended) == (pass == Pass::Clear)).then_some(match pass {
            Pass::Shadow => Needs { pass, has_maps: false, is_one_sided: false, ..self.needs },
            _ => Needs { pass, ..self.needs },
        })
    }
}

/// Each model's solid copies and its clear ones, in a view's instances.
pub(crate) type Placed = Vec<(Key, [Range<u32>; 2])>;

#[derive(Default)]
pub(crate) struct Models {
    geometry: BTreeMap<Source, Geometry>,
    coats: BTreeMap<Key, Vec<Coat>>,
    pictures: BTreeMap<AssetId, wgpu::TextureView>,
}

impl Models {
    pub(crate) fn forget_unloaded(&mut self) {
        let is_loaded = |source: &Source| !matches!(source, Source::Model(id) if id.get().is_none());
        self.geometry.retain(|source, _| is_loaded(source));
        self.coats.retain(|(source, texture), _| is_loaded(source) && texture.is_none_or(|id| id.get().is_some()));
        self.pictures.retain(|id, _| id.get().is_some());
    }

    /// Readies all that the cast needs, and appends its copies to `instances`.
    pub(crate) fn stage(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        cast: &Cast,
        eye: Vec3,
        instances: &mut Vec<Instance>,
    ) -> Placed {
        let mut placed = Placed::new();
        for (key, batch) in &cast.batches {
            self.geometry.entry(key.0).or_insert_with(|| upload(gpu, &batch.model));
            if !self.coats.contains_key(key) {
                let coats = self.coats_of(gpu, pipelines, *key, &batch.model);
                self.coats.insert(*key, coats);
            }
            let ranges = [false, true].map(|is_clear| {
                let (copies, first, coats) = (&batch.copies[usize::from(is_clear)], instances.len(), &self.coats[key]);
                instances.extend_from_slice(copies);
                if is_clear || coats.iter().any(|coat| coat.is_blended) {
                    let away = |copy: &Instance| copy.position().distance_squared(eye);
                    instances[first..].sort_by(|a, b| away(b).total_cmp(&away(a)));
                }
                for pass in [Pass::Shadow, Pass::Solid, Pass::Clear].into_iter().filter(|_| !copies.is_empty()) {
                    coats
                        .iter()
                        .filter_map(|coat| coat.needs(pass, is_clear))
                        .for_each(|needs| pipelines.prepare(gpu, needs));
                }
                first as u32..instances.len() as u32
            });
            placed.push((*key, ranges));
        }
        placed
    }

    /// Returns how many draw calls they took.
    pub(crate) fn draw(
        &self,
        encoder: &mut wgpu::RenderPass,
        pipelines: &Pipelines,
        placed: &Placed,
        pass: Pass,
    ) -> usize {
        let mut calls = 0;
        for (key, ranges) in placed {
            for (coat, (corners, indices, count)) in self.coats[key].iter().zip(&self.geometry[&key.0].parts) {
                for (copies, is_clear) in ranges.iter().zip([false, true]).filter(|(copies, _)| !copies.is_empty()) {
                    let Some(needs) = coat.needs(pass, is_clear) else { continue };
                    encoder.set_pipeline(&pipelines.models[&needs]);
                    encoder.set_bind_group(2, &coat.group, &[]);
                    encoder.set_vertex_buffer(0, corners.slice(..));
                    encoder.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    encoder.draw_indexed(0..*count, 0, copies.clone());
                    calls += 1;
                }
            }
        }
        calls
    }

    fn coats_of(&mut self, gpu: &Gpu, pipelines: &Pipelines, (source, texture): Key, model: &Model) -> Vec<Coat> {
        let texture = texture.and_then(|id| Some((id, id.get()?)));
        let materials = || model.parts.iter().map(|part| &part.material);
        let is_textured = |material: &Material| material.texture(Slot::Color).is_some();
        let has_textures = materials().any(is_textured);
        let blanks = [[255; 4], [128, 128, 255, 255]].map(|pixel| gpu.picture([1, 1], &pixel));
        let coat = |own: &Material| {
            let mut material = own.clone();
            if let Some(picture) = texture.clone().filter(|_| is_textured(own) || !has_textures) {
                material.textures[0].get_or_insert_with(|| Texture::of(picture.clone())).picture = picture.clone();
                if matches!(source, Source::Shape(_)) {
                    material.alpha = Alpha::Mask(0.5);
                }
            }
            let uniform = gpu.buffer(size_of::<Uniform>() as u64, wgpu::BufferUsages::UNIFORM);
            gpu.queue.write_buffer(
                &uniform,
                0,
                bytemuck::bytes_of(&Uniform::new(
                    &material,
                    model.takes_livery(own) && (texture.is_none() || model.has_livery()),
                )),
            );
            let bind = |(slot, texture): (usize, &Option<Texture>)| match texture {
                Some(texture) => {
                    (self.picture(gpu, texture), gpu.sampler(texture.wrap.map(address_mode), texture.is_sharp, false))
                }
                None => (
                    blanks[usize::from(slot == Slot::Normal as usize)].clone(),
                    gpu.sampler(Default::default(), false, true),
                ),
            };
            let bound: Vec<_> = material.textures.iter().enumerate().map(bind).collect();
            let pictures = bound.iter().flat_map(|(view, sampler)| [TextureView(view), Sampler(sampler)]);
            let resources = [uniform.as_entire_binding(), TextureView(&self.geometry[&source].morphs)];
            Coat {
                group: gpu.group(&pipelines.layouts.material, resources.into_iter().chain(pictures)),
                needs: Needs {
                    pass: Pass::Solid,
                    is_posed: model.is_animated(),
                    has_maps: material.textures[1..].iter().any(Option::is_some),
                    is_masked: matches!(material.alpha, Alpha::Mask(_)),
                    is_one_sided: !material.is_double_sided,
                },
                is_blended: material.alpha == Alpha::Blend,
            }
        };
        materials().map(coat).collect()
    }

    fn picture(&mut self, gpu: &Gpu, texture: &Texture) -> wgpu::TextureView {
        let upload = || match &*texture.picture.1 {
            Asset::Picture { size, rgba } => gpu.picture(*size, rgba),
            _ => gpu.picture([1, 1], &[255; 4]),
        };
        self.pictures.entry(texture.picture.0).or_insert_with(upload).clone()
    }
}

fn address_mode(wrap: Wrap) -> wgpu::AddressMode {
    match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    }
}

fn upload(gpu: &Gpu, model: &Model) -> Geometry {
    let part = |part: &pitlane_assets::Part| {
        (
            gpu.vertex_buffer(&part.corners),
            gpu.filled(&part.indices, wgpu::BufferUsages::INDEX),
            part.indices.len() as u32,
        )
    };
    let texels: Vec<Vec4> = model.morphs.as_flattened().iter().map(|change| change.extend(0.0)).collect();
    let morphs = gpu.table(texels.len());
    gpu.fill_table(&morphs, &texels);
    Geometry { parts: model.parts.iter().map(part).collect(), morphs: morphs.create_view(&Default::default()) }
}

impl Uniform {
    fn new(material: &Material, takes_livery: bool) -> Self {
        let cutoff = match material.alpha {
            Alpha::Mask(cutoff) => cutoff.max(0.0),
            Alpha::Blend => -1.0,
            _ => 0.0,
        };
        let transform = |texture: &Option<Texture>| {
            let Some(Texture { transform, set, .. }) = texture else { return [Vec4::ZERO; 2] };
            [0, 1].map(|axis| transform.matrix2.row(axis).extend(transform.translation[axis]).extend(*set as f32))
        };
        Self {
            vectors: [
                material.color,
                material.emissive.extend(cutoff),
                vec4(material.metallic, material.roughness, material.normal_scale, material.occlusion),
                vec4(material.is_unlit.into(), takes_livery.into(), 0.0, 0.0),
            ],
            transforms: material.textures.each_ref().map(transform),
        }
    }
}
