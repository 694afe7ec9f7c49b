//! What the VM needs to know about source text, all of it found in one pass over the tokens.

mod literal;
mod pairing;
mod rewrite;
mod sites;
mod tokens;

pub use literal::{first_mention, literals_named};
pub use pairing::SiteIds;
pub use rewrite::{LOADERS, Rewrite, rewrite};
pub use sites::{Outline, Site, SiteId};
pub use tokens::Tokens;

use std::hash::{BuildHasher, Hash};

pub fn hash_of(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

/// A hash of each line, by which a call is known again after lines have moved.
pub fn line_hashes(text: &[u8]) -> Vec<u64> {
    text.split(|&byte| byte == b'\n').map(|line| hash_of(line.trim_ascii())).collect()
}

/// Whether a file holds nothing, as it does for a moment while some editors save it.
pub fn is_blank(text: &[u8]) -> bool {
    text.strip_prefix(tokens::BYTE_ORDER_MARK).unwrap_or(text).trim_ascii().is_empty()
}
