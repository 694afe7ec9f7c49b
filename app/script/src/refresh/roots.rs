//! Goes through the units that no other encloses, in their old order.

use std::rc::Rc;

use super::replay::Fate;
use super::rewind::Root;
use super::{Replay, Timeline};
use crate::load::{Event, Loads, UnitKind};
use crate::luajit::Val;
use crate::vm::Vm;
use crate::{Failure, FailureKind, FileRun, TapeKind, Why};

const MANY_UNITS: usize = 64;

/// Why an attempt ended early.
pub enum Halt {
    Failed(Failure),
    /// This unit was taken as it was, but turns out to need running.
    MustRun(usize, Why),
}

impl Vm {
    pub(super) fn replay_roots(&self, old: &Timeline) -> Result<(), Halt> {
        let mut position = 0;
        while let Some(event) = old.events.get(position) {
            let Event::Enter = event else {
                self.loads.borrow_mut().history.push(event.clone());
                position += 1;
                continue;
            };
            let number = old.unit_at(position);
            let facts = &old.units[number].facts;
            position = old.units[number].events.end;
            if self.with_replay(|replay, _| replay.may_step_through(self, number)) {
                self.step_through(old, number)?;
            } else if !(facts.failed && facts.in_play) {
                self.ask_for(old, number).map_err(Halt::Failed)?;
            }
        }
        Ok(())
    }

    fn with_replay<T: Default>(&self, work: impl FnOnce(&mut Replay, &mut Loads) -> T) -> T {
        let loads = &mut *self.loads.borrow_mut();
        let Some(mut replay) = loads.replay.take() else { return T::default() };
        let result = work(&mut replay, loads);
        loads.replay = Some(replay);
        result
    }

    /// Keeps or runs an old unit by itself, and gives its result, unless another has asked for it already.
    fn ask_for(&self, old: &Timeline, number: usize) -> Result<Option<Val>, Failure> {
        let facts = &old.units[number].facts;
        let call: Vec<Val> = self.with_replay(|replay, _| {
            let call = if replay.fates[number] == Fate::Waiting { &facts.call[..] } else { &[] };
            call.iter().map(|&value| replay.current(self, value)).collect()
        });
        if call.is_empty() {
            return Ok(None);
        }
        let names = [self.heap.string(facts.kind.word()), self.heap.string(&*facts.name)];
        Ok(self.call(self.framework("run_unit"), &[&names, &call[..]].concat())?.first().copied())
    }

    /// Keeps a unit that would do as before, and may be slow, while the files that it loaded are kept or run one by one.
    fn step_through(&self, old: &Timeline, host: usize) -> Result<(), Halt> {
        let unit = &old.units[host];
        self.with_replay(|replay, loads| {
            (replay.root, replay.is_stepping) = (Root::new(old, Some(host), loads.history.len()), true);
            replay.fates[host] = Fate::Kept;
            loads.count_run(unit.facts.kind, &unit.facts.name);
        });
        let mut position = unit.events.start;
        while position < unit.events.end {
            let number = old.unit_at(position);
            if number == host {
                if let Some(why) = self.with_replay(|replay, loads| replay.keep_event(self, loads, position)) {
                    return Err(Halt::MustRun(host, why));
                }
                position += 1;
                continue;
            }
            let facts = &old.units[number].facts;
            // Any other error may be one that the host catches.
            let result = match (!facts.failed).then(|| self.ask_for(old, number)) {
                Some(Err(failure)) if failure.kind != FailureKind::Error => return Err(Halt::Failed(failure)),
                outcome => outcome.and_then(Result::ok).flatten(),
            };
            if !self.with_replay(|replay, _| result.is_some_and(|result| replay.twins.older(result) == facts.result)) {
                return Err(Halt::MustRun(host, Why::Uses(facts.title().into())));
            }
            position = old.units[number].events.end;
        }
        self.with_replay(|replay, _| {
            replay.is_stepping = false;
            let why = replay.plan.why[host].clone();
            replay
                .files
                .extend(why.zip(unit.facts.path.as_ref()).map(|(why, path)| FileRun { path: path.to_string(), why }));
        });
        Ok(())
    }
}

impl Replay {
    /// `love.load` and `setup` may be, and a file that loads very many, if nothing would show that it had not run.
    fn may_step_through(&self, vm: &Vm, number: usize) -> bool {
        let unit = &self.old.units[number];
        let is_silent_hub =
            || {
                let prints =
                    unit.facts.recording.calls.iter().any(|call| vm.tape.declared(call.function).kind == TapeKind::Say);
                unit.family.len() > MANY_UNITS
                    && !prints
                    && !vm.files.borrow().project.is_cart()
                    && unit.facts.path.as_ref().is_some_and(|path| {
                        vm.code.borrow().current.get(path).is_some_and(|chunk| !chunk.asks_for_reset)
                    })
            };
        let is_untouched = self.fates[number] == Fate::Waiting && !self.plan.is_outdated[number] && !unit.facts.failed;
        is_untouched && (unit.facts.kind == UnitKind::Call || is_silent_hub())
    }

    /// Takes one event into the new history, or says why it cannot be.
    fn keep_event(&mut self, vm: &Vm, loads: &mut Loads, position: usize) -> Option<Why> {
        let old = Rc::clone(&self.old);
        self.suspect_disorder(position);
        let why = self.keep_segments(vm, position..position + 1, loads.history.len()).err().map(|(_, why)| why);
        loads.history.push(old.events[position].clone());
        why
    }
}
