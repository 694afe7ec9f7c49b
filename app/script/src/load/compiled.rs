//! Lets a long load run compiled. It is not watched then: the game's state is copied, and compared at the segment's end.

use rustc_hash::FxHashSet;

use super::journal::Journal;
use super::reach::{add_referents, roots, walk};
use super::{Effects, Facts};
use crate::luajit::{Slot, Thread, Val};
use crate::refresh::Replay;
use crate::vm::Vm;

/// What a segment that ran compiled may have read.
pub struct UnseenReads {
    /// The names in the functions that ran.
    names: FxHashSet<Val>,
    /// The tables and cells that those could get at, sorted.
    objects: Vec<Val>,
}

impl Journal {
    pub fn run_compiled(&mut self, vm: &Vm, replay: &mut Option<Replay>, thread: Thread) {
        vm.heap.mark_new_objects();
        let mut in_hand = thread.values_of_scripts();
        walk(vm, roots(vm).chain(in_hand.iter().copied()).collect(), |object, waiting| {
            if object.is_container() && !(object.is_cell() && thread.holds_open(object, 0)) {
                self.touch_whole(vm, replay, object, false);
            }
            let start = waiting.len();
            add_referents(object, waiting);
            // A new table is not copied, so nothing else will tell what it once held.
            if object.is_marked() && object.is_container() {
                in_hand.extend(waiting[start..].iter().filter(|held| !held.is_marked()));
            }
        });
        in_hand.iter().for_each(|&value| self.anchor.keep(&vm.heap, value));
        self.in_hand = Some(in_hand);
        vm.guard.set_compiled_load(&vm.heap, true);
        vm.heap.stop_observing();
    }

    /// Goes back to watching, and gives the names in the functions that ran meanwhile.
    pub fn end_compiled(&mut self, vm: &Vm, facts: &mut Facts) -> FxHashSet<Val> {
        let heap = &vm.heap;
        let ran = heap.field(vm.guard.table, "ran");
        for (site, _) in ran.slots() {
            facts.ran.extend(site.as_index().map(|site| site as u32));
            heap.set(Slot::new(ran, site), Val::NIL);
        }
        vm.guard.set_compiled_load(heap, false);
        heap.observe(vm);
        let code = vm.code.borrow();
        let sites = code.current.values().flat_map(|chunk| chunk.outline.sites.iter().zip(&chunk.protos));
        let protos = sites.filter(|(site, _)| facts.ran.contains(&site.id)).map(|(_, proto)| proto).chain(&self.protos);
        let names: FxHashSet<Val> =
            protos.flat_map(|proto| proto.strings().chain(proto.cell_names().map(|name| heap.string(name)))).collect();
        names.iter().for_each(|&name| self.anchor.keep(heap, name));
        names
    }
}

impl UnseenReads {
    /// A global is reached by its name, and a local by a function that ran. Fields may be reached by any means.
    pub fn new(vm: &Vm, facts: &Facts, effects: &Effects, names: FxHashSet<Val>, in_hand: Vec<Val>) -> Self {
        let (code, globals, mut objects) = (vm.code.borrow(), vm.heap.globals(), Vec::new());
        let overwritten = effects.writes.iter().flat_map(|write| [write.slot.key, write.before]);
        let read = effects.reads.iter().map(|read| read.1);
        walk(vm, roots(vm).chain(in_hand).chain(overwritten).chain(read).collect(), |object, waiting| {
            if object.is_container() {
                objects.push(object);
            }
            if object == globals && !names.contains(&vm.heap.string("_G")) {
                waiting
                    .extend(names.iter().chain([&Val::METATABLE]).map(|&name| vm.heap.get(Slot::new(globals, name))));
            } else if code.id_of(object).is_none_or(|site| facts.ran.contains(&site)) {
                add_referents(object, waiting);
            }
        });
        // Only what is older than the segment counts, and that is kept alive as a copy.
        objects.retain(|object| !object.is_marked());
        objects.sort_unstable();
        Self { names, objects }
    }

    pub fn may_reach(&self, object: Val) -> bool {
        self.objects.binary_search(&object).is_ok()
    }

    /// For a slot of such an object. A function, like a global, goes by its name.
    pub fn may_include(&self, slot: Slot, goes_by_name: bool) -> bool {
        !goes_by_name || !slot.key.is_string() || self.names.contains(&slot.key)
    }

    pub(super) fn rename(&mut self, rename: impl Fn(Val) -> Val) {
        self.objects.iter_mut().for_each(|object| *object = rename(*object));
        self.objects.sort_unstable();
    }
}
