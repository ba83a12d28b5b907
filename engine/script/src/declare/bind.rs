//! Installs the declared API in a VM.

use mlua::{Function, LightUserData, MultiValue, Table, Value};
use pitlane_track::input::did_you_mean;

use super::handle::{self, Class};
use super::{Access, Call, Holder, Member, Section, quick};
use crate::api;
use crate::fault::{Checked, Refusal};
use crate::host::Cx;
use crate::vm::host_function;

/// It does not exist until the race does.
const RACING_ONLY: &str = "world";
/// What any API call costs beside its interrupt.
pub(super) const CALL_COST: usize = 2;
/// Wording an error and looking for a near name takes far longer than a call.
const REFUSAL_COST: usize = 100;

pub(crate) fn install(cx: Cx) -> mlua::Result<()> {
    let globals = cx.lua().globals();
    for section in api::sections() {
        match section.holder {
            Holder::Globals => add_functions(cx, section, &globals)?,
            Holder::Table if section.name == RACING_ONLY => {}
            Holder::Table => globals.raw_set(section.name, table(cx, section)?)?,
            Holder::Handle(..) => {}
        }
    }
    install_handles(cx)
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
    let read = host_function(cx, move |cx: Cx, (_, key): (Value, Value)| read(cx, section, &key, &[]))?;
    let read = quick::index(cx, read, vec![members(cx, section)?])?;
    let write = move |_: Cx, (_, key): (Value, Value)| Checked::<()>::Err(read_only(section, &key));
    let metatable = cx.lua().create_table_from([("__index", read), ("__newindex", host_function(cx, write)?)])?;
    metatable.set("__metatable", "locked")?;
    table.set_metatable(Some(metatable))?;
    table.set_readonly(true);
    cx.vm.cache.borrow_mut().insert(section.name.to_owned(), table.clone());
    Ok(table)
}

/// What `quick::index` looks keys up in.
fn members(cx: Cx, section: &'static Section) -> mlua::Result<Table> {
    let members = cx.lua().create_table()?;
    for member in section.members.iter().filter(|member| member.is_field) {
        members.raw_set(member.name, quick::field(member))?;
    }
    Ok(members)
}

fn read(cx: Cx, section: &'static Section, key: &Value, this: &[Value]) -> Checked<Value> {
    invoke(cx, find(section, key).ok_or_else(|| unknown(section, key))?, this)
}

fn section_of(class: Class) -> &'static Section {
    let is_it = |section: &&Section| matches!(section.holder, Holder::Handle(own, _) if own == class);
    api::sections().iter().find(is_it).expect("each class is declared")
}

/// All handles share one metatable.
fn install_handles(cx: Cx) -> mlua::Result<()> {
    let with_methods =
        |section| members(cx, section).and_then(|table| add_functions(cx, section, &table).map(|()| table));
    let classes = Class::ALL.into_iter().map(section_of).map(with_methods).collect::<mlua::Result<_>>()?;
    let class = |this: &Value| Class::of(this).map_or(Class::Test, |(class, _)| class);
    let read = move |cx: Cx, (this, key): (Value, Value)| read(cx, section_of(class(&this)), &key, &[this]);
    let write = move |_: Cx, (this, key): (Value, Value)| Checked::<()>::Err(read_only(section_of(class(&this)), &key));
    let name = |_: Cx, this: Value| Ok(handle::entity_of(&this).map_or_else(|| "Test".to_owned(), handle::describe));
    let metatable = cx.lua().create_table_from([
        ("__index", quick::index(cx, host_function(cx, read)?, classes)?),
        ("__newindex", host_function(cx, write)?),
        ("__tostring", host_function(cx, name)?),
    ])?;
    metatable.set("__type", "handle")?;
    metatable.set("__metatable", "locked")?;
    cx.lua().set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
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
        Call::Remembered(_, known) => quick::remembering(cx, host_function(cx, checked)?, known(cx.vm).clone())?,
        Call::Function(_) => quick::function(cx, host_function(cx, checked)?, member)?,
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

#[inline]
pub(super) fn invoke(cx: Cx, member: &Member, args: &[Value]) -> Checked<Value> {
    let run = || {
        cx.charge(CALL_COST);
        member.access.check(cx)?;
        if args.iter().skip(member.params.len()).any(|extra| !extra.is_nil()) {
            let names: Vec<&str> = member.params.iter().map(|(name, _)| *name).filter(|name| *name != "self").collect();
            return Err(format!("too many arguments; it takes ({})", names.join(", ")).into());
        }
        match &member.call {
            Call::Field(call) | Call::Function(call) | Call::Remembered(call, _) | Call::Yielding(call) => {
                call(cx, member, args)
            }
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
        Holder::Handle(class, _) if class.id_in(first).is_none() => {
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
