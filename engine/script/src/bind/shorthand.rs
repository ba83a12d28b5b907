//! Arguments that a script may write in a shorter way.

use mlua::Value;

use super::convert::{Arg, Typed, expected};
use super::types::Ty;
use crate::lua::{Checked, Cx};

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
