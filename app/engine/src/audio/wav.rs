//! Mends the header of a WAV file. Many tools write wrong sizes or odd chunks, which LÖVE ignores and the decoding
//! library refuses.

const PCM: [u8; 2] = [1, 0];

/// Leaves only the format and the samples, with their true sizes. Anything but a WAV file with both stays as it is.
pub(super) fn mend(content: &mut Vec<u8>) {
    let Some((format, start, length)) = parts(content) else { return };
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let whole = size(20 + format.len() + length);
    let header = [b"RIFF", &whole[..], b"WAVEfmt ", &size(format.len()), &format, b"data", &size(length)].concat();
    content.truncate(start + length);
    content.splice(..start, header);
}

/// The format chunk, and the start and length of the samples.
fn parts(content: &[u8]) -> Option<(Vec<u8>, usize, usize)> {
    let mut rest = content.strip_prefix(b"RIFF")?.get(4..)?.strip_prefix(b"WAVE")?;
    let mut format = None;
    loop {
        let (name, size) = (rest.split_off(..4)?, rest.split_off(..4)?);
        let size = u32::from_le_bytes(size.try_into().ok()?) as usize;
        match name {
            b"data" => return Some((format?, content.len() - rest.len(), size.min(rest.len()))),
            b"fmt " => format = mended_format(rest.get(..size)?),
            _ => {}
        }
        rest = rest.get(size.next_multiple_of(2)..)?;
    }
}

fn mended_format(chunk: &[u8]) -> Option<Vec<u8>> {
    if !chunk.starts_with(&PCM) {
        return Some(chunk.to_vec());
    }
    let mut format = chunk.get(..16)?.to_vec();
    let (channels, bits) = (format[2], format[14]);
    format[12..14].copy_from_slice(&(u16::from(channels) * u16::from(bits / 8)).to_le_bytes());
    Some(format)
}
