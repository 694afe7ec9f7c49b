//! Old objects, and the new ones that stand for them during a refresh.

use crate::luajit::{ObjectMap, Val};

#[derive(Default)]
pub struct Twins {
    newer: ObjectMap<Val>,
    older: ObjectMap<Val>,
}

impl Twins {
    #[inline]
    pub fn newer(&self, value: Val) -> Val {
        self.newer.get(value).copied().unwrap_or(value)
    }

    #[inline]
    pub fn older(&self, value: Val) -> Val {
        self.older.get(value).copied().unwrap_or(value)
    }

    pub fn reserve(&mut self, more: usize) {
        self.newer.reserve(more);
        self.older.reserve(more);
    }

    pub fn insert(&mut self, new: Val, old: Val) {
        self.newer.insert(old, new);
        self.older.insert(new, old);
    }

    /// Gives whether neither had a twin yet.
    pub fn insert_if_free(&mut self, new: Val, old: Val) -> bool {
        let is_free = !self.older.contains(new) && !self.newer.contains(old);
        if is_free {
            self.insert(new, old);
        }
        is_free
    }

    /// Each old object with its stand-in, in the order in which they were found.
    pub fn pairs(&self) -> impl Iterator<Item = (Val, Val)> {
        self.newer.entries().iter().copied()
    }

    pub fn len(&self) -> usize {
        self.newer.entries().len()
    }

    pub fn old_objects(&self) -> impl Iterator<Item = Val> {
        self.newer.entries().iter().map(|pair| pair.0)
    }

    /// Of two twins, the new function lives on, since it has the new code; of anything else, the old one.
    #[inline]
    pub fn survivor(&self, value: Val) -> Val {
        if !value.is_function() {
            return self.older(value);
        }
        // The maps are asked first, since looking into every function would miss the cache.
        let upgraded = self.newer.get(value).filter(|_| value.proto().is_some());
        upgraded.or_else(|| self.older.get(value).filter(|_| value.proto().is_none())).copied().unwrap_or(value)
    }
}
