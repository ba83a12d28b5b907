//! Records and lists as arguments, with rules of their own.

use mlua::Value;

use super::convert::{Arg, Typed, expected};
use super::types::Ty;
use crate::lua::{Checked, Cx, sorted_entries};

/// A record that may be left out, and then has its keys' defaults.
#[derive(Clone)]
pub(crate) struct OrUsual<T>(pub(crate) T);

impl<T: Typed> Typed for OrUsual<T> {
    fn ty() -> Ty {
        Option::<T>::ty()
    }
}

impl<T: Arg> Arg for OrUsual<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let value = if value.is_nil() { &Value::Table(cx.lua().create_table()?) } else { value };
        T::from_lua(cx, value).map(Self)
    }

    fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
        self.0.patched(cx, value).map(Self)
    }
}

/// A list that is not empty, or its only value by itself.
#[derive(Clone)]
pub(crate) struct OneOrMore<T>(pub(crate) Vec<T>);

impl<T: Typed> Typed for OneOrMore<T> {
    fn ty() -> Ty {
        Ty::OrList(Box::new(T::ty()))
    }
}

impl<T: Arg> Arg for OneOrMore<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let all = if value.is_table() { Vec::from_lua(cx, value)? } else { vec![T::from_lua(cx, value)?] };
        if all.is_empty() { Err(expected("a value or a list of some", value)) } else { Ok(Self(all)) }
    }
}

/// A list that may be long, so a mistake names its entry. A `nil` in it is refused, since it would hide the rest.
#[derive(Clone)]
pub(crate) struct Entries<T>(pub(crate) Vec<T>);

impl<T: Typed> Typed for Entries<T> {
    fn ty() -> Ty {
        Vec::<T>::ty()
    }
}

impl<T: Arg> Arg for Entries<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let table = value.as_table().ok_or_else(|| expected("a list", value))?;
        let values: Vec<Value> = table.sequence_values().collect::<mlua::Result<_>>()?;
        let keys: Vec<Value> = sorted_entries(cx, table)?.flatten().map(|(key, _)| key).collect();
        if keys.iter().any(Value::is_string) {
            return Err("expected a list, in which each entry has braces of its own".into());
        } else if keys.len() > values.len() {
            return Err(format!("entry {} is nil", values.len() + 1).into());
        }
        let entry = |(number, value): (usize, &Value)| {
            cx.spend(1)?;
            T::from_lua(cx, value).map_err(|it| it.within(format_args!("entry {number}")).at_key(&number.to_string()))
        };
        (1..).zip(&values).map(entry).collect::<Checked<_>>().map(Self)
    }
}

impl<T> Entries<T> {
    /// None, if it was left out.
    pub(crate) fn of(list: &Option<Self>) -> &[T] {
        list.as_ref().map_or(&[], |list| &list.0)
    }
}

/// A list that a patch adds to, at its start.
#[derive(Clone)]
pub(crate) struct Growing<T>(pub(crate) Vec<T>);

impl<T: Typed> Typed for Growing<T> {
    fn ty() -> Ty {
        Vec::<T>::ty()
    }
}

impl<T: Arg + Clone> Arg for Growing<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        Entries::from_lua(cx, value).map(|entries| Self(entries.0))
    }

    fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
        Ok(Self([Self::from_lua(cx, value)?.0, self.0.clone()].concat()))
    }
}
