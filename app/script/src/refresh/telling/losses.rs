//! Finds the played values that a refresh drops, because the new text no longer makes what holds them.

use rustc_hash::FxHashSet;

use super::names::{Names, describe};
use crate::ValueEdit;
use crate::load::lookup;
use crate::luajit::{Slot, Val};
use crate::refresh::replay::Fate;
use crate::refresh::{END, Replay};
use crate::vm::Vm;

/// Enough to show what went; a removed level may take thousands with it.
const MOST_LOSSES: usize = 100;

impl Replay {
    /// Call it before the edit lands, while the old history still names them.
    pub fn losses(&self, vm: &Vm, shared: &FxHashSet<Val>) -> Vec<ValueEdit> {
        let old = &self.old;
        let not_kept = (0..old.units.len()).filter(|&number| self.fates[number] != Fate::Kept);
        let born = not_kept.flat_map(|number| {
            old.own_segments(number).flat_map(|(_, effects)| &effects.born).map(move |born| (number, born.object))
        });
        let is_moved = |slot: Slot| self.moves.iter().any(|&step| step.from == slot && self.is_move_due(step));
        let lost: Vec<_> = born
            .filter(|&(_, object)| {
                self.twins.newer(object) == object && object.is_container() && !shared.contains(&object)
            })
            .flat_map(|(number, object)| self.played_slots(object).map(move |played| (number, played)))
            .filter(|(_, (slot, ..))| !is_moved(*slot))
            .take(MOST_LOSSES)
            .collect();
        if lost.is_empty() {
            return Vec::new();
        }
        let holders: FxHashSet<Val> = lost.iter().map(|(_, (slot, ..))| slot.object).collect();
        let names = Names::new(vm, old, &holders, |path| self.plan.changed.iter().any(|saved| saved == path));
        let tell = |(number, (slot, loaded, played)): (usize, (Slot, Val, Val))| {
            Some(ValueEdit {
                name: names.name_of(slot)?,
                path: old.units[number].facts.title().into(),
                old: describe(loaded),
                new: describe(Val::NIL),
                overwrote: Some(describe(played)),
            })
        };
        lost.into_iter().filter_map(tell).collect()
    }

    /// Each slot of an old object that play has filled, with what loading and what play left in it.
    fn played_slots(&self, object: Val) -> impl Iterator<Item = (Slot, Val, Val)> {
        let loaded = self.old.state.contents(object, END);
        let both = move |(key, played)| (Slot::new(object, key), lookup(&loaded, key), played);
        object.slots().into_iter().map(both).filter(|&(_, loaded, played)| loaded != played && !played.is_function())
    }
}
