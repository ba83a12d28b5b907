//! Makes Lua values of plain `Data`.

use mlua::{Lua, Table, Value};
use pitlane_sim::Data;

use super::handle;
use super::plain::Identities;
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
            push_empty(stack, entries);
            set_all(stack, entries, &mut |value| push_data(stack, value));
        }
    }
}

/// How many of the entries are a list, at the start.
fn listed(entries: &[(Data, Data)]) -> usize {
    entries.iter().zip(1u32..).take_while(|((key, _), place)| *key == Data::Number((*place).into())).count()
}

fn push_empty(stack: Stack, entries: &[(Data, Data)]) {
    let listed = listed(entries);
    stack.table(listed, entries.len() - listed);
}

/// Puts entries into the table on the stack. `push_table` makes the values that are tables.
fn set_all(stack: Stack, entries: &[(Data, Data)], push_table: &mut dyn FnMut(&Data)) {
    let mut push = |value: &Data| if let Data::Table(_) = value { push_table(value) } else { push_data(stack, value) };
    let (list, others) = entries.split_at(listed(entries));
    for ((_, value), place) in list.iter().zip(1..) {
        push(value);
        stack.set_at(place);
    }
    for (key, value) in others {
        push_data(stack, key);
        push(value);
        stack.set();
    }
}

/// Makes `table` a copy of `data`, in place.
pub(super) fn fill(lua: &Lua, table: &Table, data: &Data) -> mlua::Result<()> {
    table.clear()?;
    let Data::Table(entries) = data else { return Ok(()) };
    let fill = &mut |stack: Stack| {
        set_all(stack, entries, &mut |value| push_data(stack, value));
        Ok(())
    };
    Stack::protected(lua, table, fill).map(drop)
}

/// Makes tables of what a `Reader` has read, in the same order, so that they are shared and frozen as the originals were. Each
/// root is filled into the empty table that comes with it, unless it is an earlier table again. Returns all tables by their
/// numbers, from 1, and the number of each root.
pub(super) fn rebuild(
    lua: &Lua,
    identities: &Identities,
    roots: &[(&Data, Table)],
) -> mlua::Result<(Table, Vec<usize>)> {
    let (numbered, mut numbers) = (lua.create_table()?, Vec::with_capacity(roots.len()));
    let work = &mut |stack: Stack| {
        let mut rebuilder = Rebuilder { stack, identities, count: 0 };
        roots.iter().try_for_each(|(data, empty)| {
            numbers.push(rebuilder.count + 1);
            stack.value(empty)?;
            rebuilder.table(data, true);
            stack.pop();
            mlua::Result::Ok(())
        })
    };
    Stack::protected(lua, &numbered, work)?;
    Ok((numbered, numbers))
}

struct Rebuilder<'a> {
    stack: Stack<'a>,
    identities: &'a Identities,
    count: usize,
}

impl Rebuilder<'_> {
    /// Leaves the table for `data` on the stack, in the place of an empty one if that `is_given`.
    fn table(&mut self, data: &Data, is_given: bool) {
        let (stack, number) = (self.stack, self.count);
        let entries = if let Data::Table(entries) = data { &entries[..] } else { &[] };
        let earlier = self.identities.repeats.get(&number);
        self.count += 1;
        match earlier {
            Some(first) => {
                is_given.then(|| stack.pop());
                stack.noted_at(first + 1);
            }
            None if is_given => {}
            None => push_empty(stack, entries),
        }
        stack.note_at(number + 1);
        if earlier.is_none() {
            set_all(stack, entries, &mut |value| self.table(value, false));
            if self.identities.frozen.binary_search(&number).is_ok() {
                stack.freeze();
            }
        }
    }
}
