//! What one file says, in a form that the index can link to other files without the syntax tree.
//!
//! Each expression becomes a [`Term`], which says where its value comes from. Terms ignore the order of events: a
//! variable stands for the first real value that it is given.

mod bindings;
mod calls;
mod expressions;
mod spelling;
mod statements;
mod walker;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::EdgeKind;
use crate::syntax::Span;
pub use bindings::is_shouted;
pub use spelling::{Spelling, Start, unescape};
pub use walker::{Draft, DraftKind, Walked, walk};

pub type TermId = u32;
pub type NameId = u32;

pub const UNKNOWN: TermId = 0;
pub const NIL: TermId = 1;
/// A number or a boolean.
pub const PLAIN: TermId = 2;
/// The table that holds this file's globals.
pub const ENV: TermId = 3;

/// How many variables are followed in search of a value, as they may form a ring.
const ALIAS_STEPS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Term {
    Unknown,
    Nil,
    Plain,
    Env,
    /// A string literal, without its quotes.
    Text(Span),
    Concat(TermId, TermId),
    /// The file's `...`, or something cut from it.
    OwnName(Start),
    /// Any item of a list.
    ItemOf(TermId),
    Local(u32),
    Field(TermId, NameId),
    /// A table or class made here. It is literal if its constructor names every key.
    Table {
        is_literal: bool,
    },
    Function(u32),
    /// A function and the position of one of its parameters.
    Parameter(u32, u32),
    /// The result of one call of this term.
    Call(TermId),
    Load(u32),
    Mount(u32),
}

/// When a line of code runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Load,
    /// In the function that the file returns, which runs at load if the file is mounted.
    Factory,
    /// In `love.load` or `setup`.
    Setup,
    Play,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Call,
    Write,
}

/// A mention of a variable or a field.
#[derive(Debug, Clone, Copy)]
pub struct Reference {
    pub span: Span,
    pub term: TermId,
    /// The word in whose body it stands.
    pub within: Option<u32>,
    pub access: Access,
    pub when: When,
}

/// An assignment to a global or a field.
#[derive(Debug, Clone, Copy)]
pub struct Definition {
    pub owner: TermId,
    pub name: NameId,
    pub value: TermId,
    pub span: Span,
    pub word: Option<u32>,
    pub when: When,
}

#[derive(Debug, Clone, Copy)]
pub struct Local {
    pub name: NameId,
    pub span: Span,
    pub scope_end: u32,
    pub term: TermId,
    pub value: TermId,
    pub word: Option<u32>,
}

/// A value in a `return`: a name from the source, else a word for its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Returned {
    Named(Span),
    Described(&'static str),
    Nil,
}

#[derive(Debug, Clone, Default)]
pub struct Return {
    pub values: Vec<Returned>,
    /// Whether the last value is a call or `...`, and so any number of values.
    pub is_open: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Function {
    pub term: TermId,
    /// From `(` to `)`.
    pub header: Span,
    /// Locals, without the `self` that a colon implies.
    pub parameters: Vec<u32>,
    pub is_vararg: bool,
    /// Running off its end counts as an empty return.
    pub returns: Vec<Return>,
    pub result: TermId,
}

#[derive(Debug, Clone)]
pub struct Load {
    pub kind: EdgeKind,
    pub call: Span,
    pub argument: Span,
    pub name: TermId,
    /// Several, in a loop over a literal list.
    pub spellings: Vec<Spelling>,
    pub when: When,
    pub is_protected: bool,
    /// Whether it stands in a branch or a loop.
    pub is_conditional: bool,
}

#[derive(Debug, Clone)]
pub struct Mount {
    /// The position of its folder's name in `loads`.
    pub load: u32,
    pub grants: TermId,
}

/// `self.slot(a, b)` in a `config.lua`.
#[derive(Debug, Clone)]
pub struct HandWire {
    pub slot: NameId,
    pub span: Span,
    pub arguments: Vec<TermId>,
    /// Whether it surely runs, with just these arguments.
    pub is_certain: bool,
}

/// What the engine takes a string for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    Asset,
    Scene,
    Switch,
    SearchPath,
}

#[derive(Debug, Default)]
pub struct Facts {
    pub names: Vec<Arc<str>>,
    pub terms: Vec<Term>,
    pub locals: Vec<Local>,
    pub functions: Vec<Function>,
    /// In source order.
    pub references: Vec<Reference>,
    pub definitions: Vec<Definition>,
    /// A table, and another in which its missing members are sought.
    pub delegates: Vec<(TermId, TermId)>,
    pub loads: Vec<Load>,
    pub mounts: Vec<Mount>,
    pub hand_wires: Vec<HandWire>,
    pub mentions: Vec<(Mention, TermId)>,
    /// What the file returns.
    pub returned: Option<TermId>,
    factory: Option<u32>,
    /// Whether `module(…)` or `_ENV` gives the file globals of its own.
    pub has_own_env: bool,
    /// The first value that this file gives to each global and field.
    pub assigned: FxHashMap<TermId, TermId>,
    /// The word that names each function and class.
    pub word_of: FxHashMap<TermId, u32>,
}

impl Facts {
    pub fn term(&self, term: TermId) -> Term {
        self.terms[term as usize]
    }

    pub fn name(&self, name: NameId) -> &str {
        &self.names[name as usize]
    }

    /// Follows local variables to their value.
    pub fn unalias(&self, mut term: TermId) -> TermId {
        for _ in 0..ALIAS_STEPS {
            match self.term(term) {
                Term::Local(local) if self.locals[local as usize].value > NIL => {
                    term = self.locals[local as usize].value
                }
                _ => break,
            }
        }
        term
    }

    /// Follows variables, and this file's own assignments, to their value.
    pub fn value(&self, mut term: TermId) -> TermId {
        for _ in 0..ALIAS_STEPS {
            term = self.unalias(term);
            match self.assigned.get(&term) {
                Some(&value) => term = value,
                None => break,
            }
        }
        term
    }

    /// The name of the global that `term` is, through any local aliases.
    pub fn global(&self, term: TermId) -> Option<&str> {
        match self.term(self.unalias(term)) {
            Term::Field(ENV, name) => Some(self.name(name)),
            _ => None,
        }
    }

    /// The last name in a variable or a field.
    pub fn last_name(&self, term: TermId) -> Option<&str> {
        match self.term(term) {
            Term::Field(_, name) => Some(self.name(name)),
            Term::Local(local) => Some(self.name(self.locals[local as usize].name)),
            _ => None,
        }
    }

    /// The string literal that `term` holds.
    pub fn text(&self, term: TermId) -> Option<Span> {
        match self.term(self.value(term)) {
            Term::Text(span) => Some(span),
            _ => None,
        }
    }

    /// Every string literal.
    pub fn strings(&self) -> impl Iterator<Item = Span> {
        self.terms.iter().filter_map(|term| if let Term::Text(span) = term { Some(*span) } else { None })
    }

    /// What this file stores in the table that `term` holds.
    pub fn members(&self, term: TermId) -> impl Iterator<Item = &Definition> {
        let table = self.value(term);
        self.definitions.iter().filter(move |definition| table > PLAIN && self.value(definition.owner) == table)
    }

    pub fn member(&self, term: TermId, name: &str) -> Option<&Definition> {
        self.members(term).find(|definition| self.name(definition.name) == name)
    }

    /// The number of the function that the file returns, and the function.
    pub fn factory(&self) -> Option<(u32, &Function)> {
        self.factory.map(|number| (number, &self.functions[number as usize]))
    }

    pub fn parameters<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = (&'a str, &'a Local)> {
        function
            .parameters
            .iter()
            .map(|&local| &self.locals[local as usize])
            .map(|local| (self.name(local.name), local))
    }

    pub fn reference_at(&self, offset: usize) -> Option<&Reference> {
        let after = self.references.partition_point(|reference| reference.span.start as usize <= offset);
        self.references[..after].last().filter(|reference| reference.span.touches(offset))
    }
}
