//! Finds the fields that a constructor sets.

use std::borrow::Cow;
use std::ops::Range;

use emmylua_parser::LuaTokenKind as Kind;

use super::literal::continues;
use super::rewrite::starts_arguments;
use super::{Outline, Tokens};

/// A field that a constructor always sets.
pub struct Assignment<'a> {
    pub name: Cow<'a, str>,
    pub offset: usize,
    /// The text of the value, if that is the same for each object.
    pub constant: Option<&'a [u8]>,
}

/// What a constructor sets in the table that it returns, in that table's braces too, or else in `self`.
pub fn own_fields<'a>(tokens: &Tokens<'a>, outline: &Outline, site: usize) -> Vec<Assignment<'a>> {
    let (own, start) = (&outline.sites[site], outline.sites[site].tokens.start);
    let object = returned_table(tokens, start).map_or(&b"self"[..], |index| tokens.bytes(index));
    // `World:create` may well make something other than a world.
    if object != b"self" && own.word() != "new" && !outline.mentions(site, own.owner().as_bytes()) {
        return Vec::new();
    }
    let word = |index: usize| String::from_utf8_lossy(tokens.bytes(index));
    let is_early_return = |&index: &usize| {
        tokens.kind(index) == Kind::TkReturn && tokens.enclosing(index).is_some_and(|block| block > start)
    };
    let early_return = own.tokens.clone().find(is_early_return);
    let is_steady = |name: usize, value: &Range<usize>| {
        let is_variable = tokens.kind(value.end - 1) == Kind::TkName && outline.adds_to(&word(value.end - 1));
        let is_set_again = outline.times_set(site, &word(name)) > usize::from(tokens.kind(name + 1) == Kind::TkAssign);
        !is_variable && !is_set_again && early_return.is_none_or(|exit| name < exit)
    };
    let assignment = |(name, value): Target| Assignment {
        name: word(name),
        offset: tokens.range(name).start,
        constant: value
            .and_then(|value| constant_at(tokens, value, start))
            .filter(|value| is_steady(name, value))
            .map(|value| &tokens.text[tokens.range(value.start).start..tokens.range(value.end - 1).end]),
    };
    tokens.level(start).flat_map(|index| targets_at(tokens, index, object)).map(assignment).collect()
}

/// The token of a field's name, and the first of its value if that is plain to see.
type Target = (usize, Option<usize>);

fn past_setmetatable(tokens: &Tokens<'_>, index: usize) -> usize {
    if tokens.bytes(index) == b"setmetatable" { index + 2 } else { index }
}

/// The name or the opening brace of the table that the function at `start` returns in the end.
fn returned_table(tokens: &Tokens<'_>, start: usize) -> Option<usize> {
    let result =
        past_setmetatable(tokens, tokens.level(start).find(|&index| tokens.kind(index) == Kind::TkReturn)? + 1);
    let is_table = match tokens.kind(result) {
        Kind::TkName => matches!(tokens.kind(result + 1), Kind::TkEnd | Kind::TkComma | Kind::TkSemicolon),
        kind => kind == Kind::TkLeftBrace,
    };
    is_table.then_some(result)
}

/// The fields of `object` that a statement which begins at `first` sets.
fn targets_at(tokens: &Tokens<'_>, first: usize, object: &[u8]) -> Vec<Target> {
    let is_object = |index: usize| tokens.kind(index) == Kind::TkName && tokens.bytes(index) == object;
    if tokens.kind(first) == Kind::TkReturn {
        return targets_in_braces(tokens, first + 1);
    } else if !is_object(first) || matches!(tokens.kind_before(first), Kind::TkComma | Kind::TkDot) {
        return Vec::new();
    } else if tokens.kind(first + 1) == Kind::TkAssign {
        return targets_in_braces(tokens, first + 2);
    }
    // As in `self.x, self.y = x, 0`.
    let next = |&name: &usize| (tokens.kind(name + 1) == Kind::TkComma && is_object(name + 2)).then_some(name + 4);
    let names: Vec<usize> = std::iter::successors(Some(first + 2), next).collect();
    let assign = names[names.len() - 1] + 1;
    if tokens.kind(assign) != Kind::TkAssign || names.iter().any(|&name| tokens.kind_before(name) != Kind::TkDot) {
        return Vec::new();
    }
    let mut values = std::iter::successors(Some(assign + 1), |&value| {
        let last = tokens.partner(value + usize::from(tokens.kind(value) == Kind::TkMinus));
        (tokens.kind(last + 1) == Kind::TkComma).then_some(last + 2)
    });
    names.into_iter().map(|name| (name, values.next())).collect()
}

fn targets_in_braces(tokens: &Tokens<'_>, value: usize) -> Vec<Target> {
    let brace = past_setmetatable(tokens, value);
    let inside = tokens.level(brace + 1).take_while(|_| tokens.kind(brace) == Kind::TkLeftBrace);
    let names = inside.filter(|&name| tokens.kind(name) == Kind::TkName && tokens.kind(name + 1) == Kind::TkAssign);
    names.map(|name| (name, Some(name + 2))).collect()
}

/// The tokens of an expression, if it is a literal, a table of them, or a name from outside the function at `start`.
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
    (is_constant && !continues(tokens, last + 1)).then_some(first..last + 1)
}
