//! A bare game window, for `run` and published builds, and the viewport that the studio shares with it.

mod keys;
mod message_box;
mod native;
mod viewport;
mod window;

pub use native::{WindowError, open_window};
pub use viewport::{Scaling, Viewport};
pub use window::play;
