//! The recorded engine calls of a unit that runs again: which have been made again, and what becomes of the rest.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::repaint::{self, Stroke};
use super::{Engine, Made, has_played_parts, method_call, names};
use crate::load::{Call, CallId, Facts, Line, Recording};
use crate::luajit::{Anchor, Val, Values};
use crate::refresh::plan::Plan;
use crate::text::hash_of;
use crate::vm::Vm;
use crate::{TapeKind, UnappliedKind};

/// The hash of a trail whose every line has been edited.
const EDITED: u64 = 0;

/// A recording's calls by what tells them apart, the last first.
struct Index {
    /// The hashes of its lines that the text still has.
    unedited: FxHashSet<u64>,
    calls: FxHashMap<(CallId, u64), SmallVec<[u32; 2]>>,
}

impl Index {
    fn new(vm: &Vm, recording: &Recording) -> Self {
        let unedited = recording.lines.iter().filter(|line| survives(vm, line)).map(|line| line.hash).collect();
        let mut index = Self { unedited, calls: FxHashMap::default() };
        for (position, call) in recording.calls.iter().enumerate().rev() {
            let key = (call.id(), trail_hash(recording, call.line, &index.unedited));
            index.calls.entry(key).or_default().push(position as u32);
        }
        index
    }
}

fn trail_hash(recording: &Recording, line: u32, unedited: &FxHashSet<u64>) -> u64 {
    recording
        .trail(line)
        .filter(|line| unedited.contains(&line.hash))
        .fold(EDITED, |sum, line| hash_of((sum, line.hash)))
}

#[derive(Default)]
pub struct Playback {
    old: Option<Rc<Facts>>,
    pub shows_output: bool,
    resets: bool,
    is_spent: Vec<bool>,
    /// Recorded calls that may not answer: they read a file that has changed, or made what is to be made anew.
    void: FxHashSet<usize>,
    /// The call after the last that was answered, which is nearly always the one wanted.
    next: usize,
    index: Option<Index>,
    /// The function and receiver of each new effect.
    pub new_effects: FxHashSet<(u32, Val)>,
    /// The shader and name of each uniform that a new call sends.
    pub new_uniforms: FxHashSet<(Val, Val)>,
    pub strokes: Vec<Stroke>,
    pub made: Vec<Made>,
}

fn survives(vm: &Vm, line: &Line) -> bool {
    vm.code.borrow().current.get(&line.path).is_none_or(|chunk| chunk.has_line(line.hash))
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
        Self { is_spent: vec![false; recording.calls.len()], old, shows_output, resets, void, ..Self::default() }
    }

    /// The recorded call that this one repeats: from a line with the same text, or else from one that was edited.
    /// `new` is the recording that `call` is about to join.
    pub fn find(&mut self, vm: &Vm, call: &Call, new: &Recording) -> Option<usize> {
        let old = &self.old.as_ref()?.recording;
        let hash = |line: &Line| line.hash;
        let is_next = old.calls.get(self.next).is_some_and(|next| {
            next.id() == call.id() && old.trail(next.line).map(hash).eq(new.trail(call.line).map(hash))
        });
        let index = if is_next && !self.is_spent[self.next] {
            self.next
        } else {
            let Index { unedited, calls } = self.index.get_or_insert_with(|| Index::new(vm, old));
            [trail_hash(new, call.line, unedited), EDITED].into_iter().find_map(|trail| {
                let calls = calls.get_mut(&(call.id(), trail))?;
                std::iter::from_fn(|| calls.pop()).map(|index| index as usize).find(|&index| !self.is_spent[index])
            })?
        };
        (self.is_spent[index], self.next) = (true, index + 1);
        Some(index)
    }

    pub fn may_answer(&self, index: usize) -> bool {
        !self.void.contains(&index)
    }

    /// The first recorded call of which this one is an edit: the same function, from this line or an edited one.
    pub fn find_edited(&mut self, vm: &Vm, function: u32, line_hash: u64) -> Option<usize> {
        let recording = self.recording()?;
        let index = recording.calls.iter().enumerate().position(|(index, call)| {
            let line = &recording.lines[call.line as usize];
            let is_free = !self.is_spent[index] && self.may_answer(index);
            call.function == function && is_free && (line.hash == line_hash || !survives(vm, line))
        })?;
        self.is_spent[index] = true;
        Some(index)
    }

    fn recording(&self) -> Option<&Recording> {
        self.old.as_ref().map(|facts| &facts.recording)
    }

    /// How many more times the recording calls `push` than `pop`.
    pub fn nesting(&self, vm: &Vm) -> i32 {
        let calls = self.recording().into_iter().flat_map(|recording| &recording.calls);
        calls.map(|call| names::nesting(&vm.tape.declared(call.function).name)).sum()
    }

    /// Whether a change to this call means that its object must be made anew.
    pub fn builds_up(&self, vm: &Vm, name: &str, object: Val) -> bool {
        let has_made = |recording: &Recording| {
            let makes = |call: &Call| vm.tape.declared(call.function).kind == TapeKind::Make;
            recording.calls.iter().any(|call| recording.results(call).contains(&object) && makes(call))
        };
        object.is_userdata() && names::accumulates(name) && self.recording().is_some_and(has_made)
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
    pub fn finish(self, vm: &Vm, plan: &Plan, engine: &mut Engine, anchor: &mut Anchor) {
        engine.queue.extend(repaint::calls_for(vm, plan, anchor, self.recording(), &self.strokes));
        let Some(recording) = self.recording() else { return };
        let unmade: Vec<usize> =
            (0..recording.calls.len()).filter(|&index| !self.is_spent[index] || !self.may_answer(index)).collect();
        if !self.resets && !self.made.is_empty() {
            engine.find_ghosts(vm, recording, &unmade, &self.made);
        }
        let mut told = FxHashSet::default();
        for index in unmade.into_iter().filter(|&index| !vm.tape.has_failed(recording.calls[index].id())) {
            let call = &recording.calls[index];
            let (declared, receiver) = (vm.tape.declared(call.function), recording.receiver(call));
            let (name, effect, line) =
                (&*declared.name, (call.function, receiver), &recording.lines[call.line as usize]);
            let recoil = recording.recoil(index);
            let is_removed = match declared.kind {
                TapeKind::Make if name == "ffi.cdef" => true,
                TapeKind::Make => {
                    engine.retire(vm, recording.results(call));
                    if name == names::NEW_BODY && has_played_parts(vm, plan, recording.results(call)) {
                        let message = "the joints and fixtures that play gave this body have gone with it".into();
                        engine.tell(UnappliedKind::Stale, line, message);
                    }
                    false
                }
                TapeKind::Act if recoil.is_some() => {
                    let arguments = [receiver].into_iter().chain(recoil.into_iter().flatten().copied());
                    engine.retirements.push((declared.function, arguments.collect()));
                    false
                }
                kind if kind == TapeKind::Act || names::restyles(&declared) => {
                    let stays = told.insert(effect) && !self.undo(vm, engine, name, receiver);
                    let is_edited = self.new_effects.contains(&effect);
                    if stays && is_edited && names::adds(name) {
                        let message = format!("the edited call of {name} was made, but what the old one did stays");
                        engine.tell(UnappliedKind::Stale, line, message);
                    }
                    stays && !is_edited
                }
                TapeKind::Draw => {
                    names::lasts(name) && !self.strokes.iter().any(|stroke| stroke.call.id.0 == call.function)
                }
                _ => false,
            };
            if is_removed {
                let message = format!("the call of {name} was removed, but cannot be undone");
                engine.tell(UnappliedKind::NeedsRestart, line, message);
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
