//! A map from objects, in which those that were made together lie together.
//!
//! A refresh goes through objects in about the order of their making. With an ordinary hash, each of a hundred
//! thousand lookups would miss the cache.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::Val;

pub type ObjectMap<V> = HashMap<Val, V, BuildHasherDefault<NearbyHasher>>;

#[derive(Default)]
pub struct NearbyHasher(u64);

impl Hasher for NearbyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, bits: u64) {
        self.0 = bits;
    }

    /// The low bits choose the bucket: a scattered place for each KiB of memory, and then the offset within that.
    /// The top seven tell neighbours apart.
    fn finish(&self) -> u64 {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        let bucket = ((self.0 >> 10).wrapping_mul(SCATTER) >> 32) + (self.0 >> 5 & 31);
        self.0.wrapping_mul(SCATTER) & 0xfe << 56 | bucket
    }
}
