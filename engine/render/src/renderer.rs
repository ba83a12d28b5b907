//! Draws a frame: a shadow pass, then solids, the backdrop, clear things and sprites, and at high quality the bloom.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::Range;

use glam::camera::rh::{proj::directx, view};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use pitlane_sim::{AssetId, Color, Shape};

use crate::palette::{self, Palette, Sky};
use crate::pipelines::{DEPTH, Pipelines};
use crate::post::{Chain, HDR, Post};
use crate::roadway::{Chunks, Layer};
use crate::scene::Instance;
use crate::{Camera, Gpu, Scene, Scenery, Viewport, shapes};

/// Half the width of the square in front of the camera that gets shadows.
const SHADOW_REACH: f32 = 60.0;
const DETAIL_REACH: f32 = 110.0;
const HAZE: f32 = 1.0 / 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    /// For a software adapter that must keep up with a race: no anti-aliasing, bloom or distant detail, and no
    /// shadows from the scenery.
    Low,
    High,
}

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::High { 4 } else { 1 }
    }

    /// Views that share the screen are smaller, and so are their shadow maps.
    fn shadow_size(self, views: usize) -> u32 {
        let whole = if self == Self::High { 2048.0 } else { 768.0 };
        (whole / (views as f32).sqrt()) as u32
    }
}

/// What each view needs of its own, from frame to frame.
struct Eye {
    frame: wgpu::Buffer,
    groups: [wgpu::BindGroup; 2],
    shadow_map: wgpu::TextureView,
}

/// One view's scene, as it has been handed to the adapter.
struct Staged<'a> {
    scene: &'a Scene,
    frame: Frame,
    instances: wgpu::Buffer,
    /// By shape, and by asset: the solid instances, then the clear ones.
    batches: Vec<[Range<u32>; 2]>,
    asset_batches: Vec<(AssetId, [Range<u32>; 2])>,
}

/// `Frame` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    vectors: [Vec4; 5],
    sky: Sky,
}

/// A piece of the course or its scenery.
struct Chunk {
    layer: Layer,
    vertices: wgpu::Buffer,
    count: u32,
    centre: Vec3,
    radius: f32,
}

/// The depth buffer and, at high quality, the multisampled light and what it resolves into.
struct Targets {
    size: [u32; 2],
    depth: wgpu::TextureView,
    hdr: Option<(wgpu::TextureView, Chain)>,
}

pub struct Renderer {
    quality: Quality,
    post: Option<Post>,
    palette: &'static Palette,
    pipelines: Pipelines,
    eyes: Vec<Eye>,
    shapes: wgpu::Buffer,
    shape_ranges: Vec<Range<u32>>,
    /// The mods' models that have been drawn, each with its number of vertices.
    assets: BTreeMap<AssetId, (wgpu::Buffer, u32)>,
    road: Vec<Chunk>,
    land: Vec<Chunk>,
    sea: f32,
    targets: Option<Targets>,
}

impl Renderer {
    /// `format` must not be an sRGB one, since the shader encodes.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let has_hdr =
            gpu.adapter.get_texture_format_features(HDR).flags.sample_count_supported(Quality::High.samples());
        let quality = if has_hdr { quality } else { Quality::Low };
        let post = (quality == Quality::High).then(|| Post::new(gpu, format));
        let pipelines = Pipelines::new(gpu, if post.is_some() { HDR } else { format }, quality.samples());
        let mut vertices = Vec::new();
        let shape_ranges = Shape::ALL.iter().map(|shape| append(&mut vertices, &shapes::model(*shape).0)).collect();
        let shapes = gpu.vertex_buffer(&vertices);
        Self {
            quality,
            post,
            palette: palette::of(Default::default()),
            pipelines,
            eyes: Vec::new(),
            shapes,
            shape_ranges,
            assets: BTreeMap::new(),
            road: Vec::new(),
            land: Vec::new(),
            sea: 0.0,
            targets: None,
        }
    }

    pub fn set_scenery(&mut self, gpu: &Gpu, scenery: Scenery) {
        let upload = |((layer, _), mesh): ((Layer, _), crate::mesh::Mesh)| {
            let (low, high) = mesh
                .0
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(low, high), v| (low.min(v.position), high.max(v.position)));
            let (centre, radius) = (low.midpoint(high), low.distance(high) / 2.0);
            Chunk { layer, vertices: gpu.vertex_buffer(&mesh.0), count: mesh.0.len() as u32, centre, radius }
        };
        let upload = |chunks: Chunks| chunks.0.into_iter().filter(|(_, mesh)| !mesh.0.is_empty()).map(upload).collect();
        (self.road, self.palette) = (upload(scenery.road), palette::of(scenery.theme));
        if let Some((land, sea)) = scenery.land {
            (self.land, self.sea) = (upload(land), sea);
        }
    }

    /// Returns how many draw calls the scene's models took. The rest of a frame takes as many with any scene.
    pub fn draw(&mut self, gpu: &Gpu, scene: &Scene, target: &wgpu::TextureView) -> usize {
        self.draw_views(gpu, &[(scene, Viewport::WHOLE)], target)
    }

    /// The same for several views, each in its part of the target. They share one pass and one bloom.
    pub fn draw_views(
        &mut self,
        gpu: &Gpu,
        views: &[(impl Borrow<Scene>, Viewport)],
        target: &wgpu::TextureView,
    ) -> usize {
        let size = [target.texture().width(), target.texture().height()];
        if self.eyes.len() != views.len() {
            self.eyes = views.iter().map(|_| self.new_eye(gpu, self.quality.shadow_size(views.len()))).collect();
        }
        self.assets.retain(|id, _| id.get().is_some());
        let staged: Vec<Staged> =
            views.iter().map(|(scene, viewport)| self.stage(gpu, scene.borrow(), viewport.pixels(size).1)).collect();
        let targets =
            self.targets.take().filter(|targets| targets.size == size).unwrap_or_else(|| self.new_targets(gpu, size));

        let (mut encoder, mut calls) = (gpu.device.create_command_encoder(&Default::default()), 0);
        for (eye, staged) in self.eyes.iter().zip(&staged) {
            gpu.queue.write_buffer(&eye.frame, 0, bytemuck::bytes_of(&staged.frame));
            calls += self.draw_shadows(&mut begin(&mut encoder, None, &eye.shadow_map, 1.0), eye, staged);
        }
        {
            let (view, resolve_target) =
                targets.hdr.as_ref().map_or((target, None), |(samples, chain)| (samples, Some(chain.scene())));
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
            let mut pass = begin(&mut encoder, Some(color), &targets.depth, 0.0);
            for ((eye, staged), (_, viewport)) in self.eyes.iter().zip(&staged).zip(views) {
                let (corner, size) = viewport.pixels(size);
                pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
                pass.set_scissor_rect(corner.x as u32, corner.y as u32, size.x as u32, size.y as u32);
                calls += self.draw_view(gpu, &mut pass, eye, staged);
            }
        }
        if let Some((post, (_, chain))) = self.post.as_ref().zip(targets.hdr.as_ref()) {
            post.run(&mut encoder, chain, target);
        }
        gpu.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
        calls
    }

    fn new_eye(&self, gpu: &Gpu, shadow_size: u32) -> Eye {
        let frame = gpu.buffer(size_of::<Frame>() as u64, wgpu::BufferUsages::UNIFORM);
        let shadow_map = gpu.texture([shadow_size; 2], DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let shadow_map = shadow_map.create_view(&Default::default());
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let shadow = [wgpu::BindingResource::TextureView(&shadow_map), wgpu::BindingResource::Sampler(&sampler)];
        let groups = [
            gpu.group(&self.pipelines.frame_layout, [frame.as_entire_binding()]),
            gpu.group(&self.pipelines.shadow_layout, shadow),
        ];
        Eye { frame, groups, shadow_map }
    }

    fn stage<'a>(&mut self, gpu: &Gpu, scene: &'a Scene, size: Vec2) -> Staged<'a> {
        // The first instance stands for everything that does not move.
        let mut instances = vec![Instance::new(Affine3A::IDENTITY, Color::WHITE, 1.0, 0.0)];
        let mut batch = |lists: &[Vec<Instance>; 2]| lists.each_ref().map(|list| append(&mut instances, list));
        let batches = scene.models.iter().map(&mut batch).collect();
        let asset_batches = scene.assets.iter().map(|(id, lists)| (*id, batch(lists))).collect();
        for id in scene.assets.keys() {
            self.assets.entry(*id).or_insert_with(|| {
                let mesh = shapes::of_asset(*id);
                (gpu.vertex_buffer(&mesh.0), mesh.0.len() as u32)
            });
        }
        let frame = self.frame(scene, size.x / size.y);
        Staged { scene, frame, instances: gpu.vertex_buffer(&instances), batches, asset_batches }
    }

    fn draw_shadows(&self, pass: &mut wgpu::RenderPass, eye: &Eye, staged: &Staged) -> usize {
        pass.set_bind_group(0, &eye.groups[0], &[]);
        pass.set_vertex_buffer(1, staged.instances.slice(..));
        pass.set_pipeline(&self.pipelines.shadow);
        for layer in [Layer::Solid, Layer::Detail].into_iter().filter(|_| self.quality == Quality::High) {
            self.draw_chunks(pass, layer, staged.frame.shadow_from_world, staged.scene.camera.eye);
        }
        self.draw_models(pass, staged, false)
    }

    fn draw_view(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, eye: &Eye, staged: &Staged) -> usize {
        let (pipelines, Staged { scene, frame, .. }) = (&self.pipelines, staged);
        (0..2).for_each(|index| pass.set_bind_group(index as u32, &eye.groups[index], &[]));
        pass.set_vertex_buffer(1, staged.instances.slice(..));
        for (layer, pipeline) in [
            (Layer::Road, &pipelines.road),
            (Layer::Floor, &pipelines.floor),
            (Layer::Detail, &pipelines.solid),
            (Layer::Solid, &pipelines.solid),
        ] {
            pass.set_pipeline(pipeline);
            self.draw_chunks(pass, layer, frame.clip_from_world, scene.camera.eye);
        }
        let solid = self.draw_models(pass, staged, false);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&pipelines.glass);
        self.draw_chunks(pass, Layer::Glass, frame.clip_from_world, scene.camera.eye);
        let clear = self.draw_models(pass, staged, true);
        pass.set_vertex_buffer(0, gpu.vertex_buffer(&scene.ribbons.0).slice(..));
        pass.draw(0..scene.ribbons.0.len() as u32, 0..1);
        pass.set_pipeline(&pipelines.sprite);
        pass.set_vertex_buffer(0, gpu.vertex_buffer(&scene.sprites).slice(..));
        pass.draw(0..4, 0..scene.sprites.len() as u32);
        solid + clear
    }

    /// Returns how many draw calls they took.
    fn draw_models(&self, pass: &mut wgpu::RenderPass, staged: &Staged, clear: bool) -> usize {
        let (list, mut calls) = (usize::from(clear), staged.asset_batches.len());
        pass.set_vertex_buffer(0, self.shapes.slice(..));
        for (vertices, batch) in self.shape_ranges.iter().zip(&staged.batches).filter(|(_, it)| !it[list].is_empty()) {
            pass.draw(vertices.clone(), batch[list].clone());
            calls += 1;
        }
        for (id, batch) in &staged.asset_batches {
            let (vertices, count) = &self.assets[id];
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..*count, batch[list].clone());
        }
        calls
    }

    fn draw_chunks(&self, pass: &mut wgpu::RenderPass, layer: Layer, clip_from_world: Mat4, eye: Vec3) {
        let [x, y, _, w] = [0, 1, 2, 3].map(|index| clip_from_world.row(index));
        let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
        let in_view = |chunk: &&Chunk| sides.iter().all(|side| side.dot(chunk.centre.extend(1.0)) > -chunk.radius);
        let away = |chunk: &Chunk| chunk.centre.distance(eye) - chunk.radius;
        let reach = if self.quality == Quality::Low && layer >= Layer::Detail { DETAIL_REACH } else { f32::MAX };
        let wanted = self.road.iter().chain(&self.land).filter(|chunk| chunk.layer == layer && away(chunk) < reach);
        let mut chunks: Vec<&Chunk> = wanted.filter(in_view).collect();
        // Nearest first, so that what they hide is not shaded.
        chunks.sort_by(|a, b| away(a).total_cmp(&away(b)));
        for chunk in chunks {
            pass.set_vertex_buffer(0, chunk.vertices.slice(..));
            pass.draw(0..chunk.count, 0..1);
        }
    }

    fn frame(&self, scene: &Scene, aspect: f32) -> Frame {
        let camera = &scene.camera;
        let spread = (camera.fov / 2.0).tan();
        let (forward, right) = (camera.forward(), camera.right());
        // From high above, as in the editor, the haze thins so that the whole track stays clear.
        let haze = HAZE / (1.0 + (camera.eye.distance(camera.target) / 150.0 - 0.2).max(0.0));
        Frame {
            clip_from_world: camera.clip_from_world(aspect),
            shadow_from_world: self.shadow_from_world(camera),
            vectors: [
                camera.eye.extend(scene.time),
                self.palette.sun.extend(self.sea),
                forward.extend(1.0 / self.quality.shadow_size(self.eyes.len()) as f32),
                (right * spread * aspect).extend(haze),
                (right.cross(forward) * spread).extend(0.0),
            ],
            sky: self.palette.sky,
        }
    }

    /// Moves in whole texels, so that shadows' edges do not crawl.
    fn shadow_from_world(&self, camera: &Camera) -> Mat4 {
        let light_from_world = view::look_to_mat4(Vec3::ZERO, -self.palette.sun, Vec3::Z);
        let texel = 2.0 * SHADOW_REACH / self.quality.shadow_size(self.eyes.len()) as f32;
        let focus = camera.target + camera.forward().with_z(0.0) * SHADOW_REACH * 0.45;
        let centre = (light_from_world.transform_point3(focus) / texel).round() * texel;
        let (low, high) = (centre - SHADOW_REACH, centre + SHADOW_REACH);
        directx::orthographic(low.x, high.x, low.y, high.y, -centre.z - 200.0, -centre.z + 200.0) * light_from_world
    }

    fn new_targets(&self, gpu: &Gpu, size: [u32; 2]) -> Targets {
        let samples = self.quality.samples();
        let view =
            |format| gpu.texture(size, format, samples, wgpu::TextureUsages::empty()).create_view(&Default::default());
        Targets { size, depth: view(DEPTH), hdr: self.post.as_ref().map(|post| (view(HDR), post.chain(gpu, size))) }
    }
}

fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) -> Range<u32> {
    all.extend_from_slice(more);
    (all.len() - more.len()) as u32..all.len() as u32
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: &wgpu::TextureView,
    far: f32,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(far), store: wgpu::StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &color.into_iter().map(Some).collect::<Vec<_>>(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
