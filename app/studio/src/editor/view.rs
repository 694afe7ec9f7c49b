//! One tab's view of a document: its cursors, its scroll position, and the bars around the code.

use std::task::Poll;

use eframe::egui::{self, Frame, Id, Panel, Ui};
use text::{Editing, Language, Lines, Query, Refusal, Rope, Selection, Selections};

use super::analysis::Analysis;
use super::completion::Completer;
use super::document::{Document, Version, fresh_id};
use super::errand::Errand;
use super::find::FindBar;
use super::flow::Flow;
use super::folds::Folds;
use super::hover::Hover;
use super::navigation::Navigation;
use super::notices::Notices;
use super::pointer::Drag;
use super::scroll::{Reveal, Scroll};
use super::tuning::Tuning;
use super::{Documents, Fault, FileError};
use crate::reader::MarkdownView;
use crate::rewrite::Move;
use crate::widgets::{self, icon};
use crate::{Command, Context};

/// What a view works with during one frame.
pub(super) struct Desk<'a> {
    pub document: &'a mut Document,
    pub analysis: &'a mut Analysis,
    pub code_size: &'a mut f32,
    pub copied_lines: &'a mut Option<String>,
    pub cx: &'a mut Context,
    pub egui: &'a egui::Context,
}

pub struct EditorView {
    path: String,
    pub(super) id: Id,
    pub(super) selections: Selections,
    /// The state of the document that `selections` and `folds` refer to.
    version: Option<Version>,
    /// Why the file could not be opened, at which revision of the index.
    refusal: Option<(FileError, u64)>,
    /// A line, and the name on it, if any, for the cursor to go to.
    wanted: Option<(u32, String)>,
    caret_line: Option<u32>,
    pub(super) wants_focus: bool,
    pub(super) has_focus: bool,
    pub(super) queued: Vec<Command>,
    /// What an input method is composing, which is not in the buffer yet.
    pub(super) preedit: String,
    pub(super) scroll: Scroll,
    pub(super) folds: Folds,
    /// The user's choice, if they have made one.
    pub(super) wraps: Option<bool>,
    pub(super) drag: Option<Drag>,
    pub(super) tuning: Option<Tuning>,
    pub(super) errand: Option<Errand>,
    pub(super) find: FindBar,
    pub(super) completer: Completer,
    pub(super) hover: Hover,
    pub(super) navigation: Navigation,
    pub(super) notices: Notices,
    pub(super) preview: Option<(MarkdownView, Option<Version>)>,
}

impl EditorView {
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            id: Id::new(("editor", fresh_id())),
            selections: Selections::default(),
            version: None,
            refusal: None,
            wanted: None,
            caret_line: None,
            wants_focus: false,
            has_focus: false,
            queued: Vec::new(),
            preedit: String::new(),
            scroll: Scroll::default(),
            folds: Folds::default(),
            wraps: None,
            drag: None,
            tuning: None,
            errand: None,
            find: FindBar::default(),
            completer: Completer::default(),
            hover: Hover::default(),
            navigation: Navigation::default(),
            notices: Notices::default(),
            preview: None,
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Follows a file or folder that was moved, if this file went along.
    pub fn follow_move(&mut self, moved: &Move) {
        moved.follow(&mut self.path);
    }

    /// The line of the cursor, counted from 1, once the view has been drawn.
    pub fn line(&self) -> Option<u32> {
        self.wanted.as_ref().map(|(line, _)| *line).or(self.caret_line)
    }

    /// Puts the cursor on a line, counted from 1, and shows it.
    pub fn go_to_line(&mut self, line: u32) {
        self.go_to_name(line, "");
    }

    /// As [`Self::go_to_line`], and onto `name` if the line has it.
    pub fn go_to_name(&mut self, line: u32, name: &str) {
        self.wanted = Some((line, name.to_owned()));
    }

    /// Whether the find bar is what moves the cursor.
    pub fn is_finding(&self) -> bool {
        self.find.search().is_some() && !self.has_focus
    }

    pub fn focus(&mut self) {
        self.wants_focus = true;
        self.refusal = None;
    }

    /// Whether the code had the keyboard when it was last drawn.
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Carries out a command when the view is next drawn.
    pub fn run(&mut self, command: Command) {
        self.queued.push(command);
    }

    /// The selection, if it is short and on one line: what a search starts with.
    pub fn selected_text(&self, documents: &Documents) -> Option<String> {
        self.selected_phrase(documents.open.get(&self.path).filter(|open| Some(open.version()) == self.version)?)
    }

    pub(super) fn selected_phrase(&self, document: &Document) -> Option<String> {
        let range = Some(self.selections.primary().range()).filter(|range| (1..200).contains(&range.len()))?;
        Some(document.buffer.rope().text(range).into_owned()).filter(|text| !text.contains(['\r', '\n']))
    }

    pub fn ui(&mut self, ui: &mut Ui, documents: &mut Documents, cx: &mut Context) {
        if self.refusal.as_ref().is_none_or(|(_, revision)| *revision != cx.index_revision) {
            let Poll::Ready(opened) = documents.open(&self.path) else {
                return widgets::empty_state(ui, icon::HOURGLASS, "Reading…", "");
            };
            self.refusal = opened.err().map(|error| (error, cx.index_revision));
        }
        let Documents { open, analysis, code_size, copied_lines, recovery, ctx, .. } = documents;
        let Some(document) = open.get_mut(&self.path) else {
            self.queued.clear();
            return self.refusal_ui(ui);
        };
        let before = document.version();
        let desk = &mut Desk { document, analysis, code_size, copied_lines, cx, egui: ctx };
        ui.push_id(self.id, |ui| self.show(ui, desk));
        recovery.note(desk.document);
        self.caret_line = Some(desk.document.buffer.rope().byte_to_line(self.selections.primary().head) as u32 + 1);
        if desk.document.version() != before {
            // The tab's mark, the analysis and other views of this file learn of the edit in the next frame.
            ui.ctx().request_repaint();
        }
    }

    fn refusal_ui(&mut self, ui: &mut Ui) {
        let Some((error, _)) = &self.refusal else { return };
        let hint = match error.fault {
            Fault::Refused(Refusal::Utf16) => "It opens here once that is done.",
            Fault::Refused(_) => "Open it with a program that is made for it.",
            _ => "Put that right, and open it again.",
        };
        widgets::empty_state(ui, icon::FILE_X, &error.to_string(), hint);
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if self.version.is_none() {
            self.jump_to(Selection::caret(desk.document.buffer.rope().snap(desk.document.last_caret)));
        }
        self.catch_up(desk.document);
        if let Some((line, name)) = self.wanted.take() {
            let rope = desk.document.buffer.rope();
            let line = (line.saturating_sub(1) as usize).min(rope.len_lines() - 1);
            self.jump_to(Selection::caret(place_on_line(rope, line, &name)));
        }
        self.finish_errand(desk);
        self.take_keys(ui, desk);
        for command in std::mem::take(&mut self.queued) {
            self.carry_out(command, desk);
        }
        self.answer_question(ui.ctx(), desk);

        ui.spacing_mut().item_spacing.y = 0.0;
        self.notices.ui(ui, desk);
        self.catch_up(desk.document);
        self.find_bar(ui, desk);
        let strip = Panel::bottom(self.id.with("status")).frame(Frame::NONE).resizable(false);
        strip.show_separator_line(false).show(ui, |ui| self.status_strip(ui, desk));
        self.list_panel(ui, desk);
        self.markdown_preview(ui, desk);
        self.canvas(ui, desk);
    }

    fn markdown_preview(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_markdown = desk.document.buffer.language() == Language::Markdown;
        let Some((preview, shown)) = self.preview.as_mut().filter(|_| is_markdown) else { return };
        if shown.replace(desk.document.version()) != Some(desk.document.version()) {
            preview.set_text(&self.path, desk.document.buffer.rope().clone());
        }
        let width = ui.available_width();
        let panel = Panel::right(self.id.with("preview")).frame(Frame::NONE).resizable(true);
        panel.default_size(width / 2.0).size_range(egui::Rangef::new(width * 0.2, width * 0.8)).show(ui, |ui| {
            ui.take_available_space();
            preview.ui(ui, desk.cx);
        });
    }

    /// Moves cursors and folds along with what was edited elsewhere: in another view, or on disk.
    pub(super) fn catch_up(&mut self, document: &mut Document) {
        self.follow(document, true);
    }

    /// Edits at the cursors, unless the project is read-only.
    pub(super) fn edit(&mut self, document: &mut Document, change: impl FnOnce(&mut Editing)) {
        if document.is_read_only {
            self.notices.was_refused = true;
            return;
        }
        let folded = &self.folds.at_cursors(&document.buffer, &self.selections);
        change(&mut Editing { buffer: &mut document.buffer, selections: &mut self.selections, folded });
        self.follow(document, false);
        self.scroll.reveal = Some(Reveal::Nearby);
    }

    fn follow(&mut self, document: &mut Document, move_cursors: bool) {
        document.move_problems();
        let (now, buffer) = (document.version(), &document.buffer);
        let Some((id, revision)) = self.version.replace(now).filter(|&seen| seen != now) else { return };
        match buffer.edits_since(revision).filter(|_| id == now.0) {
            Some(edits) => edits.for_each(|edit| {
                self.folds.follow(edit);
                if move_cursors {
                    self.selections = self.selections.through(edit);
                }
            }),
            None => self.folds = Folds::default(),
        }
        self.selections = buffer.rope().snap_all(&self.selections);
        self.folds.settle(buffer.rope());
    }

    /// Prose wraps and code does not, until the user says otherwise.
    pub(super) fn wraps(&self, document: &Document) -> bool {
        self.wraps.unwrap_or(document.buffer.language() == Language::Markdown || self.path.ends_with(".txt"))
    }

    pub(super) fn flow<'a>(&'a self, rope: &'a Rope) -> Flow<'a> {
        Flow { rope, folds: &self.folds, columns: self.scroll.wrap_columns }
    }

    pub(super) fn select(&mut self, selections: impl Into<Selections>) {
        self.selections = selections.into();
        self.scroll.reveal = Some(Reveal::Nearby);
    }

    /// Selects something that may be far away.
    pub(super) fn jump_to(&mut self, selection: Selection) {
        self.selections = selection.into();
        self.scroll.reveal = Some(Reveal::Centred);
    }
}

/// Where `name` first stands as a word of its own, or else where the line's text starts.
fn place_on_line(rope: &Rope, line: usize, name: &str) -> usize {
    let start = rope.indentation(line).end;
    let query = Query { pattern: name.to_owned(), is_regex: false, match_case: true, whole_words: true };
    let search = (!name.is_empty()).then(|| query.compile().ok()).flatten();
    let found = search.and_then(|search| search.matches(&rope.text(start..rope.line_range(line).end)).next());
    start + found.map_or(0, |found| found.start)
}
