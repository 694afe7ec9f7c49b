//! Bytes: text encodings, hashes, compression and binary packing, in the formats that LÖVE reads and writes.

mod compress;
pub mod pack;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
pub use compress::Compression;
use sha2::Digest;

/// The most bytes that decompressing or packing gives.
pub const MAX_BYTES: usize = 1 << 30;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Base64,
    Hex,
}

impl Encoding {
    /// Base64 ends each full line of `line_length` characters with a line break, unless that is 0.
    pub fn encode(self, bytes: &[u8], line_length: usize) -> Vec<u8> {
        match (self, line_length / 4 * 3) {
            (Self::Hex, _) => hex::encode(bytes).into(),
            (Self::Base64, 0) => BASE64.encode(bytes).into(),
            (Self::Base64, line_bytes) => {
                let lines = bytes.chunks(line_bytes).map(|line| BASE64.encode(line));
                lines.flat_map(|line| if line.len() >= line_length { line + "\n" } else { line }.into_bytes()).collect()
            }
        }
    }

    /// As in LÖVE, base64 skips whatever is not one of its digits, and an odd hex digit is the high half of a byte.
    pub fn decode(self, text: &[u8]) -> Result<Vec<u8>, String> {
        match self {
            Self::Base64 => {
                let mut digits = text.to_vec();
                digits.retain(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'));
                // One digit by itself is less than a byte.
                digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
                BASE64.decode(digits).map_err(|error| format!("Could not decode base64: {error}"))
            }
            Self::Hex => {
                let mut digits = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text).to_vec();
                digits.retain(|byte| !byte.is_ascii_whitespace());
                digits.resize(digits.len().next_multiple_of(2), b'0');
                hex::decode(digits).map_err(|error| format!("Could not decode hex: {error}"))
            }
        }
    }
}

pub type Hash = fn(&[u8]) -> Vec<u8>;

/// Every hash function, by its name in scripts.
pub const HASHES: &[(&str, Hash)] = &[
    ("md5", digest::<md5::Md5>),
    ("sha1", digest::<sha1::Sha1>),
    ("sha224", digest::<sha2::Sha224>),
    ("sha256", digest::<sha2::Sha256>),
    ("sha384", digest::<sha2::Sha384>),
    ("sha512", digest::<sha2::Sha512>),
];

fn digest<D: Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}
