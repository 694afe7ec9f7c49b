//! Finds the slots on which the old and the new history end differently. Objects go by their old selves.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::attic::Attic;
use crate::load::{Pairs, lookup, rename_pairs};
use crate::luajit::{Heap, Slot, Val};
use crate::refresh::replay::Fate;
use crate::refresh::{END, Replay};
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub struct Change {
    pub slot: Slot,
    pub old: Val,
    pub new: Val,
}

#[derive(Default)]
pub struct Differences {
    /// Those of one object lie together. An object may be a unit's scope, which is not in the heap.
    pub changes: Vec<Change>,
    /// Objects that a file which starts afresh has made again. They are not compared.
    pub reset: Vec<Val>,
    /// Tables that the text no longer makes, and that stay for the entries that play has put in them.
    pub shared: FxHashSet<Val>,
    /// How many values play had changed and the edit has not.
    pub kept: usize,
}

/// The keys at which two sets of slots differ, with both values.
fn compare<'a>(old: &'a Pairs, new: &'a Pairs) -> impl Iterator<Item = (Val, Val, Val)> + 'a {
    let added = new.iter().filter(|pair| lookup(old, pair.0).is_nil()).map(|&(key, new)| (key, Val::NIL, new));
    old.iter().map(|&(key, old)| (key, old, lookup(new, key))).filter(|(_, old, new)| old != new).chain(added)
}

impl Replay {
    /// Whether an old object's unit has run again, or gone, without making it again.
    pub fn is_dropped(&self, object: Val) -> bool {
        let fate = self.old.state.birth(object).map(|birth| self.fates[self.old.unit_at(birth.position)]);
        fate != Some(Fate::Kept) && self.twins.newer(object) == object
    }

    /// Whether the old text made an object, and the new does not.
    pub fn is_gone(&self, object: Val) -> bool {
        self.old.state.is_born(object) && self.is_dropped(object)
    }

    /// What the old text, or the one that last made the object, left in it.
    pub fn as_loaded<'a>(&'a self, attic: &'a Attic, object: Val) -> Cow<'a, Pairs> {
        attic.contents(object).map_or_else(|| self.old.state.contents(object, END), Cow::Borrowed)
    }

    /// What the new text leaves in it.
    pub fn as_edited(&self, object: Val) -> Cow<'_, Pairs> {
        let mut contents = self.new_contents(object);
        if contents.iter().any(|(key, value)| key.is_object() || value.is_object()) {
            rename_pairs(contents.to_mut(), |value| self.twins.older(value));
        }
        contents
    }

    pub fn differences(&self, vm: &Vm) -> Differences {
        let attic = &vm.carried.borrow().attic;
        let reset = self.reset_segments.iter().flat_map(|effects| &effects.born);
        let reset: FxHashSet<Val> = reset.map(|born| born.object).collect();
        let (mut found, mut live) = (Differences::default(), Vec::new());
        for (object, stand_in) in self.twins.pairs().filter(|pair| pair.0.is_container()) {
            if reset.contains(&stand_in) {
                found.reset.push(object);
                continue;
            }
            let (old, new) = (self.as_loaded(attic, object), self.as_edited(object));
            live.clear();
            object.read_slots(&mut live);
            if *live != *old {
                found.kept += compare(&old, &live).filter(|&(key, old, _)| lookup(&new, key) == old).count();
            }
            if old != new {
                let change = |(key, old, new)| Change { slot: Slot::new(object, key), old, new };
                found.changes.extend(compare(&old, &new).map(change));
            }
        }
        for &object in self.suspects.keys() {
            let has_twin = self.twins.newer(object) != object || self.twins.older(object) != object;
            if !(has_twin || self.is_gone(object) || self.new.is_born(object)) {
                self.compare_written(vm, object, &mut found);
            }
        }
        found
    }

    /// For an object that was not made again, such as the globals, or a unit's scope.
    fn compare_written(&self, vm: &Vm, object: Val, found: &mut Differences) {
        let mut keys = self.suspect_keys(object);
        keys.sort_unstable();
        keys.dedup();
        for slot in keys.into_iter().map(|key| Slot::new(object, key)) {
            let writes = self.old.state.writes(slot).or_else(|| self.new.writes(slot));
            let base = writes.map_or(Val::NIL, |writes| self.twins.older(writes.base));
            let old = self.old.state.value(slot, END).map_or(base, |old| old.1);
            let new = self.new_value(slot).map_or(base, |new| self.twins.older(new.1));
            if old != new {
                // Loading finds a global that it has never set as play has left it.
                let is_plays = object == vm.heap.globals()
                    && self.old.state.writes(slot).is_none()
                    && !vm.files.borrow().given_globals.contains(&*slot.key.text());
                found.changes.push(Change { slot, old: if is_plays && !new.is_nil() { Val::NIL } else { old }, new });
            } else if object.is_container() && vm.heap.get(slot) != old {
                found.kept += 1;
            }
        }
    }
}

impl Change {
    /// What the running game has in the slot.
    pub fn live(&self, heap: &Heap) -> Val {
        if self.slot.object.is_container() { heap.get(self.slot) } else { self.old }
    }
}
