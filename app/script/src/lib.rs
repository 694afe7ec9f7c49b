//! The Lua VM of a game: sandbox, loaders, wiring, classes, hot reload and the runaway guard.

mod code;
mod errors;
mod failure;
mod files;
mod guard;
mod inspect;
mod load;
mod loaders;
mod luajit;
mod mount;
mod moved;
mod options;
mod refresh;
mod report;
mod script;
mod text;
mod values;
mod vm;

pub use failure::{Failure, FailureKind, Frame};
pub use guard::Interrupter;
pub use load::{Tape, TapeKind};
pub use luajit::Slots;
pub use options::Options;
pub use report::{FileRun, FunctionChange, FunctionEdit, Outcome, Report, Unapplied, UnappliedKind, ValueEdit, Why};
pub use script::{Charge, Script};
pub use values::{Key, LiveValue, SeenEdge, SourceEdit, ValueKind, ValuePath};
