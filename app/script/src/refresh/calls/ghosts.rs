//! Keeps destroyed what play has destroyed, such as a collected coin, when the calls that made it are edited.
//!
//! Loading needs the body alive, so it gets a new one: a ghost, which is ended before the edit lands.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Engine, method_call};
use crate::load::{Line, Recording};
use crate::luajit::Val;
use crate::refresh::plan::Plan;
use crate::refresh::{Replay, Timeline};
use crate::vm::{Vm, argument};
use crate::{TapeKind, UnappliedKind};

/// A constructor that has really run in a refresh.
pub struct Made {
    pub function: u32,
    pub line: Line,
    /// Nil if it failed.
    pub object: Val,
    /// The recorded call that it repeats, and that was not allowed to answer.
    pub repeats: Option<usize>,
}

pub fn is_destroyed(vm: &Vm, object: Val) -> bool {
    let answer = method_call(vm, object, "isDestroyed").and_then(|(ask, arguments)| vm.call_aside(ask, &arguments));
    answer.is_some_and(|answer| answer.first() == Some(&Val::TRUE))
}

/// Whether play has given a joint or fixture to the body that loading made.
pub fn has_played_parts(vm: &Vm, plan: &Plan, made: &[Val]) -> bool {
    let is_loaded = |part: Val| plan.timeline.units.iter().any(|unit| unit.facts.recording.values.contains(&part));
    ["getJoints", "getFixtures"].into_iter().any(|getter| {
        let parts = method_call(vm, argument(made, 0), getter).and_then(|(ask, body)| vm.call_aside(ask, &body));
        parts.is_some_and(|parts| vm.heap.items(parts[0]).any(|part| !is_loaded(part)))
    })
}

impl Engine {
    /// Has the next attempt make anew all that loading made and is destroyed, since a new call needs one of them.
    pub fn remake_destroyed(&mut self, vm: &Vm, old: &Timeline) {
        for recording in old.units.iter().map(|unit| &unit.facts.recording) {
            let makes = recording.calls.iter().filter(|call| vm.tape.declared(call.function).kind == TapeKind::Make);
            let objects = makes.flat_map(|call| recording.results(call));
            self.remake.extend(objects.filter(|&object| !self.remaking.contains(object) && is_destroyed(vm, *object)));
        }
    }

    /// Pairs what a unit has made with what it no longer makes: in order, by constructor and line, if they are as many.
    pub fn find_ghosts(&mut self, vm: &Vm, old: &Recording, unmade: &[usize], made: &[Made]) {
        let object_of = |index: usize| old.results(&old.calls[index]).first().copied().unwrap_or(Val::NIL);
        let line_of = |index: usize| old.lines[old.calls[index].line as usize].hash;
        let repeated: FxHashSet<usize> = made.iter().filter_map(|new| new.repeats).collect();
        let old_lines: FxHashSet<u64> = old.lines.iter().map(|line| line.hash).collect();
        let shared: FxHashSet<u64> = made.iter().map(|new| new.line.hash).filter(|at| old_lines.contains(at)).collect();

        let mut groups: FxHashMap<_, (Vec<&Made>, Vec<Val>)> = FxHashMap::default();
        for new in made.iter().filter(|new| new.repeats.is_none()) {
            groups.entry((new.function, shared.get(&new.line.hash))).or_default().0.push(new);
        }
        for &index in unmade.iter().filter(|index| !repeated.contains(index)) {
            if let Some(group) = groups.get_mut(&(old.calls[index].function, shared.get(&line_of(index)))) {
                group.1.push(object_of(index));
            }
        }
        let mut pairs: Vec<_> = made.iter().filter_map(|new| Some((new.object, object_of(new.repeats?)))).collect();
        for ((function, _), (new, old)) in groups {
            if new.len() == old.len() {
                pairs.extend(new.iter().map(|new| new.object).zip(old));
            } else if vm.tape.declared(function).name.ends_with("newBody")
                && old.iter().any(|&old| is_destroyed(vm, old))
            {
                let message = "play had destroyed some of these bodies, and the edit may have made them again";
                self.tell(UnappliedKind::Stale, &new[0].line, message.into());
            }
        }
        self.ghosts.extend(pairs.into_iter().filter(|&(new, old)| new.is_userdata() && is_destroyed(vm, old)));
    }
}

impl Replay {
    /// Ends each ghost, and has it stand for the old object, so that no slot that holds one counts as edited.
    pub fn end_ghosts(&mut self, vm: &Vm) {
        for method in ["destroy", "release"] {
            for (end, arguments) in self.engine.ghosts.iter().filter_map(|ghost| method_call(vm, ghost.0, method)) {
                vm.call_aside(end, &arguments);
            }
        }
        self.engine.ghosts.drain(..).for_each(|(new, old)| self.twins.insert(new, old));
    }
}
