//! The code editor: the open documents, the view that shows one in a tab, and search across the project.

mod analysis;
mod canvas;
mod commands;
mod completion;
mod derived;
mod disk;
mod document;
mod documents;
mod errand;
mod error;
mod find;
mod flow;
mod folds;
mod glyphs;
mod hits;
mod hover;
mod keyboard;
mod layout;
mod navigation;
mod notices;
mod paint;
mod patching;
mod path_filter;
mod pointer;
mod project_search;
mod recovery;
mod scroll;
mod status;
#[cfg(test)]
mod tests;
mod tuning;
mod view;

pub(crate) use disk::read_text;
pub use documents::Documents;
pub use error::{Fault, FileError};
pub(crate) use glyphs::role_color;
pub use project_search::ProjectSearch;
pub use recovery::Luggage;
pub use view::EditorView;
