//! Colours code by role, with syntect and our own small grammars. The theme decides what a role looks like.

mod incremental;

use std::ops::Range;
use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};

pub use incremental::Highlighter;

/// Only this much of a line is coloured, which bounds the cost of a keystroke.
pub const LONG_LINE_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Lua,
    Markdown,
    Shader,
    Plain,
}

impl Language {
    pub fn of_path(path: &str) -> Self {
        Self::named(path.rsplit_once('.').map_or("", |(_, extension)| extension))
    }

    /// By a file extension, or the name after a Markdown fence.
    pub fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "lua" | "luacheckrc" | "rockspec" => Self::Lua,
            "md" | "markdown" => Self::Markdown,
            "glsl" | "frag" | "vert" | "fs" | "vs" | "fsh" | "vsh" | "shader" => Self::Shader,
            _ => Self::Plain,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lua => "Lua",
            Self::Markdown => "Markdown",
            Self::Shader => "Shader",
            Self::Plain => "Text",
        }
    }

    pub(crate) fn line_comment(self) -> Option<&'static str> {
        match self {
            Self::Lua => Some("--"),
            Self::Shader => Some("//"),
            Self::Markdown | Self::Plain => None,
        }
    }

    /// A pattern of byte pairs. A line can change the colours below it only if it, or the line above, holds one.
    fn state_markers(self) -> &'static str {
        match self {
            Self::Lua => r"\[[\[=]|[\]=]\]|\\[\r\n]",
            Self::Markdown => r"``|~~|\[[\[=]|[\]=]\]|\\[\r\n]",
            Self::Shader | Self::Plain => r"/\*|\*/",
        }
    }
}

/// What a piece of text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    Keyword,
    Operator,
    Punctuation,
    String,
    Number,
    Constant,
    Function,
    Type,
    Builtin,
    Comment,
    DocComment,
    StackEffect,
    Heading,
    Emphasis,
    Link,
}

impl Role {
    pub const ALL: [Self; 16] = [
        Self::Plain,
        Self::Keyword,
        Self::Operator,
        Self::Punctuation,
        Self::String,
        Self::Number,
        Self::Constant,
        Self::Function,
        Self::Type,
        Self::Builtin,
        Self::Comment,
        Self::DocComment,
        Self::StackEffect,
        Self::Heading,
        Self::Emphasis,
        Self::Link,
    ];

    /// Its scope in the grammars, which is also fit to be a CSS class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Keyword => "keyword",
            Self::Operator => "operator",
            Self::Punctuation => "punctuation",
            Self::String => "string",
            Self::Number => "number",
            Self::Constant => "constant",
            Self::Function => "function",
            Self::Type => "type",
            Self::Builtin => "builtin",
            Self::Comment => "comment",
            Self::DocComment => "doc-comment",
            Self::StackEffect => "stack-effect",
            Self::Heading => "heading",
            Self::Emphasis => "emphasis",
            Self::Link => "link",
        }
    }

    /// Whether it is neither a string nor a comment.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::String | Self::Comment | Self::DocComment | Self::StackEffect | Self::Link)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub range: Range<usize>,
    pub role: Role,
}

/// Splits a whole snippet into spans that cover every byte, in order.
pub fn highlight(code: &str, language: Language) -> Vec<Span> {
    let (mut spans, mut start) = (Vec::new(), 0);
    let mut state = State::new(language);
    for line in code.split_inclusive('\n') {
        if let Some(state) = &mut state {
            let text = line.strip_suffix('\n').map_or(line, |text| text.strip_suffix('\r').unwrap_or(text));
            let head = &text[..text.floor_char_boundary(LONG_LINE_BYTES)];
            let tail = &text[text.floor_char_boundary(tail_start(text.len()))..];
            for span in state.advance(head, tail) {
                extend(&mut spans, start + span.range.end, span.role);
            }
        }
        start += line.len();
        extend(&mut spans, start, Role::Plain);
    }
    spans
}

/// Where the part of a long line starts that is read for the sake of the lines below it.
fn tail_start(line_bytes: usize) -> usize {
    line_bytes.saturating_sub(100).max(LONG_LINE_BYTES).min(line_bytes)
}

fn extend(spans: &mut Vec<Span>, end: usize, role: Role) {
    let start = spans.last().map_or(0, |last| last.range.end);
    match spans.last_mut() {
        _ if end <= start => {}
        Some(last) if last.role == role => last.range.end = end,
        _ => spans.push(Span { range: start..end, role }),
    }
}

struct Grammars {
    set: SyntaxSet,
    roles: [(Scope, Role); Role::ALL.len()],
}

static GRAMMARS: LazyLock<Grammars> = LazyLock::new(|| {
    let mut builder = SyntaxSetBuilder::new();
    for grammar in [
        include_str!("../../../../assets/syntaxes/lua.sublime-syntax"),
        include_str!("../../../../assets/syntaxes/markdown.sublime-syntax"),
        include_str!("../../../../assets/syntaxes/shader.sublime-syntax"),
    ] {
        builder.add(SyntaxDefinition::load_from_str(grammar, true, None).expect("the built-in grammars are valid"));
    }
    let roles = Role::ALL.map(|role| (Scope::new(role.name()).expect("a role's name is a valid scope"), role));
    Grammars { set: builder.build(), roles }
});

/// Where the parser stands between two lines.
#[derive(Clone, PartialEq)]
struct State {
    parser: ParseState,
    scopes: ScopeStack,
}

impl State {
    fn new(language: Language) -> Option<Self> {
        let parser = ParseState::new(GRAMMARS.set.find_syntax_by_name(language.name())?);
        let mut state = Self { parser, scopes: ScopeStack::new() };
        // The parser treats its first line specially, so until then it equals no later state.
        state.advance("", "");
        Some(state)
    }

    /// Moves past one line, and returns the spans of its `head`. The middle of a long line is left out.
    fn advance(&mut self, head: &str, tail: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        let steps = self.parser.parse_line(&format!("{head}{tail}\n"), &GRAMMARS.set).unwrap_or_default();
        for (offset, step) in steps {
            extend(&mut spans, offset.min(head.len()), self.role());
            // It fails only on restoring cleared scopes, and these grammars clear none.
            let _ = self.scopes.apply(&step);
        }
        extend(&mut spans, head.len(), self.role());
        spans
    }

    fn role(&self) -> Role {
        let role_of = |scope: &Scope| GRAMMARS.roles.iter().find(|(known, _)| known == scope).map(|&(_, role)| role);
        self.scopes.as_slice().iter().rev().find_map(role_of).unwrap_or(Role::Plain)
    }
}
