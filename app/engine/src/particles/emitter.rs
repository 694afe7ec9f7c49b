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
    pub(super) fn spawn(&self, origin: Vec2, random: &mut RandomGenerator) -> Particle {
        let offset = self.area.pick(random);
        let mut pick = |[low, high]: [f32; 2]| random.between(low, high);
        let mut around = |middle: f32, width: f32| pick([middle - width / 2.0, middle + width / 2.0]);
        let direction = around(self.direction, self.spread) + if self.area.outward { offset.to_angle() } else { 0.0 };
        let spin = [0, 1].map(|end| around(self.spin[end], self.spin[1 - end] * self.spin_variation));
        let (lifetime_secs, [least, most]) = (pick(self.particle_secs), self.linear_acceleration);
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
            rotation: pick(self.rotation),
            spin,
        }
    }
}

impl Area {
    fn pick(&self, random: &mut RandomGenerator) -> Vec2 {
        let mut in_square = || Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
        let unit = match self.distribution {
            Distribution::None => return Vec2::ZERO,
            Distribution::Uniform => in_square(),
            Distribution::Ellipse => {
                let Vec2 { x, y } = in_square();
                Vec2::new(x * (1.0 - y * y / 2.0).sqrt(), y * (1.0 - x * x / 2.0).sqrt())
            }
            Distribution::BorderRectangle => {
                // Each pair of sides gets its share of the perimeter.
                let Vec2 { x: side, y: along } = in_square();
                let is_level = side.abs() * self.reach.element_sum() < self.reach.x;
                if is_level { Vec2::new(along, side.signum()) } else { Vec2::new(side.signum(), along) }
            }
            Distribution::Normal => Vec2::new(random.normal(1.0) as f32, random.normal(1.0) as f32),
            Distribution::BorderEllipse => Vec2::from_angle(random.between(0.0, TAU)),
        };
        Vec2::from_angle(self.angle).rotate(unit * self.reach)
    }
}
