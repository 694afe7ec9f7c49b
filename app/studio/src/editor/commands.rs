//! What the editor does for each of its entries in the table of commands.

use text::{Buffer, Grouping, Language, Lines, Query, Rope, Search, Selection, Selections, structure};

use super::EditorView;
use super::document::Document;
use super::folds::Folds;
use super::navigation::Question;
use super::view::Desk;
use crate::Command;
use crate::theme::{CODE_SIZE, Tone};

/// More cursors than this would make each keystroke slow; Replace all has no limit.
pub(super) const MAX_CURSORS: usize = 10_000;
const BRACKET_JUMP_BYTES: usize = 100_000;

pub(super) fn zoomed(code_size: f32) -> f32 {
    code_size.clamp(8.0, 40.0)
}

impl EditorView {
    pub(super) fn carry_out(&mut self, command: Command, desk: &mut Desk) {
        self.completer.close();
        let document = &mut *desk.document;
        let primary = self.selections.primary();
        match command {
            Command::Undo => self.retrace(document, Buffer::undo),
            Command::Redo => self.retrace(document, Buffer::redo),
            Command::Find | Command::Replace => {
                self.find.open(self.selected_phrase(document), command == Command::Replace);
            }
            Command::FindNext => self.find_next(desk, primary.range().end, true),
            Command::FindPrevious => self.find_next(desk, primary.range().start, false),
            Command::SelectNextMatch => self.select_matches(desk, false),
            Command::SelectAllMatches => self.select_matches(desk, true),
            Command::AddCursorAbove => self.add_cursor(document.buffer.rope(), -1),
            Command::AddCursorBelow => self.add_cursor(document.buffer.rope(), 1),
            Command::ToggleComment => self.edit_lines(desk, |editing| editing.toggle_comment()),
            Command::MoveLineUp | Command::MoveLineDown => self.move_lines(document, command == Command::MoveLineDown),
            Command::DuplicateLine => self.edit(document, |editing| editing.duplicate_lines()),
            Command::DeleteLine => self.edit(document, |editing| editing.delete_lines()),
            Command::ToggleFold => self.refold(desk, move |folds, rope| {
                let head = structure::block_head(rope, rope.byte_to_line(primary.head));
                head.into_iter().for_each(|head| folds.toggle(rope, head));
            }),
            Command::FoldAll => self.refold(desk, Folds::fold_all),
            Command::UnfoldAll => {
                self.folds = Folds::default();
                self.jump_to(primary);
            }
            Command::MatchBracket => {
                let (rope, highlighter) = document.buffer.highlighted();
                let reach = primary.head.saturating_sub(BRACKET_JUMP_BYTES)..primary.head + BRACKET_JUMP_BYTES;
                if let Some([_, partner]) = structure::matching_brackets(rope, highlighter, primary.head, reach) {
                    self.jump_to(Selection::caret(partner));
                }
            }
            Command::NextProblem => {
                let starts = || document.problems.iter().map(|problem| document.buffer.rope().snap(problem.span.start));
                if let Some(next) = starts().filter(|&start| start > primary.head).min().or_else(|| starts().min()) {
                    self.jump_to(Selection::caret(next));
                }
            }
            Command::Complete => self.completer.invoke(document, primary.head),
            Command::GoToDefinition => self.ask(Question::Definition, document),
            Command::FindUses => self.ask(Question::Uses, document),
            Command::QuickFix => self.ask(Question::QuickFix, document),
            Command::TogglePreview if document.buffer.language() == Language::Markdown => {
                self.preview = self.preview.is_none().then(Default::default);
            }
            Command::TogglePreview => desk.cx.notify(Tone::Info, "Only Markdown files have a preview."),
            Command::ToggleWrap => {
                self.wraps = Some(!self.wraps(document));
                self.select(self.selections.clone());
            }
            Command::ZoomIn => *desk.code_size = zoomed(desk.code_size.round() + 1.0),
            Command::ZoomOut => *desk.code_size = zoomed(desk.code_size.round() - 1.0),
            Command::ZoomReset => *desk.code_size = CODE_SIZE,
            _ => {}
        }
    }

    /// Undoes or redoes. The game followed a tuned value, so it follows that back as well.
    pub(super) fn retrace(&mut self, document: &mut Document, step: fn(&mut Buffer) -> Option<(Selections, Grouping)>) {
        let mut was_tuning = false;
        self.edit(document, |editing| {
            if let Some((selections, grouping)) = step(editing.buffer) {
                (*editing.selections, was_tuning) = (selections, grouping == Grouping::Tuning);
            }
        });
        document.wants_preview |= was_tuning;
        document.begins_tuning |= was_tuning;
    }

    pub(super) fn refold(&mut self, desk: &mut Desk, change: impl FnOnce(&mut Folds, &Rope) + Send + 'static) {
        let mut folds = self.folds.clone();
        let changed = move |rope: &Rope| {
            change(&mut folds, rope);
            folds
        };
        self.work_out(desk, changed, |view, folds, desk| {
            view.folds = folds;
            view.leave_folds(desk.document.buffer.rope());
        });
    }

    /// A fold at a cursor goes along. Those next to it open, so that no line is moved into one unseen.
    fn move_lines(&mut self, document: &mut Document, down: bool) {
        let (rope, before) = (document.buffer.rope(), document.version());
        let carried = self.folds.at_cursors(&document.buffer, &self.selections);
        for (first, last) in self.selections.all().iter().map(|selection| selection.lines(rope).into_inner()) {
            let below = carried.iter().find(|fold| fold.start == last).map_or(last + 1, |fold| fold.end);
            [first.saturating_sub(1), below + 1].into_iter().for_each(|line| self.folds.expose(rope, line));
        }
        self.edit(document, |editing| editing.move_lines(down));
        for fold in carried.iter().filter(|_| document.version() != before) {
            let head = if down { fold.start + 1 } else { fold.start - 1 };
            if self.folds.hidden_under(head).is_none() {
                self.folds.toggle(document.buffer.rope(), head);
            }
        }
    }

    /// Moves the cursors that a fold has just hidden to its head.
    fn leave_folds(&mut self, rope: &Rope) {
        self.selections = self.selections.map(|selection| {
            let line = rope.byte_to_line(selection.head);
            let shown = self.folds.shown_line(line);
            if shown == line { selection } else { Selection::caret(rope.line_range(shown).end) }
        });
    }

    fn add_cursor(&mut self, rope: &Rope, rows: isize) {
        let all = self.selections.all();
        let outermost = all[if rows < 0 { 0 } else { all.len() - 1 }];
        if let Some(added) = self.flow(rope).moved(outermost, rows, false) {
            self.select(self.selections.with(added));
        }
    }

    /// Selects the word at the cursor, and after that the next place with the same text, or all of them.
    fn select_matches(&mut self, desk: &mut Desk, all: bool) {
        let rope = desk.document.buffer.rope();
        if self.selections.primary().is_empty() {
            self.selections = self.selections.map(|selection| rope.word_at(selection.head).into());
            if !all {
                return;
            }
        }
        let own = self.selections.primary().range();
        let (pattern, whole_words) = (rope.text(own.clone()).into_owned(), rope.word_at(own.start) == own);
        let query = Query { pattern, is_regex: false, match_case: true, whole_words };
        let Some(search) = query.compile().ok().filter(|_| !own.is_empty()) else { return };
        let selected = self.selections.clone();
        let extend = move |rope: &Rope| with_matches(&selected, &search, &rope.to_string(), all);
        self.work_out(desk, extend, |view, selections, _| selections.into_iter().for_each(|new| view.select(new)));
    }
}

/// With the next match after the primary selection added, or else all the matches.
fn with_matches(selected: &Selections, search: &Search, text: &str, all: bool) -> Option<Selections> {
    let own = selected.primary().range().start;
    if all {
        let found: Vec<Selection> = search.matches(text).take(MAX_CURSORS).map(Selection::from).collect();
        let primary = found.partition_point(|selection| selection.anchor <= own).saturating_sub(1);
        return (!found.is_empty()).then(|| Selections::new(found, primary));
    }
    let mut round = search.matches(text).skip_while(|found| found.start <= own).chain(search.matches(text));
    let next = round.find(|found| !selected.touching(found.clone()).iter().any(|old| old.range() == *found))?;
    (selected.all().len() < MAX_CURSORS).then(|| selected.with(next.into()))
}
