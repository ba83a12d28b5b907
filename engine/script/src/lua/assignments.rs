//! Finds where a function assigns to something outside itself.
//!
//! A hook may set `flash = 1` for `on.draw` to fade. The race never sees the fading, so to it the next `flash = 1` changes
//! nothing, and drawing.lua has to be told.

use std::collections::BTreeSet;

use full_moon::ast::{
    Assignment, Ast, FunctionBody, GenericFor, Index, LocalAssignment, NumericFor, Parameter, Prefix, Suffix, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

pub(super) const ASSIGNING: &str = "__assigning";

/// Whether a script could have any part in drawing.
pub(super) fn may_draw(text: &str) -> bool {
    text.contains("draw") || text.contains("hud")
}

/// The calls to put into a script, each with the byte that it goes before.
pub(super) fn notices(tree: &Ast) -> Vec<(usize, String)> {
    let mut finder = Finder::default();
    finder.visit_ast(tree);
    finder.notices
}

#[derive(Default)]
struct Finder {
    /// The names that each function around this place has declared so far, innermost last.
    functions: Vec<BTreeSet<String>>,
    notices: Vec<(usize, String)>,
}

impl Finder {
    fn declare<'a>(&mut self, names: impl Iterator<Item = &'a TokenReference>) {
        if let Some(declared) = self.functions.last_mut() {
            declared.extend(names.map(word));
        }
    }

    /// The arguments of the call for a target such as `flash` or `ui.flash`.
    fn arguments(&self, target: &Var) -> Option<String> {
        let path = path(target)?;
        let (name, holder) = path.split_last()?;
        let is_outside = !self.functions.last()?.contains(&path[0]) && !path.iter().any(|part| part == "state");
        let holder = if holder.is_empty() { format!("function() return {name} end") } else { holder.join(".") };
        is_outside.then(|| format!("{holder}, \"{name}\""))
    }
}

fn word(token: &TokenReference) -> String {
    token.token().to_string()
}

/// The names of a target that is nothing but names and dots.
fn path(target: &Var) -> Option<Vec<String>> {
    let field =
        |suffix: &Suffix| if let Suffix::Index(Index::Dot { name, .. }) = suffix { Some(word(name)) } else { None };
    match target {
        Var::Name(name) => Some(vec![word(name)]),
        Var::Expression(chain) => match chain.prefix() {
            Prefix::Name(root) => std::iter::once(Some(word(root))).chain(chain.suffixes().map(field)).collect(),
            _ => None,
        },
        _ => None,
    }
}

impl Visitor for Finder {
    fn visit_function_body(&mut self, node: &FunctionBody) {
        self.functions.push(BTreeSet::new());
        self.declare(node.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(name) => Some(name),
            _ => None,
        }));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
    }

    fn visit_local_assignment(&mut self, node: &LocalAssignment) {
        self.declare(node.names().iter());
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.declare(node.names().iter());
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.declare(std::iter::once(node.index_variable()));
    }

    fn visit_assignment(&mut self, node: &Assignment) {
        let first = node.variables().iter().next().filter(|first| path(first).is_some());
        let Some(start) = first.and_then(Node::start_position) else { return };
        let calls = node.variables().iter().filter_map(|target| self.arguments(target));
        let calls: String = calls.map(|arguments| format!(" {ASSIGNING}({arguments}) ")).collect();
        self.notices.extend((!calls.is_empty()).then_some((start.bytes(), calls)));
    }
}
