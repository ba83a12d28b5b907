//! What can outlast a race, and how that is written as JSON.
//!
//! A list is an array, and any other table an object. A key that is no string, or starts with `#`, is `#` and then its JSON. What
//! JSON lacks is an object with one key: `#vector`, `#number` or `#bytes`.

use glam::Vec3;
use pitlane_sim::Data;
use serde_json::{Map, Value, json};

use super::plain::{MAX_DEPTH, compare};

/// In bytes of JSON, for each mod.
const MAX_STORAGE: usize = 1 << 20;

/// Handles are left out.
pub(crate) fn to_json(data: &Data) -> Value {
    let number = |x: f64| if x.is_finite() { json!(x) } else { json!({ "#number": x.to_string() }) };
    match data {
        Data::Nil | Data::Handle(_) => Value::Null,
        Data::Bool(value) => json!(value),
        Data::Number(x) if *x == f64::from(*x as i32) && (*x != 0.0 || x.is_sign_positive()) => json!(*x as i32),
        Data::Number(x) => number(*x),
        Data::Text(bytes) => std::str::from_utf8(bytes).map_or_else(|_| json!({ "#bytes": bytes }), |text| json!(text)),
        Data::Vector(v) => json!({ "#vector": v.to_array().map(|x| number(x.into())) }),
        Data::Table(entries) => {
            let kept = || entries.iter().filter(|(key, value)| !is_handle(key) && !is_handle(value));
            if kept().count() > 0 && kept().zip(1..).all(|((key, _), index)| *key == Data::Number(index.into())) {
                return kept().map(|(_, value)| to_json(value)).collect();
            }
            let name = |key: &Data| match to_json(key) {
                Value::String(name) if !name.starts_with('#') => name,
                other => format!("#{other}"),
            };
            Value::Object(kept().map(|(key, value)| (name(key), to_json(value))).collect())
        }
    }
}

/// As it comes out in another race.
pub(crate) fn carried(data: &Data) -> Data {
    from_json(&to_json(data), 0).unwrap_or_default()
}

fn is_handle(data: &Data) -> bool {
    matches!(data, Data::Handle(_))
}

/// `None` for what `to_json` cannot have given.
pub(crate) fn from_json(value: &Value, depth: usize) -> Option<Data> {
    let table = |mut entries: Vec<(Data, Data)>| {
        entries.retain(|(_, value)| *value != Data::Nil);
        entries.sort_by(|a, b| compare(&a.0, &b.0));
        (depth < MAX_DEPTH).then_some(Data::Table(entries))
    };
    match value {
        Value::Null => Some(Data::Nil),
        Value::Bool(value) => Some(Data::Bool(*value)),
        Value::Number(x) => x.as_f64().map(Data::Number),
        Value::String(text) => Some(Data::text(text)),
        Value::Array(list) => {
            let entry = |(value, index): (_, u32)| Some((Data::Number(index.into()), from_json(value, depth + 1)?));
            table(list.iter().zip(1..).map(entry).collect::<Option<_>>()?)
        }
        Value::Object(object) if let Some(leaf) = marked(object) => Some(leaf),
        Value::Object(object) => table(
            object
                .iter()
                .map(|(name, value)| Some((key(name)?, from_json(value, depth + 1)?)))
                .collect::<Option<_>>()?,
        ),
    }
}

fn key(name: &str) -> Option<Data> {
    let Some(json) = name.strip_prefix('#') else { return Some(Data::text(name)) };
    // Nothing is equal to a NaN, and so none is a key.
    from_json(&serde_json::from_str(json).ok()?, MAX_DEPTH).filter(|key| *key != Data::Nil && key.eq(key))
}

fn marked(object: &Map<String, Value>) -> Option<Data> {
    let (name, value) = object.iter().next().filter(|_| object.len() == 1)?;
    let part = |index: usize| {
        if let Data::Number(x) = from_json(value.get(index)?, MAX_DEPTH)? { Some(x as f32) } else { None }
    };
    match &**name {
        "#number" => value.as_str()?.parse().ok().map(Data::Number),
        "#bytes" => serde_json::from_value(value.clone()).ok().map(Data::Text),
        "#vector" => Some(Data::Vector(Vec3::new(part(0)?, part(1)?, part(2)?))),
        _ => None,
    }
}

pub(crate) fn is_too_large(storage: &Data) -> bool {
    storage.weight() > MAX_STORAGE / 8 && to_json(storage).to_string().len() > MAX_STORAGE
}

/// Why the contents of `storage` or `series` will not outlast the race whole.
pub(super) fn complaint(name: &str, data: &Data) -> Option<String> {
    /// The keys that lead to the first handle.
    fn way_to_handle(data: &Data) -> Option<String> {
        let Data::Table(all) = data else { return is_handle(data).then(String::new) };
        all.iter().find_map(|(key, value)| match key {
            Data::Handle(_) => Some(String::new()),
            Data::Text(name) => way_to_handle(value).map(|rest| format!(".{}{rest}", String::from_utf8_lossy(name))),
            _ => way_to_handle(value).map(|rest| format!("[{}]{rest}", to_json(key))),
        })
    }
    if name == "storage" && is_too_large(data) {
        return Some("storage is over the limit of 1 MiB; while it is, what was saved before stays".into());
    }
    way_to_handle(data).map(|way| {
        format!("{name}{way} holds a handle, which means nothing in another race and is left out; keep `bike.id` or `bike.player_id`")
    })
}
