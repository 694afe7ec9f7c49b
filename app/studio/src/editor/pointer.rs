//! The mouse: placing cursors, selecting by character, word, line or column, folding, and following a name.

use std::ops::Range;

use eframe::egui::{CursorIcon, Event, Modifiers, PointerButton, Pos2, Response, Ui, Vec2};
use text::{Lines, Rope, Selection, Selections};

use super::EditorView;
use super::commands::MAX_CURSORS;
use super::document::Version;
use super::layout::{FOLD_WIDTH, Grid, Row};
use super::navigation::Question;
use super::tuning::number_at;
use super::view::Desk;
use crate::Command;

const MULTIPLE_CLICK_SECS: f64 = 0.4;
const MULTIPLE_CLICK_POINTS: f32 = 4.0;
/// How many times its distance from the edge the view scrolls in a second, while a selection is dragged past it.
const EDGE_SCROLL_RATE: f32 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Character,
    Word,
    Line,
    Column,
}

/// The last press in the code, and the selection that grows from it while the button is held.
pub(super) struct Drag {
    unit: Unit,
    origin: Range<usize>,
    kept: Vec<Selection>,
    pressed_at: Pos2,
    pressed_secs: f64,
    version: Version,
    is_held: bool,
}

impl EditorView {
    pub(super) fn take_pointer(&mut self, ui: &Ui, response: &Response, grid: &Grid, desk: &mut Desk) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { button: PointerButton::Extra1, pressed: true, .. } if response.hovered() => {
                    desk.cx.run(Command::GoBack);
                }
                Event::PointerButton { button: PointerButton::Extra2, pressed: true, .. } if response.hovered() => {
                    desk.cx.run(Command::GoForward);
                }
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if response.hovered() || response.dragged() || response.drag_stopped() =>
                {
                    self.click(ui, grid, desk, pos, button, modifiers);
                }
                Event::PointerButton { pos, pressed: false, .. } => {
                    self.drag_to(ui, grid, desk, pos);
                    self.drag.iter_mut().for_each(|drag| drag.is_held = false);
                }
                _ => {}
            }
        }
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
        if self.drag.as_ref().is_some_and(|drag| drag.is_held) && ui.input(|input| input.pointer.any_down()) {
            let beyond = pointer - grid.text.clamp(pointer);
            if beyond != Vec2::ZERO {
                self.scroll.by(beyond * EDGE_SCROLL_RATE * ui.input(|input| input.stable_dt.min(0.1)), grid);
                ui.ctx().request_repaint();
            }
            self.drag_to(ui, grid, desk, pointer);
        }
        if response.hovered() && grid.text.contains(pointer) {
            let row = self.row_at(ui, grid, &mut desk.document.buffer, pointer.y);
            let is_reaching = ui.input(|input| input.modifiers.command) && pointer.x < row.right();
            ui.ctx().set_cursor_icon(match is_reaching {
                true if number_at(&row, pointer).is_some() => CursorIcon::ResizeHorizontal,
                true if desk.document.is_lua() => CursorIcon::PointingHand,
                _ if row.swatches.iter().any(|(_, rect)| rect.contains(pointer)) => CursorIcon::PointingHand,
                _ => CursorIcon::Text,
            });
        }
    }

    fn click(&mut self, ui: &Ui, grid: &Grid, desk: &mut Desk, at: Pos2, button: PointerButton, held: Modifiers) {
        self.focus();
        self.completer.close();
        let row = self.row_at(ui, grid, &mut desk.document.buffer, at.y);
        let position = row.position_at(at.x);
        if button == PointerButton::Primary && self.click_control(&row, grid, desk, at, held) {
            return;
        }
        let now = ui.input(|input| input.time);
        let is_repeat = |last: &&Drag| {
            last.version == desk.document.version()
                && now - last.pressed_secs < MULTIPLE_CLICK_SECS
                && last.pressed_at.distance(at) < MULTIPLE_CLICK_POINTS
        };
        let unit = match (button, self.drag.as_ref().filter(is_repeat).map(|last| last.unit)) {
            (PointerButton::Middle, _) => Unit::Column,
            (PointerButton::Primary, _) if held.alt && held.shift => Unit::Column,
            (PointerButton::Primary, _) if at.x < grid.gutter.right() - FOLD_WIDTH => Unit::Line,
            (PointerButton::Primary, Some(Unit::Character)) => Unit::Word,
            (PointerButton::Primary, Some(Unit::Word)) => Unit::Line,
            (PointerButton::Primary, _) => Unit::Character,
            _ => {
                if self.selections.touching(position..position).is_empty() {
                    self.selections = Selection::caret(position).into();
                }
                return;
            }
        };
        let anchor = if held.shift && !held.alt { self.selections.primary().anchor } else { position };
        let adds = (held.alt && !held.shift) || button == PointerButton::Middle;
        self.drag = Some(Drag {
            unit,
            origin: unit.around(desk.document.buffer.rope(), anchor),
            kept: if adds && unit != Unit::Column { self.selections.all().to_vec() } else { Vec::new() },
            pressed_at: at,
            pressed_secs: now,
            version: desk.document.version(),
            is_held: true,
        });
        self.drag_to(ui, grid, desk, at);
    }

    /// Handles a press on something other than plain text, and returns whether it was one.
    fn click_control(&mut self, row: &Row, grid: &Grid, desk: &mut Desk, at: Pos2, held: Modifiers) -> bool {
        if !row.y.contains(at.y) {
            return false;
        }
        let rope = desk.document.buffer.rope();
        let is_folded = self.folds.hidden_under(row.line).is_some();
        let on_arrow = !row.continues && (grid.gutter.right() - FOLD_WIDTH..grid.gutter.right() - 3.0).contains(&at.x);
        let on_fold_label = is_folded && (row.right() + 9.0..row.right() + 70.0).contains(&at.x);
        if let Some((colour, rect)) = row.swatches.iter().find(|(_, rect)| rect.expand(2.0).contains(at)).cloned() {
            self.start_picking(colour, row, rect, desk.document);
        } else if on_fold_label || (on_arrow && (is_folded || text::structure::can_fold(rope, row.line))) {
            let line = row.line;
            self.refold(desk, move |folds, rope| folds.toggle(rope, line));
        } else if let Some(number) = number_at(row, at).filter(|_| held.command) {
            self.start_dragging(number, row, at.x, held.shift, desk.document);
        } else if held.command && at.x < row.right() {
            self.selections = Selection::caret(row.position_at(at.x)).into();
            self.ask(Question::Definition, desk.document);
        } else {
            return false;
        }
        true
    }

    fn drag_to(&mut self, ui: &Ui, grid: &Grid, desk: &mut Desk, at: Pos2) {
        let Some(drag) = self.drag.as_ref().filter(|drag| drag.is_held && drag.version == desk.document.version())
        else {
            return;
        };
        let row = self.row_at(ui, grid, &mut desk.document.buffer, at.y);
        let rope = desk.document.buffer.rope();
        let mut selections = drag.kept.clone();
        if drag.unit == Unit::Column {
            let (first, from) = (rope.byte_to_line(drag.origin.start), rope.column(drag.origin.start));
            let to = ((f64::from(at.x - grid.text.left()) + self.scroll.left) / f64::from(grid.column_width)).round();
            let lines = (first.min(row.line)..=first.max(row.line)).take(MAX_CURSORS);
            let shown = lines.filter(|&line| self.folds.shown_line(line) == line);
            selections.extend(
                shown.map(|line| Selection::new(rope.at_column(line, from), rope.at_column(line, to as usize))),
            );
        } else {
            let reached = drag.unit.around(rope, rope.snap(row.position_at(at.x)));
            selections.push(if reached.start < drag.origin.start {
                Selection::new(drag.origin.end, reached.start)
            } else {
                Selection::new(drag.origin.start, reached.end.max(drag.origin.end))
            });
        }
        self.selections = Selections::new(selections, usize::MAX);
    }
}

impl Unit {
    fn around(self, rope: &Rope, position: usize) -> Range<usize> {
        let line = rope.byte_to_line(position);
        match self {
            Self::Character | Self::Column => position..position,
            Self::Word => rope.word_at(position),
            Self::Line => rope.whole_lines(line..line + 1),
        }
    }
}
