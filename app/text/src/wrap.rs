//! Breaks one line into pieces that fit a width.

use std::ops::Range;

use ropey::Rope;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::{Lines, TAB_COLUMNS};

/// A longer line is data rather than prose. It is cut evenly, which needs no look at its text.
const MOST_BYTES_BY_WORDS: usize = 4_000;

pub struct Wrapped<'a> {
    rope: &'a Rope,
    line: Range<usize>,
    breaks: Breaks,
    /// How many columns the pieces after the first are set in by, to line up with it.
    indent: usize,
}

enum Breaks {
    /// Where each piece after the first starts.
    At(Vec<usize>),
    Every {
        characters: usize,
    },
}

impl<'a> Wrapped<'a> {
    /// Without a number of `columns`, the line is one piece.
    pub fn new(rope: &'a Rope, line: usize, columns: Option<usize>) -> Self {
        let range = rope.line_range(line);
        let (breaks, indent) = match columns.map(|columns| columns.max(1)) {
            None => (Breaks::At(Vec::new()), 0),
            Some(columns) if range.len() > MOST_BYTES_BY_WORDS => {
                // Any other character may be two columns wide.
                let is_ascii = rope.byte_slice(range.clone()).len_chars() == range.len();
                (Breaks::Every { characters: if is_ascii { columns } else { columns.div_ceil(2) } }, 0)
            }
            Some(columns) => {
                let indent = rope.depth(line).filter(|&depth| depth <= columns / 2).unwrap_or(0);
                let breaks = between_words(&rope.text(range.clone()), columns, indent);
                (Breaks::At(breaks.into_iter().map(|offset| range.start + offset).collect()), indent)
            }
        };
        Self { rope, line: range, breaks, indent }
    }

    pub fn count(&self) -> usize {
        self.piece_at(self.line.end) + 1
    }

    /// The number of the piece that shows a caret at `position`. At a break, that is the later one.
    pub fn piece_at(&self, position: usize) -> usize {
        match &self.breaks {
            Breaks::At(starts) => starts.partition_point(|&start| start <= position),
            Breaks::Every { characters } => self.rope.byte_slice(self.line.start..position).len_chars() / characters,
        }
    }

    pub fn piece(&self, number: usize) -> Range<usize> {
        self.start_of(number)..self.start_of(number + 1)
    }

    /// The column in which a piece starts.
    pub fn indent(&self, number: usize) -> usize {
        if number == 0 { 0 } else { self.indent }
    }

    /// The column in which `position` is shown.
    pub fn column(&self, position: usize) -> usize {
        let number = self.piece_at(position);
        self.indent(number) + self.rope.text(self.start_of(number)..position).graphemes(true).fold(0, column_after)
    }

    /// The position that a piece shows in `column`, or else its last.
    pub fn at_column(&self, number: usize, column: usize) -> usize {
        let (piece, mut reached) = (self.piece(number), 0);
        let text = self.rope.text(piece.clone());
        let found = text.grapheme_indices(true).find(|(_, grapheme)| {
            reached = column_after(reached, grapheme);
            self.indent(number) + reached > column
        });
        let last = text.grapheme_indices(true).next_back().filter(|_| number + 1 < self.count());
        found.or(last).map_or(piece.end, |(offset, _)| piece.start + offset)
    }

    fn start_of(&self, number: usize) -> usize {
        match &self.breaks {
            _ if number == 0 => self.line.start,
            Breaks::At(starts) => starts.get(number - 1).copied().unwrap_or(self.line.end),
            Breaks::Every { characters } => {
                let text = self.rope.byte_slice(self.line.clone());
                self.line.start + text.char_to_byte((number * characters).min(text.len_chars()))
            }
        }
    }
}

fn column_after(column: usize, grapheme: &str) -> usize {
    if grapheme == "\t" { (column / TAB_COLUMNS + 1) * TAB_COLUMNS } else { column + grapheme.width().max(1) }
}

/// Breaks after a blank where there is one, and else inside the word.
fn between_words(text: &str, columns: usize, indent: usize) -> Vec<usize> {
    let (mut breaks, mut start, mut room) = (Vec::new(), 0, columns);
    loop {
        let (mut column, mut word_start, mut follows_blank, mut has_word) = (0, None, false, false);
        let overflow = text[start..].grapheme_indices(true).find(|&(offset, grapheme)| {
            let is_blank = matches!(grapheme, " " | "\t");
            if follows_blank && has_word && !is_blank {
                word_start = Some(offset);
            }
            // One blank may hang over the edge, so that the next piece starts with a word.
            let hangs = is_blank && column <= room;
            (column, follows_blank, has_word) = (column_after(column, grapheme), is_blank, has_word || !is_blank);
            offset > 0 && column > room && !hangs
        });
        let Some((offset, _)) = overflow else { return breaks };
        (start, room) = (start + word_start.unwrap_or(offset), columns - indent);
        breaks.push(start);
    }
}
