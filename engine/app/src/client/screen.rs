//! Puts a frame together: the views, and egui over them.

use std::sync::Arc;

use egui::{Pos2, Rect, vec2};
use pitlane_render::{Gpu, Quality, Renderer, Scene, Scenery, Viewport};
use pitlane_sim::theme::Theme;
use pitlane_sim::{Catalog, World};
use pitlane_track::Course;

use crate::client::hud;
use crate::client::preferences::Graphics;
use crate::common::bundled;

/// All that goes on the screen.
pub(crate) struct Frame {
    pub(crate) ui: egui::FullOutput,
    pub(crate) views: Vec<(Scene, Viewport)>,
    pub(crate) landscape: Landscape,
    pub(crate) title: String,
}

/// What stands still in a frame.
#[derive(Clone)]
pub(crate) struct Landscape {
    pub(crate) course: Option<Arc<Course>>,
    pub(crate) theme: Arc<Theme>,
    /// Whether the course is changing in every frame, and so is built quickly and roughly.
    pub(crate) is_draft: bool,
}

impl Landscape {
    /// A copy of the stock game that defines no themes gets those of the real one.
    pub(crate) fn new(course: &Arc<Course>, catalog: &Catalog) -> Self {
        let (own, track) = (catalog.themes(), &course.file);
        let theme = match own.first() {
            Some(first) if first.id.starts_with("base:") => Theme::of(track, own).cloned(),
            _ => Theme::of(track, &[bundled::stock_themes(), own].concat()).cloned(),
        };
        Self { course: Some(course.clone()), theme: theme.unwrap_or_default(), is_draft: false }
    }

    pub(crate) fn of(world: &World) -> Self {
        Self::new(&world.terrain.course, &world.catalog)
    }
}

pub(crate) struct Screen {
    pub(crate) egui: egui::Context,
    painter: egui_wgpu::Renderer,
    renderer: Renderer,
    format: wgpu::TextureFormat,
    quality: Quality,
    /// What the renderer's meshes were built from.
    built: Option<Landscape>,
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

    pub(crate) fn set_avoids_green(&self, avoids: bool) {
        hud::set_avoids_green(&self.egui, avoids);
    }

    fn build(&mut self, gpu: &Gpu, wanted: &Landscape) {
        let is_built = |built: &Landscape| {
            built.course.as_ref().map(Arc::as_ptr) == wanted.course.as_ref().map(Arc::as_ptr)
                && (wanted.is_draft || !built.is_draft)
                && (Arc::ptr_eq(&built.theme, &wanted.theme) || built.theme == wanted.theme)
        };
        match &mut self.built {
            Some(built) if is_built(built) => built.theme = wanted.theme.clone(),
            _ => {
                let scenery = match &wanted.course {
                    Some(course) if wanted.is_draft => Scenery::themed_draft(course, wanted.theme.clone()),
                    Some(course) => Scenery::themed(course, wanted.theme.clone()),
                    None => Scenery::empty(wanted.theme.clone()),
                };
                self.renderer.set_scenery(gpu, scenery);
                self.built = Some(wanted.clone());
            }
        }
    }

    /// Draws a frame with no window, as a PNG file.
    pub(crate) fn photograph(
        size: [u32; 2],
        quality: Graphics,
        frame: impl FnOnce(&egui::Context, egui::RawInput) -> Frame,
    ) -> Result<Vec<u8>, String> {
        const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
        let gpu = Gpu::new(&Gpu::instance(None), None)?;
        let largest = gpu.device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| *side > largest) {
            return Err(format!("--size: this graphics adapter draws at most {largest} pixels a side"));
        }
        let (mut screen, scale) = (Self::new(&gpu, FORMAT, quality.on(&gpu)), hud::pixels_per_point(size));
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32) / scale));
        let mut input = egui::RawInput { screen_rect, ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let (texture, frame) =
            (gpu.texture(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC), frame(&screen.egui, input));
        screen.draw(&gpu, frame, &texture.create_view(&Default::default()));
        to_png(size, &gpu.read(&texture)?).map_err(|error| format!("the picture cannot be written: {error}"))
    }

    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        Frame { mut ui, mut views, landscape, .. }: Frame,
        target: &wgpu::TextureView,
    ) {
        self.build(gpu, &landscape);
        let avoids_green = hud::avoids_green(&self.egui);
        views.iter_mut().filter(|_| avoids_green).for_each(|(scene, _)| scene.avoid_green());
        self.renderer.draw_views(gpu, &views, target);

        for (id, deltas) in ui.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let mut jobs = self.egui.tessellate(ui.shapes, ui.pixels_per_point);
        for job in jobs.iter_mut().filter(|_| avoids_green) {
            if let egui::epaint::Primitive::Mesh(mesh) = &mut job.primitive {
                mesh.vertices.iter_mut().for_each(|vertex| vertex.color = hud::without_green(vertex.color));
            }
        }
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

fn to_png([width, height]: [u32; 2], rgba: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(bytes)
}
