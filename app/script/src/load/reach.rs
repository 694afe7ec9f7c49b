//! Goes through what scripts can reach, which leaves out the engine's own Lua.

use crate::luajit::{Author, ObjectMap, Val};
use crate::refresh::END;
use crate::vm::Vm;

/// Visits each object that scripts can reach from `waiting` once. `visit` adds the objects that it leads to.
pub fn walk(vm: &Vm, mut waiting: Vec<Val>, mut visit: impl FnMut(Val, &mut Vec<Val>)) {
    let mut seen = ObjectMap::default();
    seen.extend([vm.guard.table, vm.tape.table].iter().chain(vm.trusted_globals.get()).map(|&ours| (ours, ())));
    while let Some(object) = waiting.pop() {
        let is_scripts =
            || object.is_container() || object.proto().is_some_and(|proto| proto.author() != Author::Engine);
        if !seen.contains(object) && is_scripts() {
            seen.insert(object, ());
            visit(object, &mut waiting);
        }
    }
}

pub fn add_referents(object: Val, waiting: &mut Vec<Val>) {
    if object.is_container() {
        object.each_slot(|key, value| waiting.extend([key, value].into_iter().filter(|value| value.is_object())));
    } else {
        waiting.extend(object.cells().chain([object.environment()]));
    }
}

pub fn roots(vm: &Vm) -> impl Iterator<Item = Val> {
    vm.roots.borrow().iter().map(|root| root.1).chain([vm.framework]).collect::<Vec<_>>().into_iter()
}

impl Vm {
    /// The tables that the roots, and the locals of the loaded files, lead to.
    pub fn game_tables(&self) -> Vec<Val> {
        let mut tables = Vec::new();
        let mut starts: Vec<Val> = roots(self).collect();
        if let Some(timeline) = self.timeline() {
            let scopes = timeline.units.iter().map(|unit| timeline.state.contents(unit.facts.scope, END));
            starts.extend(scopes.flat_map(|scope| scope.into_owned()).map(|pair| pair.1));
        }
        walk(self, starts, |object, waiting| {
            tables.extend(object.is_table().then_some(object));
            add_referents(object, waiting);
        });
        tables
    }
}
