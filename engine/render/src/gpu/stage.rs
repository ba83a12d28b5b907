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

use super::device::Gpu;
use super::pipelines::{Pass, Pipelines};
use crate::cast::{Cast, Source};
use crate::course::roadway::Layer;
use crate::course::scatter::Planted;
use crate::course::{Built, Scenery, pieces, tiles};
use crate::frame::{Frustum, Sky};
use crate::instance::{Instance, Role};
use crate::mesh::Mesh;

/// The side of the squares in which scenery is looked for.
const PATCH: f32 = 64.0;
/// Clear parts of the course are left out beyond this at low quality.
const GLASS_REACH: f32 = 110.0;

struct Vertices(wgpu::Buffer, u32);

impl Vertices {
    fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        Self(gpu.vertex_buffer(&mesh.0), mesh.0.len() as u32)
    }

    fn draw(&self, encoder: &mut wgpu::RenderPass, copies: Range<u32>) {
        encoder.set_vertex_buffer(0, self.0.slice(..));
        encoder.draw(0..self.1, copies);
    }
}

struct Chunk {
    layer: Layer,
    vertices: Vertices,
    centre: Vec3,
    radius: f32,
}

/// The scenery on one square of the map, the largest first.
struct Patch {
    planted: Vec<Planted>,
    centre: Vec3,
    /// Round the feet.
    radius: f32,
}

#[derive(Default)]
struct Area {
    chunks: Vec<Chunk>,
    patches: Vec<Patch>,
}

/// What the adapter has of a theme.
#[derive(Default)]
struct Kit {
    /// For the layers that have a material.
    tiles: BTreeMap<Layer, wgpu::BindGroup>,
    /// For each piece, its meshes.
    pieces: Vec<Vec<(Option<wgpu::BindGroup>, Vertices)>>,
    panorama: Option<wgpu::BindGroup>,
}

pub(crate) struct Stage {
    pub(crate) theme: Arc<Theme>,
    pub(crate) sky: Sky,
    pub(crate) sea: f32,
    is_fine: bool,
    kit: Option<Kit>,
    road: Area,
    land: Area,
}

/// For each piece, its copies in a view's instances.
pub(crate) type Chosen = Vec<Range<u32>>;

impl Stage {
    /// `is_fine` is for high quality.
    pub(crate) fn new(is_fine: bool) -> Self {
        let (theme, road, land): (Arc<Theme>, _, _) = Default::default();
        Self { sky: Sky::new(&theme), theme, sea: 0.0, is_fine, kit: None, road, land }
    }

    pub(crate) fn set(&mut self, gpu: &Gpu, pipelines: &Pipelines, scenery: Scenery) {
        if self.kit.is_none() || scenery.theme != self.theme {
            (self.sky, self.theme) = (Sky::new(&scenery.theme), scenery.theme);
            (self.kit, self.land.patches) = (Some(self.new_kit(gpu, pipelines)), Vec::new());
        }
        self.road = Area::new(gpu, scenery.road);
        if let Some((land, sea)) = scenery.land {
            (self.land, self.sea) = (Area::new(gpu, land), sea);
        }
    }

    fn new_kit(&self, gpu: &Gpu, pipelines: &Pipelines) -> Kit {
        let bind = |size, rgba: &[u8], wrap| {
            let (picture, sampler) = (gpu.picture(size, rgba), gpu.sampler([Repeat, wrap], false, !self.is_fine));
            gpu.group(&pipelines.layouts.tile, [TextureView(&picture), Sampler(&sampler)])
        };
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
        Kit { tiles, pieces: theme.scenery.iter().map(piece).collect(), panorama }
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
        lists.iter().map(|list| super::device::append(instances, list)).collect()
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
                self.draw_chunks(encoder, *layer, view, eye);
            }
        };
        match pass {
            Pass::Clear => return layers(encoder, &[Layer::Glass]),
            Pass::Shadow => layers(encoder, &[Layer::Wall, Layer::Solid]),
            Pass::Solid => layers(encoder, &[Layer::Road, Layer::Floor, Layer::Wall, Layer::Solid]),
        }
        for (meshes, copies) in kit.pieces.iter().zip(chosen).filter(|(_, copies)| !copies.is_empty()) {
            for (tile, vertices) in meshes {
                prepare(encoder, tile.as_ref(), [&pipelines.solid, &pipelines.tiled]);
                vertices.draw(encoder, copies.clone());
            }
        }
        layers(encoder, &[Layer::Cliff, Layer::Ground]);
    }

    fn draw_chunks(&self, encoder: &mut wgpu::RenderPass, layer: Layer, view: &Frustum, eye: Vec3) {
        let away = |chunk: &Chunk| chunk.centre.distance(eye) - chunk.radius;
        let reach = if !self.is_fine && layer == Layer::Glass { GLASS_REACH } else { f32::MAX };
        let wanted =
            self.road.chunks.iter().chain(&self.land.chunks).filter(|it| it.layer == layer && away(it) < reach);
        let mut chunks: Vec<&Chunk> = wanted.filter(|chunk| view.meets(chunk.centre, chunk.radius)).collect();
        chunks.sort_by(|a, b| away(a).total_cmp(&away(b)));
        chunks.iter().for_each(|chunk| chunk.vertices.draw(encoder, 0..1));
    }

    pub(crate) fn draw_backdrop(&self, encoder: &mut wgpu::RenderPass, pipelines: &Pipelines) {
        let panorama = self.kit.as_ref().and_then(|kit| kit.panorama.as_ref());
        encoder.set_pipeline(panorama.map_or(&pipelines.backdrop, |_| &pipelines.panorama));
        panorama.inspect(|picture| encoder.set_bind_group(2, *picture, &[]));
        encoder.draw(0..3, 0..1);
    }

    pub(crate) fn draw_weather(&self, encoder: &mut wgpu::RenderPass, pipelines: &Pipelines) {
        if let Some(weather) = &self.theme.weather {
            encoder.set_pipeline(&pipelines.weather);
            // About half of the box that they fill is within reach.
            encoder.draw(0..4, 0..if self.is_fine { weather.count * 2 } else { weather.count / 2 });
        }
    }
}

impl Area {
    fn new(gpu: &Gpu, built: Built) -> Self {
        let chunk = |((layer, _), mesh): ((Layer, _), Mesh)| {
            let (low, high) = mesh.bounds();
            Chunk {
                layer,
                vertices: Vertices::new(gpu, &mesh),
                centre: low.midpoint(high),
                radius: low.distance(high) / 2.0,
            }
        };
        let mut squares = BTreeMap::<_, Vec<Planted>>::new();
        for planted in built.planted {
            let square = (planted.world_from_piece.translation.truncate() / PATCH).floor().as_ivec2();
            squares.entry(square.to_array()).or_default().push(planted);
        }
        let patch = |mut planted: Vec<Planted>| {
            planted.sort_by(|a, b| b.radius.total_cmp(&a.radius));
            let feet = planted.iter().map(|it| Vec3::from(it.world_from_piece.translation));
            let (low, high) = (feet.clone().fold(Vec3::MAX, Vec3::min), feet.fold(Vec3::MIN, Vec3::max));
            Patch { planted, centre: low.midpoint(high), radius: low.distance(high) / 2.0 }
        };
        let chunks = built.chunks.0.into_iter().filter(|(_, mesh)| !mesh.0.is_empty()).map(chunk).collect();
        Self { chunks, patches: squares.into_values().map(patch).collect() }
    }
}
