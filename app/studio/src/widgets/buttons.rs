//! Buttons. Each has a label, for its tooltip, for screen readers and for tests.

use eframe::egui::{Align2, Button, FontId, Response, RichText, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::Command;
use crate::theme::{ICON_SIZE, RADIUS, ROW_HEIGHT, Theme};

pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    icon_toggle(ui, icon, label, false)
}

/// An icon button that is lit while `on`.
pub fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, on: bool) -> Response {
    square(ui, icon, label, on).on_hover_text(label)
}

/// An icon button whose tooltip teaches the keys of `command`. The caller runs it.
pub fn command_button(ui: &mut Ui, icon: &str, label: &str, command: Command, on: bool) -> Response {
    square(ui, icon, label, on).on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(label);
            if !command.shortcuts().is_empty() {
                ui.weak(command.keys(ui.ctx()));
            }
        });
    })
}

fn square(ui: &mut Ui, icon: &str, label: &str, on: bool) -> Response {
    let theme = Theme::of(ui);
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), on, label));
    let lit = response.hovered() || response.has_focus();
    if on || lit {
        ui.painter().rect_filled(rect, RADIUS, if on { theme.selected } else { theme.hover });
    }
    let color = match (on, lit) {
        (true, _) => theme.accent,
        (false, true) => theme.text_strong,
        (false, false) => theme.text,
    };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, FontId::proportional(ICON_SIZE), color);
    response
}

/// The one action that a dialog or an empty panel suggests.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    let theme = Theme::of(ui);
    let text = RichText::new(label).color(theme.on_accent);
    let response = ui.add(Button::new(text).fill(theme.accent).min_size(vec2(0.0, ROW_HEIGHT)));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(response.rect, RADIUS, theme.hover);
    }
    response
}

/// A button that must be recognised as one before it is hovered.
pub fn secondary_button(ui: &mut Ui, label: &str) -> Response {
    let outline = Stroke::new(1.0, Theme::of(ui).border_strong);
    let response = ui.add(Button::new(label).min_size(vec2(0.0, ROW_HEIGHT)));
    ui.painter().rect_stroke(response.rect, RADIUS, outline, eframe::egui::StrokeKind::Inside);
    response
}

/// A command as a menu shows it, with its keys. The caller runs it.
pub fn command_item(ui: &mut Ui, command: Command, enabled: bool) -> Response {
    ui.add_enabled(enabled, Button::new(command.label()).shortcut_text(command.keys(ui.ctx())))
}
