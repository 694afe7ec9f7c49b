//! Finds the fields that an edit has renamed, and those that a constructor sets.

use std::ops::Range;
use std::time::{Duration, Instant};

use emmylua_parser::LuaTokenKind as Kind;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp};

use super::literal::continues;
use super::rewrite::starts_arguments;
use super::{Outline, Tokens, hash_of};

/// A file that was rewritten from end to end is not compared for longer than this.
const PATIENCE: Duration = Duration::from_millis(20);

/// A field that a constructor always sets.
pub struct Assignment<'a> {
    pub name: &'a [u8],
    pub offset: usize,
    /// The text of the value, if that is the same for each object.
    pub constant: Option<&'a [u8]>,
}

/// The old and the new token of each field that is set and used, and has another name wherever it stood.
pub fn renamed_fields(old: &Outline, new: &Outline) -> Vec<(usize, usize)> {
    let (old, new, [dot, assign]) = (&old.words, &new.words, [&b"."[..], b"="].map(hash_of));
    let mut replaced: FxHashMap<(u64, u64), Vec<(usize, usize)>> = FxHashMap::default();
    for step in similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE)) {
        if let DiffOp::Replace { old_index, old_len: 1, new_index, new_len: 1 } = step {
            replaced.entry((old[old_index], new[new_index])).or_default().push((old_index, new_index));
        }
    }
    let is_renamed = |((old_word, new_word), places): &((u64, u64), Vec<(usize, usize)>)| {
        places.len() > 1
            && places.iter().any(|place| place.0 > 0 && old[place.0 - 1] == dot)
            && places.iter().any(|place| old.get(place.0 + 1) == Some(&assign))
            && !old.contains(new_word)
            && !new.windows(2).any(|pair| pair == [dot, *old_word])
    };
    replaced.into_iter().filter(is_renamed).map(|(_, places)| places[0]).collect()
}

/// What a constructor sets in `self` or in the table that it returns, in that table's braces too.
pub fn own_fields<'a>(tokens: &Tokens<'a>, outline: &Outline, site: usize) -> Vec<Assignment<'a>> {
    let start = outline.sites[site].tokens.start;
    let returned = tokens
        .level(start)
        .find(|&index| tokens.kind(index) == Kind::TkReturn)
        .map(|index| tokens.bytes(if tokens.bytes(index + 1) == b"setmetatable" { index + 3 } else { index + 1 }));
    let is_object = |index: usize| {
        tokens.kind(index) == Kind::TkName
            && (tokens.bytes(index) == b"self" || Some(tokens.bytes(index)) == returned)
            && !matches!(tokens.kind_before(index), Kind::TkComma | Kind::TkDot)
    };
    let mut names = Vec::new();
    for index in tokens.level(start) {
        let value = match tokens.kind(index + 1) {
            Kind::TkDot if is_object(index) => {
                names.push(index + 2);
                continue;
            }
            Kind::TkAssign if is_object(index) => index + 2,
            _ if tokens.kind(index) == Kind::TkReturn => index + 1,
            _ => continue,
        };
        let braces = if tokens.bytes(value) == b"setmetatable" { value + 2 } else { value };
        names.extend(tokens.level(braces + 1).filter(|_| tokens.kind(braces) == Kind::TkLeftBrace));
    }
    names.retain(|&name| tokens.kind(name) == Kind::TkName && tokens.kind(name + 1) == Kind::TkAssign);
    let assignment = |name: usize| Assignment {
        name: tokens.bytes(name),
        offset: tokens.range(name).start,
        constant: constant_at(tokens, name + 2, start).map(|range| &tokens.text[range]),
    };
    names.into_iter().map(assignment).collect()
}

/// A whole expression that is a literal, a table of them, or a name from outside the function that begins at `start`.
fn constant_at(tokens: &Tokens<'_>, first: usize, start: usize) -> Option<Range<usize>> {
    let operand = first + usize::from(tokens.kind(first) == Kind::TkMinus);
    let mut last = tokens.partner(operand);
    let is_constant = if tokens.kind(operand) == Kind::TkName {
        while tokens.kind(last + 1) == Kind::TkDot {
            last += 2;
        }
        let is_own = (start..first).any(|index| tokens.bytes(index) == tokens.bytes(operand))
            || tokens.bytes(operand) == b"self";
        !is_own
            && !starts_arguments(tokens.kind(last + 1))
            && !matches!(tokens.kind(last + 1), Kind::TkColon | Kind::TkLeftBracket)
    } else {
        last >= operand
            && (operand..=last).all(|index| match tokens.kind(index) {
                Kind::TkInt | Kind::TkFloat | Kind::TkString | Kind::TkTrue | Kind::TkFalse | Kind::TkMinus => true,
                Kind::TkLeftBrace | Kind::TkRightBrace | Kind::TkComma | Kind::TkAssign => true,
                kind => kind == Kind::TkName && tokens.kind(index + 1) == Kind::TkAssign,
            })
    };
    (is_constant && !continues(tokens, last + 1)).then(|| tokens.range(first).start..tokens.range(last).end)
}
