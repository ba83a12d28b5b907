//! `require`: a mod's own files, and proxies of other mods' modules. Code always runs in the VM that it was written for.

use mlua::{Function, MultiValue, Value};
use pitlane_files::did_you_mean;
use pitlane_mods::{BASE, path_in_mod};

use super::budget::HOOK_BUDGET;
use super::context::{Cx, host_function};
use super::fault::{CallError, Checked, Fault, FaultKind};
use super::host::Stage;
use super::plain::MAX_DEPTH;
use super::rebuilding::{fill, from_data};
use super::vm::Vm;

/// What a call between mods costs, beside its data.
const CROSSING_COST: usize = 10;

impl Vm {
    pub(crate) fn require(&self, cx: Cx, name: &str) -> Checked<Value> {
        let Some(foreign) = name.strip_prefix('@') else { return self.run_module(cx, &self.resolve(name)?) };
        let (id, module) = foreign.split_once('/').unwrap_or((foreign, "init"));
        let manifest = self.source.manifest();
        if id == manifest.id {
            return self.require(cx, module);
        } else if id != BASE && !manifest.may_use(id) {
            let hint = did_you_mean(id, manifest.depends.keys().chain(manifest.optional.keys()));
            return Err(format!("`{id}` is not among this mod's `depends` or `optional` in mod.json{hint}").into());
        }
        let Some(owner) = cx.host.vm_named(id) else { return Ok(Value::Nil) };
        if let Some(proxy) = self.modules.raw_get::<Option<Value>>(name)?.filter(|proxy| !proxy.is_nil()) {
            return Ok(proxy);
        }
        let theirs = Cx::new(cx.host, &owner);
        self.before_requiring(cx.host)?;
        owner.hand_over(cx.host, Value::Nil, false)?;
        let proxy = export(theirs, cx, &owner.run_module(theirs, &owner.resolve(module)?)?, 0)?;
        self.modules.raw_set(name, &proxy)?;
        Ok(proxy)
    }

    /// The file for a module name. Case counts on every system, so that a mod that works on one works on all.
    fn resolve(&self, name: &str) -> Checked<String> {
        let path = path_in_mod("", name).map_err(|error| format!("{error}; reach another mod with \"@mod/module\""))?;
        let stem = path.trim_end_matches(".lua").replace('.', "/");
        let found = [format!("{stem}.lua"), format!("{stem}/init.lua")]
            .into_iter()
            .find(|file| self.source.file(file).is_some());
        found.ok_or_else(|| self.source.no_such_file(&format!("{stem}.lua")).into())
    }

    /// Whether a file has been run.
    pub(crate) fn has_run(&self, file: &str) -> bool {
        self.modules.raw_get::<Value>(file).is_ok_and(|exports| !exports.is_nil())
    }

    /// Runs a file once, and gives what it returned.
    pub(crate) fn run_module(&self, cx: Cx, file: &str) -> Checked<Value> {
        let known: Value = self.modules.raw_get(file)?;
        if !known.is_nil() {
            return self.hand_over(cx.host, &known, false).map(|()| known);
        } else if self.loading.borrow().contains(file) {
            return Err(format!("{file} is still loading: these files require each other").into());
        }
        let text = self.source.text(file).ok_or_else(|| self.source.no_such_file(file))?;
        cx.charge(text.len() / 64);
        self.before_requiring(cx.host)?;
        let chunk = self.compile(file, &text)?;
        self.loading.borrow_mut().insert(file.to_owned());
        let result = chunk.call::<Value>(());
        self.loading.borrow_mut().remove(file);
        let exports = result.map_err(|error| self.fault(&error))?;
        let exports = if exports.is_nil() { Value::Boolean(true) } else { exports };
        self.modules.raw_set(file, &exports)?;
        Ok(exports)
    }

    /// Calls one of this VM's functions for another VM, with copies of the arguments and results. With `write_back`,
    /// changes to table arguments reach the caller's tables.
    pub(crate) fn call_for(
        &self,
        caller: Cx,
        function: &Function,
        args: &MultiValue,
        write_back: bool,
    ) -> Checked<MultiValue> {
        let own = Cx::new(caller.host, self);
        caller.charge(CROSSING_COST);
        self.hand_over(caller.host, function, false)?;
        let (meter, before) = (&caller.host.calls.meter, caller.host.calls.meter.left());
        self.heap.begin(&self.lua);
        let copy = |from: Cx, to: Cx, what: &str, values: &MultiValue| -> Checked<MultiValue> {
            let copy_one = |(index, value): (usize, &Value)| {
                let data = from.to_data(what, value).map_err(|error| error.within(format_args!("#{}", index + 1)))?;
                Ok(from_data(to.lua(), &data).map_err(|error| to.vm.fault(&error))?)
            };
            values.iter().enumerate().map(copy_one).collect()
        };
        let copies = copy(caller, own, "argument", args)?;
        let results = function.call::<MultiValue>(&copies).map_err(|error| {
            let fault = self.fault(&error);
            // A limit that the caller has used up is the caller's mistake, though this function is where it shows.
            let is_callers = fault.kind == FaultKind::AtLimit || (meter.is_spent() && before < HOOK_BUDGET / 2);
            if is_callers { fault.left_to_caller() } else { fault }
        });
        caller.charge(self.heap.end(&self.lua));
        for (original, copy) in args.iter().zip(&copies).filter(|_| write_back) {
            if let Some(table) = original.as_table().filter(|table| !table.is_readonly()) {
                fill(caller.lua(), table, &own.to_data("argument", copy)?)?;
            }
        }
        copy(own, caller, "result", &results?)
    }
}

/// An error in another mod's function is the caller's where the caller can have caused it: by what it passed, or by calling
/// while it loads or draws.
fn blame(caller: Cx, args: &MultiValue, error: CallError) -> CallError {
    let CallError::Lua(raised) = &error else { return error };
    let has_say = !args.is_empty() || caller.host.stage.get() != Stage::Racing;
    match raised.downcast_ref::<Fault>().filter(|fault| has_say && !matches!(fault.kind, FaultKind::OutOfMemory(_))) {
        Some(fault) => fault.clone().left_to_caller().into(),
        None => error,
    }
}

/// A read-only copy of a module's exports, in which each function calls back into its own VM.
fn export(from: Cx, to: Cx, value: &Value, depth: usize) -> Checked<Value> {
    to.charge(1);
    match value {
        Value::Function(function) => {
            let (function, index) = (function.clone(), from.vm.index);
            let proxy = move |cx: Cx, args: MultiValue| match cx.host.vm(index).filter(|owner| !owner.off.get()) {
                Some(owner) => cx
                    .host
                    .nested(|| owner.call_for(cx, &function, &args, false))
                    .map_err(|error| blame(cx, &args, error)),
                None => Err(format!("the mod `{}` is off", cx.host.mods[index].id()).into()),
            };
            Ok(Value::Function(host_function(to, proxy)?))
        }
        Value::Table(_) if depth >= MAX_DEPTH || to.host.calls.meter.is_spent() => {
            Err("the module's exports contain themselves, or are too large to copy".into())
        }
        Value::Table(table) => {
            let copy = to.lua().create_table()?;
            for pair in table.pairs::<Value, Value>() {
                let (key, value) = pair?;
                // The class idiom `M.__index = M` is no export.
                if key.as_string().is_none_or(|key| *key != "__index") {
                    copy.raw_set(export(from, to, &key, depth + 1)?, export(from, to, &value, depth + 1)?)?;
                }
            }
            copy.set_readonly(true);
            Ok(Value::Table(copy))
        }
        _ => Ok(from_data(to.lua(), &from.to_data("the export", value)?)?),
    }
}
