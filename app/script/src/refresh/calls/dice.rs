//! Keeps the rolls that an edit adds out of play's sequence of random numbers.

use std::hash::{BuildHasher, RandomState};

use crate::luajit::{Val, Values};
use crate::vm::Vm;

/// Where a call of `random`, or of a setter of the seed, takes its numbers from.
#[derive(Clone, Copy, PartialEq)]
enum Generator {
    Lua,
    Love,
    Object(Val),
}

enum State {
    Lua([u64; 4]),
    Text(String),
}

struct Borrowed {
    generator: Generator,
    live: State,
    is_reseeded: bool,
}

/// The generators of the running game that a refresh has used.
#[derive(Default)]
pub struct Dice(Vec<Borrowed>);

impl Generator {
    fn call(self, vm: &Vm, verb: &str, state: Option<&str>) -> Option<Values> {
        let (name, receiver) = match self {
            Self::Object(object) => (format!("RandomGenerator:{verb}State"), Some(object)),
            _ => (format!("love.math.{verb}RandomState"), None),
        };
        let arguments: Values = receiver.into_iter().chain(state.map(|text| vm.heap.string(text))).collect();
        vm.call_aside(vm.tape.function(&name)?, &arguments)
    }

    fn state(self, vm: &Vm) -> Option<State> {
        match self {
            Self::Lua => vm.tape.function("math.random")?.random_state().map(State::Lua),
            _ => Some(State::Text(self.call(vm, "get", None)?.first()?.text().into())),
        }
    }

    fn set_state(self, vm: &Vm, state: &State) {
        match state {
            State::Lua(words) => {
                vm.tape.function("math.random").iter().for_each(|random| random.set_random_state(*words))
            }
            State::Text(text) => _ = self.call(vm, "set", Some(text)),
        }
    }
}

impl Dice {
    /// Call it before a new roll or seed, of a generator that this refresh has not made.
    pub fn borrow(&mut self, vm: &Vm, name: &str, receiver: Val, seeds: bool) {
        let generator = match name.split_once(['.', ':']) {
            Some(("math", _)) => Generator::Lua,
            Some(("love", _)) => Generator::Love,
            _ => Generator::Object(receiver),
        };
        if let Some(borrowed) = self.0.iter_mut().find(|borrowed| borrowed.generator == generator) {
            borrowed.is_reseeded |= seeds;
        } else if let Some(live) = generator.state(vm) {
            // From play's own state, each save would roll the same. No generator takes a state of nearly all zeros.
            let word = |index: u8| RandomState::new().hash_one(index) | 1 << 63;
            let is_lua = generator == Generator::Lua;
            let other =
                if is_lua { State::Lua([0, 1, 2, 3].map(word)) } else { State::Text(format!("{:#018x}", word(0))) };
            generator.set_state(vm, &other);
            self.0.push(Borrowed { generator, live, is_reseeded: seeds });
        }
    }

    /// Gives play its sequences back, but for those whose seed is edited by a refresh that `lands`.
    pub fn put_back(&self, vm: &Vm, lands: bool) {
        let unedited = self.0.iter().filter(|borrowed| !(lands && borrowed.is_reseeded));
        unedited.for_each(|borrowed| borrowed.generator.set_state(vm, &borrowed.live));
    }
}
