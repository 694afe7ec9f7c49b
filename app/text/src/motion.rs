//! The ways a cursor moves.

use ropey::Rope;

use crate::{Lines, Selection, is_word_char};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// To the line's first character, or from there to its very start.
    LineStart,
    LineEnd,
    FileStart,
    FileEnd,
}

impl Motion {
    pub fn target(self, rope: &Rope, from: usize) -> usize {
        let line = rope.line_around(from);
        let is_blank = |character| matches!(character, ' ' | '\t');
        match self {
            Self::WordLeft if from > line.start => {
                let end = rope.skip_backward(from, is_blank);
                rope.skip_backward(end, same_kind(rope.char_before(end))).min(rope.previous_grapheme(from))
            }
            Self::WordRight if from < line.end => {
                let start = rope.skip_forward(from, is_blank);
                rope.skip_forward(start, same_kind(rope.char_after(start))).max(rope.next_grapheme(from))
            }
            Self::Left | Self::WordLeft => rope.previous_grapheme(from),
            Self::Right | Self::WordRight => rope.next_grapheme(from),
            Self::LineStart => {
                let first = rope.indentation(rope.byte_to_line(from)).end;
                if from == first { line.start } else { first }
            }
            Self::LineEnd => line.end,
            Self::FileStart => 0,
            Self::FileEnd => rope.len_bytes(),
        }
    }
}

fn same_kind(first: Option<char>) -> impl Fn(char) -> bool {
    move |next| !next.is_whitespace() && first.map(is_word_char) == Some(is_word_char(next))
}

impl Selection {
    /// After `motion`; with `extend`, the anchor stays behind.
    pub fn moved(self, rope: &Rope, motion: Motion, extend: bool) -> Self {
        match motion {
            _ if extend => Self::new(self.anchor, motion.target(rope, self.head)),
            Motion::Left if !self.is_empty() => Self::caret(self.range().start),
            Motion::Right if !self.is_empty() => Self::caret(self.range().end),
            _ => Self::caret(motion.target(rope, self.head)),
        }
    }

    /// On another line, in the column that it is aiming for.
    pub fn moved_to_line(self, rope: &Rope, line: usize, extend: bool) -> Self {
        let column = self.goal_column.unwrap_or_else(|| rope.column(self.head));
        let head = rope.at_column(line, column);
        Self { anchor: if extend { self.anchor } else { head }, head, goal_column: Some(column) }
    }
}
