//! Refuses code that is nested or chained past the limits, before the parser recurses into it.

use emmylua_parser::{LuaTokenData, LuaTokenKind as Token};

use super::{Fault, Span};
use crate::limits;

/// Returns how many of the tokens could each take the parser a level deeper.
pub fn check_limits(code: &[LuaTokenData]) -> Result<usize, Fault> {
    // The closer that each open level waits for, and the length of the chain around it.
    let mut open: Vec<(Token, usize)> = Vec::new();
    let (mut chain, mut deepening, mut after_operand) = (0, 0, false);
    for token in code {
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
    Ok(deepening)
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
