//! Numbers that loading and play both count up: the size of a list, and the next id. An edit that adds or removes rows
//! changes these too, but they go on from where play has left them.

use rustc_hash::FxHashSet;

use super::{Change, Edit, Patcher};
use crate::code::Code;
use crate::load::{Pairs, lookup};
use crate::luajit::{Slot, Val};
use crate::refresh::timeline::State;
use crate::refresh::{END, describe};

/// Each such number costs a look at every edited table.
const MOST_COUNTERS: usize = 64;

/// A whole number that both the edit and play have changed.
struct Count {
    slot: Slot,
    old: i64,
    new: i64,
    live: i64,
}

/// A count that has kept step with the size of a table.
pub struct Tally {
    count: Count,
    table: Val,
    live_size: i64,
}

fn whole(value: Val) -> Option<i64> {
    value.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn number(whole: i64) -> Val {
    Val::number(whole as f64)
}

fn size(pairs: &Pairs) -> i64 {
    pairs.len() as i64
}

fn is_id(key: Val) -> bool {
    let name = key.text();
    matches!(&*name, "id" | "uid") || ["_id", "Id", "ID"].iter().any(|ending| name.ends_with(ending))
}

/// The slot of the id that a history gives each of these of its tables.
fn ids(state: &State, is_wanted: impl Fn(Val) -> bool) -> Vec<Slot> {
    let id_of = |table: Val| {
        let key = state.contents(table, END).iter().find(|pair| whole(pair.1).is_some() && is_id(pair.0))?.0;
        Some(Slot::new(table, key))
    };
    state.born_objects().filter(|&object| object.is_table() && is_wanted(object)).filter_map(id_of).collect()
}

impl Patcher<'_> {
    fn counts(&self, changes: &[Change]) -> Vec<Count> {
        let count = |change: &Change| {
            let (new, live) = (whole(change.new)?, whole(change.live(self.heap))?);
            let old = if change.old.is_nil() { 0 } else { whole(change.old)? };
            (live != old).then_some(Count { slot: change.slot, old, new, live })
        };
        changes.iter().filter_map(count).take(MOST_COUNTERS).collect()
    }

    fn set_count(&mut self, count: &Count, value: i64) {
        self.heap.set(count.slot, number(value));
        let edit = Edit { slot: count.slot, old: number(count.live), new: number(value), overwrote: None };
        self.patched.edits.extend((value != count.live).then_some(edit));
    }

    /// Takes from the changes each number that the edit, and play, have changed by as much as the size of one table.
    pub fn take_tallies(&self, changes: &mut Vec<Change>) -> Vec<Tally> {
        let counts = self.counts(changes);
        let resizes = |change: &&Change| change.slot.object.is_table() && change.old.is_nil() != change.new.is_nil();
        let mut tables: Vec<Val> = changes
            .iter()
            .filter(|change| !counts.is_empty() && resizes(change))
            .map(|change| change.slot.object)
            .collect();
        tables.dedup();
        let sizes = |table: Val| {
            let old = size(&self.replay.as_loaded(self.attic, table));
            (table, size(&self.replay.as_edited(table)) - old, size(&table.slots()) - old)
        };
        let sizes: Vec<_> = tables.into_iter().filter(|&table| table != self.heap.globals()).map(sizes).collect();
        let tally = |count: Count| {
            let steps = (count.new - count.old, count.live - count.old);
            let table = sizes.iter().find(|&&(_, by_edit, by_play)| (by_edit, by_play) == steps)?.0;
            Some(Tally { count, table, live_size: size(&table.slots()) })
        };
        let tallies: Vec<Tally> = counts.into_iter().filter_map(tally).collect();
        changes.retain(|change| tallies.iter().all(|tally| tally.count.slot != change.slot));
        tallies
    }

    pub fn recount(&mut self, tallies: Vec<Tally>) {
        for Tally { count, table, live_size } in tallies {
            self.set_count(&count, count.live + size(&table.slots()) - live_size);
        }
    }

    /// If a counter has changed by the number of tables with an id that came or went, those that stay keep their
    /// ids, and the new ones get the next that play would give.
    pub fn renumber(&mut self, code: &Code, changes: &mut Vec<Change>) {
        let (replay, mut counts) = (self.replay, self.counts(changes));
        counts.retain(|count| count.live > count.old);
        if counts.is_empty() {
            return;
        }
        let added = ids(&replay.new, |table| replay.is_newborn(table));
        let removed = ids(&replay.old.state, |table| replay.is_dropped(table));
        let Some(key) = added.iter().chain(&removed).next().map(|slot| slot.key) else { return };
        let is_written_out = |state: &State, slot: &Slot| {
            let id = describe(state.value(*slot, END).map_or(Val::NIL, |found| found.1));
            code.versions.iter().any(|chunk| chunk.outline.sets_field(&key.text(), &id))
        };
        if added.last().is_some_and(|slot| is_written_out(&replay.new, slot))
            || removed.last().is_some_and(|slot| is_written_out(&replay.old.state, slot))
        {
            return;
        }
        let growth = added.len() as i64 - removed.len() as i64;
        let is_row_id = |slot: Slot| slot.key == key && replay.old.state.is_born(slot.object);
        // The last id that was given is the counter's own value, or the one before it.
        let newest =
            ids(&replay.new, |_| true).into_iter().filter_map(|slot| whole(replay.new.value(slot, END)?.1)).max();
        let is_counter = |count: &&Count| {
            !is_row_id(count.slot)
                && count.new - count.old == growth
                && newest.is_none_or(|id| (0..=1).contains(&(count.new - id)))
        };
        let Some(counter) = counts.iter().find(is_counter) else { return };
        let first = counter.live + 1 - newest.map_or(0, |id| counter.new - id);
        changes.retain(|change| change.slot != counter.slot && !is_row_id(change.slot));
        added.iter().zip(first..).for_each(|(&slot, id)| self.heap.set(slot, number(id)));
        self.set_count(counter, counter.live + added.len() as i64);
        self.file_by_id(changes, key, first);
    }

    /// In a table that holds its rows under their ids, a new row goes under its new id, and no other moves.
    fn file_by_id(&mut self, changes: &mut Vec<Change>, key: Val, first: i64) {
        let id_of = |row: Val| if row.is_table() { lookup(&row.slots(), key) } else { Val::NIL };
        let is_row = |change: &Change| change.slot.key.as_index().is_some();
        let mut by_id = FxHashSet::default();
        for rows in changes.chunk_by(|a, b| a.slot.object == b.slot.object).filter(|changes| changes.iter().any(is_row))
        {
            let table = rows[0].slot.object;
            let live: Vec<_> = table.slots().into_iter().filter(|pair| pair.0.as_index().is_some()).collect();
            let has_gaps = self.heap.items(table).count() < live.len();
            // A plain list may look the same, and must not get a gap.
            let only_grows = size(&live) + 1 == first && !rows.iter().any(|row| self.replay.is_gone(row.old));
            if !(has_gaps || only_grows) || live.iter().any(|&(index, row)| id_of(row) != index) {
                continue;
            }
            by_id.insert(table);
            let gone = rows.iter().filter(|row| self.replay.is_gone(row.old)).map(|row| (row.old, Val::NIL));
            let new = rows.iter().filter(|row| self.replay.is_newborn(row.new)).map(|row| (Val::NIL, row.new));
            for (old, new) in gone.chain(new) {
                let slot = Slot::new(table, id_of(if old.is_nil() { new } else { old }));
                if !slot.key.is_nil() {
                    self.heap.set(slot, new);
                    self.patched.edits.push(Edit { slot, old, new, overwrote: None });
                }
            }
        }
        changes.retain(|change| !(is_row(change) && by_id.contains(&change.slot.object)));
    }
}
