//! Reads a script with a real parser, and rewrites its loops, `#` and `^` to go through the host.

use std::collections::BTreeSet;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{Ast, BinOp, CompoundAssignment, CompoundOp, Expression, Field, GenericFor, Index, Prefix, UnOp};
use full_moon::node::Node;
use full_moon::tokenizer::{Lexer, LexerResult, Token, TokenKind, TokenReference};
use full_moon::visitors::Visitor;

use super::assignments::{self, ASSIGNING};

const ITERATE: &str = "__iterate";
pub(super) const LENGTH: &str = "__length";
pub(super) const POWER: &str = "__power";
const EXPONENT: &str = "__exponent";
/// The globals that a rewritten script calls.
pub(super) const ADDED_GLOBALS: [&str; 5] = [ITERATE, LENGTH, POWER, EXPONENT, ASSIGNING];

/// The parser recurses, and Luau allows nesting a thousand deep.
const PARSER_STACK: usize = 64 << 20;
/// The parser needs up to 600 bytes for a token, and four times that for a name. A script of the largest size is within this
/// limit if it is data or ordinary code.
const MAX_TOKENS: usize = 1_100_000;
const NAME_WEIGHT: usize = 4;

/// Why a script that Luau accepts cannot be used.
pub(super) struct Unreadable {
    pub(super) line: usize,
    pub(super) message: String,
}

/// The kind and the line of each token of a script that Luau has accepted.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, usize)> {
    let mut lexer = Lexer::new(text, LuaVersion::luau());
    std::iter::from_fn(move || match lexer.consume()? {
        LexerResult::Ok(token) | LexerResult::Recovered(token, _) => {
            Some((token.token_kind(), token.token().start_position().line()))
        }
        LexerResult::Fatal(_) => None,
    })
}

fn check_size(text: &str) -> Result<(), Unreadable> {
    let mut count = 0;
    let is_over = |(kind, _): &(TokenKind, usize)| {
        count += if *kind == TokenKind::Identifier { NAME_WEIGHT } else { 1 };
        count > MAX_TOKENS
    };
    let Some((_, line)) = (text.len() > MAX_TOKENS / NAME_WEIGHT).then(|| tokens(text).find(is_over)).flatten() else {
        return Ok(());
    };
    let message = format!(
        "the script is over the limit of {MAX_TOKENS} tokens, with a name as {NAME_WEIGHT}; split it into several files"
    );
    Err(Unreadable { line, message })
}

/// Parses a script that Luau has accepted, and hands its tree to `read`.
pub(super) fn with_tree<T: Send>(
    text: &str,
    version: LuaVersion,
    read: impl FnOnce(&Ast) -> T + Send,
) -> Result<T, Unreadable> {
    check_size(text)?;
    // Luau takes these for spaces, and the parser does not.
    let text = text.replace(['\x0b', '\x0c'], " ");
    let parse = || match full_moon::parse_fallible(&text, version).into_result() {
        Ok(tree) => Ok(read(&tree)),
        Err(errors) => Err(errors.first().map(|error| (error.range().0.line(), error.error_message().into_owned()))),
    };
    let outcome = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, parse).ok()?.join().ok()
    });
    outcome.unwrap_or(Err(None)).map_err(|error| {
        let (line, cause) = error.unwrap_or((1, "the parser failed".into()));
        Unreadable { line, message: format!("this syntax is not supported ({cause}); write it another way") }
    })
}

/// The script with what Luau would do differently in each process, or on each platform, handed to the host. Every line stays
/// where it is.
pub(super) fn rewrite(text: &str) -> Result<String, Unreadable> {
    // Large files are mostly tables of data, which need no parsing.
    let may_loop = || text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == "in");
    let may_draw = assignments::may_draw(text);
    if !text.contains(['#', '^']) && !may_draw && !may_loop() {
        return Ok(text.to_owned());
    }
    let mut found = with_tree(text, LuaVersion::luau(), |tree| {
        let mut found = Rewriter::default();
        found.visit_ast(tree);
        let notices = if may_draw { assignments::notices(text, tree) } else { Vec::new() };
        found.edits.extend(notices.into_iter().map(|(at, call)| (at..at, call)));
        found
    })?;
    if let Some((line, name)) = found.reserved {
        return Err(Unreadable { line, message: format!("the name `{name}` is reserved") });
    } else if found.ipairs_mentions > found.ipairs_loops.len() {
        // It may be a local of the script's own, which could return anything.
        std::mem::take(&mut found.ipairs_loops).into_iter().for_each(|subject| found.wrap(subject, ITERATE));
    }
    // Of two edits at one place, a closing bracket comes first, and otherwise the outer one, which was found first.
    found.edits.sort_by_key(|(range, with)| (range.start, with != ")"));
    let (mut out, mut copied) = (String::with_capacity(text.len() + 12 * found.edits.len()), 0);
    for (range, with) in found.edits {
        out.extend([&text[copied..range.start], &with]);
        copied = range.end;
    }
    Ok(out + &text[copied..])
}

#[derive(Default)]
struct Rewriter {
    /// Bytes of the script, and what takes their place.
    edits: Vec<(Range<usize>, String)>,
    /// The subjects of loops over `ipairs(...)`. Those are in order already, and Luau has a fast path for them.
    ipairs_loops: Vec<Range<usize>>,
    ipairs_mentions: usize,
    /// Where the names of fields start, which may be anything.
    fields: BTreeSet<usize>,
    /// A use of one of `ADDED_GLOBALS`, and its line.
    reserved: Option<(usize, String)>,
}

impl Rewriter {
    fn wrap(&mut self, bytes: Range<usize>, function: &str) {
        self.edits.extend([(bytes.start..bytes.start, format!(" {function}(")), (bytes.end..bytes.end, ")".into())]);
    }
}

/// The bytes from a node's first token to its last.
pub(super) fn span(node: &impl Node) -> Range<usize> {
    let bytes = |token: &TokenReference| (token.token().start_position().bytes(), token.token().end_position().bytes());
    let (start, end) = node.tokens().map(bytes).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    start..end
}

impl Visitor for Rewriter {
    fn visit_generic_for(&mut self, node: &GenericFor) {
        let (subject, mut values) = (span(node.expressions()), node.expressions().iter());
        match (values.next(), values.next()) {
            (Some(Expression::FunctionCall(call)), None)
                if matches!(call.prefix(), Prefix::Name(name) if name.token().to_string() == "ipairs")
                    && call.suffixes().count() == 1 =>
            {
                self.ipairs_loops.push(subject);
            }
            _ => self.wrap(subject, ITERATE),
        }
    }

    fn visit_expression(&mut self, node: &Expression) {
        let (function, operator, with) = match node {
            Expression::UnaryOperator { unop: UnOp::Hash(operator), .. } => (LENGTH, operator, ""),
            Expression::BinaryOperator { binop: BinOp::Caret(operator), .. } => (POWER, operator, ","),
            _ => return,
        };
        self.wrap(span(node), function);
        self.edits.push((span(operator), with.into()));
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        if matches!(node.compound_operator(), CompoundOp::CaretEqual(_)) {
            self.wrap(span(node.rhs()), EXPONENT);
        }
    }

    fn visit_index(&mut self, node: &Index) {
        self.fields.extend(if let Index::Dot { name, .. } = node { Some(span(name).start) } else { None });
    }

    fn visit_field(&mut self, node: &Field) {
        self.fields.extend(if let Field::NameKey { key, .. } = node { Some(span(key).start) } else { None });
    }

    fn visit_identifier(&mut self, token: &Token) {
        match token.to_string() {
            name if name == "ipairs" => self.ipairs_mentions += 1,
            name if ADDED_GLOBALS.contains(&&*name) && !self.fields.contains(&token.start_position().bytes()) => {
                self.reserved = Some((token.start_position().line(), name))
            }
            _ => {}
        }
    }
}
