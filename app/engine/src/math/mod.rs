//! Random numbers, noise, transforms, curves, polygons and colour spaces, with the results that LÖVE gives.

mod bezier;
pub mod noise;
pub mod polygon;
mod random;
mod transform;

pub use bezier::BezierCurve;
pub use glam::{Vec2, Vec3, Vec4};
pub use random::RandomGenerator;
pub use transform::Transform;

/// One sRGB channel as linear light.
pub fn gamma_to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// One channel of linear light as sRGB.
pub fn linear_to_gamma(channel: f32) -> f32 {
    if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 }
}
