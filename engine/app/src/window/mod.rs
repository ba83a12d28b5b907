//! The window's event loop: it hands keys, the pointer and gamepads to the game, and draws its frames.

mod surface;

use std::time::Duration;

use gilrs::{EventType, Gilrs};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::WindowId;

use self::surface::Surface;
use crate::audio::Audio;
use crate::console::Outcome;
use crate::controls::{Controls, Switch};
use crate::hud;
use crate::play::Play;

/// A connection to the desktop.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    pub(crate) fn open() -> Result<Self, String> {
        // winit panics when a desktop library is missing.
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let events = std::panic::catch_unwind(EventLoop::new);
        std::panic::set_hook(hook);
        match events {
            Ok(Ok(events)) => Ok(Self(events)),
            Ok(Err(_)) => Err("there is no display to open a window on".into()),
            Err(_) => Err("the display cannot be used (on Debian or Ubuntu, install libxkbcommon-x11-0)".into()),
        }
    }
}

pub(crate) fn run(display: Display, play: Play) -> Outcome {
    let mut app = App { play, open: None, gamepads: Gilrs::new().ok(), failure: None };
    display.0.run_app(&mut app).map_err(|error| format!("the window was lost: {error}"))?;
    app.failure.map_or_else(|| app.play.finish(), |message| Err(message.into()))
}

struct App {
    play: Play,
    open: Option<(Surface, egui_winit::State)>,
    gamepads: Option<Gilrs>,
    failure: Option<String>,
}

impl App {
    fn read_gamepads(&mut self) {
        while let Some(event) = self.gamepads.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(button, _) => self.play.switch(Switch::Button(button), true),
                EventType::ButtonReleased(button, _) => self.play.switch(Switch::Button(button), false),
                EventType::ButtonChanged(button, value, _) => self.play.controls.pull_trigger(button, value),
                EventType::AxisChanged(axis, value, _) => self.play.controls.move_stick(axis, value),
                EventType::Disconnected => self.play.controls = Controls::default(),
                _ => {}
            }
        }
    }

    fn frame(&mut self) {
        self.read_gamepads();
        let Some((surface, egui)) = &mut self.open else { return };
        let Some(target) = surface.next_frame() else {
            std::thread::sleep(Duration::from_millis(15));
            return;
        };
        self.play.advance();
        let window = &surface.window;
        let scale = hud::pixels_per_point(window.inner_size().into()) / window.scale_factor() as f32;
        surface.screen.egui.set_zoom_factor(scale);
        let mut output = surface.screen.egui.run_ui(egui.take_egui_input(window), |ui| self.play.ui(ui));
        egui.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let (terrain, scene) = self.play.scene();
        surface.screen.draw(&surface.gpu, &terrain, &scene, output, &target.texture.create_view(&Default::default()));
        window.pre_present_notify();
        surface.gpu.queue.present(target);
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Surface::new(events) {
            Ok(surface) => {
                let (context, largest) =
                    (surface.screen.egui.clone(), surface.gpu.device.limits().max_texture_dimension_2d);
                let egui = egui_winit::State::new(
                    context,
                    egui::ViewportId::ROOT,
                    &surface.window,
                    None,
                    None,
                    Some(largest as usize),
                );
                self.open = Some((surface, egui));
                self.play.audio = Audio::open();
            }
            Err(message) => {
                self.failure = Some(message);
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some((surface, egui)) = &mut self.open {
            let _ = egui.on_window_event(&surface.window, &event);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => self.frame(),
            WindowEvent::Focused(false) => self.play.controls = Controls::default(),
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    self.play.switch(Switch::Key(code), event.state.is_pressed());
                }
            }
            _ => {}
        }
        if self.play.wants_to_quit {
            events.exit();
        }
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        if let Some((surface, _)) = &self.open {
            surface.window.request_redraw();
        }
    }

    /// The surface must go before the connection to the desktop does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
