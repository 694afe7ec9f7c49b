//! Fonts made of pictures: LÖVE's image fonts, and BMFont's text format.

use rustc_hash::FxHashMap;

use super::rasterizer::{GlyphImage, Metrics};
use crate::graphics::{Pixels, Result, refuse};

struct Page {
    width: usize,
    rgba: Vec<u8>,
}

struct Cut {
    page: usize,
    x: usize,
    y: usize,
    /// Without its pixels.
    glyph: GlyphImage,
}

#[derive(Default)]
pub(super) struct Bitmap {
    pages: Vec<Page>,
    cuts: FxHashMap<char, Cut>,
    pub kerning: FxHashMap<(char, char), i32>,
    pub metrics: Metrics,
}

/// A line of a BMFont definition: a tag, then `key=value` pairs.
struct Entry<'a>(&'a str);

impl<'a> Entry<'a> {
    fn all(definition: &'a str, tag: &'a str) -> impl Iterator<Item = Self> {
        definition.lines().filter(move |line| line.split_whitespace().next() == Some(tag)).map(Self)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        let value = self.0.match_indices(key).find_map(|(at, _)| {
            self.0[at + key.len()..].strip_prefix('=').filter(|_| self.0[..at].ends_with(char::is_whitespace))
        })?;
        value.strip_prefix('"').map_or_else(|| value.split_whitespace().next(), |quoted| quoted.split('"').next())
    }

    fn number(&self, key: &str) -> i32 {
        self.text(key).and_then(|text| text.parse::<f64>().ok()).unwrap_or(0.0) as i32
    }

    fn character(&self, key: &str) -> Option<char> {
        char::from_u32(self.number(key).try_into().ok()?)
    }
}

pub(super) fn page_files(definition: &str) -> Vec<(i32, String)> {
    Entry::all(definition, "page").map(|page| (page.number("id"), page.text("file").unwrap_or("").to_owned())).collect()
}

impl Bitmap {
    pub fn from_strip(pixels: Pixels, glyphs: &str, extra_spacing: i32) -> Self {
        let mut page = Page { width: pixels.width as usize, rgba: pixels.rgba.to_vec() };
        let texels = page.rgba.as_chunks_mut::<4>().0;
        let spacer = texels.first().copied().unwrap_or_default();
        let (mut font, mut characters, mut x) = (Self::default(), glyphs.chars(), 0);
        for run in texels[..page.width].chunk_by(|a, b| (*a == spacer) == (*b == spacer)) {
            if run[0] != spacer
                && let Some(character) = characters.next()
            {
                let (width, advance) = (run.len() as u32, (run.len() as i32).saturating_add(extra_spacing));
                let glyph = GlyphImage { width, height: pixels.height, advance, ..GlyphImage::default() };
                font.cuts.insert(character, Cut { page: 0, x, y: 0, glyph });
            }
            x += run.len();
        }
        texels.iter_mut().filter(|texel| **texel == spacer).for_each(|texel| *texel = [0; 4]);
        font.pages.push(page);
        let height = pixels.height as i32;
        font.metrics = Metrics { height, line_height: height, glyph_count: glyphs.chars().count(), ..font.metrics };
        font
    }

    pub fn from_definition(definition: &str, pages: &[(i32, Pixels)]) -> Result<Self> {
        let mut font = Self::default();
        for entry in Entry::all(definition, "char") {
            let Some(character) = entry.character("id") else { continue };
            let Some(page) = pages.iter().position(|(id, _)| *id == entry.number("page")) else {
                return refuse(format!("Invalid BMFont character page id: {}", entry.number("page")));
            };
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| i64::from(entry.number(key)));
            let image = pages[page].1;
            if x.min(y).min(width).min(height) < 0 || x + width > image.width.into() || y + height > image.height.into()
            {
                return refuse(format!("BMFont character {} lies outside its image.", u32::from(character)));
            }
            let glyph = GlyphImage {
                width: width as u32,
                height: height as u32,
                bearing: [entry.number("xoffset"), entry.number("yoffset").saturating_neg()],
                advance: entry.number("xadvance"),
                rgba: Vec::new(),
            };
            font.cuts.insert(character, Cut { page, x: x as usize, y: y as usize, glyph });
        }
        let Some(tallest) = font.cuts.values().map(|cut| cut.glyph.height as i32).max() else {
            return refuse("Invalid BMFont file (no character definitions?)");
        };
        font.kerning = Entry::all(definition, "kerning")
            .filter_map(|pair| Some(((pair.character("first")?, pair.character("second")?), pair.number("amount"))))
            .collect();
        font.pages =
            pages.iter().map(|(_, page)| Page { width: page.width as usize, rgba: page.rgba.to_vec() }).collect();
        let common = Entry::all(definition, "common").next().unwrap_or(Entry(""));
        let height = Some(common.number("lineHeight")).filter(|&height| height != 0).unwrap_or(tallest);
        let ascent = common.number("base");
        font.metrics = Metrics { ascent, height, line_height: height, glyph_count: font.cuts.len(), ..font.metrics };
        Ok(font)
    }

    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| page.rgba.len()).sum()
    }

    pub fn has_glyph(&self, character: char) -> bool {
        self.cuts.contains_key(&character)
    }

    pub fn glyph(&self, character: char) -> Option<GlyphImage> {
        let Cut { page, x, y, glyph } = self.cuts.get(&character)?;
        let page = &self.pages[*page];
        let row = |row: usize| &page.rgba[((y + row) * page.width + x) * 4..][..glyph.width as usize * 4];
        Some(GlyphImage { rgba: (0..glyph.height as usize).flat_map(row).copied().collect(), ..glyph.clone() })
    }
}
