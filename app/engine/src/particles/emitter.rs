//! The settings of a particle system, and how a new particle is drawn from them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};

use super::Particle;
use crate::math::RandomGenerator;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Distribution {
    #[default]
    None,
    Uniform,
    Normal,
    Ellipse,
    BorderEllipse,
    BorderRectangle,
}

/// Where a new particle goes in the drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertMode {
    Top,
    Bottom,
    Random,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub distribution: Distribution,
    /// From the centre, along each axis.
    pub reach: Vec2,
    pub angle: f32,
    /// Whether a particle's direction is measured from the line out of the centre.
    pub outward: bool,
}

/// A pair is the least and the most of a value that each particle picks at random.
#[derive(Clone, Debug)]
pub struct Emitter {
    pub position: Vec2,
    /// Particles a second.
    pub rate: f32,
    /// -1 for ever.
    pub lifetime_secs: f32,
    pub particle_secs: [f32; 2],
    pub area: Area,
    pub direction: f32,
    pub spread: f32,
    pub speed: [f32; 2],
    pub linear_acceleration: [Vec2; 2],
    pub radial_acceleration: [f32; 2],
    pub tangential_acceleration: [f32; 2],
    pub damping: [f32; 2],
    pub sizes: Vec<f32>,
    pub size_variation: f32,
    pub rotation: [f32; 2],
    pub relative_rotation: bool,
    /// At birth and at death.
    pub spin: [f32; 2],
    pub spin_variation: f32,
    pub colors: Vec<Vec4>,
    pub insert_mode: InsertMode,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            position: Vec2::ZERO,
            rate: 0.0,
            lifetime_secs: -1.0,
            particle_secs: [0.0; 2],
            area: Area::default(),
            direction: 0.0,
            spread: 0.0,
            speed: [0.0; 2],
            linear_acceleration: [Vec2::ZERO; 2],
            radial_acceleration: [0.0; 2],
            tangential_acceleration: [0.0; 2],
            damping: [0.0; 2],
            sizes: vec![1.0],
            size_variation: 0.0,
            rotation: [0.0; 2],
            relative_rotation: false,
            spin: [0.0; 2],
            spin_variation: 0.0,
            colors: vec![Vec4::ONE],
            insert_mode: InsertMode::Top,
        }
    }
}

impl Emitter {
    /// Takes its random numbers in LÖVE's order, so that a game shows the very same particles.
    pub(super) fn spawn(&self, origin: Vec2, random: &mut RandomGenerator) -> Particle {
        let [shortest, longest] = self.particle_secs;
        let lifetime_secs = if shortest == longest { shortest } else { random.between(shortest, longest) };
        let aim = random.between(self.direction - self.spread / 2.0, self.direction + self.spread / 2.0);
        let offset = self.area.pick(random);
        let direction = aim + if self.area.outward { offset.to_angle() } else { 0.0 };
        let mut pick = |[low, high]: [f32; 2]| random.between(low, high);
        let [least, most] = self.linear_acceleration;
        Particle {
            secs_left: lifetime_secs,
            lifetime_secs,
            origin,
            position: origin + offset,
            velocity: Vec2::from_angle(direction) * pick(self.speed),
            linear_acceleration: Vec2::new(pick([least.x, most.x]), pick([least.y, most.y])),
            polar_acceleration: Vec2::new(pick(self.radial_acceleration), pick(self.tangential_acceleration)),
            damping: pick(self.damping),
            size_span: [pick([0.0, self.size_variation]), 1.0 - pick([0.0, self.size_variation])],
            spin: [pick(self.spin_range(0)), pick(self.spin_range(1))],
            rotation: pick(self.rotation),
        }
    }

    /// At birth (0) or at death (1). As in LÖVE, each varies in proportion to the other.
    fn spin_range(&self, end: usize) -> [f32; 2] {
        let reach = self.spin[1 - end] / 2.0 * self.spin_variation;
        [self.spin[end] - reach, self.spin[end] + reach]
    }
}

impl Area {
    fn pick(&self, random: &mut RandomGenerator) -> Vec2 {
        let mut in_square = || Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
        let offset = match self.distribution {
            Distribution::None => return Vec2::ZERO,
            Distribution::Uniform => in_square() * self.reach,
            Distribution::Ellipse => {
                let Vec2 { x, y } = in_square();
                Vec2::new(x * (1.0 - y * y / 2.0).sqrt(), y * (1.0 - x * x / 2.0).sqrt()) * self.reach
            }
            Distribution::Normal => Vec2::new(random.normal(1.0) as f32, random.normal(1.0) as f32) * self.reach,
            Distribution::BorderEllipse => Vec2::from_angle(random.between(0.0, TAU)) * self.reach,
            Distribution::BorderRectangle => self.on_border(random.between(-2.0, 2.0) * self.reach.element_sum()),
        };
        Vec2::from_angle(self.angle).rotate(offset)
    }

    /// The rectangle's top, left, right and bottom sides laid end to end, with `along` measured from their middle.
    fn on_border(&self, along: f32) -> Vec2 {
        let (Vec2 { x, y }, side) = (self.reach, along.signum());
        match along.abs() < 2.0 * y {
            true => Vec2::new(side * x, along - side * y),
            false => Vec2::new(along - side * (2.0 * y + x), side * y),
        }
    }
}
