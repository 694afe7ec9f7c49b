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
    let own = &outline.sites[site];
    let start = own.tokens.start;
    let last_return = tokens.level(start).find(|&index| tokens.kind(index) == Kind::TkReturn);
    let result =
        last_return.map(|index| if tokens.bytes(index + 1) == b"setmetatable" { index + 3 } else { index + 1 });
    let is_table = |&index: &usize| match tokens.kind(index) {
        Kind::TkName => matches!(tokens.kind(index + 1), Kind::TkEnd | Kind::TkComma | Kind::TkSemicolon),
        kind => kind == Kind::TkLeftBrace,
    };
    let object = result.filter(is_table).map_or(&b"self"[..], |index| tokens.bytes(index));
    // `World:create` may well make something other than a world.
    if object != b"self" && own.word() != "new" && !outline.mentions(site, own.owner().as_bytes()) {
        return Vec::new();
    }
    let is_object = |index: usize| {
        tokens.kind(index) == Kind::TkName
            && tokens.bytes(index) == object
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
    let word = |index: usize| String::from_utf8_lossy(tokens.bytes(index));
    let is_steady = |name: usize, value: &Range<usize>| {
        let is_variable = tokens.kind(value.end - 1) == Kind::TkName && outline.adds_to(&word(value.end - 1));
        let may_be_skipped =
            (start..name).any(|index| tokens.kind(index) == Kind::TkReturn && Some(index) != last_return);
        !is_variable && !may_be_skipped && outline.times_set(site, &word(name)) == 1
    };
    let assignment = |name: usize| Assignment {
        name: word(name),
        offset: tokens.range(name).start,
        constant: constant_at(tokens, name + 2, start)
            .filter(|value| is_steady(name, value))
            .map(|value| &tokens.text[tokens.range(value.start).start..tokens.range(value.end - 1).end]),
    };
    names.into_iter().map(assignment).collect()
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
