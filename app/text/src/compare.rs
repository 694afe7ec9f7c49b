//! Two versions of a text, line by line.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use crate::LONG_LINE_BYTES;

const CONTEXT_LINES: usize = 2;

/// One row of a side-by-side view.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ComparedLine {
    /// Each version's line and its text, if it has one here.
    pub sides: [Option<(usize, String)>; 2],
    pub differs: bool,
}

/// The lines that differ, with a few around them.
pub fn compare(left: &str, right: &str) -> Vec<ComparedLine> {
    let [left, right] = [left, right].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let side = |lines: &[&str], line: usize| {
        let text = lines[line].trim_end();
        (line, text[..text.floor_char_boundary(LONG_LINE_BYTES)].to_owned())
    };
    let mut rows = Vec::new();
    for hunk in similar::group_diff_ops(line_hunks(&left, &right), CONTEXT_LINES).into_iter().flatten() {
        let (tag, mut old, mut new) = hunk.as_tag_tuple();
        for _ in 0..old.len().max(new.len()) {
            let sides = [old.next().map(|line| side(&left, line)), new.next().map(|line| side(&right, line))];
            rows.push(ComparedLine { sides, differs: tag != DiffTag::Equal });
        }
    }
    rows
}

pub(crate) fn line_hunks(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // Past the deadline the hunks are merely coarser.
    let deadline = Instant::now() + Duration::from_millis(100);
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}
