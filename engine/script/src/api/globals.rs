//! The global functions.

use mlua::{Function, MultiValue, Table, Value};
use pitlane_sim::TICK_RATE;

use super::definitions::Params;
use super::unknown::unknown_id;
use crate::bind::record::{locked_metatable, unknown_key};
use crate::bind::{Access, Call, Holder, Topic, Ty, Typed, start_of};
use crate::lua::{Checked, Cx, LOG_BURST, Notice, from_data, host_function};

const LOG_LINES_A_SECOND: f64 = 100.0;
const MAX_LINE: usize = 4096;

pub(super) fn topic() -> Topic {
    let mut api = Topic::new("Globals", Holder::Globals, "Beside Lua's own, less files, clocks and coroutines.");
    let any = || Ty::Named("any");
    api.add(
        Access::Read,
        "state",
        "This mod's lasting data: a tree of plain values and handles, which survives reloads and is part of snapshots. \
         It does not exist while the mod loads.",
        (vec![], Table::ty()),
        Call::Builtin(None),
    );
    api.add(
        Access::Read,
        "storage",
        "This mod's plain data between runs, up to 1 MiB and without handles. It is read when a race starts, and saved when a \
         real one ends; online it is the host's. It does not exist while the mod loads, and a mod that sets a global of this \
         name then keeps its own, which is not saved.",
        (vec![], Table::ty()),
        Call::Builtin(None),
    );
    api.add(
        Access::Read,
        "series",
        "The same for what lasts through the races that `race.next` strings together. It is empty when the first begins.",
        (vec![], Table::ty()),
        Call::Builtin(None),
    );
    api.add(
        Access::Always,
        "vec(x, y, z)",
        "A vector. Vectors add, subtract, multiply and divide, and the `vector` library has the rest.",
        (vec![f64::ty(), f64::ty(), f64::ty()], glam::Vec3::ty()),
        Call::Builtin(Some(("vector", "create"))),
    );
    api.remembered("params(id)", "A definition's tunable numbers, with all patches. Read-only.", params, |vm| {
        &vm.params
    });
    api.function(
        Access::Always,
        "require(name)",
        "Runs one of this mod's files once and gives what it returned: \"slick\" is slick.lua. \"@base/combat\" gives a \
         proxy of a dependency's module, whose functions run in that mod with copies of their arguments and results. An \
         optional dependency that is not loaded gives nil.",
        |cx: Cx, name: String| cx.vm.require(cx, &name),
    );
    api.add(
        Access::Read,
        "replaced(...)",
        "Inside a patched hook: calls the hook that it replaces, if there was one, and gives its result.",
        (vec![any()], any()),
        Call::Variadic(replaced),
    );
    api.add(
        Access::Always,
        "print(...)",
        "Writes a line to the terminal, after the mod's id.",
        (vec![any()], Ty::Nothing),
        Call::Variadic(print),
    );
    api.function(
        Access::Load,
        "test(name, body)",
        "Declares a test, in a tests/*_test.lua file.",
        super::test::declare,
    );
    api
}

/// The same table each time, so that one kept in a file-level local still sees later patches.
fn params(cx: Cx, id: String) -> Checked<Table> {
    if let Some(table) = cx.vm.params.raw_get(&*id)? {
        return Ok(table);
    }
    let rules = cx.rules();
    let registry = rules.registry.borrow();
    let values = registry.params.get(&id).ok_or_else(|| unknown_id("definition", &id, registry.params.keys()))?;
    let (table, metatable) = (cx.lua().create_table()?, locked_metatable(cx)?);
    let context = format!("params of {id}");
    let missing = move |_: Cx, (table, key): (Table, Value)| {
        let mut known: Vec<String> = table.pairs::<String, Value>().flatten().map(|(key, _)| key).collect();
        known.sort();
        Checked::<()>::Err(unknown_key(&key, &known).within(&context))
    };
    metatable.set("__index", host_function(cx, missing)?)?;
    table.set_metatable(Some(metatable))?;
    cx.vm.params.raw_set(&*id, &table)?;
    refresh_params_of(cx, &id, values)?;
    Ok(table)
}

/// Brings up to date the params that this VM read before other mods patched them.
pub(crate) fn refresh_params(cx: Cx) -> Checked<()> {
    let ids: Vec<String> = cx.vm.params.pairs::<String, Value>().flatten().map(|(id, _)| id).collect();
    let rules = cx.rules();
    let registry = rules.registry.borrow();
    ids.iter()
        .filter_map(|id| registry.params.get_key_value(id))
        .try_for_each(|(id, values)| refresh_params_of(cx, id, values))
}

pub(super) fn refresh_params_of(cx: Cx, id: &str, values: &Params) -> Checked<()> {
    let Some(table) = cx.vm.params.raw_get::<Option<Table>>(id)? else { return Ok(()) };
    table.set_readonly(false);
    for (key, value) in values {
        table.raw_set(key.as_str(), from_data(cx.lua(), value)?)?;
    }
    Ok(lock(&table)?)
}

fn lock(table: &Table) -> mlua::Result<()> {
    table.set_readonly(true);
    table.for_each(|_: Value, value: Value| value.as_table().map_or(Ok(()), lock))
}

fn replaced(cx: Cx, args: MultiValue) -> Checked<MultiValue> {
    let running = cx.host.calls.stack.borrow().last().cloned().filter(|hook| hook.vm == cx.vm.index);
    let running = running.ok_or("this works only inside a hook that this mod has patched")?;
    let Some(hook) = &running.replaces else { return Ok(MultiValue::new()) };
    Ok(cx.host.run_replaced(hook, |theirs| theirs.vm.call_for(cx, &hook.function, &args, true))?.unwrap_or_default())
}

fn print(cx: Cx, args: MultiValue) -> Checked<MultiValue> {
    // Even a line that is left out is put together, since a `__tostring` could tell the difference.
    let tostring: Function = cx.lua().globals().get("tostring")?;
    let words = args.iter().take(MAX_LINE).map(|value| Ok(start_of(&tostring.call(value)?, MAX_LINE)));
    let words = words.collect::<Checked<Vec<String>>>()?;
    let now = cx.host.world.get().map_or(0, |world| world.borrow().tick);
    let (left, since) = cx.vm.log_allowance.get();
    let earned = now.saturating_sub(since) as f64 * LOG_LINES_A_SECOND / f64::from(TICK_RATE);
    let left = (left + earned).min(LOG_BURST);
    cx.charge(10 + words.iter().map(|word| 1 + word.len() / 256).sum::<usize>());
    cx.vm.log_allowance.set((if left >= 1.0 { left - 1.0 } else { left }, now));
    let mut text = if left >= 1.0 {
        words.join("\t")
    } else if !cx.vm.log_was_cut.replace(true) {
        format!(
            "(over the limit of {LOG_LINES_A_SECOND} lines a second, after a burst of {LOG_BURST}; lines are left out)"
        )
    } else {
        return Ok(MultiValue::new());
    };
    text.truncate(text.floor_char_boundary(MAX_LINE));
    text.shrink_to_fit();
    cx.host.journal.borrow_mut().unread.push(Notice::Print { mod_id: cx.vm.source.id().to_owned(), text });
    Ok(MultiValue::new())
}
