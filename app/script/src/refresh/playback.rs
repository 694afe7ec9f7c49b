//! Answers the engine calls of a unit that runs again, from its recording, and queues the effects that are new.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use source::Place;

use super::Replay;
use super::getters::{MOST_WATCHED, Recorded, Watched, is_steady};
use super::plan::Plan;
use super::repaint::{self, Stroke};
use crate::load::{Call, Declared, Facts, Line};
use crate::luajit::{Anchor, Val, Values};
use crate::vm::Vm;
use crate::{TapeKind, Unapplied, UnappliedKind};

/// Calls on these add up, and others copy what they hold; so when the calls change, the object is made anew.
const ACCUMULATING: [&str; 9] =
    ["File:", "file:", "ImageData:", "Mesh:", "SoundData:", "SpriteBatch:", "Text:", "Transform:", "BezierCurve:"];

pub enum Answer {
    /// Really make the call.
    Run,
    /// These results, and the files that it had read.
    Given(Values, Vec<String>),
}

/// What a refresh has in store for the engine.
#[derive(Default)]
pub struct Engine {
    /// Calls to make once the edit has landed.
    pub queue: Vec<(Val, Values)>,
    /// Calls that end objects which the text no longer makes. They may have been ended already.
    pub retirements: Vec<(Val, Values)>,
    retired: FxHashSet<Val>,
    has_new_effects: bool,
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
}

/// A function, a hash of its arguments, and a hash of its line unless that line has been edited.
type CallKey = (u32, u64, Option<u64>);

#[derive(Default)]
pub struct Playback {
    old: Option<Rc<Facts>>,
    shows_output: bool,
    is_spent: Vec<bool>,
    /// Recorded calls that may not answer: they read a file that has changed, or made what is to be made anew.
    void: FxHashSet<usize>,
    /// The call after the last that was answered, which is nearly always the one wanted.
    next: usize,
    by_key: Option<FxHashMap<CallKey, SmallVec<[u32; 2]>>>,
    is_reseeded: bool,
    /// The function and receiver of each new effect.
    new_effects: FxHashSet<(u32, Val)>,
    strokes: Vec<Stroke>,
}

fn is_setter(name: &str) -> bool {
    name.contains(":set") || name.contains(".set")
}

fn accumulates(name: &str) -> bool {
    ACCUMULATING.iter().any(|prefix| name.starts_with(prefix))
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
    fn find(&mut self, vm: &Vm, call: &Call, line_hash: u64) -> Option<usize> {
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

    fn has_made(&self, vm: &Vm, object: Val) -> bool {
        let Some(recording) = self.old.as_ref().map(|facts| &facts.recording).filter(|_| object.is_userdata()) else {
            return false;
        };
        recording.calls.iter().any(|call| {
            recording.results(call).contains(&object) && vm.tape.declared(call.function).kind == TapeKind::Make
        })
    }

    /// What a call that is only queued gives back: what the function gave before, or else `true`.
    fn likely_results(&self, function: u32) -> Values {
        let recording = self.old.as_ref().map(|facts| &facts.recording);
        let earlier = recording.and_then(|recording| {
            recording.calls.iter().find(|call| call.function == function).map(|call| recording.results(call))
        });
        earlier.map_or_else(|| smallvec![Val::TRUE], Values::from)
    }

    /// Deals with the recorded calls that were not made again.
    pub fn finish(mut self, vm: &Vm, engine: &mut Engine, anchor: &mut Anchor) {
        let old = self.old.take();
        engine.queue.extend(repaint::calls_for(vm, anchor, old.as_ref().map(|facts| &facts.recording), &self.strokes));
        let Some(recording) = old.as_ref().map(|facts| &facts.recording) else { return };
        self.old = old.clone();
        let mut told = FxHashSet::default();
        for (_, call) in
            recording.calls.iter().enumerate().filter(|(index, _)| !self.is_spent[*index] || self.void.contains(index))
        {
            let (Declared { name, kind, .. }, receiver) = (vm.tape.declared(call.function), recording.receiver(call));
            if kind == TapeKind::Make && &*name != "ffi.cdef" {
                engine.retired.extend(recording.results(call));
                engine
                    .retirements
                    .extend(recording.results(call).iter().filter_map(|&object| method_call(vm, object, "destroy")));
            } else if !matches!(kind, TapeKind::Act | TapeKind::Make) || !told.insert((call.function, receiver)) {
            } else if name.ends_with(":play") || name.ends_with(".play") {
                engine.retirements.extend(method_call(vm, receiver, "stop"));
            } else if engine.retired.contains(&receiver) {
            } else if accumulates(&name) && self.has_made(vm, receiver) {
                engine.remake.insert(receiver);
            } else if kind == TapeKind::Make || !self.new_effects.contains(&(call.function, receiver)) {
                let line = &recording.lines[call.line as usize];
                let message = format!("the call of {name} was removed, but cannot be undone");
                engine.unapplied.push(Unapplied {
                    kind: UnappliedKind::NeedsRestart,
                    place: Place::new(&*line.path, line.number),
                    message,
                });
            }
        }
    }
}

impl Replay {
    pub fn answer(&mut self, vm: &Vm, unit: &Facts, declared: &Declared, call: &Call, arguments: &[Val]) -> Answer {
        let line_hash = unit.recording.lines[call.line as usize].hash;
        let Self { running, engine, anchor, .. } = self;
        let Some(playback) = running.last_mut().map(|running| &mut running.playback) else { return Answer::Run };
        let Declared { name, kind, function } = declared;
        let receiver = vm.receiver_among(arguments);
        let is_random = || name.ends_with("random") || name.ends_with("randomNormal");
        let found = playback.find(vm, call, line_hash).filter(|_| !(playback.is_reseeded && is_random()));
        let is_seed = found.is_none() && (name.ends_with("randomseed") || name.ends_with("Seed"));
        playback.is_reseeded |= is_seed;
        let is_on_new_object = name.contains(':') && engine.made.contains(&receiver) && !name.ends_with(":play");
        let changes_object = *kind == TapeKind::Act || name.starts_with("File:") || name.starts_with("file:");
        if found.is_none()
            && changes_object
            && accumulates(name)
            && !is_on_new_object
            && !engine.remake.contains(&receiver)
            && playback.has_made(vm, receiver)
        {
            engine.remake.insert(receiver);
        }
        if *kind == TapeKind::Get
            && engine.has_new_effects
            && engine.watched.len() < MOST_WATCHED
            && is_steady(name)
            && arguments.iter().all(|value| value.is_userdata() || !value.is_object())
        {
            let call = Recorded { unit: unit.key.clone(), position: unit.recording.calls.len(), name: name.clone() };
            engine.watched.push(Watched {
                call,
                function: *function,
                arguments: keep_arguments(vm, anchor, arguments, true),
            });
        }
        engine.has_new_effects |=
            found.is_none() && matches!(kind, TapeKind::Act | TapeKind::Draw) && !is_on_new_object;
        let is_due = match kind {
            TapeKind::Say => found.is_none() || playback.shows_output,
            TapeKind::Draw => false,
            _ if found.is_none() && (*kind != TapeKind::Act || is_seed || is_on_new_object) => {
                playback.new_effects.insert((call.function, receiver));
                return Answer::Run;
            }
            // A recorded setter must still have the last word after a new one.
            _ => found.is_none() || is_setter(name) && playback.new_effects.contains(&(call.function, receiver)),
        };
        if is_due || *kind == TapeKind::Draw {
            let arguments = keep_arguments(vm, anchor, arguments, *kind == TapeKind::Draw);
            if is_due {
                playback.new_effects.insert((call.function, receiver));
                engine.queue.push((*function, arguments));
            } else {
                playback.strokes.push(Stroke {
                    function: call.function,
                    hash: call.arguments,
                    arguments,
                    is_new: found.is_none(),
                });
            }
        }
        match found.zip(playback.old.as_ref()) {
            Some((index, facts)) => {
                let reads =
                    &facts.recording.reads[facts.recording.reads.partition_point(|read| (read.0 as usize) < index)..];
                let reads = reads.iter().take_while(|read| read.0 as usize == index).map(|read| read.1.clone());
                Answer::Given(facts.recording.results(&facts.recording.calls[index]).into(), reads.collect())
            }
            None if *kind == TapeKind::Act => Answer::Given(playback.likely_results(call.function), Vec::new()),
            None => Answer::Given(Values::new(), Vec::new()),
        }
    }

    pub fn note_made(&mut self, vm: &Vm, results: &[Val]) {
        for &object in results.iter().filter(|result| result.is_userdata()) {
            self.anchor.keep(&vm.heap, object);
            self.engine.made.insert(object);
        }
    }
}

/// Drawing takes a table's values as they are now, whereas an effect may hold on to the table itself.
fn keep_arguments(vm: &Vm, anchor: &mut Anchor, arguments: &[Val], copies: bool) -> Values {
    let arguments: Values =
        arguments.iter().map(|&value| if copies { vm.copy_plain(value, 0) } else { value }).collect();
    arguments.iter().for_each(|&value| anchor.keep(&vm.heap, value));
    arguments
}
