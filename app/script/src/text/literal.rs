//! Finds the literal that defines a value, so that a live value can be written back to it.

use std::ops::Range;

use emmylua_parser::LuaTokenKind as Kind;

use super::Tokens;

/// The literals whose names end most like `path`, such as `["kinds", "bat", "speed"]`, the best first.
/// Each comes with how well it fits; list positions are numbers in the path.
pub fn literals_named(tokens: &Tokens<'_>, path: &[String]) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    for last in 0..tokens.len() {
        let kind = tokens.kind(last);
        let is_number = matches!(kind, Kind::TkInt | Kind::TkFloat);
        if !is_number
            && !matches!(kind, Kind::TkString | Kind::TkLongString | Kind::TkTrue | Kind::TkFalse | Kind::TkNil)
        {
            continue;
        }
        let first = last - usize::from(is_number && tokens.kind_before(last) == Kind::TkMinus);
        if !matches!(tokens.kind_before(first), Kind::TkAssign | Kind::TkComma | Kind::TkSemicolon | Kind::TkLeftBrace)
            || continues(tokens, last + 1)
        {
            continue;
        }
        let fit =
            names_outwards(tokens, first).zip(path.iter().rev()).take_while(|(name, wanted)| name == *wanted).count();
        if fit > 0 {
            found.push((fit, tokens.range(first).start..tokens.range(last).end));
        }
    }
    found.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    found
}

/// The offset at which a name first stands.
pub fn first_mention(tokens: &Tokens<'_>, name: &str) -> Option<usize> {
    (0..tokens.len()).find(|&index| tokens.bytes(index) == name.as_bytes()).map(|index| tokens.range(index).start)
}

/// Whether the token carries on the expression before it.
pub(super) fn continues(tokens: &Tokens<'_>, index: usize) -> bool {
    let starts_like_an_operator = tokens.bytes(index).first().is_some_and(|byte| b"+-*/%^.=~<>".contains(byte));
    starts_like_an_operator || matches!(tokens.kind(index), Kind::TkAnd | Kind::TkOr)
}

/// The keys under which the expression at `index` is stored, innermost first.
fn names_outwards(tokens: &Tokens<'_>, index: usize) -> impl Iterator<Item = String> {
    let table_around =
        |&index: &usize| tokens.enclosing(index).filter(|&opener| tokens.kind(opener) == Kind::TkLeftBrace);
    std::iter::successors(Some(index), table_around).flat_map(move |index| {
        let target = match table_around(&index) {
            Some(table) if tokens.kind_before(index) != Kind::TkAssign => {
                return vec![position_in(tokens, table, index).to_string()];
            }
            Some(_) => tokens.chain_start(index - 1)..index - 1,
            None => target_in_statement(tokens, index).unwrap_or(0..0),
        };
        let keys = target.rev().filter(|&key| matches!(tokens.kind(key), Kind::TkName | Kind::TkString | Kind::TkInt));
        keys.map(|key| tokens.spell(key..key + 1).trim_matches(['"', '\'']).to_owned()).collect()
    })
}

/// Counts the items of a constructor that have no key, up to the one at `item`.
fn position_in(tokens: &Tokens<'_>, table: usize, item: usize) -> usize {
    let before = || tokens.level(table + 1).take_while(|&index| index < item).map(|index| tokens.kind(index));
    let separators = before().filter(|kind| matches!(kind, Kind::TkComma | Kind::TkSemicolon)).count();
    1 + separators.saturating_sub(before().filter(|&kind| kind == Kind::TkAssign).count())
}

/// In `a, b.c = 1, 2`, the tokens of the target that the expression at `index` goes to.
fn target_in_statement(tokens: &Tokens<'_>, index: usize) -> Option<Range<usize>> {
    let backwards = |from: usize| {
        let previous = |&index: &usize| index.checked_sub(1).map(|before| tokens.partner(before).min(before));
        std::iter::successors(Some(from), previous)
            .skip(1)
            .take_while(move |&before| tokens.enclosing(before) == tokens.enclosing(from))
    };
    let assign = backwards(index).find(|&before| matches!(tokens.kind(before), Kind::TkAssign | Kind::TkReturn))?;
    let position = backwards(index)
        .take_while(|&before| before > assign)
        .filter(|&before| tokens.kind(before) == Kind::TkComma)
        .count();
    let earlier = |target: &Range<usize>| {
        (tokens.kind_before(target.start) == Kind::TkComma)
            .then(|| tokens.chain_start(target.start - 1)..target.start - 1)
    };
    let targets: Vec<_> = std::iter::successors(Some(tokens.chain_start(assign)..assign), earlier).collect();
    targets.into_iter().rev().nth(position)
}
