//! The window: panels, commands and theme.
mod editor;
mod graph_view;
mod reader;
