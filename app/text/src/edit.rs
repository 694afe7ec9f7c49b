//! An edit as a value: it can be applied, inverted, and asked where a position ends up.

use std::ops::Range;

use ropey::Rope;
use similar::DiffTag;

use crate::compare::line_hunks;

/// Which side a position takes when text is put exactly there, or replaces what surrounds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bias {
    Before,
    After,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Replacement {
    old: Range<usize>,
    new_start: usize,
    text: String,
}

impl Replacement {
    fn new_range(&self) -> Range<usize> {
        self.new_start..self.new_start + self.text.len()
    }
}

/// Replacements that happen at once, in order and without overlap.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edit {
    replacements: Vec<Replacement>,
}

impl Edit {
    /// Ranges are in the text before the edit. Where they overlap, the earlier one wins.
    pub fn new(replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> Self {
        let mut sorted: Vec<_> = replacements.into_iter().collect();
        sorted.sort_by_key(|(range, _)| range.start);
        let (mut old_end, mut new_end) = (0, 0);
        let replacements = sorted.into_iter().map(|(range, text)| {
            let old = range.start.max(old_end)..range.end.max(old_end);
            let new_start = new_end + old.start - old_end;
            (old_end, new_end) = (old.end, new_start + text.len());
            Replacement { old, new_start, text }
        });
        Self { replacements: replacements.collect() }
    }

    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self::new([(range, text.into())])
    }

    /// A small edit that turns `old` into `new`, so that cursors in unchanged text stay where they are.
    pub fn between(old: &str, new: &str) -> Self {
        let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
        let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
        let hunks = line_hunks(&old_lines, &new_lines);
        let (mut old_at, mut new_at) = (0, 0);
        Self::new(hunks.iter().filter_map(|hunk| {
            let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
            let (old_start, new_start) = (old_at, new_at);
            old_at += bytes(&old_lines[hunk.old_range()]);
            new_at += bytes(&new_lines[hunk.new_range()]);
            (hunk.tag() != DiffTag::Equal).then(|| {
                let (removed, added) = (&old[old_start..old_at], &new[new_start..new_at]);
                let head = common_bytes(removed.chars(), added.chars());
                let tail = common_bytes(removed[head..].chars().rev(), added[head..].chars().rev());
                (old_start + head..old_at - tail, added[head..added.len() - tail].to_owned())
            })
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.iter().all(|replacement| replacement.old.is_empty() && replacement.text.is_empty())
    }

    /// The first position that it touches.
    pub fn start(&self) -> Option<usize> {
        self.replacements.first().map(|replacement| replacement.old.start)
    }

    /// Each range of the old text, and what takes its place.
    pub(crate) fn replacements(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.replacements.iter().map(|replacement| (replacement.old.clone(), replacement.text.as_str()))
    }

    /// Where each replacement's text stands afterwards.
    pub fn new_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.replacements.iter().map(Replacement::new_range)
    }

    /// Changes the rope, and returns the edit that changes it back.
    pub fn apply(&self, rope: &mut Rope) -> Self {
        let inverse = self.replacements.iter().map(|replacement| {
            let start = rope.byte_to_char(replacement.new_start);
            let removed = start..rope.byte_to_char(replacement.new_start + replacement.old.len());
            let text = rope.slice(removed.clone()).to_string();
            rope.remove(removed);
            rope.insert(start, &replacement.text);
            Replacement { old: replacement.new_range(), new_start: replacement.old.start, text }
        });
        Self { replacements: inverse.collect() }
    }

    /// Where `position` is after the edit.
    pub fn map(&self, position: usize, bias: Bias) -> usize {
        let reached = self.replacements.partition_point(|Replacement { old, .. }| {
            old.start < position || (old.start == position && old.is_empty() && bias == Bias::After)
        });
        let Some(last) = self.replacements[..reached].last() else { return position };
        match (position.checked_sub(last.old.end), bias) {
            (Some(beyond), _) => last.new_range().end + beyond,
            (None, Bias::Before) => last.new_start,
            (None, Bias::After) => last.new_range().end,
        }
    }
}

fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
