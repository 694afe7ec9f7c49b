//! A scrolling list of rows, of which only the visible ones are laid out.

use eframe::egui::{Frame, Rect, ScrollArea, Ui};

use crate::theme::ROW_HEIGHT;

/// Fills the rest of `ui` with `count` rows, and scrolls the one at `reveal` into view.
pub fn list(ui: &mut Ui, count: usize, reveal: Option<usize>, row: impl FnMut(&mut Ui, usize)) {
    show(ScrollArea::vertical(), ui, count, reveal, row);
}

/// A list that follows its end as it grows, unless it has been scrolled up.
pub fn log_list(ui: &mut Ui, count: usize, row: impl FnMut(&mut Ui, usize)) {
    show(ScrollArea::vertical().stick_to_bottom(true), ui, count, None, row);
}

fn show(area: ScrollArea, ui: &mut Ui, count: usize, reveal: Option<usize>, mut row: impl FnMut(&mut Ui, usize)) {
    Frame::new().inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.auto_shrink(false).min_scrolled_height(0.0).animated(false).show_rows(
            ui,
            ROW_HEIGHT,
            count,
            |ui, rows| {
                if let Some(at) = reveal {
                    let top = ui.max_rect().top() + (at as f32 - rows.start as f32) * ROW_HEIGHT;
                    ui.scroll_to_rect(
                        Rect::from_x_y_ranges(ui.max_rect().x_range(), top - ROW_HEIGHT..=top + 2.0 * ROW_HEIGHT),
                        None,
                    );
                }
                rows.for_each(|at| row(ui, at));
            },
        );
    });
}
