//! Finds where a function assigns to something outside itself.
//!
//! A hook may set `flash = 1` for `on.draw` to fade. The race never sees the fading, so to it the next `flash = 1` changes
//! nothing, and drawing.lua has to be told.

use std::collections::BTreeSet;

use full_moon::ast::{
    Assignment, Ast, Expression, FunctionBody, GenericFor, Index, LocalAssignment, NumericFor, Parameter, Prefix,
    Suffix, Var,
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
pub(super) fn notices(text: &str, tree: &Ast) -> Vec<(usize, String)> {
    let mut finder = Finder { script: pitlane_mods::digest(text), ..Finder::default() };
    finder.visit_ast(tree);
    finder.notices
}

#[derive(Default)]
struct Finder {
    /// A name for the script.
    script: String,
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

    /// The arguments of the call for a target such as `flash`, `ui.flash` or `flash[bike.id]`.
    fn arguments(&self, target: &Var) -> Option<String> {
        let (root, keys) = path(target)?;
        let is_state = root == "state" || keys.iter().rev().skip(1).any(|key| key == "\"state\"");
        let arguments = match keys.split_last() {
            // Locals of one name are told apart by their script.
            None => format!("function() return {root} end, \"{root} {}\"", self.script),
            Some((last, keys)) => format!("{}, {last}", spell(&root, keys)),
        };
        (!is_state && !self.functions.last()?.contains(&root)).then_some(arguments)
    }
}

fn word(token: &TokenReference) -> String {
    token.token().to_string()
}

fn spell(root: &str, keys: &[String]) -> String {
    keys.iter().fold(root.to_owned(), |text, key| format!("{text}[{key}]"))
}

/// The name that a target starts with, and the source of each key after it. `None` unless reading it twice is harmless.
fn path(target: &Var) -> Option<(String, Vec<String>)> {
    let key = |suffix: &Suffix| match suffix {
        Suffix::Index(Index::Dot { name, .. }) => Some(format!("\"{}\"", word(name))),
        Suffix::Index(Index::Brackets { expression, .. }) => match &**expression {
            Expression::Number(number) => Some(word(number)),
            Expression::Var(inner) => path(inner).map(|(root, keys)| spell(&root, &keys)),
            _ => None,
        },
        _ => None,
    };
    match target {
        Var::Name(name) => Some((word(name), Vec::new())),
        Var::Expression(chain) => match chain.prefix() {
            Prefix::Name(root) => Some((word(root), chain.suffixes().map(key).collect::<Option<_>>()?)),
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
