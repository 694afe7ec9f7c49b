//! Begins and ends units and their segments.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;
use source::{Diagnostic, Place};

use super::born::{Frames, record_born};
use super::history::Write;
use super::journal::Journal;
use super::{Event, Facts, Recording, UnitKind, order, tape};
use crate::errors::{caller, user_frames};
use crate::luajit::{Anchor, Native, Slot, Thread, Val, Values};
use crate::refresh::{Replay, Timeline};
use crate::vm::{Vm, argument};

pub const NATIVES: &[(&str, Native<Vm>)] = &[
    ("run_unit", run_unit),
    ("scope", scope),
    ("queue", queue),
    ("next_queued", |vm, _, _| {
        Ok(vm.loads.borrow_mut().queue.pop_front().map(|path| vm.heap.string(&*path)).into_iter().collect())
    }),
    ("is_loading", is_loading),
    ("add_hook", add_hook),
    ("order_keys", order::order_keys),
    ("declare", tape::declare),
    ("record", tape::record),
];

/// Lua's stack holds a little more than this many loaders inside each other.
const DEEPEST_NESTING: usize = 2_048;

#[derive(Default)]
pub struct Loads {
    pub history: Vec<Event>,
    /// An index of the history, made when it is first needed.
    pub timeline: Option<Rc<Timeline>>,
    pub open: Vec<OpenUnit>,
    /// That of the running segment, if it is recorded.
    pub journal: Option<Journal>,
    pub replay: Option<Replay>,
    pub queue: VecDeque<Rc<str>>,
    /// How often each kind and name has run, which tells repeated units apart.
    pub run_counts: FxHashMap<(u8, Rc<str>), u32>,
    /// Set while the console itself starts a unit.
    pub is_booting: bool,
    pub ages: order::Ages,
}

pub struct OpenUnit {
    pub facts: Facts,
    pub frames: Frames,
    asked_at: Option<Place>,
    /// The name and cell of each of its locals.
    locals: Vec<(Val, Val)>,
}

impl Loads {
    pub fn recorded_facts(&mut self) -> Option<&mut Facts> {
        self.open.last_mut().filter(|_| self.journal.is_some()).map(|unit| &mut unit.facts)
    }

    pub fn note_file(&mut self, path: &str) {
        if let Some(facts) = self.recorded_facts().filter(|facts| facts.files.last().is_none_or(|last| last != path)) {
            facts.files.push(path.into());
        }
    }

    pub fn note_listing(&mut self, folder: &str, hash: u64) {
        if let Some(facts) = self.recorded_facts() {
            facts.listings.push((folder.into(), hash));
        }
    }

    pub fn note_use(&mut self, path: Rc<str>) {
        if let Some(facts) = self.recorded_facts().filter(|facts| facts.uses.last() != Some(&path)) {
            facts.uses.push(path);
        }
    }

    pub fn note_wire(&mut self, user: Rc<str>, supplier: Rc<str>) {
        if let Some(facts) = self.recorded_facts() {
            facts.wires.push((user, supplier));
        }
    }

    /// Returns whether the notice is to be sent now. A refresh sends its new ones once it has succeeded.
    pub fn note_notice(&mut self, notice: &Diagnostic) -> bool {
        if let Some(facts) = self.recorded_facts() {
            facts.notices.push(notice.clone());
        }
        self.replay.is_none()
    }

    /// Counts a run of a unit, and says how many came before it.
    pub fn count_run(&mut self, kind: UnitKind, name: &Rc<str>) -> u32 {
        let count = self.run_counts.entry((kind as u8, name.clone())).or_default();
        *count += 1;
        *count - 1
    }

    /// The `on_reload` hooks, heaviest first.
    pub fn hooks(&self) -> Vec<Rc<Anchor>> {
        let mut hooks: Vec<_> = self
            .history
            .iter()
            .filter_map(|event| if let Event::Hook(hook, weight) = event { Some((hook, weight)) } else { None })
            .collect();
        hooks.sort_by(|a, b| b.1.total_cmp(a.1));
        hooks.into_iter().map(|(hook, _)| hook.clone()).collect()
    }

    fn open_segment(&mut self, vm: &Vm) {
        let mut journal = Journal::new(vm);
        if self.replay.as_mut().is_some_and(Replay::next_segment_is_long) {
            journal.steps_left = 1;
        }
        for &cell in self.open.last().map_or(&[][..], |unit| &unit.frames.shared_cells) {
            journal.touch(vm, &mut self.replay, Slot::new(cell, Val::CONTENT), false);
        }
        self.journal = Some(journal);
    }

    /// `roots` are what the unit hands on: the call of the one with `next_key`, or else at its end its own result.
    fn close_segment(&mut self, vm: &Vm, roots: &[Val], next_key: Option<&str>) {
        let (Some(mut journal), Some(unit)) = (self.journal.take(), self.open.last_mut()) else { return };
        vm.heap.mark_new_objects();
        unit.frames.shared_cells.iter().for_each(|cell| cell.set_marked(false));
        let unseen_reads = journal.is_compiled.then(|| names_that_ran(vm, &mut unit.facts, &mut journal));
        let mut effects = journal.close(vm, &mut self.replay);
        effects.unseen_reads = unseen_reads;
        if next_key.is_none() {
            let result = roots.first().map(|&result| (Val::RETURNED, result));
            let write = |(key, after)| Write { slot: Slot::new(unit.facts.scope, key), before: Val::NIL, after };
            effects.writes.extend(unit.locals.iter().copied().chain(result).map(write));
        }
        record_born(vm, &mut unit.frames, &mut effects, roots);
        let effects = Rc::new(effects);
        if let Some(replay) = &mut self.replay {
            replay.add_segment(&effects, self.history.len());
            match next_key {
                Some(key) => replay.match_before(vm, key),
                None => replay.match_at_end(vm, &unit.facts),
            }
        }
        self.history.push(Event::Segment(effects));
    }

    fn refusal(&self, kind: UnitKind, name: &str, asked_at: Option<&Place>) -> Option<String> {
        if self.open.len() >= DEEPEST_NESTING {
            return Some(format!(
                "more than {DEEPEST_NESTING} files are loading each other in a row. Shorten the chain."
            ));
        }
        let first = self.open.iter().position(|unit| unit.facts.kind == kind && &*unit.facts.name == name)?;
        let askers = self.open[first + 1..].iter().map(|unit| unit.asked_at.as_ref()).chain([asked_at]);
        let chain: Vec<_> = askers.flatten().map(Place::to_string).collect();
        let remedy = if kind == UnitKind::Import { "Use `requires` for one step, or import" } else { "Load" };
        let (chain, start) = (chain.join(" → "), self.open[first].facts.title());
        Some(format!(
            "these files load each other in a cycle: {chain} → {start}. {remedy} one of them inside a function."
        ))
    }
}

/// Ends a spell of compiled loading, and gives the names in the functions that ran during it.
fn names_that_ran(vm: &Vm, facts: &mut Facts, journal: &mut Journal) -> FxHashSet<Val> {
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
    let protos = sites
        .filter(|(site, _)| facts.ran.contains(&site.id))
        .map(|(_, &proto)| proto)
        .chain(journal.protos.iter().copied());
    let names: FxHashSet<Val> =
        protos.flat_map(|proto| proto.strings().chain(proto.cell_names().map(|name| heap.string(name)))).collect();
    names.iter().for_each(|&name| journal.anchor.keep(heap, name));
    names
}

/// `(kind, name, function, ...)`
fn run_unit(vm: &Vm, thread: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let word = argument(arguments, 0).text();
    let kind = UnitKind::ALL.into_iter().find(|kind| kind.word() == word).unwrap_or(UnitKind::Call);
    vm.run_unit(thread, kind, argument(arguments, 1).text().into(), &arguments[2..]).map(|result| smallvec![result])
}

impl Vm {
    /// Makes a call as a unit. In a refresh, one that would do as it did before is not run, but its effects are kept.
    pub fn run_unit(&self, thread: Thread, kind: UnitKind, name: Rc<str>, call: &[Val]) -> Result<Val, Val> {
        let started = Instant::now();
        let begun = self.begin_unit(thread, kind, name, call);
        let root_moment = match begun {
            Ok(Begun::Running(root_moment)) => root_moment,
            Ok(Begun::Kept(result)) => return Ok(result),
            Err(message) => return Err(self.error(thread, &message)),
        };
        let outcome = self.call_through(thread, call[0], &call[1..]).map(|results| argument(&results, 0));
        self.end_unit(outcome.ok(), started.elapsed(), root_moment);
        outcome
    }

    fn begin_unit(&self, thread: Thread, kind: UnitKind, name: Rc<str>, call: &[Val]) -> Result<Begun, String> {
        let loads = &mut *self.loads.borrow_mut();
        let asked_at = matches!(kind, UnitKind::Require | UnitKind::Import).then(|| caller(thread)).flatten();
        if let Some(message) = loads.refusal(kind, &name, asked_at.as_ref()) {
            return Err(message);
        }
        let path = match kind {
            UnitKind::Call | UnitKind::Boot => None,
            UnitKind::Require => self
                .code
                .borrow()
                .site_of(call[call.len() - 1])
                .filter(|site| site.1 == 0)
                .map(|site| site.0.path.clone()),
            _ => Some(name.clone()),
        };
        let is_root = loads.open.is_empty();
        let mut in_play = is_root && kind != UnitKind::Call && !std::mem::take(&mut loads.is_booting);
        let earlier_runs = loads.count_run(kind, &name);
        // Play may load a file again and again. Only the first time is remembered.
        let is_recorded = self.options.reloadable
            && if is_root { !in_play || earlier_runs == 0 || loads.replay.is_some() } else { loads.journal.is_some() };
        let key: Rc<str> = format!("{kind:?} {earlier_runs} {name}").into();
        loads.close_segment(self, call, Some(&key));
        if let Some(mut replay) = loads.replay.take() {
            let kept = replay.keep_or_begin(self, loads, &key, path.as_ref(), call);
            in_play = is_root && replay.root_is_in_play();
            loads.replay = Some(replay);
            if let Some(result) = kept {
                if !is_root {
                    loads.open_segment(self);
                }
                return Ok(Begun::Kept(result));
            }
        }
        let scope = self.heap.string(&*key);
        let facts = Facts {
            anchor: self.heap.anchored(call.iter().copied().chain([scope])),
            kind,
            key,
            name,
            path,
            scope,
            call: call.into(),
            result: Val::NIL,
            locals: Vec::new(),
            failed: false,
            must_run_whole: false,
            in_play,
            elapsed: Duration::ZERO,
            ran: FxHashSet::default(),
            uses: Vec::new(),
            wires: Vec::new(),
            files: Vec::new(),
            listings: Vec::new(),
            notices: Vec::new(),
            recording: Recording::default(),
        };
        let root_moment = (is_root && is_recorded).then(|| facts.anchor.table());
        let frames = Frames { thread, depth: thread.depth(), shared_cells: Vec::new(), born_count: 0 };
        loads.open.push(OpenUnit { facts, frames, asked_at, locals: Vec::new() });
        if is_recorded {
            loads.timeline = None;
            loads.history.push(Event::Enter);
            loads.open_segment(self);
        }
        if root_moment.is_some() {
            self.tape.set_on(&self.heap, true);
            self.heap.observe(self);
        }
        Ok(Begun::Running(root_moment))
    }

    fn end_unit(&self, result: Option<Val>, elapsed: Duration, root_moment: Option<Val>) {
        let loads = &mut *self.loads.borrow_mut();
        let is_recorded = loads.journal.is_some();
        if let Some(OpenUnit { facts, locals, .. }) = loads.open.last_mut() {
            (facts.result, facts.failed, facts.elapsed) = (result.unwrap_or(Val::NIL), result.is_none(), elapsed);
            facts.locals = locals.iter().map(|local| local.0).collect();
            facts.anchor.keep(&self.heap, facts.result);
        }
        loads.close_segment(self, result.as_slice(), None);
        let Some(OpenUnit { mut facts, .. }) = loads.open.pop().filter(|_| is_recorded) else { return };
        facts.recording.finish();
        if let Some(replay) = &mut loads.replay {
            replay.end_unit(self, &facts);
        }
        loads.history.push(Event::Exit(Rc::new(facts)));
        loads.timeline = None;
        let Some(root_moment) = root_moment else { return loads.open_segment(self) };
        loads.ages = order::Ages::default();
        self.heap.stop_observing();
        self.tape.set_on(&self.heap, false);
        self.heap.objects_since(root_moment).for_each(|object| object.set_marked(false));
    }
}

enum Begun {
    /// For a recorded unit that no other encloses, an object older than all that it will make.
    Running(Option<Val>),
    Kept(Val),
}

/// `(functions...)`: each uses some of the locals of the top level or factory that is about to return.
fn scope(vm: &Vm, thread: Thread, captures: &[Val]) -> Result<Values, Val> {
    let loads = &mut *vm.loads.borrow_mut();
    let Some(unit) = loads.open.last_mut().filter(|_| loads.journal.is_some()) else { return Ok(Values::new()) };
    if user_frames(thread).next().is_some_and(|frame| unit.facts.call.contains(&frame.function)) {
        unit.locals.clear();
        for (name, cell) in captures.iter().flat_map(|capture| capture.named_cells()) {
            let name = vm.heap.string(name);
            [name, cell].into_iter().for_each(|value| unit.facts.anchor.keep(&vm.heap, value));
            unit.locals.push((name, cell));
        }
    }
    Ok(Values::new())
}

/// `(path)`: whether the file was queued, as it is while a cart boots.
fn queue(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let loads = &mut *vm.loads.borrow_mut();
    let stepped = loads.replay.as_ref().and_then(Replay::stepped_root);
    let is_booting = stepped.or(loads.open.first().map(|root| root.facts.kind)) == Some(UnitKind::Boot);
    if is_booting {
        let path: Rc<str> = argument(arguments, 0).text().into();
        loads.history.push(Event::Queued(path.clone()));
        loads.queue.push_back(path);
    }
    Ok(smallvec![Val::boolean(is_booting)])
}

fn is_loading(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let path = argument(arguments, 0).text();
    Ok(smallvec![Val::boolean(vm.loads.borrow().open.iter().any(|unit| unit.facts.path.as_deref() == Some(&path)))])
}

/// `(function, weight)`
fn add_hook(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let hook = Event::Hook(
        Rc::new(vm.heap.anchored([argument(arguments, 0)])),
        argument(arguments, 1).as_number().unwrap_or(0.0),
    );
    let loads = &mut *vm.loads.borrow_mut();
    loads.history.push(hook);
    loads.timeline = None;
    Ok(Values::new())
}
