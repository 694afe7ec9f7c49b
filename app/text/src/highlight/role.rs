//! What a piece of text can be.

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
