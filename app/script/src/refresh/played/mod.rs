//! Follows an edit into what only play has made or set, of which no history knows.

mod constructors;
mod instances;
mod names;

pub use names::{Renamed, renamed_in};
