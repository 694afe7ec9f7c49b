//! The generators of random numbers that a refresh has borrowed from the running game.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::dice::{Generator, Place};
use crate::load::{Call, Recording};
use crate::vm::Vm;

#[derive(Default)]
pub struct Dice {
    /// Where play was in each.
    borrowed: FxHashMap<Generator, Place>,
    /// Those whose last seed so far is a new one, so that their recorded rolls no longer hold.
    reseeded: FxHashSet<Generator>,
}

impl Dice {
    /// Call it before a new roll or seed.
    pub fn borrow(&mut self, vm: &Vm, generator: Generator) {
        if !self.borrowed.contains_key(&generator) {
            self.borrowed.extend(generator.place(vm).map(|place| (generator, place)));
            generator.go_to_loadings_place(vm);
        }
    }

    pub fn note_seed(&mut self, generator: Generator, is_new: bool) {
        _ = if is_new { self.reseeded.insert(generator) } else { self.reseeded.remove(&generator) };
    }

    pub fn is_reseeded(&self, generator: Generator) -> bool {
        self.reseeded.contains(&generator)
    }

    /// Whether a unit used a generator that has a new seed.
    pub fn outdates(&self, vm: &Vm, recording: &Recording) -> bool {
        let generator = |call: &Call| Generator::of(&vm.tape.declared(call.function).name, recording.receiver(call));
        !self.reseeded.is_empty() && recording.calls.iter().filter_map(generator).any(|used| self.is_reseeded(used))
    }

    /// Gives play its places back, but for those whose seed is edited by a refresh that `lands`.
    pub fn put_back(&self, vm: &Vm, lands: bool) {
        let unedited = self.borrowed.iter().filter(|(generator, _)| !(lands && self.is_reseeded(**generator)));
        unedited.for_each(|(generator, place)| generator.go_to(vm, place));
    }
}
