//! A table that is made on demand belongs to loading and play alike, whichever needed it first: the listeners of an
//! event, say, or a cell of a grid. An edit adds and removes its own entries, and leaves play's.

use rustc_hash::FxHashSet;

use super::counters::{number, whole};
use super::{Change, Patcher};
use crate::load::{is_entry, lookup};
use crate::luajit::{Heap, Slot, Val};
use crate::refresh::{END, Replay};

/// How far into such a table the tables that it holds are shared too.
const SHARED_DEPTH: usize = 3;

impl Replay {
    /// Whether the new text makes a table because it finds none in this slot.
    pub fn is_made_for(&self, slot: Slot, table: Val) -> bool {
        let older = |at: Slot| Slot::new(self.twins.older(at.object), self.twins.older(at.key));
        self.new.demanded_at(self.twins.newer(table)).map(older) == Some(slot)
    }

    pub fn is_on_demand(&self, change: &Change) -> bool {
        self.is_made_for(change.slot, change.new) || self.old.state.demanded_at(change.old) == Some(change.slot)
    }

    /// Where the edit first makes a table that play has made already, it is play's. So is one that starts empty.
    pub fn adopt_play_tables(&mut self, heap: &Heap, changes: &[Change]) {
        for change in changes.iter().filter(|change| change.old.is_nil() && change.new.is_table()) {
            let is_empty = || change.slot.key.as_index().is_none() && self.new_contents(change.new).is_empty();
            if self.is_made_for(change.slot, change.new) || is_empty() {
                self.adopt(change.new, change.live(heap), SHARED_DEPTH);
            }
        }
    }

    fn adopt(&mut self, new: Val, live: Val, depth: usize) {
        let is_plays = live.is_table() && !self.old.state.is_born(live) && self.twins.newer(live) == live;
        if depth > 0 && is_plays && new.is_table() && self.is_newborn(new) && new != live {
            self.twins.insert(new, live);
            let played = live.slots();
            for (key, inner) in self.as_edited(live).into_owned().into_iter().filter(|pair| !is_entry(pair.0)) {
                self.adopt(inner, lookup(&played, key), depth - 1);
            }
        }
    }

    /// Drops the changes that would remove a table in which both loading and play have entries. Gives those tables.
    pub fn leave_shared_tables(&self, heap: &Heap, changes: &mut Vec<Change>) -> FxHashSet<Val> {
        let loaded = |table: Val| self.old.state.contents(table, END);
        let has_loaded_entries = |&table: &Val| loaded(table).iter().any(|pair| is_entry(pair.0));
        let has_played_entries = |&table: &Val| {
            let loaded = loaded(table);
            table.slots().into_iter().any(|(key, live)| is_entry(key) && lookup(&loaded, key) != live)
        };
        let mut shared = FxHashSet::default();
        changes.retain(|change| {
            let is_let_go = change.new.is_nil() && self.is_gone(change.old) && self.is_on_demand(change);
            if !is_let_go || change.slot.object == heap.globals() || change.live(heap) != change.old {
                return true;
            }
            let tables = self.with_inner_tables(change.old, SHARED_DEPTH);
            let stays = tables.iter().any(has_loaded_entries) && tables.iter().any(has_played_entries);
            shared.extend(tables.into_iter().filter(|_| stays));
            !stays
        });
        shared
    }

    fn with_inner_tables(&self, table: Val, depth: usize) -> Vec<Val> {
        let loaded = self.old.state.contents(table, END);
        let inner = loaded.iter().filter(|&&(key, inner)| key.is_string() && inner.is_table() && self.is_gone(inner));
        inner.filter(|_| depth > 1).flat_map(|pair| self.with_inner_tables(pair.1, depth - 1)).chain([table]).collect()
    }
}

impl Patcher<'_> {
    pub fn share_with_play(&self, shared: &FxHashSet<Val>, changes: &[Change]) {
        for &table in shared {
            self.remove_loaded_entries(table);
            self.discount_loaded_entries(table);
        }
        let added = changes.iter().filter(|change| change.old.is_nil() && is_entry(change.slot.key));
        added.for_each(|change| self.put_back(change.slot.object));
    }

    /// The rows of a list close up; other entries stay under their keys.
    fn remove_loaded_entries(&self, table: Val) {
        let loaded = self.replay.old.state.contents(table, END);
        let length = (1..).take_while(|&index| !lookup(&loaded, Val::index(index)).is_nil()).count();
        let is_row = |key: Val| key.as_index().is_some_and(|index| index <= length);
        let mut rows: Vec<Val> = self.heap.items(table).collect();
        for &(_, row) in loaded.iter().filter(|pair| is_row(pair.0)) {
            if let Some(place) = rows.iter().position(|&live| live == row) {
                rows.remove(place);
            }
        }
        self.heap.set_items(table, &rows);
        let keyed = loaded.iter().filter(|pair| is_entry(pair.0) && !is_row(pair.0));
        keyed.for_each(|&(key, _)| self.heap.set(Slot::new(table, key), Val::NIL));
    }

    /// What loading had counted in such a table goes with its entries.
    fn discount_loaded_entries(&self, table: Val) {
        for &(key, loaded) in self.replay.old.state.contents(table, END).iter() {
            let slot = Slot::new(table, key);
            if let Some((loaded, live)) = whole(loaded).zip(whole(self.heap.get(slot)))
                && self.counted_at(slot).is_some()
            {
                self.heap.set(slot, number((live - loaded).max(0)));
            }
        }
    }

    /// Play may have thrown away such a table. It is needed again, for the new entry alone.
    fn put_back(&self, table: Val) {
        let state = &self.replay.old.state;
        let holds_it = |slot: &Slot| state.value(*slot, END).is_some_and(|loaded| loaded.1 == table);
        let home = state.demanded_at(table).filter(holds_it).filter(|&slot| is_entry(slot.key));
        if let Some(slot) = home.filter(|&slot| self.heap.get(slot).is_nil()) {
            self.remove_loaded_entries(table);
            self.heap.set(slot, table);
        }
    }
}
