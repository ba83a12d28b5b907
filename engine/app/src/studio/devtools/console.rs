//! The Lua console, with history and completion. It also shows what the mods print.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{Color32, ComboBox, Key, Modifiers, RichText, ScrollArea, TextEdit, Ui};
use pitlane_files::printable;
use pitlane_script::{Game, Notice};
use pitlane_sim::BikeId;

use crate::client::hud::{ACCENT, DIM};

const KEPT_LINES: usize = 200;
const HINT: &str = "me:give(\"base:boost\")    Tab completes, Up recalls";

/// What is to be run.
pub(crate) struct Line {
    pub(crate) me: BikeId,
    pub(crate) mod_id: String,
    pub(crate) text: String,
}

#[derive(Default)]
pub(crate) struct Console {
    pub(super) entered: Option<Line>,
    /// The mod whose VM runs the lines; by default the last that loaded.
    mod_id: Option<String>,
    /// The seat that is `me`; by default the first.
    pub(crate) me: Option<BikeId>,
    line: String,
    history: Vec<String>,
    /// How many lines back the history has been walked.
    recalled: usize,
    output: VecDeque<(String, Color32)>,
    /// Whether the line should take the keyboard.
    pub(crate) wants_focus: bool,
}

impl Console {
    pub(crate) fn hear(&mut self, notices: &[Notice]) {
        for notice in notices {
            match notice {
                Notice::Print { mod_id, text } => self.say(format!("[{mod_id}] {text}"), Color32::WHITE),
                Notice::Warning(report) => self.say(report.to_string(), Color32::YELLOW),
                Notice::Error(report) => self.say(report.to_string(), Color32::LIGHT_RED),
            }
        }
    }

    /// What a line has given.
    pub(crate) fn answer(&mut self, outcome: Result<String, String>) {
        match outcome {
            Ok(values) if values.is_empty() => {}
            Ok(values) => self.say(values, ACCENT),
            Err(message) => self.say(message, Color32::LIGHT_RED),
        }
    }

    fn say(&mut self, text: String, color: Color32) {
        self.output.push_back((printable(&text.chars().take(1500).collect::<String>()), color));
        self.output.drain(..self.output.len().saturating_sub(KEPT_LINES));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &Game) {
        ScrollArea::vertical()
            .max_height((ui.available_height() - 30.0).max(60.0))
            .auto_shrink(false)
            .stick_to_bottom(true)
            .show(ui, |ui| {
                self.output
                    .iter()
                    .for_each(|(text, color)| _ = ui.label(RichText::new(text).monospace().color(*color)));
            });
        let loaded: Vec<String> = game.scripts().mods().map(|source| source.id().to_owned()).collect();
        let mut mod_id =
            self.mod_id.clone().filter(|id| loaded.contains(id)).or(loaded.last().cloned()).unwrap_or_default();
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("mod").selected_text(&mod_id).show_ui(ui, |ui| {
                loaded.iter().for_each(|id| _ = ui.selectable_value(&mut mod_id, id.clone(), id));
            });
            self.choose_seat(ui, game);
            self.prompt(ui, game, &mod_id);
        });
        self.mod_id = Some(mod_id);
    }

    fn choose_seat(&mut self, ui: &mut Ui, game: &Game) {
        let world = game.world();
        self.me.take_if(|me| world.players().all(|bike| bike.id != *me));
        if world.players().count() > 1 {
            let me = self.me.get_or_insert(game.first_seat());
            ComboBox::from_id_salt("me").selected_text(format!("me: {}", printable(&world.bike(*me).name))).show_ui(
                ui,
                |ui| {
                    world.players().for_each(|bike| _ = ui.selectable_value(me, bike.id, printable(&bike.name)));
                },
            );
        }
    }

    fn prompt(&mut self, ui: &mut Ui, game: &Game, mod_id: &str) {
        let id = egui::Id::unique("console line");
        let focused = ui.memory(|memory| memory.has_focus(id));
        let pressed = |key| focused && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [enter, tab, up, down] = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown].map(pressed);
        let field =
            TextEdit::singleline(&mut self.line).id(id).code_editor().hint_text(HINT).desired_width(f32::INFINITY);
        let mut field = field.show(ui);
        if std::mem::take(&mut self.wants_focus) {
            field.response.request_focus();
        }
        if enter {
            self.run(game, mod_id);
        } else if tab {
            self.complete(game);
        } else if up || down {
            self.recall(up);
        } else {
            return;
        }
        field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
        field.state.store(ui.ctx(), id);
    }

    fn run(&mut self, game: &Game, mod_id: &str) {
        let line = std::mem::take(&mut self.line);
        self.recalled = 0;
        if line.trim().is_empty() {
            return;
        }
        self.say(format!("> {line}"), DIM);
        self.entered =
            Some(Line { me: self.me.unwrap_or(game.first_seat()), mod_id: mod_id.to_owned(), text: line.clone() });
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line);
    }

    /// Goes as far as all the completions agree, and lists them when that is no further.
    fn complete(&mut self, game: &Game) {
        let options = game.completions(&self.line);
        let Some(first) = options.first() else { return };
        let agreed = options
            .iter()
            .map(|option| option.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count())
            .min()
            .unwrap_or(0);
        if agreed == self.line.len() && options.len() > 1 {
            let start = self.line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c)).len();
            self.say(options.iter().map(|option| &option[start..]).collect::<Vec<_>>().join("  "), DIM);
        }
        self.line = first[..agreed].to_owned();
    }

    fn recall(&mut self, back: bool) {
        self.recalled =
            if back { (self.recalled + 1).min(self.history.len()) } else { self.recalled.saturating_sub(1) };
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }
}
