//! Rings, fans and lines of bullets, described by a few numbers.

use std::f32::consts::TAU;

use super::Bullet;

/// `rows` volleys of `count` bullets each, in pixels, radians and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub count: u32,
    /// The middle of a fan, or the first bullet of a ring.
    pub angle: f32,
    /// The angle between a fan's outermost bullets. `None` makes a ring.
    pub spread: Option<f32>,
    pub speed: f32,
    pub rows: u32,
    /// How much faster each row is than the one before.
    pub speed_step: f32,
    /// How far each row is turned from the one before.
    pub angle_step: f32,
    /// How far from the origin the bullets start.
    pub offset: f32,
    /// Along each bullet's own direction.
    pub acceleration: f32,
    pub turn_per_sec: f32,
    pub life_secs: f32,
}

impl Default for Pattern {
    fn default() -> Self {
        Self {
            count: 1,
            angle: 0.0,
            spread: None,
            speed: 100.0,
            rows: 1,
            speed_step: 0.0,
            angle_step: 0.0,
            offset: 0.0,
            acceleration: 0.0,
            turn_per_sec: 0.0,
            life_secs: f32::INFINITY,
        }
    }
}

impl Pattern {
    pub(super) fn bullets(&self, x: f32, y: f32) -> impl Iterator<Item = Bullet> {
        let (first, between) = match self.spread {
            Some(spread) if self.count > 1 => (self.angle - spread / 2.0, spread / (self.count - 1) as f32),
            _ => (self.angle, TAU / self.count as f32),
        };
        let count = u64::from(self.count);
        (0..count * u64::from(self.rows)).map(move |index| {
            let (row, nth) = ((index / count) as f32, (index % count) as f32);
            let (sin, cos) = (first + nth * between + row * self.angle_step).sin_cos();
            let along = |length: f32| [cos * length, sin * length];
            Bullet {
                position: [x + cos * self.offset, y + sin * self.offset],
                velocity: along(self.speed + row * self.speed_step),
                acceleration: along(self.acceleration),
                turn_per_sec: self.turn_per_sec,
                life_secs: self.life_secs,
            }
        })
    }
}
