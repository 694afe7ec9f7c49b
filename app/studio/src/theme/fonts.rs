//! The embedded fonts, and which is used for what.

use eframe::egui::{FontData, FontDefinitions, FontFamily, FontId};

use super::UI_SIZE;

const READING: &str = "reading";
const STRONG: &str = "strong";
const ITALIC: &str = "italic";
const ICONS: &str = "icons";

macro_rules! embedded {
    ($file:literal) => {
        include_bytes!(concat!("../../../../assets/fonts/studio/", $file)).as_slice()
    };
}

/// Controls and lists. Icons from `widgets::icon` can be mixed into text in any of these fonts but the code font.
pub fn ui_font() -> FontId {
    FontId::proportional(UI_SIZE)
}

/// Captions and badges.
pub fn small_font() -> FontId {
    FontId::proportional(11.0)
}

/// Headings and bold prose.
pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// Prose.
pub fn reading_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(READING.into()))
}

pub fn italic_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ITALIC.into()))
}

pub fn code_font(size: f32) -> FontId {
    FontId::monospace(size)
}

pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let faces = [
        ("ui", embedded!("Inter-Medium.otf")),
        (READING, embedded!("Inter-Regular.otf")),
        (STRONG, embedded!("Inter-SemiBold.otf")),
        (ITALIC, embedded!("Inter-Italic.otf")),
        ("code", embedded!("JetBrainsMono-Regular.ttf")),
        ("scripts", embedded!("DejaVuSans.ttf")),
        ("cjk", embedded!("DroidSansFallbackFull.ttf")),
        ("hangul", embedded!("NotoSansKR-Hangul.otf")),
        (ICONS, egui_phosphor::Variant::Regular.font_bytes()),
    ];
    fonts.font_data.extend(faces.map(|(name, bytes)| (name.to_owned(), FontData::from_static(bytes).into())));
    // egui's own fonts stay last, for their emoji.
    let builtin = fonts.families[&FontFamily::Proportional].clone();
    let chain = |first: &[&str]| {
        first
            .iter()
            .chain(&["scripts", "cjk", "hangul"])
            .map(|name| (*name).to_owned())
            .chain(builtin.clone())
            .collect()
    };
    fonts.families.insert(FontFamily::Proportional, chain(&["ui", ICONS]));
    fonts.families.insert(FontFamily::Monospace, chain(&["code"]));
    for name in [READING, STRONG, ITALIC] {
        fonts.families.insert(FontFamily::Name(name.into()), chain(&[name, ICONS]));
    }
    fonts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::widgets::icon;

    /// A text font with private-use glyphs would draw one of those, of another width, in place of an icon.
    #[test]
    fn no_text_font_hides_an_icon() {
        let mut fonts = eframe::epaint::Fonts::new(Default::default(), definitions());
        let mut fonts = fonts.with_pixels_per_point(1.0);
        for font in [ui_font(), strong_font(UI_SIZE), reading_font(UI_SIZE), italic_font(UI_SIZE)] {
            for (name, icon) in icon::ICONS {
                let width = fonts.glyph_width(&font, icon.chars().next().unwrap());
                assert!((width - UI_SIZE).abs() < 0.01, "{name} is {width} wide in {font:?}");
            }
        }
    }
}
