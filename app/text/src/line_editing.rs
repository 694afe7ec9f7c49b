//! Commands that work on the whole lines under the cursors.

use std::ops::Range;

use crate::{Edit, Editing, Grouping, Lines, Selection};

impl Editing<'_> {
    pub fn indent_lines(&mut self) {
        let (rope, unit) = (self.buffer.rope(), self.buffer.style().indent.unit());
        let lines = self.line_blocks().into_iter().flatten().filter(|&line| !rope.line_range(line).is_empty());
        self.apply(Edit::new(lines.map(|line| rope.line_to_byte(line)).map(|start| (start..start, unit.clone()))));
    }

    pub fn outdent_lines(&mut self) {
        let (rope, step) = (self.buffer.rope(), self.buffer.style().indent.columns());
        self.apply(Edit::new(self.line_blocks().into_iter().flatten().map(|line| {
            let indentation = rope.indentation(line);
            let up_to_tab = rope.text(indentation.clone()).find('\t').map_or(indentation.len(), |tab| tab + 1);
            (indentation.start..indentation.start + up_to_tab.min(step), String::new())
        })));
    }

    /// Comments the lines out, or back in if all of them are comments.
    pub fn toggle_comment(&mut self) {
        let Some(marker) = self.buffer.language().line_comment() else { return };
        let rope = self.buffer.rope();
        let mut replacements = Vec::new();
        for block in self.line_blocks() {
            let filled = block.clone().filter(|&line| block.len() == 1 || rope.depth(line).is_some());
            let indentations: Vec<_> = filled.map(|line| rope.indentation(line)).collect();
            let starts_with = |at: usize, text: &str| rope.bytes_at(at).take(text.len()).eq(text.bytes());
            let spaced = format!("{marker} ");
            // Taking two dashes from a stack comment would leave a minus sign.
            let is_disabled = |at| starts_with(at, marker) && !starts_with(at, "---");
            if indentations.iter().all(|indentation| is_disabled(indentation.end)) {
                replacements.extend(indentations.iter().map(|&Range { end, .. }| {
                    (end..end + if starts_with(end, &spaced) { spaced.len() } else { marker.len() }, String::new())
                }));
            } else {
                let margin = indentations.iter().map(Range::len).min().unwrap_or(0);
                let places = indentations.iter().map(|indentation| indentation.start + margin);
                replacements.extend(places.map(|at| (at..at, spaced.clone())));
            }
        }
        self.apply(Edit::new(replacements));
    }

    /// Copies the lines; the cursors go with the lower copy.
    pub fn duplicate_lines(&mut self) {
        let (rope, line_end) = (self.buffer.rope(), self.buffer.style().line_end);
        self.apply(Edit::new(self.line_blocks().into_iter().map(|block| {
            let range = rope.whole_lines(block.clone());
            let missing_end = if block.end == rope.len_lines() { line_end } else { "" };
            (range.start..range.start, format!("{}{missing_end}", rope.text(range)))
        })));
    }

    pub fn delete_lines(&mut self) {
        let rope = self.buffer.rope();
        self.apply(Edit::new(self.line_blocks().into_iter().map(|block| {
            let mut range = rope.whole_lines(block.clone());
            if block.end == rope.len_lines() && block.start > 0 {
                range.start = rope.line_range(block.start - 1).end;
            }
            (range, String::new())
        })));
    }

    /// Swaps the lines with their neighbour below, or above.
    pub fn move_lines(&mut self, down: bool) {
        let (rope, blocks) = (self.buffer.rope(), self.line_blocks());
        if blocks.iter().any(|block| if down { block.end == rope.len_lines() } else { block.start == 0 }) {
            return;
        }
        let inner = |lines: Range<usize>| rope.line_to_byte(lines.start)..rope.line_range(lines.end - 1).end;
        let (mut replacements, mut shifts) = (Vec::new(), Vec::new());
        for block in blocks {
            let (upper, lower) = if down {
                (inner(block.clone()), inner(block.end..block.end + 1))
            } else {
                (inner(block.start - 1..block.start), inner(block.clone()))
            };
            let shift = if down { (lower.end - upper.end) as isize } else { -((lower.start - upper.start) as isize) };
            shifts.push((rope.line_to_byte(block.start), shift));
            let swapped = [lower.clone(), upper.end..lower.start, upper.clone()].map(|part| rope.text(part)).concat();
            replacements.push((upper.start..lower.end, swapped));
        }
        let after = self.selections.map(|old| {
            let (_, shift) = shifts[shifts.partition_point(|&(start, _)| start <= old.range().start) - 1];
            Selection::new(old.anchor.saturating_add_signed(shift), old.head.saturating_add_signed(shift))
        });
        self.commit(Edit::new(replacements), after, Grouping::Alone);
    }

    /// The runs of lines that the cursors touch, with what is folded under them.
    pub(crate) fn line_blocks(&self) -> Vec<Range<usize>> {
        let rope = self.buffer.rope();
        let mut blocks: Vec<Range<usize>> = Vec::new();
        for (first, last) in self.selections.all().iter().map(|selection| selection.lines(rope).into_inner()) {
            let fold = self.folded.binary_search_by_key(&last, |lines| lines.start);
            let end = fold.map_or(last + 1, |at| self.folded[at].end);
            match blocks.last_mut() {
                Some(last) if first <= last.end => last.end = end.max(last.end),
                _ => blocks.push(first..end),
            }
        }
        blocks
    }
}
