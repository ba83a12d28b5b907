//! The window's event loop. It hands keys, the pointer and gamepads to an `Activity`, and draws the frames that it gives.

mod drops;
mod surface;

use std::path::Path;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{Fullscreen, WindowId};

use self::drops::Drops;
use self::surface::Surface;
use super::hud;
use super::input::{Gamepads, Signal, Source, Switch};
use super::preferences::Preferences;
use super::screen::Frame;
use super::sound::Audio;
use crate::common::terminal::{self, Outcome};

/// What a window shows, such as a race or the editor.
pub(crate) trait Activity {
    fn signal(&mut self, source: Source, signal: Signal);
    fn drop_file(&mut self, path: &Path);
    /// The window's close button has been pressed. Returns whether it may close now.
    fn may_close(&mut self) -> bool;
    /// Called before each frame.
    fn next_step(&mut self) -> Step;
    /// The knocks since the last call: each for a gamepad or for the one that was last used, with a strength from 0 to 1.
    fn take_jolts(&mut self) -> Vec<(Option<usize>, f32)> {
        Vec::new()
    }
    /// The player's options, where they apply.
    fn preferences(&self) -> Option<&Preferences>;
    fn frame(&mut self, egui: &egui::Context, input: egui::RawInput, audio: Option<&mut Audio>) -> Option<Frame>;
}

pub(crate) enum Step {
    Stay,
    /// The race has given way to something else, which should not get its sounds or the key that ended it.
    LeaveRace,
    Quit,
}

/// A connection to the desktop.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    pub(crate) fn open() -> Result<Self, String> {
        // winit panics when a desktop library is missing.
        let hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let events = std::panic::catch_unwind(|| {
            let builder = &mut EventLoop::builder();
            // Its Quit would end the program without the question about unsaved work.
            #[cfg(target_os = "macos")]
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
            builder.build()
        });
        std::panic::set_hook(hook);
        match events {
            Ok(Ok(events)) => Ok(Self(events)),
            Ok(Err(_)) => Err("there is no display to open a window on".into()),
            Err(_) => Err("the display cannot be used (on Debian or Ubuntu, install libxkbcommon-x11-0)".into()),
        }
    }

    /// Shows the activity in a window until it quits.
    pub(crate) fn run(self, activity: &mut dyn Activity) -> Outcome {
        let mut app = App {
            focus: [false; 2],
            activity,
            open: None,
            gamepads: Gamepads::open(),
            audio: None,
            drops: Drops::default(),
            title: String::new(),
            full_screen: false,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app).map_err(|error| format!("the window was lost: {error}"))?;
        app.outcome
    }
}

struct App<'a> {
    activity: &'a mut dyn Activity,
    open: Option<(Surface, egui_winit::State)>,
    gamepads: Gamepads,
    audio: Option<Audio>,
    drops: Drops,
    title: String,
    full_screen: bool,
    /// Whether the window had the keyboard at the last frame, and has it now. It opens without, which is no loss.
    focus: [bool; 2],
    outcome: Outcome,
}

impl App<'_> {
    fn redraw(&mut self, events: &ActiveEventLoop) {
        self.focus[0] = self.focus[1];
        self.gamepads.signals().for_each(|(source, signal)| self.activity.signal(source, signal));
        let rumble = self.activity.preferences().map_or(0.0, |preferences| preferences.rumble);
        let jolts = self.activity.take_jolts().into_iter().filter(|(_, strength)| strength * rumble > 0.03);
        jolts.for_each(|(pad, strength)| self.gamepads.rumble(pad, strength * rumble));
        if self.open.take_if(|(surface, _)| surface.is_lost()).is_some() {
            terminal::note("note: the graphics device was lost, so the window is opened anew");
            (self.title, self.full_screen) = Default::default();
            self.resumed(events);
        }
        self.drops.take_due().iter().for_each(|file| self.activity.drop_file(file));
        match self.activity.next_step() {
            Step::Stay => {}
            Step::LeaveRace => self.leave_race(),
            Step::Quit => return events.exit(),
        }
        self.frame();
    }

    fn leave_race(&mut self) {
        self.audio.iter_mut().for_each(Audio::hush);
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
        let preferences = self.activity.preferences();
        context.set_zoom_factor(preferences.map_or(fitting.min(1.0), |preferences| fitting * preferences.ui_scale));
        if let Some(preferences) = preferences {
            surface.screen.set_avoids_green(preferences.avoid_green);
            surface.screen.set_quality(&surface.gpu, preferences.quality.on(&surface.gpu));
            if self.full_screen != preferences.full_screen {
                self.full_screen = preferences.full_screen;
                window.set_fullscreen(self.full_screen.then_some(Fullscreen::Borderless(None)));
            }
        }
        let input = egui.take_egui_input(&window);
        let Some(mut frame) = self.activity.frame(&context, input, self.audio.as_mut()) else { return };
        if frame.title != self.title {
            window.set_title(&frame.title);
            self.title = frame.title.clone();
        }
        let mut commands = frame.ui.viewport_output.values().flat_map(|output| &output.commands);
        if commands.any(|command| *command == egui::ViewportCommand::RequestPaste) {
            let pasted = egui.clipboard_text().map(|text| egui::Event::Paste(text.replace("\r\n", "\n")));
            egui.egui_input_mut().events.extend(pasted);
        }
        egui.handle_platform_output(&window, std::mem::take(&mut frame.ui.platform_output));
        surface.screen.draw(&surface.gpu, frame, &target.texture.create_view(&Default::default()));
        window.pre_present_notify();
        surface.gpu.queue.present(target);
    }
}

impl ApplicationHandler for App<'_> {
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

    fn window_event(&mut self, events: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let Some((surface, egui)) = &mut self.open {
            let _ = egui.on_window_event(&surface.window, &event);
        }
        match event {
            WindowEvent::CloseRequested if self.activity.may_close() => events.exit(),
            WindowEvent::Destroyed if self.open.as_ref().is_none_or(|(surface, _)| surface.window.id() == window) => {
                events.exit()
            }
            WindowEvent::RedrawRequested if !events.exiting() => self.redraw(events),
            WindowEvent::DroppedFile(path) => self.drops.add(path),
            WindowEvent::Focused(has_focus) => {
                self.focus[1] = has_focus;
                if !has_focus && std::mem::take(&mut self.focus[0]) {
                    self.activity.signal(Source::Keyboard, Signal::Unfocused);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                self.focus = [true; 2];
                let typed = event.key_without_modifiers().to_text().and_then(|text| text.parse::<char>().ok());
                let has_command =
                    self.open.as_ref().is_some_and(|(_, egui)| egui.egui_ctx().input(|it| it.modifiers.mac_cmd));
                if has_command && typed == Some('q') && event.state.is_pressed() && self.activity.may_close() {
                    events.exit();
                } else if let PhysicalKey::Code(code) = event.physical_key {
                    if let Some(typed) = typed.filter(|typed| !typed.is_control() && event.state.is_pressed()) {
                        self.activity.signal(Source::Keyboard, Signal::Labelled(code, typed));
                    }
                    self.activity.signal(Source::Keyboard, Signal::Switch(Switch::Key(code), event.state.is_pressed()));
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
