//! A bare game window, for `run` and published builds, and the viewport that the studio shares with it.

mod keys;
mod viewport;
mod window;

pub use viewport::{Scaling, Viewport};
pub use window::play;
