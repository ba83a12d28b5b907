//! The window's event loop: it hands keys, the pointer and gamepads to the race or the editor, and draws their frames.

mod surface;

use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Fullscreen, WindowId};

use self::surface::Surface;
use crate::audio::Audio;
use crate::console::Outcome;
use crate::controls::{Signal, Switch};
use crate::editing::{Editing, Next};
use crate::gamepad::Gamepads;
use crate::hud;
use crate::play::{Exit, Play};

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

    /// Shows the race if there is one, and otherwise the editor.
    pub(crate) fn run(self, play: Option<Play>, editing: Option<Editing>) -> Outcome {
        let mut app = App {
            play,
            editing,
            open: None,
            gamepads: Gamepads::open(),
            audio: None,
            title: String::new(),
            full_screen: false,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app).map_err(|error| format!("the window was lost: {error}"))?;
        app.outcome.and_then(|()| app.play.filter(|_| app.editing.is_none()).map_or(Ok(()), |play| play.finish()))
    }
}

struct App {
    /// With the editor too, it is a test drive.
    play: Option<Play>,
    editing: Option<Editing>,
    open: Option<(Surface, egui_winit::State)>,
    gamepads: Gamepads,
    audio: Option<Audio>,
    title: String,
    full_screen: bool,
    outcome: Outcome,
}

impl App {
    fn read_gamepads(&mut self) {
        for signal in self.gamepads.signals() {
            self.play.iter_mut().for_each(|play| play.signal(signal));
        }
    }

    /// Moves between the race and the editor, as they ask.
    fn follow_requests(&mut self, events: &ActiveEventLoop) {
        match self.play.as_mut().and_then(|play| Some((play.exit.take()?, play))) {
            Some((Exit::Quit, _)) => events.exit(),
            Some((Exit::Edit, play)) => {
                match self.editing.take().map_or_else(|| Editing::new(play.launch_of_track()), Ok) {
                    Ok(editing) => self.edit(editing),
                    Err(failure) => play.complain(failure),
                }
            }
            None => {}
        }
        match self.editing.as_mut().filter(|_| self.play.is_none()).and_then(Editing::advance) {
            Some(Next::Drive(play)) => self.play = Some(*play),
            Some(Next::Quit) => events.exit(),
            None => {}
        }
    }

    fn edit(&mut self, editing: Editing) {
        (self.play, self.editing) = (None, Some(editing));
        self.audio.iter_mut().for_each(|audio| audio.hum(None));
        // The key that ended the race is not meant for the editor.
        self.open.iter_mut().for_each(|(_, egui)| {
            egui.egui_input_mut().events.retain(|event| !matches!(event, egui::Event::Key { pressed: true, .. }))
        });
    }

    fn frame(&mut self) {
        let Some((surface, egui)) = &mut self.open else { return };
        let Some(target) = surface.next_frame() else {
            std::thread::sleep(Duration::from_millis(15));
            return;
        };
        let (window, context) = (surface.window.clone(), surface.screen.egui.clone());
        let fitting = hud::pixels_per_point(window.inner_size().into()) / window.scale_factor() as f32;
        context
            .set_zoom_factor(self.play.as_ref().map_or(fitting.min(1.0), |play| fitting * play.preferences.ui_scale));
        if let Some(Play { preferences, .. }) = &self.play {
            surface.screen.set_quality(&surface.gpu, preferences.quality.on(&surface.gpu));
            if std::mem::replace(&mut self.full_screen, preferences.full_screen) != preferences.full_screen {
                window.set_fullscreen(preferences.full_screen.then_some(Fullscreen::Borderless(None)));
            }
        }
        let input = egui.take_egui_input(&window);
        let (mut output, scene, course, title) = match (&mut self.play, &mut self.editing) {
            (Some(play), _) => {
                play.advance(self.audio.as_mut());
                (context.run_ui(input, |ui| play.ui(ui)), play.scene(), (play.course(), false), "Pitlane".to_owned())
            }
            (None, Some(Editing { editor, .. })) => {
                let output = context.run_ui(input, |ui| editor.ui(ui));
                let document = editor.document();
                (output, editor.scene(), (document.scenery().clone(), document.is_mid_gesture()), editor.title())
            }
            (None, None) => return,
        };
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        egui.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        surface.screen.set_course(&surface.gpu, &course.0, course.1);
        surface.screen.draw(&surface.gpu, &scene, output, &target.texture.create_view(&Default::default()));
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
                (self.open, self.audio) = (Some((surface, egui)), cfg!(feature = "sound").then(Audio::open).flatten());
            }
            Err(message) => {
                self.outcome = Err(message.into());
                events.exit();
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some((surface, egui)) = &mut self.open {
            let _ = egui.on_window_event(&surface.window, &event);
        }
        match (event, &mut self.play, &mut self.editing) {
            (WindowEvent::CloseRequested, play, Some(editing)) => {
                *play = None;
                editing.editor.ask_to_quit();
            }
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, ..) => events.exit(),
            (WindowEvent::RedrawRequested, ..) if !events.exiting() => {
                self.read_gamepads();
                self.follow_requests(events);
                if !events.exiting() {
                    self.frame();
                }
            }
            (WindowEvent::DroppedFile(path), Some(play), _) => play.install(&path),
            (WindowEvent::Focused(false), Some(play), _) => play.signal(Signal::Lost),
            (WindowEvent::KeyboardInput { event, is_synthetic: false, .. }, Some(play), _) if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    play.signal(Signal::Switch(Switch::Key(code), event.state.is_pressed()));
                }
            }
            _ => {}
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
