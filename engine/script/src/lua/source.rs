//! Compiles a script, and explains the syntax that other Luas have and this one lacks.

use std::borrow::Cow;
use std::ops::Range;

use mlua::Function;
use mlua::chunk::{ChunkMode, Compiler};

use super::fault::{Fault, Location};
use super::maths;
use super::vm::Vm;

impl Vm {
    /// The globals that a script reads and that do not exist. Luau looks each one up as it loads a script into
    /// globals that are marked safe. They are not otherwise, since it would also keep the values that it found.
    pub(crate) fn undefined_globals(&self, file: &str, text: &str) -> Result<Vec<String>, Fault> {
        self.undefined.replace(Some(Vec::new()));
        self.lua.globals().set_safeenv(true);
        let compiled = self.compile(file, text);
        self.lua.globals().set_safeenv(false);
        let undefined = self.undefined.take().unwrap_or_default();
        compiled.map(|_| undefined)
    }

    pub(crate) fn compile(&self, file: &str, text: &str) -> Result<Function, Fault> {
        let api_names = self.host.upgrade().map(|host| host.api_names.clone()).unwrap_or_default();
        let name = format!("={}/{file}", self.source.id());
        let chunk = self.lua.load(order_loops(text).into_owned()).set_name(name).set_mode(ChunkMode::Text);
        let compiled = chunk.set_compiler(compiler(&api_names)).set_environment(self.env.clone()).into_function();
        // Loading resolves globals ahead of time, which is no read by the script.
        self.missing.take();
        compiled.map_err(|error| {
            let mut fault = Fault::from_lua(&error, self.index);
            // An unclosed block is found at the end of the file, which may be past its last line.
            if let Some(Location { line, .. }) = &mut fault.location {
                *line = (*line).min(text.lines().count().max(1) as u32);
                let hint = text.lines().nth((*line as usize).saturating_sub(1)).and_then(foreign_syntax);
                fault.message = format!("syntax error: {}{}", fault.message, hint.unwrap_or_default());
            }
            fault
        })
    }
}

/// The step counts depend on the optimisation level, so it is pinned.
fn compiler(api_names: &[&str]) -> Compiler {
    // Luau resolves `global.field` once, at load, unless the global is listed as mutable.
    let changing = api_names.iter().copied().chain(["state", "pairs", "next"]);
    let replaced =
        maths::replaced().map(|name| format!("math.{name}")).chain(["tostring".into(), "setmetatable".into()]);
    Compiler::new()
        .set_optimization_level(1)
        .set_debug_level(1)
        .set_mutable_globals(changing)
        .set_disabled_builtins(replaced.chain(["table.unpack".into(), "unpack".into()]))
}

/// Advice for a line that uses syntax of a later Lua.
fn foreign_syntax(line: &str) -> Option<&'static str> {
    let has = |patterns: &[&str]| patterns.iter().any(|pattern| line.contains(pattern));
    if has(&["goto ", "::"]) {
        Some(". Mods are Lua 5.1, which has no `goto`; use `break` or `return`")
    } else if has(&["<const>", "<close>"]) {
        Some(". Mods are Lua 5.1, which has no `<const>` or `<close>`; leave it out")
    } else if has(&[" & ", " | ", " ~ ", "<<", ">>"]) {
        Some(". Mods are Lua 5.1, which has no bitwise operators; use the `bit32` library")
    } else {
        None
    }
}

/// Wraps the subject of each `for ... in` with the prelude's `__iterate`, keeping every line where it is. Luau lets a
/// loop run over a bare table, in an order that differs between processes.
fn order_loops(text: &str) -> Cow<'_, str> {
    let word_of = |token| if let Token::Word(range) = token { Some(range) } else { None };
    let tokens: Vec<Range<usize>> = tokens(text).into_iter().filter_map(word_of).collect();
    let word = |index: usize| tokens.get(index).map_or("", |range| &text[range.clone()]);
    let mut inserts = Vec::new();
    for start in (0..tokens.len()).filter(|index| word(*index) == "in") {
        let stop = (start + 1..tokens.len()).find(|index| matches!(word(*index), "do" | "in" | "function"));
        let plain = !matches!(word(start + 1), "ipairs" | "pairs" | "do");
        if let Some(stop) = stop.filter(|stop| plain && word(*stop) == "do") {
            inserts.extend([(tokens[start].end, " __iterate("), (tokens[stop].start, ") ")]);
        }
    }
    if inserts.is_empty() {
        return text.into();
    }
    let (mut out, mut copied) = (String::with_capacity(text.len() + 8 * inserts.len()), 0);
    for (at, insert) in inserts {
        out.extend([&text[copied..at], insert]);
        copied = at;
    }
    (out + &text[copied..]).into()
}

pub(crate) enum Token {
    Word(Range<usize>),
    /// What is between the quotes of a string.
    Text(Range<usize>),
}

/// The words and quoted strings of a script, outside its comments.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let bytes = text.as_bytes();
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let skip_to = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |found| from + found + end.len());
    let long_bracket = |at: usize| {
        let level = bytes.get(at + 1..)?.iter().take_while(|byte| **byte == b'=').count();
        let opens = bytes[at] == b'[' && bytes.get(at + 1 + level) == Some(&b'[');
        opens.then(|| skip_to(at, &format!("]{}]", "=".repeat(level))))
    };
    let (mut words, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        at = match bytes[at] {
            b'-' if bytes.get(at + 1) == Some(&b'-') => long_bracket(at + 2).unwrap_or_else(|| skip_to(at, "\n")),
            b'[' => long_bracket(at).unwrap_or(at + 1),
            quote @ (b'"' | b'\'' | b'`') => {
                let mut end = at + 1;
                while end < bytes.len() && bytes[end] != quote {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                words.push(Token::Text(at + 1..end.min(bytes.len())));
                end + 1
            }
            _ => {
                let length = bytes[at..].iter().take_while(is_word).count();
                words.extend((length > 0).then_some(Token::Word(at..at + length)));
                at + length.max(1)
            }
        };
    }
    words
}
