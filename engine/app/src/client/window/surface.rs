//! A window with a device that draws into it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pitlane_render::Gpu;
use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::client::preferences::Graphics;
use crate::client::screen::Screen;

pub(super) struct Surface {
    pub(super) window: Arc<Window>,
    pub(super) gpu: Gpu,
    pub(super) screen: Screen,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured again before it is used.
    stale: bool,
    lost: Arc<AtomicBool>,
}

impl Surface {
    pub(super) fn new(events: &ActiveEventLoop) -> Result<Self, String> {
        let attributes =
            Window::default_attributes().with_title("Pitlane").with_inner_size(LogicalSize::new(1280, 720));
        let window = events.create_window(attributes.with_min_inner_size(LogicalSize::new(320, 180)));
        let window = Arc::new(window.map_err(|error| format!("no window can be opened: {error}"))?);
        let instance = Gpu::instance(Some(Box::new(events.owned_display_handle())));
        let surface = instance.create_surface(window.clone());
        // With no driver at all the surface fails first, and the adapter's message is the one that helps.
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.map_err(|error| format!("the graphics adapter cannot draw to this window: {error}"))?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the graphics adapter cannot draw to this window")?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
            .into_iter()
            .find(|format| formats.contains(format));
        config.format = plain.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let screen = Screen::new(&gpu, config.format, Graphics::Auto.on(&gpu));
        let lost = Arc::<AtomicBool>::default();
        let (told, asked) = (lost.clone(), lost.clone());
        gpu.device.set_device_lost_callback(move |_, _| told.store(true, Ordering::Relaxed));
        // Whatever is asked of a lost device fails, and that is no fault of ours.
        gpu.device.on_uncaptured_error(Arc::new(move |error| assert!(asked.load(Ordering::Relaxed), "{error}")));
        Ok(Self { window, gpu, screen, instance, surface, config, stale: true, lost })
    }

    /// As after a driver's reset, or when an adapter is unplugged.
    pub(super) fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// The texture to draw the next frame into. `None` while the window is minimised or its surface is being renewed.
    pub(super) fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.min(largest), size.height.min(largest));
        if size.0 == 0 || size.1 == 0 {
            return None;
        }
        if std::mem::take(&mut self.stale) || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.stale = !matches!(
            current,
            CurrentSurfaceTexture::Success(_) | CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded
        );
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => Some(texture),
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).ok()?;
                None
            }
            _ => None,
        }
    }
}
