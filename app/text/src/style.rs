//! A file's own habits, which new text follows: its line ends and its indentation.

use ropey::Rope;

use crate::{Lines, TAB_COLUMNS};

const SAMPLED_LINES: usize = 500;
const MAX_INDENT: usize = 8;
/// As in Lua, a carriage return alone ends a line too. The last wins a tie.
const LINE_ENDS: [&str; 3] = ["\r", "\r\n", "\n"];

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
        let (mut line_end_votes, mut tabbed, mut spaced) = ([0; LINE_ENDS.len()], 0, 0);
        let (mut step_votes, mut previous_depth) = ([0; MAX_INDENT + 1], 0);
        for line in 0..rope.len_lines().min(SAMPLED_LINES) {
            let line_end = rope.text(rope.line_range(line).end..rope.line_to_byte(line + 1));
            LINE_ENDS.iter().position(|known| *known == line_end).into_iter().for_each(|at| line_end_votes[at] += 1);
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
            line_end: LINE_ENDS
                .into_iter()
                .zip(line_end_votes)
                .max_by_key(|(_, votes)| *votes)
                .map_or("\n", |(end, _)| end),
            indent: if tabbed > spaced { Indent::Tabs } else { Indent::Spaces(step) },
        }
    }

    /// `text` with this file's line ends.
    pub fn adapt(self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', self.line_end)
    }
}
