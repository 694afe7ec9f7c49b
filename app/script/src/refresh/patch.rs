//! Writes the slots on which the old and the new history end differently, and leaves the others as play made them.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::attic::Attic;
use super::lists::{self, Step};
use super::renames::Move;
use super::replay::Fate;
use super::{END, Replay};
use crate::load::{Pairs, lookup, rename_pairs};
use crate::luajit::{Heap, Slot, Val};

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
}

pub struct Patcher<'a> {
    heap: &'a Heap,
    replay: &'a Replay,
    attic: &'a mut Attic,
    patched: Patched,
    /// Tables that a load in play has gone through, so that its few rows lie among play's.
    played_lists: FxHashSet<Val>,
    live: Vec<(Val, Val)>,
}

impl Replay {
    /// Whether an old object's unit has run again, or gone, without making it again.
    pub(super) fn is_dropped(&self, object: Val) -> bool {
        let is_kept = self
            .old
            .state
            .birth(object)
            .is_some_and(|birth| self.fates[self.old.unit_at(birth.position)] == Fate::Kept);
        !is_kept && self.twins.newer(object) == object
    }
}

impl<'a> Patcher<'a> {
    pub fn new(heap: &'a Heap, replay: &'a Replay, attic: &'a mut Attic) -> Self {
        let old = &replay.old;
        let in_play =
            old.units.iter().filter(|unit| unit.facts.in_play).flat_map(|unit| old.segments(unit.events.clone()));
        let played_lists = in_play.flat_map(|(_, effects)| &effects.scans).map(|scan| scan.0).collect();
        Self { heap, replay, attic, patched: Patched::default(), played_lists, live: Vec::new() }
    }

    pub fn patch(mut self) -> Patched {
        let Replay { twins, suspects, old, reset_segments, .. } = self.replay;
        let moves =
            self.replay.moves.iter().filter(|&&step| reset_segments.is_empty() && self.replay.is_move_due(step));
        let moves: Vec<(Move, Val)> = moves.map(|&step| (step, self.heap.get(step.from))).collect();
        let reset_objects: FxHashSet<Val> =
            reset_segments.iter().flat_map(|effects| &effects.born).map(|born| twins.older(born.object)).collect();
        for object in twins.old_objects().filter(|object| object.is_container()) {
            if object.is_cell() && twins.newer(object).is_assignable() {
                object.make_assignable();
            }
            self.patch_twin(object, reset_objects.contains(&object));
        }
        let is_edited = |&memory: &Val| old.state.contents(memory, END) != self.replay.new_contents(memory);
        self.patched.unpatched =
            twins.old_objects().filter(|object| object.cdata_type().is_some()).filter(is_edited).collect();
        for &object in suspects.keys() {
            let has_twin = twins.newer(object) != object || twins.older(object) != object;
            let is_gone = old.state.is_born(object) && self.replay.is_dropped(object);
            if !(has_twin || is_gone || self.replay.new.is_born(object)) {
                self.patch_written(object);
            }
        }
        for write in reset_segments
            .iter()
            .flat_map(|effects| &effects.writes)
            .filter(|write| write.slot.key.as_index().is_none())
        {
            let slot = Slot::new(twins.older(write.slot.object), twins.older(write.slot.key));
            if let Some((_, value)) = self.replay.new_value(slot).filter(|_| slot.object.is_container()) {
                self.reset_slot(slot, twins.older(value));
            }
        }
        moves.into_iter().for_each(|(step, played)| self.carry_over(step, played));
        self.patched
    }

    fn carry_over(&mut self, Move { from, to }: Move, played: Val) {
        let to = Slot::new(self.replay.twins.older(to.object), to.key);
        self.patched.kept += usize::from(self.heap.get(to) != played);
        self.heap.set(to, played);
        self.patched.edits.retain(|edit| edit.slot != from && edit.slot != to);
    }

    fn new_contents(&self, object: Val) -> Cow<'a, Pairs> {
        let (twins, mut contents) = (&self.replay.twins, self.replay.new_contents(object));
        if contents.iter().any(|(key, value)| key.is_object() || value.is_object()) {
            rename_pairs(contents.to_mut(), |value| twins.older(value));
        }
        contents
    }

    fn patch_twin(&mut self, object: Val, resets: bool) {
        let removed = self.attic.contents(object).map(|pairs| Cow::Owned(pairs.to_vec()));
        let (old, new) =
            (removed.unwrap_or_else(|| self.replay.old.state.contents(object, END)), self.new_contents(object));
        let mut live = std::mem::take(&mut self.live);
        live.clear();
        object.read_slots(&mut live);
        if resets {
            for &(key, _) in new.iter().chain(&live) {
                self.reset_slot(Slot::new(object, key), lookup(&new, key));
            }
        } else {
            if *live != *old {
                let unedited = |key: Val| lookup(&old, key) == lookup(&new, key);
                let emptied = old.iter().filter(|pair| lookup(&live, pair.0).is_nil());
                self.patched.kept += live
                    .iter()
                    .filter(|pair| lookup(&old, pair.0) != pair.1)
                    .chain(emptied)
                    .filter(|pair| unedited(pair.0))
                    .count();
            }
            if old != new {
                let added = new.iter().filter(|pair| lookup(&old, pair.0).is_nil());
                let changes = old.iter().chain(added).map(|&(key, _)| (key, lookup(&old, key), lookup(&new, key)));
                self.apply(object, changes.filter(|(_, old, new)| old != new).collect(), &old, &new);
            }
        }
        self.live = live;
    }

    /// An object that was not made again, such as the globals, or a unit's scope.
    fn patch_written(&mut self, object: Val) {
        let replay = self.replay;
        let mut keys = replay.suspect_keys(object);
        keys.sort_unstable();
        keys.dedup();
        let mut changes = Vec::new();
        for slot in keys.into_iter().map(|key| Slot::new(object, key)) {
            let base = replay
                .old
                .state
                .writes(slot)
                .or_else(|| replay.new.writes(slot))
                .map_or(Val::NIL, |writes| replay.twins.older(writes.base));
            let old = replay.old.state.value(slot, END).map_or(base, |old| old.1);
            let new = replay.new_value(slot).map_or(base, |new| replay.twins.older(new.1));
            if old != new {
                changes.push((slot.key, old, new));
            } else if object.is_container() && self.heap.get(slot) != old {
                self.patched.kept += 1;
            }
        }
        if changes.iter().any(|change| change.0.as_index().is_some()) {
            self.apply(object, changes, &replay.old.state.contents(object, END), &self.new_contents(object));
        } else {
            self.apply(object, changes, &[], &[]);
        }
    }

    fn apply(&mut self, object: Val, mut changes: Vec<(Val, Val, Val)>, old: &Pairs, new: &Pairs) {
        if changes.iter().any(|change| change.0.as_index().is_some()) && self.apply_as_list(object, old, new) {
            changes.retain(|change| change.0.as_index().is_none());
        }
        for (key, old, new) in changes {
            let slot = Slot::new(object, key);
            let live = if object.is_container() { self.heap.get(slot) } else { old };
            let returning =
                self.attic.get(slot).filter(|removed| removed.loaded == new && !new.is_nil() && old.is_nil());
            if new.is_nil() || old.is_object() && self.replay.is_dropped(old) && self.replay.old.state.is_born(old) {
                self.attic.put(slot, old, live);
            } else {
                self.attic.take(slot);
            }
            if object.is_container() {
                self.heap.set(slot, returning.map_or(new, |removed| removed.played));
                self.patched.edits.push(Edit {
                    slot,
                    old,
                    new,
                    overwrote: Some(live).filter(|&live| live != old && live != new),
                });
            }
        }
    }

    /// Returns false if the table is no list, and so is to be patched key by key.
    fn apply_as_list(&mut self, list: Val, old: &Pairs, new: &Pairs) -> bool {
        let rows = |pairs: &Pairs, may_have_gaps: bool| -> Option<Vec<Val>> {
            let rows = pairs.iter().filter_map(|&(key, value)| Some((key.as_index()?, value)));
            rows.zip(1..)
                .map(|((index, value), expected)| (may_have_gaps || index == expected).then_some(value))
                .collect()
        };
        let is_among_plays = self.played_lists.contains(&list);
        let (Some(old), Some(new), Some(live)) =
            (rows(old, is_among_plays), rows(new, is_among_plays), rows(&list.slots(), false))
        else {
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
            let played = places
                .get(index)
                .copied()
                .flatten()
                .map(|place| live[place])
                .filter(|&row| !old_row.is_nil() && row != old_row);
            self.patched.edits.push(Edit {
                slot: Slot::new(
                    list,
                    Val::index(1 + if new_row.is_nil() { index } else { index.saturating_add_signed(shift) }),
                ),
                old: old_row,
                new: new_row,
                overwrote: played,
            });
            shift += isize::from(old_row.is_nil()) - isize::from(new_row.is_nil());
        }
        let merged = if live == old { new } else { lists::merge(&old, &steps, &live, &places) };
        for index in 0..merged.len().max(live.len()) {
            self.heap.set(Slot::new(list, Val::index(index + 1)), merged.get(index).copied().unwrap_or(Val::NIL));
        }
        true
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
