//! Finds what to colour in the site's code. A site lists every line of a project, so Lua goes through the parser's
//! lexer, which is many times as fast as the editor's grammar.

use emmylua_parser::{LexerConfig, LuaLanguageLevel, LuaLexer, LuaTokenKind as Kind, Reader};
use source::Effect;
use text::{Language, Role, Span};

/// The pieces of `code` that have a colour, in order.
pub(super) fn colored(code: &str, language: Language) -> Vec<Span> {
    let mut spans = match language {
        Language::Plain => Vec::new(),
        Language::Lua => lua(code),
        _ => text::highlight(code, language),
    };
    spans.retain(|span| !matches!(span.role, Role::Plain | Role::Operator | Role::Punctuation));
    spans
}

fn lua(code: &str) -> Vec<Span> {
    let tokens = LuaLexer::new(Reader::new(code), LexerConfig::new(LuaLanguageLevel::Lua54), None).tokenize();
    let mut spans = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let mut range = token.range.start_offset..token.range.end_offset();
        let role = match token.kind {
            Kind::TkTrue | Kind::TkFalse | Kind::TkNil => Role::Constant,
            Kind::TkString | Kind::TkLongString => Role::String,
            Kind::TkInt | Kind::TkFloat | Kind::TkComplex => Role::Number,
            Kind::TkName if tokens.get(at + 1).is_some_and(|next| next.kind == Kind::TkLeftParen) => Role::Function,
            Kind::TkShortComment | Kind::TkLongComment | Kind::TkShebang => Role::Comment,
            kind if kind.is_keyword() => Role::Keyword,
            _ => continue,
        };
        let comment = code[range.clone()].strip_prefix("--").map(|text| text.trim_start_matches(['-', ' ']));
        if let Some((text, (_, rest))) = comment.and_then(|text| Some((text, Effect::parse(text)?))) {
            let effect = range.end - text.len()..range.end - rest.len();
            spans.push(Span { range: range.start..effect.start, role });
            range.start = effect.end;
            spans.push(Span { range: effect, role: Role::StackEffect });
        }
        spans.push(Span { range, role });
    }
    spans
}
