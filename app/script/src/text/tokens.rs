//! A file's tokens without comments, with each bracket and block matched to its end.

use std::ops::Range;

use emmylua_parser::{LexerConfig, LuaLanguageLevel, LuaLexer, LuaTokenKind as Kind, Reader};

pub(super) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const NONE: u32 = u32::MAX;
/// LuaJIT refuses a little less than this.
const DEEPEST_NESTING: usize = 250;

struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// The other end of a bracket or block.
    partner: u32,
    /// The bracket or block that it lies in.
    enclosing: u32,
}

pub struct Tokens<'a> {
    pub(super) text: &'a [u8],
    /// Where the Lua starts, after a byte-order mark and a `#!` line.
    pub(super) start: usize,
    tokens: Vec<Token>,
    /// Whether a comment line says `@reload reset`.
    pub asks_for_reset: bool,
}

impl<'a> Tokens<'a> {
    /// `None` if brackets and blocks do not match up, or nest too deeply; the compiler says why.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        let mut start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        if text.get(start) == Some(&b'#') {
            start += memchr::memchr2(b'\n', b'\r', &text[start..]).unwrap_or(text.len() - start);
        }
        // To LuaJIT every byte above ASCII is a letter, so this keeps both the tokens and their offsets.
        let plain = |&byte: &u8| {
            if byte == 0 || !byte.is_ascii() {
                b'_'
            } else if byte == 11 || byte == 12 {
                b' '
            } else {
                byte
            }
        };
        let ascii = String::from_utf8(text[start..].iter().map(plain).collect()).ok()?;
        let lexed = LuaLexer::new(Reader::new(&ascii), LexerConfig::new(LuaLanguageLevel::LuaJIT2), None).tokenize();
        let mut this = Self { text, start, tokens: Vec::with_capacity(lexed.len() / 2), asks_for_reset: false };
        let mut open: Vec<u32> = Vec::new();
        for token in lexed {
            let (kind, range) = (token.kind, token.range.start_offset..token.range.end_offset());
            if kind == Kind::TkShortComment {
                this.asks_for_reset |=
                    ascii[range.clone()].trim_start_matches('-').split_whitespace().eq(["@reload", "reset"]);
            }
            if matches!(kind, Kind::TkWhitespace | Kind::TkEndOfLine | Kind::TkShortComment | Kind::TkLongComment) {
                continue;
            }
            let index = this.tokens.len() as u32;
            let mut partner = NONE;
            if matches!(
                kind,
                Kind::TkRightParen | Kind::TkRightBracket | Kind::TkRightBrace | Kind::TkEnd | Kind::TkUntil
            ) {
                partner = open.pop().filter(|&opener| closer_of(this.kind(opener as usize)) == Some(kind))?;
                this.tokens[partner as usize].partner = index;
            }
            let enclosing = open.last().copied().unwrap_or(NONE);
            let (start, end) = ((start + range.start) as u32, (start + range.end) as u32);
            this.tokens.push(Token { kind, start, end, partner, enclosing });
            if closer_of(kind).is_some() {
                open.push(index);
            }
            if open.len() > DEEPEST_NESTING {
                return None;
            }
        }
        (open.is_empty()).then_some(this)
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Past either end, which `wrapping_sub` may lead to, there is only the end of the file.
    pub(super) fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::TkEof, |token| token.kind)
    }

    pub(super) fn kind_before(&self, index: usize) -> Kind {
        self.kind(index.wrapping_sub(1))
    }

    pub(super) fn range(&self, index: usize) -> Range<usize> {
        self.tokens
            .get(index)
            .map_or(self.text.len()..self.text.len(), |token| token.start as usize..token.end as usize)
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        &self.text[self.range(index)]
    }

    pub(super) fn partner(&self, index: usize) -> usize {
        self.tokens.get(index).filter(|token| token.partner != NONE).map_or(index, |token| token.partner as usize)
    }

    pub(super) fn enclosing(&self, index: usize) -> Option<usize> {
        self.tokens.get(index).filter(|token| token.enclosing != NONE).map(|token| token.enclosing as usize)
    }

    /// The tokens from `first` to the end of its bracket or block, stepping over what is nested.
    pub(super) fn level(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&index| Some(self.partner(index).max(index) + 1))
            .take_while(|&index| index < self.len() && self.partner(index) >= index)
    }

    /// The `do` that ends the header of a loop, from a token in it.
    pub(super) fn loop_body(&self, first: usize) -> Option<usize> {
        let ends_search = |&index: &usize| matches!(self.kind(index), Kind::TkDo | Kind::TkFor | Kind::TkWhile);
        self.level(first + 1).find(ends_search).filter(|&index| self.kind(index) == Kind::TkDo)
    }

    /// Whether a `goto` starts a statement. To LuaJIT it may also be a name.
    pub(super) fn is_jump(&self, index: usize) -> bool {
        let needs_operand = self.bytes(index.wrapping_sub(1)).last().is_some_and(|byte| b"+-*/%^#=<>,".contains(byte));
        let before = self.kind_before(index);
        !needs_operand
            && !matches!(
                before,
                Kind::TkDot | Kind::TkConcat | Kind::TkAnd | Kind::TkOr | Kind::TkNot | Kind::TkLocal | Kind::TkUntil
            )
    }

    pub(super) fn spell(&self, tokens: Range<usize>) -> String {
        tokens.take(40).map(|index| String::from_utf8_lossy(self.bytes(index))).collect()
    }

    /// The start of the `a.b[c]:d` that ends just before `end`.
    pub(super) fn chain_start(&self, end: usize) -> usize {
        let mut start = end;
        loop {
            match self.kind_before(start) {
                Kind::TkRightBracket => start = self.partner(start - 1),
                Kind::TkName if matches!(self.kind_before(start - 1), Kind::TkDot | Kind::TkColon) => start -= 2,
                Kind::TkName => return start - 1,
                _ => return start,
            }
        }
    }

    /// What the expression at `index` is assigned to, through the tables around it: `kinds.bat.speed`.
    pub(super) fn assigned_name(&self, mut index: usize) -> String {
        const DEEPEST: usize = 8;
        let mut parts = Vec::new();
        for _ in 0..DEEPEST {
            if self.kind_before(index) == Kind::TkAssign {
                parts.push(self.spell(self.chain_start(index - 1)..index - 1));
            }
            match self.enclosing(index).filter(|&opener| self.kind(opener) == Kind::TkLeftBrace) {
                Some(table) => index = table,
                None => break,
            }
        }
        parts.reverse();
        parts.join(".")
    }
}

fn closer_of(opener: Kind) -> Option<Kind> {
    match opener {
        Kind::TkLeftParen => Some(Kind::TkRightParen),
        Kind::TkLeftBracket => Some(Kind::TkRightBracket),
        Kind::TkLeftBrace => Some(Kind::TkRightBrace),
        Kind::TkFunction | Kind::TkIf | Kind::TkDo => Some(Kind::TkEnd),
        Kind::TkRepeat => Some(Kind::TkUntil),
        _ => None,
    }
}
