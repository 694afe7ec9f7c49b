//! Turns what the hook sees a load do into touches of slots, following metatables as Lua will.

use rustc_hash::FxHashMap;

use super::Loads;
use super::born::Frames;
use super::demands::Demands;
use super::journal::Journal;
use crate::luajit::{Access, Author, Heap, Observer, Slot, Thread, Val};
use crate::refresh::Replay;
use crate::vm::{Vm, argument};

/// Steps between two looks at the clock.
const STEPS_PER_CHECK: usize = 1 << 14;
/// LuaJIT's own limit on a chain of `__index` tables.
const LONGEST_CHAIN: usize = 100;

/// What a C function does to the tables that it is given. One that is not listed may do anything to them.
#[derive(Clone, Copy)]
enum Use {
    Nothing,
    RawGet,
    RawSet,
    GetMetatable,
    SetMetatable,
}

#[derive(Default)]
pub struct Builtins {
    uses: FxHashMap<Val, Use>,
    /// `__index`, `__newindex` and `__call`, which LuaJIT never collects.
    metamethods: Vec<Val>,
}

impl Builtins {
    pub fn learn(&mut self, heap: &Heap) {
        let find = |path: &str| path.split('.').fold(heap.globals(), |table, name| heap.field(table, name));
        let nothing = "type assert pcall xpcall select rawequal error tonumber tostring setfenv getfenv newproxy string.format \
                       coroutine.resume coroutine.yield debug.getmetatable debug.getinfo debug.setfenv";
        self.uses.extend(nothing.split_whitespace().map(|name| (find(name), Use::Nothing)));
        let raw = [
            ("rawget", Use::RawGet),
            ("rawset", Use::RawSet),
            ("getmetatable", Use::GetMetatable),
            ("setmetatable", Use::SetMetatable),
        ];
        self.uses.extend(raw.map(|(name, how)| (find(name), how)));
        self.metamethods = ["__index", "__newindex", "__call"].map(|name| heap.string(name)).into();
    }

    pub fn ignore(&mut self, function: Val) {
        self.uses.insert(function, Use::Nothing);
    }
}

struct Toucher<'a> {
    vm: &'a Vm,
    journal: &'a mut Journal,
    replay: &'a mut Option<Replay>,
    demands: &'a mut Demands,
}

impl Observer for Vm {
    fn observe(&self, thread: Thread, function: Val, access: Access<'_>) {
        let Ok(mut loads) = self.loads.try_borrow_mut() else { return };
        let Loads { journal: Some(journal), replay, open, .. } = &mut *loads else { return };
        let Some(unit) = open.last_mut() else { return };
        if let Some(proto) = function.proto().filter(|&proto| Some(proto) != journal.running.0) {
            let author = proto.author();
            journal.running = (Some(proto), if author == Author::Builtin { journal.running.1 } else { author });
            if author == Author::User && journal.protos.insert(proto) {
                journal.anchor.keep(&self.heap, function);
                unit.facts.ran.extend(self.code.borrow().id_of(function));
            }
        }
        let author = journal.running.1;
        let Frames { thread: own_thread, depth, demands, .. } = &mut unit.frames;
        let mut toucher = Toucher { vm: self, journal, replay, demands };
        // What the engine does inside a recorded call is the tape's business.
        if author != Author::Engine || self.tape.is_on() {
            let is_state = |cell: Val| {
                let is_private = author == Author::Engine || author == Author::Framework && !cell.is_assignable();
                !is_private && !own_thread.holds_open(cell, *depth)
            };
            toucher.follow(function, author, access, is_state);
        }
        toucher.count_step(thread);
    }
}

impl Toucher<'_> {
    fn follow(&mut self, function: Val, author: Author, access: Access<'_>, is_state: impl Fn(Val) -> bool) {
        let content = |cell| Slot::new(cell, Val::CONTENT);
        match access {
            Access::Get { object, key } => self.index(object, key, false),
            Access::Set { object, key, value } => {
                self.index(object, key, true);
                self.store(Slot::new(object, key), value);
            }
            Access::GetGlobal { key } if author == Author::User => self.index(function.environment(), key, false),
            Access::GetCell(cell) if self.vm.heap.get(content(cell)) == self.vm.guard.table => {}
            Access::GetCell(cell) if is_state(cell) => _ = self.touch(content(cell), false),
            Access::SetCell(cell) if is_state(cell) => _ = self.touch(content(cell), true),
            Access::Scan(table) => self.scan(table),
            Access::Call(callee) if callee.is_table() => _ = self.metamethod(callee, 2),
            Access::Arguments(arguments) => self.pass(function, arguments),
            _ => {}
        }
    }

    fn touch(&mut self, slot: Slot, writes: bool) -> Val {
        self.journal.touch(self.vm, self.replay, slot, writes);
        let value = self.vm.heap.get(slot);
        if value.is_nil() && !writes && slot.key != Val::METATABLE {
            self.demands.note_miss(slot);
        }
        value
    }

    fn store(&mut self, slot: Slot, value: Val) {
        if value.is_table() {
            self.demands.note_store(&self.vm.heap, slot, value);
        }
    }

    fn is_tracked(&self, value: Val) -> bool {
        value.is_table() && value != self.vm.guard.table && value != self.vm.tape.table
    }

    fn scan(&mut self, table: Val) {
        if self.is_tracked(table) {
            self.journal.touch_whole(self.vm, self.replay, table, true);
        }
    }

    fn metamethod(&mut self, table: Val, which: usize) -> Val {
        let (metatable, name) =
            (self.touch(Slot::new(table, Val::METATABLE), false), self.vm.builtins.borrow().metamethods[which]);
        if metatable.is_nil() { metatable } else { self.touch(Slot::new(metatable, name), false) }
    }

    fn index(&mut self, mut object: Val, key: Val, writes: bool) {
        let Some(key) = key.as_key() else { return };
        for _ in 0..LONGEST_CHAIN {
            if !self.is_tracked(object) || !self.touch(Slot::new(object, key), writes).is_nil() {
                return;
            }
            object = self.metamethod(object, usize::from(writes));
        }
    }

    fn pass(&mut self, function: Val, arguments: &[Val]) {
        if !arguments.iter().any(|argument| argument.is_table()) {
            return;
        }
        let (table, key) = (argument(arguments, 0), argument(arguments, 1).as_key());
        let how = self.vm.builtins.borrow().uses.get(&function).copied();
        let (key, writes) = match how {
            None => return arguments.iter().for_each(|&argument| self.scan(argument)),
            Some(Use::Nothing) => return,
            Some(Use::RawGet) => (key, false),
            Some(Use::RawSet) => (key, true),
            Some(Use::GetMetatable) => (Some(Val::METATABLE), false),
            Some(Use::SetMetatable) => (Some(Val::METATABLE), true),
        };
        if let Some(key) = key.filter(|_| self.is_tracked(table)) {
            self.touch(Slot::new(table, key), writes);
            self.store(Slot::new(table, key), argument(arguments, 2));
        }
    }

    fn count_step(&mut self, thread: Thread) {
        self.journal.steps_left -= 1;
        if self.journal.steps_left == 0 {
            self.journal.run_compiled(self.vm, self.replay, thread);
        } else if self.journal.steps_left.is_multiple_of(STEPS_PER_CHECK) && self.vm.guard.is_overdue() {
            self.vm.guard.raise_alarm();
        }
    }
}

impl Vm {
    /// Reads a slot on behalf of the running load, if there is one.
    pub fn read_slot(&self, slot: Slot) -> Val {
        self.with_toucher(|toucher| _ = toucher.touch(slot, false));
        self.heap.get(slot)
    }

    /// Call it before Rust writes a slot on behalf of the running load.
    pub fn announce_write(&self, slot: Slot) {
        self.with_toucher(|toucher| _ = toucher.touch(slot, true));
    }

    pub fn announce_scan(&self, table: Val) {
        self.with_toucher(|toucher| toucher.scan(table));
    }

    fn with_toucher(&self, work: impl FnOnce(&mut Toucher<'_>)) {
        if let Loads { journal: Some(journal), replay, open, .. } = &mut *self.loads.borrow_mut()
            && let Some(unit) = open.last_mut()
        {
            work(&mut Toucher { vm: self, journal, replay, demands: &mut unit.frames.demands });
        }
    }
}
