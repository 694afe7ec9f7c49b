//! Answers questions about a project's dependencies, lays them out, and exports them.

mod export;
mod geometry;
mod layout;
mod links;
mod model;
mod picture;
mod questions;
#[cfg(test)]
mod tests;
mod what_if;

pub use export::{Format, export, svg};
pub use geometry::{Curve, Point, Rect, Size};
pub use layout::Role;
pub use model::{Graph, Key, Link, LinkKind, Loading, Node, SeenLoad};
pub use picture::{BOX_HEIGHT, FONT_SIZE, LABEL_INDENT, Line, Memory, Picture, Shape, ShapeKind, View};
pub use questions::Cycle;
pub use what_if::{Fate, Outcome, WhatIf};
