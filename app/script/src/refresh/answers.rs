//! Answers the engine calls of a unit that runs again, from its recording, and queues the effects that are new.

use super::Replay;
use super::getters::{MOST_WATCHED, Recorded, Watched, is_steady};
use super::repaint::Stroke;
use crate::TapeKind;
use crate::load::{Call, Declared, Facts};
use crate::luajit::{Anchor, Val, Values};
use crate::vm::Vm;

pub enum Answer {
    /// Really make the call.
    Run,
    /// These results, and the files that it had read.
    Given(Values, Vec<String>),
}

fn is_setter(name: &str) -> bool {
    name.contains(":set") || name.contains(".set")
}

fn is_roll(name: &str) -> bool {
    name.ends_with("random") || name.ends_with("randomNormal")
}

fn is_seed(name: &str) -> bool {
    name.ends_with("randomseed") || name.ends_with("Seed")
}

impl Replay {
    pub fn answer(&mut self, vm: &Vm, unit: &Facts, declared: &Declared, call: &Call, arguments: &[Val]) -> Answer {
        self.watch_getter(vm, unit, declared, arguments);
        let Self { running, engine, anchor, .. } = self;
        let Some(playback) = running.last_mut().map(|running| &mut running.playback) else { return Answer::Run };
        let (Declared { name, kind, function }, receiver) = (declared, vm.receiver_among(arguments));
        let line_hash = unit.recording.lines[call.line as usize].hash;
        let found = playback.find(vm, call, line_hash).filter(|_| !(playback.is_reseeded && is_roll(name)));
        let (is_new, effect) = (found.is_none(), (call.function, receiver));
        let is_on_new_object = name.contains(':') && engine.made.contains(&receiver) && !name.ends_with(":play");
        playback.is_reseeded |= is_new && is_seed(name);
        if is_new && !is_on_new_object {
            engine.has_new_effects |= matches!(kind, TapeKind::Act | TapeKind::Draw);
            let changes_object = *kind == TapeKind::Act || name.starts_with("File:") || name.starts_with("file:");
            if changes_object && !engine.remake.contains(&receiver) && playback.builds_up(vm, name, receiver) {
                engine.remake.insert(receiver);
            }
        }
        let is_due = match kind {
            TapeKind::Say => is_new || playback.shows_output,
            TapeKind::Draw => {
                let arguments = keep_arguments(vm, anchor, arguments, true);
                playback.strokes.push(Stroke { function: call.function, hash: call.arguments, arguments, is_new });
                false
            }
            _ if is_new && (*kind != TapeKind::Act || is_seed(name) || is_on_new_object) => {
                playback.new_effects.insert(effect);
                return Answer::Run;
            }
            // A recorded setter must still have the last word after a new one.
            _ => is_new || is_setter(name) && playback.new_effects.contains(&effect),
        };
        if is_due {
            playback.new_effects.insert(effect);
            engine.queue.push((*function, keep_arguments(vm, anchor, arguments, false)));
        }
        match found.and_then(|index| playback.recorded(index)) {
            Some((results, reads)) => Answer::Given(results, reads),
            None if *kind == TapeKind::Act => Answer::Given(playback.likely_results(call.function), Vec::new()),
            None => Answer::Given(Values::new(), Vec::new()),
        }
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

    pub fn note_made(&mut self, vm: &Vm, results: &[Val]) {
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
