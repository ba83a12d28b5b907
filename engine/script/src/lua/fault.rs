//! Turns any Lua error into a message with the mod, file and line that caused it.

use std::fmt;

use mlua::Error;
use pitlane_mods::Mod;

/// A line of a mod. Chunks are named "mod/file.lua", so that any traceback says whose code it passes through.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Location {
    pub(crate) mod_id: String,
    pub(crate) file: String,
    pub(crate) line: u32,
}

impl Location {
    pub(crate) fn new(chunk: &str, line: usize) -> Option<Self> {
        let (mod_id, file) = chunk.trim_start_matches('=').split_once('/')?;
        (!mod_id.contains([' ', ':'])).then(|| Self { mod_id: mod_id.into(), file: file.into(), line: line as u32 })
    }

    pub(crate) fn of(function: &mlua::Function) -> Option<Self> {
        let info = function.info();
        Self::new(&info.source?, info.line_defined?)
    }

    /// The innermost line of a mod's code that is running.
    pub(crate) fn running(lua: &mlua::Lua) -> Option<Self> {
        let frame = |level| lua.inspect_stack(level, |frame| Self::new(&frame.source().source?, frame.current_line()?));
        (0..12).map_while(frame).flatten().next()
    }

    /// Splits "mod/file.lua:12: rest".
    fn split(text: &str) -> Option<(Self, &str)> {
        let (chunk, rest) = text.trim_start().split_once(".lua:")?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let location = Self::new(&format!("{chunk}.lua"), rest[..digits].parse().ok()?)?;
        Some((location, rest[digits..].trim_start_matches([':', ' '])))
    }
}

/// The faults that the host treats differently from an ordinary error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FaultKind {
    Ordinary,
    /// In the VM with this index.
    OutOfMemory(usize),
    StackOverflow,
    /// It would happen in every call, and take long each time, so the hook is switched off.
    Runaway,
    /// The running hook's account is at one of its limits, wherever the call was made.
    AtLimit,
    /// The mod with this index has taken so much of something that all share that there is none left.
    CrowdedOut(usize),
    /// A write to a table that cannot be changed.
    ReadOnly,
    /// A test has tried to let time pass inside a function that the engine has called.
    Stuck,
}

impl FaultKind {
    /// Luau raises its own errors as plain strings. This is the one place that knows their wording.
    fn of_luau_error(message: &str) -> Self {
        match message {
            "stack overflow" | "C stack overflow" => Self::StackOverflow,
            "attempt to modify a readonly table" => Self::ReadOnly,
            "attempt to yield across metamethod/C-call boundary" => Self::Stuck,
            _ => Self::Ordinary,
        }
    }
}

/// Something that went wrong in a script.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) location: Option<Location>,
    pub(crate) message: String,
    pub(crate) kind: FaultKind,
    /// For a mistake inside a table that was passed to the API: the keys that lead to it, outermost first.
    pub(crate) keys: Box<[String]>,
    /// Where it showed in another mod's function, when the fault is that of the caller at `location`.
    pub(crate) shown_at: Option<Box<Location>>,
}

impl Fault {
    pub(crate) fn new(location: Option<Location>, message: impl Into<String>) -> Self {
        Self { location, message: message.into(), kind: FaultKind::Ordinary, keys: Box::default(), shown_at: None }
    }

    pub(crate) fn out_of_memory(vm: usize) -> Self {
        Self { kind: FaultKind::OutOfMemory(vm), ..Self::new(None, "out of memory") }
    }

    pub(crate) fn at_limit(message: String) -> Self {
        Self { kind: FaultKind::AtLimit, ..Self::new(None, message) }
    }

    /// Takes away its place, so that it gets that of the call from another mod.
    pub(crate) fn left_to_caller(self) -> Self {
        Self { location: None, shown_at: self.shown_at.or(self.location.map(Box::new)), ..self }
    }

    /// The message, with where it showed.
    pub(crate) fn text(&self) -> String {
        let place = self.shown_at.as_ref().map(|at| format!(" (raised at {}/{}:{})", at.mod_id, at.file, at.line));
        self.message.clone() + &place.unwrap_or_default()
    }

    /// Lua places a call where it opens. A mistake in a key of a definition is moved down to that key.
    pub(crate) fn at_its_key(mut self, source: &Mod) -> Self {
        let Some(at) = self.location.as_mut().filter(|at| at.mod_id == source.id()) else {
            return self;
        };
        let text = source.text(&at.file).unwrap_or_default();
        for key in &self.keys {
            let sets = |line: &str| {
                line.split('=')
                    .rev()
                    .skip(1)
                    .any(|left| left.trim_end().rsplit([' ', '\t', '{', ',']).next() == Some(key))
            };
            let mut lines = block(&text, at.line);
            at.line = match key.parse::<usize>().map(|number| entry(&text, at.line, number)) {
                Ok(Some(line)) => line,
                // The keys that follow could be those of any entry.
                Ok(None) => break,
                Err(_) => lines.find(|(_, line)| sets(line)).map_or(at.line, |(number, _)| number),
            };
        }
        self
    }

    /// Moves it down to the line of its call that has these words, such as a file's name.
    pub(crate) fn at_words(mut self, source: &Mod, words: &str) -> Self {
        if let Some(at) = self.location.as_mut().filter(|at| at.mod_id == source.id()) {
            let text = source.text(&at.file).unwrap_or_default();
            at.line =
                block(&text, at.line).find(|(_, line)| line.contains(words)).map_or(at.line, |(number, _)| number);
        }
        self
    }

    /// `vm` is the index of the VM that raised it.
    pub(crate) fn from_lua(error: &Error, vm: usize) -> Self {
        match error {
            Error::CallbackError { traceback, cause } => {
                let fault = Self::from_lua(cause, vm);
                Self { location: fault.location.or_else(|| first_frame(traceback)), ..fault }
            }
            Error::RuntimeError(text) | Error::SyntaxError { message: text, .. } => {
                let (message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
                // A builtin that the prelude wraps names the wrapper, which means nothing to a modder.
                let wrapped = message.strip_prefix("prelude:").and_then(|rest| rest.split_once(": "));
                let message = wrapped.map_or(message, |(_, rest)| rest);
                let (location, message) = match Location::split(message) {
                    Some((location, message)) => (Some(location), message),
                    None => (first_frame(traceback), describe_thrown(message)),
                };
                Self { kind: FaultKind::of_luau_error(message), ..Self::new(location, message) }
            }
            Error::MemoryError(_) => Self::out_of_memory(vm),
            other => other.downcast_ref::<Self>().cloned().unwrap_or_else(|| Self::new(None, other.to_string())),
        }
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The line `first` and those that are indented under it, each with its number. Empty lines are left out.
fn block(text: &str, first: u32) -> impl Iterator<Item = (u32, &str)> {
    let mut lines = (1..).zip(text.lines()).skip((first as usize).saturating_sub(1));
    let head = lines.next();
    let outer = head.map_or(0, |(_, line)| indent(line));
    let rest = lines.filter(|(_, line)| !line.trim().is_empty());
    head.into_iter().chain(rest.take_while(move |(_, line)| indent(line) > outer))
}

/// The line of an entry of the list that opens at the end of line `first`, if each entry starts a line.
fn entry(text: &str, first: u32, number: usize) -> Option<u32> {
    let mut lines = block(text, first).peekable();
    lines.next().filter(|(_, line)| line.trim_end().ends_with('{'))?;
    let inner = indent(lines.peek()?.1);
    let starts = |line: &str| indent(line) == inner && !line.trim_start().starts_with(['}', ')', '-']);
    lines.filter(|(_, line)| starts(line)).nth(number.checked_sub(1)?).map(|(line, _)| line)
}

/// Words for what `error` was given, when that was no string. mlua hands over only its `tostring`.
fn describe_thrown(text: &str) -> &str {
    match text {
        "nil" => "error raised without a message",
        _ if text.starts_with("table: 0x") => "error raised with a table instead of a message",
        _ if text.starts_with("function: 0x") => "error raised with a function instead of a message",
        _ => text,
    }
}

fn first_frame(traceback: &str) -> Option<Location> {
    traceback.lines().find_map(Location::split).map(|(location, _)| location)
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { mod_id, file, line }) = &self.location {
            write!(f, "{mod_id}/{file}:{line}: ")?;
        }
        f.write_str(&self.text())
    }
}

impl std::error::Error for Fault {}

/// Why an API call failed. It is boxed, so that a call that succeeds has little to pass on.
#[derive(Debug)]
pub(crate) enum CallError {
    Mistake(Box<Mistake>),
    Lua(Box<Error>),
}

/// The caller's mistake. Each layer on the way out puts in front of it what it was reading.
#[derive(Debug)]
pub(crate) struct Mistake {
    message: String,
    keys: Vec<String>,
}

pub(crate) type Checked<T> = Result<T, CallError>;

impl CallError {
    /// Notes that the mistake lies at or under this key of a table.
    pub(crate) fn at_key(mut self, key: &str) -> Self {
        if let Self::Mistake(mistake) = &mut self {
            mistake.keys.insert(0, key.to_owned());
        }
        self
    }

    /// Puts what was being read, such as "argument `x`", in front of the message.
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        match self {
            Self::Mistake(mut mistake) => {
                mistake.message = format!("{context}: {}", mistake.message);
                Self::Mistake(mistake)
            }
            Self::Lua(error) => match error.downcast_ref::<Fault>().filter(|fault| fault.kind == FaultKind::AtLimit) {
                Some(fault) => Fault { message: format!("{context}: {}", fault.message), ..fault.clone() }.into(),
                None => Self::Lua(error),
            },
        }
    }
}

impl From<String> for CallError {
    fn from(message: String) -> Self {
        Self::Mistake(Box::new(Mistake { message, keys: Vec::new() }))
    }
}

impl From<&str> for CallError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Error> for CallError {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Lua(Box::new(error))
    }
}

impl From<Fault> for CallError {
    fn from(fault: Fault) -> Self {
        Error::external(fault).into()
    }
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Mistake(mistake) => {
                let Mistake { message, keys } = *mistake;
                Error::external(Fault { keys: keys.into(), ..Fault::new(None, message) })
            }
            CallError::Lua(error) => *error,
        }
    }
}
