//! One file's text with its history. Every change goes through here, so all of them share undo and cursor mapping.

use std::collections::VecDeque;

use ropey::Rope;

use crate::history::{History, Revert, Step};
use crate::{Contents, Edit, Grouping, Highlighter, Language, Lines, Patch, Selection, Selections, Style};

/// How many edits a view may fall behind and still have its cursors moved exactly.
const REMEMBERED_EDITS: usize = 1024;

pub struct Buffer {
    contents: Contents,
    style: Style,
    history: History,
    revision: u64,
    recent: VecDeque<Edit>,
    highlighter: Highlighter,
}

impl Buffer {
    pub fn new(contents: Contents, language: Language) -> Self {
        Self {
            style: Style::of(&contents.rope),
            contents,
            history: History::default(),
            revision: 0,
            recent: VecDeque::new(),
            highlighter: Highlighter::new(language),
        }
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn rope(&self) -> &Rope {
        &self.contents.rope
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn language(&self) -> Language {
        self.highlighter.language()
    }

    pub fn set_language(&mut self, language: Language) {
        self.highlighter = Highlighter::new(language);
    }

    /// The text together with its colours, which are worked out as they are asked for.
    pub fn highlighted(&mut self) -> (&Rope, &mut Highlighter) {
        (&self.contents.rope, &mut self.highlighter)
    }

    /// Grows with every change, undo included.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The edits made after `revision`, unless it is too long ago.
    pub fn edits_since(&self, revision: u64) -> Option<impl Iterator<Item = &Edit>> {
        let count = usize::try_from(self.revision.checked_sub(revision)?).ok()?;
        Some(self.recent.range(self.recent.len().checked_sub(count)?..))
    }

    /// Makes an undoable edit. Undo brings the cursors `before` back, and redo those `after`.
    pub fn edit(&mut self, edit: Edit, before: Selections, after: Selections, grouping: Grouping) {
        if !edit.is_empty() {
            let reverts = vec![self.apply(Revert::Edit(edit))];
            self.history.push(Step { reverts, before, after, grouping });
        }
    }

    /// Makes `patch` as one undo step, however large at little cost. It must have been made for the text as it is.
    pub fn patch(&mut self, patch: Patch) {
        debug_assert!(patch.before == self.contents);
        let Some(start) = patch.edit.start().filter(|_| !patch.is_empty()) else { return };
        let caret = Selections::from(Selection::caret(start));
        let reverts = vec![self.apply(Revert::Patch(patch.into()))];
        self.history.push(Step { reverts, before: caret.clone(), after: caret, grouping: Grouping::Alone });
    }

    /// As [`Self::patch`], for one that leads to another version of the file, whose habits the buffer takes on.
    pub fn adopt(&mut self, patch: Patch) {
        let byte_order_mark = patch.after.byte_order_mark;
        self.patch(patch);
        (self.contents.byte_order_mark, self.style) = (byte_order_mark, Style::of(self.rope()));
    }

    /// Takes on other contents, as one undo step.
    pub fn set_contents(&mut self, contents: &Contents) {
        self.adopt(Patch::between(self.contents.clone(), contents.clone()));
    }

    /// What takes time to free, for another thread to drop.
    pub fn into_bulk(self) -> impl Send {
        (self.contents, self.history, self.recent)
    }

    /// Makes the next edit start a new undo step.
    pub fn end_step(&mut self) {
        self.history.last_step_is_open = false;
    }

    /// Takes back a step. Returns the cursors from before it, and what kind it was.
    pub fn undo(&mut self) -> Option<(Selections, Grouping)> {
        let step = self.history.done.pop()?;
        let (step, outcome) = self.revert(step);
        self.history.undone.push(step);
        Some(outcome)
    }

    pub fn redo(&mut self) -> Option<(Selections, Grouping)> {
        let step = self.history.undone.pop()?;
        let (step, outcome) = self.revert(step);
        self.history.done.push(step);
        Some(outcome)
    }

    fn revert(&mut self, step: Step) -> (Step, (Selections, Grouping)) {
        self.end_step();
        let reverts = step.reverts.into_iter().rev().map(|revert| self.apply(revert)).collect();
        let outcome = (self.rope().snap_all(&step.before), step.grouping);
        (Step { reverts, before: step.after, after: step.before, grouping: step.grouping }, outcome)
    }

    /// Returns what takes it back.
    fn apply(&mut self, change: Revert) -> Revert {
        let (edit, revert) = match change {
            Revert::Edit(edit) => (edit.clone(), Revert::Edit(edit.apply(&mut self.contents.rope))),
            Revert::Patch(patch) => {
                self.contents.rope = patch.after.rope.clone();
                (patch.edit.clone(), Revert::Patch(patch.inverted().into()))
            }
        };
        self.record(edit);
        revert
    }

    /// Tells the highlighter and the views of an edit that the rope has had.
    fn record(&mut self, edit: Edit) {
        self.highlighter.changed_from(self.rope().byte_to_line(edit.start().unwrap_or(0)));
        self.revision += 1;
        if self.recent.len() == REMEMBERED_EDITS {
            self.recent.pop_front();
        }
        self.recent.push_back(edit);
    }
}
