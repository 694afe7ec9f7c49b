//! A colour picker: saturation and brightness, hue, opacity, and the colour in hexadecimal.

use eframe::egui::color_picker::show_color_at;
use eframe::egui::ecolor::{Hsva, HsvaGamma};
use eframe::egui::{Color32, Mesh, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::text_field;
use crate::theme::{GAP, ROW_HEIGHT};

const WIDTH: f32 = 220.0;
const SQUARE_HEIGHT: f32 = 140.0;
const BAR_HEIGHT: f32 = 12.0;
/// A gradient is drawn in this many steps each way.
const STEPS: u32 = 18;

pub struct ColourPicker {
    /// Not the channels, or a grey would forget its hue.
    colour: HsvaGamma,
    has_alpha: bool,
    hex: String,
}

impl ColourPicker {
    /// Of three or four channels, from 0 to 1.
    pub fn new(channels: &[f32]) -> Self {
        let bytes = [0, 1, 2, 3].map(|at| channels.get(at).map_or(255, |value| (value * 255.0).round() as u8));
        Self { colour: Hsva::from_srgba_unmultiplied(bytes).into(), has_alpha: channels.len() > 3, hex: String::new() }
    }

    /// Returns the channels when they have been changed.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<[f32; 4]> {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let (before, colour) = (self.colour, &mut self.colour);
        let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, a: 1.0, ..before };
        if let Some(at) = gradient(ui, "Shade", SQUARE_HEIGHT, vec2(before.s, 1.0 - before.v), shade) {
            (colour.s, colour.v) = (at.x, 1.0 - at.y);
        }
        let hue = |at: Vec2| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 };
        colour.h = gradient(ui, "Hue", BAR_HEIGHT, vec2(before.h, 0.5), hue).map_or(before.h, |at| at.x);
        if self.has_alpha {
            let opacity = |at: Vec2| HsvaGamma { a: at.x, ..before };
            colour.a = gradient(ui, "Opacity", BAR_HEIGHT, vec2(before.a, 0.5), opacity).map_or(before.a, |at| at.x);
        }
        ui.horizontal(|ui| self.hex_ui(ui));
        (self.colour != before).then(|| self.bytes().map(|byte| f32::from(byte) / 255.0))
    }

    fn bytes(&self) -> [u8; 4] {
        Hsva::from(self.colour).to_srgba_unmultiplied()
    }

    fn hex_ui(&mut self, ui: &mut Ui) {
        let (_, sample) = ui.allocate_space(vec2(2.0 * ROW_HEIGHT, ROW_HEIGHT));
        show_color_at(ui.painter(), self.colour.into(), sample);
        let field = text_field(ui, &mut self.hex, "#rrggbb", WIDTH - sample.width() - GAP);
        let digits = self.hex.trim().trim_start_matches('#');
        match (u32::from_str_radix(digits, 16), digits.len()) {
            (Ok(rgb), 6) if field.changed() => self.set(rgb << 8 | u32::from(self.bytes()[3])),
            (Ok(rgba), 8) if field.changed() => self.set(rgba),
            _ if field.has_focus() => {}
            _ => {
                self.hex =
                    format!("#{:08x}", u32::from_be_bytes(self.bytes()))[..if self.has_alpha { 9 } else { 7 }].into()
            }
        }
    }

    fn set(&mut self, rgba: u32) {
        self.colour = Hsva::from_srgba_unmultiplied(rgba.to_be_bytes()).into();
    }
}

/// Places run from 0 to 1 each way. Returns the one that is being pressed.
fn gradient(
    ui: &mut Ui,
    label: &str,
    height: f32,
    marked: Vec2,
    colour_at: impl Fn(Vec2) -> HsvaGamma,
) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, label));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let (at, corner) = (vec2(column as f32, row as f32) / STEPS as f32, mesh.vertices.len() as u32);
        mesh.colored_vertex(rect.lerp_inside(at), colour_at(at).into());
        if row < STEPS && column < STEPS {
            mesh.indices.extend([0, 1, STEPS + 1, 1, STEPS + 1, STEPS + 2].map(|step| corner + step));
        }
    }
    ui.painter().add(mesh);
    // White in black shows on any colour, in either theme.
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(150)), Stroke::new(2.0, Color32::WHITE)] {
        ui.painter().circle_stroke(rect.lerp_inside(marked), 5.0, stroke);
    }
    response.interact_pointer_pos().map(|pointer| (rect.clamp(pointer) - rect.min) / rect.size())
}
