//! The engine calls of one unit, in order.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::luajit::{Proto, Val};

#[derive(Clone)]
pub struct Call {
    /// Its number on the tape.
    pub function: u32,
    /// A hash of the arguments.
    pub arguments: u64,
    /// An index of `Recording::lines`.
    pub line: u32,
    /// In `Recording::values`: the first argument if that is an engine object, else nil; then the results.
    pub values: Range<u32>,
}

/// The line from which a call was made.
pub struct Line {
    pub path: Rc<str>,
    pub number: u32,
    pub hash: u64,
}

#[derive(Default)]
pub struct Recording {
    pub calls: Vec<Call>,
    pub values: Vec<Val>,
    pub lines: Vec<Line>,
    /// The files that calls read, by the position of the call.
    pub reads: Vec<(u32, String)>,
    pub(super) known_lines: FxHashMap<(Option<Proto>, u32), u32>,
}

impl Recording {
    pub fn receiver(&self, call: &Call) -> Val {
        self.values[call.values.start as usize]
    }

    pub fn results(&self, call: &Call) -> &[Val] {
        &self.values[call.values.start as usize + 1..call.values.end as usize]
    }

    pub(super) fn finish(&mut self) {
        self.known_lines = FxHashMap::default();
        self.calls.shrink_to_fit();
        self.values.shrink_to_fit();
    }
}
