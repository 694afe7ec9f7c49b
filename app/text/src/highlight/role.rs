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

/// Each with its scope in the grammars.
pub(super) const SCOPES: [(&str, Role); 16] = [
    ("plain", Role::Plain),
    ("keyword", Role::Keyword),
    ("operator", Role::Operator),
    ("punctuation", Role::Punctuation),
    ("string", Role::String),
    ("number", Role::Number),
    ("constant", Role::Constant),
    ("function", Role::Function),
    ("type", Role::Type),
    ("builtin", Role::Builtin),
    ("comment", Role::Comment),
    ("doc-comment", Role::DocComment),
    ("stack-effect", Role::StackEffect),
    ("heading", Role::Heading),
    ("emphasis", Role::Emphasis),
    ("link", Role::Link),
];

impl Role {
    /// Whether it is neither a string nor a comment.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::String | Self::Comment | Self::DocComment | Self::StackEffect | Self::Link)
    }
}
