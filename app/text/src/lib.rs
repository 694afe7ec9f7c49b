//! Rope, selections, edits as values, undo and incremental highlighting.
