//! Follows a variable that an edit has renamed, or has turned from a local into a global or back.

use super::timeline::State;
use super::{END, Replay};
use crate::load::Facts;
use crate::luajit::{Slot, Val};
use crate::vm::Vm;

/// A played value that is to go to another slot, if loading leaves in that what it left in the old one.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: Slot,
    pub to: Slot,
}

/// A local or global that only one of the two runs of a unit has.
struct Variable {
    name: Val,
    slot: Slot,
    value: Val,
}

impl Variable {
    fn is_global(&self) -> bool {
        self.slot.object.is_table()
    }
}

fn is_defined(state: &State, slot: Slot) -> bool {
    state.value(slot, END).is_some_and(|found| !found.1.is_nil())
}

/// `own` and `other` are each a history and the unit's facts in it.
fn only_in(own: (&State, &Facts), other: (&State, &Facts), globals: Val, mut names: Vec<Val>) -> Vec<Variable> {
    names.sort_unstable();
    names.dedup();
    let globals = names.into_iter().map(|name| (name, Slot::new(globals, name)));
    let cell = |&name: &Val| Some((name, Slot::new(own.0.value(Slot::new(own.1.scope, name), END)?.1, Val::CONTENT)));
    let locals = own.1.locals.iter().filter(|name| !other.1.locals.contains(name)).filter_map(cell);
    let variable = |(name, slot)| Some(Variable { name, slot, value: own.0.value(slot, END)?.1 });
    let variables = globals.filter(|&(_, slot)| !is_defined(other.0, slot)).chain(locals).filter_map(variable);
    variables.filter(|variable| !variable.value.is_nil() && !variable.value.is_function()).collect()
}

impl Replay {
    /// Notes the moves of a unit that has written these globals, and gives the new and old value of each.
    pub(super) fn follow_moves(&mut self, vm: &Vm, facts: &Facts, globals: Vec<Val>, number: usize) -> Vec<(Val, Val)> {
        let table = vm.heap.globals();
        let (new, old) = ((&self.new, facts), (&self.old.state, &*self.old.units[number].facts));
        let added = only_in(new, old, table, globals);
        if added.is_empty() {
            return Vec::new();
        }
        let old_globals = self.old.own_segments(number).flat_map(|(_, effects)| effects.writes_to(table)).collect();
        let removed = only_in(old, new, table, old_globals);
        let keys = |state: &State, table: Val| state.contents(table, END).iter().map(|pair| pair.0).collect::<Vec<_>>();
        let moved: Vec<(&Variable, &Variable)> = match (&added[..], &removed[..]) {
            ([to], [from]) if to.is_global() && from.is_global() => {
                (keys(new.0, to.value) == keys(old.0, from.value)).then_some((to, from)).into_iter().collect()
            }
            _ => {
                let (added_locals, removed_locals) =
                    (added.iter().filter(|to| !to.is_global()), removed.iter().filter(|from| !from.is_global()));
                let to_locals =
                    added_locals.filter_map(|to| Some((to, removed.iter().find(|from| from.name == to.name)?)));
                to_locals
                    .chain(
                        removed_locals.filter_map(|from| Some((added.iter().find(|to| to.name == from.name)?, from))),
                    )
                    .collect()
            }
        };
        self.moves.extend(moved.iter().map(|(to, from)| Move { from: from.slot, to: to.slot }));
        moved.iter().map(|(to, from)| (to.value, from.value)).collect()
    }

    /// Whether the two histories have ended as a move needs.
    pub(super) fn is_move_due(&self, Move { from, to }: Move) -> bool {
        let (old, new) = (self.old.state.value(from, END), self.new.value(to, END));
        let is_gone = from.object.is_cell() || !is_defined(&self.new, from);
        is_gone && old.zip(new).is_some_and(|(old, new)| old.1 == self.twins.older(new.1))
    }

    /// The new and old cell of each local whose name is new, and which stands where one that is gone stood.
    pub(super) fn renamed_locals(&self, new: &Facts, old: &Facts, until: usize) -> Vec<(Val, Val)> {
        let after = |facts: &Facts, index: usize, other: &Facts| {
            facts.locals[..index].iter().rfind(|name| other.locals.contains(name)).copied()
        };
        let only_in = |facts: &Facts, other: &Facts| -> Vec<(Option<Val>, Val)> {
            let names = facts.locals.iter().enumerate().filter(|(_, name)| !other.locals.contains(name));
            names.map(|(index, &name)| (after(facts, index, other), name)).collect()
        };
        let (added, removed) = (only_in(new, old), only_in(old, new));
        let mut pairs = Vec::new();
        for added in added.chunk_by(|a, b| a.0 == b.0) {
            let removed: Vec<_> = removed.iter().filter(|removed| removed.0 == added[0].0).collect();
            for (added, removed) in added.iter().zip(&removed).filter(|_| removed.len() == added.len()) {
                let new_cell = self.new.value(Slot::new(new.scope, added.1), END);
                let old_cell = self.old.state.value(Slot::new(old.scope, removed.1), until);
                pairs.extend(new_cell.zip(old_cell).map(|(new, old)| (new.1, old.1)));
            }
        }
        pairs
    }
}
