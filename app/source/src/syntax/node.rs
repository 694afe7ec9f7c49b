//! A cursor on the parser's tree that allocates nothing, unlike its own typed nodes.

use emmylua_parser::{LuaSyntaxKind as Kind, LuaTokenKind as Token};
use rowan::{GreenNodeData, GreenTokenData, NodeOrToken};

use super::{Compact, Span};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    green: &'a GreenNodeData,
    /// An offset in the compact text. Every span that is handed out is of the file.
    start: u32,
    compact: &'a Compact,
}

impl<'a> Node<'a> {
    pub(super) fn root(green: &'a GreenNodeData, start: u32, compact: &'a Compact) -> Self {
        Self { green, start, compact }
    }

    /// The parser's kind, with its several kinds of call and of table made one each.
    pub fn kind(self) -> Kind {
        match self.green.kind().into() {
            Kind::RequireCallExpr
            | Kind::ErrorCallExpr
            | Kind::AssertCallExpr
            | Kind::TypeCallExpr
            | Kind::SetmetatableCallExpr => Kind::CallExpr,
            Kind::TableArrayExpr | Kind::TableEmptyExpr => Kind::TableObjectExpr,
            kind => kind,
        }
    }

    pub fn span(self) -> Span {
        self.compact.origin(self.start, self.start + u32::from(self.green.text_len()))
    }

    fn children(self) -> impl Iterator<Item = (NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>, Span)> {
        let mut end = self.start;
        self.green.children().map(move |child| {
            let start = end;
            end += u32::from(child.text_len());
            (child, Span { start, end })
        })
    }

    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.children()
            .filter_map(move |(child, span)| Some(Node { green: child.into_node()?, start: span.start, ..self }))
    }

    pub fn first(self) -> Option<Node<'a>> {
        self.nodes().next()
    }

    pub fn child(self, kind: Kind) -> Option<Node<'a>> {
        self.nodes().find(|node| node.kind() == kind)
    }

    /// Its own tokens, without spaces.
    pub fn tokens(self) -> impl Iterator<Item = (Token, Span)> {
        let tokens = self.children().filter_map(|(child, span)| Some((child.into_token()?.kind().into(), span)));
        let code = tokens.filter(|(kind, _)| !matches!(kind, Token::TkWhitespace | Token::TkEndOfLine));
        code.map(move |(kind, span)| (kind, self.compact.origin(span.start, span.end)))
    }

    pub fn token(self, kind: Token) -> Option<Span> {
        self.tokens().find(|(found, _)| *found == kind).map(|(_, span)| span)
    }

    /// The token of a literal, or the operator of an operation.
    pub fn first_token(self) -> Option<Token> {
        self.tokens().next().map(|(kind, _)| kind)
    }

    /// Whether it can give any number of values: a call or `...`.
    pub fn is_open(self) -> bool {
        self.kind() == Kind::CallExpr || self.is_literal(Token::TkDots)
    }

    pub fn is_literal(self, token: Token) -> bool {
        self.kind() == Kind::LiteralExpr && self.first_token() == Some(token)
    }

    /// The bytes between the quotes or brackets, if it is a string.
    pub fn string(self, bytes: &[u8]) -> Option<Span> {
        let (token, span) = self.tokens().next().filter(|_| self.kind() == Kind::LiteralExpr)?;
        let quote = match token {
            Token::TkString => 1,
            Token::TkLongString => {
                2 + bytes[span.range()].iter().skip(1).take_while(|&&byte| byte == b'=').count() as u32
            }
            _ => return None,
        };
        let start = (span.start + quote).min(span.end);
        Some(Span { start, end: span.end.saturating_sub(quote).max(start) })
    }

    /// The bytes of a name, or of the key in `a.key`, `a:key`, `a["key"]`, `key = …` and `["key"] = …`.
    pub fn key(self, bytes: &[u8]) -> Option<Span> {
        self.token(Token::TkName).or_else(|| match self.kind() {
            Kind::IndexExpr => self.nodes().nth(1)?.string(bytes),
            Kind::TableFieldAssign => self.first()?.string(bytes),
            _ => None,
        })
    }
}
