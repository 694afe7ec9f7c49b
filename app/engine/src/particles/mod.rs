//! A particle system: emits short-lived particles, moves them, and says how each looks.

mod emitter;
mod particle;

use std::collections::VecDeque;

pub use emitter::{Area, Distribution, Emitter, InsertMode};
use glam::Vec2;
pub use particle::Look;
use particle::Particle;

use crate::math::RandomGenerator;

/// The most particles that one system holds.
pub const MAX_PARTICLES: usize = 1 << 22;

pub struct ParticleSystem {
    pub emitter: Emitter,
    /// From the bottom of the drawing order to the top.
    particles: VecDeque<Particle>,
    capacity: usize,
    active: bool,
    emitter_secs_left: f32,
    /// Since the last particle was due.
    waited_secs: f32,
    previous_position: Vec2,
}

impl ParticleSystem {
    pub fn new(emitter: Emitter, capacity: usize) -> Self {
        Self {
            particles: VecDeque::new(),
            capacity: capacity.min(MAX_PARTICLES),
            active: true,
            emitter_secs_left: emitter.lifetime_secs,
            waited_secs: 0.0,
            previous_position: emitter.position,
            emitter,
        }
    }

    /// The same settings, with no particles.
    pub fn duplicate(&self) -> Self {
        Self { active: self.active, ..Self::new(self.emitter.clone(), self.capacity) }
    }

    /// The memory that a system of this capacity takes when it is full.
    pub fn size_in_bytes(capacity: usize) -> usize {
        capacity * size_of::<Particle>()
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Also resets the system.
    pub fn set_capacity(&mut self, capacity: usize) {
        (self.capacity, self.particles) = (capacity.min(MAX_PARTICLES), VecDeque::new());
        self.reset();
    }

    pub fn count(&self) -> usize {
        self.particles.len()
    }

    pub fn set_emitter_lifetime(&mut self, secs: f32) {
        (self.emitter.lifetime_secs, self.emitter_secs_left) = (secs, secs);
    }

    /// `rate` is in particles a second. Time that passed at a lower one causes no burst.
    pub fn set_rate(&mut self, rate: f32) {
        (self.emitter.rate, self.waited_secs) = (rate, self.waited_secs.min(rate.recip()));
    }

    /// Moves the emitter without leaving a trail, which assigning its position does.
    pub fn jump_to(&mut self, position: Vec2) {
        (self.emitter.position, self.previous_position) = (position, position);
    }

    pub fn is_active(&self) -> bool {
        self.active
    }

    pub fn is_paused(&self) -> bool {
        !self.active && self.emitter_secs_left < self.emitter.lifetime_secs
    }

    pub fn set_active(&mut self, active: bool) {
        self.active = active;
    }

    pub fn stop(&mut self) {
        (self.active, self.emitter_secs_left, self.waited_secs) = (false, self.emitter.lifetime_secs, 0.0);
    }

    pub fn reset(&mut self) {
        self.particles.clear();
        (self.emitter_secs_left, self.waited_secs) = (self.emitter.lifetime_secs, 0.0);
    }

    /// A burst, of as many as there is room for.
    pub fn emit(&mut self, count: usize, random: &mut RandomGenerator) {
        if self.active {
            (0..count.min(self.room())).for_each(|_| self.add(self.emitter.position, random));
        }
    }

    pub fn update(&mut self, secs: f32, random: &mut RandomGenerator) {
        if secs == 0.0 || !secs.is_finite() {
            return;
        }
        self.particles.retain_mut(|particle| particle.advance(secs));
        if self.active {
            self.emit_due(secs, random);
            self.emitter_secs_left -= secs;
            if self.emitter.lifetime_secs != -1.0 && self.emitter_secs_left < 0.0 {
                self.stop();
            }
        }
        self.previous_position = self.emitter.position;
    }

    /// In drawing order. Each particle runs through `frames` frames in its life.
    pub fn looks(&self, frames: usize) -> impl Iterator<Item = Look> {
        self.particles.iter().map(move |particle| particle.look(&self.emitter, frames))
    }

    fn room(&self) -> usize {
        self.capacity - self.particles.len()
    }

    /// Spreads the new particles along the way that the emitter has come.
    fn emit_due(&mut self, secs: f32, random: &mut RandomGenerator) {
        // Those that find no room still use up their time, unless the rate is absurd.
        const MAX_DROPPED: usize = 1000;
        let interval_secs = self.emitter.rate.recip();
        self.waited_secs += secs;
        let overdue_secs = self.waited_secs - interval_secs;
        for _ in 0..self.room() + MAX_DROPPED {
            if self.waited_secs <= interval_secs {
                return;
            }
            let progress = 1.0 - (self.waited_secs - interval_secs) / overdue_secs;
            self.add(self.previous_position + (self.emitter.position - self.previous_position) * progress, random);
            self.waited_secs -= interval_secs;
        }
        self.waited_secs = 0.0;
    }

    fn add(&mut self, origin: Vec2, random: &mut RandomGenerator) {
        if self.room() == 0 {
            return;
        }
        let particle = self.emitter.spawn(origin, random);
        match self.emitter.insert_mode {
            InsertMode::Top => self.particles.push_back(particle),
            InsertMode::Bottom => self.particles.push_front(particle),
            InsertMode::Random => {
                // Swapping keeps a large burst linear, at the cost of lifting one older particle to the top.
                self.particles.push_back(particle);
                let count = self.particles.len();
                self.particles.swap(count - 1, (random.random() * count as f64) as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    fn system(capacity: usize, emitter: Emitter) -> ParticleSystem {
        ParticleSystem::new(Emitter { particle_secs: [2.0; 2], ..emitter }, capacity)
    }

    #[test]
    fn a_particle_moves_grows_and_fades_through_its_life() {
        let (sizes, colors) = (vec![1.0, 3.0], vec![Vec4::ONE, Vec4::ZERO]);
        let mut system = system(9, Emitter { speed: [10.0; 2], sizes, colors, ..Emitter::default() });
        system.emit(1, &mut RandomGenerator::default());
        system.update(1.0, &mut RandomGenerator::default());
        let Look { position, scale, color, frame, .. } = system.looks(4).next().unwrap();
        assert_eq!((position, scale, color, frame), (Vec2::new(10.0, 0.0), 2.0, Vec4::splat(0.5), 2));
        system.update(1.0, &mut RandomGenerator::default());
        assert_eq!(system.count(), 0);
    }

    #[test]
    fn an_absurd_rate_only_fills_the_buffer() {
        let mut system = system(9, Emitter { rate: f32::INFINITY, ..Emitter::default() });
        system.update(0.1, &mut RandomGenerator::default());
        system.emit(usize::MAX, &mut RandomGenerator::default());
        assert_eq!(system.count(), 9);
    }

    #[test]
    fn border_particles_lie_on_the_border() {
        let area = Area { distribution: Distribution::BorderRectangle, reach: Vec2::new(4.0, 2.0), ..Area::default() };
        let mut system = system(200, Emitter { area, ..Emitter::default() });
        system.emit(200, &mut RandomGenerator::default());
        for look in system.looks(0) {
            assert!(((look.position.abs() / Vec2::new(4.0, 2.0)).max_element() - 1.0).abs() < 1e-5);
        }
    }
}
