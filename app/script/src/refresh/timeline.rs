//! Indexes of a history: its units, and the value that it gives any slot at any moment.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::load::{Effects, Event, Facts, Pairs, lookup};
use crate::luajit::{ObjectMap, Slot, Val};

/// A position after every event.
pub const END: usize = usize::MAX;

pub struct Unit {
    pub facts: Rc<Facts>,
    /// From its `Enter` to its `Exit`.
    pub events: Range<usize>,
    pub parent: Option<usize>,
    /// Itself and the units inside it.
    pub family: Range<usize>,
}

pub struct Timeline {
    pub events: Vec<Event>,
    /// In the order in which they began.
    pub units: Vec<Unit>,
    pub by_key: FxHashMap<Rc<str>, usize>,
    pub state: State,
    unit_at: Vec<u32>,
}

pub struct Writes {
    /// What the slot held before the first.
    pub base: Val,
    /// By position.
    values: SmallVec<[(u32, Val); 1]>,
}

/// The births and writes of a history, by object.
#[derive(Default)]
pub struct State {
    /// Those in which something was born, with their positions.
    segments: Vec<(usize, Rc<Effects>)>,
    /// An index of `segments`, and a copy of the birth's order and slots, since each further lookup misses the cache.
    born: ObjectMap<(u32, u32, Range<u32>)>,
    writes: FxHashMap<Val, FxHashMap<Val, Writes>>,
}

/// Where an object was made.
#[derive(Clone, Copy)]
pub struct Birth<'a> {
    pub position: usize,
    pub order: u32,
    pub slots: &'a Pairs,
}

impl Timeline {
    pub fn new(events: &[Event]) -> Self {
        let (mut state, mut unit_at) = (State::default(), Vec::with_capacity(events.len()));
        let (mut units, mut open): (Vec<Option<Unit>>, Vec<(usize, usize)>) = (Vec::new(), Vec::new());
        for (position, event) in events.iter().enumerate() {
            if let Event::Enter = event {
                open.push((units.len(), position));
                units.push(None);
            }
            unit_at.push(open.last().map_or(u32::MAX, |&(number, _)| number as u32));
            match event {
                Event::Segment(effects) => {
                    state.add_births(effects, position);
                    effects
                        .writes
                        .iter()
                        .for_each(|write| state.add_write(write.slot, position, write.before, write.after));
                }
                Event::Exit(facts) => {
                    let Some((number, start)) = open.pop() else { continue };
                    let parent = open.last().map(|&(parent, _)| parent);
                    units[number] = Some(Unit {
                        facts: facts.clone(),
                        events: start..position + 1,
                        parent,
                        family: number..units.len(),
                    });
                }
                _ => {}
            }
        }
        let units: Vec<Unit> = units.into_iter().flatten().collect();
        let by_key = units.iter().enumerate().map(|(number, unit)| (unit.facts.key.clone(), number)).collect();
        Self { events: events.into(), units, by_key, state, unit_at }
    }

    pub fn unit_at(&self, position: usize) -> usize {
        self.unit_at[position] as usize
    }

    pub fn segments(&self, positions: Range<usize>) -> impl Iterator<Item = (usize, &Rc<Effects>)> {
        positions.filter_map(|position| {
            if let Event::Segment(effects) = &self.events[position] { Some((position, effects)) } else { None }
        })
    }

    /// A unit's segments, without those of the units inside it.
    pub fn own_segments(&self, number: usize) -> impl Iterator<Item = (usize, &Rc<Effects>)> {
        self.segments(self.units[number].events.clone()).filter(move |&(position, _)| self.unit_at(position) == number)
    }

    /// About how long loading everything takes. A unit's own time leaves out those inside it that were kept.
    pub fn longest_load(&self) -> Duration {
        let slowest = |root: &Unit| self.units[root.family.clone()].iter().map(|unit| unit.facts.elapsed).max();
        self.units.iter().filter(|unit| unit.parent.is_none()).filter_map(slowest).sum()
    }
}

impl State {
    pub fn add_births(&mut self, effects: &Rc<Effects>, position: usize) {
        if !effects.born.is_empty() {
            let segment = self.segments.len() as u32;
            self.segments.push((position, effects.clone()));
            self.born.extend(effects.born.iter().map(|born| (born.object, (segment, born.order, born.slots.clone()))));
        }
    }

    pub fn add_write(&mut self, slot: Slot, position: usize, before: Val, after: Val) {
        let writes = self.writes.entry(slot.object).or_default().entry(slot.key);
        writes.or_insert(Writes { base: before, values: SmallVec::new() }).values.push((position as u32, after));
    }

    pub fn take_back_write(&mut self, slot: Slot) {
        let Some(keys) = self.writes.get_mut(&slot.object) else { return };
        if keys.get_mut(&slot.key).is_some_and(|writes| writes.values.pop().is_some() && writes.values.is_empty()) {
            keys.remove(&slot.key);
        }
    }

    pub fn is_born(&self, object: Val) -> bool {
        self.born.contains(object)
    }

    /// Whether loading made an object or wrote to it.
    pub fn knows(&self, object: Val) -> bool {
        self.is_born(object) || self.writes.contains_key(&object)
    }

    pub fn born_objects(&self) -> impl Iterator<Item = Val> {
        self.segments.iter().flat_map(|(_, effects)| &effects.born).map(|born| born.object)
    }

    pub fn birth(&self, object: Val) -> Option<Birth<'_>> {
        let (segment, order, slots) = self.born.get(object)?;
        let (position, effects) = &self.segments[*segment as usize];
        Some(Birth { position: *position, order: *order, slots: effects.slots(slots) })
    }

    /// Whether loading leaves a value in a slot.
    pub fn defines(&self, slot: Slot) -> bool {
        self.value(slot, END).is_some_and(|found| !found.1.is_nil())
    }

    /// The slot for which a table was made, if it was made on demand.
    pub fn demanded_at(&self, table: Val) -> Option<Slot> {
        let demanded = &self.segments[self.born.get(table)?.0 as usize].1.demanded;
        demanded.binary_search_by_key(&table, |entry| entry.0).ok().map(|index| demanded[index].1)
    }

    pub fn writes(&self, slot: Slot) -> Option<&Writes> {
        self.writes.get(&slot.object)?.get(&slot.key)
    }

    pub fn written_keys(&self, object: Val) -> impl Iterator<Item = Val> {
        self.writes.get(&object).into_iter().flat_map(|keys| keys.keys().copied())
    }

    /// Each key that loading has ever filled, once.
    pub fn keys(&self, object: Val) -> impl Iterator<Item = Val> {
        let written = self.writes.get(&object);
        let born = self.birth(object).into_iter().flat_map(|birth| birth.slots).map(|pair| pair.0);
        born.filter(move |key| written.is_none_or(|keys| !keys.contains_key(key))).chain(self.written_keys(object))
    }

    /// The last value that a slot was given before `until`, and when.
    pub fn value(&self, slot: Slot, until: usize) -> Option<(usize, Val)> {
        self.writes(slot).and_then(|writes| writes.last_before(until)).or_else(|| {
            let birth = self.birth(slot.object).filter(|birth| birth.position < until)?;
            Some((birth.position, lookup(birth.slots, slot.key)))
        })
    }

    /// The slots that loading had filled before `until`.
    pub fn contents(&self, object: Val, until: usize) -> Cow<'_, Pairs> {
        self.overlay(object, self.birth(object).map_or(&[], |birth| birth.slots), until)
    }

    /// `start`, with the writes made to the object before `until`.
    pub fn overlay<'a>(&self, object: Val, start: &'a Pairs, until: usize) -> Cow<'a, Pairs> {
        let Some(keys) = self.writes.get(&object) else { return Cow::Borrowed(start) };
        let written = keys.iter().filter_map(|(&key, writes)| Some((key, writes.last_before(until)?.1)));
        let mut pairs: Vec<(Val, Val)> = written.chain(start.iter().copied()).collect();
        pairs.sort_by_key(|pair| pair.0);
        pairs.dedup_by_key(|pair| pair.0);
        pairs.retain(|pair| !pair.1.is_nil());
        Cow::Owned(pairs)
    }
}

impl Writes {
    fn last_before(&self, until: usize) -> Option<(usize, Val)> {
        let count = self.values.partition_point(|&(position, _)| (position as usize) < until);
        count.checked_sub(1).map(|last| (self.values[last].0 as usize, self.values[last].1))
    }
}
