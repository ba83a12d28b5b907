//! Tables with a fixed set of keys: definitions, options, and what hooks are given.

use std::rc::Rc;
use std::vec::IntoIter;

use mlua::{IntoLua, Table, Value};
use pitlane_files::did_you_mean;

use super::convert::{Arg, expected, start_of};
use crate::lua::{CallError, Checked, Cx, Record, Slot, host_function, sorted_entries};

/// Declares a struct that is a Lua table. Its doc comments are the API's documentation, and a default is a Lua literal.
/// `then` names a check of the keys together.
macro_rules! record {
    ($(#[doc = $doc:literal])+ $name:ident {
        $($(#[doc = $key_doc:literal])+ $key:ident: $type:ty $(= $default:literal)?,)*
    } $(then $check:path)?) => {
        $(#[doc = $doc])+
        #[derive(Clone)]
        pub(crate) struct $name {
            $(pub(crate) $key: $type,)*
        }

        const _: () = {
            use mlua::Value;
            use $crate::bind::{Arg, Key, RecordDecl, Ret, Ty, Typed, record as support};
            use $crate::lua::{Checked, Cx};

            const KEYS: &[&str] = &[$(stringify!($key)),*];

            impl Typed for $name {
                fn ty() -> Ty {
                    Ty::Record(|| RecordDecl {
                        name: stringify!($name),
                        doc: concat!($($doc),+),
                        keys: vec![$(Key {
                            name: stringify!($key),
                            doc: concat!($($key_doc),+),
                            ty: <$type>::ty(),
                            default: None $(.or(Some(stringify!($default))))?,
                        }),*],
                    })
                }
            }

            // The `for` defers these bounds, so a record gets whichever directions all of its keys support.
            impl Arg for $name where $(for<'a> $type: Arg,)* {
                fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
                    let mut values = support::values_of(cx, KEYS, value)?;
                    Ok(Self {$($key: support::read(cx, values.next(), stringify!($key), None, support::NO_DEFAULT $(.map_or(Some($default), |_| None))?)?,)*})
                        $(.and_then(|record| $check(&record, cx).map(|()| record)))?
                }

                #[inline]
                fn peek(cx: Cx, slot: $crate::lua::Slot) -> Option<Self> {
                    cx.attempt(|| {
                        $(let mut $key = None;)*
                        let is_usual = slot.walk(0, |key, value, _| match key.text() {
                            $(Some(key) if key == stringify!($key).as_bytes() => {
                                $key = <$type>::peek(cx, value);
                                $key.is_some()
                            })*
                            _ => false,
                        });
                        is_usual.then(|| cx.spend(1).ok())??;
                        Some(Self {$($key: $key.or_else(|| support::read(cx, None, stringify!($key), None, support::NO_DEFAULT $(.map_or(Some($default), |_| None))?).ok())?,)*})
                            $(.filter(|record| $check(record, cx).is_ok()))?
                    })
                }

                fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
                    let mut values = support::values_of(cx, KEYS, value)?;
                    Ok(Self {$($key: support::read(cx, values.next(), stringify!($key), Some(&self.$key), support::NO_DEFAULT)?,)*})
                        $(.and_then(|record| $check(&record, cx).map(|()| record)))?
                }
            }

            impl Ret for $name where $(for<'a> $type: Ret,)* {
                fn push(&self, cx: Cx, stack: $crate::lua::Stack) -> mlua::Result<()> {
                    support::record_of(cx, stringify!($name), KEYS)?.make(stack, KEYS.len(), || {
                        $(self.$key.push(cx, stack)?;)*
                        Ok(())
                    })
                }
            }
        };
    };
}
pub(crate) use record as declare;

pub(crate) const NO_DEFAULT: Option<bool> = None;

/// What makes one kind of record in the calling VM.
pub(crate) fn record_of(cx: Cx, name: &'static str, keys: &'static [&'static str]) -> mlua::Result<Rc<Record>> {
    cx.vm.tables.record(cx.lua(), &cx.host.calls.meter, name, keys, || strict(cx, name, keys))
}

/// The value of each key. It refuses anything but a table whose keys are all among `keys`.
pub(crate) fn values_of(cx: Cx, keys: &'static [&'static str], value: &Value) -> Checked<IntoIter<Value>> {
    let table = value.as_table().ok_or_else(|| expected(format_args!("a table of {}", keys.join(", ")), value))?;
    let mut values: Vec<Value> = std::iter::repeat_with(Value::default).take(keys.len()).collect();
    let note = |key: Slot, value: Slot, _| {
        let place = key.text().and_then(|key| keys.iter().position(|known| known.as_bytes() == key));
        place.map(|place| values[place] = value.value()).is_some()
    };
    if Slot::with(cx.lua(), table, |table| table.walk(0, note)) == Some(true) {
        return cx.spend(1).map(|()| values.into_iter());
    }
    let is_known = |key: &Value| key.as_string().is_some_and(|key| keys.iter().any(|known| key == known));
    let unknown =
        sorted_entries(cx, table)?.flatten().map(|(key, _)| key).find(|key| !is_known(key)).unwrap_or_default();
    Err(unknown_key(&unknown, keys).at_key(&unknown.as_string().map(|key| start_of(key, 100)).unwrap_or_default()))
}

/// The error for a key whose value is wrong beside the others.
pub(crate) fn refuse(key: &str, cause: impl std::fmt::Display) -> Checked<()> {
    Err(CallError::from(format!("key `{key}`: {cause}")).at_key(key))
}

pub(crate) fn unknown_key<S: AsRef<str>>(key: &Value, keys: &[S]) -> CallError {
    let names = || keys.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    let Some(key) = key.as_string().map(|key| start_of(key, 100)) else {
        return format!("a value has no key; write `key = value`, with one of {}", names()).into();
    };
    match did_you_mean(&key, keys) {
        hint if hint.is_empty() && keys.is_empty() => format!("unknown key `{key}`; there are none").into(),
        hint if hint.is_empty() => format!("unknown key `{key}`; the keys are {}", names()).into(),
        hint => format!("unknown key `{key}`{hint}").into(),
    }
}

/// Reads one key. When it is absent, what is being patched stays, or else the default applies.
pub(crate) fn read<T: Arg + Clone>(
    cx: Cx,
    value: Option<Value>,
    key: &'static str,
    old: Option<&T>,
    default: Option<impl IntoLua>,
) -> Checked<T> {
    let cx = Cx { reading: &(cx.reading.0, key), ..cx };
    match (value.unwrap_or_default(), old, default) {
        (Value::Nil, Some(old), _) => Ok(old.clone()),
        (value, Some(old), _) => old.patched(cx, &value),
        (Value::Nil, None, Some(default)) => T::from_lua(cx, &default.into_lua(cx.lua())?),
        (value, ..) => T::from_lua(cx, &value),
    }
    .map_err(|error| error.within(format_args!("key `{key}`")).at_key(key))
}

/// The metatable that makes a misspelt key of a record an error, where a plain table would give nil.
fn strict(cx: Cx, name: &'static str, keys: &'static [&'static str]) -> mlua::Result<Table> {
    let check = move |key: &Value| match key.as_string() {
        Some(text) if keys.iter().any(|known| text == known) => Ok(()),
        _ => Err(unknown_key(key, keys).within(name)),
    };
    let metatable = locked_metatable(cx)?;
    metatable.set("__metatable", name)?;
    metatable.set("__index", host_function(cx, move |_, (_, key): (Value, Value)| check(&key))?)?;
    let set = move |_: Cx, (table, key, value): (Table, Value, Value)| {
        check(&key)?;
        Ok(table.raw_set(key, value)?)
    };
    metatable.set("__newindex", host_function(cx, set)?)?;

    Ok(metatable)
}

/// A metatable that scripts cannot reach, on a table that still counts as plain data.
pub(crate) fn locked_metatable(cx: Cx) -> mlua::Result<Table> {
    cx.lua().create_table_from([("__metatable", "locked"), ("__record", "")])
}
