//! The values of the dark and the light theme.

use eframe::egui::Color32;

use super::{Syntax, Theme};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn tint(hex: u32, alpha: u8) -> Color32 {
    Color32::from_rgba_unmultiplied_const((hex >> 16) as u8, (hex >> 8) as u8, hex as u8, alpha)
}

pub static DARK: Theme = Theme {
    is_dark: true,
    chrome: rgb(0x111217),
    panel: rgb(0x17181e),
    canvas: rgb(0x1c1d24),
    raised: rgb(0x252730),
    stage: rgb(0x0a0b0e),
    hover: tint(0xffffff, 14),
    selected: tint(0x8f9dff, 42),
    border: rgb(0x292b35),
    border_strong: rgb(0x3d404e),
    text_strong: rgb(0xf1f2f7),
    text: rgb(0xc7cad6),
    text_muted: rgb(0x8d92a5),
    text_faint: rgb(0x5a5e70),
    accent: rgb(0x8f9dff),
    on_accent: rgb(0x10122b),
    error: rgb(0xf7768a),
    warning: rgb(0xe9b45f),
    success: rgb(0x6fcf97),
    text_selection: tint(0x7f8fff, 70),
    current_line: tint(0xffffff, 8),
    search_match: tint(0xe9b45f, 64),
    syntax: Syntax {
        plain: rgb(0xd3d6e2),
        comment: rgb(0x80869b),
        stack_comment: rgb(0x6fd0c3),
        keyword: rgb(0xc39bf7),
        string: rgb(0xa3d187),
        number: rgb(0xf5a673),
        constant: rgb(0xf0c180),
        function: rgb(0x86b3ff),
        type_name: rgb(0x78d3ea),
        parameter: rgb(0xe9b8b0),
        operator: rgb(0x9fb2d6),
        punctuation: rgb(0x969cb0),
        heading: rgb(0x86b3ff),
        link: rgb(0x8f9dff),
    },
};

pub static LIGHT: Theme = Theme {
    is_dark: false,
    chrome: rgb(0xebecf1),
    panel: rgb(0xf5f6f9),
    canvas: rgb(0xfdfdfe),
    raised: rgb(0xffffff),
    stage: rgb(0xdcdee6),
    hover: tint(0x1a2040, 15),
    selected: tint(0x4754d6, 34),
    border: rgb(0xdadce4),
    border_strong: rgb(0xbcc0cd),
    text_strong: rgb(0x14161f),
    text: rgb(0x343847),
    text_muted: rgb(0x62677b),
    text_faint: rgb(0x9da2b3),
    accent: rgb(0x4754d6),
    on_accent: rgb(0xffffff),
    error: rgb(0xc22b45),
    warning: rgb(0x945d00),
    success: rgb(0x17753f),
    text_selection: tint(0x4754d6, 52),
    current_line: tint(0x1a2040, 9),
    search_match: tint(0xf0b429, 96),
    syntax: Syntax {
        plain: rgb(0x292c3a),
        comment: rgb(0x6d7388),
        stack_comment: rgb(0x08776b),
        keyword: rgb(0x8238c9),
        string: rgb(0x35761d),
        number: rgb(0xb44d0c),
        constant: rgb(0x945d00),
        function: rgb(0x225cc9),
        type_name: rgb(0x0a7194),
        parameter: rgb(0x9c4238),
        operator: rgb(0x4a5c85),
        punctuation: rgb(0x62677b),
        heading: rgb(0x225cc9),
        link: rgb(0x4754d6),
    },
};

#[cfg(test)]
mod tests {
    use eframe::egui::Rgba;

    use super::*;

    /// The contrast ratio that WCAG 2 defines.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let [a, b] = [a, b].map(Rgba::from).map(|c| 0.2126 * c.r() + 0.7152 * c.g() + 0.0722 * c.b() + 0.05);
        a.max(b) / a.min(b)
    }

    #[test]
    fn text_is_readable_on_every_surface() {
        for theme in [&DARK, &LIGHT] {
            for surface in [theme.chrome, theme.panel, theme.canvas, theme.raised] {
                for text in [theme.text, theme.text_muted, theme.accent, theme.error, theme.warning, theme.success] {
                    assert!(contrast(text, surface) >= 4.5, "{text:?} on {surface:?}");
                }
            }
            assert!(contrast(theme.syntax.comment, theme.canvas) >= 4.5);
            assert!(contrast(theme.on_accent, theme.accent) >= 4.5);
        }
    }
}
