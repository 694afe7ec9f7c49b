//! Makes egui's stock widgets follow a theme.

use eframe::egui::style::{ScrollStyle, WidgetVisuals};
use eframe::egui::{Color32, Margin, Shadow, Stroke, Style, TextStyle, vec2};

use super::{CODE_SIZE, GAP, RADIUS, ROW_HEIGHT, Theme, code_font, small_font, strong_font, ui_font};

pub(super) fn apply(theme: &Theme, style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, small_font()),
        (TextStyle::Body, ui_font()),
        (TextStyle::Button, ui_font()),
        (TextStyle::Heading, strong_font(15.0)),
        (TextStyle::Monospace, code_font(CODE_SIZE - 1.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, GAP / 2.0);
    spacing.button_padding = vec2(GAP, 3.0);
    spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(16);
    spacing.indent = 14.0;
    spacing.tooltip_width = 440.0;
    spacing.scroll = ScrollStyle { bar_width: 8.0, floating_width: 4.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.15;
    spacing.scroll.active_handle_opacity = 0.25;
    spacing.scroll.interact_handle_opacity = 0.45;
    spacing.scroll.active_background_opacity = 0.0;
    spacing.scroll.interact_background_opacity = 0.0;
    spacing.scroll.fade.strength = 0.0;

    let widget = |button_fill: Color32, text: Color32| WidgetVisuals {
        bg_fill: theme.border_strong,
        weak_bg_fill: button_fill,
        bg_stroke: Stroke::NONE,
        corner_radius: RADIUS.into(),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let visuals = &mut style.visuals;
    visuals.widgets.noninteractive = WidgetVisuals {
        bg_fill: theme.panel,
        bg_stroke: Stroke::new(1.0, theme.border),
        ..widget(theme.panel, theme.text)
    };
    visuals.widgets.inactive = widget(Color32::TRANSPARENT, theme.text);
    visuals.widgets.hovered = widget(theme.hover, theme.text_strong);
    visuals.widgets.active = widget(theme.selected, theme.text_strong);
    visuals.widgets.open = widget(theme.hover, theme.text_strong);
    visuals.selection.bg_fill = theme.text_selection;
    visuals.selection.stroke = Stroke::new(1.0, theme.text_strong);
    visuals.weak_text_color = Some(theme.text_muted);
    visuals.hyperlink_color = theme.accent;
    visuals.warn_fg_color = theme.warning;
    visuals.error_fg_color = theme.error;
    visuals.faint_bg_color = theme.current_line;
    visuals.extreme_bg_color = theme.chrome;
    visuals.text_edit_bg_color = Some(theme.chrome);
    visuals.code_bg_color = theme.raised;
    visuals.panel_fill = theme.panel;
    visuals.window_fill = theme.raised;
    visuals.window_stroke = Stroke::new(1.0, theme.border_strong);
    visuals.window_corner_radius = (2 * RADIUS).into();
    visuals.menu_corner_radius = (RADIUS + 2).into();
    let shade = Color32::from_black_alpha(if theme.is_dark { 110 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: shade };
    visuals.window_shadow = Shadow { offset: [0, 10], blur: 32, spread: 0, color: shade };
    visuals.text_cursor.stroke = Stroke::new(2.0, theme.accent);
    // A blinking cursor would redraw an idle window twice a second.
    visuals.text_cursor.blink = false;
    visuals.indent_has_left_vline = false;
    visuals.slider_trailing_fill = true;
}
