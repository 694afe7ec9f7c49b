//! Finds carts and files, watches them, and parses each once into an index.
//!
//! A file goes from `syntax` to `facts` and `words` on its own. `index` then links the files, `wiring` and `check`
//! judge them, and `query` answers an editor.

mod api;
pub mod carts;
mod check;
mod diagnostic;
pub mod exported;
mod facts;
mod file;
mod index;
pub mod limits;
mod lines;
pub mod loads;
mod missing;
mod model;
pub mod paths;
mod project;
mod query;
mod roles;
mod standard;
mod syntax;
mod watcher;
pub mod wiring;
mod words;
mod workers;

pub use api::{Api, ApiModule, api};
pub use diagnostic::{Diagnostic, Place, Severity, did_you_mean, nearest};
pub use file::File;
pub use index::Index;
pub use model::edge::{CapabilityUse, Edge, EdgeKind, Unresolved, UnresolvedReason};
pub use model::effect::{Effect, EffectOrigin, Item};
pub use model::word::{Target, Use, Word, WordId, WordKind, links_in};
pub use project::{Checkpoint, FileInfo, Project, ProjectError, ProjectKind};
pub use query::{Completion, CompletionKind, Completions, Hover, Location, Mentions, Problem, QuickFix, TextEdit};
pub use roles::FileRole;
pub use syntax::encoding_fault;
pub use watcher::{Change, WatchError, Watcher};
pub use workers::on_workers;
