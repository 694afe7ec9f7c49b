//! Takes in what a unit that runs again has done, and matches it with the same moment of the old history.

use std::rc::Rc;

use super::Moment;
use crate::load::{Effects, Facts};
use crate::luajit::{Slot, Val};
use crate::refresh::replay::Fate;
use crate::refresh::{END, Replay};
use crate::vm::Vm;

impl Replay {
    pub fn add_segment(&mut self, vm: &Vm, effects: &Rc<Effects>, position: usize) {
        self.new.add_births(effects, position);
        self.twins.reserve(effects.born.len());
        for write in &effects.writes {
            self.new.add_write(write.slot, position, write.before, write.after);
            self.suspects.entry(self.twins.older(write.slot.object)).or_default().insert(write.slot.key);
        }
        let Some(running) = self.running.last_mut() else { return };
        running.written.extend(effects.writes.iter().map(|write| (write.slot, write.after)));
        running.globals.extend(effects.writes_to(vm.heap.globals()));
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
        let (until, globals, mut renamed) = (running.until, std::mem::take(&mut running.globals), Vec::new());
        if let Some(number) = running.old {
            let family = &mut self.fates[self.old.units[number].family.clone()];
            family.iter_mut().filter(|fate| **fate == Fate::Waiting).for_each(|fate| *fate = Fate::Dropped);
            renamed = self.renamed_locals(vm, facts, &self.old.units[number].facts, until);
            renamed.extend(self.moved_with_file(facts, &self.old.units[number].facts));
            renamed.extend(self.follow_moves(vm, facts, globals, number));
        }
        self.match_written(vm, renamed, Moment::at(until));
    }

    fn match_written(&mut self, vm: &Vm, pairs: Vec<(Val, Val)>, moment: Moment) {
        let Some(running) = self.running.last_mut() else { return };
        let writes = std::mem::take(&mut running.written);
        let unmatched = self.match_writes(vm, writes, pairs, moment);
        if let Some(running) = self.running.last_mut() {
            running.unmatched.extend(unmatched);
        }
    }

    /// What an edit has moved to an earlier unit finds its old self only once the later one has run without it.
    pub fn match_leftovers(&mut self, vm: &Vm) {
        let writes = std::mem::take(&mut self.unmatched);
        self.match_writes(vm, writes, Vec::new(), Moment::at(END));
    }

    /// Gives the writes that still have no twin.
    fn match_writes(
        &mut self,
        vm: &Vm,
        mut writes: Vec<(Slot, Val)>,
        pairs: Vec<(Val, Val)>,
        moment: Moment,
    ) -> Vec<(Slot, Val)> {
        writes.retain(|&(slot, value)| self.new.value(slot, END).is_some_and(|last| last.1 == value));
        writes.sort_unstable();
        writes.dedup();
        self.settle(vm, &writes, pairs, moment);
        writes.retain(|&(slot, value)| self.is_newborn(value) || self.is_newborn(slot.key));
        writes
    }
}
