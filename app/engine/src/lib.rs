//! Drawing, text, audio, input, bullets and physics, with no knowledge of Lua.

pub mod audio;
pub mod bullets;
pub mod data;
pub mod graphics;
pub mod input;
pub mod math;
pub mod particles;
pub mod physics;
pub mod pixels;
