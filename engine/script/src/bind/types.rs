//! The types of the API, as the generators see them.

use std::fmt;

#[derive(Clone)]
pub(crate) enum Ty {
    /// No value at all.
    Nothing,
    /// A type that LuaLS knows by this name.
    Named(&'static str),
    /// A number or an integer within bounds.
    Bounded(&'static str, i64, i64),
    Optional(Box<Ty>),
    List(Box<Ty>),
    /// That, or the path of a mod's file.
    OrFile(Box<Ty>),
    /// That, or a list of them.
    OrList(Box<Ty>),
    /// A table with strings for keys.
    Map(Box<Ty>),
    /// One of some strings, and a name for the choice.
    Choice(&'static str, Vec<&'static str>),
    /// Behind a function, because records may mention each other.
    Record(fn() -> RecordDecl),
    Function(Vec<(&'static str, Ty)>, Box<Ty>),
}

/// A table with a fixed set of keys.
pub(crate) struct RecordDecl {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) keys: Vec<Key>,
}

pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) ty: Ty,
    /// As Lua source.
    pub(crate) default: Option<&'static str>,
}

impl Ty {
    pub(crate) fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// The type of the value when there is one.
    pub(crate) fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// The types that this one is made of, short of a record's keys.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Optional(inner)
            | Self::List(inner)
            | Self::OrFile(inner)
            | Self::OrList(inner)
            | Self::Map(inner) => vec![inner],
            Self::Function(params, result) => params.iter().map(|(_, ty)| ty).chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }
}

/// LuaLS syntax.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nil"),
            Self::Named(name) | Self::Bounded(name, ..) | Self::Choice(name, _) => f.write_str(name),
            Self::Optional(inner) if matches!(**inner, Self::Function(..)) => write!(f, "({inner})?"),
            Self::Optional(inner) => write!(f, "{inner}?"),
            Self::OrFile(inner) => write!(f, "{inner}|string"),
            Self::OrList(inner) => write!(f, "{inner}|{inner}[]"),
            Self::List(inner) if inner.to_string().contains('|') => write!(f, "({inner})[]"),
            Self::List(inner) => write!(f, "{inner}[]"),
            Self::Map(inner) => write!(f, "table<string, {inner}>"),
            Self::Record(declare) => f.write_str(declare().name),
            Self::Function(params, result) => {
                let params: Vec<String> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
                write!(f, "fun({})", params.join(", "))?;
                if matches!(**result, Self::Nothing) { Ok(()) } else { write!(f, ": {result}") }
            }
        }
    }
}
