//! Checked conversions between Lua values and Rust types. Nothing is coerced, and no NaN or infinity gets in.

use glam::Vec3;
use mlua::{Function, Table, Value};
use pitlane_sim::{
    Color, Data, Departure, Feels, Phase, PickupMode, PickupPhase, Refusal as RefusalCode, Shape, Sound, Stacking,
};

use super::types::Ty;
use crate::lua::{BYTES_A_STEP, CallError, Checked, Cx, Slot, Stack, Stage, from_data, handle, push_data};

/// Bounds that keep sums and squares finite in the simulation's 32-bit numbers.
const MAX_NUMBER: i64 = 1_000_000_000;
const MAX_COMPONENT: f32 = 1_000_000.0;
const MAX_TEXT: usize = 4096;

/// A Rust type that has a name in the reference and the LuaLS definitions.
pub(crate) trait Typed {
    fn ty() -> Ty;
}

/// A type that scripts pass in.
pub(crate) trait Arg: Typed + Sized {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self>;

    /// The same result more quickly, for a value that is usual and right. Otherwise it does nothing.
    #[inline]
    fn peek(_cx: Cx, _slot: Slot) -> Option<Self> {
        None
    }

    /// Reads a value that a patch puts in the place of `self`.
    fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
        Self::from_lua(cx, value)
    }
}

/// A type that scripts are given. It needs `to_lua` or `push`, and is quickest with both.
pub(crate) trait Ret: Typed {
    fn to_lua(&self, cx: Cx) -> mlua::Result<Value> {
        Stack::protected(cx.lua(), (), &mut |stack| self.push(cx, stack))
    }

    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        stack.value(self.to_lua(cx)?)
    }

    /// Takes in the changes that a hook made to what it was given.
    fn read_back(&self, _cx: Cx, _value: &Value) -> Checked<()> {
        Ok(())
    }
}

/// The error for a value of the wrong type or range.
pub(crate) fn expected(what: impl std::fmt::Display, got: &Value) -> CallError {
    let got = match got {
        Value::Nil => "nil".to_owned(),
        Value::Boolean(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Number(value) if value.is_finite() && value.abs() > 1e15 => format!("{value:e}"),
        Value::Number(value) => value.to_string(),
        Value::String(text) => format!("the string {:?}", start_of(text, 60)),
        Value::Vector(v) => format!("vec({}, {}, {})", v.x(), v.y(), v.z()),
        Value::LightUserData(_) => handle::entity_of(got).map_or_else(|| "a userdata".to_owned(), handle::describe),
        other => format!("a {}", other.type_name()),
    };
    format!("expected {what}, got {got}").into()
}

/// The first characters of a string that may be very long.
pub(crate) fn start_of(text: &mlua::LuaString, chars: usize) -> String {
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(4 * chars)]).chars().take(chars).collect()
}

/// Implements `Typed`, and `Arg` and `Ret` where their conversions are given.
macro_rules! convert {
    ($type:ty as $name:literal
        $(, in |$cx:pat_param, $value:ident| $from:expr $(, peek |$peek_cx:pat_param, $slot:ident| $peek:expr)?)?
        $(; out |$to_cx:pat_param, $this:pat_param| $to:expr $(, push |$stack:ident, $pushed:ident| $push:expr)?)?
    ) => {
        impl Typed for $type {
            fn ty() -> Ty {
                Ty::Named($name)
            }
        }
        $(impl Arg for $type {
            fn from_lua($cx: Cx, $value: &Value) -> Checked<Self> {
                $from
            }

            $(#[inline]
            fn peek($peek_cx: Cx, $slot: Slot) -> Option<Self> {
                $peek
            })?
        })?
        $(impl Ret for $type {
            fn to_lua(&self, $to_cx: Cx) -> mlua::Result<Value> {
                let $this = self;
                $to
            }

            $(#[inline]
            fn push(&self, _: Cx, $stack: Stack) -> mlua::Result<()> {
                let $pushed = self;
                Pushed::outcome($push)
            })?
        })?
    };
}

/// What putting something on the stack gives.
trait Pushed {
    fn outcome(self) -> mlua::Result<()>;
}

impl Pushed for () {
    fn outcome(self) -> mlua::Result<()> {
        Ok(())
    }
}

impl Pushed for mlua::Result<()> {
    fn outcome(self) -> Self {
        self
    }
}

type AnyNumber = Num<{ -MAX_NUMBER }, MAX_NUMBER>;

fn is_near(vector: &Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_COMPONENT)).all()
}

convert!(bool as "boolean",
    in |_, value| value.as_boolean().ok_or_else(|| expected("true or false", value)), peek |_, slot| slot.boolean();
    out |_, this| Ok(Value::Boolean(*this)), push |stack, this| stack.boolean(*this));
convert!(f64 as "number",
    in |cx, value| Ok(AnyNumber::from_lua(cx, value)?.0), peek |cx, slot| Some(AnyNumber::peek(cx, slot)?.0);
    // Adding zero makes every zero positive: CPUs disagree on the sign that `min` and `max` give one.
    out |_, this| Ok(Value::Number(*this + 0.0)), push |stack, this| stack.number(*this + 0.0));
convert!(f32 as "number",
    in |cx, value| Ok(f64::from_lua(cx, value)? as f32), peek |cx, slot| Some(f64::peek(cx, slot)? as f32);
    out |_, this| Ok(Value::Number(f64::from(*this) + 0.0)), push |stack, this| stack.number(f64::from(*this) + 0.0));
convert!(u32 as "integer",
    in |cx, value| Ok(Int::<0, { u32::MAX as i64 }>::from_lua(cx, value)?.0);
    out |_, this| Ok(Value::Number(f64::from(*this))), push |stack, this| stack.number(f64::from(*this)));
convert!(u64 as "integer"; out |_, this| Ok(Value::Number(*this as f64)), push |stack, this| stack.number(*this as f64));
convert!(String as "string",
    in |cx, value| match value.as_string() {
        Some(text) if text.as_bytes().len() > MAX_TEXT => Err(format!("the text is over the limit of {MAX_TEXT} bytes").into()),
        Some(text) => cx.copy_out(text.as_bytes().len()).map(|()| text.to_string_lossy()),
        None => Err(expected("a string", value)),
    }, peek |cx, slot| short_text(cx, slot).map(str::to_owned);
    out |cx, this| cx.lua().create_string(this).map(Value::String), push |stack, this| stack.text(this.as_bytes()));
convert!(Vec3 as "Vector",
    in |_, value| match value {
        Value::Vector(v) => Some(Vec3::new(v.x(), v.y(), v.z()))
            .filter(is_near)
            .ok_or_else(|| expected(format_args!("a finite vector within {MAX_COMPONENT} of the origin"), value)),
        _ => Err(expected("a vector, as from vec(x, y, z)", value)),
    }, peek |_, slot| slot.vector().filter(is_near);
    out |_, this| Ok(Value::Vector(mlua::Vector::new(this.x + 0.0, this.y + 0.0, this.z + 0.0))),
    push |stack, this| stack.vector(*this + 0.0));
convert!(Color as "string",
    in |cx, value| {
        let color = String::from_lua(cx, value).ok().and_then(|text| parse_color(&text));
        color.ok_or_else(|| expected("a colour such as \"#ff8800\"", value))
    }, peek |cx, slot| parse_color(short_text(cx, slot)?);
    out |cx, Color([r, g, b])| format!("#{r:02x}{g:02x}{b:02x}").to_lua(cx));
convert!(Data as "any", in |cx, value| cx.to_data("the value", value);
    out |cx, this| from_data(cx.lua(), this), push |stack, this| push_data(stack, this));
convert!(Value as "any", in |_, value| Ok(value.clone()); out |_, this| Ok(this.clone()));
convert!(Table as "table<any, any>",
    in |_, value| value.as_table().cloned().ok_or_else(|| expected("a table", value));
    out |_, this| Ok(Value::Table(this.clone())), push |stack, this| stack.value(this));
convert!(Function as "function", in |_, value| value.as_function().cloned().ok_or_else(|| expected("a function", value)));

/// A string whose copy costs the script nothing.
fn short_text<'a>(cx: Cx, slot: Slot<'a>) -> Option<&'a str> {
    let is_free = |text: &&[u8]| text.len() < BYTES_A_STEP && cx.host.stage.get() != Stage::Loading;
    str::from_utf8(slot.text().filter(is_free)?).ok()
}

fn parse_color(text: &str) -> Option<Color> {
    let digits: Vec<u8> =
        text.strip_prefix('#')?.chars().map(|c| Some(c.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits[..] {
        [r, g, b] => Some(Color([r * 17, g * 17, b * 17])),
        [r, r2, g, g2, b, b2] => Some(Color([r * 16 + r2, g * 16 + g2, b * 16 + b2])),
        _ => None,
    }
}

/// A number within bounds.
#[derive(Clone, Copy)]
pub(crate) struct Num<const LOW: i64, const HIGH: i64 = MAX_NUMBER>(pub(crate) f64);

/// A duration.
pub(crate) type Seconds = Num<0, 1_000_000>;

impl<const LOW: i64, const HIGH: i64> Num<LOW, HIGH> {
    pub(crate) fn f32(self) -> f32 {
        self.0 as f32
    }

    pub(crate) fn ticks(self) -> u64 {
        pitlane_sim::ticks(self.0)
    }
}

impl<const LOW: i64, const HIGH: i64> Typed for Num<LOW, HIGH> {
    fn ty() -> Ty {
        Ty::Bounded("number", LOW, HIGH)
    }
}

impl<const LOW: i64, const HIGH: i64> Arg for Num<LOW, HIGH> {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        match number(value) {
            Some(x) if (LOW as f64..=HIGH as f64).contains(&x) => Ok(Self(x)),
            Some(x) if x.is_finite() => Err(expected(format_args!("a number from {LOW} to {HIGH}"), value)),
            Some(_) => Err(expected("a finite number", value)),
            None => Err(expected("a number", value)),
        }
    }

    #[inline]
    fn peek(_: Cx, slot: Slot) -> Option<Self> {
        slot.number().filter(|x| (LOW as f64..=HIGH as f64).contains(x)).map(Self)
    }
}

impl<const LOW: i64, const HIGH: i64> Ret for Num<LOW, HIGH> {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        self.0.push(cx, stack)
    }
}

/// A whole number within bounds.
#[derive(Clone, Copy)]
pub(crate) struct Int<const LOW: i64, const HIGH: i64>(pub(crate) u32);

impl<const LOW: i64, const HIGH: i64> Typed for Int<LOW, HIGH> {
    fn ty() -> Ty {
        Ty::Bounded("integer", LOW, HIGH)
    }
}

impl<const LOW: i64, const HIGH: i64> Arg for Int<LOW, HIGH> {
    fn from_lua(_: Cx, value: &Value) -> Checked<Self> {
        let whole = number(value).filter(|x| x.fract() == 0.0 && (LOW as f64..=HIGH as f64).contains(x));
        whole
            .map(|x| Self(x as u32))
            .ok_or_else(|| expected(format_args!("a whole number from {LOW} to {HIGH}"), value))
    }

    #[inline]
    fn peek(cx: Cx, slot: Slot) -> Option<Self> {
        Num::<LOW, HIGH>::peek(cx, slot).filter(|x| x.0.fract() == 0.0).map(|x| Self(x.0 as u32))
    }
}

impl<const LOW: i64, const HIGH: i64> Ret for Int<LOW, HIGH> {
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        self.0.push(cx, stack)
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|x| x as f64))
}

impl Typed for () {
    fn ty() -> Ty {
        Ty::Nothing
    }
}

impl Arg for () {
    fn from_lua(_: Cx, _: &Value) -> Checked<Self> {
        Ok(())
    }
}

impl Ret for () {
    fn to_lua(&self, _: Cx) -> mlua::Result<Value> {
        Ok(Value::Nil)
    }

    #[inline]
    fn push(&self, _: Cx, stack: Stack) -> mlua::Result<()> {
        stack.nil();
        Ok(())
    }
}

impl<T: Typed> Typed for Option<T> {
    fn ty() -> Ty {
        Ty::Optional(Box::new(T::ty()))
    }
}

impl<T: Arg> Arg for Option<T> {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        (!value.is_nil()).then(|| T::from_lua(cx, value)).transpose()
    }

    #[inline]
    fn peek(cx: Cx, slot: Slot) -> Option<Self> {
        if slot.is_nil() { Some(None) } else { T::peek(cx, slot).map(Some) }
    }

    fn patched(&self, cx: Cx, value: &Value) -> Checked<Self> {
        self.as_ref().map_or_else(|| T::from_lua(cx, value), |old| old.patched(cx, value)).map(Some)
    }
}

impl<T: Ret> Ret for Option<T> {
    fn to_lua(&self, cx: Cx) -> mlua::Result<Value> {
        self.as_ref().map_or(Ok(Value::Nil), |value| value.to_lua(cx))
    }

    #[inline]
    fn push(&self, cx: Cx, stack: Stack) -> mlua::Result<()> {
        self.as_ref().map_or_else(|| ().push(cx, stack), |value| value.push(cx, stack))
    }
}

/// Makes an enum that derives its names with strum a choice between strings.
macro_rules! choice {
    ($($type:ident),*) => {$(
        impl $crate::bind::Typed for $type {
            fn ty() -> $crate::bind::Ty {
                $crate::bind::Ty::Choice(stringify!($type), <Self as strum::VariantArray>::VARIANTS.iter().map(<&str>::from).collect())
            }
        }

        impl $crate::bind::Arg for $type {
            fn from_lua(cx: $crate::lua::Cx, value: &mlua::Value) -> $crate::lua::Checked<Self> {
                let text = <String as $crate::bind::Arg>::from_lua(cx, value)?;
                <Self as strum::VariantArray>::VARIANTS.iter().copied().find(|x| <&str>::from(x) == text).ok_or_else(|| {
                    let names: Vec<&str> = <Self as strum::VariantArray>::VARIANTS.iter().map(<&str>::from).collect();
                    let hint = pitlane_files::did_you_mean(&text, &names);
                    format!("`{text}` is not one of {}{hint}", names.join(", ")).into()
                })
            }
        }

        impl $crate::bind::Ret for $type {
            fn push(&self, _: $crate::lua::Cx, stack: $crate::lua::Stack) -> mlua::Result<()> {
                stack.text(<&str>::from(self).as_bytes());
                Ok(())
            }
        }
    )*};
}
pub(crate) use choice;

choice!(Feels, Shape, Sound, Stacking, PickupMode, Phase, PickupPhase, Departure, RefusalCode);
