//! Replaces the `math` functions whose results depend on the CPU, and draws random numbers from the race's seed.

use std::ffi::c_int;

use mlua::{Table, ffi};

use super::context::{Cx, host_function};
use super::fault::Checked;
use super::host::Access;
use super::native::{self, State};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 11] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];
const BINARY: [(&str, Binary); 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

/// The names of the replaced functions, which the compiler must not inline.
pub(super) fn replaced() -> impl Iterator<Item = &'static str> {
    UNARY.iter().map(|(name, _)| *name).chain(BINARY.iter().map(|(name, _)| *name)).chain(["log"])
}

pub(super) fn install(cx: Cx) -> mlua::Result<()> {
    let lua = cx.lua();
    let math: Table = lua.globals().get("math")?;
    for (name, function) in UNARY {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    for (name, function) in BINARY {
        math.set(name, lua.create_function(move |_, (x, y): (f64, f64)| Ok(function(x, y)))?)?;
    }
    let log = |_: &_, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.set("log", lua.create_function(log)?)?;
    math.set("random", host_function(cx, random)?)?;
    let reseed =
        |_: Cx, (): ()| Checked::<()>::Err("math.randomseed is not available: the race's --seed decides".into());
    math.set("randomseed", host_function(cx, reseed)?)
}

fn random(cx: Cx, bounds: (Option<f64>, Option<f64>)) -> Checked<f64> {
    cx.host.allow(Access::Write).map_err(|error| error.within("math.random"))?;
    let (low, high) = match bounds {
        (None, _) => return Ok(cx.world_mut().random()),
        (Some(high), None) => (1.0, high.trunc()),
        (Some(low), Some(high)) => (low.trunc(), high.trunc()),
    };
    if !(low <= high && (high - low).is_finite()) {
        return Err(format!("math.random: there is no whole number from {low} to {high}").into());
    }
    Ok(low + (cx.world_mut().random() * (high - low + 1.0)).floor())
}

/// What `a ^ b` is rewritten to call, since Luau's own operator uses the platform's `pow`.
///
/// # Safety
/// Only Lua calls it, as a function that `native::function` made.
#[expect(unsafe_code, reason = "see `native`")]
pub(super) unsafe extern "C-unwind" fn power(state: State) -> c_int {
    unsafe {
        native::refund_call(state);
        ffi::lua_settop(state, 2);
        if let Some((base, exponent)) = native::number(state, 1).zip(native::number(state, 2)) {
            // Luau takes the same three short cuts.
            let result = match exponent {
                2.0 => base * base,
                3.0 => base * base * base,
                0.5 => base.sqrt(),
                _ => libm::pow(base, exponent),
            };
            ffi::lua_pushnumber(state, result);
        } else if [1, 2]
            .into_iter()
            .any(|index| ffi::luaL_getmetafield(state, index, c"__pow".as_ptr()) != ffi::LUA_TNIL)
        {
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, 2, 1);
        } else {
            let [base, exponent] = [1, 2].map(|index| native::type_name(state, index));
            native::raise(state, &[c"attempt to perform arithmetic (pow) on ", base, c" and ", exponent]);
        }
    }
    1
}
