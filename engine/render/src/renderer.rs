//! Draws a frame: a shadow pass, then solids, the backdrop, clear things and sprites, and at high quality the bloom.

use std::borrow::{Borrow, Cow};
use std::ops::Range;

use glam::{Affine3A, Vec2};
use pitlane_sim::theme::Theme;
use pitlane_sim::{Color, Shape};
use pitlane_track::{Course, TrackFile};

use crate::frame::{Conditions, Frame, Frustum};
use crate::gpu::append;
use crate::gpu::models::{Models, Placed};
use crate::gpu::pipelines::{DEPTH, Pass, Pipelines};
use crate::gpu::post::{Chain, HDR, Post};
use crate::gpu::stage::{Chosen, Stage};
use crate::instance::Instance;
use crate::{Gpu, Scene, Scenery, Viewport, shapes};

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
    poses: wgpu::Texture,
    groups: [wgpu::BindGroup; 2],
    shadow_map: wgpu::TextureView,
}

/// One view's scene, as it has been handed to the adapter.
struct Staged<'a> {
    scene: &'a Scene,
    frame: Frame,
    instances: wgpu::Buffer,
    /// By shape: the solid instances, then the clear ones.
    batches: Vec<[Range<u32>; 2]>,
    placed: Placed,
    scenery: Chosen,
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
    pipelines: Pipelines,
    eyes: Vec<Eye>,
    shapes: wgpu::Buffer,
    shape_ranges: Vec<Range<u32>>,
    models: Models,
    stage: Stage,
    /// The track of scenery that waits for its theme.
    unthemed: Option<TrackFile>,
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
            pipelines,
            eyes: Vec::new(),
            shapes,
            shape_ranges,
            models: Models::default(),
            stage: Stage::new(quality == Quality::High),
            unthemed: None,
            targets: None,
        }
    }

    pub fn set_scenery(&mut self, gpu: &Gpu, mut scenery: Scenery) {
        self.unthemed = scenery.unthemed.take();
        self.stage.set(gpu, &self.pipelines, scenery);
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
        if let Some(catalog) = views.iter().find_map(|(scene, _)| scene.borrow().catalog.as_ref())
            && let Some(track) = self.unthemed.take()
            && let Some((theme, course)) = Theme::of(&track, catalog.themes()).cloned().zip(Course::new("", track).ok())
        {
            self.set_scenery(gpu, Scenery::themed(&course, theme));
        }
        self.models.forget_unloaded();
        let staged: Vec<Staged> = views
            .iter()
            .enumerate()
            .map(|(eye, (scene, viewport))| self.prepare(gpu, eye, scene.borrow(), viewport.pixels(size).1))
            .collect();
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
        let poses = gpu.table(0);
        let groups = [self.frame_group(gpu, &frame, &poses), gpu.group(&self.pipelines.layouts.shadow, shadow)];
        Eye { frame, poses, groups, shadow_map }
    }

    fn frame_group(&self, gpu: &Gpu, frame: &wgpu::Buffer, poses: &wgpu::Texture) -> wgpu::BindGroup {
        let poses = poses.create_view(&Default::default());
        gpu.group(
            &self.pipelines.layouts.frame,
            [frame.as_entire_binding(), wgpu::BindingResource::TextureView(&poses)],
        )
    }

    fn prepare<'a>(&mut self, gpu: &Gpu, eye: usize, scene: &'a Scene, size: Vec2) -> Staged<'a> {
        let (Stage { theme, sky, sea, .. }, camera) = (&self.stage, &scene.camera);
        let (aspect, shadow_size) = (size.x / size.y, self.quality.shadow_size(self.eyes.len()) as f32);
        let frame =
            Frame::new(camera, Conditions { theme, sky: *sky, sea: *sea, time: scene.time, aspect, shadow_size });
        // The first instance stands for everything that does not move.
        let mut instances = vec![Instance::new(Affine3A::IDENTITY, Color::WHITE, 1.0, 0.0)];
        let batch = |lists: &[Vec<Instance>; 2]| lists.each_ref().map(|list| append(&mut instances, list));
        let batches = scene.models.iter().map(batch).collect();
        let views = [frame.clip_from_world, frame.shadow_from_world].map(Frustum::new);
        let views = &views[..if self.quality == Quality::High { 2 } else { 1 }];
        let mut cast = Cow::Borrowed(&scene.cast);
        let scenery = self.stage.choose(views, camera.eye, scene.time, &mut cast, &mut instances);
        let placed = self.models.stage(gpu, &mut self.pipelines, &cast, camera.eye, &mut instances);
        self.stage.shelter(&mut instances[1..]);
        if cast.poses.len() > (self.eyes[eye].poses.width() * self.eyes[eye].poses.height()) as usize {
            self.eyes[eye].poses = gpu.table(cast.poses.len());
            self.eyes[eye].groups[0] = self.frame_group(gpu, &self.eyes[eye].frame, &self.eyes[eye].poses);
        }
        if !cast.poses.is_empty() {
            gpu.fill_table(&self.eyes[eye].poses, &cast.poses);
        }
        Staged { scene, frame, instances: gpu.vertex_buffer(&instances), batches, placed, scenery }
    }

    fn draw_shadows(&self, pass: &mut wgpu::RenderPass, eye: &Eye, staged: &Staged) -> usize {
        pass.set_bind_group(0, &eye.groups[0], &[]);
        pass.set_vertex_buffer(1, staged.instances.slice(..));
        if self.quality == Quality::High {
            self.draw_stage(pass, staged, Pass::Shadow);
        }
        self.draw_models(pass, staged, Pass::Shadow)
    }

    fn draw_view(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, eye: &Eye, staged: &Staged) -> usize {
        let (pipelines, scene) = (&self.pipelines, staged.scene);
        (0..2).for_each(|index| pass.set_bind_group(index as u32, &eye.groups[index], &[]));
        pass.set_vertex_buffer(1, staged.instances.slice(..));
        let solid = self.draw_models(pass, staged, Pass::Solid);
        self.draw_stage(pass, staged, Pass::Solid);
        self.stage.draw_backdrop(pass, pipelines);
        self.draw_stage(pass, staged, Pass::Clear);
        let clear = self.draw_models(pass, staged, Pass::Clear);
        pass.set_pipeline(&pipelines.glass);
        pass.set_vertex_buffer(0, gpu.vertex_buffer(&scene.ribbons.0).slice(..));
        pass.draw(0..scene.ribbons.0.len() as u32, 0..1);
        pass.set_pipeline(&pipelines.sprite);
        pass.set_vertex_buffer(0, gpu.vertex_buffer(&scene.sprites).slice(..));
        pass.draw(0..4, 0..scene.sprites.len() as u32);
        self.stage.draw_weather(pass, pipelines, scene.camera.eye);
        solid + clear
    }

    fn draw_stage(&self, encoder: &mut wgpu::RenderPass, Staged { scene, frame, scenery, .. }: &Staged, pass: Pass) {
        let view = Frustum::new(if pass == Pass::Shadow { frame.shadow_from_world } else { frame.clip_from_world });
        self.stage.draw(encoder, &self.pipelines, pass, &view, scene.camera.eye, scenery);
    }

    /// Returns how many draw calls they took.
    fn draw_models(&self, encoder: &mut wgpu::RenderPass, staged: &Staged, pass: Pass) -> usize {
        let (list, mut calls) =
            (usize::from(pass == Pass::Clear), self.models.draw(encoder, &self.pipelines, &staged.placed, pass));
        encoder.set_pipeline(match pass {
            Pass::Shadow => &self.pipelines.shadow,
            Pass::Solid => &self.pipelines.solid,
            Pass::Clear => &self.pipelines.glass,
        });
        encoder.set_vertex_buffer(0, self.shapes.slice(..));
        for (vertices, batch) in self.shape_ranges.iter().zip(&staged.batches).filter(|(_, it)| !it[list].is_empty()) {
            encoder.draw(vertices.clone(), batch[list].clone());
            calls += 1;
        }
        calls
    }

    fn new_targets(&self, gpu: &Gpu, size: [u32; 2]) -> Targets {
        let samples = self.quality.samples();
        let view =
            |format| gpu.texture(size, format, samples, wgpu::TextureUsages::empty()).create_view(&Default::default());
        Targets { size, depth: view(DEPTH), hdr: self.post.as_ref().map(|post| (view(HDR), post.chain(gpu, size))) }
    }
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
