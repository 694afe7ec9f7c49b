//! The recorded engine calls of a unit that runs again: which have been made again, and what becomes of the rest.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use source::Place;

use super::getters::Watched;
use super::plan::Plan;
use super::repaint::{self, Stroke};
use crate::load::{Call, Declared, Facts, Line, Recording};
use crate::luajit::{Anchor, Val, Values};
use crate::vm::Vm;
use crate::{TapeKind, Unapplied, UnappliedKind};

/// Calls on these add up, and others copy what they hold; so when the calls change, the object is made anew.
const ACCUMULATING: [&str; 9] =
    ["File:", "file:", "ImageData:", "Mesh:", "SoundData:", "SpriteBatch:", "Text:", "Transform:", "BezierCurve:"];

/// What a refresh has in store for the engine.
#[derive(Default)]
pub struct Engine {
    /// Calls to make once the edit has landed.
    pub queue: Vec<(Val, Values)>,
    /// Calls that end objects which the text no longer makes. They may have been ended already.
    pub retirements: Vec<(Val, Values)>,
    retired: FxHashSet<Val>,
    pub has_new_effects: bool,
    pub watched: Vec<Watched>,
    /// Objects that this attempt has made.
    pub made: FxHashSet<Val>,
    /// Old objects that the next attempt must not reuse, and those that this one does not.
    pub remake: FxHashSet<Val>,
    remaking: FxHashSet<Val>,
    pub unapplied: Vec<Unapplied>,
}

impl Engine {
    pub fn new(remaking: FxHashSet<Val>) -> Self {
        Self { remaking, ..Self::default() }
    }

    fn retire(&mut self, vm: &Vm, objects: &[Val]) {
        self.retired.extend(objects);
        self.retirements.extend(objects.iter().filter_map(|&object| method_call(vm, object, "destroy")));
    }
}

/// A function, a hash of its arguments, and a hash of its line unless that line has been edited.
type CallKey = (u32, u64, Option<u64>);

#[derive(Default)]
pub struct Playback {
    old: Option<Rc<Facts>>,
    pub shows_output: bool,
    is_spent: Vec<bool>,
    /// Recorded calls that may not answer: they read a file that has changed, or made what is to be made anew.
    void: FxHashSet<usize>,
    /// The call after the last that was answered, which is nearly always the one wanted.
    next: usize,
    by_key: Option<FxHashMap<CallKey, SmallVec<[u32; 2]>>>,
    pub is_reseeded: bool,
    /// The function and receiver of each new effect.
    pub new_effects: FxHashSet<(u32, Val)>,
    pub strokes: Vec<Stroke>,
}

/// A call of an engine object's method, if it has that method.
pub fn method_call(vm: &Vm, object: Val, name: &str) -> Option<(Val, Values)> {
    let methods = Some(object.metatable()).filter(|methods| object.is_userdata() && methods.is_table())?;
    Some(vm.heap.field(methods, name)).filter(|method| method.is_function()).map(|method| (method, smallvec![object]))
}

impl Playback {
    pub fn new(
        vm: &Vm,
        old: Option<Rc<Facts>>,
        plan: &Plan,
        engine: &Engine,
        resets: bool,
        shows_output: bool,
    ) -> Self {
        let Some(recording) = old.as_ref().map(|facts| &facts.recording) else {
            return Self { shows_output, ..Self::default() };
        };
        let mut void: FxHashSet<usize> =
            recording.reads.iter().filter(|read| plan.outdates(&read.1)).map(|read| read.0 as usize).collect();
        void.extend(
            plan.outdated
                .iter()
                .filter(|call| old.as_ref().is_some_and(|facts| facts.key == call.unit))
                .map(|call| call.position),
        );
        if resets || !engine.remaking.is_empty() {
            let is_void = |call: &Call| match vm.tape.declared(call.function).kind {
                TapeKind::Make => {
                    resets || recording.results(call).iter().any(|result| engine.remaking.contains(result))
                }
                kind => resets && kind == TapeKind::Get,
            };
            void.extend(recording.calls.iter().enumerate().filter(|(_, call)| is_void(call)).map(|(index, _)| index));
        }
        Self { is_spent: vec![false; recording.calls.len()], old, shows_output, void, ..Self::default() }
    }

    /// The recorded call that this one repeats: from a line with the same text, or else from one that was edited.
    pub fn find(&mut self, vm: &Vm, call: &Call, line_hash: u64) -> Option<usize> {
        let recording = &self.old.as_ref()?.recording;
        let is_next = recording.calls.get(self.next).is_some_and(|next| {
            (next.function, next.arguments, recording.lines[next.line as usize].hash)
                == (call.function, call.arguments, line_hash)
        });
        let index = if is_next && !self.is_spent[self.next] {
            self.next
        } else {
            let by_key = self.by_key.get_or_insert_with(|| {
                let code = vm.code.borrow();
                let survives = |line: &Line| code.current.get(&line.path).is_none_or(|chunk| chunk.has_line(line.hash));
                let lines: Vec<Option<u64>> =
                    recording.lines.iter().map(|line| survives(line).then_some(line.hash)).collect();
                let mut by_key: FxHashMap<CallKey, SmallVec<[u32; 2]>> = FxHashMap::default();
                for (index, call) in recording.calls.iter().enumerate().rev() {
                    by_key
                        .entry((call.function, call.arguments, lines[call.line as usize]))
                        .or_default()
                        .push(index as u32);
                }
                by_key
            });
            [Some(line_hash), None].into_iter().find_map(|line| {
                let calls = by_key.get_mut(&(call.function, call.arguments, line))?;
                std::iter::from_fn(|| calls.pop()).map(|index| index as usize).find(|&index| !self.is_spent[index])
            })?
        };
        (self.is_spent[index], self.next) = (true, index + 1);
        Some(index).filter(|index| !self.void.contains(index))
    }

    fn recording(&self) -> Option<&Recording> {
        self.old.as_ref().map(|facts| &facts.recording)
    }

    /// Whether a change to this call means that its object must be made anew.
    pub fn builds_up(&self, vm: &Vm, name: &str, object: Val) -> bool {
        let has_made = |recording: &Recording| {
            let makes = |call: &Call| vm.tape.declared(call.function).kind == TapeKind::Make;
            recording.calls.iter().any(|call| recording.results(call).contains(&object) && makes(call))
        };
        object.is_userdata()
            && ACCUMULATING.iter().any(|prefix| name.starts_with(prefix))
            && self.recording().is_some_and(has_made)
    }

    /// The results of a recorded call, and the files that it had read.
    pub fn recorded(&self, index: usize) -> Option<(Values, Vec<String>)> {
        let recording = self.recording()?;
        let reads = &recording.reads[recording.reads.partition_point(|read| (read.0 as usize) < index)..];
        let reads = reads.iter().take_while(|read| read.0 as usize == index).map(|read| read.1.clone());
        Some((recording.results(&recording.calls[index]).into(), reads.collect()))
    }

    /// What a call that is only queued gives back: what the function gave before, or else `true`.
    pub fn likely_results(&self, function: u32) -> Values {
        let earlier = self.recording().and_then(|recording| {
            recording.calls.iter().find(|call| call.function == function).map(|call| recording.results(call))
        });
        earlier.map_or_else(|| smallvec![Val::TRUE], Values::from)
    }

    /// Repaints, and deals with the recorded calls that were not made again.
    pub fn finish(self, vm: &Vm, engine: &mut Engine, anchor: &mut Anchor) {
        engine.queue.extend(repaint::calls_for(vm, anchor, self.recording(), &self.strokes));
        let Some(recording) = self.recording() else { return };
        let mut told = FxHashSet::default();
        let unmade =
            recording.calls.iter().enumerate().filter(|(index, _)| !self.is_spent[*index] || self.void.contains(index));
        for (_, call) in unmade {
            let (Declared { name, kind, .. }, receiver) = (vm.tape.declared(call.function), recording.receiver(call));
            let needs_restart = match kind {
                TapeKind::Make if &*name == "ffi.cdef" => true,
                TapeKind::Make => {
                    engine.retire(vm, recording.results(call));
                    false
                }
                TapeKind::Act if told.insert((call.function, receiver)) => {
                    !self.undo(vm, engine, &name, receiver) && !self.new_effects.contains(&(call.function, receiver))
                }
                _ => false,
            };
            if needs_restart {
                let line = &recording.lines[call.line as usize];
                let (place, message) = (
                    Place::new(&*line.path, line.number),
                    format!("the call of {name} was removed, but cannot be undone"),
                );
                engine.unapplied.push(Unapplied { kind: UnappliedKind::NeedsRestart, place, message });
            }
        }
    }

    /// Takes an effect back, if there is a way.
    fn undo(&self, vm: &Vm, engine: &mut Engine, name: &str, receiver: Val) -> bool {
        if name.ends_with(":play") || name.ends_with(".play") {
            engine.retirements.extend(method_call(vm, receiver, "stop"));
            return true;
        }
        if engine.retired.contains(&receiver) {
            return true;
        }
        let is_remade = self.builds_up(vm, name, receiver);
        engine.remake.extend(is_remade.then_some(receiver));
        is_remade
    }
}
