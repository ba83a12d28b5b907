//! Goes through a table's keys in a fixed order, for `pairs` and `next` and for the API. Lua's own order differs between
//! processes, so neither the result, nor the steps that it costs, nor the error that it gives may depend on that.

use std::collections::BTreeSet;

use mlua::{Table, Value};
use pitlane_sim::Data;

use super::context::Cx;
use super::fault::Checked;
use super::plain::{as_key, compare, long_text};
use super::rebuilding::{from_data, push_data};
use super::stack::{Slot, Stack};

fn unorderable(type_name: &str) -> String {
    format!("cannot loop over a table that has a {type_name} as a key: its order would differ in each run")
}

/// The keys, in no order. Each costs `steps`.
fn keys_of(cx: Cx, table: &Table, steps: usize) -> Checked<Vec<Data>> {
    let (mut keys, mut odd, mut cost) = (Vec::new(), BTreeSet::new(), 0);
    let affordable = cx.host.calls.meter.left().max(0) as usize;
    let note = |key: Slot, _: Slot, _| {
        cost += steps + long_text(key);
        match (cost <= affordable).then(|| as_key(key)) {
            Some(Some(key)) => keys.push(key),
            Some(None) => _ = odd.insert(key.value().type_name()),
            None => {}
        }
        true
    };
    if Slot::with(cx.lua(), table, |table| table.walk(0, note)) != Some(true) {
        return Err(mlua::Error::StackError.into());
    }
    cx.spend(cost)?;
    odd.first().map_or(Ok(keys), |type_name| Err(unorderable(type_name).into()))
}

pub(super) fn sorted_keys(cx: Cx, table: Table) -> Checked<Value> {
    let mut keys = keys_of(cx, &table, 2)?;
    keys.sort_by(compare);
    Stack::protected(cx.lua(), (), &mut |stack| {
        stack.table(keys.len(), 0);
        for (key, place) in keys.iter().zip(1..) {
            push_data(stack, key);
            stack.set_at(place);
        }
        Ok(())
    })
}

/// Each key of a table that a script has passed in, with its value.
pub(crate) fn sorted_entries<'a>(
    cx: Cx<'a>,
    table: &'a Table,
) -> Checked<impl Iterator<Item = mlua::Result<(Value, Value)>> + 'a> {
    let mut keys = keys_of(cx, table, 1)?;
    keys.sort_by(compare);
    Ok(keys
        .into_iter()
        .map(move |key| from_data(cx.lua(), &key).and_then(|key| Ok((key.clone(), table.raw_get(key)?)))))
}

/// The smallest key that is greater than `after`.
pub(super) fn key_after(cx: Cx, (table, after): (Table, Value)) -> Checked<Value> {
    let read = || Slot::with(cx.lua(), &after, as_key).flatten().ok_or_else(|| unorderable(after.type_name()));
    let after = (!after.is_nil()).then(read).transpose()?;
    let later = keys_of(cx, &table, 1)?
        .into_iter()
        .filter(|key| after.as_ref().is_none_or(|after| compare(key, after).is_gt()));
    Ok(from_data(cx.lua(), &later.min_by(compare).unwrap_or_default())?)
}
