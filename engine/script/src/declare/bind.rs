//! Installs the declared API in a VM.

use mlua::{AnyUserData, Function, MultiValue, Table, UserDataFields, UserDataMethods, Value};
use pitlane_track::input::did_you_mean;

use super::handle::{self, Class, Handle};
use super::{Access, Call, Holder, Member, Section};
use crate::api;
use crate::fault::{Checked, Refusal};
use crate::host::Cx;
use crate::vm::{host_function, with_host};

/// It does not exist until the race does.
const RACING_ONLY: &str = "world";
/// What any API call costs beside its interrupt.
const CALL_COST: usize = 2;
/// Wording an error and looking for a near name takes far longer than a call.
const REFUSAL_COST: usize = 100;

pub(crate) fn install(cx: Cx) -> mlua::Result<()> {
    let globals = cx.lua().globals();
    for section in api::sections() {
        match section.holder {
            Holder::Globals => add_functions(cx, section, &globals)?,
            Holder::Table if section.name == RACING_ONLY => {}
            Holder::Table => globals.raw_set(section.name, table(cx, section)?)?,
            Holder::Handle(Class::Bike, _) => register::<{ handle::BIKE }>(cx, section)?,
            Holder::Handle(Class::Body, _) => register::<{ handle::BODY }>(cx, section)?,
            Holder::Handle(Class::Pickup, _) => register::<{ handle::PICKUP }>(cx, section)?,
            Holder::Handle(Class::Test, _) => register::<{ handle::TEST }>(cx, section)?,
        }
    }
    Ok(())
}

pub(crate) fn start_racing(cx: Cx) -> mlua::Result<()> {
    let globals = cx.lua().globals();
    for section in api::sections().iter().filter(|section| section.holder == Holder::Table) {
        if section.name == RACING_ONLY {
            globals.raw_set(section.name, table(cx, section)?)?;
        } else if section.members.iter().all(|member| member.access == Access::Load) {
            globals.raw_remove(section.name)?;
        }
    }
    Ok(())
}

fn add_functions(cx: Cx, section: &'static Section, to: &Table) -> mlua::Result<()> {
    for member in &section.members {
        if let Some(function) = function(cx, section, member)? {
            to.raw_set(member.name, function)?;
        }
    }
    Ok(())
}

fn table(cx: Cx, section: &'static Section) -> mlua::Result<Table> {
    let table = cx.lua().create_table()?;
    add_functions(cx, section, &table)?;
    let read = move |cx: Cx, (_, key): (Value, Value)| match find(section, &key) {
        Some(member) => invoke(cx, member, &[]),
        None => Err(unknown(section, &key)),
    };
    let write = move |_: Cx, (_, key): (Value, Value)| Checked::<()>::Err(read_only(section, &key));
    let metatable = cx
        .lua()
        .create_table_from([("__index", host_function(cx, read)?), ("__newindex", host_function(cx, write)?)])?;
    metatable.set("__metatable", "locked")?;
    table.set_metatable(Some(metatable))?;
    table.set_readonly(true);
    cx.vm.cache.borrow_mut().insert(section.name.to_owned(), table.clone());
    Ok(table)
}

fn register<const CLASS: u8>(cx: Cx, section: &'static Section) -> mlua::Result<()> {
    let methods = cx.lua().create_table()?;
    add_functions(cx, section, &methods)?;
    let unknown = host_function(cx, move |_, (_, key): (Value, Value)| Checked::<()>::Err(unknown(section, &key)))?;
    methods.set_metatable(Some(cx.lua().create_table_from([("__index", unknown)])?))?;
    cx.lua().register_userdata_type::<Handle<CLASS>>(|class| {
        for member in section.members.iter().filter(|member| member.is_field) {
            let get = move |cx: Cx, this: AnyUserData| invoke(cx, member, &[Value::UserData(this)]);
            class.add_field_function_get(member.name, with_host(cx, get));
        }
        class.add_meta_field("__index", methods);
        class.add_meta_field("__type", section.name);
        class.add_meta_function("__newindex", move |_, (_, key): (Value, Value)| -> mlua::Result<()> {
            Err(read_only(section, &key).into())
        });
        class.add_meta_function("__tostring", move |_, this: AnyUserData| {
            Ok(handle::entity_of(&this).map_or_else(|| section.name.to_owned(), handle::describe))
        });
    })
}

fn function(cx: Cx, section: &'static Section, member: &'static Member) -> mlua::Result<Option<Function>> {
    let checked = move |cx: Cx, args: (Value, Value, Value, Value, Value)| {
        let args = <[Value; 5]>::from(args);
        match invoke(cx, member, &args) {
            Err(Refusal::Mistake(_)) if let Some(advice) = punctuation(cx, section, member, &args[0]) => {
                Err(advice.into())
            }
            result => result,
        }
    };
    Ok(Some(match &member.call {
        Call::Field(_) | Call::Builtin(None) => return Ok(None),
        Call::Function(_) => host_function(cx, checked)?,
        Call::Yielding(_) => {
            let yielding: Function = cx.vm.cache.borrow()["prelude"].get("yielding")?;
            yielding.call(host_function(cx, checked)?)?
        }
        Call::Variadic(call) => host_function(cx, move |cx, args: MultiValue| {
            member.access.check(cx).and_then(|()| call(cx, args)).map_err(|refusal| refusal.within(&member.path))
        })?,
        Call::Builtin(Some((library, name))) => cx.lua().globals().get::<Table>(*library)?.get(*name)?,
    }))
}

fn invoke(cx: Cx, member: &Member, args: &[Value]) -> Checked<Value> {
    let run = || {
        cx.charge(CALL_COST);
        member.access.check(cx)?;
        if args.iter().skip(member.params.len()).any(|extra| !extra.is_nil()) {
            let names: Vec<&str> = member.params.iter().map(|(name, _)| *name).filter(|name| *name != "self").collect();
            return Err(format!("too many arguments; it takes ({})", names.join(", ")).into());
        }
        match &member.call {
            Call::Field(call) | Call::Function(call) | Call::Yielding(call) => call(cx, member, args),
            Call::Variadic(_) | Call::Builtin(_) => Ok(Value::Nil),
        }
    };
    run().map_err(|refusal| {
        cx.charge(REFUSAL_COST);
        refusal.within(&member.path)
    })
}

/// Advice for a failed call that has `.` for `:`, or the reverse.
fn punctuation(cx: Cx, section: &Section, member: &Member, first: &Value) -> Option<String> {
    let (path, name) = (&member.path, member.name);
    match section.holder {
        Holder::Handle(..)
            if first.as_userdata().is_none_or(|data| data.type_name().is_ok_and(|class| class != section.name)) =>
        {
            Some(format!("`{name}` is a method; call it with a colon, as in {path}(...)"))
        }
        Holder::Table
            if first.as_table().is_some_and(|table| cx.vm.cache.borrow().get(section.name) == Some(table)) =>
        {
            Some(format!("`{name}` is not a method; call it with a dot, as in {path}(...)"))
        }
        _ => None,
    }
}

fn find(section: &'static Section, key: &Value) -> Option<&'static Member> {
    let key = key.as_string()?.as_bytes();
    section.members.iter().find(|member| member.name.as_bytes() == &*key)
}

fn unknown(section: &Section, key: &Value) -> Refusal {
    let key = key.as_string().map_or_else(|| key.type_name().to_owned(), mlua::LuaString::to_string_lossy);
    let hint = did_you_mean(&key, section.members.iter().map(|member| member.name));
    let hint = if hint.is_empty() { format!("; `pitlane api {}` lists what it has", section.name) } else { hint };
    format!("{} has no field `{key}`{hint}", section.name).into()
}

fn read_only(section: &'static Section, key: &Value) -> Refusal {
    let Some(member) = find(section, key) else {
        let advice = match section.holder {
            Holder::Handle(_, usual) => format!("{usual}.state"),
            _ => "state".to_owned(),
        };
        return unknown(section, key).within(format_args!("cannot add a field (keep your own data in {advice})"));
    };
    let setter = section.members.iter().find(|other| other.name.strip_prefix("set_") == Some(member.name));
    let advice = setter.map_or_else(String::new, |setter| format!("; use {}(...)", setter.path));
    format!("{} is read-only{advice}", member.path).into()
}
