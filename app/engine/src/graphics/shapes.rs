//! Rectangles, ellipses, arcs, polygons, lines and points, with as many corners as LÖVE gives them.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, Mat2, Vec2, Vec4, vec2};

use super::geometry::{Vertex, is_finite, pack};

use super::{ArcKind, DrawMode, Graphics, Region};

/// More would not show, and could take all memory.
const MAX_SEGMENTS: i64 = 16_384;

/// `count` points of an ellipse, from the angle `start`.
fn curve(center: Vec2, radii: Vec2, start: f32, step: f32, count: i64) -> impl Iterator<Item = Vec2> {
    // Turning a vector is much cheaper than a sine for each point, and in double precision it does not drift.
    let turn = DVec2::from_angle(step.into());
    std::iter::successors(Some(DVec2::from_angle(start.into())), move |direction| Some(turn.rotate(*direction)))
        .take(count as usize)
        .map(move |direction| center + radii * direction.as_vec2())
}

impl Graphics {
    fn segments_for(&self, radii: Vec2) -> i64 {
        ((radii.element_sum() * 10.0 * self.view.pixel_scale).sqrt() as i64).clamp(8, MAX_SEGMENTS)
    }

    #[inline(always)]
    pub fn fill_rectangle(&mut self, position: Vec2, size: Vec2) {
        let transform = self.view.transform;
        let mut quad =
            Region::whole(size).quad(transform.transform_point2(position), transform.matrix2, self.packed_color);
        quad.iter_mut().for_each(|vertex| vertex.uv = Vec2::ZERO);
        self.stats.calls += 1;
        self.push_quad(None, quad);
    }

    /// `radii` round the corners, if both are above zero.
    pub fn rectangle(&mut self, mode: DrawMode, position: Vec2, size: Vec2, radii: Vec2, segments: Option<i64>) {
        let far = position + size;
        if radii.min_element() <= 0.0 {
            return match mode {
                DrawMode::Fill => self.fill_rectangle(position, size),
                DrawMode::Line => self.polygon(mode, [position, vec2(position.x, far.y), far, vec2(far.x, position.y)]),
            };
        }
        let segments = segments.unwrap_or_else(|| self.segments_for(radii.min(size.abs() / 2.0)));
        let steps = (segments.min(MAX_SEGMENTS) / 4).max(1) + 1;
        let radii = Vec2::select(size.cmpge(Vec2::splat(0.02)), radii.min(size / 2.0 - 0.01), radii);
        let (near, far) = (position + radii, far - radii);
        let centers = [near, vec2(far.x, near.y), far, vec2(near.x, far.y)];
        let corner = |(quarter, center): (usize, Vec2)| {
            curve(center, -radii, quarter as f32 * FRAC_PI_2, FRAC_PI_2 / steps as f32, steps + 1)
        };
        self.polygon(mode, centers.into_iter().enumerate().flat_map(corner));
    }

    pub fn ellipse(&mut self, mode: DrawMode, center: Vec2, radii: Vec2, segments: Option<i64>) {
        let segments = segments.unwrap_or_else(|| self.segments_for(radii)).clamp(1, MAX_SEGMENTS);
        self.polygon(mode, curve(center, radii, 0.0, TAU / segments as f32, segments));
    }

    pub fn arc(
        &mut self,
        mode: DrawMode,
        kind: ArcKind,
        center: Vec2,
        radius: f32,
        angles: Vec2,
        segments: Option<i64>,
    ) {
        let (radii, sweep) = (Vec2::splat(radius), angles.y - angles.x);
        let share = (sweep.abs() / TAU).min(1.0);
        let segments =
            segments.unwrap_or_else(|| (self.segments_for(radii) as f32 * share).round() as i64).min(MAX_SEGMENTS);
        if segments <= 0 || sweep == 0.0 {
            return;
        }
        if sweep.abs() >= TAU {
            return self.ellipse(mode, center, radii, Some(segments));
        }
        let points = curve(center, radii, angles.x, sweep / segments as f32, segments + 1);
        // Closing a sliver would make mitres that shoot far out.
        let open = kind == ArcKind::Open || sweep.abs() < 4_f32.to_radians();
        match kind {
            ArcKind::Pie => self.polygon(mode, std::iter::once(center).chain(points)),
            _ if open && mode == DrawMode::Line => self.line(points),
            _ => self.polygon(mode, points),
        }
    }

    /// A filled polygon must be convex, as in LÖVE.
    pub fn polygon(&mut self, mode: DrawMode, corners: impl IntoIterator<Item = Vec2>) {
        let mut outline = self.take_outline(corners);
        match (mode, outline.first()) {
            (_, None) => {}
            (DrawMode::Fill, _) => self.fill(&mut outline),
            (DrawMode::Line, Some(&first)) => {
                outline.push(first);
                self.stroke(&mut outline);
            }
        }
        self.outline = outline;
    }

    /// A line that ends where it starts is joined there.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let mut outline = self.take_outline(points);
        self.stroke(&mut outline);
        self.outline = outline;
    }

    /// The scratch list, holding the points, or nothing if any of them has no place on the screen.
    fn take_outline(&mut self, points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
        self.stats.calls += 1;
        let mut outline = std::mem::take(&mut self.outline);
        outline.clear();
        points.into_iter().for_each(|point| outline.push(point));
        if !(self.view.transform.is_finite() && outline.iter().copied().all(is_finite)) {
            outline.clear();
        }
        outline
    }

    fn fill(&mut self, corners: &mut [Vec2]) {
        let (transform, color) = (self.view.transform, self.packed_color);
        corners.iter_mut().for_each(|corner| *corner = transform.transform_point2(*corner));
        let last = corners.len() - 1;
        for next in (1..last).step_by(2) {
            let quad = [next, 0, next + 1, last.min(next + 2)];
            self.push_quad(None, quad.map(|corner| Vertex { position: corners[corner], uv: Vec2::ZERO, color }));
        }
    }

    /// A square of the point size, which the transform moves but does not scale.
    pub fn point(&mut self, position: Vec2, color: Option<Vec4>) {
        let color = color.map_or(self.packed_color, |color| pack(color.min(Vec4::ONE) * self.state.color()));
        self.stats.calls += 1;
        let size = Vec2::splat(self.state.point_size.max(1.0));
        let corner = self.view.transform.transform_point2(position) - size / 2.0;
        self.push_quad(None, Region::whole(size).quad(corner, Mat2::IDENTITY, color));
    }
}
