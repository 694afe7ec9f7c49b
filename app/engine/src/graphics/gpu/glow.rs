//! The steps of `filters.wgsl`'s bloom for a software adapter, which takes several times as long over them.

use glam::{Vec4, vec2};
use half::f16;

use super::bloom::LEVELS;
use crate::graphics::Bloom;

const KNEE: f32 = 0.85;
const BRIGHTEST: f16 = f16::from_f32_const(64.0);
const WIDER_SHARE: f32 = 0.65;
/// The dither repeats after this many pixels.
const NOISE_SIDE: usize = 64;

#[derive(Default)]
struct Picture {
    width: usize,
    pixels: Vec<Vec4>,
}

impl Picture {
    fn reshape(&mut self, width: usize, height: usize) {
        self.width = width;
        self.pixels.resize(width * height, Vec4::ZERO);
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn row(&self, y: usize) -> &[Vec4] {
        &self.pixels[y.min(self.height() - 1) * self.width..][..self.width]
    }

    /// Resamples each row of `source` into a column, by two taps `reach` texels either way, and mixes in a share of that.
    fn blur_across(&mut self, source: &Self, reach: f32, share: f32) {
        let (scale, last) = (source.width as f32 / self.height() as f32, source.width - 1);
        for (y, pixels) in self.pixels.chunks_exact_mut(self.width).enumerate() {
            let taps = [-reach, reach].map(|offset| ((y as f32 + 0.5) * scale + offset - 0.5).clamp(0.0, last as f32));
            let [a, b] = taps.map(|at| (at as usize, last.min(at as usize + 1), at.fract()));
            for (pixel, row) in pixels.iter_mut().zip(source.pixels.chunks_exact(source.width)) {
                *pixel = pixel.lerp((row[a.0].lerp(row[a.1], a.2) + row[b.0].lerp(row[b.1], b.2)) / 2.0, share);
            }
        }
    }

    fn blur(&mut self, source: &Self, halfway: &mut Self, reach: f32, share: f32) {
        halfway.reshape(source.height(), self.width);
        halfway.blur_across(source, reach, 1.0);
        self.blur_across(halfway, reach, share);
    }
}

/// What is kept from frame to frame, so that none allocates.
#[derive(Default)]
pub(super) struct Glow {
    levels: [Picture; LEVELS],
    halfway: Picture,
    rows: [Vec<Vec4>; 2],
    noise: Vec<f32>,
}

/// Reads a row of half floats within 0 and [`BRIGHTEST`], and pads it with its last pixel to a multiple of four.
fn widen(bytes: &[u8], row: &mut Vec<Vec4>) {
    let width = bytes.len() / 8;
    row.resize(width.next_multiple_of(4), Vec4::ZERO);
    // Positive floats sort as their bits do, and moving those to their wider places is only wrong far below one shade.
    for (wide, &half) in bytemuck::cast_slice_mut::<_, i32>(row).iter_mut().zip(bytes.as_chunks().0) {
        *wide = (i32::from(i16::from_ne_bytes(half).clamp(0, BRIGHTEST.to_bits().cast_signed())) << 13) + (112 << 23);
    }
    let last = row[width - 1];
    row[width..].fill(last);
}

#[inline(always)]
fn tone_mapped(lit: Vec4) -> Vec4 {
    let over = (lit - KNEE).max(Vec4::ZERO) * (1.0 - KNEE).recip();
    // The start of the exponential's series is within half a shade of it here.
    let grown = ((over * (1.0 / 6.0) + 0.5) * over + 1.0) * over + 1.0;
    lit.min(Vec4::splat(KNEE)) + (1.0 - KNEE) - (1.0 - KNEE) / grown
}

impl Glow {
    /// Fills `rgba`, which has `width` pixels a row, from the screen's rows of half floats.
    pub fn finish<'a>(&mut self, screen: impl Fn(usize) -> &'a [u8], settings: Bloom, width: usize, rgba: &mut [u8]) {
        let height = rgba.len() / 4 / width;
        for (index, level) in self.levels.iter_mut().enumerate() {
            level.reshape(width.div_ceil(4 << index), height.div_ceil(4 << index));
        }
        self.extract(|y| screen(y.min(height - 1)), settings.threshold);
        self.spread();
        if self.noise.is_empty() {
            let place = |index: usize| vec2((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32);
            let noise = |index| (52.982_918 * place(index).dot(vec2(0.067_110_56, 0.005_837_15)).fract()).fract();
            self.noise.extend((0..NOISE_SIDE * NOISE_SIDE).map(|index| (noise(index) - 0.5) * 0.95));
        }
        for (y, pixels) in rgba.chunks_exact_mut(width * 4).enumerate() {
            self.finish_row(screen(y), y, settings.strength * 2.0, pixels);
        }
    }

    fn extract<'a>(&mut self, screen: impl Fn(usize) -> &'a [u8], threshold: f32) {
        let (level, [upper, lower]) = (&mut self.levels[0], &mut self.rows);
        let excess = |upper: &[Vec4], lower: &[Vec4]| {
            let color = (upper[0] + upper[1] + lower[0] + lower[1]) * Vec4::new(0.25, 0.25, 0.25, 0.0);
            let brightness = color.max_element().max(0.0001);
            color * ((brightness - threshold).max(0.0) / brightness)
        };
        level.pixels.fill(Vec4::ZERO);
        for (y, pixels) in level.pixels.chunks_exact_mut(level.width).enumerate() {
            for first in [4 * y, 4 * y + 2] {
                widen(screen(first), upper);
                widen(screen(first + 1), lower);
                for ((pixel, upper), lower) in
                    pixels.iter_mut().zip(upper.as_chunks::<4>().0).zip(lower.as_chunks::<4>().0)
                {
                    *pixel += (excess(upper, lower) + excess(&upper[2..], &lower[2..])) / 4.0;
                }
            }
        }
    }

    fn spread(&mut self) {
        for index in 1..LEVELS {
            let (larger, smaller) = self.levels.split_at_mut(index);
            smaller[0].blur(&larger[index - 1], &mut self.halfway, 1.0, 1.0);
        }
        for index in (1..LEVELS).rev() {
            let (larger, smaller) = self.levels.split_at_mut(index);
            larger[index - 1].blur(&smaller[0], &mut self.halfway, 0.5, WIDER_SHARE);
        }
    }

    fn finish_row(&mut self, screen: &[u8], y: usize, strength: f32, pixels: &mut [u8]) {
        /// Adding this leaves the nearest whole number in the lowest bits. The alpha comes out opaque.
        const ROUNDER: Vec4 = Vec4::new(12_582_912.0, 12_582_912.0, 12_582_912.0, 12_582_912.0 + 255.0);
        let ([lit, glow], level) = (&mut self.rows, &self.levels[0]);
        let at = ((y as f32 + 0.5) / 4.0 - 0.5).max(0.0);
        let (rows, share) = (level.row(at as usize).iter().zip(level.row(at as usize + 1)), at.fract());
        glow.clear();
        glow.extend(rows.map(|(above, below)| above.lerp(*below, share) * strength));
        widen(screen, lit);
        for (x, block) in lit.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let [left, own, right] = [glow[x.saturating_sub(1)], glow[x], glow[(x + 1).min(glow.len() - 1)]];
            for (pixel, (neighbour, share)) in
                block.iter_mut().zip([(left, 0.375), (left, 0.125), (right, 0.125), (right, 0.375)])
            {
                *pixel += own + (neighbour - own) * share;
            }
        }
        let noise = &self.noise[y % NOISE_SIDE * NOISE_SIDE..][..NOISE_SIDE];
        for pixels in lit.chunks_mut(NOISE_SIDE) {
            for (pixel, &noise) in pixels.iter_mut().zip(noise) {
                *pixel = tone_mapped(*pixel) * Vec4::new(255.0, 255.0, 255.0, 0.0) + noise + ROUNDER;
            }
        }
        // In a loop of its own, this is done sixteen bytes at a time.
        pixels.iter_mut().zip(bytemuck::cast_slice::<_, u32>(lit)).for_each(|(byte, &rounded)| *byte = rounded as u8);
    }
}
