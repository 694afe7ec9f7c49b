//! Finds the old object for which each new one stands: locals by name, fields by key, functions by site, rows by content.
//!
//! An object may be reached in several ways that disagree, as when an alias is pointed elsewhere. So pairs that are
//! beyond doubt are taken first, and the rest in the order of their likeness.

pub mod addresses;
mod likeness;
pub mod renames;
mod rows;
mod segments;
pub mod twins;

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use self::likeness::{ROW_DEPTH, Scene, Side};
use super::timeline::Birth;
use super::{END, Replay};
use crate::load::{Pairs, lookup};
use crate::luajit::{Slot, Val};
use crate::vm::Vm;

/// The point of the old history with which the new is compared, and the end of the unit that it lies in.
#[derive(Clone, Copy)]
pub struct Moment {
    pub now: usize,
    pub unit_end: usize,
}

impl Moment {
    pub fn at(position: usize) -> Self {
        Self { now: position, unit_end: position }
    }
}

/// Pairs of a new and an old object that may be twins, in three grades.
#[derive(Default)]
struct Proposals {
    certain: VecDeque<(Val, Val)>,
    equal_rows: Vec<(Val, Val)>,
    /// Equal rows that hold no new object, and so lead to no further pair.
    unedited_rows: Vec<(Val, Val)>,
    /// By likeness, and then by how well their places in the order of making agree.
    doubtful: BinaryHeap<(u32, i64, Val, Val)>,
    /// Twins with objects for keys, which are looked at last, when most of those have twins of their own.
    keyed: Vec<(Val, Val)>,
}

impl Replay {
    pub fn is_newborn(&self, value: Val) -> bool {
        self.new.is_born(value) && self.twins.older(value) == value
    }

    /// Matches new objects that were written into old slots, these pairs of a new and an old value, and all that
    /// they lead to.
    pub fn settle(&mut self, vm: &Vm, writes: &[(Slot, Val)], pairs: Vec<(Val, Val)>, moment: Moment) {
        let (code, carried) = (vm.code.borrow(), vm.carried.borrow());
        let mut proposals = Proposals::default();
        let scene = Scene { replay: self, attic: &carried.attic, code: &code, moment };
        pairs.into_iter().for_each(|(new, old)| scene.propose(new, old, 0, &mut proposals));
        for writes in writes.chunk_by(|a, b| a.0.object == b.0.object) {
            scene.propose_writes(writes, &mut proposals);
        }
        loop {
            if proposals.certain.is_empty() {
                proposals.unedited_rows.drain(..).for_each(|(new, old)| _ = self.twins.insert_if_free(new, old));
            }
            let next = proposals.certain.pop_front().or_else(|| proposals.equal_rows.pop());
            let scene = Scene { replay: self, attic: &carried.attic, code: &code, moment };
            let Some((new, old)) = next.or_else(|| proposals.doubtful.pop().map(|(_, _, new, old)| (new, old))) else {
                let Some((new, old)) = proposals.keyed.pop() else { return };
                scene.propose_keyed(&scene.contents(Side::New, new), old, &mut proposals);
                continue;
            };
            if self.twins.insert_if_free(new, old) {
                Scene { replay: self, attic: &carried.attic, code: &code, moment }.expand(new, old, &mut proposals);
            }
        }
    }

    /// Matches those of these new and old tables that hold the same, and are not empty.
    pub fn settle_lookalikes(&mut self, vm: &Vm, mut pairs: Vec<(Val, Val)>) {
        let (code, carried) = (vm.code.borrow(), vm.carried.borrow());
        let scene = Scene { replay: self, attic: &carried.attic, code: &code, moment: Moment::at(END) };
        pairs.retain(|&(new, old)| scene.looks_the_same(new, old) && !scene.contents(Side::New, new).is_empty());
        self.settle(vm, &[], pairs, Moment::at(END));
    }
}

impl Scene<'_> {
    fn propose(&self, new: Val, old: Val, holder_drift: i64, proposals: &mut Proposals) {
        if !self.may_be_twins(new, old) {
            return;
        }
        let (likeness, shift) =
            if new.is_cell() { (100, 0) } else { (self.likeness(new, old), self.drift(new, old) - holder_drift) };
        if likeness == 100 && shift == 0 {
            proposals.certain.push_back((new, old));
        } else {
            proposals.doubtful.push((likeness, -shift.abs(), new, old));
        }
    }

    /// Proposes what the slot held at this point, or else in the end, or else before an edit removed it.
    fn propose_at(&self, slot: Slot, new: Val, holder_drift: i64, proposals: &mut Proposals) {
        let state = &self.replay.old.state;
        let in_history = [self.moment.now, self.moment.unit_end, END]
            .into_iter()
            .filter_map(|until| state.value(slot, until))
            .map(|found| found.1);
        if let Some(old) = in_history.chain(self.attic.loaded(slot)).find(|&old| self.may_be_twins(new, old)) {
            self.propose(new, old, holder_drift, proposals);
        }
    }

    fn propose_writes(&self, writes: &[(Slot, Val)], proposals: &mut Proposals) {
        let Some(holder) = writes.first().map(|write| write.0.object).filter(|&holder| !self.replay.is_newborn(holder))
        else {
            return;
        };
        let holder = self.replay.twins.older(holder);
        let (mut rows, mut keyed) = (Vec::new(), Vec::new());
        for &(Slot { key, .. }, value) in writes {
            let is_unmoved = || {
                self.replay
                    .old
                    .state
                    .value(Slot::new(holder, key), self.moment.now)
                    .is_some_and(|old| self.looks_the_same(value, old.1))
            };
            if key.is_object() {
                keyed.push((key, value));
            } else if !self.replay.is_newborn(value) {
            } else if key.as_index().is_some()
                && !self.replay.is_made_for(Slot::new(holder, key), value)
                && !is_unmoved()
            {
                rows.push((key, value));
            } else {
                self.propose_at(Slot::new(holder, key), value, 0, proposals);
            }
        }
        if !rows.is_empty() {
            self.propose_rows(&rows, holder, proposals);
        }
        self.propose_keyed(&keyed, holder, proposals);
    }

    fn expand(&self, new: Val, old: Val, proposals: &mut Proposals) {
        if new.proto().is_some() {
            for (name, cell) in new.named_cells() {
                if let Some((_, old_cell)) = old.named_cells().find(|(old_name, _)| *old_name == name) {
                    self.propose(cell, old_cell, 0, proposals);
                }
            }
            self.propose(new.environment(), old.environment(), 0, proposals);
        }
        if !new.is_container() {
            return;
        }
        let contents = self.contents(Side::New, new);
        if contents.iter().all(|(key, value)| !key.is_object() && !value.is_object()) {
            return;
        }
        let drift = if new.is_table() { self.drift(new, old) } else { 0 };
        let is_list = contents.first().is_some_and(|first| first.0 == Val::index(1));
        let (mut rows, mut is_keyed) = (Vec::new(), false);
        for &(key, value) in contents.iter() {
            if key.is_object() {
                is_keyed = true;
            } else if !self.replay.is_newborn(value) {
            } else if is_list
                && key.as_index().is_some_and(|index| index <= contents.len())
                && !self.replay.is_made_for(Slot::new(old, key), value)
            {
                rows.push((key, value));
            } else {
                self.propose_at(Slot::new(old, key), value, drift, proposals);
            }
        }
        if !rows.is_empty() {
            self.propose_rows(&rows, old, proposals);
        }
        proposals.keyed.extend(is_keyed.then_some((new, old)));
    }

    fn looks_the_same(&self, new: Val, old: Val) -> bool {
        self.may_be_twins(new, old)
            && self.signature(Side::New, new, ROW_DEPTH) == self.signature(Side::Old, old, ROW_DEPTH)
    }

    /// Pairs the first rows for as long as they hold just the same, as nearly all of a long list do. Gives how many.
    fn propose_unedited(&self, new: &Pairs, holder: Val, proposals: &mut Proposals) -> usize {
        let (old, start) = (self.contents(Side::Old, holder), proposals.unedited_rows.len());
        let is_same = |&(new, old): &(Val, Val)| {
            new.is_table() && old.is_table() && self.is_candidate(old) && {
                let (new, old) = (self.contents(Side::New, new), self.contents(Side::Old, old));
                let older = |&(key, value): &(Val, Val)| (key, self.replay.twins.older(value));
                new.iter().map(older).eq(old.iter().copied())
            }
        };
        let in_place = new.iter().zip(old.iter()).take_while(|(new, old)| new.0 == old.0);
        proposals.unedited_rows.extend(in_place.map(|(new, old)| (new.1, old.1)).take_while(is_same));
        proposals.unedited_rows.len() - start
    }

    /// Looks among the rows that the list had at this moment, then those that it got later, then those that edits removed.
    fn propose_rows(&self, new: &Pairs, holder: Val, proposals: &mut Proposals) {
        let unedited = self.propose_unedited(new, holder, proposals);
        let new = &new[unedited..];
        if new.is_empty() {
            return;
        }
        let rows_until = |until: usize| -> Vec<Val> {
            let old = self.old_contents(holder, until);
            old.get(unedited..)
                .unwrap_or_default()
                .iter()
                .filter(|pair| pair.0.as_index().is_some() && self.is_candidate(pair.1))
                .map(|pair| pair.1)
                .collect()
        };
        let (new, old): (Vec<Val>, _) = (new.iter().map(|pair| pair.1).collect(), rows_until(self.moment.now));
        let mut unpaired = self.propose_aligned(&new, &old, proposals);
        if unpaired.is_empty() {
            return;
        }
        let earlier: FxHashSet<Val> = old.into_iter().collect();
        let later: Vec<Val> =
            rows_until(self.moment.unit_end).into_iter().filter(|row| !earlier.contains(row)).collect();
        if !later.is_empty() {
            unpaired = self.propose_aligned(&unpaired, &later, proposals);
        }
        let removed: Vec<Val> = self.attic.rows_of(holder).filter(|&row| self.is_candidate(row)).collect();
        for new in unpaired {
            proposals
                .equal_rows
                .extend(removed.iter().find(|&&old| self.looks_the_same(new, old)).map(|&old| (new, old)));
        }
    }

    /// Gives the new values that are left over.
    fn propose_aligned(&self, new: &[Val], old: &[Val], proposals: &mut Proposals) -> Vec<Val> {
        let rows = |side, values: &[Val]| {
            values.iter().map(|&value| self.signature(side, value, ROW_DEPTH)).collect::<Vec<_>>()
        };
        let (new_rows, old_rows) = (rows(Side::New, new), rows(Side::Old, old));
        let same_label = |old_index: usize, new_index: usize| {
            self.label(Side::Old, old[old_index]) == self.label(Side::New, new[new_index])
        };
        let mut is_paired = vec![false; new.len()];
        for (old_index, new_index) in rows::align(&old_rows, &new_rows, same_label, |old_index, new_index| {
            self.likeness(new[new_index], old[old_index])
        }) {
            let (new, old) = (new[new_index], old[old_index]);
            is_paired[new_index] = self.may_be_twins(new, old);
            if is_paired[new_index] && new_rows[new_index] == old_rows[old_index] {
                proposals.equal_rows.push((new, old));
            } else if is_paired[new_index] {
                proposals.doubtful.push((self.likeness(new, old), 0, new, old));
            }
        }
        new.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired).map(|(&new, _)| new).collect()
    }

    /// Keys that have no twin yet are aligned as rows, in the order of their making. Then the values follow their keys.
    fn propose_keyed(&self, new: &Pairs, holder: Val, proposals: &mut Proposals) {
        // What was made on demand is known only by the slot that it was made for.
        let is_free = |&key: &Val| self.replay.is_newborn(key) && self.replay.new.demanded_at(key).is_none();
        let mut new_keys: Vec<Val> = new.iter().map(|pair| pair.0).filter(is_free).collect();
        for &(key, value) in new.iter().filter(|(key, _)| key.is_object() && !self.replay.is_newborn(*key)) {
            self.propose_at(Slot::new(holder, self.replay.twins.older(key)), value, 0, proposals);
        }
        if new_keys.is_empty() {
            return;
        }
        let old = self.old_contents(holder, self.moment.unit_end);
        let mut old_keys: Vec<Val> = old.iter().map(|pair| pair.0).filter(|&key| self.is_candidate(key)).collect();
        let moment = |birth: Option<Birth<'_>>| birth.map(|birth| (birth.position, birth.order));
        new_keys.sort_by_key(|&key| moment(self.replay.new.birth(key)));
        old_keys.sort_by_key(|&key| moment(self.replay.old.state.birth(key)));
        let mut keys = Proposals::default();
        self.propose_aligned(&new_keys, &old_keys, &mut keys);
        let by_key: FxHashMap<Val, Val> = new.iter().copied().collect();
        for (new_key, old_key) in
            keys.equal_rows.into_iter().chain(keys.doubtful.into_iter().map(|(_, _, new, old)| (new, old)))
        {
            self.propose(new_key, old_key, 0, proposals);
            self.propose(by_key[&new_key], lookup(&old, old_key), 0, proposals);
        }
    }
}
