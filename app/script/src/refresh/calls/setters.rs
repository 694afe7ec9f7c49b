//! Tries the queued setters before an edit lands, so that a misspelt `setType "dinamic"` refuses the whole save.

use source::Place;

use super::Queued;
use crate::Failure;
use crate::luajit::{Val, Values};
use crate::vm::Vm;

/// A loop that sets thousands of things fails at its first turns, if at all.
const MOST_TRIED: usize = 500;
/// The window would flicker, drawing state is tried when it is set, and the others cannot fail or be read back.
const NOT_TRIED: [&str; 5] = ["love.window.", "love.graphics.", "love.mouse.", "UserData", "Callbacks"];
/// These lose a body's motion or a system's particles, which setting them back does not restore.
const TRIED_LAST: [&str; 2] = ["Body:setType", "ParticleSystem:setBufferSize"];

impl Vm {
    /// Makes each call that a getter can take back, and then takes them all back.
    pub fn try_setters(&self, queue: &[Queued]) -> Result<(), Failure> {
        let (mut undos, mut kept) = (Vec::new(), self.heap.anchor());
        let mut calls: Vec<&Queued> = queue.iter().take(MOST_TRIED).collect();
        calls.sort_by_key(|call| TRIED_LAST.contains(&&*self.tape.declared(call.id.0).name));
        let outcome = calls.into_iter().try_for_each(|call| {
            let setter = self.tape.declared(call.id.0);
            let Some(undo) = self.undo_of(&setter.name, &call.arguments) else { return Ok(()) };
            undo.iter().for_each(|&value| kept.keep(&self.heap, value));
            undos.push((setter.function, undo));
            let place = Place::new(&*call.line.path, call.line.number);
            self.call(setter.function, &call.arguments)
                .map(drop)
                .map_err(|failure| Failure::new(failure.message, Some(place)))
        });
        undos.iter().rev().for_each(|(setter, arguments)| _ = self.call(*setter, arguments));
        outcome
    }

    /// The arguments with which a setter would leave things as they are.
    fn undo_of(&self, name: &str, arguments: &[Val]) -> Option<Values> {
        let (owner, property) = name.split_once("set").filter(|_| !NOT_TRIED.iter().any(|part| name.contains(part)))?;
        let getter =
            ["get", "is", "has"].iter().find_map(|verb| self.tape.function(&format!("{owner}{verb}{property}")))?;
        let receiver = arguments.get(..usize::from(owner.ends_with(':')))?;
        Some(receiver.iter().copied().chain(self.call(getter, receiver).ok()?).collect())
    }
}
