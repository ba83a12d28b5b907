//! Puts a frame together: the views, and egui over them.

use std::sync::Arc;

use pitlane_render::{Gpu, Quality, Renderer, Scene, Scenery, Viewport};
use pitlane_track::Course;

use crate::client::hud;

pub(crate) struct Screen {
    pub(crate) egui: egui::Context,
    painter: egui_wgpu::Renderer,
    renderer: Renderer,
    format: wgpu::TextureFormat,
    quality: Quality,
    /// What the renderer's meshes were built from, and whether as a draft.
    built: Option<(Arc<Course>, bool)>,
}

impl Screen {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        let egui = egui::Context::default();
        hud::install_style(&egui);
        let painter = egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        Self { egui, painter, renderer: Renderer::new(gpu, format, quality), format, quality, built: None }
    }

    pub(crate) fn set_quality(&mut self, gpu: &Gpu, quality: Quality) {
        if quality != self.quality {
            (self.renderer, self.quality, self.built) = (Renderer::new(gpu, self.format, quality), quality, None);
        }
    }

    /// A draft is quick and rough, for a course that is changing in every frame.
    pub(crate) fn set_course(&mut self, gpu: &Gpu, course: &Arc<Course>, draft: bool) {
        if !self.built.as_ref().is_some_and(|(built, was_draft)| Arc::ptr_eq(built, course) && (draft || !was_draft)) {
            self.renderer.set_scenery(gpu, if draft { Scenery::draft(course) } else { Scenery::new(course) });
            self.built = Some((course.clone(), draft));
        }
    }

    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        views: &[(Scene, Viewport)],
        mut ui: egui::FullOutput,
        target: &wgpu::TextureView,
    ) {
        self.renderer.draw_views(gpu, views, target);

        for (id, deltas) in ui.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let jobs = self.egui.tessellate(ui.shapes, ui.pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: ui.pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &jobs, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.painter.render(&mut pass.forget_lifetime(), &jobs, &screen);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        ui.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}
