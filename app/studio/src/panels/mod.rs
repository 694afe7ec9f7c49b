//! The panels around the editor, the graph and the handbook.

mod console;
pub mod game;
mod inspector;
mod modules;
mod preview;
mod problems;
mod reloads;
mod report;
mod values;

pub use console::{Console, Voice};
pub use inspector::Inspector;
pub use modules::{Marks, Modules};
pub use preview::Preview;
pub use problems::Problems;
pub use reloads::Reloads;
pub use values::Values;
