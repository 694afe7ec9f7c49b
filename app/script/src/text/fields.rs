//! Finds the fields that an edit has renamed, and those that a constructor sets.

use std::ops::Range;
use std::time::{Duration, Instant};

use emmylua_parser::LuaTokenKind as Kind;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp};

use super::literal::continues;
use super::{Outline, Tokens, hash_of};

/// A file that was rewritten from end to end is not compared for longer than this.
const PATIENCE: Duration = Duration::from_millis(20);

/// `self.name = …`, outside any block of its function.
pub struct Assignment<'a> {
    pub name: &'a [u8],
    pub offset: usize,
    /// The text of the value, if that needs nothing else.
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

pub fn own_fields<'a>(tokens: &Tokens<'a>, outline: &Outline, site: usize) -> Vec<Assignment<'a>> {
    let assigns = |&index: &usize| {
        tokens.bytes(index) == b"self"
            && !matches!(tokens.kind_before(index), Kind::TkComma | Kind::TkDot)
            && [1, 2, 3].map(|ahead| tokens.kind(index + ahead)) == [Kind::TkDot, Kind::TkName, Kind::TkAssign]
    };
    let assignment = |index: usize| Assignment {
        name: tokens.bytes(index + 2),
        offset: tokens.range(index).start,
        constant: constant_at(tokens, index + 4).map(|range| &tokens.text[range]),
    };
    tokens.level(outline.sites[site].tokens.start).filter(assigns).map(assignment).collect()
}

/// A literal, or a table of them, that is a whole expression.
fn constant_at(tokens: &Tokens<'_>, first: usize) -> Option<Range<usize>> {
    let last = tokens.partner(first + usize::from(tokens.kind(first) == Kind::TkMinus));
    let is_plain = |index: usize| match tokens.kind(index) {
        Kind::TkInt | Kind::TkFloat | Kind::TkString | Kind::TkTrue | Kind::TkFalse | Kind::TkMinus => true,
        Kind::TkLeftBrace | Kind::TkRightBrace | Kind::TkComma | Kind::TkAssign => true,
        kind => kind == Kind::TkName && index < last && tokens.kind(index + 1) == Kind::TkAssign,
    };
    let is_constant = last >= first && (first..=last).all(is_plain) && !continues(tokens, last + 1);
    is_constant.then(|| tokens.range(first).start..tokens.range(last).end)
}
