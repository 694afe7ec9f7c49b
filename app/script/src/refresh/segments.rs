//! Takes in what a unit that runs again has done, and matches it with the same moment of the old history.

use std::rc::Rc;

use super::matching::Moment;
use super::replay::Fate;
use super::{END, Replay};
use crate::load::{Effects, Facts};
use crate::luajit::{Slot, Val};
use crate::vm::Vm;

impl Replay {
    pub fn add_segment(&mut self, effects: &Rc<Effects>, position: usize) {
        self.new.add_births(effects, position);
        for write in &effects.writes {
            self.new.add_write(write.slot, position, write.before, write.after);
            self.suspects.entry(self.twins.older(write.slot.object)).or_default().insert(write.slot.key);
        }
        let Some(running) = self.running.last_mut() else { return };
        running.written.extend(effects.writes.iter().map(|write| (write.slot, write.after)));
        if running.resets {
            self.reset_segments.push(effects.clone());
        }
    }

    /// Matches with what was there when the unit with this key began before. A slot may get several tables in turn,
    /// and the last must be left for the last; so if the old history has no such moment, matching waits.
    pub fn match_before(&mut self, vm: &Vm, next_key: &str) {
        let Some(running) = self.running.last() else { return };
        let next_start = self.old.by_key.get(next_key).map(|&next| self.old.units[next].events.start);
        let now = match running.old {
            Some(number) => next_start.filter(|start| self.old.units[number].events.contains(start)),
            None => Some(running.until),
        };
        if let Some(now) = now {
            self.match_written(vm, Vec::new(), Moment { now, unit_end: running.until });
        }
    }

    pub fn match_at_end(&mut self, vm: &Vm, facts: &Facts) {
        let Some(running) = self.running.last_mut() else { return };
        running.written.append(&mut running.unmatched);
        let (until, mut renamed) = (running.until, Vec::new());
        if let Some(unit) = running.old.map(|number| &self.old.units[number]) {
            let unasked = self.fates[unit.family.clone()].iter_mut().filter(|fate| **fate == Fate::Waiting);
            unasked.for_each(|fate| *fate = Fate::Dropped);
            renamed = self.renamed_locals(facts, &unit.facts, until);
        }
        self.match_written(vm, renamed, Moment::at(until));
    }

    fn match_written(&mut self, vm: &Vm, pairs: Vec<(Val, Val)>, moment: Moment) {
        let Some(mut writes) = self.running.last_mut().map(|running| std::mem::take(&mut running.written)) else {
            return;
        };
        writes.retain(|&(slot, value)| self.new.value(slot, END).is_some_and(|last| last.1 == value));
        writes.sort_unstable();
        writes.dedup();
        self.settle(vm, &writes, pairs, moment);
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
                let new_cell = self.new.value(Slot::new(new.scope, added.1), END);
                let old_cell = self.old.state.value(Slot::new(old.scope, removed.1), until);
                pairs.extend(new_cell.zip(old_cell).map(|(new, old)| (new.1, old.1)));
            }
        }
        pairs
    }
}
