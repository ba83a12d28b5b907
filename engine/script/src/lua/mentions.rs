//! Finds things in a script without running it, for `check` and the test runner.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{
    Ast, Call, FunctionBody, FunctionCall, FunctionName, GenericFor, LocalAssignment, LocalFunction, Parameter, Prefix,
    Suffix, Var,
};
use full_moon::tokenizer::{Token, TokenKind, TokenReference};
use full_moon::visitors::Visitor;

use super::syntax::{span, tokens, with_tree};

/// Something in a script that `check` looks at, by its bytes.
pub(crate) enum Mention {
    /// A variable, local or global.
    Name(Range<usize>),
    /// What is between the quotes of a string.
    Text(Range<usize>),
}

impl Visitor for Mentions {
    fn visit_var(&mut self, node: &Var) {
        self.0.extend(if let Var::Name(name) = node { Some(Mention::Name(span(name))) } else { None });
    }

    fn visit_prefix(&mut self, node: &Prefix) {
        self.0.extend(if let Prefix::Name(name) = node { Some(Mention::Name(span(name))) } else { None });
    }

    fn visit_string_literal(&mut self, token: &Token) {
        let bytes = token.start_position().bytes() + 1..token.end_position().bytes() - 1;
        self.0.extend((!token.to_string().starts_with('[')).then_some(Mention::Text(bytes)));
    }
}

struct Mentions(Vec<Mention>);

/// The variables and quoted strings of a script that compiles, in order.
pub(crate) fn mentions(text: &str) -> Vec<Mention> {
    let read = |tree: &Ast| {
        let mut found = Mentions(Vec::new());
        found.visit_ast(tree);
        found.0
    };
    with_tree(text, LuaVersion::luau(), read).unwrap_or_default()
}

/// Whether a function that begins on this line uses a variable of that name.
pub(crate) fn function_uses(text: &str, line: usize, name: &str) -> bool {
    struct Bodies(usize, Vec<Range<usize>>);
    impl Visitor for Bodies {
        fn visit_function_body(&mut self, node: &FunctionBody) {
            let opening = node.parameters_parentheses().tokens().0;
            let is_there = opening.token().start_position().line() == self.0;
            self.1.extend(is_there.then(|| span(opening).start..span(node.end_token()).end));
        }
    }
    let read = |tree: &Ast| {
        let (mut bodies, mut found) = (Bodies(line, Vec::new()), Mentions(Vec::new()));
        bodies.visit_ast(tree);
        found.visit_ast(tree);
        let is_it = |at: &Range<usize>| &text[at.clone()] == name && bodies.1.iter().any(|it| it.contains(&at.start));
        found.0.iter().any(|mention| matches!(mention, Mention::Name(at) if is_it(at)))
    };
    text.contains(name) && with_tree(text, LuaVersion::luau(), read).unwrap_or_default()
}

/// Whether a script is Lua 5.1, without the syntax that Luau adds, so that tools for plain Lua can read it.
pub fn is_plain_lua(text: &str) -> bool {
    // The parser for Lua 5.1 panics at a backtick.
    let interpolates = || tokens(text).any(|(kind, _)| kind == TokenKind::InterpolatedString);
    compiles(text) && !interpolates() && with_tree(text, LuaVersion::lua51(), |_| ()).is_ok()
}

/// Where a script first calls a global by this name. `None` if it never does, does not compile, or has a variable of its own
/// with that name.
pub(crate) fn first_call(text: &str, name: &str) -> Option<usize> {
    struct Calls<'a> {
        name: &'a str,
        first: Option<usize>,
        is_own: bool,
    }
    impl Calls<'_> {
        fn is_it(&self, token: &TokenReference) -> bool {
            token.token().to_string() == self.name
        }
    }
    impl Visitor for Calls<'_> {
        fn visit_function_call(&mut self, node: &FunctionCall) {
            if matches!(node.prefix(), Prefix::Name(name) if self.is_it(name))
                && matches!(node.suffixes().next(), Some(Suffix::Call(Call::AnonymousCall(_))))
            {
                self.first = self.first.or(Some(span(node.prefix()).start));
            }
        }

        fn visit_local_assignment(&mut self, node: &LocalAssignment) {
            self.is_own |= node.names().iter().any(|name| self.is_it(name));
        }

        fn visit_local_function(&mut self, node: &LocalFunction) {
            self.is_own |= self.is_it(node.name());
        }

        fn visit_function_name(&mut self, node: &FunctionName) {
            self.is_own |= node.to_string().trim() == self.name;
        }

        fn visit_parameter(&mut self, node: &Parameter) {
            self.is_own |= matches!(node, Parameter::Name(name) if self.is_it(name));
        }

        fn visit_generic_for(&mut self, node: &GenericFor) {
            self.is_own |= node.names().iter().any(|name| self.is_it(name));
        }
    }
    let read = |tree: &Ast| {
        let mut calls = Calls { name, first: None, is_own: false };
        calls.visit_ast(tree);
        calls.first.filter(|_| !calls.is_own)
    };
    compiles(text).then(|| with_tree(text, LuaVersion::luau(), read).ok()?)?
}

/// Luau's own parser must come first, since it refuses nesting that is too deep for the other.
fn compiles(text: &str) -> bool {
    mlua::chunk::Compiler::new().compile(text).is_ok()
}
