//! Numbers and colours in a line of code, and how to write them back with another value.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::{Role, Span, is_word_char};

const MAX_DECIMALS: usize = 9;

/// A decimal number, with its sign if it has one of its own.
#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    pub range: Range<usize>,
    value: f64,
    decimals: usize,
    /// A minus sign put here would start a comment.
    follows_minus: bool,
}

impl Number {
    /// The one that touches `offset` in a highlighted line.
    pub fn at(line: &str, spans: &[Span], offset: usize) -> Option<Self> {
        let touches = |span: &&Span| span.role == Role::Number && (span.range.start..=span.range.end).contains(&offset);
        let mut range = spans.iter().find(touches)?.range.clone();
        let digits = line.get(range.clone())?;
        if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return None;
        }
        let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        if let Some(before) = line[..range.start].strip_suffix('-') {
            let before = before.trim_end();
            let after_keyword = spans.iter().any(|span| span.role == Role::Keyword && span.range.end == before.len());
            let subtracts = before.ends_with(|last| is_word_char(last) || ")]".contains(last)) && !after_keyword;
            range.start -= usize::from(!subtracts);
        }
        let value = line[range.clone()].parse().ok()?;
        Some(Self { follows_minus: line[..range.start].ends_with('-'), range, value, decimals })
    }

    /// Its text after so many steps. A step is its last digit, or about a hundredth of a large number.
    /// A `fine` step is a tenth of that.
    pub fn stepped(&self, steps: i32, fine: bool) -> String {
        let magnitude = self.value.abs().max(f64::MIN_POSITIVE).log10().floor() as i32;
        let exponent = (magnitude - 2).max(-(self.decimals as i32)) - i32::from(fine && steps != 0);
        let decimals = self.decimals.max(((-exponent).max(0) as usize).min(MAX_DECIMALS));
        let text = format!("{:.decimals$}", self.value + f64::from(steps) * 10_f64.powi(exponent));
        match text.strip_prefix('-') {
            Some(zero) if zero.bytes().all(|byte| matches!(byte, b'0' | b'.')) => zero.to_owned(),
            Some(_) if self.follows_minus => format!(" {text}"),
            _ => text,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Notation {
    /// Each channel's place within the literal, and the number that stands for full strength.
    Channels(Vec<(Range<usize>, f32)>),
    Hex,
}

/// A colour: `{1, 0.5, 0}`, `setColor(255/255, 128/255, 0)` or `"#ff8000"`.
#[derive(Debug, Clone, PartialEq)]
pub struct Colour {
    pub range: Range<usize>,
    /// Red, green, blue and perhaps alpha, from 0 to 1.
    pub channels: Vec<f32>,
    text: String,
    notation: Notation,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

impl Colour {
    /// Those in a highlighted line.
    pub fn all_in(line: &str, spans: &[Span]) -> Vec<Self> {
        static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"[({][0-9./ ]+(?:,[0-9./ ]+){2,3}[)}]|["']#[[:xdigit:]]{6}(?:[[:xdigit:]]{2})?["']"#)
        });
        let found = CANDIDATE.find_iter(line).filter_map(|found| {
            match spans.iter().find(|span| span.range.contains(&found.start()))?.role {
                Role::String => Self::from_hex(found.range(), found.as_str()),
                Role::Punctuation => Self::from_channels(found.range(), found.as_str(), &line[..found.start()]),
                _ => None,
            }
        });
        found.collect()
    }

    fn from_hex(range: Range<usize>, text: &str) -> Option<Self> {
        let digits = text[1..text.len() - 1].strip_prefix('#')?;
        let channel = |at| u8::from_str_radix(&digits[at..at + 2], 16).ok().map(|byte| f32::from(byte) / 255.0);
        let channels = (0..digits.len()).step_by(2).map(channel).collect::<Option<_>>()?;
        Some(Self { range, channels, text: text.to_owned(), notation: Notation::Hex })
    }

    fn from_channels(range: Range<usize>, text: &str, before: &str) -> Option<Self> {
        static CHANNEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9.]+)(?: */ *([0-9.]+))?"));
        static COLOUR_WORD: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i-u)(colou?r|tint|clear|rgb|palette)\w*[ =]*$"));
        let (mut channels, mut places) = (Vec::new(), Vec::new());
        for parts in CHANNEL.captures_iter(text) {
            let full = parts.get(2).map_or(Some(1.0), |divisor| (divisor.as_str() == "255").then_some(255.0))?;
            channels.push(parts[1].parse::<f32>().ok().map(|value| value / full).filter(|&value| value <= 1.0)?);
            places.push((parts.get(1)?.range(), full));
        }
        // Three small numbers may as well be a position, so something has to speak for a colour.
        let looks_like_one = text.contains('/') || (text.starts_with('{') && text.contains('.'));
        (matches!(channels.len(), 3 | 4) && (looks_like_one || COLOUR_WORD.is_match(before))).then(|| Self {
            range,
            channels,
            text: text.to_owned(),
            notation: Notation::Channels(places),
        })
    }

    /// Its text with other channels, in the same notation. Those that did not change keep their digits.
    pub fn written(&self, channels: &[f32]) -> String {
        let mut text = self.text.clone();
        for (index, (&new, &old)) in channels.iter().zip(&self.channels).enumerate().rev() {
            if (new - old).abs() < 0.5 / 255.0 {
                continue;
            }
            let byte = (new * 255.0).round() as u8;
            match &self.notation {
                Notation::Hex => text.replace_range(2 + 2 * index..4 + 2 * index, &format!("{byte:02x}")),
                Notation::Channels(places) => {
                    let (place, full) = places[index].clone();
                    let digits =
                        if full > 1.0 { byte.to_string() } else { ((new * 100.0).round() / 100.0).to_string() };
                    text.replace_range(place, &digits);
                }
            }
        }
        // Whole numbers alone, as of black or white, would no longer look like a colour.
        if self.text.contains('.') && !text.contains('.') {
            text.insert_str(text.find(',').map_or(0, |comma| text[..comma].trim_end().len()), ".0");
        }
        text
    }
}
