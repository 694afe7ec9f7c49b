//! Just enough of GLSL's syntax to rearrange a shader: preprocessed tokens, top-level items and declarations.

use pp_rs::pp::Preprocessor;
use pp_rs::token::TokenValue;

const MAX_TOKENS: usize = 100_000;
/// The compilers after us recurse as deep as an expression is, on the game's own stack.
const MAX_EXPRESSION_DEPTH: usize = 800;

/// What is wrong, and on which line of the game's code. Line 0 is ours.
pub(super) struct Fault {
    pub line: usize,
    pub message: String,
}

pub(super) fn fault<T>(line: usize, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { line, message: message.into() })
}

#[derive(Clone)]
pub(super) struct Token {
    pub text: String,
    pub line: usize,
}

impl PartialEq<&str> for Token {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

/// In the order of `pp_rs::token::Punct`, which has no text of its own.
const PUNCTUATION: &str =
    "+= -= *= /= %= <<= >>= &= ^= |= ++ -- && || ^^ <= >= == != << >> { } ( ) [ ] < > ; , : . = ! - ~ + * / % | ^ & ?";

/// Names that are free in LÖVE's dialect and taken in Vulkan's.
const RESERVED: &str =
    "buffer coherent patch precise readonly restrict sample sampler samplerShadow shared subroutine writeonly";
/// Games call their own variables this, but it is also the function that samples.
const TEXTURE: &str = "texture";
pub(super) const RENAMED: &str = "love_user_";

/// Preprocesses the code with `stage` defined, and spells LÖVE's own words as GLSL does.
pub(super) fn tokenize(code: &str, stage: &str) -> Result<Vec<Token>, Fault> {
    let line_ends: Vec<usize> = code.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: u32| line_ends.partition_point(|&end| end < offset as usize) + 1;
    let mut preprocessor = Preprocessor::new(code);
    for (name, value) in [(stage, "1"), ("__VERSION__", "330")] {
        preprocessor.add_define(name, value).or_else(|_| fault(0, "the preprocessor did not start"))?;
    }
    let mut tokens: Vec<Token> = Vec::new();
    for token in preprocessor {
        let token = token.or_else(|(why, at)| fault(line_at(at.start), format!("preprocessor error: {why:?}")))?;
        let line = line_at(token.location.start);
        let text = match token.value {
            TokenValue::Ident(word) => match word.as_str() {
                "lowp" | "mediump" | "highp" | "LOVE_HIGHP_OR_MEDIUMP" | "invariant" => continue,
                "extern" => "uniform".to_owned(),
                "number" => "float".to_owned(),
                "Image" => "sampler2D".to_owned(),
                "Texel" | "texture2D" => "love_texture".to_owned(),
                "ArrayImage" | "CubeImage" | "VolumeImage" | "DepthImage" | "VideoTexel" => {
                    return fault(line, format!("{word} is not supported: only 2D images and canvases are"));
                }
                _ if word == TEXTURE || RESERVED.split(' ').any(|taken| taken == word) => format!("{RENAMED}{word}"),
                _ => word,
            },
            TokenValue::Integer(number) if number.signed && number.value > i32::MAX as u64 => {
                format!("int({}u)", number.value)
            }
            TokenValue::Integer(number) => format!("{}{}", number.value, if number.signed { "" } else { "u" }),
            TokenValue::Float(number) => format!("{:?}", number.value.min(f32::MAX)),
            TokenValue::Punct(punct) => PUNCTUATION.split(' ').nth(punct as usize).unwrap_or_default().to_owned(),
            TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_) => continue,
        };
        if let Some(called) = tokens.last_mut().filter(|_| text == "(") {
            let name = called.text.strip_prefix(RENAMED).filter(|name| *name == TEXTURE).unwrap_or(&called.text);
            if SAMPLING_FUNCTIONS.contains(&name) {
                called.text = format!("love_{name}");
            }
        }
        tokens.push(Token { text, line });
        if tokens.len() > MAX_TOKENS {
            return fault(line, format!("the shader is longer than {MAX_TOKENS} tokens"));
        }
    }
    check_depth(&tokens).map(|()| tokens)
}

/// Counts each token as one level, up to the next `,` or `;`, and a pair of brackets as the deepest thing inside it.
fn check_depth(tokens: &[Token]) -> Result<(), Fault> {
    let (mut outer, mut depth, mut deepest) = (Vec::new(), 0, 0);
    for token in tokens {
        match token.text.as_str() {
            "(" | "[" => outer.push((std::mem::take(&mut depth), std::mem::take(&mut deepest))),
            ")" | "]" => {
                let inside = depth.max(deepest);
                (depth, deepest) = outer.pop().unwrap_or_default();
                depth += inside + 1;
            }
            "," | ";" | "{" | "}" => deepest = deepest.max(std::mem::take(&mut depth)),
            _ => depth += 1,
        }
        if depth + outer.len() > MAX_EXPRESSION_DEPTH {
            return fault(token.line, "this expression is too long; split it into several statements");
        }
    }
    Ok(())
}

/// The prelude has a version of each, with `love_` in front, that takes a texture and its sampler apart.
pub(super) const SAMPLING_FUNCTIONS: [&str; 5] = [TEXTURE, "textureLod", "textureGrad", "textureSize", "texelFetch"];

/// Each token with how many brackets are open around it. A bracket counts as outside itself.
pub(super) fn with_depth(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token, i32)> {
    tokens.iter().enumerate().scan(0, |depth, (index, token)| {
        *depth -= i32::from(matches!(token.text.as_str(), ")" | "]" | "}"));
        let at = *depth;
        *depth += i32::from(matches!(token.text.as_str(), "(" | "[" | "{"));
        Some((index, token, at))
    })
}

/// Cuts at each `separator` that is outside all brackets.
pub(super) fn split<'a>(tokens: &'a [Token], separator: &str) -> Vec<&'a [Token]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, ..) in with_depth(tokens).filter(|&(_, token, depth)| depth == 0 && *token == separator) {
        parts.push(&tokens[start..index]);
        start = index + 1;
    }
    parts.push(&tokens[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

/// Parts tokens that start with an opening bracket into what it encloses and what follows.
pub(super) fn enclosed(tokens: &[Token]) -> Result<(&[Token], &[Token]), Fault> {
    match with_depth(tokens).skip(1).find(|&(_, _, depth)| depth == 0) {
        Some((close, ..)) => Ok((&tokens[1..close], &tokens[close + 1..])),
        None => fault(tokens[0].line, format!("this '{}' is never closed", tokens[0].text)),
    }
}

/// Declarations without their `;`, and whole functions.
pub(super) fn items(tokens: &[Token]) -> Result<Vec<&[Token]>, Fault> {
    let (mut items, mut start, mut in_function) = (Vec::new(), 0, false);
    for (index, token, depth) in with_depth(tokens).filter(|&(_, _, depth)| depth <= 0) {
        let end = match token.text.as_str() {
            _ if depth < 0 => return fault(token.line, format!("this '{}' closes nothing", token.text)),
            "{" => {
                in_function = index > 0 && tokens[index - 1] == ")";
                continue;
            }
            "}" if in_function => index + 1,
            ";" => index,
            _ => continue,
        };
        items.extend(Some(&tokens[start..end]).filter(|item| !item.is_empty()));
        start = index + 1;
    }
    tokens
        .get(start)
        .map_or(Ok(items), |first| fault(first.line, "what starts here is missing a ';' or a closing bracket"))
}

pub(super) fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// One variable of a declaration such as `float a, b[2] = ...`.
#[derive(Clone)]
pub(super) struct Variable<'a> {
    pub kind: String,
    pub name: String,
    /// What stands between its square brackets.
    pub length: Option<String>,
    pub value: Option<&'a [Token]>,
    pub line: usize,
}

impl Variable<'_> {
    pub fn declared_as(&self, kind: &str, prefix: &str) -> String {
        format!(
            "{kind} {prefix}{}{}",
            self.name,
            self.length.as_ref().map_or(String::new(), |length| format!("[{length}]"))
        )
    }
}

fn array_length(tokens: &[Token]) -> Result<(Option<String>, &[Token]), Fault> {
    if tokens.first().is_none_or(|first| *first != "[") {
        return Ok((None, tokens));
    }
    enclosed(tokens).map(|(length, rest)| (Some(text_of(length)), rest))
}

/// `tokens` is what follows the type.
pub(super) fn variables<'a>(kind: &Token, tokens: &'a [Token]) -> Result<Vec<Variable<'a>>, Fault> {
    let (shared_length, tokens) = array_length(tokens)?;
    let variable = |tokens: &'a [Token]| {
        let (length, rest) = array_length(&tokens[1..])?;
        let value = match rest {
            [] => None,
            [equals, value @ ..] if *equals == "=" => Some(value),
            [other, ..] => return fault(tokens[0].line, format!("expected ';' before '{}'", other.text)),
        };
        let (name, line) = (tokens[0].text.clone(), tokens[0].line);
        Ok(Variable { kind: kind.text.clone(), name, length: length.or(shared_length.clone()), value, line })
    };
    split(tokens, ",").into_iter().map(variable).collect()
}

/// Generated code, which remembers the game's line behind each of its own.
#[derive(Default)]
pub(super) struct Output {
    pub text: String,
    /// The offset at which each stretch starts, and its line.
    origins: Vec<(usize, usize)>,
}

impl Output {
    pub fn push(&mut self, text: &str, line: usize) {
        if self.origins.last().is_none_or(|&(_, last)| last != line) {
            self.text.push('\n');
            self.origins.push((self.text.len(), line));
        }
        self.text.push_str(text);
        self.text.push(' ');
    }

    pub fn append(&mut self, other: &Self) {
        self.origins.extend(other.origins.iter().map(|&(at, line)| (self.text.len() + at, line)));
        self.text.push_str(&other.text);
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.origins[..self.origins.partition_point(|&(at, _)| at <= offset)].last().map_or(0, |&(_, line)| line)
    }
}
