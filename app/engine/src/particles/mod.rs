//! A particle system: emits short-lived particles, moves them, and says how each looks.

mod emitter;

use std::collections::VecDeque;

pub use emitter::{Area, Distribution, Emitter, InsertMode};
use glam::{Vec2, Vec4};

use crate::math::RandomGenerator;

/// The most particles that one system holds.
pub const MAX_PARTICLES: usize = 1 << 22;

#[derive(Clone)]
struct Particle {
    secs_left: f32,
    lifetime_secs: f32,
    origin: Vec2,
    position: Vec2,
    velocity: Vec2,
    linear_acceleration: Vec2,
    /// Away from the origin, and around it.
    polar_acceleration: Vec2,
    damping: f32,
    /// The stretch of the list of sizes that it runs through, as fractions.
    size_span: [f32; 2],
    rotation: f32,
    spin: [f32; 2],
}

impl Particle {
    fn age(&self) -> f32 {
        if self.secs_left < self.lifetime_secs { 1.0 - self.secs_left / self.lifetime_secs } else { 0.0 }
    }

    /// Returns whether it lives on.
    #[inline]
    fn advance(&mut self, secs: f32) -> bool {
        self.secs_left -= secs;
        let mut acceleration = self.linear_acceleration;
        if self.polar_acceleration != Vec2::ZERO {
            acceleration += self.polar_acceleration.rotate((self.position - self.origin).normalize_or_zero());
        }
        self.velocity = (self.velocity + acceleration * secs) / (1.0 + self.damping * secs);
        self.position += self.velocity * secs;
        self.rotation += (self.spin[0] + (self.spin[1] - self.spin[0]) * self.age()) * secs;
        self.secs_left > 0.0
    }
}

/// How one particle looks.
pub struct Look {
    pub position: Vec2,
    pub angle: f32,
    pub scale: f32,
    pub color: Vec4,
    /// Which of the animation's frames it shows.
    pub frame: usize,
}

pub struct ParticleSystem {
    pub emitter: Emitter,
    /// From the bottom of the drawing order to the top.
    particles: VecDeque<Particle>,
    capacity: usize,
    active: bool,
    emitter_secs_left: f32,
    /// Particles that are due, as a fraction of the next.
    due: f64,
    previous_position: Vec2,
    random: RandomGenerator,
}

impl ParticleSystem {
    pub fn new(emitter: Emitter, capacity: usize, seed: u64) -> Self {
        Self {
            particles: VecDeque::new(),
            capacity: capacity.min(MAX_PARTICLES),
            active: true,
            emitter_secs_left: emitter.lifetime_secs,
            due: 0.0,
            previous_position: emitter.position,
            random: RandomGenerator::new(seed),
            emitter,
        }
    }

    /// The same settings, with no particles.
    pub fn duplicate(&self, seed: u64) -> Self {
        Self { active: self.active, ..Self::new(self.emitter.clone(), self.capacity, seed) }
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
        (self.active, self.emitter_secs_left, self.due) = (false, self.emitter.lifetime_secs, 0.0);
    }

    pub fn reset(&mut self) {
        self.particles.clear();
        (self.emitter_secs_left, self.due) = (self.emitter.lifetime_secs, 0.0);
    }

    /// A burst, of as many as there is room for.
    pub fn emit(&mut self, count: usize) {
        if self.active {
            (0..count.min(self.room())).for_each(|_| self.add(self.emitter.position));
        }
    }

    pub fn update(&mut self, secs: f32) {
        if secs == 0.0 || !secs.is_finite() {
            return;
        }
        self.particles.retain_mut(|particle| particle.advance(secs));
        if self.active {
            self.emit_due(secs);
            self.emitter_secs_left -= secs;
            if self.emitter.lifetime_secs != -1.0 && self.emitter_secs_left < 0.0 {
                self.stop();
            }
        }
        self.previous_position = self.emitter.position;
    }

    /// In drawing order. Each particle runs through `frames` frames in its life.
    pub fn looks(&self, frames: usize) -> impl Iterator<Item = Look> {
        self.particles.iter().map(move |particle| {
            let (age, [first, last]) = (particle.age(), particle.size_span);
            let heading = if self.emitter.relative_rotation { particle.velocity.to_angle() } else { 0.0 };
            Look {
                position: particle.position,
                angle: particle.rotation + heading,
                scale: blend(&self.emitter.sizes, if age > 0.0 { first + (last - first) * age } else { 0.0 }),
                color: blend(&self.emitter.colors, age),
                frame: ((age * frames as f32) as usize).min(frames.saturating_sub(1)),
            }
        })
    }

    fn room(&self) -> usize {
        self.capacity - self.particles.len()
    }

    /// Spreads the new particles along the way that the emitter has come.
    fn emit_due(&mut self, secs: f32) {
        self.due = (self.due + f64::from(secs) * f64::from(self.emitter.rate)).min(u32::MAX.into());
        let whole = (self.due.ceil() - 1.0).max(0.0);
        for index in 0..(whole as usize).min(self.room()) {
            self.add(self.previous_position.lerp(self.emitter.position, (index as f64 / (self.due - 1.0)) as f32));
        }
        self.due -= whole;
    }

    fn add(&mut self, origin: Vec2) {
        let particle = self.emitter.spawn(origin, &mut self.random);
        match self.emitter.insert_mode {
            InsertMode::Top => self.particles.push_back(particle),
            InsertMode::Bottom => self.particles.push_front(particle),
            InsertMode::Random => {
                // Swapping keeps a large burst linear, at the cost of lifting one older particle to the top.
                self.particles.push_back(particle);
                let count = self.particles.len();
                self.particles.swap(count - 1, (self.random.random() * count as f64) as usize);
            }
        }
    }
}

/// The value at a fraction of the way through evenly spaced stops.
#[inline]
fn blend<T>(stops: &[T], fraction: f32) -> T
where
    T: Copy + Default + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>,
{
    let place = fraction.clamp(0.0, 1.0) * stops.len().saturating_sub(1) as f32;
    let before = stops.get(place as usize).copied().unwrap_or_default();
    let share = place - (place as usize) as f32;
    stops.get(place as usize + 1).map_or(before, |&after| before * (1.0 - share) + after * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn system(capacity: usize, emitter: Emitter) -> ParticleSystem {
        ParticleSystem::new(Emitter { particle_secs: [2.0; 2], ..emitter }, capacity, 1)
    }

    #[test]
    fn a_particle_moves_grows_and_fades_through_its_life() {
        let (sizes, colors) = (vec![1.0, 3.0], vec![Vec4::ONE, Vec4::ZERO]);
        let mut system = system(9, Emitter { speed: [10.0; 2], sizes, colors, ..Emitter::default() });
        system.emit(1);
        system.update(1.0);
        let Look { position, scale, color, frame, .. } = system.looks(4).next().unwrap();
        assert_eq!((position, scale, color, frame), (Vec2::new(10.0, 0.0), 2.0, Vec4::splat(0.5), 2));
        system.update(1.0);
        assert_eq!(system.count(), 0);
    }

    #[test]
    fn an_absurd_rate_only_fills_the_buffer() {
        let mut system = system(9, Emitter { rate: f32::INFINITY, ..Emitter::default() });
        system.update(0.1);
        system.emit(usize::MAX);
        assert_eq!(system.count(), 9);
    }

    #[test]
    fn border_particles_lie_on_the_border() {
        let area = Area { distribution: Distribution::BorderRectangle, reach: Vec2::new(4.0, 2.0), ..Area::default() };
        let mut system = system(200, Emitter { area, ..Emitter::default() });
        system.emit(200);
        for look in system.looks(0) {
            assert!(((look.position.abs() / Vec2::new(4.0, 2.0)).max_element() - 1.0).abs() < 1e-5);
        }
    }
}
