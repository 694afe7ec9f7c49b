//! Turns a file's bytes into a rope and back, without changing a single one.

use std::collections::BTreeMap;

use ropey::{Rope, RopeBuilder};

/// The largest file that the editor opens.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

const SAMPLED_BYTES: usize = 8000;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A byte that is not UTF-8 stands in the rope as this plus its value: the end of the private use area.
const RAW_BYTE_BASE: u32 = 0x10_FF00;
/// The first UTF-8 byte of every such stand-in.
const RAW_BYTE_LEAD: u8 = 0xF4;

/// Why a file cannot be edited.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it is a binary file, not text")]
    Binary,
    #[error("it is saved as UTF-16, which Lua cannot read. Save it as UTF-8 from the program that made it")]
    Utf16,
    #[error("it is larger than the editor's limit of {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
}

/// Everything that a text file holds. Cloning is cheap.
#[derive(Debug, Clone, Default, Eq)]
pub struct Contents {
    pub rope: Rope,
    pub byte_order_mark: bool,
}

impl PartialEq for Contents {
    /// A clone is recognised without reading it.
    fn eq(&self, other: &Self) -> bool {
        self.byte_order_mark == other.byte_order_mark && (self.rope.is_instance(&other.rope) || self.rope == other.rope)
    }
}

/// Whether this character stands for a byte that was not UTF-8.
pub fn is_raw_byte(character: char) -> bool {
    character as u32 >= RAW_BYTE_BASE + 0x80
}

impl Contents {
    /// Reads a file for editing, unless it is binary or too large.
    pub fn from_file(bytes: &[u8]) -> Result<Self, Refusal> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Refusal::TooLarge);
        }
        if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Err(Refusal::Utf16);
        }
        if looks_binary(&bytes[..bytes.len().min(SAMPLED_BYTES)]) {
            return Err(Refusal::Binary);
        }
        Ok(Self::decode(bytes))
    }

    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let body = bytes.strip_prefix(BYTE_ORDER_MARK);
        let mut builder = RopeBuilder::new();
        for chunk in body.unwrap_or(bytes).utf8_chunks() {
            let mut rest = chunk.valid();
            // A real character from the stand-ins' range is kept as raw bytes, so it cannot be mistaken for one.
            while let Some(at) = memchr::memchr(RAW_BYTE_LEAD, rest.as_bytes()) {
                let (before, after) = rest.split_at(at);
                let (character, after) = after.split_at(4);
                builder.append(before);
                if character.starts_with(is_raw_byte) {
                    append_raw(&mut builder, character.as_bytes());
                } else {
                    builder.append(character);
                }
                rest = after;
            }
            builder.append(rest);
            append_raw(&mut builder, chunk.invalid());
        }
        Self { rope: builder.finish(), byte_order_mark: body.is_some() }
    }

    /// The bytes of the file.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.rope.len_bytes() + BYTE_ORDER_MARK.len());
        if self.byte_order_mark {
            bytes.extend_from_slice(BYTE_ORDER_MARK);
        }
        for chunk in self.rope.chunks() {
            if memchr::memchr(RAW_BYTE_LEAD, chunk.as_bytes()).is_none() {
                bytes.extend_from_slice(chunk.as_bytes());
                continue;
            }
            for character in chunk.chars() {
                if is_raw_byte(character) {
                    bytes.push((character as u32 - RAW_BYTE_BASE) as u8);
                } else {
                    bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
        }
        bytes
    }

    /// Where these offsets into the file are in the rope, if each is at the edge of a character.
    pub(crate) fn locate(&self, in_file: impl Iterator<Item = usize>) -> Option<Vec<usize>> {
        let in_file: Vec<usize> = in_file.collect();
        let mut wanted: BTreeMap<usize, Option<usize>> = in_file.iter().map(|&offset| (offset, None)).collect();
        let (mut reached, mut position) = (if self.byte_order_mark { BYTE_ORDER_MARK.len() } else { 0 }, 0);
        let mut characters = self.rope.chars();
        for (&offset, found) in &mut wanted {
            while reached < offset {
                let character = characters.next()?;
                reached += if is_raw_byte(character) { 1 } else { character.len_utf8() };
                position += character.len_utf8();
            }
            *found = (reached == offset).then_some(position);
        }
        in_file.iter().map(|offset| wanted[offset]).collect()
    }
}

/// A stray zero, which Lua allows in a string, is not enough. Compressed data is a tenth control characters.
fn looks_binary(sample: &[u8]) -> bool {
    let controls = sample.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    sample.contains(&0) && controls.count() * 16 > sample.len()
}

fn append_raw(builder: &mut RopeBuilder, bytes: &[u8]) {
    for stand_in in bytes.iter().filter_map(|&byte| char::from_u32(RAW_BYTE_BASE + u32::from(byte))) {
        builder.append(stand_in.encode_utf8(&mut [0; 4]));
    }
}
