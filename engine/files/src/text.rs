//! Bytes to text, whatever the encoding and line endings.

use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::problem::Problem;

/// Decodes UTF-8, UTF-16 or Windows-1252, drops any byte order mark and ends lines with `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let encoding: &Encoding = match bytes {
        [first, 0, ..] if *first != 0 => UTF_16LE,
        [0, second, ..] if *second != 0 => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrides the guess. Old DOS tools end a file with Ctrl-Z.
    let text = encoding.decode(bytes).0;
    text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A size or a limit in bytes, as messages name it.
pub fn describe_size(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{} MiB", (bytes as f64 / f64::from(1 << 20) * 10.0).round() / 10.0),
    }
}

/// Reads a file of at most `limit` bytes.
pub fn read_limited(path: &Path, limit: usize) -> Result<Vec<u8>, Problem> {
    let problem = |message: String| Problem::new(path.display(), message);
    if path.is_dir() {
        return Err(problem("this is a folder, and a file was expected".into()));
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    match read {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(problem("no such file".into())),
        Err(error) => Err(problem(format!("cannot be read: {error}"))),
        Ok(size) if size > limit => Err(problem(format!("the file is over the limit of {}", describe_size(limit)))),
        Ok(_) => Ok(bytes),
    }
}
