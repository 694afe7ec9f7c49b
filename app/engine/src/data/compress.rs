//! Compression, with a bound on what a small input may expand to.

use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, DeflateEncoder, GzDecoder, GzEncoder, ZlibDecoder, ZlibEncoder};

use super::MAX_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// One block, after its original size as four little-endian bytes.
    Lz4,
    Zlib,
    Gzip,
    Deflate,
}

impl Compression {
    /// `level` runs from 0 to 9; a negative one is the format's default.
    pub fn compress(self, bytes: &[u8], level: i64) -> io::Result<Vec<u8>> {
        let level = u32::try_from(level).map_or(Default::default(), |level| flate2::Compression::new(level.min(9)));
        match self {
            Self::Lz4 => Ok(lz4_flex::compress_prepend_size(bytes)),
            Self::Zlib => read_bounded(|| ZlibEncoder::new(bytes, level)),
            Self::Gzip => read_bounded(|| GzEncoder::new(bytes, level)),
            Self::Deflate => read_bounded(|| DeflateEncoder::new(bytes, level)),
        }
    }

    pub fn decompress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Lz4 => expand_lz4(bytes),
            // LÖVE takes either of these under either name, and games rely on it.
            Self::Zlib | Self::Gzip if bytes.starts_with(b"\x1f\x8b") => read_bounded(|| GzDecoder::new(bytes)),
            Self::Zlib | Self::Gzip => read_bounded(|| ZlibDecoder::new(bytes)),
            Self::Deflate => read_bounded(|| DeflateDecoder::new(bytes)),
        }
    }
}

fn expand_lz4(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let (size, block) = lz4_flex::block::uncompressed_size(bytes).map_err(io::Error::other)?;
    if size > MAX_BYTES {
        return Err(too_large());
    }
    // No byte of a block stands for more than 255, whatever size it claims.
    let expanded = lz4_flex::decompress(block, size.min(255 * block.len())).map_err(io::Error::other)?;
    if expanded.len() == size { Ok(expanded) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// A large result is measured before it is kept, so that one past the limit takes no memory.
fn read_bounded<R: Read>(open: impl Fn() -> R) -> io::Result<Vec<u8>> {
    const SMALL: usize = 1 << 25;
    let (mut reader, mut bytes) = (open().take(MAX_BYTES as u64 + 1), Vec::new());
    if reader.by_ref().take(SMALL as u64).read_to_end(&mut bytes)? == SMALL {
        let size = SMALL + io::copy(&mut reader, &mut io::sink())? as usize;
        if size > MAX_BYTES {
            return Err(too_large());
        }
        bytes = Vec::with_capacity(size);
        open().read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn too_large() -> io::Error {
    io::Error::other("the result would be larger than 1 GiB")
}
