//! Gives `pairs` and `next` a fixed order while loading, so that the same text always does the same.
//!
//! LuaJIT's own order follows addresses and chance. A list or numbering made from it would come out differently when
//! loading runs again, and look like an edit.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::journal::is_fresh;
use super::{Event, Loads};
use crate::luajit::{Anchor, Heap, ObjectMap, Thread, Val, Values};
use crate::vm::{Vm, argument};

/// Keys that a segment may have looked at. A search that goes through its open set at each step is then left alone.
pub const KEY_BUDGET: usize = 10_000_000;
/// Sorting a key costs about as much as looking at this many.
const SORTING_COST: usize = 16;

/// When objects were made, found out only if one is a key. It lasts until the outermost unit ends.
#[derive(Default)]
pub struct Ages {
    /// For those that the history has, and how many of its events that covers.
    born: ObjectMap<usize>,
    events_seen: usize,
    /// For those that only running units know, up to a moment in the heap's list.
    fresh: ObjectMap<usize>,
    fresh_count: usize,
    seen_until: Option<Anchor>,
}

impl Ages {
    fn catch_up(&mut self, heap: &Heap, history: &[Event], root_moment: Val) {
        for event in &history[self.events_seen..] {
            if let Event::Segment(effects) = event {
                let count = self.born.entries().len();
                self.born.extend(effects.born.iter().map(|born| born.object).zip(count..));
            }
        }
        self.events_seen = history.len();
        let newer: Vec<Val> = heap.objects_since(self.seen_until.as_ref().map_or(root_moment, Anchor::table)).collect();
        self.fresh.extend(newer.iter().rev().copied().zip(self.fresh_count..));
        self.fresh_count += newer.len();
        self.seen_until = Some(heap.anchor());
    }

    /// Engine objects, and what play made, are the same each time, so their addresses will do.
    fn rank(&self, object: Val) -> (u8, usize) {
        match (self.born.get(object), self.fresh.get(object).filter(|_| object.is_marked())) {
            (Some(&age), _) => (1, age),
            (None, Some(&age)) => (2, age),
            (None, None) => (0, object.bits() as usize),
        }
    }

    fn compare(&self, a: &(Val, Val), b: &(Val, Val)) -> Ordering {
        a.0.compare_as_key(b.0, |key| self.rank(key))
    }
}

/// `(table)`, which a load is about to go through.
pub(super) fn order_keys(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let table = argument(arguments, 0);
    if table.is_table() {
        vm.announce_scan(table);
        vm.loads.borrow_mut().order_keys(vm, table);
    }
    Ok(Values::new())
}

impl Loads {
    fn order_keys(&mut self, vm: &Vm, table: Val) {
        let (Some(journal), Some(root)) = (&mut self.journal, self.open.first()) else { return };
        if journal.keys_left == 0 {
            return;
        }
        let mut slots: SmallVec<[(Val, Val); 32]> = table.hashed_slots().collect();
        journal.keys_left = journal.keys_left.saturating_sub(slots.len());
        if slots.len() < 2 {
            return;
        }
        // Numbers in a new table come as they do in LÖVE each time. Play may be halfway through an older table.
        let is_left_alone = match is_fresh(vm, table) {
            true => slots.iter().all(|(key, _)| key.as_number().is_some()),
            false => root.facts.in_play,
        };
        if is_left_alone {
            return;
        }
        if slots.iter().any(|(key, _)| key.is_object()) {
            vm.heap.mark_new_objects();
            self.ages.catch_up(&vm.heap, &self.history, root.facts.anchor.table());
        }
        if slots.is_sorted_by(|a, b| self.ages.compare(a, b).is_le()) {
            return;
        }
        if let Some(replay) = &mut self.replay {
            replay.note_key_order(vm, table);
        }
        journal.keys_left = journal.keys_left.saturating_sub(slots.len() * SORTING_COST);
        slots.sort_unstable_by(|a, b| self.ages.compare(a, b));
        vm.heap.arrange(table, &slots);
    }
}
