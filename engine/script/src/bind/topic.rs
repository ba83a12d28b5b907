//! The API's members, grouped into topics such as `world` and `Bike`, and calling one with its checks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{MultiValue, Table, Value};

use super::atom;
use super::convert::{Arg, Ret};
use super::types::Ty;
use crate::lua::{Access, CallError, Checked, Cx, HandleKind, Host, Stack, Vm};

/// What any API call costs beside its interrupt.
pub(super) const CALL_COST: usize = 2;

/// A Rust closure behind the code that takes its arguments from the stack, checks them, and leaves its result there. All
/// that it is given and gives fits in registers: a `Cx` would go through memory, which slows every read.
type Checking = Box<dyn Fn(&Host, &Vm, &Member, Stack) -> Checked<()> + Send + Sync>;

/// How a member is run.
pub(crate) enum Call {
    Field(Checking),
    Function(Checking),
    /// Gives the same table each time for one argument, and keeps those in a table of the VM's.
    Remembered(Checking, fn(&Vm) -> &Table),
    /// Hands control to the test runner when it has returned.
    Yielding(Checking),
    /// Takes and gives any number of values.
    Variadic(fn(Cx, MultiValue) -> Checked<MultiValue>),
    /// Another name for a builtin, or the declaration of something that the VM installs itself.
    Builtin(Option<(&'static str, &'static str)>),
}

/// One function or field of the API.
pub(crate) struct Member {
    /// As it is written in a script: "world.spawn", "bike:give" or "bike.hull".
    pub(crate) path: String,
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    /// With a method's `self` first.
    pub(crate) params: Vec<(&'static str, Ty)>,
    pub(crate) result: Ty,
    pub(crate) access: Access,
    pub(crate) is_field: bool,
    pub(crate) call: Call,
}

/// Where scripts find a topic's members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holder {
    /// Its members are globals.
    Globals,
    /// A global table.
    Table,
    /// A kind of handle, and what scripts usually call one.
    Handle(HandleKind, &'static str),
}

/// Members that belong together, and make one section of the reference.
pub(crate) struct Topic {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) holder: Holder,
    pub(crate) members: Vec<Member>,
    /// The index of a member, by the atom of its name.
    by_atom: Vec<Option<u16>>,
}

impl Topic {
    pub(crate) fn new(name: &'static str, holder: Holder, doc: &'static str) -> Self {
        Self { name, doc, holder, members: Vec::new(), by_atom: Vec::new() }
    }

    #[inline]
    pub(super) fn member(&self, atom: std::ffi::c_int) -> Option<&Member> {
        self.members.get(usize::from((*self.by_atom.get(atom as usize)?)?))
    }

    /// A read-only field. On a handle, the closure takes that handle.
    pub(crate) fn field<A, F: Binding<A>>(&mut self, name: &'static str, doc: &'static str, get: F) {
        self.add(Access::Read, name, doc, F::types(), Call::Field(get.erase()));
    }

    /// `signature` is the name and the parameters, such as "give(item, count)", less a method's `self`.
    pub(crate) fn function<A, F: Binding<A>>(
        &mut self,
        access: Access,
        signature: &'static str,
        doc: &'static str,
        f: F,
    ) {
        let call = if access == Access::Test { Call::Yielding(f.erase()) } else { Call::Function(f.erase()) };
        self.add(access, signature, doc, F::types(), call);
    }

    /// A function that any stage may call, and that is only asked about what `known` does not hold yet.
    pub(crate) fn remembered<A, F: Binding<A>>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        f: F,
        known: fn(&Vm) -> &Table,
    ) {
        self.add(Access::Always, signature, doc, F::types(), Call::Remembered(f.erase(), known));
    }

    pub(crate) fn add(
        &mut self,
        access: Access,
        signature: &'static str,
        doc: &'static str,
        types: (Vec<Ty>, Ty),
        call: Call,
    ) {
        let signature = signature.trim_start_matches("r#");
        let (name, list) = signature.split_once('(').map_or((signature, None), |(name, list)| (name, Some(list)));
        let (path, own) = match self.holder {
            Holder::Globals => (name.to_owned(), None),
            Holder::Table => (format!("{}.{name}", self.name), None),
            Holder::Handle(_, usual) => {
                (format!("{usual}{}{name}", if list.is_some() { ':' } else { '.' }), Some("self"))
            }
        };
        let listed = list.unwrap_or_default().split([',', ' ', ')']).filter(|name| !name.is_empty());
        let names: Vec<&str> = own.into_iter().chain(listed).collect();
        assert_eq!(names.len(), types.0.len(), "the signature of {path} must name each parameter");
        let params = names.into_iter().zip(types.0).collect();
        let atom = atom::of(name);
        self.by_atom.resize(self.by_atom.len().max(atom + 1), None);
        self.by_atom[atom] = Some(self.members.len() as u16);
        self.members.push(Member { path, name, doc, params, result: types.1, access, is_field: list.is_none(), call });
    }
}

/// A Rust closure whose parameters and result are all typed.
pub(crate) trait Binding<A>: Send + Sync + 'static {
    fn types() -> (Vec<Ty>, Ty);
    fn erase(self) -> Checking;
}

macro_rules! binding {
    ($($arg:ident $index:tt),*) => {
        impl<F, R: Ret, $($arg: Arg),*> Binding<(R, $($arg,)*)> for F
        where
            F: Fn(Cx, $($arg),*) -> Checked<R> + Send + Sync + 'static,
        {
            fn types() -> (Vec<Ty>, Ty) {
                (vec![$($arg::ty()),*], R::ty())
            }

            fn erase(self) -> Checking {
                Box::new(move |host, vm, member, stack| {
                    let cx = Cx::new(host, vm);
                    member.admit(cx)?;
                    let call = || self(cx, $(argument::<$arg>(cx, member, stack, $index)?),*);
                    // A panic must not unwind through Luau. It is a bug in the engine, and stops only this hook.
                    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(engine_failure()))?;
                    Ok(result.push(cx, stack)?)
                })
            }
        }
    };
}

binding!();
binding!(A 0);
binding!(A 0, B 1);
binding!(A 0, B 1, C 2);
binding!(A 0, B 1, C 2, D 3);

#[cold]
fn engine_failure() -> CallError {
    "the engine failed here; this is a bug in Pitlane".into()
}

#[inline(always)]
fn argument<T: Arg>(cx: Cx, member: &Member, stack: Stack, index: usize) -> Checked<T> {
    match T::peek(cx, stack.argument(index as i32 + 1)) {
        Some(value) => Ok(value),
        None => checked_argument(cx.host, cx.vm, member, stack, index),
    }
}

#[inline(never)]
fn checked_argument<T: Arg>(host: &Host, vm: &Vm, member: &Member, stack: Stack, index: usize) -> Checked<T> {
    let cx = Cx { host, vm, reading: &(&member.path, "") };
    T::from_lua(cx, &stack.argument(index as i32 + 1).value()).map_err(|error| match member.params[index].0 {
        "self" => error,
        name => error.within(format_args!("argument `{name}`")),
    })
}

impl Member {
    /// Runs it on the arguments on the stack, if it may be used now, and leaves its result there. An error names it.
    #[inline(always)]
    pub(super) fn run(&self, cx: Cx, stack: Stack) -> Checked<()> {
        let outcome = match &self.call {
            Call::Field(call) | Call::Function(call) | Call::Remembered(call, _) | Call::Yielding(call) => {
                call(cx.host, cx.vm, self, stack)
            }
            Call::Variadic(_) | Call::Builtin(_) => self.admit(cx).map(|()| stack.nil()),
        };
        outcome.map_err(|error| self.refuse(error))
    }

    #[inline(always)]
    fn admit(&self, cx: Cx) -> Checked<()> {
        cx.vm.meter.charge(CALL_COST);
        match (self.access, cx.host.is_racing()) {
            (Access::Read, true) => Ok(()),
            (Access::Write, true) if cx.carries_little() => Ok(()),
            _ => self.admit_thoroughly(cx.host, cx.vm),
        }
    }

    #[inline(never)]
    fn admit_thoroughly(&self, host: &Host, vm: &Vm) -> Checked<()> {
        host.allow(self.access)?;
        if self.access == Access::Write { Cx::new(host, vm).check_carried() } else { Ok(()) }
    }

    #[cold]
    fn refuse(&self, error: CallError) -> CallError {
        error.within(&self.path)
    }

    /// The same as `run`, for one of mlua's callbacks. If it has been run already and has failed, this gives that error.
    pub(super) fn invoke(&self, cx: Cx, args: &[Value]) -> Checked<Value> {
        if let Some(error) = cx.vm.refusal.take() {
            return Err(error);
        } else if args.iter().skip(self.params.len()).any(|extra| !extra.is_nil()) {
            let names: Vec<&str> = self.params.iter().map(|(name, _)| *name).filter(|name| *name != "self").collect();
            let error = format!("too many arguments; it takes ({})", names.join(", ")).into();
            return Err(self.refuse(self.admit(cx).err().unwrap_or(error)));
        }
        Stack::protected(cx.lua(), args.iter().cloned().collect::<MultiValue>(), &mut |stack| self.run(cx, stack))
    }
}
