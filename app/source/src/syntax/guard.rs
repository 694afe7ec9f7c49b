//! Refuses code that is nested or chained past the limits, before the parser recurses into it.

use emmylua_parser::{LuaTokenData, LuaTokenKind as Token};

use super::{Fault, Span};
use crate::limits;

/// The parser takes a hundred times a text's size in memory, so it is given about this many tokens at a time.
const PIECE_TOKENS: usize = 1_000;

/// What the parser's work on some code will be like.
pub struct Outline {
    /// How many of the tokens could each take it a level deeper.
    pub deepening: usize,
    /// Offsets between two statements of the top level, at which the code can be cut.
    pub cuts: Vec<u32>,
}

pub fn check_limits(code: &[LuaTokenData]) -> Result<Outline, Fault> {
    // The closer that each open level waits for, and the length of the chain around it.
    let mut open: Vec<(Token, usize)> = Vec::new();
    let (mut chain, mut deepening, mut after_operand) = (0, 0, false);
    let (mut cuts, mut next_cut) = (Vec::new(), PIECE_TOKENS);
    for (at, token) in code.iter().enumerate() {
        match token.kind {
            // What follows this is an error, which the parser must get to see.
            Token::TkReturn if open.is_empty() => next_cut = usize::MAX,
            Token::TkLocal | Token::TkFunction if open.is_empty() && after_operand && at >= next_cut => {
                cuts.push(Span::of(token).start);
                next_cut = at + PIECE_TOKENS;
            }
            _ => {}
        }
        let mut is_operand = false;
        match token.kind {
            Token::TkName
            | Token::TkInt
            | Token::TkFloat
            | Token::TkComplex
            | Token::TkNil
            | Token::TkTrue
            | Token::TkFalse => {
                // Two operands in a row: a new statement has begun.
                chain = if after_operand { 0 } else { chain };
                is_operand = true;
            }
            Token::TkComma
            | Token::TkSemicolon
            | Token::TkAssign
            | Token::TkLocal
            | Token::TkReturn
            | Token::TkThen => chain = 0,
            Token::TkString | Token::TkLongString if !after_operand => is_operand = true,
            Token::TkBreak | Token::TkGoto | Token::TkDbColon | Token::TkElse | Token::TkElseIf => {
                (chain, deepening) = (0, deepening + 1);
            }
            kind if open.last().is_some_and(|(closer, _)| *closer == kind) => {
                chain = open.pop().map_or(0, |(_, outer)| outer);
                is_operand = true;
            }
            kind => {
                is_operand = matches!(kind, Token::TkString | Token::TkLongString);
                let starts_statement = matches!(kind, Token::TkIf | Token::TkDo | Token::TkRepeat);
                chain = if starts_statement || (kind == Token::TkFunction && after_operand) { 0 } else { chain + 1 };
                deepening += 1;
                if chain > limits::CHAIN {
                    let message = format!("this expression has more than {} parts. Split it.", limits::CHAIN);
                    return Err(Fault { span: Span::of(token), message });
                }
                if let Some(closer) = closer_of(kind) {
                    open.push((closer, std::mem::take(&mut chain)));
                }
            }
        }
        if open.len() > limits::NESTING {
            let message =
                format!("blocks and brackets are nested more than {} deep. Close or flatten them.", limits::NESTING);
            return Err(Fault { span: Span::of(token), message });
        }
        after_operand = is_operand;
    }
    Ok(Outline { deepening, cuts })
}

fn closer_of(opener: Token) -> Option<Token> {
    match opener {
        Token::TkLeftParen => Some(Token::TkRightParen),
        Token::TkLeftBracket => Some(Token::TkRightBracket),
        Token::TkLeftBrace => Some(Token::TkRightBrace),
        Token::TkFunction | Token::TkIf | Token::TkDo => Some(Token::TkEnd),
        Token::TkRepeat => Some(Token::TkUntil),
        _ => None,
    }
}
