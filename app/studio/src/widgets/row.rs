//! The one row of every list and tree.

use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Galley, Id, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::icon;
use crate::theme::{GAP, ICON_SIZE, RADIUS, ROW_HEIGHT, Theme, code_font, small_font, ui_font};

const INDENT: f32 = 14.0;
const ICON_WIDTH: f32 = 20.0;
const MOST_LINES: usize = 4;

/// From left to right: indent, caret, icon, label, detail, and badges against the right edge.
#[must_use]
pub struct Row<'a> {
    id: Id,
    label: &'a str,
    detail: &'a str,
    icon: Option<(&'a str, Option<Color32>)>,
    badges: Vec<(String, Color32)>,
    link: Option<String>,
    depth: usize,
    caret: Option<Option<bool>>,
    selected: bool,
    wraps: bool,
    color: Option<Color32>,
    font: FontId,
    sense: Sense,
}

pub struct RowResponse {
    pub response: Response,
    /// What is left between the text and the badges, for controls of the caller's own.
    pub free: Rect,
    pub link_clicked: bool,
}

impl<'a> Row<'a> {
    /// `id` says what the row stands for, such as a path, and not where in the list it is.
    pub fn new(id: Id, label: &'a str) -> Self {
        Self {
            id,
            label,
            detail: "",
            icon: None,
            badges: Vec::new(),
            link: None,
            depth: 0,
            caret: None,
            selected: false,
            wraps: false,
            color: None,
            font: ui_font(),
            sense: Sense::click(),
        }
    }

    pub fn icon(self, icon: &'a str) -> Self {
        Self { icon: Some((icon, None)), ..self }
    }

    pub fn tinted_icon(self, icon: &'a str, color: Color32) -> Self {
        Self { icon: Some((icon, Some(color))), ..self }
    }

    /// Muted text after the label.
    pub fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    /// Small text or an icon at the right edge; each further one goes to the left of the last.
    pub fn badge(mut self, text: impl Into<String>, color: Color32) -> Self {
        self.badges.push((text.into(), color));
        self
    }

    /// A link of its own after the text, such as `path:line`.
    pub fn link(self, link: Option<String>) -> Self {
        Self { link, ..self }
    }

    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Makes it a row of a tree: open, closed, or with `None` a leaf that lines up with those.
    pub fn caret(self, open: Option<bool>) -> Self {
        Self { caret: Some(open), ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the label and the detail in the code font.
    pub fn code(self) -> Self {
        Self { font: code_font(12.0), ..self }
    }

    /// Lets a long label take more lines. The row is then too high for [`super::list`].
    pub fn wrapping(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    pub fn draggable(self) -> Self {
        Self { sense: Sense::click_and_drag(), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        self.show_with_room(ui).response
    }

    pub fn show_with_room(self, ui: &mut Ui) -> RowResponse {
        let theme = Theme::of(ui);
        let link = self.link.map(|text| ui.painter().layout_no_wrap(text, ui_font(), theme.accent));
        let link_width = link.as_ref().map_or(0.0, |link| (link.size().x + GAP).min(ui.available_width() / 2.0));
        let label_color = self.color.unwrap_or(if self.selected { theme.text_strong } else { theme.text });
        let lay_out = |ui: &Ui, text: &str, color, max_width, max_rows| {
            // No screen shows more, and laying out a megabyte to find that out would stall the frame.
            let shown = &text[..text.floor_char_boundary(600)];
            let mut job = LayoutJob::simple_singleline(shown.to_owned(), self.font.clone(), color);
            job.wrap =
                TextWrapping { max_rows, break_anywhere: max_rows == 1, ..TextWrapping::truncate_at_width(max_width) };
            ui.painter().layout_job(job)
        };
        let room = ui.available_width() - ICON_WIDTH - 2.0 * GAP - link_width;
        let mut wrapped = self.wraps.then(|| lay_out(ui, self.label, label_color, room, MOST_LINES));
        let more_lines = wrapped.as_ref().map_or(0.0, |label| label.size().y - label.rows[0].height());
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT + more_lines));
        let response = ui.interact(rect, self.id, self.sense);
        response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, self.selected, self.label));
        if !ui.is_rect_visible(rect) {
            return RowResponse { response, free: rect, link_clicked: false };
        }
        let painter = ui.painter();
        if self.selected || response.contains_pointer() || response.has_focus() {
            painter.rect_filled(rect, RADIUS, if self.selected { theme.selected } else { theme.hover });
        }
        let middle = rect.top() + ROW_HEIGHT / 2.0;
        let mut left = rect.left() + GAP - 2.0 + INDENT * self.depth as f32;
        let glyph = |x: f32, text: &str, size: f32, color: Color32| {
            painter.text(pos2(x, middle), Align2::LEFT_CENTER, text, FontId::proportional(size), color)
        };
        if let Some(caret) = self.caret {
            if let Some(open) = caret {
                glyph(left, if open { icon::CARET_DOWN } else { icon::CARET_RIGHT }, 11.0, theme.text_muted);
            }
            left += INDENT;
        }
        if let Some((icon, tint)) = self.icon {
            glyph(left, icon, ICON_SIZE, tint.unwrap_or(if self.selected { theme.accent } else { theme.text_muted }));
            left += ICON_WIDTH;
        }
        let mut right = rect.right() - GAP;
        for (text, color) in self.badges {
            right = painter.text(pos2(right, middle), Align2::RIGHT_CENTER, text, small_font(), color).left() - GAP;
        }
        right -= link_width;
        let mut elided = false;
        for (text, color) in [(self.label, label_color), (self.detail, theme.text_muted)] {
            if text.is_empty() || right - left < ICON_WIDTH {
                continue;
            }
            let galley = wrapped.take().unwrap_or_else(|| lay_out(ui, text, color, right - left, 1));
            elided |= galley.elided;
            let (size, line_height) = (galley.size(), galley.rows[0].height());
            painter.galley(pos2(left, middle - line_height / 2.0), galley, color);
            left += size.x + GAP;
        }
        right += link_width;
        let link_clicked = link.is_some_and(|link| {
            let area = Rect::from_min_size(pos2(left, middle - link.size().y / 2.0), link.size());
            let area = area.with_max_x(area.right().min(right));
            left = area.right() + GAP;
            link_ui(ui, self.id.with("link"), area, link).clicked()
        });
        let free = Rect::from_x_y_ranges(left.min(right)..=right, rect.y_range());
        let response = if elided {
            response.on_hover_ui(|ui| {
                let whole = format!("{} {}", self.label, self.detail);
                ui.label(&whole[..whole.floor_char_boundary(2000)]);
            })
        } else {
            response
        };
        RowResponse { response, free, link_clicked }
    }
}

fn link_ui(ui: &Ui, id: Id, area: Rect, text: Arc<Galley>) -> Response {
    let (response, color) = (ui.interact(area, id, Sense::click()), Theme::of(ui).accent);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, text.text()));
    if response.hovered() || response.has_focus() {
        ui.painter().hline(area.x_range(), area.bottom(), (1.0, color));
    }
    ui.painter().with_clip_rect(area).galley(area.min, text, color);
    response.on_hover_cursor(CursorIcon::PointingHand)
}
