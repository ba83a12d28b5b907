//! Typed hooks: functions that a mod gives and the engine calls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Value};

use super::convert::{Arg, Ret, Typed, expected};
use super::types::Ty;
use crate::lua::{Checked, Cx, Hook, Slot, Stack};

/// Declares a hook's type, with a `call` that takes exactly the parameters that the documentation shows.
macro_rules! hook {
    ($name:ident($($param:ident: $type:ty),*)) => {
        $crate::bind::hook::declare!($name($($param: $type),*) -> ());
    };
    ($name:ident($($param:ident: $type:ty),*) -> $result:ty) => {
        #[derive(Clone)]
        pub(crate) struct $name(pub(crate) std::rc::Rc<$crate::lua::Hook>);

        const _: () = {
            use mlua::Value;
            use $crate::bind::{Arg, Ty, Typed};
            use $crate::lua::{Checked, Cx, Host};

            impl Typed for $name {
                fn ty() -> Ty {
                    Ty::Function(vec![$((stringify!($param).trim_end_matches('_'), <$type>::ty())),*], Box::new(<$result>::ty()))
                }
            }

            impl Arg for $name {
                fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
                    $crate::bind::hook::new(cx, value, None).map(Self)
                }

                fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
                    $crate::bind::hook::new(cx, value, Some(self.0.clone())).map(Self)
                }
            }

            impl $name {
                /// `None` when the hook failed or is off.
                pub(crate) fn call(&self, host: &Host, $($param: &$type),*) -> Option<$result> {
                    host.run_hook(&self.0, |cx| {
                        $(let $param = ($param, $crate::bind::Ret::to_lua($param, cx)?);)*
                        let result: Value = self.0.function.call(($(&$param.1,)*))?;
                        $($crate::bind::Ret::read_back($param.0, cx, &$param.1)
                            .map_err(|error| error.within(stringify!($param)))?;)*
                        <$result>::from_lua(cx, &result)
                    })
                }
            }
        };
    };
}
pub(crate) use hook as declare;

/// Makes a hook of a script's function. It is named after the definition and key that are being read.
pub(crate) fn new(cx: Cx, value: &Value, replaces: Option<Rc<Hook>>) -> Checked<Rc<Hook>> {
    let function = Function::from_lua(cx, value)?;
    let label = format!("{} {}", cx.reading.0, cx.reading.1).trim_end().to_owned();
    let hook = Rc::new(Hook {
        vm: cx.vm.index,
        number: cx.host.calls.all.borrow().len() as u32,
        function,
        label,
        replaces,
        condition: Default::default(),
        off: Cell::new(false),
        has_run: Cell::new(false),
        spent: Default::default(),
        pressed_calls: Default::default(),
        profile: RefCell::default(),
    });
    cx.charge(100);
    cx.host.calls.all.borrow_mut().push(hook.clone());
    Ok(hook)
}

/// What a hook answered, by Lua's idea of truth; `None` when it returned nothing.
pub(crate) struct Answer(pub(crate) Option<bool>);

impl Typed for Answer {
    fn ty() -> Ty {
        Option::<bool>::ty()
    }
}

impl Arg for Answer {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        Ok(Self((!value.is_nil()).then(|| value.as_boolean() != Some(false))))
    }
}

/// A yes or a no. Lua takes any list and any number for yes, even an empty one or 0, so those are mistakes.
pub(crate) struct Verdict(pub(crate) bool);

impl Typed for Verdict {
    fn ty() -> Ty {
        Answer::ty()
    }
}

impl Arg for Verdict {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        match value {
            Value::Table(_) | Value::Number(_) | Value::Integer(_) => {
                Err(expected("it to return true or false", value))
            }
            _ => Ok(Self(Answer::from_lua(cx, value)?.0 == Some(true))),
        }
    }
}

/// How many fit: any number but NaN, rounded down.
pub(crate) struct Room(pub(crate) u32);

impl Typed for Room {
    fn ty() -> Ty {
        f64::ty()
    }
}

impl Arg for Room {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        let number = value.as_number().or(value.as_integer().map(|x| x as f64)).filter(|x| !x.is_nan());
        number.map(|x| Self(x as u32)).ok_or_else(|| expected("it to return how many fit", value))
    }
}

/// A record that a hook may change. The changes count only when the hook succeeds and all of them are valid.
pub(crate) struct Editable<T>(pub(crate) RefCell<T>);

impl<T> Editable<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }
}

impl<T: Typed> Typed for Editable<T> {
    fn ty() -> Ty {
        T::ty()
    }
}

impl<T: Arg + Ret> Ret for Editable<T> {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        self.0.borrow().push(cx, stack)
    }

    fn read_back(&self, cx: Cx, value: &Value) -> Checked<()> {
        let quick = Slot::with(cx.lua(), value, |slot| T::peek(cx, slot)).flatten();
        self.0.replace(quick.map_or_else(|| T::from_lua(cx, value), Ok)?);
        Ok(())
    }
}
