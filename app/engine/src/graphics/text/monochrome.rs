//! Glyphs without shades. As in FreeType, a pixel is on if its centre is inside, or a thin stroke would be lost.

use zeno::{Command, Mask, Placement, Transform};

/// Samples along a pixel's side. It is odd, so that one lies on the centre.
const FINENESS: usize = 9;
/// Larger glyphs have no strokes thinner than a pixel that matter.
const MAX_FINE_PIXELS: usize = 128 * 128;

/// Turns each pixel of `coverage`, which lies at `placement`, fully on or off.
pub(super) fn cut(outline: &[Command], placement: Placement, coverage: &mut [u8]) {
    if coverage.len() > MAX_FINE_PIXELS {
        return coverage.iter_mut().for_each(|covered| *covered = *covered / 128 * 255);
    }
    let (size, scale) = ([placement.width, placement.height].map(|side| side as usize), FINENESS as f32);
    let fine_from_glyph =
        Transform::translation(-placement.left as f32, -placement.top as f32).then_scale(scale, scale);
    let [fine_width, fine_height] = size.map(|side| (side * FINENESS) as u32);
    let (fine, _) = Mask::new(outline).transform(Some(fine_from_glyph)).size(fine_width, fine_height).render();
    coverage.fill(0);
    // Along each row through the centres, then along each column.
    for (axis, steps, fine_steps) in
        [(0, [1, size[0]], [1, size[0] * FINENESS]), (1, [size[0], 1], [size[0] * FINENESS, 1])]
    {
        for line in 0..size[1 - axis] {
            let first = (line * FINENESS + FINENESS / 2) * fine_steps[1];
            let inside: Vec<_> = (0..size[axis] * FINENESS).map(|at| fine[first + at * fine_steps[0]] >= 128).collect();
            let mut start = 0;
            for run in inside.chunk_by(|a, b| a == b) {
                let pixel = |sample: usize| line * steps[1] + sample / FINENESS * steps[0];
                let mut centres = (start..start + run.len()).filter(|at| at % FINENESS == FINENESS / 2).peekable();
                if run[0] && centres.peek().is_some() {
                    centres.for_each(|centre| coverage[pixel(centre)] = 255);
                } else if run[0] {
                    coverage[pixel(start + run.len() / 2)] = 255;
                }
                start += run.len();
            }
        }
    }
}
