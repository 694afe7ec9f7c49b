//! Parses Lua 5.1 to 5.4 and LuaJIT from raw bytes, within limits and on a stack that is large enough.

mod compact;
mod guard;
mod node;

use std::ops::Range;

use emmylua_parser::{
    LexerConfig, LuaFeaturesSet, LuaLanguageLevel, LuaLexer, LuaParseError, LuaParser, LuaTokenData,
    LuaTokenKind as Token, ParserConfig, Reader,
};

use crate::workers::{STACK_BYTES as WORKER_STACK_BYTES, WORKERS};
use compact::Compact;
use guard::Outline;
pub use node::Node;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The parser recurses, and in a broken file any keyword, bracket or operator may take it one level deeper.
const STACK_BYTES_PER_TOKEN: usize = 1 << 10;

/// Some bytes of a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether a cursor at `offset` is in it or at either end.
    pub fn touches(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    fn of(token: &LuaTokenData) -> Self {
        Self::new(token.range.start_offset, token.range.end_offset())
    }
}

/// What is wrong with some bytes.
#[derive(Debug, Clone)]
pub struct Fault {
    pub span: Span,
    pub message: String,
}

/// What parsing finds beside the tree.
pub struct Surroundings {
    pub comments: Vec<Span>,
    /// Where the first token that is no comment starts.
    pub code_start: u32,
    /// Only the first error is kept, as the rest mostly follow from it.
    pub error: Option<Fault>,
    /// The first operator that LuaJIT lacks.
    pub newer_syntax: Option<Span>,
    /// How many numbers in lists were left out of the tree.
    pub skipped_items: usize,
}

/// A file's code, which is parsed a piece at a time as it is read.
pub struct Pieces<'a> {
    bytes: &'a [u8],
    compact: &'a Compact,
    cuts: &'a [u32],
    error: Option<Fault>,
}

impl Pieces<'_> {
    pub fn for_each(&mut self, mut read: impl FnMut(Node<'_>)) {
        let (compact, mut start) = (self.compact, 0);
        for end in self.cuts.iter().map(|&cut| compact.offset_of(cut)).chain([compact.text.len() as u32]) {
            let features = LuaFeaturesSet::features_luajit_legacy();
            let config = ParserConfig::new(LuaLanguageLevel::Lua54, None, Default::default(), features, false);
            let tree = LuaParser::parse(&compact.text[start as usize..end as usize], config);
            if let Some(LuaParseError { message, range, .. }) = tree.get_errors().first() {
                let span = compact.origin(start + u32::from(range.start()), start + u32::from(range.end()));
                self.error.get_or_insert_with(|| explain(message, span, self.bytes));
            }
            read(Node::root(tree.get_red_root().green(), start, compact));
            start = end;
        }
    }
}

/// Why Lua cannot read a script in the encoding that it was saved in.
pub fn encoding_fault(bytes: &[u8]) -> Option<&'static str> {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]).then_some("Lua cannot read UTF-16. Save this file as UTF-8.")
}

/// Hands the code in `bytes` to `read`. A file with errors still has trees; one past a limit is refused.
pub fn parse<T: Send>(
    bytes: &[u8],
    read: impl FnOnce(&mut Pieces<'_>) -> T + Send,
) -> Result<(T, Surroundings), Fault> {
    if let Some(message) = encoding_fault(bytes) {
        return Err(Fault { span: Span::default(), message: message.into() });
    }
    let (mut around, compact, outline) = prepare(bytes)?;
    let work = || {
        let mut pieces = Pieces { bytes, compact: &compact, cuts: &outline.cuts, error: None };
        (read(&mut pieces), pieces.error)
    };
    let stack_bytes = WORKER_STACK_BYTES / 2 + outline.deepening * STACK_BYTES_PER_TOKEN;
    let (value, error) = if stack_bytes <= WORKER_STACK_BYTES {
        WORKERS.install(work)
    } else {
        let thread = std::thread::Builder::new().stack_size(stack_bytes);
        let done = std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok());
        done.ok_or(Fault { span: Span::default(), message: "this file has too much code to read. Split it.".into() })?
    };
    around.error = around.error.or(error);
    Ok((value, around))
}

/// The same length and the same tokens, as LuaJIT takes any byte above 127 for a letter.
fn as_ascii(bytes: &[u8]) -> Vec<u8> {
    let plain = |&byte: &u8| match byte {
        0 | 0x0B | 0x0C => b' ',
        0x80.. => b'_',
        _ => byte,
    };
    let mut text: Vec<u8> = bytes.iter().map(plain).collect();
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    let shebang = if bytes[start..].starts_with(b"#") {
        bytes[start..].iter().take_while(|byte| !b"\r\n".contains(byte)).count()
    } else {
        0
    };
    text[..start + shebang].fill(b' ');
    text
}

/// Sets the comments aside and holds the code against the limits.
fn prepare(bytes: &[u8]) -> Result<(Surroundings, Compact, Outline), Fault> {
    let (ascii, mut errors) = (String::from_utf8(as_ascii(bytes)).unwrap_or_default(), Vec::new());
    let lexer =
        LexerConfig::new_with_extended_features(LuaLanguageLevel::Lua54, LuaFeaturesSet::features_luajit_legacy());
    let mut code = LuaLexer::new(Reader::new(&ascii), lexer, Some(&mut errors)).tokenize();
    let (mut comments, mut newer_syntax) = (Vec::new(), None);
    code.retain(|token| {
        match token.kind {
            Token::TkShortComment | Token::TkLongComment => comments.push(Span::of(token)),
            Token::TkEndOfLine | Token::TkWhitespace => {}
            Token::TkIDiv | Token::TkShl | Token::TkShr | Token::TkBitAnd | Token::TkBitOr | Token::TkBitXor => {
                newer_syntax.get_or_insert(Span::of(token));
                return true;
            }
            _ => return true,
        }
        false
    });
    let outline = guard::check_limits(&code)?;
    let compact = Compact::new(&ascii, &code, !errors.is_empty());
    let explained = |error: &LuaParseError| {
        explain(&error.message, Span { start: error.range.start().into(), end: error.range.end().into() }, bytes)
    };
    let code_start = code.first().map_or(bytes.len(), |token| token.range.start_offset) as u32;
    let error = errors.first().map(explained);
    Ok((
        Surroundings { comments, code_start, error, newer_syntax, skipped_items: compact.skipped_items },
        compact,
        outline,
    ))
}

/// Words an error for a designer, who has never heard of the parser's names for tokens.
fn explain(message: &str, span: Span, bytes: &[u8]) -> Fault {
    let found = String::from_utf8_lossy(bytes.get(span.range()).unwrap_or_default());
    let found: String = found
        .lines()
        .next()
        .unwrap_or_default()
        .chars()
        .take(30)
        .collect::<String>()
        .replace(char::is_control, "\u{FFFD}");
    let parts = message.split('\'').map(|part| if part.starts_with("Tk") { found.as_str() } else { part });
    let rest = bytes.get(span.range().start..).unwrap_or_default();
    let hint = match rest {
        [b'!', b'=', ..] => " Lua writes `~=` for \"not equal\".",
        [b'!', ..] => " Lua writes `not`.",
        [b'&', b'&', ..] | [b'|', b'|', ..] => " Lua writes `and` and `or`.",
        [b'+' | b'-' | b'*' | b'/', b'=', ..] | [b'+', b'+', ..] => " Lua has no such shorthand: write `x = x + 1`.",
        [b'/', b'/' | b'*', ..] => " A Lua comment starts with `--`.",
        [b'=', ..] if message.contains("then") => " To compare, write `==`.",
        _ => "",
    };
    Fault { span, message: format!("syntax error: {}.{hint}", parts.collect::<Vec<_>>().join("'")) }
}
