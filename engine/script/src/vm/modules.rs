//! `require`: a mod's own files, and proxies of other mods' modules. Code always runs in the VM that it was written for.

use mlua::{Function, MultiValue, Value};
use pitlane_track::input::did_you_mean;

use super::data::{MAX_DEPTH, fill};
use super::{Vm, from_data, host_function, to_data};
use crate::fault::Checked;
use crate::host::Cx;
use crate::mods::BASE;

/// What a call between mods costs, beside its data.
const CROSSING_COST: usize = 10;

impl Vm {
    pub(crate) fn require(&self, cx: Cx, name: &str) -> Checked<Value> {
        let Some(foreign) = name.strip_prefix('@') else { return self.run_module(cx, &self.resolve(name)?) };
        let (id, module) = foreign.split_once('/').unwrap_or((foreign, "init"));
        let manifest = &self.source.manifest;
        if id == manifest.id {
            return self.require(cx, module);
        } else if id != BASE && !manifest.may_use(id) {
            let hint = did_you_mean(id, manifest.depends.keys().chain(manifest.optional.keys()));
            return Err(format!("`{id}` is not among this mod's `depends` or `optional` in mod.json{hint}").into());
        }
        let Some(owner) = cx.host.vm_named(id) else { return Ok(Value::Nil) };
        if let Some(Some(proxy)) = self.modules.borrow().get(name) {
            return Ok(proxy.clone());
        }
        let theirs = Cx::new(cx.host, &owner);
        let proxy = export(theirs, cx, &owner.run_module(theirs, &owner.resolve(module)?)?, 0)?;
        self.modules.borrow_mut().insert(name.to_owned(), Some(proxy.clone()));
        Ok(proxy)
    }

    /// The file for a module name. Case counts on every system, so that a mod that works on one works on all.
    fn resolve(&self, name: &str) -> Checked<String> {
        if name.starts_with(['/', '\\']) || name.contains("..") || name.contains(':') {
            return Err(format!("`{name}` leaves the mod's folder; reach another mod with \"@mod/module\"").into());
        }
        let stem = name.trim_start_matches("./").trim_end_matches(".lua").replace(['.', '\\'], "/");
        let files = &self.source.files;
        let found =
            [format!("{stem}.lua"), format!("{stem}/init.lua")].into_iter().find(|file| files.contains_key(file));
        found.ok_or_else(|| self.source.no_such_file(&format!("{stem}.lua")).into())
    }

    /// Runs a file once, and gives what it returned.
    pub(crate) fn run_module(&self, cx: Cx, file: &str) -> Checked<Value> {
        match self.modules.borrow().get(file) {
            Some(Some(exports)) => return Ok(exports.clone()),
            Some(None) => return Err(format!("{file} is still loading: these files require each other").into()),
            None => {}
        }
        let text = self.source.text(file).ok_or_else(|| self.source.no_such_file(file))?;
        cx.charge(text.len() / 64);
        let chunk = self.compile(file, &text)?;
        self.modules.borrow_mut().insert(file.to_owned(), None);
        let result = chunk.call::<Value>(());
        self.modules.borrow_mut().remove(file);
        let exports = result.map_err(|error| self.fault(&error))?;
        let exports = if exports.is_nil() { Value::Boolean(true) } else { exports };
        self.modules.borrow_mut().insert(file.to_owned(), Some(exports.clone()));
        Ok(exports)
    }

    pub(super) fn is_running_module(&self) -> bool {
        self.modules.borrow().values().any(Option::is_none)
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
        self.enter(own)?;
        let copy = |from: Cx, to: Cx, what: &str, values: &MultiValue| -> Checked<MultiValue> {
            let copy_one = |(index, value): (usize, &Value)| {
                let data =
                    to_data(from, what, value).map_err(|refusal| refusal.within(format_args!("#{}", index + 1)))?;
                Ok(from_data(to, &data)?)
            };
            values.iter().enumerate().map(copy_one).collect()
        };
        let copies = copy(caller, own, "argument", args)?;
        let results = function.call::<MultiValue>(&copies).map_err(|error| self.fault(&error));
        self.tidy();
        for (original, copy) in args.iter().zip(&copies).filter(|_| write_back) {
            if let Some(table) = original.as_table().filter(|table| !table.is_readonly()) {
                fill(caller, table, &to_data(own, "argument", copy)?)?;
            }
        }
        copy(own, caller, "result", &results?)
    }
}

/// A read-only copy of a module's exports, in which each function calls back into its own VM.
fn export(from: Cx, to: Cx, value: &Value, depth: usize) -> Checked<Value> {
    to.charge(1);
    match value {
        Value::Function(function) => {
            let (function, index) = (function.clone(), from.vm.index);
            let proxy = move |cx: Cx, args: MultiValue| match cx.host.vm(index).filter(|owner| !owner.off.get()) {
                Some(owner) => cx.host.nested(|| owner.call_for(cx, &function, &args, false)),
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
        _ => Ok(from_data(to, &to_data(from, "the export", value)?)?),
    }
}
