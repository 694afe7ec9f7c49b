//! Bézier curves of any degree, by de Casteljau's construction.

use glam::Vec2;

/// Keep a mistyped depth from taking all memory, or minutes. Each point takes as many steps as the curve's degree.
const MAX_RENDERED_POINTS: usize = 1 << 22;
const MAX_STEPS: usize = 1 << 27;

type Result<T> = std::result::Result<T, &'static str>;

#[derive(Clone, Debug, PartialEq)]
pub struct BezierCurve {
    pub points: Vec<Vec2>,
}

impl BezierCurve {
    /// The position in `points` of an index from 0 that wraps around in both directions.
    pub fn wrap_index(&self, index: i64) -> Result<usize> {
        let wrapped = index.checked_rem_euclid(self.points.len() as i64);
        Ok(wrapped.ok_or("Curve contains no control points.")? as usize)
    }

    /// Inserts before `index`, which wraps, or appends if it is a multiple of the number of points.
    pub fn insert(&mut self, index: i64, point: Vec2) {
        let wrapped = self.wrap_index(index).unwrap_or(0);
        self.points.insert(if index > 0 && wrapped == 0 { self.points.len() } else { wrapped }, point);
    }

    pub fn derivative(&self) -> Result<Self> {
        let degree = self.drawable()?.len() as f32 - 1.0;
        Ok(Self { points: self.points.windows(2).map(|pair| (pair[1] - pair[0]) * degree).collect() })
    }

    pub fn evaluate(&self, t: f32) -> Result<Vec2> {
        if !(0.0..=1.0).contains(&t) {
            return Err("Invalid evaluation parameter: must be between 0 and 1");
        }
        Ok(split(self.drawable()?, t).1[0])
    }

    pub fn segment(&self, from: f32, to: f32) -> Result<Self> {
        if !(0.0 <= from && from < to && to <= 1.0) {
            return Err("Invalid segment parameters: they must be between 0 and 1, and the first the smaller");
        }
        Ok(Self { points: split(&split(self.drawable()?, to).0, from / to).1 })
    }

    /// Points along the curve: its control polygon, halved `depth` times.
    pub fn render(&self, depth: i64) -> Result<Vec<Vec2>> {
        let mut line = self.drawable()?.to_vec();
        let degree = line.len() - 1;
        if degree.saturating_mul(1 << depth.clamp(0, 32)) > MAX_RENDERED_POINTS.min(MAX_STEPS / degree) {
            return Err("That depth would give too many points for this curve. The usual depth is 5.");
        }
        for _ in 0..depth {
            let mut finer = vec![line[0]];
            for piece in line.windows(degree + 1).step_by(degree) {
                let (before, after) = split(piece, 0.5);
                finer.extend(before[1..].iter().chain(&after[1..]));
            }
            line = finer;
        }
        Ok(line)
    }

    /// The part of `render`'s points between two fractions of their number.
    pub fn render_segment(&self, from: f64, to: f64, depth: i64) -> Result<Vec<Vec2>> {
        let line = self.render(depth)?;
        let count = line.len() as f64;
        let range = (from * count) as usize..((to * count + 0.5) as usize).min(line.len());
        Ok(if from > to { line } else { line.get(range).filter(|_| from < to).unwrap_or_default().to_vec() })
    }

    fn drawable(&self) -> Result<&[Vec2]> {
        if self.points.len() < 2 { Err("Invalid Bezier curve: Not enough control points.") } else { Ok(&self.points) }
    }
}

/// The control points of the curve before `t`, and of the curve after it.
fn split(points: &[Vec2], t: f32) -> (Vec<Vec2>, Vec<Vec2>) {
    let (mut before, mut after) = (Vec::with_capacity(points.len()), points.to_vec());
    for remaining in (0..points.len()).rev() {
        before.push(after[0]);
        for index in 0..remaining {
            after[index] = after[index] * (1.0 - t) + after[index + 1] * t;
        }
    }
    (before, after)
}
