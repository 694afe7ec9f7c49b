//! The window: panels, commands and theme.

mod command;
mod context;
pub mod editor;
pub mod graph_view;
pub mod reader;
mod task;
#[cfg(test)]
mod testing;
pub mod theme;
pub mod widgets;

pub use command::Command;
pub use context::{Context, Request, Selection};
pub use eframe::egui;
