//! One group's bullets, stored as a column for each property so that moving them vectorises.

use super::Bounds;

/// How many times the room for its bullets a group may keep allocated.
pub(super) const SLACK: usize = 4;

/// One bullet, in pixels, radians and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    /// Turns and bounces along with the velocity.
    pub acceleration: [f32; 2],
    pub turn_per_sec: f32,
    pub life_secs: f32,
}

impl Bullet {
    /// A bullet that flies straight for ever.
    pub fn straight(position: [f32; 2], velocity: [f32; 2]) -> Self {
        Self { position, velocity, acceleration: [0.0; 2], turn_per_sec: 0.0, life_secs: f32::INFINITY }
    }

    pub(super) fn is_sound(&self) -> bool {
        let motion = [self.position, self.velocity, self.acceleration, [self.turn_per_sec; 2]];
        motion.as_flattened().iter().all(|value| value.is_finite()) && self.life_secs > 0.0
    }
}

/// What becomes of a bullet whose centre leaves the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    #[default]
    Remove,
    Wrap,
    Bounce,
}

/// What the bullets of a group have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub radius: f32,
    pub edges: Edges,
    pub gravity: [f32; 2],
    /// The rate at which speed decays: each second leaves `exp(-drag)` of it.
    pub drag: f32,
}

/// Position, velocity and acceleration along x or y.
#[derive(Default)]
struct Axis {
    position: Vec<f32>,
    velocity: Vec<f32>,
    acceleration: Vec<f32>,
}

/// Bullets with the same rules, oldest first.
#[derive(Default)]
pub struct Group {
    pub name: String,
    pub rules: Rules,
    axes: [Axis; 2],
    turn_per_sec: Vec<f32>,
    life_secs: Vec<f32>,
    // Whether any bullet since the group was last empty has used the feature. If none has, its pass is skipped.
    accelerates: bool,
    turns: bool,
    expires: bool,
}

impl Group {
    pub(super) fn new(name: &str, rules: Rules) -> Self {
        Self { name: name.to_owned(), rules, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.life_secs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.life_secs.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<Bullet> {
        Some(Bullet {
            life_secs: *self.life_secs.get(index)?,
            turn_per_sec: self.turn_per_sec[index],
            position: self.axes.each_ref().map(|axis| axis.position[index]),
            velocity: self.axes.each_ref().map(|axis| axis.velocity[index]),
            acceleration: self.axes.each_ref().map(|axis| axis.acceleration[index]),
        })
    }

    /// Every x, and every y.
    pub fn positions(&self) -> (&[f32], &[f32]) {
        (&self.axes[0].position, &self.axes[1].position)
    }

    pub fn velocities(&self) -> (&[f32], &[f32]) {
        (&self.axes[0].velocity, &self.axes[1].velocity)
    }

    /// The seconds that each bullet has left.
    pub fn lives(&self) -> &[f32] {
        &self.life_secs
    }

    pub(super) fn push(&mut self, bullet: Bullet) {
        let keeps_flags = !self.is_empty();
        self.accelerates = keeps_flags && self.accelerates || bullet.acceleration != [0.0; 2];
        self.turns = keeps_flags && self.turns || bullet.turn_per_sec != 0.0;
        self.expires = keeps_flags && self.expires || bullet.life_secs.is_finite();
        for (index, axis) in self.axes.iter_mut().enumerate() {
            axis.position.push(bullet.position[index]);
            axis.velocity.push(bullet.velocity[index]);
            axis.acceleration.push(bullet.acceleration[index]);
        }
        self.turn_per_sec.push(bullet.turn_per_sec);
        self.life_secs.push(bullet.life_secs);
    }

    pub(super) fn clear(&mut self) {
        self.columns().for_each(|column| truncate(column, 0));
    }

    /// Removes the bullets at these ascending indices. The rest keep their order, so overlapping sprites do not flicker.
    pub(super) fn remove(&mut self, doomed: &[u32]) {
        let Some(&first) = doomed.first() else { return };
        for column in self.columns() {
            let mut kept = first as usize;
            for (nth, &gone) in doomed.iter().enumerate() {
                let survivors = gone as usize + 1..doomed.get(nth + 1).map_or(column.len(), |&next| next as usize);
                column.copy_within(survivors.clone(), kept);
                kept += survivors.len();
            }
            truncate(column, kept);
        }
    }

    /// Moves every bullet, and lists those that are to be removed.
    pub(super) fn advance(&mut self, elapsed_secs: f32, bounds: Bounds, doomed: &mut Vec<u32>) {
        if self.turns {
            self.turn(elapsed_secs);
        }
        let Rules { edges, gravity, drag, .. } = self.rules;
        let spans = [(bounds.x, bounds.x + bounds.width), (bounds.y, bounds.y + bounds.height)];
        for ((axis, gravity), span) in self.axes.iter_mut().zip(gravity).zip(spans) {
            if self.accelerates || gravity != 0.0 || drag != 0.0 {
                let kept = (-drag * elapsed_secs).exp();
                for (velocity, acceleration) in axis.velocity.iter_mut().zip(&axis.acceleration) {
                    *velocity = *velocity * kept + (acceleration + gravity) * elapsed_secs;
                }
            }
            axis.travel(elapsed_secs, span, edges, doomed);
        }
        if self.expires {
            for (block, lives) in self.life_secs.chunks_mut(BLOCK).enumerate() {
                lives.iter_mut().for_each(|life| *life -= elapsed_secs);
                if lives.iter().fold(false, |any, &life| any | (life <= 0.0)) {
                    let expired = (0..lives.len()).filter(|&index| lives[index] <= 0.0);
                    doomed.extend(expired.map(|index| (block * BLOCK + index) as u32));
                }
            }
        }
        doomed.sort_unstable();
        doomed.dedup();
    }

    fn turn(&mut self, elapsed_secs: f32) {
        let [x, y] = &mut self.axes;
        // The bullets of a pattern are neighbours and turn alike, so one sine serves them all.
        let (mut rate, mut sin, mut cos) = (0.0, 0.0, 1.0);
        for (index, &turn) in self.turn_per_sec.iter().enumerate() {
            if turn != rate {
                rate = turn;
                (sin, cos) = (turn * elapsed_secs).sin_cos();
            }
            let rotate = |x: &mut f32, y: &mut f32| (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
            rotate(&mut x.velocity[index], &mut y.velocity[index]);
            rotate(&mut x.acceleration[index], &mut y.acceleration[index]);
        }
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let axes = self.axes.iter_mut();
        axes.flat_map(|axis| [&mut axis.position, &mut axis.velocity, &mut axis.acceleration])
            .chain([&mut self.turn_per_sec, &mut self.life_secs])
    }
}

/// Bullets are moved in blocks without branches; only a block in which something happened is looked at again.
const BLOCK: usize = 32;

impl Axis {
    fn travel(&mut self, elapsed_secs: f32, (low, high): (f32, f32), edges: Edges, doomed: &mut Vec<u32>) {
        let is_inside = |position: f32| (position >= low) & (position < high);
        let blocks = self.position.chunks_mut(BLOCK).zip(self.velocity.chunks_mut(BLOCK));
        for (block, (positions, velocities)) in blocks.enumerate() {
            let mut inside = 0;
            for (position, velocity) in positions.iter_mut().zip(&*velocities) {
                *position += velocity * elapsed_secs;
                inside += u32::from(is_inside(*position));
            }
            if inside as usize == positions.len() {
                continue;
            }
            for (offset, (position, velocity)) in positions.iter_mut().zip(velocities).enumerate() {
                if is_inside(*position) {
                    continue;
                }
                let (index, length) = (block * BLOCK + offset, high - low);
                match edges {
                    Edges::Remove => *position = f32::NAN,
                    Edges::Wrap => *position = low + (*position - low).rem_euclid(length),
                    Edges::Bounce => {
                        let unfolded = (*position - low).rem_euclid(2.0 * length);
                        *position = low + length - (unfolded - length).abs();
                        if unfolded >= length {
                            *velocity = -*velocity;
                            self.acceleration[index] = -self.acceleration[index];
                        }
                    }
                }
                // This also catches a bullet that has sped up past what a float can hold.
                if position.is_nan() {
                    doomed.push(index as u32);
                }
            }
        }
    }
}

/// Shortens a column, and gives memory back once most of it is unused, so that groups cannot each keep their peak.
fn truncate(column: &mut Vec<f32>, len: usize) {
    const ALWAYS_KEPT: usize = 4096;
    column.truncate(len);
    if column.capacity() > (SLACK * len).max(ALWAYS_KEPT) {
        column.shrink_to((2 * len).max(ALWAYS_KEPT));
    }
}
