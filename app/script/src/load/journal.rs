//! Notes the slots of older objects that the running segment touches, as they were at the first touch.
//!
//! In a refresh, that first touch is also when a slot is given the value that it had at this point of loading.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Write;
use super::{Effects, lookup};
use crate::luajit::{Anchor, Author, Proto, Slot, Val};
use crate::refresh::Replay;
use crate::vm::Vm;

/// Watching costs some tens of nanoseconds a step. Past this many, copying the game's state once is cheaper.
const WATCHED_STEPS: usize = 500_000;
const HEAP_BYTES_PER_STEP: usize = 16;

struct Touch {
    before: Val,
    read: bool,
    written: bool,
}

pub struct Journal {
    pub anchor: Anchor,
    touches: FxHashMap<Slot, Touch>,
    /// Objects that were copied whole, and whether that counts as reading them.
    copies: FxHashMap<Val, (Range<u32>, bool)>,
    pairs: Vec<(Val, Val)>,
    pub steps_left: usize,
    /// How many more keys it may have put in order.
    pub keys_left: usize,
    /// Once it runs compiled: what it could get at without naming it.
    pub in_hand: Option<Vec<Val>>,
    /// The function whose instruction was seen last, and its author.
    pub running: (Option<Proto>, Author),
    /// The code that has run, for the names in it.
    pub protos: FxHashSet<Proto>,
}

/// Whether an object was made by a running unit, and is not yet known to any other.
pub fn is_fresh(vm: &Vm, object: Val) -> bool {
    object.is_marked() || {
        vm.heap.mark_new_objects();
        object.is_marked()
    }
}

impl Journal {
    pub fn new(vm: &Vm) -> Self {
        let anchor = vm.heap.anchor();
        anchor.table().set_marked(true);
        Self {
            anchor,
            touches: FxHashMap::default(),
            copies: FxHashMap::default(),
            pairs: Vec::new(),
            steps_left: WATCHED_STEPS + vm.heap.lua_bytes() / HEAP_BYTES_PER_STEP,
            keys_left: super::order::KEY_BUDGET,
            in_hand: None,
            running: (None, Author::Framework),
            protos: FxHashSet::default(),
        }
    }

    /// Call it before a slot is read or written.
    pub fn touch(&mut self, vm: &Vm, replay: &mut Option<Replay>, slot: Slot, writes: bool) {
        if is_fresh(vm, slot.object) {
            return;
        }
        if let Some(touch) = self.touches.get_mut(&slot) {
            touch.written |= writes;
            return;
        }
        let before = match self.copies.get(&slot.object) {
            Some((_, true)) if !writes => return,
            Some((range, _)) => lookup(&self.pairs[range.start as usize..range.end as usize], slot.key),
            None => {
                if let Some(replay) = replay {
                    replay.rewind(vm, slot);
                }
                vm.heap.get(slot)
            }
        };
        for value in [slot.object, slot.key, before] {
            self.anchor.keep(&vm.heap, value);
        }
        self.touches.insert(slot, Touch { before, read: !writes, written: writes });
    }

    /// Call it before code that we cannot see into reads or writes any slot of an object.
    pub fn touch_whole(&mut self, vm: &Vm, replay: &mut Option<Replay>, object: Val, reads: bool) {
        if is_fresh(vm, object) {
            return;
        }
        if let Some((_, read)) = self.copies.get_mut(&object) {
            *read |= reads;
            return;
        }
        if let Some(replay) = replay {
            for slot in replay.keys_to_rewind(object).into_iter().map(|key| Slot::new(object, key)) {
                if !self.touches.contains_key(&slot) {
                    replay.rewind(vm, slot);
                }
            }
        }
        let start = self.pairs.len();
        object.each_slot(|key, value| match self.touches.get(&Slot::new(object, key)) {
            Some(touch) if touch.before.is_nil() => {}
            touch => self.pairs.push((key, touch.map_or(value, |touch| touch.before))),
        });
        self.pairs[start..].sort_unstable_by_key(|pair| pair.0);
        self.anchor.keep(&vm.heap, object);
        for &(key, value) in &self.pairs[start..] {
            self.anchor.keep(&vm.heap, key);
            self.anchor.keep(&vm.heap, value);
        }
        self.copies.insert(object, (start as u32..self.pairs.len() as u32, reads));
    }

    /// Sums the segment up, all but what it made. The anchor is older than all of that.
    pub fn close(mut self, vm: &Vm, replay: &mut Option<Replay>) -> (Effects, Anchor) {
        let actual =
            |replay: &Option<Replay>, object| replay.as_ref().map_or(object, |replay| replay.stand_in_or_self(object));
        let (mut scans, mut scanned, mut now) = (Vec::new(), Vec::new(), Vec::new());
        for (&object, (range, read)) in &self.copies {
            let then = &self.pairs[range.start as usize..range.end as usize];
            now.clear();
            object.read_slots(&mut now);
            if now != then {
                for &(key, _) in then.iter().chain(&now).filter(|(key, _)| lookup(then, *key) != lookup(&now, *key)) {
                    self.touches.entry(Slot::new(object, key)).or_insert(Touch {
                        before: lookup(then, key),
                        read: false,
                        written: true,
                    });
                }
            }
            if *read {
                scans.push((actual(replay, object), scanned.len() as u32..(scanned.len() + then.len()) as u32));
                scanned.extend_from_slice(then);
            }
        }
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (touched, Touch { before, read, written }) in self.touches {
            let (slot, after) = (Slot::new(actual(replay, touched.object), touched.key), vm.heap.get(touched));
            if read && !slot.key.is_marked() {
                reads.push((slot, before));
            }
            // Writing what is there already counts, since it masks an earlier unit's edit. `__newindex` writes nothing.
            if after != before
                || written && (!after.is_nil() || touched.object.metatable().is_nil() && !slot.key.is_marked())
            {
                self.anchor.keep(&vm.heap, slot.key);
                self.anchor.keep(&vm.heap, after);
                writes.push(Write { slot, before, after });
                if let Some(replay) = replay {
                    replay.note_written(vm, touched, before);
                }
            }
        }
        writes.sort_unstable_by_key(|write| write.slot);
        let (born, demanded) = (Vec::new(), Vec::new());
        (Effects { reads, scans, writes, born, demanded, pairs: scanned, unseen_reads: None }, self.anchor)
    }
}
