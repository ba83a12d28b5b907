//! Turns any Lua error into a message with the mod, file and line that caused it.

use std::fmt;

use mlua::Error;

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

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) location: Option<Location>,
    pub(crate) message: String,
    /// The mod whose memory ran out.
    pub(crate) exhausted: Option<usize>,
}

impl Fault {
    pub(crate) fn new(location: Option<Location>, message: impl Into<String>) -> Self {
        Self { location, message: message.into(), exhausted: None }
    }

    /// Lua places a call where it opens. A mistake in a key of a definition is moved down to that key.
    pub(crate) fn at_its_key(mut self, source: &crate::Mod) -> Self {
        let is_definition = self.message.starts_with("define.") || self.message.starts_with("patch.");
        let Some(at) = self.location.as_mut().filter(|at| is_definition && at.mod_id == source.id()) else {
            return self;
        };
        let text = source.text(&at.file).unwrap_or_default();
        for key in self.message.split("key `").skip(1).filter_map(|rest| rest.split('`').next()) {
            let sets = |line: &str| {
                line.split('=')
                    .rev()
                    .skip(1)
                    .any(|left| left.trim_end().rsplit([' ', '\t', '{', ',']).next() == Some(key))
            };
            let below = text.lines().skip((at.line as usize).saturating_sub(1)).enumerate();
            // A line without indent ends the definition.
            let mut within =
                below.take_while(|(index, line)| *index == 0 || !line.starts_with(|c: char| !c.is_whitespace()));
            at.line += within.find(|(_, line)| sets(line)).map_or(0, |(index, _)| index as u32);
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
                match Location::split(message) {
                    Some((location, message)) => Self::new(Some(location), message),
                    None if message == "nil" => Self::new(first_frame(traceback), "error raised without a message"),
                    None if message.starts_with("table: 0x") => {
                        Self::new(first_frame(traceback), "error raised with a table instead of a message")
                    }
                    None => Self::new(first_frame(traceback), message),
                }
            }
            Error::MemoryError(_) => Self { exhausted: Some(vm), ..Self::new(None, "out of memory") },
            other => other.downcast_ref::<Self>().cloned().unwrap_or_else(|| Self::new(None, other.to_string())),
        }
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
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// Why an API call failed.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The caller's mistake. Each layer on the way out puts in front of it what it was reading.
    Mistake(String),
    Lua(Error),
}

pub(crate) type Checked<T> = Result<T, Refusal>;

impl Refusal {
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        match self {
            Self::Mistake(message) => Self::Mistake(format!("{context}: {message}")),
            other => other,
        }
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Mistake(message)
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Self {
        Self::Mistake(message.to_owned())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Lua(error)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Lua(Error::external(fault))
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Mistake(message) => Error::external(Fault::new(None, message)),
            Refusal::Lua(error) => error,
        }
    }
}
