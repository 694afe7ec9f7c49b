//! Argument parsing, and the wiring of the other crates into commands.
