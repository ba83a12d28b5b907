//! What a designer may set on a placed body.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a string, true or false")]
#[non_exhaustive]
pub enum FieldValue {
    Number(f64),
    Switch(bool),
    Text(String),
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Switch(is_on) => is_on.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

/// One of the `fields` of a body's definition.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    pub description: String,
    /// It decides the type.
    pub default: FieldValue,
    /// For a number; either end may be infinite.
    pub range: (f64, f64),
    /// For a string; none allows any.
    pub choices: Vec<String>,
}

impl Field {
    pub fn new(default: FieldValue) -> Self {
        Self { description: String::new(), default, range: (f64::NEG_INFINITY, f64::INFINITY), choices: Vec::new() }
    }

    /// Says what was expected instead.
    pub fn check(&self, value: &FieldValue) -> Result<(), String> {
        if self.nearest(value) == *value {
            return Ok(());
        }
        let expected = match (&self.default, self.range) {
            (FieldValue::Number(_), (low, high)) => match (low.is_finite(), high.is_finite()) {
                (true, true) => format!("a number from {low} to {high}"),
                (true, false) => format!("a number of at least {low}"),
                (false, true) => format!("a number of at most {high}"),
                (false, false) => "a number".to_owned(),
            },
            (FieldValue::Switch(_), _) => "true or false".to_owned(),
            _ if self.choices.is_empty() => "a string".to_owned(),
            _ => format!("one of {}", self.choices.join(", ")),
        };
        Err(format!("expected {expected}, found {value}"))
    }

    /// The value that a script gets for one in a file: a number is kept within the range, and any other misfit is the default.
    pub fn nearest(&self, value: &FieldValue) -> FieldValue {
        match (&self.default, value) {
            (FieldValue::Number(_), FieldValue::Number(x)) => FieldValue::Number(x.max(self.range.0).min(self.range.1)),
            (FieldValue::Switch(_), FieldValue::Switch(_)) => value.clone(),
            (FieldValue::Text(_), FieldValue::Text(text)) if self.choices.is_empty() || self.choices.contains(text) => {
                value.clone()
            }
            _ => self.default.clone(),
        }
    }
}
