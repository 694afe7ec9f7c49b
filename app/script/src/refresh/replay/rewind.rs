//! Gives a slot the value that it had at this point of loading, and afterwards its live value again.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::{Effects, Pairs, lookup};
use crate::luajit::{Slot, Val};
use crate::refresh::{END, Replay, Timeline};
use crate::vm::Vm;

/// The outermost running unit. Play, or the console, may have changed things before it first ran.
#[derive(Default)]
pub struct Root {
    pub in_play: bool,
    new_start: usize,
    old_events: Range<usize>,
    /// What it found in each slot the first time, and in each table that it scanned.
    found: FxHashMap<Slot, Val>,
    scanned: FxHashMap<Val, (Rc<Effects>, Range<u32>)>,
    /// The objects of both.
    touched: FxHashSet<Val>,
}

impl Root {
    pub fn new(old: &Timeline, number: Option<usize>, new_start: usize) -> Self {
        let Some(unit) = number.map(|number| &old.units[number]) else { return Self { new_start, ..Self::default() } };
        let mut root =
            Self { in_play: unit.facts.in_play, new_start, old_events: unit.events.clone(), ..Self::default() };
        for (_, effects) in old.segments(unit.events.clone()) {
            let touched =
                effects.reads.iter().copied().chain(effects.writes.iter().map(|write| (write.slot, write.before)));
            for (slot, value) in touched {
                if !slot.object.is_string()
                    && !root.has_made(old, slot.object)
                    && !root.scanned.contains_key(&slot.object)
                {
                    root.found.entry(slot).or_insert(value);
                }
            }
            for (object, range) in &effects.scans {
                root.scanned.entry(*object).or_insert_with(|| (effects.clone(), range.clone()));
            }
        }
        root.touched = root.found.keys().map(|slot| slot.object).chain(root.scanned.keys().copied()).collect();
        root
    }

    fn has_made(&self, old: &Timeline, object: Val) -> bool {
        old.state.birth(object).is_some_and(|birth| self.old_events.contains(&birth.position))
    }

    fn scan_of(&self, object: Val) -> Option<&Pairs> {
        self.scanned.get(&object).map(|(effects, range)| effects.slots(range))
    }

    fn found(&self, slot: Slot) -> Option<Val> {
        self.found.get(&slot).copied().or_else(|| self.scan_of(slot.object).map(|pairs| lookup(pairs, slot.key)))
    }
}

impl Replay {
    pub fn stand_in_or_self(&self, object: Val) -> Val {
        self.twins.newer(object)
    }

    /// What stands for a value now: its stand-in, or for a function of a saved file, one with the new code.
    pub fn current(&mut self, vm: &Vm, value: Val) -> Val {
        match self.twins.newer(value) {
            same if same == value && value.is_function() => self.upgraded(vm, value).unwrap_or(value),
            stand_in => stand_in,
        }
    }

    /// The last value that the new history has given a slot, and when. A kept birth counts as the earliest.
    pub fn new_value(&self, slot: Slot) -> Option<(usize, Val)> {
        let (object, old_key) = (self.twins.newer(slot.object), self.twins.older(slot.key));
        let at = |key| self.new.value(Slot::new(object, key), END);
        let new_key = self.twins.newer(slot.key);
        let found = if new_key == old_key {
            at(new_key)
        } else {
            [at(new_key), at(old_key)].into_iter().flatten().max_by_key(|found| (found.0, !found.1.is_nil()))
        };
        found.or_else(|| self.old.state.birth(object).map(|birth| (0, lookup(birth.slots, old_key))))
    }

    pub fn new_contents(&self, object: Val) -> Cow<'_, Pairs> {
        let object = self.twins.newer(object);
        let birth = self.new.birth(object).or_else(|| self.old.state.birth(object));
        self.new.overlay(object, birth.map_or(&[], |birth| birth.slots), END)
    }

    /// What a load is to find in a slot: what it found the first time, unless an edit has changed that.
    fn value_for_load(&self, vm: &Vm, slot: Slot) -> Val {
        let old_slot = Slot::new(self.twins.older(slot.object), self.twins.older(slot.key));
        let now = self.new_value(slot);
        if let Some((_, value)) = now
            .filter(|&(position, _)| position >= self.root.new_start || self.root.has_made(&self.old, old_slot.object))
        {
            return value;
        }
        let (now, then) =
            (now.map(|now| now.1), self.old.state.value(old_slot, self.root.old_events.start).map(|then| then.1));
        let base = self.old.state.writes(old_slot).map(|writes| writes.base);
        if now.map(|now| self.twins.older(now)) != then {
            return now.or(base).unwrap_or(Val::NIL);
        }
        let loaded = now.or(base).filter(|_| !self.root.in_play);
        self.root
            .found(old_slot)
            .or(loaded)
            .unwrap_or_else(|| self.live.get(&old_slot).copied().unwrap_or_else(|| vm.heap.get(old_slot)))
    }

    pub fn rewind(&mut self, vm: &Vm, slot: Slot) {
        // A key that has a stand-in is found under that.
        let value = if self.twins.newer(slot.key) == slot.key { self.value_for_load(vm, slot) } else { Val::NIL };
        let (value, live) = (self.current(vm, value), vm.heap.get(slot));
        if value != live {
            self.note_written(vm, slot, live);
            vm.heap.set(slot, value);
        }
    }

    /// The keys at which a load may have to find something else in an object than it has now.
    pub fn keys_to_rewind(&self, object: Val) -> Vec<Val> {
        if self.old.state.knows(object) || self.new.knows(object) || self.root.touched.contains(&object) {
            return self.keys_of(object);
        }
        // What play made stays as it is, but for what it refers to.
        let (mut keys, is_replaced) =
            (Vec::new(), |value: Val| value.is_function() || self.twins.newer(value) != value);
        object.each_slot(|key, value| {
            if is_replaced(key) || is_replaced(value) {
                keys.extend([key, self.twins.newer(key)]);
            }
        });
        keys.dedup();
        keys
    }

    /// Every key at which an object has, or for a load is to have, a value.
    fn keys_of(&self, object: Val) -> Vec<Val> {
        let old_object = self.twins.older(object);
        let mut keys = Vec::new();
        object.each_slot(|key, _| keys.push(key));
        if self.root.in_play && old_object != object {
            old_object.each_slot(|key, _| keys.push(key));
        }
        keys.extend(
            self.new_contents(object)
                .iter()
                .chain(self.root.scan_of(old_object).unwrap_or_default())
                .map(|pair| pair.0),
        );
        keys.extend(self.old.state.written_keys(old_object));
        let stand_ins: Vec<Val> = keys.iter().map(|&key| self.twins.newer(key)).collect();
        keys.extend(stand_ins);
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Remembers a slot's live value, the first time that it is changed.
    pub fn note_written(&mut self, vm: &Vm, slot: Slot, before: Val) {
        if !self.new.is_born(slot.object) && !self.live.contains_key(&slot) {
            [slot.object, slot.key, before].into_iter().for_each(|value| self.anchor.keep(&vm.heap, value));
            self.live.insert(slot, before);
        }
    }

    /// Call it before a table's keys are put in another order, so that play finds them in its own again.
    pub fn note_key_order(&mut self, vm: &Vm, table: Val) {
        if !table.is_marked() && !self.new.is_born(table) {
            self.anchor.keep(&vm.heap, table);
            self.key_orders.entry(table).or_insert_with(|| table.nodes().map(|(key, _)| key).zip(0..).collect());
        }
    }

    pub fn restore_live_values(&mut self, vm: &Vm) {
        let mut live: Vec<(Slot, Val)> = self.live.drain().collect();
        // In order, so that a list is filled from its front.
        live.sort_unstable();
        live.into_iter().for_each(|(slot, value)| vm.heap.set(slot, value));
        for (table, order) in self.key_orders.drain() {
            let mut slots: Vec<(Val, Val)> = table.hashed_slots().collect();
            slots.sort_by_key(|(key, _)| order.get(key).copied().unwrap_or(usize::MAX));
            if slots.len() > 1 {
                vm.heap.arrange(table, &slots);
            }
        }
        vm.heap.flush_compiled_code();
    }
}
