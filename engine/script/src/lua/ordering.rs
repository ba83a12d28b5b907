//! Goes through a table's keys in a fixed order, for `pairs` and `next`. Lua's own order differs between processes.

use mlua::{Table, Value};
use pitlane_sim::Data;

use super::context::Cx;
use super::fault::Checked;
use super::plain::{compare, leaf};

fn orderable(key: &Value) -> Checked<Data> {
    leaf(key).ok_or_else(|| {
        format!("cannot loop over a table that has a {} as a key: its order would differ in each run", key.type_name())
            .into()
    })
}

pub(super) fn sorted_keys(cx: Cx, table: Table) -> Checked<Table> {
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| {
        cx.charge(2);
        if cx.host.calls.meter.is_spent() {
            return Err(mlua::Error::runtime("out of budget"));
        }
        keys.push((orderable(&key)?, key));
        Ok(())
    })?;
    keys.sort_by(|a, b| compare(&a.0, &b.0));
    Ok(cx.lua().create_sequence_from(keys.into_iter().map(|(_, key)| key))?)
}

/// The smallest key that is greater than `after`.
pub(super) fn key_after(cx: Cx, (table, after): (Table, Value)) -> Checked<Value> {
    let after = (!after.is_nil()).then(|| orderable(&after)).transpose()?;
    let mut best: Option<(Data, Value)> = None;
    table.for_each(|key: Value, _: Value| {
        cx.charge(1);
        let order = orderable(&key)?;
        let follows = after.as_ref().is_none_or(|after| compare(&order, after).is_gt());
        if follows && best.as_ref().is_none_or(|(best, _)| compare(&order, best).is_lt()) {
            best = Some((order, key));
        }
        Ok(())
    })?;
    Ok(best.map_or(Value::Nil, |(_, key)| key))
}
