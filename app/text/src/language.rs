//! The languages that the editor knows.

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
}
