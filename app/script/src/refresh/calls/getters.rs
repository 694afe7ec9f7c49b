//! Finds recorded getters whose answers no longer hold: after a new effect, or after a file has been saved.
//!
//! Play changes what getters give all the time, so only a change that the edit itself caused counts.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::luajit::{Val, Values};
use crate::refresh::plan::Plan;
use crate::vm::Vm;

/// An image's size changes behind its handle.
const SIZE_GETTERS: [&str; 6] =
    [":getWidth", ":getHeight", ":getDimensions", ":getPixelWidth", ":getPixelHeight", ":getPixelDimensions"];
/// What `love.filesystem.getInfo` and its like call with a path.
const FILE_INFO: &str = "file_info";
/// No more than this many getters are asked again, twice each.
pub const MOST_WATCHED: usize = 500;

/// A recorded call: the key of its unit, its position there, and its function's name.
#[derive(Clone)]
pub struct Recorded {
    pub unit: Rc<str>,
    pub position: usize,
    pub name: Rc<str>,
}

/// A getter that was answered while an effect that comes before it was only queued.
pub struct Watched {
    pub call: Recorded,
    pub function: Val,
    pub arguments: Values,
}

/// Whether asking twice is harmless, and gives the same unless something was changed in between.
pub fn is_steady(name: &str) -> bool {
    (name.contains(".get") || name.contains(":get"))
        && !name.starts_with("love.timer.")
        && !name.starts_with("love.filesystem.")
}

impl Vm {
    /// The plain values that a getter gives, hashed.
    fn ask(&self, function: Val, arguments: &[Val]) -> Option<u64> {
        self.call(function, arguments).ok().map(|results| fingerprint(&results))
    }

    /// Runs `effects`, and gives the watched getters that answer differently afterwards.
    pub fn outdated_by(&self, watched: Vec<Watched>, effects: impl FnOnce()) -> Vec<Recorded> {
        let before: Vec<_> = watched.iter().map(|getter| self.ask(getter.function, &getter.arguments)).collect();
        effects();
        let changed = watched
            .into_iter()
            .zip(before)
            .filter(|(getter, before)| self.ask(getter.function, &getter.arguments) != *before);
        changed.map(|(getter, _)| getter.call).collect()
    }

    /// What loads have asked about the changed files, the sizes that are different now, and calls worth another try.
    pub fn outdated_by_files(&self, plan: &Plan) -> Vec<Recorded> {
        let spellings =
            plan.changed.iter().flat_map(|path| ["", "/", "./"].map(|start| (format!("{start}{path}"), path)));
        let changed: FxHashMap<u64, &String> =
            spellings.map(|(spelt, path)| (self.hash_arguments(&[self.heap.string(spelt)]), path)).collect();
        let mut outdated = Vec::new();
        for facts in plan.timeline.units.iter().map(|unit| &unit.facts) {
            for (position, call) in facts.recording.calls.iter().enumerate() {
                let (declared, receiver) = (self.tape.declared(call.function), facts.recording.receiver(call));
                if let Some(path) = changed.get(&call.arguments).filter(|_| &*declared.name == FILE_INFO) {
                    outdated.push(Recorded { unit: facts.key.clone(), position, name: path.as_str().into() });
                }
                // A uniform may have been sent before the shader's file had it.
                if self.tape.has_failed(call.id()) && self.tape.follows_any(receiver, |path| plan.outdates(path)) {
                    outdated.push(Recorded { unit: facts.key.clone(), position, name: declared.name.clone() });
                }
                let is_size = SIZE_GETTERS.iter().any(|name| declared.name.ends_with(name));
                if is_size && call.arguments == self.hash_arguments(&[receiver]) {
                    let now = self
                        .ask(declared.function, &[receiver])
                        .filter(|&now| now != fingerprint(facts.recording.results(call)));
                    outdated.extend(now.map(|_| Recorded { unit: facts.key.clone(), position, name: declared.name }));
                }
            }
        }
        outdated
    }
}

fn fingerprint(results: &[Val]) -> u64 {
    let plain =
        |result: &Val| (result.as_bytes(), if result.is_table() || result.is_string() { 0 } else { result.bits() });
    crate::text::hash_of(results.iter().map(plain).collect::<Vec<_>>())
}
