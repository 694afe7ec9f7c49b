//! Whether a new object can stand for an old one, and how alike the two look.

use std::borrow::Cow;

use super::Moment;
use crate::code::Code;
use crate::load::{Pairs, lookup};
use crate::luajit::{Author, Thread, Val};
use crate::refresh::patch::attic::Attic;
use crate::refresh::replay::Fate;
use crate::refresh::timeline::Birth;
use crate::refresh::{END, Replay};
use crate::text::hash_of;

/// How far into nested tables rows are compared.
pub const ROW_DEPTH: usize = 2;

/// Of a longer table, about this many slots are compared.
const LONGEST_COMPARED: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Old,
    New,
}

/// What is compared, and as of when.
pub struct Scene<'a> {
    pub replay: &'a Replay,
    pub attic: &'a Attic,
    pub code: &'a Code,
    pub moment: Moment,
}

impl Scene<'_> {
    /// Whether an old object is free to be given a stand-in: its unit does not simply go on as it was.
    pub fn is_candidate(&self, old: Val) -> bool {
        let Replay { old: timeline, fates, twins, plan, .. } = self.replay;
        if !old.is_object() || twins.newer(old) != old {
            return false;
        }
        let Some(birth) = timeline.state.birth(old) else { return self.attic.contents(old).is_some() };
        let unit = timeline.unit_at(birth.position);
        let was_moved =
            || timeline.units[unit].facts.path.as_deref().is_some_and(|path| plan.gone.iter().any(|gone| gone == path));
        fates[unit] == Fate::Ran || fates[unit] == Fate::Dropped && was_moved()
    }

    fn is_unmatched(&self, side: Side, value: Val) -> bool {
        if side == Side::Old { self.is_candidate(value) } else { self.replay.is_newborn(value) }
    }

    pub fn contents(&self, side: Side, object: Val) -> Cow<'_, Pairs> {
        match side {
            Side::New => self.replay.new.contents(object, END),
            Side::Old => self.old_contents(object, self.moment.now),
        }
    }

    pub fn old_contents(&self, object: Val, until: usize) -> Cow<'_, Pairs> {
        self.attic.contents(object).map_or_else(|| self.replay.old.state.contents(object, until), Cow::Borrowed)
    }

    /// How many more tables were made before the new object than before the old.
    pub fn drift(&self, new: Val, old: Val) -> i64 {
        let order = |birth: Option<Birth<'_>>| birth.map_or(0, |birth| i64::from(birth.order));
        order(self.replay.new.birth(new)) - order(self.replay.old.state.birth(old))
    }

    pub fn may_be_twins(&self, new: Val, old: Val) -> bool {
        new != old
            && new.same_type(old)
            && self.replay.is_newborn(new)
            && self.is_candidate(old)
            && new.cdata_type() == old.cdata_type()
            && match (new.coroutine(), old.coroutine()) {
                (_, Some(old)) if Thread::of(old).has_failed() => false,
                (Some(new), Some(old)) => Thread::of(new)
                    .body()
                    .zip(Thread::of(old).body())
                    .is_none_or(|(new, old)| self.is_same_site(new, old)),
                _ => !new.is_function() || self.is_same_site(new, old),
            }
    }

    /// A function whose site is gone counts as rewritten into the one that has taken its place.
    fn is_same_site(&self, new: Val, old: Val) -> bool {
        match (self.code.site_of(new), self.code.site_of(old)) {
            (Some((new_chunk, new_site)), Some((old_chunk, old_site))) => {
                let id = old_chunk.outline.sites[old_site].id;
                let site = &new_chunk.outline.sites[new_site];
                let is_gone = || self.code.latest(old_chunk).site_with(id).is_none();
                site.id == id || !self.code.is_current(old_chunk) && new_chunk.is_new_site(site.id) && is_gone()
            }
            (None, None) => match (new.proto(), old.proto()) {
                (Some(new), Some(old)) => new == old || [new, old].map(|proto| proto.author()) == [Author::User; 2],
                (new, old) => new == old,
            },
            _ => false,
        }
    }

    /// The same for values of the two sides that look alike down to `depth`.
    pub fn signature(&self, side: Side, value: Val, depth: usize) -> u64 {
        if !value.is_object() || !self.is_unmatched(side, value) {
            return self.replay.twins.older(value).bits();
        }
        let of = |value| self.signature(side, value, depth - 1);
        let own = self.code.id_of(value).map_or(u64::from(value.is_table()), |site| u64::from(site) << 1);
        match depth {
            0 => own,
            _ if value.is_container() => self
                .contents(side, value)
                .iter()
                .fold(own, |sum, &(key, value)| sum.wrapping_add(hash_of((of(key), of(value))))),
            _ => value
                .cells()
                .filter(|&cell| self.is_unmatched(side, cell))
                .fold(own, |sum, cell| sum.wrapping_add(of(cell))),
        }
    }

    pub fn label(&self, side: Side, value: Val) -> u64 {
        if value.is_table() {
            let named = |sum: u64, &(key, value): &(Val, Val)| {
                sum.wrapping_add(hash_of((key, Some(value).filter(|value| value.is_string()))))
            };
            self.contents(side, value).iter().filter(|pair| !pair.0.is_object()).fold(0, named)
        } else {
            self.signature(side, value, 0)
        }
    }

    /// A percentage. A shared key counts half, and a string that differs counts against it.
    pub fn likeness(&self, new: Val, old: Val) -> u32 {
        if !new.is_table() || !old.is_table() {
            return if self.signature(Side::New, new, ROW_DEPTH) == self.signature(Side::Old, old, ROW_DEPTH) {
                100
            } else {
                50
            };
        }
        let (new, old) = (self.contents(Side::New, new), self.contents(Side::Old, old));
        let points = |&(key, value): &(Val, Val)| match lookup(&old, self.replay.twins.older(key)) {
            other if other == value || self.signature(Side::New, value, 0) == self.signature(Side::Old, other, 0) => 2,
            other => usize::from(!other.is_nil() && !value.is_string()),
        };
        let sample = new.iter().step_by(1 + new.len() / LONGEST_COMPARED);
        let points = (sample.clone().map(points).sum::<usize>() * new.len()).checked_div(sample.len()).unwrap_or(0);
        (100 * points).checked_div(2 * new.len().max(old.len())).unwrap_or(100) as u32
    }
}
