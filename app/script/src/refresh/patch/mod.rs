//! Writes the slots on which the old and the new history end differently, and leaves the others as play made them.

pub mod attic;
pub mod closures;
mod counters;
mod differences;
mod ids;
mod lists;
mod on_demand;
mod relocations;

use rustc_hash::{FxHashMap, FxHashSet};

use self::attic::Attic;
use self::differences::Change;
pub use self::differences::Differences;
use self::lists::Step;
use super::matching::renames::Move;
use super::{END, Replay};
use crate::Unapplied;
use crate::load::{Pairs, lookup};
use crate::luajit::{Heap, Slot, Val};
use crate::vm::Vm;

/// A slot that the new text defines differently. Objects go by their old selves.
pub struct Edit {
    pub slot: Slot,
    pub old: Val,
    pub new: Val,
    pub overwrote: Option<Val>,
}

#[derive(Default)]
pub struct Patched {
    pub edits: Vec<Edit>,
    /// How many values play had changed and still has.
    pub kept: usize,
    /// Memory from the FFI that the new text fills differently. Play may hold addresses in it, so it stays.
    pub unpatched: Vec<Val>,
    pub unapplied: Vec<Unapplied>,
}

pub struct Patcher<'a> {
    heap: &'a Heap,
    vm: &'a Vm,
    replay: &'a Replay,
    attic: &'a mut Attic,
    patched: Patched,
}

impl Replay {
    /// What the edit changes, once the twins that only a view of the whole can find have been added.
    pub fn reconcile(&mut self, vm: &Vm) -> Differences {
        let (mut differences, twin_count) = (self.differences(vm), self.twins.len());
        self.follow_relocations(vm, &differences.changes);
        self.follow_renamed_tables(vm, &differences.changes);
        self.adopt_play_tables(&vm.heap, &differences.changes);
        self.pair_sentinels(&differences.changes);
        if self.twins.len() > twin_count {
            differences = self.differences(vm);
        }
        leave_played_aliases(&vm.heap, &mut differences.changes);
        differences.shared = self.leave_shared_tables(&vm.heap, &mut differences.changes);
        differences
    }

    /// A bare `newproxy()` is nothing but its identity, which it keeps unless the edit points a slot at another.
    fn pair_sentinels(&mut self, changes: &[Change]) {
        let is_bare = |value: Val| value.is_userdata() && value.metatable().is_nil();
        let bare = || changes.iter().filter(|change| is_bare(change.old) && is_bare(change.new));
        for change in bare().filter(|one| bare().all(|other| (one.old == other.old) == (one.new == other.new))) {
            self.twins.insert(change.new, change.old);
        }
    }
}

/// When a constructor is edited, every slot that named its object changes. One that play has pointed elsewhere, as in
/// `sprite = sprites.idle`, is still defined as it was.
fn leave_played_aliases(heap: &Heap, changes: &mut Vec<Change>) {
    let is_replaced = |change: &Change| change.old.is_userdata() && change.new.is_userdata();
    let unplayed = changes.iter().filter(|change| is_replaced(change) && change.live(heap) == change.old);
    let successors: FxHashMap<Val, Val> = unplayed.map(|change| (change.old, change.new)).collect();
    if !successors.is_empty() {
        changes.retain(|change| successors.get(&change.old) != Some(&change.new) || change.live(heap) == change.old);
    }
}

impl<'a> Patcher<'a> {
    pub fn new(vm: &'a Vm, replay: &'a Replay, attic: &'a mut Attic) -> Self {
        Self { heap: &vm.heap, vm, replay, attic, patched: Patched::default() }
    }

    pub fn patch(mut self, Differences { mut changes, reset, kept, shared }: Differences) -> Patched {
        let replay = self.replay;
        self.patched.kept = kept;
        let moves = replay.moves.iter().filter(|&&step| replay.reset_segments.is_empty() && replay.is_move_due(step));
        let moves: Vec<(Move, Val)> = moves.map(|&step| (step, self.heap.get(step.from))).collect();
        for (object, stand_in) in replay.twins.pairs() {
            if object.is_cell() && stand_in.is_assignable() {
                object.make_assignable();
            } else if object.cdata_type().is_some() && replay.as_loaded(self.attic, object) != replay.as_edited(object)
            {
                self.patched.unpatched.push(object);
            }
        }
        self.share_with_play(&shared, &changes);
        self.renumber(&mut changes);
        let tallies = self.take_tallies(&mut changes);
        changes.chunk_by(|a, b| a.slot.object == b.slot.object).for_each(|changes| self.apply(changes));
        self.recount(tallies);
        self.reset(&reset);
        moves.into_iter().for_each(|(step, played)| self.carry_over(step, played));
        self.patched
    }

    fn carry_over(&mut self, Move { from, to }: Move, played: Val) {
        let to = Slot::new(self.replay.twins.older(to.object), to.key);
        self.patched.edits.retain(|edit| edit.slot != from && edit.slot != to);
        // That the value has moved is a guess, so the log shows it.
        if self.heap.get(to) != played {
            self.patched.kept += 1;
            self.patched.edits.push(Edit { slot: to, old: Val::NIL, new: played, overwrote: None });
            self.heap.set(to, played);
        }
    }

    /// Takes all the changes of one object.
    fn apply(&mut self, changes: &[Change]) {
        let is_row = |change: &&Change| change.slot.key.as_index().is_some();
        let is_list = changes.iter().any(|change| is_row(&change))
            && !changes.iter().filter(is_row).any(|change| self.replay.is_on_demand(change))
            && self.apply_as_list(changes[0].slot.object);
        changes.iter().filter(|change| !(is_list && is_row(change))).for_each(|change| self.apply_by_key(change));
    }

    fn apply_by_key(&mut self, change: &Change) {
        let (Change { slot, old, new }, live) = (*change, change.live(self.heap));
        let returning = self.attic.get(slot).filter(|removed| removed.loaded == new && !new.is_nil() && old.is_nil());
        if new.is_nil() || self.replay.is_gone(old) {
            self.attic.put(slot, old, live);
        } else {
            self.attic.take(slot);
        }
        if slot.object.is_container() {
            self.heap.set(slot, returning.map_or(new, |removed| removed.played));
            let overwrote = Some(live).filter(|&live| live != old && live != new);
            self.patched.edits.push(Edit { slot, old, new, overwrote });
        }
    }

    /// Whether a load in play has gone through a table, so that its few rows lie among play's.
    fn is_among_plays(&self, list: Val) -> bool {
        let old = &self.replay.old;
        let in_play = old.units.iter().filter(|unit| unit.facts.in_play);
        let mut segments = in_play.flat_map(|unit| old.segments(unit.events.clone()));
        segments.any(|(_, effects)| effects.scans.iter().any(|scan| scan.0 == list))
    }

    /// Returns false if the table is no list, and so is to be patched key by key.
    fn apply_as_list(&mut self, list: Val) -> bool {
        let rows = |pairs: &Pairs, is_loaded: bool| -> Option<Vec<Val>> {
            let rows: Vec<_> = pairs.iter().filter_map(|&(key, value)| Some((key.as_index()?, value))).collect();
            let has_gaps = rows.last().is_some_and(|last| last.0 != rows.len());
            (!has_gaps || is_loaded && self.is_among_plays(list)).then(|| rows.iter().map(|row| row.1).collect())
        };
        let (Some(old), Some(new), Some(live)) = (
            rows(&self.replay.as_loaded(self.attic, list), true),
            rows(&self.replay.as_edited(list), true),
            rows(&list.slots(), false),
        ) else {
            return false;
        };
        let (steps, places) = (lists::steps(&old, &new), lists::locate(&old, &live));
        // A new row is named by its place in the new text.
        let mut shift = 0_isize;
        for &step in &steps {
            let (index, old_row, new_row) = match step {
                Step::Replace(index, row) => (index, old[index], row),
                Step::Remove(index) => (index, old[index], Val::NIL),
                Step::Insert(index, row) => (index, Val::NIL, row),
            };
            if old_row.is_object() && self.replay.is_dropped(old_row) {
                self.attic.put(Slot::new(list, old_row), old_row, old_row);
            }
            let played = places.get(index).copied().flatten().map(|place| live[place]);
            let overwrote = played.filter(|&row| !old_row.is_nil() && row != old_row);
            let key = Val::index(1 + if new_row.is_nil() { index } else { index.saturating_add_signed(shift) });
            self.patched.edits.push(Edit { slot: Slot::new(list, key), old: old_row, new: new_row, overwrote });
            shift += isize::from(old_row.is_nil()) - isize::from(new_row.is_nil());
        }
        let merged = if live == old { new } else { lists::merge(&old, &steps, &live, &places) };
        self.heap.set_items(list, &merged);
        true
    }

    /// Gives these objects, and the slots that their files wrote elsewhere, just what the new text leaves in them.
    fn reset(&mut self, objects: &[Val]) {
        let (replay, twins) = (self.replay, &self.replay.twins);
        for &object in objects {
            let new = replay.as_edited(object);
            let keys: FxHashSet<Val> = new.iter().chain(&object.slots()).map(|pair| pair.0).collect();
            keys.into_iter().for_each(|key| self.reset_slot(Slot::new(object, key), lookup(&new, key)));
        }
        let writes = replay.reset_segments.iter().flat_map(|effects| &effects.writes);
        for write in writes.filter(|write| write.slot.key.as_index().is_none()) {
            let slot = Slot::new(twins.older(write.slot.object), twins.older(write.slot.key));
            if let Some((_, value)) = replay.new_value(slot).filter(|_| slot.object.is_container()) {
                self.reset_slot(slot, twins.older(value));
            }
        }
    }

    fn reset_slot(&mut self, slot: Slot, new: Val) {
        let live = self.heap.get(slot);
        if live != new {
            self.heap.set(slot, new);
            let old = self.replay.old.state.value(slot, END).map_or(Val::NIL, |old| old.1);
            self.patched.edits.push(Edit { slot, old, new, overwrote: Some(live).filter(|&live| live != old) });
        }
    }
}
