//! JSON with comments and trailing commas, and errors that give line, column and key.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::problem::Problem;
use crate::text::decode;

const MAX_NESTING: usize = 64;

/// Parses a JSON object. `screen` sees it first, to refuse a newer format before its keys cause confusing errors.
pub fn parse_json<T: DeserializeOwned>(
    file: &str,
    bytes: &[u8],
    screen: impl FnOnce(&Value) -> Result<(), String>,
) -> Result<T, Problem> {
    let mut text = decode(bytes);
    // Blanks comments in place, so positions hold. Whatever it cannot strip, the parser reports with a position.
    let _ = json_strip_comments::strip(&mut text);
    if text.trim().is_empty() {
        return Err(Problem::new(file, "the file is empty; expected a JSON object").at_line(1));
    }
    let too_deep = || Problem::new(file, format!("nesting is over the limit of {MAX_NESTING} levels"));
    let value: Value = serde_json::from_str(&text).map_err(|error| {
        if error.to_string().starts_with("recursion limit") { too_deep() } else { locate(file, "", &error) }
    })?;
    if nesting(&value) > MAX_NESTING {
        return Err(too_deep());
    }
    if !value.is_object() {
        return Err(Problem::new(file, "expected a JSON object, in { and }").at_line(1));
    }
    screen(&value).map_err(|message| Problem::new(file, message))?;
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(|error| {
        let path = error.path().to_string();
        locate(file, &if path == "." { String::new() } else { format!("{path}: ") }, error.inner())
    })
}

/// Turns the parser's error into a problem, in words that need no knowledge of Rust's types.
fn locate(file: &str, prefix: &str, error: &serde_json::Error) -> Problem {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let cause = [("EOF", "the file ends"), ("f64", "a number"), ("u32", "a whole number"), ("a sequence", "a list")]
        .iter()
        .fold(cause.to_owned(), |cause, (jargon, plain)| cause.replace(jargon, plain));
    Problem {
        column: u32::try_from(error.column().max(1)).ok(),
        ..Problem::new(file, format!("{prefix}{cause}")).at_line(error.line())
    }
}

fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}
