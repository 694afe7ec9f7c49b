//! What edits have removed, kept for a while, so that its played value returns if a later edit brings it back.

use rustc_hash::FxHashMap;

use crate::load::{Pairs, lookup, rename_pairs};
use crate::luajit::{Anchor, Heap, Slot, Val};
use crate::refresh::{END, Timeline};

/// How many refreshes something is kept for.
const LIFETIME: u32 = 100;

#[derive(Clone, Copy)]
pub struct Removed {
    pub loaded: Val,
    pub played: Val,
    age: u32,
}

#[derive(Default)]
pub struct Attic {
    /// By object and key. A row of a list is its own key.
    slots: FxHashMap<Val, FxHashMap<Val, Removed>>,
    /// What loading had put in the objects that those lead to.
    contents: FxHashMap<Val, Vec<(Val, Val)>>,
    _anchor: Option<Anchor>,
}

impl Attic {
    pub fn get(&self, slot: Slot) -> Option<Removed> {
        self.slots.get(&slot.object)?.get(&slot.key).copied()
    }

    pub fn loaded(&self, slot: Slot) -> Option<Val> {
        let in_removed_object = || self.contents(slot.object).map(|pairs| lookup(pairs, slot.key));
        self.get(slot).map(|removed| removed.loaded).or_else(in_removed_object)
    }

    pub fn rows_of(&self, list: Val) -> impl Iterator<Item = Val> {
        self.slots
            .get(&list)
            .into_iter()
            .flatten()
            .filter(|(key, removed)| **key == removed.loaded || key.as_index().is_some())
            .map(|(_, removed)| removed.loaded)
    }

    pub fn contents(&self, object: Val) -> Option<&Pairs> {
        self.contents.get(&object).map(Vec::as_slice)
    }

    pub fn put(&mut self, slot: Slot, loaded: Val, played: Val) {
        self.slots.entry(slot.object).or_default().insert(slot.key, Removed { loaded, played, age: 0 });
    }

    pub fn take(&mut self, slot: Slot) {
        self.slots.get_mut(&slot.object).and_then(|keys| keys.remove(&slot.key));
    }

    /// Ends a refresh. `is_dropped` says whether an object is one that no history will have any more.
    pub fn renew(
        &mut self,
        heap: &Heap,
        old: &Timeline,
        is_dropped: impl Fn(Val) -> bool,
        rename: impl Fn(Val) -> Val,
    ) {
        let mut renewed = Self::default();
        let (mut waiting, mut anchor) = (Vec::new(), heap.anchor());
        for (object, keys) in self.slots.drain() {
            for (key, Removed { loaded, played, age }) in keys.into_iter().filter(|(_, removed)| removed.age < LIFETIME)
            {
                waiting.push(loaded);
                let [key, loaded, played] = [key, loaded, played].map(&rename);
                [object, key, loaded, played].into_iter().for_each(|value| anchor.keep(heap, value));
                renewed.slots.entry(object).or_default().insert(key, Removed { loaded, played, age: age + 1 });
            }
        }
        while let Some(object) = waiting.pop() {
            if !object.is_object() || renewed.contents.contains_key(&rename(object)) || !is_dropped(object) {
                continue;
            }
            let Some(mut pairs) = self
                .contents
                .remove(&object)
                .or_else(|| old.state.is_born(object).then(|| old.state.contents(object, END).into()))
            else {
                continue;
            };
            waiting.extend(pairs.iter().flat_map(|&(key, value)| [key, value]).chain(object.cells()));
            rename_pairs(&mut pairs, &rename);
            pairs
                .iter()
                .flat_map(|&(key, value)| [key, value])
                .chain([rename(object)])
                .for_each(|value| anchor.keep(heap, value));
            renewed.contents.insert(rename(object), pairs);
        }
        *self = Self { _anchor: Some(anchor), ..renewed };
    }
}
