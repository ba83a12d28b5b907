//! Installs the declared API in a VM, and words the errors for members that are misspelt or misused.

use std::rc::Rc;

use mlua::{Function, LightUserData, MultiValue, Table, Value};
use pitlane_files::did_you_mean;

use super::convert::{expected, start_of};
use super::topic::{Call, Holder, Member, Topic};
use super::{atom, quick};
use crate::lua::{Access, CallError, Checked, Cx, HandleKind, REPLACEABLE, handle, host_function};

/// Whether its table does not exist until the race does.
fn is_for_racing(topic: &Topic) -> bool {
    topic.name == "world" || REPLACEABLE.contains(&topic.name)
}

/// Adds what a mod can reach while it loads.
pub(crate) fn install(cx: Cx, topics: &'static [Topic]) -> mlua::Result<()> {
    atom::install(cx.lua());
    let globals = cx.lua().globals();
    for topic in topics {
        match topic.holder {
            Holder::Globals => add_functions(cx, topic, &globals)?,
            Holder::Table if is_for_racing(topic) => {}
            Holder::Table => globals.raw_set(topic.name, table(cx, topic)?)?,
            Holder::Handle(..) => {}
        }
    }
    install_handles(cx, topics)
}

/// Swaps the tables that are only for loading for those that are only for racing.
pub(crate) fn start_racing(cx: Cx, topics: &'static [Topic]) -> mlua::Result<()> {
    let globals = cx.lua().globals();
    for topic in topics.iter().filter(|topic| topic.holder == Holder::Table) {
        if is_for_racing(topic) {
            if globals.raw_get::<Value>(topic.name)?.is_nil() {
                let table = table(cx, topic)?;
                cx.vm.vouch_for(&table)?;
                globals.raw_set(topic.name, table)?;
            }
        } else if topic.members.iter().all(|member| member.access == Access::Load) {
            globals.raw_remove(topic.name)?;
        }
    }
    Ok(())
}

fn add_functions(cx: Cx, topic: &'static Topic, to: &Table) -> mlua::Result<()> {
    for member in &topic.members {
        if let Some(function) = function(cx, topic, member)? {
            to.raw_set(member.name, function)?;
        }
    }
    Ok(())
}

/// A topic's global table, such as `world`.
fn table(cx: Cx, topic: &'static Topic) -> mlua::Result<Table> {
    let table = cx.lua().create_table()?;
    add_functions(cx, topic, &table)?;
    let read = host_function(cx, move |cx: Cx, (_, key): (Value, Value)| read(cx, topic, &key, &[]))?;
    let read = quick::index(cx, read, topic)?;
    let write = move |_: Cx, (_, key): (Value, Value)| Checked::<()>::Err(read_only(topic, &key));
    let metatable = cx.lua().create_table_from([("__index", read), ("__newindex", host_function(cx, write)?)])?;
    metatable.set("__metatable", "locked")?;
    table.set_metatable(Some(metatable))?;
    table.set_readonly(true);
    cx.vm.cache.borrow_mut().insert(topic.name.to_owned(), table.clone());
    Ok(table)
}

fn read(cx: Cx, topic: &'static Topic, key: &Value, this: &[Value]) -> Checked<Value> {
    find(topic, key).ok_or_else(|| unknown(topic, key))?.invoke(cx, this)
}

/// All handles share one metatable.
fn install_handles(cx: Cx, topics: &'static [Topic]) -> mlua::Result<()> {
    let topic_of = move |kind: HandleKind| {
        let is_it = |topic: &&Topic| matches!(topic.holder, Holder::Handle(own, _) if own == kind);
        topics.iter().find(is_it).expect("each kind of handle is declared")
    };
    let topics = HandleKind::ALL.map(topic_of);
    let methods_of = |topic| cx.lua().create_table().and_then(|table| add_functions(cx, topic, &table).map(|()| table));
    let methods: Rc<[Table]> = topics.into_iter().map(methods_of).collect::<mlua::Result<_>>()?;
    let kind = |this: &Value| HandleKind::of(this).map_or(HandleKind::Test, |(kind, _)| kind);
    let method = move |this: &Value, key: &Value| methods[kind(this) as usize].raw_get::<Option<Function>>(key);
    let read = {
        let method = method.clone();
        move |cx: Cx, (this, key): (Value, Value)| match method(&this, &key)? {
            Some(method) => Ok(Value::Function(method)),
            None => read(cx, topic_of(kind(&this)), &key, &[this]),
        }
    };
    let find = move |cx: Cx, (this, key): (Value, Value)| match cx.vm.refusal.take() {
        Some(error) => Err(error),
        None => method(&this, &key)?.ok_or_else(|| no_method(topic_of(kind(&this)), &key)),
    };
    let write = move |_: Cx, (this, key): (Value, Value)| Checked::<()>::Err(read_only(topic_of(kind(&this)), &key));
    let name = |_: Cx, this: Value| Ok(handle::entity_of(&this).map_or_else(|| "Test".to_owned(), handle::describe));
    // Luau looks `__index` up at each read. With room to spare, a table finds its first key in the first place that it tries.
    let metatable = cx.lua().create_table_with_capacity(0, 16)?;
    metatable.set("__index", quick::handle_index(cx, host_function(cx, read)?, topics)?)?;
    metatable.set("__namecall", quick::methods(cx, host_function(cx, find)?)?)?;
    metatable.set("__newindex", host_function(cx, write)?)?;
    metatable.set("__tostring", host_function(cx, name)?)?;
    metatable.set("__type", "handle")?;
    metatable.set("__metatable", "locked")?;
    cx.lua().set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

/// The Lua function for a member, unless it is a field.
fn function(cx: Cx, topic: &'static Topic, member: &'static Member) -> mlua::Result<Option<Function>> {
    let checked = move |cx: Cx, args: (Value, Value, Value, Value, Value)| {
        let args = <[Value; 5]>::from(args);
        match member.invoke(cx, &args) {
            Err(CallError::Mistake(_)) if let Some(advice) = punctuation(cx, topic, member, &args[0]) => {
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
            cx.host.allow(member.access).and_then(|()| call(cx, args)).map_err(|error| error.within(&member.path))
        })?,
        Call::Builtin(Some((library, name))) => cx.lua().globals().get::<Table>(*library)?.get(*name)?,
    }))
}

/// Advice for a failed call that has `.` for `:`, or the reverse.
fn punctuation(cx: Cx, topic: &Topic, member: &Member, first: &Value) -> Option<String> {
    let (path, name) = (&member.path, member.name);
    match topic.holder {
        Holder::Handle(kind, _) if kind.id_in(first).is_none() => {
            Some(format!("`{name}` is a method; call it with a colon, as in {path}(...)"))
        }
        Holder::Table if first.as_table().is_some_and(|table| cx.vm.cache.borrow().get(topic.name) == Some(table)) => {
            Some(format!("`{name}` is not a method; call it with a dot, as in {path}(...)"))
        }
        _ => None,
    }
}

fn find(topic: &'static Topic, key: &Value) -> Option<&'static Member> {
    let key = key.as_string()?.as_bytes();
    topic.members.iter().find(|member| member.name.as_bytes() == &*key)
}

fn unknown(topic: &Topic, key: &Value) -> CallError {
    unknown_among(topic, key, |_| true)
}

fn unknown_among(topic: &Topic, key: &Value, fits: impl Fn(&&Member) -> bool) -> CallError {
    let Some(key) = key.as_string().map(|key| start_of(key, 100)) else {
        return expected("the name of a field", key).within(topic.name);
    };
    let hint = did_you_mean(&key, topic.members.iter().filter(fits).map(|member| member.name));
    let hint = if hint.is_empty() { format!("; `pitlane api {}` lists what it has", topic.name) } else { hint };
    format!("{} has no field `{key}`{hint}", topic.name).into()
}

fn no_method(topic: &'static Topic, key: &Value) -> CallError {
    let advice = |field: &Member| format!("`{}` is not a method; read it with a dot, as in {}", field.name, field.path);
    find(topic, key).map_or_else(|| unknown_among(topic, key, |it| !it.is_field), |field| advice(field).into())
}

fn read_only(topic: &'static Topic, key: &Value) -> CallError {
    let Some(member) = find(topic, key) else {
        let advice = match topic.holder {
            Holder::Handle(_, usual) => format!("{usual}.state"),
            _ => "state".to_owned(),
        };
        return unknown(topic, key).within(format_args!("cannot add a field (keep your own data in {advice})"));
    };
    let setter = topic.members.iter().find(|other| other.name.strip_prefix("set_") == Some(member.name));
    let advice = setter.map_or_else(String::new, |setter| format!("; use {}(...)", setter.path));
    format!("{} is read-only{advice}", member.path).into()
}
