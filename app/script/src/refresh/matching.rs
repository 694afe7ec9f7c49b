//! Finds the old object for which each new one stands: locals by name, fields by key, functions by site, rows by content.
//!
//! An object may be reached in several ways that disagree, as when an alias is pointed elsewhere. So pairs that are
//! beyond doubt are taken first, and the rest in the order of their likeness.

use std::borrow::Cow;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::attic::Attic;
use super::replay::Fate;
use super::rows;
use super::{END, Replay};
use crate::code::Code;
use crate::load::{Pairs, lookup};
use crate::luajit::{Author, Slot, Thread, Val};
use crate::text::hash_of;
use crate::vm::Vm;

/// How far into nested tables rows are compared.
const ROW_DEPTH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
}

/// What is compared, and as of when.
struct Scene<'a> {
    replay: &'a Replay,
    attic: &'a Attic,
    code: &'a Code,
    until: usize,
}

/// Pairs of a new and an old object that may be twins, in three grades.
#[derive(Default)]
struct Proposals {
    certain: VecDeque<(Val, Val)>,
    equal_rows: Vec<(Val, Val)>,
    /// By likeness, and then by how well their places in the order of making agree.
    doubtful: BinaryHeap<(u32, i64, Val, Val)>,
    /// Twins with objects for keys, which are looked at last, when most of those have twins of their own.
    keyed: Vec<(Val, Val)>,
}

impl Replay {
    pub(super) fn is_newborn(&self, value: Val) -> bool {
        self.new.is_born(value) && self.twins.older(value) == value
    }

    /// Matches these pairs of a new and an old value, and all that they lead to.
    pub(super) fn settle(&mut self, vm: &Vm, pairs: Vec<(Val, Val)>, until: usize) {
        self.settle_writes(vm, &[], pairs, until);
    }

    /// The same, starting also from new objects that were written into slots of old ones.
    pub(super) fn settle_writes(&mut self, vm: &Vm, writes: &[(Slot, Val)], pairs: Vec<(Val, Val)>, until: usize) {
        let (code, carried) = (vm.code.borrow(), vm.carried.borrow());
        let mut proposals = Proposals::default();
        let scene = Scene { replay: self, attic: &carried.attic, code: &code, until };
        pairs.into_iter().for_each(|(new, old)| scene.propose(new, old, 0, &mut proposals));
        for writes in writes.chunk_by(|a, b| a.0.object == b.0.object) {
            scene.propose_writes(writes, &mut proposals);
        }
        loop {
            let next = proposals.certain.pop_front().or_else(|| proposals.equal_rows.pop());
            let scene = Scene { replay: self, attic: &carried.attic, code: &code, until };
            let Some((new, old)) = next.or_else(|| proposals.doubtful.pop().map(|(_, _, new, old)| (new, old))) else {
                let Some((new, old)) = proposals.keyed.pop() else { return };
                scene.propose_keyed(&scene.contents(Side::New, new), old, &mut proposals);
                continue;
            };
            if self.twins.older(new) == new && self.twins.newer(old) == old {
                self.twins.insert(new, old);
                Scene { replay: self, attic: &carried.attic, code: &code, until }.expand(new, old, &mut proposals);
            }
        }
    }
}

impl Scene<'_> {
    /// Whether an old object is free to be given a stand-in: its unit does not simply go on as it was.
    fn is_candidate(&self, old: Val) -> bool {
        let Replay { old: timeline, fates, twins, plan, .. } = self.replay;
        if !old.is_object() || twins.newer(old) != old {
            return false;
        }
        let Some(birth) = timeline.state.birth(old) else { return self.attic.contents(old).is_some() };
        let unit = timeline.unit_at(birth.position);
        let was_moved =
            || timeline.units[unit].facts.path.as_deref().is_some_and(|path| plan.gone.iter().any(|gone| gone == path));
        fates[unit] == Fate::Ran || fates[unit] == Fate::Dropped && was_moved()
    }

    fn is_unmatched(&self, side: Side, value: Val) -> bool {
        if side == Side::Old { self.is_candidate(value) } else { self.replay.is_newborn(value) }
    }

    fn contents(&self, side: Side, object: Val) -> Cow<'_, Pairs> {
        match side {
            Side::New => self.replay.new.contents(object, END),
            Side::Old => self
                .attic
                .contents(object)
                .map_or_else(|| self.replay.old.state.contents(object, self.until), Cow::Borrowed),
        }
    }

    /// How many more tables were made before the new object than before the old.
    fn drift(&self, new: Val, old: Val) -> i64 {
        let order = |birth: Option<super::timeline::Birth<'_>>| birth.map_or(0, |birth| i64::from(birth.order));
        order(self.replay.new.birth(new)) - order(self.replay.old.state.birth(old))
    }

    fn may_be_twins(&self, new: Val, old: Val) -> bool {
        new != old
            && new.same_type(old)
            && self.replay.is_newborn(new)
            && self.is_candidate(old)
            && new.cdata_type() == old.cdata_type()
            && match (new.coroutine(), old.coroutine()) {
                (Some(new), Some(old)) => Thread::of(new)
                    .body()
                    .zip(Thread::of(old).body())
                    .is_none_or(|(new, old)| self.is_same_site(new, old)),
                _ => !new.is_function() || self.is_same_site(new, old),
            }
    }

    /// A function whose site is gone counts as rewritten into the one that has taken its place.
    fn is_same_site(&self, new: Val, old: Val) -> bool {
        match (self.code.site_of(new), self.code.site_of(old)) {
            (Some((new_chunk, new_site)), Some((old_chunk, old_site))) => {
                let id = old_chunk.outline.sites[old_site].id;
                let site = &new_chunk.outline.sites[new_site];
                let is_gone =
                    || self.code.current.get(&old_chunk.path).is_none_or(|current| current.site_with(id).is_none());
                site.id == id || !self.code.is_current(old_chunk) && new_chunk.is_new_site(site.id) && is_gone()
            }
            (None, None) => match (new.proto(), old.proto()) {
                (Some(new), Some(old)) => new == old || [new, old].map(|proto| proto.author()) == [Author::User; 2],
                (new, old) => new == old,
            },
            _ => false,
        }
    }

    /// The same for values of the two sides that look alike down to `depth`.
    fn signature(&self, side: Side, value: Val, depth: usize) -> u64 {
        if !value.is_object() || !self.is_unmatched(side, value) {
            return self.replay.twins.older(value).bits();
        }
        let of = |value| self.signature(side, value, depth - 1);
        let own = self.code.id_of(value).map_or(u64::from(value.is_table()), |site| u64::from(site) << 1);
        match depth {
            0 => own,
            _ if value.is_container() => self
                .contents(side, value)
                .iter()
                .fold(own, |sum, &(key, value)| sum.wrapping_add(hash_of((of(key), of(value))))),
            _ => value
                .cells()
                .filter(|&cell| self.is_unmatched(side, cell))
                .fold(own, |sum, cell| sum.wrapping_add(of(cell))),
        }
    }

    fn label(&self, side: Side, value: Val) -> u64 {
        if value.is_table() {
            let named = |sum: u64, &(key, value): &(Val, Val)| {
                sum.wrapping_add(hash_of((key, Some(value).filter(|value| value.is_string()))))
            };
            self.contents(side, value).iter().filter(|pair| !pair.0.is_object()).fold(0, named)
        } else {
            self.signature(side, value, 0)
        }
    }

    /// A percentage. A shared key counts half, and a string that differs counts against it.
    fn likeness(&self, new: Val, old: Val) -> u32 {
        if !new.is_table() || !old.is_table() {
            return if self.signature(Side::New, new, ROW_DEPTH) == self.signature(Side::Old, old, ROW_DEPTH) {
                100
            } else {
                50
            };
        }
        let (new, old) = (self.contents(Side::New, new), self.contents(Side::Old, old));
        let points = |&(key, value): &(Val, Val)| match lookup(&old, self.replay.twins.older(key)) {
            other if other == value || self.signature(Side::New, value, 0) == self.signature(Side::Old, other, 0) => 2,
            other => usize::from(!other.is_nil() && !value.is_string()),
        };
        (100 * new.iter().map(points).sum::<usize>()).checked_div(2 * new.len().max(old.len())).unwrap_or(100) as u32
    }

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
        let in_history =
            [self.until, END].into_iter().filter_map(|until| state.value(slot, until)).map(|found| found.1);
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
                let old = self
                    .replay
                    .old
                    .state
                    .value(Slot::new(holder, key), self.until)
                    .filter(|old| self.may_be_twins(value, old.1));
                old.is_some_and(|old| {
                    self.signature(Side::New, value, ROW_DEPTH) == self.signature(Side::Old, old.1, ROW_DEPTH)
                })
            };
            if key.is_object() {
                keyed.push((key, value));
            } else if !self.replay.is_newborn(value) {
            } else if key.as_index().is_some() && !is_unmoved() {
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
            } else if is_list && key.as_index().is_some_and(|index| index <= contents.len()) {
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

    fn propose_rows(&self, new: &Pairs, holder: Val, proposals: &mut Proposals) {
        let old = self.contents(Side::Old, holder);
        let old: Vec<Val> = old
            .iter()
            .filter(|pair| pair.0.as_index().is_some() && self.is_candidate(pair.1))
            .map(|pair| pair.1)
            .collect();
        let new: Vec<Val> = new.iter().map(|pair| pair.1).collect();
        let unpaired = self.propose_aligned(&new, &old, proposals);
        let removed_before: Vec<Val> = self.attic.rows_of(holder).filter(|&row| self.is_candidate(row)).collect();
        for new in unpaired.into_iter().filter(|_| !removed_before.is_empty()) {
            let is_equal = |&&old: &&Val| {
                self.signature(Side::Old, old, ROW_DEPTH) == self.signature(Side::New, new, ROW_DEPTH)
                    && self.may_be_twins(new, old)
            };
            proposals.equal_rows.extend(removed_before.iter().find(is_equal).map(|&old| (new, old)));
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
        let mut new_keys: Vec<Val> = new.iter().map(|pair| pair.0).filter(|&key| self.replay.is_newborn(key)).collect();
        for &(key, value) in new.iter().filter(|(key, _)| key.is_object() && !self.replay.is_newborn(*key)) {
            self.propose_at(Slot::new(holder, self.replay.twins.older(key)), value, 0, proposals);
        }
        if new_keys.is_empty() {
            return;
        }
        let old = self.contents(Side::Old, holder);
        let mut old_keys: Vec<Val> = old.iter().map(|pair| pair.0).filter(|&key| self.is_candidate(key)).collect();
        let moment = |birth: Option<super::timeline::Birth<'_>>| birth.map(|birth| (birth.position, birth.order));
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
