//! Plays small projects in a VM with a fake engine, with no watcher, window or waiting.

mod cases;
mod fixture;
