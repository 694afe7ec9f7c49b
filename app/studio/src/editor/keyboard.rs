//! Typing, moving and the clipboard, with each platform's keys. Named commands are in `commands`.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{Event, FocusDirection, ImeEvent, Key, Modifiers, Ui};
use text::{Editing, Motion, Rope, Selection};

use super::EditorView;
use super::view::Desk;
use crate::Command;
use crate::command::Needs;

impl EditorView {
    pub(super) fn take_keys(&mut self, ui: &Ui, desk: &mut Desk) {
        if !ui.memory(|memory| memory.has_focus(self.id) && memory.allows_interaction(ui.layer_id())) {
            return;
        }
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        let is_mac = ui.ctx().os() == OperatingSystem::Mac;
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Text(text) => text.chars().filter(|typed| !typed.is_control()).for_each(|typed| {
                    self.edit(desk.document, |editing| editing.type_char(typed));
                    self.completer.typed(typed, desk.document, self.selections.primary().head);
                }),
                Event::Key { key, pressed: true, modifiers, .. } => self.press(key, modifiers, is_mac, desk),
                Event::Copy | Event::Cut => {
                    let folded = &self.folds.at_cursors(&desk.document.buffer, &self.selections);
                    let editing =
                        Editing { buffer: &mut desk.document.buffer, selections: &mut self.selections, folded };
                    let text = editing.copy();
                    *desk.copied_lines = editing.selects_nothing().then(|| text.clone());
                    ui.ctx().copy_text(text);
                    if event == Event::Cut {
                        self.edit(desk.document, |editing| editing.cut());
                    }
                }
                Event::Paste(text) => self.edit(desk.document, |editing| {
                    let is_lines = editing.selects_nothing() && desk.copied_lines.as_ref() == Some(&text);
                    if is_lines { editing.paste_lines(&text) } else { editing.paste(&text) }
                }),
                Event::Ime(event) => self.compose(event, desk),
                _ => {}
            }
        }
    }

    fn compose(&mut self, event: ImeEvent, desk: &mut Desk) {
        match event {
            ImeEvent::Preedit { text, .. } => self.preedit = text,
            ImeEvent::Commit(text) => {
                self.preedit.clear();
                if !text.chars().all(char::is_control) {
                    self.edit(desk.document, |editing| editing.insert(&text));
                }
            }
            ImeEvent::DeleteSurrounding { before_chars, after_chars } => self.edit(desk.document, |editing| {
                let rope = editing.buffer.rope();
                *editing.selections = editing.selections.map(|selection| {
                    let caret = rope.byte_to_char(selection.head);
                    let end = caret.saturating_add(after_chars).min(rope.len_chars());
                    Selection::new(rope.char_to_byte(caret.saturating_sub(before_chars)), rope.char_to_byte(end))
                });
                editing.insert("");
            }),
            _ => {}
        }
    }

    fn press(&mut self, key: Key, held: Modifiers, is_mac: bool, desk: &mut Desk) {
        if !self.preedit.is_empty() || (held.is_none() && self.completion_takes(key, desk)) {
            return;
        }
        if let Some((command, _)) = Command::bound_to(key, held) {
            // These are taken here, and not by the window, so that they keep their place among typed letters.
            if command.needs() == Needs::Typing {
                self.carry_out(command, desk);
            }
            return;
        }
        let rope = desk.document.buffer.rope();
        let page = self.scroll.page_rows as isize;
        if let Some(motion) = motion_of(key, held, is_mac) {
            self.completer.close();
            return self.select(self.selections.map(|selection| selection.moved(rope, motion, held.shift)));
        }
        match key {
            Key::ArrowUp if held.ctrl => self.scroll.pending_rows -= 1.0,
            Key::ArrowDown if held.ctrl => self.scroll.pending_rows += 1.0,
            Key::ArrowUp => self.move_rows(rope, -1, held.shift),
            Key::ArrowDown => self.move_rows(rope, 1, held.shift),
            Key::PageUp | Key::PageDown => {
                let rows = if key == Key::PageUp { -page } else { page };
                self.scroll.pending_rows += rows as f64;
                self.move_rows(rope, rows, held.shift);
            }
            Key::A if held.command && !held.alt => self.selections = Selection::new(0, rope.len_bytes()).into(),
            Key::Backspace | Key::Delete => {
                let arrow = if key == Key::Backspace { Key::ArrowLeft } else { Key::ArrowRight };
                if let Some(motion) = motion_of(arrow, held, is_mac) {
                    self.edit(desk.document, |editing| editing.delete(motion));
                }
            }
            Key::Enter => self.edit(desk.document, |editing| editing.new_line()),
            Key::Tab if held.shift => self.edit_lines(desk, |editing| editing.outdent_lines()),
            Key::Tab if held.is_none() => self.edit_lines(desk, |editing| editing.tab()),
            Key::Escape => self.escape(desk),
            _ => {}
        }
    }

    /// Ends one thing, the most recent kind first.
    fn escape(&mut self, desk: &mut Desk) {
        let primary = self.selections.primary();
        if self.cancel_tuning(desk.document) {
        } else if self.selections.all().len() > 1 {
            self.select(primary);
        } else if !self.find.close() && !self.navigation.close_list() {
            self.selections = Selection::caret(primary.head).into();
        }
    }

    fn move_rows(&mut self, rope: &Rope, rows: isize, extend: bool) {
        self.completer.close();
        self.select(self.selections.map(|selection| {
            let edge = if rows < 0 { Motion::FileStart } else { Motion::FileEnd };
            self.flow(rope).moved(selection, rows, extend).unwrap_or_else(|| selection.moved(rope, edge, extend))
        }));
    }
}

fn motion_of(key: Key, held: Modifiers, is_mac: bool) -> Option<Motion> {
    let by_word = if is_mac { held.alt } else { held.ctrl };
    let is_emacs = is_mac && held.ctrl;
    Some(match key {
        Key::ArrowLeft if held.mac_cmd => Motion::LineStart,
        Key::ArrowRight if held.mac_cmd => Motion::LineEnd,
        Key::ArrowUp if held.mac_cmd => Motion::FileStart,
        Key::ArrowDown if held.mac_cmd => Motion::FileEnd,
        Key::ArrowLeft if by_word => Motion::WordLeft,
        Key::ArrowRight if by_word => Motion::WordRight,
        Key::ArrowLeft => Motion::Left,
        Key::ArrowRight => Motion::Right,
        Key::Home if held.command => Motion::FileStart,
        Key::End if held.command => Motion::FileEnd,
        Key::Home => Motion::LineStart,
        Key::End => Motion::LineEnd,
        Key::A if is_emacs => Motion::LineStart,
        Key::E if is_emacs => Motion::LineEnd,
        _ => return None,
    })
}
