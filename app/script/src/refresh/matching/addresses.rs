//! Gives `tostring` of a stand-in the address of the old table, since libraries use that text as a key or an id.
//!
//! Which table that is turns out only later. So it is guessed from the order of the calls, and if that proves wrong
//! the refresh makes another attempt.

use crate::luajit::{ObjectMap, Val};
use crate::refresh::Replay;

#[derive(Default)]
pub struct Addresses {
    /// Each new table that was asked about, and the table whose address it was given.
    given: ObjectMap<Val>,
    /// For each of those in the attempt before, its old self if it had one.
    known: Vec<Option<Val>>,
}

impl Addresses {
    pub fn new(known: Vec<Option<Val>>) -> Self {
        Self { known, ..Self::default() }
    }
}

impl Replay {
    /// The table whose address this one is to have. `place` counts the new tables that its unit has asked about.
    pub fn address_of(&mut self, table: Val, place: Option<usize>) -> Val {
        let Addresses { given, known } = &mut self.addresses;
        let Some(place) = place else { return given.get(table).copied().unwrap_or_else(|| self.twins.older(table)) };
        let old_unit = self.running.last().and_then(|running| running.old).map(|number| &self.old.units[number]);
        let guess = || old_unit?.facts.addressed.entries().get(place).map(|entry| entry.1);
        let address = known.get(given.entries().len()).copied().unwrap_or_else(guess).unwrap_or(table);
        given.insert(table, address);
        address
    }

    /// What the next attempt is to know, if this one gave a table that it kept a wrong address.
    pub fn corrected_addresses(&self) -> Option<Vec<Option<Val>>> {
        let given = self.addresses.given.entries();
        let is_wrong = |&(table, address): &(Val, Val)| self.new.is_born(table) && self.twins.older(table) != address;
        let correct = |&(table, address): &(Val, Val)| {
            Some(if self.new.is_born(table) { self.twins.older(table) } else { address }).filter(|&old| old != table)
        };
        given.iter().any(is_wrong).then(|| given.iter().map(correct).collect())
    }
}
