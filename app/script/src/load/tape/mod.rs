//! The tape: engine calls made while loading are recorded, so that a refresh need not make them again.

mod arguments;
pub mod dice;
mod lines;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rlua::{Function, Lua};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::{Call, CallId};
use crate::Script;
use crate::luajit::{Heap, Slot, Thread, Val, Values};
use crate::refresh::Answer;
use crate::vm::{Vm, argument};

const TOO_MANY_CALLS: &str = "loading has called the engine more often than hot reload can remember. \
                              If this loop is meant to be so long, move it into `update`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeKind {
    /// Never recorded.
    Pure,
    /// Clock, random, file reads, getters: replayed from the record, run if new.
    Get,
    /// Constructors: the recorded object is reused, and a new call runs.
    Make,
    /// Effects: muted if recorded, queued if new.
    Act,
    /// Graphics state and drawing: replayed as a group. A method that changes its object is also an effect.
    Draw,
    /// Output (`print`, `io.write`), which shows again when its file runs again. It is queued until the
    /// refresh has succeeded, so declare an inner function that takes the finished text first.
    Say,
}

#[derive(Clone)]
pub struct Declared {
    pub function: Val,
    pub name: Rc<str>,
    pub kind: TapeKind,
}

/// The record of engine calls made while loading.
///
/// Trusted Lua has `tape.on` (a boolean), `tape.declare(name, kind, fn)`, which returns `fn`, with the kind in
/// lower case, and `tape.record(fn, ...)`. `record` turns the tape off while it really calls `fn`.
#[derive(Clone)]
pub struct Tape {
    pub(crate) table: Val,
    /// What loading has given each engine object to hold.
    pub(crate) user_data: Val,
    on_key: Val,
    shared: Rc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_on: Cell<bool>,
    functions: RefCell<Vec<Declared>>,
    numbers: RefCell<FxHashMap<Val, u32>>,
    /// The files that the running call has read.
    reads: RefCell<Vec<String>>,
    /// The files that the objects of the running call follow. `None` between calls.
    follows: RefCell<Option<Vec<String>>>,
    /// The files with which an object that loading made changes behind its handle.
    origins: RefCell<FxHashMap<Val, Vec<String>>>,
    /// Queued calls that failed, though the record has them.
    failed: RefCell<FxHashSet<CallId>>,
    dice: RefCell<dice::Places>,
}

impl Tape {
    pub(crate) fn new(heap: &Heap) -> Self {
        let tape =
            Self { table: heap.table(), user_data: heap.table(), on_key: heap.string("on"), shared: Rc::default() };
        tape.set_on(heap, false);
        tape
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.shared.is_on.get()
    }

    pub(crate) fn set_on(&self, heap: &Heap, on: bool) {
        self.shared.is_on.set(on);
        heap.set(Slot::new(self.table, self.on_key), Val::boolean(on));
    }

    /// Names are `love.graphics.draw` or `Source:play`.
    pub fn declare<'lua>(
        &self,
        lua: &'lua Lua,
        name: &str,
        kind: TapeKind,
        function: &Function<'lua>,
    ) -> rlua::Result<()> {
        let script = Script::of(lua);
        if script.vm.options.reloadable {
            self.add(&script.vm, name, kind, script.vm.heap.import(lua, function.clone())?.0[0]);
        }
        Ok(())
    }

    /// `tape.record`, for bindings written in Rust: call it with the function itself, then its arguments.
    pub fn recorder<'lua>(&self, lua: &'lua Lua) -> Function<'lua> {
        let heap = &Script::of(lua).vm.heap;
        heap.export(lua, &[heap.field(self.table, "record")]).expect("the tape has a function `record`")
    }

    fn add(&self, vm: &Vm, name: &str, kind: TapeKind, function: Val) {
        let mut functions = self.shared.functions.borrow_mut();
        self.shared.numbers.borrow_mut().insert(vm.keep(function), functions.len() as u32);
        functions.push(Declared { function, name: name.into(), kind });
    }

    pub(crate) fn declared(&self, number: u32) -> Declared {
        self.shared.functions.borrow()[number as usize].clone()
    }

    pub(crate) fn number_of(&self, name: &str) -> Option<u32> {
        self.shared.functions.borrow().iter().rposition(|declared| &*declared.name == name).map(|number| number as u32)
    }

    pub(crate) fn function(&self, name: &str) -> Option<Val> {
        self.number_of(name).map(|number| self.declared(number).function)
    }

    /// Says that what the running call makes will change behind its handle when this file is saved.
    pub fn note_followed(&self, path: &str) {
        self.shared.follows.borrow_mut().iter_mut().for_each(|paths| paths.push(path.into()));
    }

    pub(crate) fn follows_any(&self, object: Val, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.shared.origins.borrow().get(&object).is_some_and(|paths| paths.iter().any(|path| is_wanted(path)))
    }

    /// An object also follows what the one it was made from does, as a sprite batch does its image.
    fn note_origins(&self, results: &[Val], made_from: Val, mut paths: Vec<String>) {
        let Some(&object) = results.first().filter(|result| result.is_userdata()) else { return };
        let mut origins = self.shared.origins.borrow_mut();
        paths.extend(origins.get(&made_from).into_iter().flatten().cloned());
        _ = if paths.is_empty() { origins.remove(&object) } else { origins.insert(object, paths) };
    }

    pub(crate) fn note_outcome(&self, call: CallId, has_failed: bool) {
        let mut failed = self.shared.failed.borrow_mut();
        _ = if has_failed { failed.insert(call) } else { failed.remove(&call) };
    }

    pub(crate) fn has_failed(&self, call: CallId) -> bool {
        self.shared.failed.borrow().contains(&call)
    }
}

impl Vm {
    pub fn note_read(&self, path: &str) {
        let mut loads = self.loads.borrow_mut();
        loads.note_file(path);
        if loads.journal.is_none() && self.options.reloadable {
            self.files.borrow_mut().used_in_play.insert(path.into());
        }
        if loads.journal.is_some() && !self.tape.is_on() {
            self.tape.shared.reads.borrow_mut().push(path.into());
        }
    }

    /// What an engine object holds for a script is the game's state, so the history follows it as a slot.
    /// Gives what `getUserData` is to answer in a refresh, or nil if the record knows best.
    fn follow_user_data(&self, name: &str, arguments: &[Val]) -> Val {
        let slot = Slot::new(self.tape.user_data, argument(arguments, 0));
        if !slot.key.is_userdata() {
            return Val::NIL;
        }
        if name.ends_with(":setUserData") {
            self.announce_write(slot);
            self.heap.set(slot, argument(arguments, 1));
        } else if name.ends_with(":getUserData") && !self.loads.borrow().open.iter().any(|unit| unit.facts.in_play) {
            return self.read_slot(slot);
        }
        Val::NIL
    }

    /// Asks the engine something of our own while loading runs. `None` if that fails.
    pub fn call_aside(&self, function: Val, arguments: &[Val]) -> Option<Values> {
        self.off_tape(|| self.heap.running().call(function, arguments, None).ok())
    }

    fn call_off_tape(&self, thread: Thread, function: Val, arguments: &[Val]) -> Result<Values, Val> {
        self.off_tape(|| self.call_through(thread, function, arguments))
    }

    fn off_tape<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_on = self.tape.is_on();
        self.tape.set_on(&self.heap, false);
        let outcome = work();
        self.tape.set_on(&self.heap, was_on);
        outcome
    }
}

/// `(name, kind, function)`
pub(super) fn declare(vm: &Vm, thread: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let kind = match argument(arguments, 1).as_bytes().unwrap_or_default() {
        b"pure" => TapeKind::Pure,
        b"get" => TapeKind::Get,
        b"make" => TapeKind::Make,
        b"act" => TapeKind::Act,
        b"draw" => TapeKind::Draw,
        b"say" => TapeKind::Say,
        _ => return Err(vm.error(thread, "the tape has no such kind of call")),
    };
    vm.tape.add(vm, &argument(arguments, 0).text(), kind, argument(arguments, 2));
    Ok(smallvec![argument(arguments, 2)])
}

/// `(function, ...)`
pub(super) fn record(vm: &Vm, thread: Thread, call: &[Val]) -> Result<Values, Val> {
    let (function, arguments) = (argument(call, 0), call.get(1..).unwrap_or_default());
    let number = vm.tape.shared.numbers.borrow().get(&function).copied();
    let declared = number.map(|number| (number, vm.tape.declared(number)));
    let Some((number, declared)) = declared.filter(|(_, declared)| declared.kind != TapeKind::Pure && vm.tape.is_on())
    else {
        return vm.call_off_tape(thread, function, arguments);
    };
    // The record is outside Lua's heap, and an endless loop would grow it until the system ended the studio.
    let recorded_bytes = vm.loads.borrow().open.last().map_or(0, |unit| unit.facts.recording.size_in_bytes());
    if recorded_bytes > vm.options.memory_limit_bytes {
        return Err(vm.error(thread, TOO_MANY_CALLS));
    }
    let compared = if declared.kind == TapeKind::Say { &arguments[..arguments.len().min(1)] } else { arguments };
    let hash = vm.hash_arguments(compared);
    let user_data = vm.follow_user_data(&declared.name, arguments);
    let (mut call, answer) = {
        let loads = &mut *vm.loads.borrow_mut();
        let Some(unit) = loads.open.last_mut() else { return Ok(Values::new()) };
        let call = Call {
            function: number,
            arguments: hash,
            line: vm.line_in(&mut unit.facts.recording, thread, dice::is_roll(&declared.name)),
            values: 0..0,
        };
        let answer = loads
            .replay
            .as_mut()
            .map_or(Answer::Run, |replay| replay.answer(vm, &unit.facts, &declared, &call, arguments));
        (call, answer)
    };
    let (results, reads) = match answer {
        Answer::Given(_, reads) if !user_data.is_nil() => (smallvec![user_data], reads),
        Answer::Given(results, reads) => (results.into_iter().map(|result| vm.copy_plain(result, 0)).collect(), reads),
        Answer::Run => {
            vm.tape.shared.reads.take();
            vm.tape.shared.follows.replace(Some(Vec::new()));
            let outcome = vm.call_off_tape(thread, function, arguments);
            let followed = vm.tape.shared.follows.take().unwrap_or_default();
            let results = outcome?;
            let generator = dice::Generator::of(&declared.name, vm.receiver_among(arguments));
            vm.tape.shared.dice.borrow_mut().extend(generator.map(|generator| (generator, None)));
            if declared.kind == TapeKind::Make || !followed.is_empty() {
                vm.tape.note_origins(&results, vm.receiver_among(arguments), followed);
            }
            if let Some(replay) = &mut vm.loads.borrow_mut().replay {
                replay.note_results(vm, &declared, &results);
            }
            (results, vm.tape.shared.reads.take())
        }
    };
    let loads = &mut *vm.loads.borrow_mut();
    reads.iter().for_each(|path| loads.note_file(path));
    let Some(unit) = loads.open.last_mut() else { return Ok(results) };
    let (recording, anchor) = (&mut unit.facts.recording, &mut unit.facts.anchor);
    let start = recording.values.len();
    recording.values.push(vm.receiver_among(arguments));
    recording.values.extend(results.iter().map(|&result| vm.copy_plain(result, 0)));
    recording.values[start..].iter().for_each(|&value| anchor.keep(&vm.heap, value));
    recording.reads.extend(reads.into_iter().map(|path| (recording.calls.len() as u32, path)));
    recording.note_recoil(&declared.name, arguments);
    call.values = start as u32..recording.values.len() as u32;
    recording.calls.push(call);
    Ok(results)
}
