//! Finds the names that an edit has changed, and the fields that a constructor sets.

use std::collections::BTreeMap;
use std::ops::Range;

use emmylua_parser::LuaTokenKind as Kind;

use super::literal::continues;
use super::rewrite::starts_arguments;
use super::{Outline, Tokens, Usage, hash_of};

/// A save that drops or adds more names than this is no renaming.
const MOST_COMPARED: usize = 32;

/// A field that a constructor always sets.
pub struct Assignment<'a> {
    pub name: &'a [u8],
    pub offset: usize,
    /// The text of the value, if that is the same for each object.
    pub constant: Option<&'a [u8]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Field,
    Variable,
}

/// The old and the new token of each name that is set and used, and that the new text uses alike under another.
pub fn renamed(old: &Outline, new: &Outline, kind: NameKind) -> Vec<(usize, usize)> {
    let (old, new, [dot, assign]) = (&old.words, &new.words, [&b"."[..], b"="].map(hash_of));
    // Each name of this kind, with a place where it stands.
    let names = |words: &[u64]| -> BTreeMap<u64, usize> {
        let is_of_kind = |&index: &usize| match index > 0 && words[index - 1] == dot {
            true => kind == NameKind::Field,
            false => kind == NameKind::Variable && words.get(index + 1) == Some(&assign),
        };
        (0..words.len()).filter(is_of_kind).map(|index| (words[index], index)).collect()
    };
    let (old_names, new_names) = (names(old), names(new));
    let gone = old_names.iter().filter(|(word, _)| !new_names.contains_key(word)).take(MOST_COMPARED);
    let gone = gone.filter(|(word, _)| old.windows(2).any(|pair| pair == [**word, assign]));
    let mut gone: Vec<_> = gone.map(|(&word, &place)| (place, Usage::of_word(old, word))).collect();
    let added = new_names.iter().filter(|(word, _)| !gone.is_empty() && !old_names.contains_key(word));
    let added: Vec<_> = added.take(MOST_COMPARED).filter(|(word, _)| !old.contains(word)).collect();
    let pair = |(&word, &place): (&u64, &usize)| {
        let usage = Usage::of_word(new, word);
        let best = (0..gone.len()).max_by_key(|&index| gone[index].1.likeness(&usage))?;
        (gone[best].1.likeness(&usage) >= Usage::ALIKE).then(|| (gone.swap_remove(best).0, place))
    };
    added.into_iter().filter_map(pair).collect()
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
