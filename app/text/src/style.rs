//! A file's own habits, which new text follows: its line ends and its indentation.

use ropey::Rope;

use crate::{Lines, TAB_COLUMNS};

const SAMPLED_LINES: usize = 500;
const MAX_INDENT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Indent {
    Tabs,
    Spaces(usize),
}

impl Indent {
    pub fn unit(self) -> String {
        match self {
            Self::Tabs => "\t".into(),
            Self::Spaces(count) => " ".repeat(count),
        }
    }

    pub fn columns(self) -> usize {
        match self {
            Self::Tabs => TAB_COLUMNS,
            Self::Spaces(count) => count,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub line_end: &'static str,
    pub indent: Indent,
}

impl Style {
    /// What most of the first lines do; two spaces and LF where they do not say.
    pub fn of(rope: &Rope) -> Self {
        let (mut line_end_votes, mut tabbed, mut spaced) = ([0; 3], 0, 0);
        let (mut step_votes, mut previous_depth) = ([0; MAX_INDENT + 1], 0);
        for line in 0..rope.len_lines().min(SAMPLED_LINES) {
            line_end_votes[rope.line_to_byte(line + 1) - rope.line_range(line).end] += 1;
            let Some(depth) = rope.depth(line) else { continue };
            match rope.char_after(rope.line_to_byte(line)) {
                Some('\t') => tabbed += 1,
                Some(' ') => spaced += 1,
                _ => {}
            }
            if let Some(votes) = step_votes.get_mut(depth.saturating_sub(previous_depth)) {
                *votes += 1;
            }
            previous_depth = depth;
        }
        let step = (2..=MAX_INDENT).rev().max_by_key(|&step| step_votes[step]).unwrap_or(2);
        Self {
            line_end: if line_end_votes[2] > line_end_votes[1] { "\r\n" } else { "\n" },
            indent: if tabbed > spaced { Indent::Tabs } else { Indent::Spaces(step) },
        }
    }

    /// `text` with this file's line ends.
    pub fn adapt(self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\n', self.line_end)
    }
}
