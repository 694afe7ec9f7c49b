//! Reads a comment: its stack effect, its LuaLS and LDoc tags, and its prose.

use std::borrow::Cow;

use crate::syntax::Span;
use crate::{Effect, Item, links_in};

/// The most characters in a summary.
const SUMMARY_CHARS: usize = 200;

/// A line of a comment, without its dashes.
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
    /// Whether it starts with exactly three dashes.
    pub is_doc: bool,
}

#[derive(Default)]
pub struct Doc {
    pub effect: Option<Effect>,
    pub effect_span: Option<Span>,
    /// Markdown.
    pub prose: String,
    pub prose_start: Option<Span>,
    pub parameters: Vec<Item>,
    /// A result that its tag does not name has an empty name.
    pub results: Vec<Item>,
    pub deprecated: Option<String>,
    pub links: Vec<Span>,
}

/// What a line without a tag continues.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Prose,
    Parameter,
    Result,
    Usage,
    Ignored,
}

impl Doc {
    pub fn read(lines: &[Line<'_>], bytes: &[u8]) -> Self {
        let mut doc = Self::default();
        let (mut open, mut usage) = (Open::Prose, String::new());
        let is_old_code = lines.iter().all(|line| !line.is_doc) && lines.iter().take(2).any(|line| is_code(&line.text));
        for line in lines {
            let mut text = line.text.trim_end();
            if let Some(rest) = doc.take_effect(line, bytes) {
                (text, open) = (rest.trim(), Open::Prose);
            } else if is_old_code || is_noise(text) {
                continue;
            }
            if let Some((before, reason)) = text.split_once("@deprecated").filter(|(before, _)| !before.ends_with('`'))
            {
                doc.deprecated = Some(reason.trim().to_owned());
                text = before.trim_end();
            }
            if let Some(tag) = text.trim_start().strip_prefix('@').filter(|tag| tag.starts_with(char::is_alphabetic)) {
                open = doc.read_tag(tag, line.is_doc, &mut usage);
                continue;
            }
            let item = match open {
                Open::Parameter => doc.parameters.last_mut(),
                Open::Result => doc.results.last_mut(),
                _ => None,
            };
            match (open, item) {
                (_, Some(item)) if !text.is_empty() => {
                    item.description = format!("{} {}", item.description, text.trim()).trim().to_owned()
                }
                (Open::Usage, _) => usage.extend([text, "\n"]),
                (Open::Prose, _) => {
                    doc.prose_start = doc.prose_start.or((!text.is_empty()).then_some(line.span));
                    doc.prose.extend([text, "\n"]);
                }
                _ if text.is_empty() => open = Open::Prose,
                _ => {}
            }
        }
        doc.prose = doc.prose.trim().replace('\t', "    ").replace(|c: char| c.is_control() && c != '\n', " ");
        if !usage.trim().is_empty() {
            doc.prose = format!("{}\n\n```lua\n{}\n```", doc.prose, usage.trim()).trim_start().to_owned();
        }
        if doc.effect.is_some() {
            doc.links = links(lines, bytes);
        }
        doc
    }

    /// Takes the first stack effect, and returns the rest of its line.
    fn take_effect<'a>(&mut self, line: &'a Line<'_>, bytes: &[u8]) -> Option<&'a str> {
        let text = line.text.trim_start();
        // An aside such as `(old -- do not use)` in a plain comment is no effect.
        let (effect, rest) = Effect::parse(text)
            .filter(|_| self.effect.is_none() && (line.is_doc || text[1..].starts_with([' ', '\t'])))?;
        let start = line.span.start as usize + memchr::memchr(b'(', &bytes[line.span.range()])?;
        self.effect_span = Some(Span::new(start, (start + text.len() - rest.len()).min(line.span.end as usize)));
        self.effect = Some(effect);
        Some(rest)
    }

    fn read_tag(&mut self, text: &str, may_be_luals: bool, usage: &mut String) -> Open {
        let (head, rest) = split_word(text);
        let (tag, modifier) = head.split_once('[').unwrap_or((head, ""));
        // LuaLS puts a type where LDoc starts a sentence, and only ever after three dashes.
        let has_type = |text| may_be_luals && starts_with_type(text);
        let mut item = match tag {
            "param" | "arg" if has_type(split_word(rest).1) => parameter(rest),
            "param" | "arg" => parameter_named(rest),
            "tparam" => typed(split_word(rest).0, parameter_named(split_word(rest).1)),
            "string" | "number" | "int" | "bool" | "func" | "tab" | "thread" | "array" => {
                typed(tag, parameter_named(rest))
            }
            "vararg" => typed(split_word(rest).0, Item::named("...")),
            "return" | "returns" | "treturn" => {
                let is_typed = tag == "treturn" || has_type(rest);
                self.results.extend(if is_typed { results(rest, tag == "treturn") } else { vec![described("", rest)] });
                return Open::Result;
            }
            "usage" | "example" => {
                usage.extend([rest, "\n"]);
                return Open::Usage;
            }
            "brief" | "description" | "summary" => {
                self.prose.extend([rest, "\n"]);
                return Open::Prose;
            }
            "recipe" => {
                *self = Self::default();
                return Open::Ignored;
            }
            "class" | "end" | "reload" | "meta" | "diagnostic" | "nodiscard" | "generic" | "type" => {
                return Open::Prose;
            }
            _ => return Open::Ignored,
        };
        item.optional |= modifier.starts_with("opt");
        self.parameters.push(item);
        Open::Parameter
    }
}

fn links(lines: &[Line<'_>], bytes: &[u8]) -> Vec<Span> {
    let mut in_fence = false;
    let prose = lines.iter().filter(|line| {
        in_fence ^= line.text.trim_start().starts_with("```");
        !in_fence && !line.text.starts_with("    ") && !line.text.trim_start().starts_with("@param")
    });
    let find = |line: &Line<'_>, name: &str| {
        let start = line.span.start as usize
            + 1
            + memchr::memmem::find(&bytes[line.span.range()], format!("[{name}]").as_bytes())?;
        Some(Span::new(start, start + name.len()))
    };
    prose.flat_map(|line| links_in(&line.text).into_iter().filter_map(move |(_, name)| find(line, name))).collect()
}

/// The first word, in which brackets may hold spaces, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let mut depth = 0_i32;
    let end = text.find(|c: char| {
        depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
        c.is_whitespace() && depth <= 0
    });
    end.map_or((text, ""), |end| (&text[..end], text[end..].trim_start()))
}

fn long_type(tag: &str) -> &str {
    match tag {
        "int" => "integer",
        "bool" => "boolean",
        "func" => "function",
        "tab" | "array" => "table",
        other => other,
    }
}

/// Whether the first word of `text` is a type rather than the start of a sentence.
fn starts_with_type(text: &str) -> bool {
    const TYPES: [&str; 12] = [
        "nil", "any", "boolean", "bool", "string", "number", "integer", "int", "table", "function", "thread",
        "userdata",
    ];
    let (word, rest) = split_word(text);
    let word = word.trim_end_matches(',');
    let is_marked = word.starts_with("fun(")
        || word.starts_with("table<")
        || word.ends_with("[]")
        || (word.len() > 1 && word.contains(['|', '?']));
    let is_alone = rest.is_empty() || rest.starts_with(['#', '@']) || rest.starts_with(char::is_uppercase);
    let is_class = word.starts_with(char::is_uppercase)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        && (is_alone || !rest.contains(' ') && word.len() > 3);
    is_marked
        || is_class
        || (TYPES.contains(&word) && !matches!(split_word(rest).0, "of" | "to" | "containing" | "with" | "that"))
}

fn typed(type_name: &str, item: Item) -> Item {
    let plain =
        type_name.trim_end_matches([',', ':']).trim_matches('?').trim_end_matches("|nil").trim_start_matches('|');
    let optional = item.optional
        || type_name.starts_with('?') && !type_name.contains('|')
        || type_name.trim_end_matches(',').ends_with('?')
        || type_name.ends_with("|nil");
    let plain =
        if plain.starts_with("fun(") { "function".to_owned() } else { long_type(plain).split_whitespace().collect() };
    Item { type_name: Some(plain).filter(|name| !name.is_empty()), optional, ..item }
}

fn described(name: &str, description: &str) -> Item {
    let description = description.trim_start_matches(['#', '@', '-', ':', ' ']).to_owned();
    let name = name.trim_end_matches([':', ',']);
    Item { name: name.trim_end_matches('?').to_owned(), type_name: None, optional: name.ends_with('?'), description }
}

fn parameter_named(text: &str) -> Item {
    let (name, description) = split_word(text);
    described(name, description)
}

fn parameter(text: &str) -> Item {
    let (name, rest) = split_word(text);
    let (type_name, description) = split_word(rest);
    typed(type_name, described(name, description))
}

/// `integer count # how many`, `number x, number y`, or LDoc's type and description.
fn results(mut text: &str, is_ldoc_typed: bool) -> Vec<Item> {
    let mut items = Vec::new();
    loop {
        let (type_name, rest) = split_word(text);
        let (name, after) = split_word(rest);
        let is_short = after.is_empty()
            || after.starts_with(['#', '@'])
            || name.ends_with(',')
            || after.starts_with(char::is_uppercase);
        let is_named = !is_ldoc_typed
            && !type_name.ends_with(',')
            && is_short
            && crate::wiring::is_identifier(name.trim_end_matches(','));
        let (last, name, rest) = if is_named { (name, name, after) } else { (type_name, "", rest) };
        let continues = last.ends_with(',') && starts_with_type(rest);
        items.push(typed(type_name, described(name, if continues { "" } else { rest })));
        if !continues {
            return items;
        }
        text = rest;
    }
}

/// Whether a line is a rule of dashes or stars, or meant for another tool.
fn is_noise(text: &str) -> bool {
    let text = text.trim();
    let is_rule = text.len() > 1 && text.chars().all(|c| "-=*#~_+/%@ ".contains(c));
    is_rule || text == "-" || text.starts_with("luacheck:")
}

/// Whether a line looks like code that was commented out.
fn is_code(text: &str) -> bool {
    let text = text.trim();
    let is_call =
        text.ends_with(')') && text.split('(').next().is_some_and(|name| !name.is_empty() && !name.contains(' '));
    text == "end"
        || is_call
        || (text.starts_with("local ") && text.contains('='))
        || (text.starts_with("function ") && text.ends_with(')'))
}

/// The first sentence of some Markdown, on one line.
pub fn first_sentence(prose: &str) -> String {
    let paragraph = prose.lines().map(str::trim).take_while(|line| !line.is_empty() && !line.starts_with("```"));
    let text = paragraph.take(8).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let text = text.trim_start_matches(['#', '%', '=', ' ']).trim_end_matches(['%', '=', '-', ' ']);
    let ends_sentence = |(at, _): &(usize, &str)| {
        !["e.g", "i.e", " ie", " eg", "etc", "Mr", "vs", ".."].iter().any(|short| text[..*at].ends_with(short))
    };
    let sentence = text.match_indices(". ").find(ends_sentence).map_or(text, |(at, _)| &text[..=at]);
    match sentence.char_indices().nth(SUMMARY_CHARS) {
        Some((cut, _)) => format!("{}…", sentence[..cut].trim_end()),
        None => sentence.to_owned(),
    }
}
