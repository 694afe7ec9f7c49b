//! An Ogg file that chains several recordings, as joining files makes. Being rare, it is decoded whole.

use std::sync::Arc;

use super::file::{Codec, Encoded, Opened};
use super::sound_data::MAX_BYTES;
use super::{Error, SoundFile};

/// What a page has before the sizes of its segments. The last of these bytes gives their number.
const PAGE_HEADER_BYTES: usize = 27;
const BEGINS_STREAM: u8 = 2;
const PIECE_FRAMES: usize = 4096;

/// The recordings in a file; one, unless it is a chain.
pub(super) fn links(content: &[u8]) -> Vec<&[u8]> {
    let (mut links, mut link_start, mut page, mut is_beginning) = (Vec::new(), 0, 0, true);
    while let Some([b'O', b'g', b'g', b'S', _, flags, .., segments]) = content.get(page..page + PAGE_HEADER_BYTES) {
        // Streams that play together all begin before any goes on.
        if flags & BEGINS_STREAM != 0 && !is_beginning {
            links.push(&content[std::mem::replace(&mut link_start, page)..page]);
        }
        is_beginning = flags & BEGINS_STREAM != 0;
        let sizes = content[page + PAGE_HEADER_BYTES..].iter().take(usize::from(*segments));
        page += PAGE_HEADER_BYTES + sizes.map(|&size| 1 + usize::from(size)).sum::<usize>();
    }
    links.push(&content[link_start..]);
    links
}

pub(super) fn open(links: &[&[u8]]) -> Result<Opened, Error> {
    let files = links.iter().map(|link| SoundFile::open(link.to_vec())).collect::<Result<Vec<_>, _>>()?;
    let format = files[0].format();
    if files.iter().any(|file| file.format() != format) {
        return Err(Error::Damaged("its parts differ in sample rate or channels".into()));
    }
    if files.iter().map(SoundFile::decoded_size_in_bytes).fold(0, usize::saturating_add) > MAX_BYTES {
        return Err(Error::TooLong);
    }
    let mut samples = Vec::<i16>::new();
    for file in files {
        let mut codec = file.start()?;
        let end = samples.len() + file.frames() as usize * format.channels();
        while let Some((_, piece)) = codec.next_piece().filter(|_| samples.len() < end) {
            samples.extend_from_slice(piece);
        }
        samples.truncate(end);
    }
    let frames = (samples.len() / format.channels()) as u64;
    Ok((Arc::new(Joined { samples: Arc::new(samples), channels: format.channels(), frame: 0 }), format, frames))
}

#[derive(Clone)]
struct Joined {
    samples: Arc<Vec<i16>>,
    channels: usize,
    frame: usize,
}

impl Encoded for Joined {
    fn start(&self) -> Result<Box<dyn Codec>, Error> {
        Ok(Box::new(self.clone()))
    }
}

impl Codec for Joined {
    fn next_piece(&mut self) -> Option<(u64, &[i16])> {
        let first = self.frame;
        self.frame += PIECE_FRAMES;
        Some((first as u64, self.samples.get(first * self.channels..)?.chunks(PIECE_FRAMES * self.channels).next()?))
    }

    fn seek(&mut self, frame: u64) -> bool {
        self.frame = frame as usize;
        true
    }
}
