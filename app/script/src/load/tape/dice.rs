//! Loading keeps a place of its own in each sequence of random numbers. So a roll that an edit adds goes on from
//! loading's last, as after a fresh start, and takes nothing from play.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::luajit::{Val, Values};
use crate::vm::Vm;

/// Where a roll, or a new seed, goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Generator {
    Lua,
    Love,
    Object(Val),
}

#[derive(Clone)]
pub enum Place {
    Lua([u64; 4]),
    Love(String),
}

/// Where loading has got to in each generator. `None` for one that it is still using.
pub type Places = FxHashMap<Generator, Option<Place>>;

pub fn is_roll(name: &str) -> bool {
    name.ends_with("random") || name.ends_with("randomNormal")
}

pub fn is_seed(name: &str) -> bool {
    ["randomseed", "setRandomSeed", ":setSeed"].iter().any(|ending| name.ends_with(ending))
}

impl Generator {
    /// That of a call, if it rolls or seeds.
    pub fn of(name: &str, receiver: Val) -> Option<Self> {
        (is_roll(name) || is_seed(name)).then(|| match name.split_once('.') {
            Some(("math", _)) => Self::Lua,
            Some(_) => Self::Love,
            None => Self::Object(receiver),
        })
    }

    fn call(self, vm: &Vm, verb: &str, state: Option<&str>) -> Option<Values> {
        let (name, receiver) = match self {
            Self::Object(object) => (format!("RandomGenerator:{verb}State"), Some(object)),
            _ => (format!("love.math.{verb}RandomState"), None),
        };
        let arguments: Values = receiver.into_iter().chain(state.map(|text| vm.heap.string(text))).collect();
        vm.call_aside(vm.tape.function(&name)?, &arguments)
    }

    pub fn place(self, vm: &Vm) -> Option<Place> {
        match self {
            Self::Lua => vm.tape.function("math.random")?.random_state().map(Place::Lua),
            _ => Some(Place::Love(self.call(vm, "get", None)?.first()?.text().into())),
        }
    }

    pub fn go_to(self, vm: &Vm, place: &Place) {
        match place {
            Place::Lua(words) => {
                vm.tape.function("math.random").iter().for_each(|random| random.set_random_state(*words))
            }
            Place::Love(text) => _ = self.call(vm, "set", Some(text)),
        }
    }

    pub fn go_to_loadings_place(self, vm: &Vm) {
        let place = vm.tape.shared.dice.borrow().get(&self).cloned().flatten();
        place.iter().for_each(|place| self.go_to(vm, place));
    }
}

impl Vm {
    pub fn places_of_dice(&self) -> &RefCell<Places> {
        &self.tape.shared.dice
    }

    /// Call it when an outermost unit has ended, while its recording still holds the generators that it used.
    pub fn note_places_of_dice(&self) {
        let mut places = self.tape.shared.dice.take();
        places.retain(|generator, place| {
            *place = place.take().or_else(|| generator.place(self));
            place.is_some()
        });
        self.tape.shared.dice.replace(places);
    }
}
