//! Answers the engine calls of a unit that runs again, from its recording, and queues the effects that are new.

use smallvec::smallvec;

use super::getters::{MOST_WATCHED, Recorded, Watched, is_steady};
use super::repaint::Stroke;
use super::{Made, Queued, is_destroyed, is_doubtful, is_refused, names};
use crate::load::dice::{Generator, is_roll, is_seed};
use crate::load::{Call, Declared, Facts, Line};
use crate::luajit::{Anchor, Val, Values};
use crate::refresh::Replay;
use crate::refresh::replay::Running;
use crate::vm::{Vm, argument};
use crate::{TapeKind, UnappliedKind};

pub enum Answer {
    /// Really make the call.
    Run,
    /// These results, and the files that it had read.
    Given(Values, Vec<String>),
}

/// A call that a unit makes as it runs again.
#[derive(Clone, Copy)]
struct Asked<'a> {
    declared: &'a Declared,
    call: &'a Call,
    arguments: &'a [Val],
    line: &'a Line,
}

impl Asked<'_> {
    fn queued(self, vm: &Vm, anchor: &mut Anchor) -> Queued {
        let arguments = keep_arguments(vm, anchor, self.arguments, self.declared.kind == TapeKind::Draw);
        Queued { id: self.call.id(), arguments, line: self.line.clone() }
    }
}

impl Replay {
    pub fn answer(&mut self, vm: &Vm, unit: &Facts, declared: &Declared, call: &Call, arguments: &[Val]) -> Answer {
        self.watch_getter(vm, unit, declared, arguments);
        let Some(Running { playback, .. }) = self.running.last_mut() else { return Answer::Run };
        let (name, line) = (&*declared.name, &unit.recording.lines[call.line as usize]);
        let asked = Asked { declared, call, arguments, line };
        let repeats = playback.find(vm, call, &unit.recording);
        let generator = Generator::of(name, vm.receiver_among(arguments));
        let is_reseeded = generator.is_some_and(|generator| is_roll(name) && self.engine.dice.is_reseeded(generator));
        let is_outdated = is_reseeded || vm.tape.has_failed(call.id());
        let mut found = repeats.filter(|&index| playback.may_answer(index) && !is_outdated);
        if repeats.is_none() && name == names::NEW_WORLD {
            found = self.keep_world(vm, asked);
        }
        if found.is_none() {
            self.note_new_call(vm, asked, repeats);
            generator.into_iter().for_each(|generator| self.engine.dice.borrow(vm, generator));
        }
        if let Some(generator) = generator.filter(|_| is_seed(name)) {
            self.engine.dice.note_seed(generator, found.is_none());
        }
        let runs = match declared.kind {
            TapeKind::Draw => self.take_stroke(vm, asked, found.is_none()),
            TapeKind::Act | TapeKind::Say => self.take_effect(vm, asked, found.is_none()),
            _ => found.is_none(),
        };
        let Some(Running { playback, .. }) = self.running.last().filter(|_| !runs) else { return Answer::Run };
        let (results, reads) = found.and_then(|index| playback.recorded(index)).unwrap_or_else(|| {
            let is_act = declared.kind == TapeKind::Act;
            (if is_act { playback.likely_results(call.function) } else { Values::new() }, Vec::new())
        });
        self.reach_with_default_filter(declared, &results);
        Answer::Given(results, reads)
    }

    /// A world holds what play has made, so an edit of its constructor is applied by its setters.
    fn keep_world(&mut self, vm: &Vm, Asked { call, arguments, line, .. }: Asked<'_>) -> Option<usize> {
        let playback = &mut self.running.last_mut()?.playback;
        let axis = |index| Some(argument(arguments, index)).filter(|axis| !axis.is_nil()).unwrap_or(Val::number(0.0));
        let (x, y, may_sleep) = (axis(0), axis(1), argument(arguments, 2) != Val::boolean(false));
        x.as_number().and(y.as_number())?;
        let index = playback.find_edited(vm, call.function, line.hash)?;
        let world = *playback.recorded(index)?.0.first()?;
        // Forbidding sleep for a moment wakes the bodies, which would not feel the new gravity otherwise.
        let setters = [
            ("World:setGravity", smallvec![world, x, y]),
            ("World:setSleepingAllowed", smallvec![world, Val::boolean(false)]),
            ("World:setSleepingAllowed", smallvec![world, Val::boolean(may_sleep)]),
        ];
        let setters = setters.into_iter().filter_map(|(name, arguments)| Queued::named(vm, name, arguments, line));
        for setter in setters.filter(|_| !is_destroyed(vm, world)) {
            playback.new_effects.insert((setter.id.0, world));
            self.engine.queue.push(setter);
        }
        self.engine.has_new_effects = true;
        Some(index)
    }

    /// Notes what a call that the record cannot answer means for the objects that loading has made.
    fn note_new_call(&mut self, vm: &Vm, Asked { declared, call, arguments, line }: Asked<'_>, repeats: Option<usize>) {
        let Self { running, engine, old, .. } = self;
        let Some(Running { playback, .. }) = running.last_mut() else { return };
        let (name, kind, receiver) = (&*declared.name, declared.kind, vm.receiver_among(arguments));
        if kind == TapeKind::Make {
            playback.made.push(Made { function: call.function, line: line.clone(), object: Val::NIL, repeats });
        }
        let is_gone = |&object: &Val| {
            !engine.made.contains(&object) && !engine.remake.contains(&object) && is_destroyed(vm, object)
        };
        if matches!(kind, TapeKind::Make | TapeKind::Get) && arguments.iter().any(is_gone) {
            engine.remake_destroyed(vm, old);
        }
        let changes_object = kind == TapeKind::Act || name.starts_with("File:") || name.starts_with("file:");
        let is_reused = !engine.made.contains(&receiver) && !engine.remake.contains(&receiver);
        if changes_object && is_reused && playback.builds_up(vm, name, receiver) {
            engine.remake.insert(receiver);
        }
        if let Some(constructors) = names::baked_into(name) {
            let mut calls = old.units.iter().flat_map(|unit| &unit.facts.recording.calls);
            if calls.any(|call| vm.tape.declared(call.function).name.starts_with(constructors)) {
                let message = format!("what loading has made already was made under the old {name}");
                engine.tell(UnappliedKind::NeedsRestart, line, message);
            }
        }
    }

    /// Queues an effect if it is due. Gives whether it is to run at once instead, since play cannot notice that.
    fn take_effect(&mut self, vm: &Vm, asked: Asked<'_>, is_new: bool) -> bool {
        let Self { running, engine, anchor, .. } = self;
        let Some(Running { playback, .. }) = running.last_mut() else { return true };
        let (name, receiver) = (&*asked.declared.name, vm.receiver_among(asked.arguments));
        let (effect, uniform) = ((asked.call.function, receiver), (receiver, argument(asked.arguments, 1)));
        let is_due = is_new
            || match asked.declared.kind {
                TapeKind::Say => playback.shows_output,
                // A recorded setter must still have the last word after a new one.
                _ if names::sends(name) => playback.new_uniforms.contains(&uniform),
                _ => names::is_setter(name) && playback.new_effects.contains(&effect),
            };
        if !is_due {
            return false;
        }
        playback.new_effects.insert(effect);
        playback.new_uniforms.extend(names::sends(name).then_some(uniform));
        let is_on_new_object = name.contains(':') && engine.made.contains(&receiver) && !name.ends_with(":play");
        engine.has_new_effects |= !is_on_new_object && asked.declared.kind != TapeKind::Say;
        let runs = is_new && (is_on_new_object || is_seed(name));
        if !runs && !is_destroyed(vm, receiver) {
            engine.queue.push(asked.queued(vm, anchor));
        }
        runs
    }

    /// Keeps a drawing call for the repainting. Gives whether it is to run at once.
    fn take_stroke(&mut self, vm: &Vm, asked: Asked<'_>, is_new: bool) -> bool {
        let Asked { declared, arguments, .. } = asked;
        // A misspelt mode or variable is left to raise its error at its line, which refuses the refresh.
        if is_new
            && is_doubtful(arguments)
            && names::sets_brush(&declared.name)
            && is_refused(vm, declared.function, arguments)
        {
            return true;
        }
        if self.is_pop_too_many(vm, &declared.name) {
            return true;
        }
        let call = asked.queued(vm, &mut self.anchor);
        self.follow_default_filter(vm, &call, is_new);
        if let Some(running) = self.running.last_mut() {
            running.playback.strokes.push(Stroke { call, is_new });
        }
        self.engine.has_new_effects |= is_new;
        names::restyles(declared) && self.take_effect(vm, asked, is_new)
    }

    /// Counts `push` and `pop`. A unit may end what another began, if it did so before.
    fn is_pop_too_many(&mut self, vm: &Vm, name: &str) -> bool {
        self.engine.pushes += names::nesting(name);
        let is_unmatched = self.engine.pushes < 0;
        self.engine.pushes = self.engine.pushes.max(0);
        is_unmatched && self.running.last().is_some_and(|running| running.playback.nesting(vm) >= 0)
    }

    /// A getter that comes after an effect which is only queued may have to be asked again.
    fn watch_getter(&mut self, vm: &Vm, unit: &Facts, declared: &Declared, arguments: &[Val]) {
        let Declared { name, kind, function } = declared;
        let has_room = self.engine.has_new_effects && self.engine.watched.len() < MOST_WATCHED;
        let is_plain = |value: &Val| value.is_userdata() || !value.is_object();
        if *kind == TapeKind::Get && has_room && is_steady(name) && arguments.iter().all(is_plain) {
            let call = Recorded { unit: unit.key.clone(), position: unit.recording.calls.len(), name: name.clone() };
            let arguments = keep_arguments(vm, &mut self.anchor, arguments, true);
            self.engine.watched.push(Watched { call, function: *function, arguments });
        }
    }

    /// Takes note of what a call that has really run gave.
    pub fn note_results(&mut self, vm: &Vm, declared: &Declared, results: &[Val]) {
        self.reach_with_default_filter(declared, results);
        if declared.kind != TapeKind::Make {
            return;
        }
        if let Some(made) = self.running.last_mut().and_then(|running| running.playback.made.last_mut()) {
            made.object = argument(results, 0);
        }
        for &object in results.iter().filter(|result| result.is_userdata()) {
            self.anchor.keep(&vm.heap, object);
            self.engine.made.insert(object);
        }
    }
}

/// Drawing takes a table's values as they are now, whereas an effect may hold on to the table itself.
fn keep_arguments(vm: &Vm, anchor: &mut Anchor, arguments: &[Val], copies: bool) -> Values {
    let arguments: Values =
        arguments.iter().map(|&value| if copies { vm.copy_plain(value, 0) } else { value }).collect();
    arguments.iter().for_each(|&value| anchor.keep(&vm.heap, value));
    arguments
}
