//! Writes the LuaLS definitions and the reference from the API's declarations.

mod luals;
mod markdown;

pub use luals::definitions;
pub use markdown::{lookup, reference};

use crate::api;
use crate::bind::{Member, RecordDecl, Ty};

/// The records and choices that some types mention, each once, in the order that they are met.
#[derive(Default)]
struct Mentioned {
    records: Vec<RecordDecl>,
    choices: Vec<(&'static str, Vec<&'static str>)>,
}

impl Mentioned {
    fn by<'a>(members: impl IntoIterator<Item = &'a Member>) -> Self {
        let mut found = Self::default();
        for member in members {
            member.params.iter().map(|(_, ty)| ty).chain([&member.result]).for_each(|ty| found.visit(ty));
        }
        found
    }

    fn anywhere() -> Self {
        Self::by(api::topics().iter().flat_map(|topic| &topic.members))
    }

    fn visit(&mut self, ty: &Ty) {
        match ty {
            Ty::Choice(name, values) if self.choices.iter().all(|(known, _)| known != name) => {
                self.choices.push((name, values.clone()));
            }
            Ty::Record(declare) if self.records.iter().all(|known| known.name != declare().name) => {
                self.records.push(declare());
                declare().keys.iter().for_each(|key| self.visit(&key.ty));
            }
            _ => ty.parts().into_iter().for_each(|part| self.visit(part)),
        }
    }
}

/// A member's parameters as a script writes them, without a method's `self`.
fn written_params(member: &Member) -> impl Iterator<Item = &(&'static str, Ty)> {
    member.params.iter().filter(|(name, _)| *name != "self")
}
