//! Turns a path into quads: a solid core, and for smooth lines a fringe that fades out over one pixel.

use glam::Vec2;

use super::LineJoin;

/// The sine of the angle below which two segments count as one straight line.
const STRAIGHT: f32 = 0.05;

/// A point, and whether it is solid or faded out.
type Corner = (Vec2, bool);

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub half_width: f32,
    pub join: LineJoin,
    /// The size of a pixel, for a smooth line.
    pub fringe: Option<f32>,
}

/// A cut across the line: its two ends, as offsets from a point of the path.
#[derive(Clone, Copy)]
struct Rung {
    at: Vec2,
    sides: [Vec2; 2],
}

#[derive(Default)]
pub(super) struct Stroker {
    rungs: Vec<Rung>,
}

impl Stroker {
    /// There must be two points or more, with no two neighbours the same.
    pub fn stroke(&mut self, points: &[Vec2], mut pen: Pen, mut emit: impl FnMut([Corner; 4])) {
        // The fringe adds weight, which the core gives up.
        pen.half_width -= pen.fringe.unwrap_or(0.0) * 0.3;
        if pen.join == LineJoin::None {
            return points.windows(2).for_each(|ends| stroke_segment(ends[0], ends[1], pen, &mut emit));
        }
        let last = points.len() - 1;
        let closed = points[0] == points[last];
        let heading = |from: usize| (points[from + 1] - points[from]).normalize();
        self.rungs.clear();
        let mut before = heading(if closed { last - 1 } else { 0 });
        for (index, &point) in points.iter().enumerate() {
            let after = match index == last {
                true if closed => heading(0),
                true => before,
                false => heading(index),
            };
            self.join(point, before, after, pen);
            before = after;
        }
        for pair in self.rungs.windows(2) {
            let corner = |rung: usize, side: usize| (pair[rung].at + pair[rung].sides[side], true);
            emit([corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)]);
        }
        if let Some(pixel) = pen.fringe {
            self.fringe(pixel, closed, emit);
        }
    }

    fn join(&mut self, at: Vec2, before: Vec2, after: Vec2, pen: Pen) {
        let (old, new) = (before.perp() * pen.half_width, after.perp() * pen.half_width);
        let mut rung = |left, right| self.rungs.push(Rung { at, sides: [left, right] });
        let turn = before.perp_dot(after);
        if turn.abs() < STRAIGHT {
            rung(old, -old);
            if before.dot(after) < 0.0 {
                // The line doubles back, so its sides swap here rather than along the next segment.
                rung(-old, old);
            }
            return;
        }
        let mitre = old + before * ((new - old).perp_dot(after) / turn);
        if pen.join == LineJoin::Miter {
            rung(mitre, -mitre);
        } else if turn > 0.0 {
            rung(mitre, -old);
            rung(mitre, -new);
        } else {
            rung(old, -mitre);
            rung(new, -mitre);
        }
    }

    fn fringe(&self, pixel: f32, closed: bool, mut emit: impl FnMut([Corner; 4])) {
        let last = self.rungs.len() - 1;
        let inner = |rung: usize, side: usize| self.rungs[rung].at + self.rungs[rung].sides[side];
        let beside =
            |rung: usize, side: usize| inner(rung, side) + self.rungs[rung].sides[side].normalize_or_zero() * pixel;
        let beyond = |end: usize, neighbour: usize| (beside(end, 0) - beside(neighbour, 0)).normalize_or_zero() * pixel;
        let caps = if closed { [Vec2::ZERO; 2] } else { [beyond(0, 1), beyond(last, last - 1)] };
        let edge = |(rung, side): (usize, usize)| {
            let cap = [0, last].iter().position(|&end| end == rung).map_or(Vec2::ZERO, |end| caps[end]);
            [(inner(rung, side), true), (beside(rung, side) + cap, false)]
        };
        let mut from = edge((0, 0));
        let mut reach = |place: (usize, usize), drawn: bool| {
            let to = edge(place);
            if drawn {
                emit([from[0], from[1], to[0], to[1]]);
            }
            from = to;
        };
        (1..=last).for_each(|rung| reach((rung, 0), true));
        (0..=last).rev().for_each(|rung| reach((rung, 1), !closed || rung != last));
        reach((0, 0), !closed);
    }
}

fn stroke_segment(from: Vec2, to: Vec2, pen: Pen, emit: &mut impl FnMut([Corner; 4])) {
    let along = (to - from).normalize();
    let across = along.perp();
    let side = across * pen.half_width;
    let core = [from + side, from - side, to + side, to - side];
    emit(core.map(|corner| (corner, true)));
    let Some(pixel) = pen.fringe else { return };
    let outward = [across - along, -across - along, across + along, along - across];
    let faded = |corner: usize| (core[corner] + outward[corner] * pixel, false);
    for (a, b) in [(0, 1), (1, 3), (3, 2), (2, 0)] {
        emit([(core[a], true), (core[b], true), faded(a), faded(b)]);
    }
}
