//! A table that is made on demand belongs to loading and play alike, whichever needed it first: the listeners of an
//! event, say, or a cell of a grid. An edit adds and removes its own entries, and leaves play's.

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
}

impl Patcher<'_> {
    pub fn share_with_play(&mut self, changes: &mut Vec<Change>) {
        let (replay, mut entries) = (self.replay, Vec::new());
        changes.retain(|change| {
            let is_let_go = change.new.is_nil() && replay.is_gone(change.old) && replay.is_on_demand(change);
            let is_shared =
                is_let_go && change.slot.object != self.heap.globals() && change.live(self.heap) == change.old;
            let tables = if is_shared { self.with_inner_tables(change.old, SHARED_DEPTH) } else { Vec::new() };
            let stays = tables.iter().any(|&table| self.has_played_entries(table));
            entries.extend(tables.into_iter().filter(|_| stays));
            !stays
        });
        entries.into_iter().for_each(|table| self.remove_loaded_entries(table));
        changes.iter().filter(|change| change.old.is_nil() && is_entry(change.slot.key)).for_each(|change| {
            self.put_back(change.slot.object);
        });
    }

    fn with_inner_tables(&self, table: Val, depth: usize) -> Vec<Val> {
        let loaded = self.replay.old.state.contents(table, END);
        let inner =
            loaded.iter().filter(|&&(key, inner)| key.is_string() && inner.is_table() && self.replay.is_gone(inner));
        inner.filter(|_| depth > 1).flat_map(|pair| self.with_inner_tables(pair.1, depth - 1)).chain([table]).collect()
    }

    fn has_played_entries(&self, table: Val) -> bool {
        let loaded = self.replay.old.state.contents(table, END);
        table.slots().into_iter().any(|(key, live)| is_entry(key) && lookup(&loaded, key) != live)
    }

    fn remove_loaded_entries(&self, table: Val) {
        let loaded = self.replay.old.state.contents(table, END);
        let is_loaded = |row: &Val| loaded.iter().any(|pair| pair.0.as_index().is_some() && pair.1 == *row);
        let rows: Vec<Val> = self.heap.items(table).filter(|row| !is_loaded(row)).collect();
        self.heap.set_items(table, &rows);
        loaded
            .iter()
            .filter(|pair| pair.0.is_object())
            .for_each(|pair| self.heap.set(Slot::new(table, pair.0), Val::NIL));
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
