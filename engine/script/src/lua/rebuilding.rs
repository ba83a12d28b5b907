//! Makes Lua values of plain `Data`.

use mlua::{Lua, Table, Value};
use pitlane_sim::Data;

use super::handle;
use super::stack::Stack;

pub(crate) fn from_data(lua: &Lua, data: &Data) -> mlua::Result<Value> {
    Ok(match data {
        Data::Nil => Value::Nil,
        Data::Bool(value) => Value::Boolean(*value),
        Data::Number(value) => Value::Number(*value),
        Data::Text(text) => Value::String(lua.create_string(text)?),
        Data::Vector(v) => Value::Vector(mlua::Vector::new(v.x, v.y, v.z)),
        Data::Handle(entity) => handle::handle(*entity),
        Data::Table(_) => Stack::protected(lua, (), &mut |stack| {
            push_data(stack, data);
            mlua::Result::Ok(())
        })?,
    })
}

#[inline]
pub(crate) fn push_data(stack: Stack, data: &Data) {
    match data {
        Data::Nil => stack.nil(),
        Data::Bool(value) => stack.boolean(*value),
        Data::Number(value) => stack.number(*value),
        Data::Text(text) => stack.text(text),
        Data::Vector(vector) => stack.vector(*vector),
        Data::Handle(entity) => stack.handle(handle::kind_of(*entity), entity.id()),
        Data::Table(entries) => {
            push_empty(stack, entries.iter().map(|(key, _)| key));
            set_all(stack, entries);
        }
    }
}

/// How many of these sorted keys are those of a list, at the start.
fn listed<'a>(keys: impl Iterator<Item = &'a Data>) -> usize {
    keys.zip(1u32..).take_while(|(key, place)| **key == Data::Number((*place).into())).count()
}

/// A table with room for these sorted keys.
pub(super) fn push_empty<'a>(stack: Stack, keys: impl ExactSizeIterator<Item = &'a Data>) {
    let (count, listed) = (keys.len(), listed(keys));
    stack.table(listed, count - listed);
}

/// Puts entries into the table on the stack.
fn set_all(stack: Stack, entries: &[(Data, Data)]) {
    let (list, others) = entries.split_at(listed(entries.iter().map(|(key, _)| key)));
    for ((_, value), place) in list.iter().zip(1..) {
        push_data(stack, value);
        stack.set_at(place);
    }
    for (key, value) in others {
        push_data(stack, key);
        push_data(stack, value);
        stack.set();
    }
}

/// Makes `table` a copy of `data`, in place.
pub(super) fn fill(lua: &Lua, table: &Table, data: &Data) -> mlua::Result<()> {
    table.clear()?;
    let Data::Table(entries) = data else { return Ok(()) };
    let fill = &mut |stack: Stack| {
        set_all(stack, entries);
        Ok(())
    };
    Stack::protected(lua, table, fill).map(drop)
}
