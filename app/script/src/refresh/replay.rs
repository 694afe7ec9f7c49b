//! Builds the new history, unit by unit: keeping each whose inputs are as they were, and following those that run.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use source::Diagnostic;

use super::closures::Upgrader;

use super::plan::Plan;
use super::playback::{Engine, Playback};
use super::rewind::Root;
use super::timeline::State;
use super::twins::Twins;
use super::{END, Timeline, key_label};
use crate::load::{Effects, Event, Facts, Loads, UnitKind};
use crate::luajit::{Anchor, Slot, Val};
use crate::vm::Vm;
use crate::{FileRun, Why};

/// What has become of an old unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Waiting,
    Kept,
    Ran,
    /// The unit around it has run again without it.
    Dropped,
}

pub(super) struct Running {
    pub old: Option<usize>,
    /// The moment of the old history with which it is compared.
    pub until: usize,
    /// `None` if it runs only because it could not be kept. Then nothing shows that it did.
    pub why: Option<Why>,
    pub resets: bool,
    /// What it has written that has no twin yet.
    pub unmatched: Vec<(Slot, Val)>,
    pub playback: Playback,
    /// For each segment still to come, from the last, whether it ran compiled before.
    was_compiled: Vec<bool>,
}

pub struct Replay {
    pub(super) old: Rc<Timeline>,
    pub(super) plan: Plan,
    pub(super) fates: Vec<Fate>,
    /// Births of the units that ran, and writes of all. An object that has a stand-in goes by that.
    pub(super) new: State,
    pub(super) twins: Twins,
    pub(super) running: Vec<Running>,
    pub(super) root: Root,
    /// Whether the root is being kept event by event, rather than running.
    pub(super) is_stepping: bool,
    /// The only slots on which the histories can differ, but for those of objects that were born again.
    pub(super) suspects: FxHashMap<Val, FxHashSet<Val>>,
    is_suspected: Vec<bool>,
    /// Where the old history would go on, if units come in their old order.
    expected: usize,
    /// The live value of each slot that has been rewound or written.
    pub(super) live: FxHashMap<Slot, Val>,
    pub(super) anchor: Anchor,
    pub(super) upgrader: Upgrader,
    pub(super) engine: Engine,
    pub(super) files: Vec<FileRun>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) reset_segments: Vec<Rc<Effects>>,
}

impl Replay {
    pub(super) fn new(vm: &Vm, plan: Plan, remake: FxHashSet<Val>) -> Self {
        let old = plan.timeline.clone();
        Self {
            fates: vec![Fate::Waiting; old.units.len()],
            is_suspected: vec![false; old.events.len()],
            old,
            plan,
            new: State::default(),
            twins: Twins::default(),
            running: Vec::new(),
            root: Root::default(),
            is_stepping: false,
            suspects: FxHashMap::default(),
            expected: 0,
            live: FxHashMap::default(),
            anchor: vm.heap.anchor(),
            upgrader: Upgrader::default(),
            engine: Engine::new(remake),
            files: Vec::new(),
            notices: Vec::new(),
            reset_segments: Vec::new(),
        }
    }

    /// Lets go of both histories.
    pub(super) fn into_remains(self) -> (Twins, Engine, Vec<FileRun>, Vec<Diagnostic>, Anchor) {
        (self.twins, self.engine, self.files, self.notices, self.anchor)
    }

    /// Whether the segment that is about to run was too long to watch before.
    pub fn next_segment_is_long(&mut self) -> bool {
        self.running.last_mut().and_then(|running| running.was_compiled.pop()).unwrap_or(false)
    }

    pub fn root_is_in_play(&self) -> bool {
        self.root.in_play
    }

    /// Gives the unit's result if it could be kept. Otherwise it is about to run.
    pub fn keep_or_begin(
        &mut self,
        vm: &Vm,
        loads: &mut Loads,
        key: &Rc<str>,
        path: Option<&Rc<str>>,
        call: &[Val],
    ) -> Option<Val> {
        let old = self.old.clone();
        let number =
            old.by_key.get(key).copied().filter(|&number| matches!(self.fates[number], Fate::Waiting | Fate::Dropped));
        let outer_until = self.running.last().map_or(END, |outer| outer.until);
        if let Some(unit) = number.map(|number| &old.units[number]) {
            let arguments = call.iter().copied().zip(unit.facts.call.iter().copied()).collect();
            self.settle(vm, arguments, unit.events.start);
            self.suspect_disorder(unit.events.start);
        }
        if let Some(number) = number.filter(|&number| self.may_keep(number, call) && self.keep(vm, loads, number)) {
            return Some(self.current(vm, old.units[number].facts.result));
        }
        if self.running.is_empty() && !self.is_stepping {
            self.root = Root::new(&old, number, loads.history.len());
        }
        if let Some(number) = number {
            self.fates[number] = Fate::Ran;
            old.units[number]
                .events
                .clone()
                .filter(|&position| old.unit_at(position) == number)
                .for_each(|position| self.suspect(position));
        }
        let asks_for_reset =
            |path: &Rc<str>| vm.code.borrow().current.get(path).is_some_and(|chunk| chunk.asks_for_reset);
        let why = number.map_or(Some(Why::New), |number| self.plan.why[number].clone());
        let is_seen = why.is_some() && !self.plan.is_sequel;
        let resets = is_seen && path.is_some_and(|path| self.plan.reset.as_ref() == Some(path) || asks_for_reset(path));
        let (facts, shows_output) = (number.map(|number| old.units[number].facts.clone()), is_seen && path.is_some());
        let playback = Playback::new(vm, facts, &self.plan, &self.engine, resets, shows_output);
        let until = number.map_or(outer_until, |number| old.units[number].events.end);
        let own = |&(position, _): &(usize, _)| Some(old.unit_at(position)) == number;
        let segments = old.segments(number.map_or(0..0, |number| old.units[number].events.clone())).filter(own);
        let mut was_compiled: Vec<bool> = segments.map(|(_, effects)| effects.unseen_reads.is_some()).collect();
        was_compiled.reverse();
        self.running.push(Running { old: number, until, why, resets, unmatched: Vec::new(), playback, was_compiled });
        None
    }

    fn may_keep(&self, number: usize, call: &[Val]) -> bool {
        let unit = &self.old.units[number];
        self.plan.why[number].is_none()
            && (!unit.facts.failed || self.running.is_empty())
            && self.fates[unit.family.clone()].iter().all(|&fate| fate == Fate::Waiting)
            && call.iter().map(|&value| self.twins.older(value)).eq(unit.facts.call.iter().copied())
    }

    /// Takes a unit and those inside it into the new history, unless one of them would read something else now.
    fn keep(&mut self, vm: &Vm, loads: &mut Loads, number: usize) -> bool {
        let old = self.old.clone();
        let unit = &old.units[number];
        if let Err((position, why)) = self.keep_segments(vm, unit.events.clone(), loads.history.len()) {
            self.plan.mark(old.unit_at(position), why);
            return false;
        }
        self.fates[unit.family.clone()].fill(Fate::Kept);
        for inner in &old.units[unit.family.start + 1..unit.family.end] {
            loads.count_run(inner.facts.kind, &inner.facts.name);
        }
        let events = &old.events[unit.events.clone()];
        if !self.running.is_empty() {
            loads.queue.extend(
                events
                    .iter()
                    .filter_map(|event| if let Event::Queued(path) = event { Some(path.clone()) } else { None }),
            );
        }
        loads.history.extend_from_slice(events);
        true
    }

    /// Adds the writes of these old events, which are to start at `start`; or else none, and gives the one in the way.
    pub(super) fn keep_segments(&mut self, vm: &Vm, positions: Range<usize>, start: usize) -> Result<(), (usize, Why)> {
        let (old, mut written) = (self.old.clone(), Vec::new());
        for (position, effects) in old.segments(positions.clone()) {
            if let Some(slot) = self.changed_read(vm, effects, position) {
                written.into_iter().rev().for_each(|(slot, _)| self.new.take_back_write(slot));
                let name = if slot.object.is_cell() { "a local of another file".into() } else { key_label(slot.key) };
                return Err((position, Why::Reads(name)));
            }
            for write in &effects.writes {
                let slot = Slot::new(self.twins.newer(write.slot.object), self.twins.newer(write.slot.key));
                self.new.add_write(slot, start + position - positions.start, write.before, write.after);
                written.push((slot, write.after));
            }
        }
        // Lua looks metamethods up unseen, so stand-ins are kept up to date.
        for (slot, value) in written {
            if self.new.is_born(slot.object) {
                vm.heap.set(slot, self.current(vm, value));
            }
        }
        self.expected = self.expected.max(positions.end);
        Ok(())
    }

    /// A slot that this segment read, and that the new history has given another value by now.
    fn changed_read(&self, vm: &Vm, effects: &Effects, position: usize) -> Option<Slot> {
        let differs = |slot: &Slot| {
            let (then, now) = (self.old.state.value(*slot, position), self.new_value(*slot));
            let base = || {
                self.old.state.writes(*slot).or_else(|| self.new.writes(*slot)).map_or(Val::NIL, |writes| writes.base)
            };
            then.map_or_else(base, |then| then.1) != now.map_or_else(base, |now| self.twins.older(now.1))
        };
        if let Some(names) = &effects.unseen_reads {
            // A global, function or local is reached by its name, but other fields may be reached by any means.
            let may_read = |slot: &Slot| {
                let is_function = self.new_value(*slot).is_some_and(|now| now.1.is_function());
                let goes_by_name = slot.key.is_string() && (slot.object == vm.heap.globals() || is_function);
                !slot.object.is_string() && (!goes_by_name || names.contains(&slot.key))
            };
            let objects =
                self.suspects.keys().copied().chain(self.twins.old_objects()).map(|object| self.twins.older(object));
            let slots =
                objects.flat_map(|object| self.suspect_keys(object).into_iter().map(move |key| Slot::new(object, key)));
            let existed = |slot: &Slot| !self.new.is_born(slot.object);
            if let Some(slot) = slots.filter(existed).filter(may_read).find(differs) {
                return Some(slot);
            }
        }
        let is_suspect = |object: Val| self.suspects.contains_key(&object) || self.twins.newer(object) != object;
        let read = effects.reads.iter().map(|read| read.0).filter(|slot| is_suspect(slot.object));
        let scanned = effects.scans.iter().map(|scan| scan.0).filter(|&object| is_suspect(object));
        read.chain(
            scanned.flat_map(|object| self.suspect_keys(object).into_iter().map(move |key| Slot::new(object, key))),
        )
        .find(differs)
    }

    /// The keys at which the histories may differ on an old object.
    pub(super) fn suspect_keys(&self, object: Val) -> Vec<Val> {
        let stand_in = self.twins.newer(object);
        let mut keys: Vec<Val> = self.suspects.get(&object).into_iter().flatten().copied().collect();
        if stand_in != object {
            keys.extend(self.suspects.get(&stand_in).into_iter().flatten());
            let births = [self.old.state.birth(object), self.new.birth(stand_in)];
            keys.extend(births.into_iter().flatten().flat_map(|birth| birth.slots).map(|pair| pair.0));
        }
        keys.into_iter().map(|key| self.twins.older(key)).collect()
    }

    /// Suspects what an old segment wrote.
    pub(super) fn suspect(&mut self, position: usize) {
        if let (false, Event::Segment(effects)) =
            (std::mem::replace(&mut self.is_suspected[position], true), &self.old.events[position])
        {
            effects
                .writes
                .iter()
                .for_each(|write| _ = self.suspects.entry(write.slot.object).or_default().insert(write.slot.key));
        }
    }

    /// Suspects what the units that are skipped over, or gone back over, wrote.
    pub(super) fn suspect_disorder(&mut self, position: usize) {
        (self.expected.min(position)..self.expected.max(position)).for_each(|between| self.suspect(between));
        self.expected = self.expected.max(position);
    }

    /// `last_of` is given for a unit's last segment.
    pub fn add_segment(&mut self, vm: &Vm, effects: &Rc<Effects>, position: usize, last_of: Option<&Facts>) {
        self.new.add_births(effects, position);
        self.twins.reserve(effects.born.len());
        for write in &effects.writes {
            self.new.add_write(write.slot, position, write.before, write.after);
            self.suspects.entry(self.twins.older(write.slot.object)).or_default().insert(write.slot.key);
        }
        let old = self.old.clone();
        let Some(running) = self.running.last_mut() else { return };
        if running.resets {
            self.reset_segments.push(effects.clone());
        }
        let mut writes: Vec<(Slot, Val)> = effects.writes.iter().map(|write| (write.slot, write.after)).collect();
        let mut renamed = Vec::new();
        if let Some(facts) = last_of {
            writes.append(&mut running.unmatched);
            if let Some(unit) = running.old.map(|number| &old.units[number]) {
                self.fates[unit.family.clone()]
                    .iter_mut()
                    .filter(|fate| **fate == Fate::Waiting)
                    .for_each(|fate| *fate = Fate::Dropped);
                renamed = self.renamed_locals(facts, &unit.facts, unit.events.end);
            }
        }
        let until = self.running.last().map_or(END, |running| running.until);
        self.settle_writes(vm, &writes, renamed, until);
        writes.retain(|&(slot, value)| self.is_newborn(value) || self.is_newborn(slot.key));
        if let Some(running) = self.running.last_mut() {
            running.unmatched.extend(writes);
        }
    }

    /// The new and old cell of each local whose name is new, and which stands where one that is gone stood.
    fn renamed_locals(&self, new: &Facts, old: &Facts, until: usize) -> Vec<(Val, Val)> {
        let after = |facts: &Facts, index: usize, other: &Facts| {
            facts.locals[..index].iter().rfind(|name| other.locals.contains(name)).copied()
        };
        let only_in = |facts: &Facts, other: &Facts| -> Vec<(Option<Val>, Val)> {
            let names = facts.locals.iter().enumerate().filter(|(_, name)| !other.locals.contains(name));
            names.map(|(index, &name)| (after(facts, index, other), name)).collect()
        };
        let (added, removed) = (only_in(new, old), only_in(old, new));
        let mut pairs = Vec::new();
        for added in added.chunk_by(|a, b| a.0 == b.0) {
            let removed: Vec<_> = removed.iter().filter(|removed| removed.0 == added[0].0).collect();
            for (added, removed) in added.iter().zip(&removed).filter(|_| removed.len() == added.len()) {
                let cells = self
                    .new
                    .value(Slot::new(new.scope, added.1), END)
                    .zip(self.old.state.value(Slot::new(old.scope, removed.1), until));
                pairs.extend(cells.map(|(new, old)| (new.1, old.1)));
            }
        }
        pairs
    }

    /// A config is listed where its folder has been wired, though its top level ran before.
    pub fn note_wired(&mut self, config: &str) {
        self.files.extend(self.files.iter().rfind(|file| file.path == config).cloned());
    }

    pub fn end_unit(&mut self, vm: &Vm, facts: &Facts) {
        let Some(running) = self.running.pop() else { return };
        let old = self.old.clone();
        let unit = running.old.map(|number| &old.units[number]);
        if let Some(unit) = unit.filter(|unit| unit.events.end > self.expected) {
            self.suspect_disorder(unit.events.end);
        }
        self.notices.extend(
            facts.notices.iter().filter(|notice| unit.is_none_or(|unit| !unit.facts.notices.contains(notice))).cloned(),
        );
        running.playback.finish(vm, &mut self.engine, &mut self.anchor);
        if let Some(why) = running.why.filter(|_| facts.kind != UnitKind::Boot) {
            self.files.push(FileRun { path: facts.title().into(), why });
        }
    }
}
