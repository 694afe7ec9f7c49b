//! Shrinks a file to what the parser needs, which makes its tree far smaller and quicker to build.

use emmylua_parser::{LuaTokenData, LuaTokenKind as Token};

use super::Span;

/// Code without comments, needless spaces, or the bulk of its lists of numbers.
pub struct Compact {
    pub text: String,
    /// For each byte of `text`, and for its end, the offset in the file.
    origins: Vec<u32>,
    /// How many numbers in lists were left out.
    pub skipped_items: usize,
}

impl Compact {
    /// `code` holds the tokens of `ascii` that are neither spaces nor comments.
    pub fn new(ascii: &str, code: &[LuaTokenData], has_broken_tokens: bool) -> Self {
        let room = ascii.len().min(code.len() * 4);
        let mut compact =
            Self { text: String::with_capacity(room), origins: Vec::with_capacity(room), skipped_items: 0 };
        let (mut rest, mut previous) = (code, None::<&LuaTokenData>);
        while let [token, after @ ..] = rest {
            let span = Span::of(token);
            if let Some(previous) = previous.filter(|previous| has_broken_tokens || would_merge(previous, token, ascii))
            {
                // A line end also stops an unfinished string.
                compact.push(if has_broken_tokens { "\n" } else { " " }, Span::of(previous).end);
            }
            // LuaJIT lets `goto` be a name wherever no label follows it.
            let is_field = previous.is_some_and(|previous| matches!(previous.kind, Token::TkDot | Token::TkColon));
            let is_name = token.kind == Token::TkGoto
                && (is_field || after.first().is_none_or(|next| next.kind != Token::TkName));
            compact.push(if is_name { "_oto" } else { &ascii[span.range()] }, span.start);

            // Lists of numbers are most of a map, and nothing is learnt from more than one.
            let items = if token.kind == Token::TkLeftBrace {
                after.chunks_exact(2).take_while(is_number_item).count()
            } else {
                0
            };
            let skipped = items.saturating_sub(1);
            compact.skipped_items += skipped;
            (rest, previous) = (&after[skipped * 2..], Some(token));
        }
        compact.origins.push(previous.map_or(0, |last| Span::of(last).end));
        compact
    }

    fn push(&mut self, text: &str, origin: u32) {
        self.text.push_str(text);
        self.origins.extend(origin..origin + text.len() as u32);
    }

    /// Where in `text` a token of the file starts.
    pub fn offset_of(&self, origin: u32) -> u32 {
        self.origins.partition_point(|&other| other <= origin) as u32 - 1
    }

    /// The bytes of the file that some bytes of `text` came from.
    pub fn origin(&self, start: u32, end: u32) -> Span {
        let of = |offset: u32| self.origins[(offset as usize).min(self.text.len())];
        Span { start: of(start), end: if end > start { (of(end - 1) + 1).min(of(u32::MAX)) } else { of(start) } }
    }
}

fn is_number(token: &LuaTokenData) -> bool {
    matches!(token.kind, Token::TkInt | Token::TkFloat | Token::TkComplex)
}

fn is_number_item(pair: &&[LuaTokenData]) -> bool {
    is_number(&pair[0]) && pair[1].kind == Token::TkComma
}

/// Whether two tokens with a gap between them might be read differently without it.
fn would_merge(left: &LuaTokenData, right: &LuaTokenData, ascii: &str) -> bool {
    let (gap_start, gap_end) = (left.range.end_offset(), right.range.start_offset);
    let ends = [ascii.as_bytes()[gap_start - 1], ascii.as_bytes()[gap_end]];
    let [left_is_word, right_is_word] = ends.map(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let stands_alone = ends.iter().any(|byte| b"(){},;'\"".contains(byte));
    gap_start < gap_end
        && !stands_alone
        && (left_is_word == right_is_word || (ends.contains(&b'.') && (is_number(left) || is_number(right))))
}
