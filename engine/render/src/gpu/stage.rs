//! The course and its theme on the adapter, and the choice of what of them a view needs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use pitlane_sim::Asset;
use pitlane_sim::theme::{Material, Theme};
use wgpu::AddressMode::{ClampToEdge, Repeat};
use wgpu::BindingResource::{Sampler, TextureView};

use super::area::{Area, Chunk, Patch, Vertices};
use super::coats;
use super::device::{Gpu, append};
use super::pipelines::{Pass, Pipelines};
use crate::cast::{Cast, Source};
use crate::course::bores::Bores;
use crate::course::chunks::Layer;
use crate::course::{Scenery, pieces, tiles};
use crate::frame::{Frustum, Sky};
use crate::instance::{Instance, Role};

/// Clear parts of the course are left out beyond this at low quality.
const GLASS_REACH: f32 = 110.0;

/// What the adapter has of a theme.
#[derive(Default)]
struct Kit {
    /// For the layers that have a material.
    tiles: BTreeMap<Layer, wgpu::BindGroup>,
    /// For each piece, its meshes.
    pieces: Vec<Vec<(Option<wgpu::BindGroup>, Vertices)>>,
    panorama: Option<wgpu::BindGroup>,
    /// For each of the theme's coats that a road has had.
    coats: BTreeMap<usize, wgpu::BindGroup>,
}

pub(crate) struct Stage {
    pub(crate) theme: Arc<Theme>,
    pub(crate) sky: Sky,
    pub(crate) sea: f32,
    is_fine: bool,
    kit: Option<Kit>,
    road: Area,
    land: Area,
    bores: Bores,
    /// For each of the road's surfaces that a mod defines, its layer and its index among the theme's coats.
    coats: Vec<(Layer, usize)>,
}

/// What the stage has among a view's instances.
pub(crate) struct Chosen {
    /// For each piece, its copies.
    pieces: Vec<Range<u32>>,
    /// One for each coat.
    coats: Range<u32>,
}

impl Stage {
    /// `is_fine` is for high quality.
    pub(crate) fn new(is_fine: bool) -> Self {
        let (theme, road, land, bores, coats): (Arc<Theme>, _, _, _, _) = Default::default();
        Self { sky: Sky::new(&theme), theme, sea: 0.0, is_fine, kit: None, road, land, bores, coats }
    }

    pub(crate) fn set(&mut self, gpu: &Gpu, pipelines: &Pipelines, scenery: Scenery) {
        if self.kit.is_none() || scenery.theme != self.theme {
            (self.sky, self.theme) = (Sky::new(&scenery.theme), scenery.theme);
            (self.kit, self.land.patches) = (Some(self.new_kit(gpu, pipelines)), Vec::new());
        }
        (self.road, self.bores) = (Area::new(gpu, scenery.road), scenery.bores);
        let known = |id: &String| self.theme.coats.iter().position(|coat| coat.id == *id);
        self.coats =
            scenery.surfaces.iter().enumerate().filter_map(|(own, id)| Some((Layer::Coat(own), known(id)?))).collect();
        if let Some(kit) = &mut self.kit {
            for (_, index) in &self.coats {
                let bind = |size, rgba: &[u8]| bind(gpu, pipelines, size, rgba, Repeat, self.is_fine);
                kit.coats.entry(*index).or_insert_with(|| coats::with_picture(&self.theme.coats[*index], bind));
            }
        }
        if let Some((land, sea)) = scenery.land {
            (self.land, self.sea) = (Area::new(gpu, land), sea);
        }
    }

    fn new_kit(&self, gpu: &Gpu, pipelines: &Pipelines) -> Kit {
        let bind = |size, rgba: &[u8], wrap| bind(gpu, pipelines, size, rgba, wrap, self.is_fine);
        let (theme, mut painted) = (&self.theme, Vec::<(Material, wgpu::BindGroup)>::new());
        let mut tile = |material: &Material| {
            painted.iter().find(|(own, _)| own == material).map(|(_, group)| group.clone()).unwrap_or_else(|| {
                let (size, rgba) = tiles::paint(material);
                painted.push((material.clone(), bind(size, &rgba, Repeat)));
                painted[painted.len() - 1].1.clone()
            })
        };
        let course = [(Layer::Road, &theme.road), (Layer::Floor, &theme.floor), (Layer::Wall, &theme.wall)];
        let land = theme.ground.iter().flat_map(|it| [(Layer::Ground, &it.material), (Layer::Cliff, &it.cliffs)]);
        let tiles = course.into_iter().chain(land).map(|(layer, material)| (layer, tile(material))).collect();
        let piece = |piece| {
            let meshes = pieces::meshes(piece, self.is_fine).into_iter();
            meshes.map(|(material, mesh)| (material.map(&mut tile), Vertices::new(gpu, &mesh))).collect()
        };
        let panorama = match theme.sky.image.and_then(|id| id.get()).as_deref() {
            Some(Asset::Picture { size, rgba }) => Some(bind(*size, rgba, ClampToEdge)),
            _ => None,
        };
        Kit { tiles, pieces: theme.scenery.iter().map(piece).collect(), panorama, coats: BTreeMap::new() }
    }

    /// Finds the scenery that is in one of these views and large enough to be seen. Models join the cast.
    pub(crate) fn choose(
        &self,
        views: &[Frustum],
        eye: Vec3,
        time: f32,
        cast: &mut Cow<Cast>,
        instances: &mut Vec<Instance>,
    ) -> Chosen {
        let reach = |radius: f32| if self.is_fine { 60.0 + radius * 45.0 } else { 25.0 + radius * 9.0 };
        let is_seen = |at: Vec3, radius: f32| {
            views.iter().any(|view| view.meets(at, radius + (at.z - self.sea).clamp(0.0, 12.0)))
        };
        let is_near = |patch: &&Patch| patch.centre.distance(eye) - patch.radius < reach(patch.planted[0].radius);
        let all = self.road.patches.iter().chain(&self.land.patches).filter(is_near);
        let mut patches: Vec<&Patch> = all.filter(|it| is_seen(it.centre, it.radius + it.planted[0].radius)).collect();
        // Nearest first, so that what they hide is not shaded.
        patches.sort_by(|a, b| a.centre.distance_squared(eye).total_cmp(&b.centre.distance_squared(eye)));
        let mut lists = vec![Vec::new(); self.theme.scenery.len()];
        for patch in patches {
            let nearest = patch.centre.distance(eye) - patch.radius;
            for planted in patch.planted.iter().take_while(|it| nearest < reach(it.radius)) {
                let (foot, piece) =
                    (Vec3::from(planted.world_from_piece.translation), &self.theme.scenery[planted.piece]);
                // It grows in, where it would otherwise appear all at once.
                let growth = ((1.0 - foot.distance(eye) / reach(planted.radius)) * 8.0).min(1.0);
                if growth <= 0.0 || !is_seen(foot, planted.radius) {
                    continue;
                }
                let grown = planted.world_from_piece * Affine3A::from_scale(Vec3::new(1.0, 1.0, growth));
                let copy = Instance::new(grown, planted.color, 1.0, 0.0);
                match piece.model.and_then(|id| cast.to_mut().batch((Source::Model(id), None))) {
                    Some((batch, poses)) => {
                        let pose = batch.playing(poses, piece.animation, time + (planted.luck * 8.0).floor() * 0.37);
                        batch.copies[0].extend(pose.map(|pose| copy.with(Role::Scenery, pose)));
                    }
                    None => lists[planted.piece].push(copy.with(Role::Scenery, 0)),
                }
            }
        }
        let coats: Vec<_> =
            self.coats.iter().map(|(_, index)| coats::instance(&self.theme.coats[*index], time)).collect();
        Chosen { pieces: lists.iter().map(|list| append(instances, list)).collect(), coats: append(instances, &coats) }
    }

    /// Dims those that are in a tunnel.
    pub(crate) fn shelter(&self, instances: &mut [Instance]) {
        if !self.bores.is_empty() {
            let things = instances.iter_mut().filter(|copy| !copy.is(Role::Scenery));
            things.for_each(|copy| copy.shelter = self.bores.shelter(copy.position()));
        }
    }

    /// The first instance must stand where it was built.
    pub(crate) fn draw(
        &self,
        encoder: &mut wgpu::RenderPass,
        pipelines: &Pipelines,
        pass: Pass,
        view: &Frustum,
        eye: Vec3,
        chosen: &Chosen,
    ) {
        let Some(kit) = &self.kit else { return };
        let prepare = |encoder: &mut wgpu::RenderPass,
                       tile: Option<&wgpu::BindGroup>,
                       [plain, tiled]: [&wgpu::RenderPipeline; 2]| {
            encoder.set_pipeline(if pass == Pass::Shadow { &pipelines.shadow } else { tile.map_or(plain, |_| tiled) });
            tile.filter(|_| pass != Pass::Shadow).inspect(|tile| encoder.set_bind_group(2, *tile, &[]));
        };
        let layers = |encoder: &mut wgpu::RenderPass, layers: &[Layer]| {
            for layer in layers {
                let own = match layer {
                    Layer::Road => [&pipelines.road; 2],
                    Layer::Glass => [&pipelines.glass; 2],
                    _ => [&pipelines.fixed, &pipelines.fixed_tiled],
                };
                prepare(encoder, kit.tiles.get(layer), own);
                self.draw_chunks(encoder, *layer, view, eye, 0);
            }
        };
        match pass {
            Pass::Clear => {
                for ((layer, index), copy) in self.coats.iter().zip(chosen.coats.clone()) {
                    prepare(encoder, kit.coats.get(index), [&pipelines.coat; 2]);
                    self.draw_chunks(encoder, *layer, view, eye, copy);
                }
                return layers(encoder, &[Layer::Glass]);
            }
            Pass::Shadow => layers(encoder, &[Layer::Wall, Layer::Solid]),
            Pass::Solid => layers(encoder, &[Layer::Road, Layer::Floor, Layer::Wall, Layer::Solid]),
        }
        for (meshes, copies) in kit.pieces.iter().zip(&chosen.pieces).filter(|(_, copies)| !copies.is_empty()) {
            for (tile, vertices) in meshes {
                prepare(encoder, tile.as_ref(), [&pipelines.solid, &pipelines.tiled]);
                vertices.draw(encoder, copies.clone());
            }
        }
        layers(encoder, &[Layer::Cliff, Layer::Ground]);
    }

    fn draw_chunks(&self, encoder: &mut wgpu::RenderPass, layer: Layer, view: &Frustum, eye: Vec3, copy: u32) {
        let away = |chunk: &Chunk| chunk.centre.distance(eye) - chunk.radius;
        let reach = if !self.is_fine && layer == Layer::Glass { GLASS_REACH } else { f32::MAX };
        let wanted =
            self.road.chunks.iter().chain(&self.land.chunks).filter(|it| it.layer == layer && away(it) < reach);
        let mut chunks: Vec<&Chunk> = wanted.filter(|chunk| view.meets(chunk.centre, chunk.radius)).collect();
        chunks.sort_by(|a, b| away(a).total_cmp(&away(b)));
        chunks.iter().for_each(|chunk| chunk.vertices.draw(encoder, copy..copy + 1));
    }

    pub(crate) fn draw_backdrop(&self, encoder: &mut wgpu::RenderPass, pipelines: &Pipelines) {
        let panorama = self.kit.as_ref().and_then(|kit| kit.panorama.as_ref());
        encoder.set_pipeline(panorama.map_or(&pipelines.backdrop, |_| &pipelines.panorama));
        panorama.inspect(|picture| encoder.set_bind_group(2, *picture, &[]));
        encoder.draw(0..3, 0..1);
    }

    /// It thins out as the eye goes into a tunnel.
    pub(crate) fn draw_weather(&self, encoder: &mut wgpu::RenderPass, pipelines: &Pipelines, eye: Vec3) {
        if let Some(weather) = &self.theme.weather {
            encoder.set_pipeline(&pipelines.weather);
            // About half of the box that they fill is within reach.
            let count = if self.is_fine { weather.count * 2 } else { weather.count / 2 };
            encoder.draw(0..4, 0..(count as f32 * (1.0 - self.bores.shelter(eye)).powi(2)) as u32);
        }
    }
}

/// A picture as a tile, which repeats sideways.
fn bind(
    gpu: &Gpu,
    pipelines: &Pipelines,
    size: [usize; 2],
    rgba: &[u8],
    wrap: wgpu::AddressMode,
    is_fine: bool,
) -> wgpu::BindGroup {
    let (picture, sampler) = (gpu.picture(size, rgba), gpu.sampler([Repeat, wrap], false, !is_fine));
    gpu.group(&pipelines.layouts.tile, [TextureView(&picture), Sampler(&sampler)])
}
