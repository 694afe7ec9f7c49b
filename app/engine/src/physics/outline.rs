//! Checks the points of polygons and chains, which Box2D takes on trust.

use glam::Vec2;

use super::{Result, require};

/// Box2D's tolerance, in metres.
const SLOP: f32 = 0.005;
const MAX_CORNERS: usize = 8;

/// Accepts what LÖVE accepts. On anything less, Box2D's own search for the hull can run out of bounds.
pub(super) fn check_polygon(points: &[Vec2]) -> Result<()> {
    let has_count = (3..=MAX_CORNERS).contains(&points.len());
    require(has_count, "A polygon needs 3 to 8 vertices. Use several, or a ChainShape.")?;
    require(points.iter().all(|point| point.length() < 1e9), "The polygon is too large.")?;
    let hull = hull(&distinct(points)).unwrap_or_default();
    let area: f32 = hull.iter().zip(hull.iter().cycle().skip(1)).map(|(from, to)| from.perp_dot(*to) / 2.0).sum();
    require(area > f32::EPSILON, "The polygon has no area: its vertices are in a line, or too close together.")
}

fn distinct(points: &[Vec2]) -> Vec<Vec2> {
    let mut distinct: Vec<Vec2> = Vec::new();
    for &point in points {
        if distinct.iter().all(|other| other.distance_squared(point) >= (SLOP / 2.0) * (SLOP / 2.0)) {
            distinct.push(point);
        }
    }
    distinct
}

/// Wraps the points from the rightmost, rounding just as Box2D will. `None` if that never comes back to the start.
fn hull(points: &[Vec2]) -> Option<Vec<Vec2>> {
    let start =
        points.iter().copied().reduce(|best, next| if (next.x, best.y) > (best.x, next.y) { next } else { best })?;
    let mut hull = vec![start];
    while hull.len() <= MAX_CORNERS {
        let from = *hull.last()?;
        let outermost = |best: Vec2, next: Vec2| {
            let (known, other) = (best - from, next - from);
            let is_farther = known.perp_dot(other) == 0.0 && other.length_squared() > known.length_squared();
            if best == from || known.perp_dot(other) < 0.0 || is_farther { next } else { best }
        };
        match points.iter().copied().reduce(outermost)? {
            next if next == start => return Some(hull),
            next => hull.push(next),
        }
    }
    None
}

pub(super) fn check_chain(points: &[Vec2], looped: bool) -> Result<()> {
    require(points.len() >= 2 + usize::from(looped), "A chain needs at least 2 vertices, and a loop 3.")?;
    require(points.len() <= 1 << 20, "A chain has at most a million vertices.")?;
    require(
        points.windows(2).all(|pair| pair[0].distance(pair[1]) > SLOP),
        "Two vertices of the chain are too close together.",
    )
}
