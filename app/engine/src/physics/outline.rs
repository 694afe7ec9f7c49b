//! Checks and cleans the points of polygons and chains, which Box2D takes on trust.

use glam::Vec2;

use super::{Result, require};

/// Box2D's tolerance, in metres.
const SLOP: f32 = 0.005;

/// The corners of the convex hull, each clearly a corner. On anything less, Box2D's own search can run out of bounds.
pub(super) fn convex_corners(points: &[Vec2]) -> Result<Vec<Vec2>> {
    require((3..=8).contains(&points.len()), "A polygon needs 3 to 8 vertices. Use several, or a ChainShape.")?;
    let mut distinct: Vec<Vec2> = Vec::new();
    for &point in points {
        if distinct.iter().all(|other| other.distance(point) >= SLOP / 2.0) {
            distinct.push(point);
        }
    }
    distinct.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = half_hull(distinct.iter());
    hull.extend(half_hull(distinct.iter().rev()));
    let corner = |hull: &[Vec2], at: usize| [at + hull.len() - 1, at, at + 1].map(|index| hull[index % hull.len()]);
    while let Some(flat) = (0..hull.len()).find(|&at| !turns_left(corner(&hull, at))) {
        hull.remove(flat);
    }
    let area: f32 = (2..hull.len()).map(|at| (hull[at - 1] - hull[0]).perp_dot(hull[at] - hull[0]) / 2.0).sum();
    require(area > f32::EPSILON, "The polygon has no area: its vertices are in a line, or too close together.")?;
    require(hull.iter().all(|point| point.length() < 1e9), "The polygon is too large.")?;
    Ok(hull)
}

/// One side of the hull of sorted points, without its last corner.
fn half_hull<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut side: Vec<Vec2> = Vec::new();
    for &point in points {
        while side.last_chunk().is_some_and(|&[a, b]| (b - a).perp_dot(point - b) <= 0.0) {
            side.pop();
        }
        side.push(point);
    }
    side.pop();
    side
}

fn turns_left([a, b, c]: [Vec2; 3]) -> bool {
    (b - a).normalize().perp_dot((c - b).normalize()) > 1e-4
}

pub(super) fn check_chain(points: &[Vec2], looped: bool) -> Result<()> {
    require(points.len() >= 2 + usize::from(looped), "A chain needs at least 2 vertices, and a loop 3.")?;
    require(points.len() <= 1 << 20, "A chain has at most a million vertices.")?;
    require(
        points.windows(2).all(|pair| pair[0].distance(pair[1]) > SLOP),
        "Two vertices of the chain are too close together.",
    )
}
