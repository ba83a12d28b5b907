//! Lists, maps and sets as arguments and results.

use std::collections::{BTreeMap, BTreeSet};

use mlua::{Table, Value};

use super::convert::{Arg, Ret, Typed, expected};
use super::types::Ty;
use crate::lua::{Checked, Cx, Slot, Stack, sorted_entries};

impl<T: Typed> Typed for Vec<T> {
    fn ty() -> Ty {
        Ty::List(Box::new(T::ty()))
    }
}

impl<T: Arg> Arg for Vec<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let is_list = |table: &&Table| table.is_empty() || table.raw_get::<Value>(1).is_ok_and(|first| !first.is_nil());
        let table = value.as_table().filter(is_list).ok_or_else(|| expected("a list", value))?;
        table.sequence_values::<Value>().map(|item| cx.spend(1).and_then(|()| T::from_lua(cx, &item?))).collect()
    }
}

impl<T: Ret> Ret for Vec<T> {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        cx.charge(self.len());
        stack.table(self.len(), 0);
        self.iter().zip(1..).try_for_each(|(item, place)| item.push(cx, stack).map(|()| stack.set_at(place)))
    }
}

impl<T: Typed> Typed for BTreeMap<String, T> {
    fn ty() -> Ty {
        Ty::Map(Box::new(T::ty()))
    }
}

impl<T: Arg> Arg for BTreeMap<String, T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let entry = |pair: mlua::Result<(Value, Value)>| {
            let (key, value) = pair?;
            let key = String::from_lua(cx, &key).map_err(|_| expected("names for keys, as in {name = value}", &key))?;
            let value = T::from_lua(cx, &value).map_err(|error| error.within(format_args!("`{key}`")))?;
            Ok((key, value))
        };
        match Slot::with(cx.lua(), value, |slot| Self::peek(cx, slot)) {
            Some(Some(map)) => Ok(map),
            _ => sorted_entries(cx, &Table::from_lua(cx, value)?)?.map(entry).collect(),
        }
    }

    fn peek(cx: Cx, slot: Slot) -> Option<Self> {
        const FEW: usize = 64;
        let mut map = Self::new();
        let is_usual = slot.walk(0, |key, value, _| {
            let key = key.text().filter(|key| key.len() <= FEW).and_then(|key| str::from_utf8(key).ok());
            let entry = key.zip(T::peek(cx, value)).filter(|_| map.len() < FEW && cx.host.is_racing());
            entry.map(|(key, value)| map.insert(key.to_owned(), value)).is_some()
        });
        is_usual.then(|| cx.charge(map.len())).map(|()| map)
    }
}

impl<T: Ret> Ret for BTreeMap<String, T> {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        push_map(cx, stack, self.iter())
    }
}

/// A set of names. Scripts give a list or a set, and get a set, so that `hit.tags.ram` asks about one.
#[derive(Clone, Default)]
pub(crate) struct Tags(pub(crate) BTreeSet<String>);

impl Typed for Tags {
    fn ty() -> Ty {
        Ty::Named("Tags")
    }
}

impl Arg for Tags {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let mut tags = BTreeSet::new();
        for pair in sorted_entries(cx, &Table::from_lua(cx, value)?)? {
            match pair? {
                (Value::String(_), Value::Boolean(false)) => {}
                (tag @ Value::String(_), Value::Boolean(true)) | (_, tag) => {
                    _ = tags.insert(String::from_lua(cx, &tag)?)
                }
            }
        }
        Ok(Self(tags))
    }
}

impl Ret for Tags {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        push_map(cx, stack, self.0.iter().map(|tag| (tag, &true)))
    }
}

fn push_map<'a, T: Ret + 'a>(
    cx: Cx,
    stack: Stack,
    mut entries: impl ExactSizeIterator<Item = (&'a String, &'a T)>,
) -> mlua::Result<()> {
    stack.table(0, entries.len());
    entries.try_for_each(|(key, value)| {
        stack.text(key.as_bytes());
        value.push(cx, stack).map(|()| stack.set())
    })
}
