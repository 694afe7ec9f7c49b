//! Cursors and what they select.

use std::ops::{Range, RangeInclusive};

use ropey::Rope;

use crate::{Bias, Edit};

/// The text between `anchor` and `head`; the caret is at `head`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: usize,
    pub head: usize,
    /// The column that moving up and down aims for, so that a short line on the way does not lose it.
    pub goal_column: Option<usize>,
}

impl Selection {
    pub fn new(anchor: usize, head: usize) -> Self {
        Self { anchor, head, goal_column: None }
    }

    pub fn caret(position: usize) -> Self {
        Self::new(position, position)
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    /// The lines that it touches. One that stops at the start of a line leaves that line out.
    pub fn lines(self, rope: &Rope) -> RangeInclusive<usize> {
        let Range { start, end } = self.range();
        rope.byte_to_line(start)..=rope.byte_to_line(end.saturating_sub(1).max(start))
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.head
    }
}

impl From<Range<usize>> for Selection {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// One or more selections, in order and apart. The primary one is the one that the view follows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selections {
    all: Vec<Selection>,
    primary: usize,
}

impl Default for Selections {
    fn default() -> Self {
        Selection::default().into()
    }
}

impl From<Selection> for Selections {
    fn from(selection: Selection) -> Self {
        Self { all: vec![selection], primary: 0 }
    }
}

impl Selections {
    /// Sorts them and merges those that overlap. `primary` is an index into `selections`.
    pub fn new(mut selections: Vec<Selection>, primary: usize) -> Self {
        let Some(&chosen) = selections.get(primary).or(selections.last()) else { return Self::default() };
        selections.sort_by_key(|selection| (selection.range().start, selection.range().end));
        let (mut all, mut primary) = (Vec::<Selection>::new(), 0);
        for next in selections {
            match all.last_mut() {
                Some(last) if overlap(*last, next) => {
                    let (start, end) = (last.range().start, last.range().end.max(next.range().end));
                    (last.anchor, last.head) = if last.head < last.anchor { (end, start) } else { (start, end) };
                }
                _ => all.push(next),
            }
            if next == chosen {
                primary = all.len() - 1;
            }
        }
        Self { all, primary }
    }

    pub fn all(&self) -> &[Selection] {
        &self.all
    }

    pub fn primary(&self) -> Selection {
        self.all[self.primary]
    }

    /// These and one more, which becomes the primary one.
    pub fn with(&self, added: Selection) -> Self {
        Self::new([&self.all[..], &[added]].concat(), self.all.len())
    }

    pub fn map(&self, change: impl FnMut(Selection) -> Selection) -> Self {
        Self::new(self.all.iter().copied().map(change).collect(), self.primary)
    }

    /// The same text, selected after `edit`. A caret stays behind what is put at it.
    pub fn through(&self, edit: &Edit) -> Self {
        self.map(|Selection { anchor, head, .. }| {
            Selection::new(edit.map(anchor, Bias::After), edit.map(head, Bias::After))
        })
    }

    /// Those that touch `range`.
    pub fn touching(&self, range: Range<usize>) -> &[Selection] {
        let from = &self.all[self.all.partition_point(|selection| selection.range().end < range.start)..];
        &from[..from.partition_point(|selection| selection.range().start <= range.end)]
    }
}

fn overlap(first: Selection, second: Selection) -> bool {
    let (end, start) = (first.range().end, second.range().start);
    start < end || (start == end && (first.is_empty() || second.is_empty()))
}
