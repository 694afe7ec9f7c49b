//! The code area itself: takes the focus and the pointer, then lays out and paints what is in sight.

use eframe::egui::output::IMEOutput;
use eframe::egui::{
    Button, EventFilter, IMEPurpose, Response, Sense, Ui, UiBuilder, ViewportCommand, WidgetInfo, WidgetType,
};
use text::Lines;

use super::EditorView;
use super::commands::zoomed;
use super::layout::Grid;
use super::view::Desk;
use crate::Command;

const TOP_PADDING: f32 = 4.0;

impl EditorView {
    pub(super) fn canvas(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let area = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(area);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area));
        ui.shrink_clip_rect(area);
        let response = ui.interact(area, self.id, Sense::click_and_drag());
        response.widget_info(|| {
            let rope = desk.document.buffer.rope();
            let line = rope.line_head(rope.byte_to_line(self.selections.primary().head));
            let info = WidgetInfo::labeled(WidgetType::TextEdit, true, format!("Code of {}", self.path()));
            WidgetInfo { current_text_value: Some(line.into_owned()), ..info }
        });

        let (wheel, zoom) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        if response.contains_pointer() {
            *desk.code_size = zoomed(*desk.code_size * zoom);
        }
        let inside = area.with_min_y((area.top() + TOP_PADDING).min(area.bottom()));
        let grid = &Grid::new(ui, inside, *desk.code_size, desk.document.buffer.rope().len_lines());
        self.scroll.wrap_columns = self.wraps(desk.document).then(|| grid.columns());
        if response.contains_pointer() {
            self.scroll.by(-wheel, grid);
        }
        self.settle_scroll(ui, grid, &mut desk.document.buffer);
        self.take_pointer(ui, &response, grid, desk);
        self.tune(ui, desk.document);
        self.context_menu(&response, desk);
        self.hold_focus(ui);
        self.settle_scroll(ui, grid, &mut desk.document.buffer);

        let rows = self.visible_rows(ui, grid, &mut desk.document.buffer);
        let failure = desk.cx.failure.as_ref().and_then(|failure| desk.document.problem_of(failure));
        let caret = self.paint(ui, grid, desk.document, &rows, failure.as_ref());
        self.scrollbars(ui, grid, desk.document, &rows);
        self.complete(ui, &rows, desk);
        self.explain(ui, &response, &rows, desk);
        if self.has_focus {
            desk.document.last_caret = self.selections.primary().head;
            let cursor_rect = caret.unwrap_or(grid.text);
            let purpose = IMEPurpose::Normal;
            // The input method's own window is put against `rect`.
            let ime = IMEOutput { purpose, rect: cursor_rect, cursor_rect, should_interrupt_composition: false };
            ui.output_mut(|output| output.ime = Some(ime));
        }

        let is_unfinished = desk.document.buffer.highlighted().1.end_frame();
        if is_unfinished || !self.queued.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    fn hold_focus(&mut self, ui: &Ui) {
        let had_focus = self.has_focus;
        self.has_focus = ui.memory_mut(|memory| {
            if std::mem::take(&mut self.wants_focus) && !memory.has_focus(self.id) {
                memory.request_focus(self.id);
            }
            let all_keys = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            memory.set_focus_lock_filter(self.id, all_keys);
            memory.has_focus(self.id)
        });
        if self.has_focus != had_focus {
            self.preedit.clear();
            // egui lets a widget keep Tab and Escape only from its second frame with the focus.
            ui.ctx().request_repaint();
        }
    }

    fn context_menu(&mut self, response: &Response, desk: &Desk) {
        response.context_menu(|ui| {
            let code = [Command::GoToDefinition, Command::FindUses, Command::QuickFix, Command::ToggleComment];
            for command in code.into_iter().filter(|_| desk.document.is_lua()) {
                if ui.add(Button::new(command.label()).shortcut_text(command.keys(ui.ctx()))).clicked() {
                    self.run(command);
                    self.focus();
                }
            }
            if desk.document.is_lua() {
                ui.separator();
            }
            let clipboard = [
                ("Cut", ViewportCommand::RequestCut),
                ("Copy", ViewportCommand::RequestCopy),
                ("Paste", ViewportCommand::RequestPaste),
            ];
            for (label, request) in clipboard {
                if ui.button(label).clicked() {
                    ui.ctx().send_viewport_cmd(request);
                    self.focus();
                }
            }
        });
    }
}
