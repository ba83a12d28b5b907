//! One of the `fields` of a body that tracks may place.

use pitlane_sim::Data;
use pitlane_track::{Field, FieldValue};

use crate::bind::record::declare as record;
use crate::bind::record::refuse;
use crate::lua::{Checked, Cx};

record! {
    /// Something that a level designer can set on each placed body.
    FieldDef {
        /// A boolean, a number or a string. Every value must have its type.
        default: Option<Data>,
        /// The least value allowed for a number.
        min: Option<f64>,
        /// The greatest.
        max: Option<f64>,
        /// The values allowed for a string.
        choices: Option<Vec<String>>,
        /// What it does, for the editor.
        description: Option<String>,
    } then FieldDef::check
}

impl FieldDef {
    /// `None` without a default of a type that a track can hold.
    pub(super) fn spec(&self) -> Option<Field> {
        let mut field = Field::new(match self.default.as_ref()? {
            Data::Bool(is_on) => FieldValue::Switch(*is_on),
            Data::Number(number) if number.is_finite() => FieldValue::Number(*number),
            Data::Text(text) => FieldValue::Text(String::from_utf8_lossy(text).into_owned()),
            _ => return None,
        });
        field.range = (self.min.unwrap_or(field.range.0), self.max.unwrap_or(field.range.1));
        (field.choices, field.description) =
            (self.choices.clone().unwrap_or_default(), self.description.clone().unwrap_or_default());
        Some(field)
    }

    fn check(&self, _: Cx) -> Checked<()> {
        let (key, cause) = match self.spec() {
            None => ("default", "expected a boolean, a number or a string".to_owned()),
            Some(field) if field.range.0 > field.range.1 => ("min", "it is greater than `max`".to_owned()),
            Some(Field { default: FieldValue::Text(text), choices, .. })
                if !choices.is_empty() && !choices.contains(&text) =>
            {
                ("default", format!("{text:?} is not one of its `choices`"))
            }
            Some(field) => match field.check(&field.default) {
                Ok(()) => return Ok(()),
                Err(cause) => ("default", cause),
            },
        };
        refuse(key, cause)
    }
}
