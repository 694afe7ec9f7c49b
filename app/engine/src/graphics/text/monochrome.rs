//! Glyphs without shades. As in FreeType, a pixel is on if its centre is inside, or a thin stroke would be lost.

use glam::{Vec2, Vec2Swizzles, vec2};
use zeno::{Command, Placement, Point};

const STEPS_PER_CURVE: u8 = 16;

/// Where a slope, which is a stretch of a contour that only goes up or only down, meets a line through pixels' centres.
struct Crossing {
    at: f32,
    winding: i32,
    slope: usize,
    next_slope: usize,
    /// How far from the line the slope turns into the next one.
    reach: f32,
}

/// Closed contours of straight edges.
fn flatten(outline: &[Command]) -> Vec<Vec<Vec2>> {
    let (mut contours, point) = (Vec::<Vec<Vec2>>::new(), |point: Point| vec2(point.x, point.y));
    for &command in outline {
        let controls = match command {
            Command::MoveTo(to) => {
                contours.push(vec![point(to)]);
                continue;
            }
            Command::LineTo(to) => vec![point(to)],
            Command::QuadTo(control, to) => vec![point(control), point(to)],
            Command::CurveTo(first, second, to) => vec![point(first), point(second), point(to)],
            Command::Close => continue,
        };
        let Some(contour) = contours.last_mut() else { continue };
        let (start, steps) = (contour[contour.len() - 1], if controls.len() == 1 { 1 } else { STEPS_PER_CURVE });
        for step in 1..steps {
            let (mut points, share) = ([&[start], &controls[..]].concat(), f32::from(step) / f32::from(steps));
            while points.len() > 1 {
                points = points.windows(2).map(|pair| pair[0] + (pair[1] - pair[0]) * share).collect();
            }
            contour.push(points[0]);
        }
        contour.extend(controls.last());
    }
    contours.iter_mut().for_each(|contour| contour.push(contour[0]));
    contours
}

/// The crossings of each line from left to right. `place` gives a point's column and line, with centres at whole numbers.
fn crossings(contours: &[Vec<Vec2>], lines: usize, place: impl Fn(Vec2) -> Vec2) -> Vec<Vec<Crossing>> {
    let (mut found, mut first_slope) = (Vec::from_iter((0..lines).map(|_| Vec::<Crossing>::new())), 0);
    let descends = |edge: &[Vec2; 2]| edge[1].y > edge[0].y;
    for contour in contours {
        let edges = contour.windows(2).map(|ends| [place(ends[0]), place(ends[1])]);
        let mut edges: Vec<_> = edges.filter(|edge| edge[0].y != edge[1].y).collect();
        let turn = edges.windows(2).position(|pair| descends(&pair[0]) != descends(&pair[1]));
        edges.rotate_left(turn.map_or(0, |before| before + 1));
        let slopes: Vec<_> = edges.chunk_by(|a, b| descends(a) == descends(b)).collect();
        for (index, edges) in slopes.iter().enumerate() {
            let (slope, next_slope) = (first_slope + index, first_slope + (index + 1) % slopes.len());
            let (winding, end) = (if descends(&edges[0]) { 1 } else { -1 }, edges[edges.len() - 1][1].y);
            for &[from, to] in *edges {
                let met = from.y.min(to.y).ceil().max(0.0) as usize..lines.min((from.y.max(to.y) + 1.0) as usize);
                for line in met {
                    let at = from.x + (to.x - from.x) * (line as f32 - from.y) / (to.y - from.y);
                    found[line].pop_if(|crossing| crossing.slope == slope);
                    found[line].push(Crossing { at, winding, slope, next_slope, reach: (end - line as f32).abs() });
                }
            }
        }
        first_slope += slopes.len();
    }
    found.iter_mut().for_each(|line| line.sort_by(|a, b| a.at.total_cmp(&b.at)));
    found
}

/// The ends of the stretches of a line that are inside.
fn spans(line: &[Crossing]) -> impl Iterator<Item = [&Crossing; 2]> {
    let side = |winding| line.iter().filter(move |crossing| crossing.winding == winding);
    side(1).zip(side(-1)).map(|(a, b)| if a.at <= b.at { [a, b] } else { [b, a] })
}

/// Whether a span is only the tip of a corner.
fn is_stub([left, right]: [&Crossing; 2]) -> bool {
    let is_tip = |from: &Crossing, to: &Crossing| {
        from.next_slope == to.slope && from.reach < if right.at - left.at < 0.5 { 1.0 } else { 0.5 }
    };
    is_tip(left, right) || is_tip(right, left)
}

/// A stroke between two centres takes the nearer in a font with hints of its own, and else the left or lower one.
pub(super) fn render(outline: &[Command], has_own_hints: bool) -> (Vec<u8>, Placement) {
    let contours = flatten(outline);
    let points = || contours.iter().flatten().copied();
    let (min, max) = (points().reduce(Vec2::min).unwrap_or_default(), points().reduce(Vec2::max).unwrap_or_default());
    let (first, end) = ((min - 0.5).ceil(), (max + 0.5).floor());
    // What lies between two centres still gets a pixel.
    let corner = Vec2::select(first.cmpge(end), min.midpoint(max).floor(), first);
    let size = (end - first).max(Vec2::ONE).as_uvec2();
    let [width, height] = size.to_array().map(|side| side as usize);
    let rows = crossings(&contours, height, |point| point - corner - 0.5);
    let columns = crossings(&contours, width, |point| (point - corner - 0.5).yx());
    let mut coverage = vec![0; width * height];
    for (row, pixels) in rows.iter().zip(coverage.chunks_exact_mut(width)) {
        for [left, right] in spans(row) {
            pixels
                .iter_mut()
                .take((right.at + 1.0) as usize)
                .skip(left.at.ceil() as usize)
                .for_each(|pixel| *pixel = 255);
        }
    }
    let lean = if has_own_hints { 1.0 / 128.0 } else { 0.5 };
    for (lines, length, [step, line_step], lean) in
        [(&rows, width, [1, width], -lean), (&columns, height, [width, 1], lean)]
    {
        for (index, line) in lines.iter().enumerate() {
            let pixel = |at: f32| index * line_step + (at as usize).min(length - 1) * step;
            for [left, right] in spans(line).filter(|span| span[0].at.ceil() > span[1].at && !is_stub(*span)) {
                if [left.at.floor(), left.at.ceil()].iter().all(|&beside| coverage[pixel(beside)] == 0) {
                    coverage[pixel((left.at.midpoint(right.at) + lean).round())] = 255;
                }
            }
        }
    }
    (coverage, Placement { left: corner.x as i32, top: corner.y as i32, width: size.x, height: size.y })
}
