//! A file's own habits, which new text follows: its line ends and its indentation.

use ropey::Rope;

use crate::lines::column_after;
use crate::{Lines, TAB_COLUMNS};

const SAMPLED_BYTES: usize = 32_000;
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
        let sample = rope.text(0..rope.snap(SAMPLED_BYTES));
        let (mut tabbed, mut spaced, mut step_votes, mut previous_depth) = (0, 0, [0; MAX_INDENT + 1], 0);
        for line in sample.split(['\r', '\n']) {
            let Some(indentation) = line.find(|first| !matches!(first, ' ' | '\t')).map(|end| &line[..end]) else {
                continue;
            };
            tabbed += usize::from(indentation.starts_with('\t'));
            spaced += usize::from(indentation.starts_with(' '));
            let depth = indentation.chars().fold(0, column_after);
            if let Some(votes) = step_votes.get_mut(depth.saturating_sub(previous_depth)) {
                *votes += 1;
            }
            previous_depth = depth;
        }
        let [pairs, returns, feeds] = ["\r\n", "\r", "\n"].map(|end| sample.matches(end).count());
        // As in Lua, a carriage return alone ends a line too. The last wins a tie.
        let line_ends = [("\r", returns - pairs), ("\r\n", pairs), ("\n", feeds - pairs)];
        let step = (2..=MAX_INDENT).rev().max_by_key(|&step| step_votes[step]).unwrap_or(2);
        Self {
            line_end: line_ends.into_iter().max_by_key(|(_, votes)| *votes).map_or("\n", |(end, _)| end),
            indent: if tabbed > spaced { Indent::Tabs } else { Indent::Spaces(step) },
        }
    }

    /// `text` with this file's line ends.
    pub fn adapt(self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', self.line_end)
    }
}
