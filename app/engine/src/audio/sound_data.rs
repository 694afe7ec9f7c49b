//! Decoded samples in memory.

use super::Error;

pub(super) const MAX_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    rate: u32,
    bits: u8,
    channels: u8,
}

impl Format {
    pub fn new(rate: i64, bits: i64, channels: i64) -> Result<Self, Error> {
        let valid = (1..=768_000).contains(&rate) && matches!(bits, 8 | 16) && (1..=8).contains(&channels);
        valid.then_some(Self { rate: rate as u32, bits: bits as u8, channels: channels as u8 }).ok_or(Error::Format)
    }

    /// Frames a second. A frame is one sample of each channel.
    pub fn rate(self) -> f64 {
        self.rate.into()
    }

    pub fn bits(self) -> u8 {
        self.bits
    }

    pub fn channels(self) -> usize {
        self.channels.into()
    }

    pub fn frame_bytes(self) -> usize {
        usize::from(self.bits / 8) * self.channels()
    }
}

/// Interleaved samples: unsigned if of 8 bits, signed and little-endian if of 16.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoundData {
    pub(super) format: Format,
    pub(super) bytes: Vec<u8>,
}

impl SoundData {
    pub fn silence(format: Format, frames: usize) -> Result<Self, Error> {
        let size = Some(frames.saturating_mul(format.frame_bytes())).filter(|&size| size <= MAX_BYTES);
        Ok(Self { format, bytes: vec![if format.bits == 8 { 128 } else { 0 }; size.ok_or(Error::TooLong)?] })
    }

    pub(super) fn empty(format: Format) -> Self {
        Self { format, bytes: Vec::new() }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    pub fn frames(&self) -> usize {
        self.bytes.len() / self.format.frame_bytes()
    }

    /// One sample, from -1 to 1, counting through all channels.
    #[inline]
    pub fn sample(&self, index: usize) -> Option<f64> {
        Some(match self.format.bits {
            8 => (f64::from(*self.bytes.get(index)?) - 128.0) / 127.0,
            _ => f64::from(i16::from_le_bytes(*self.bytes.as_chunks().0.get(index)?)) / 32_767.0,
        })
    }

    /// `None` if there is no such sample.
    #[inline]
    pub fn set_sample(&mut self, index: usize, value: f64) -> Option<()> {
        match self.format.bits {
            8 => *self.bytes.get_mut(index)? = (value * 127.0 + 128.0) as u8,
            _ => *self.bytes.as_chunks_mut().0.get_mut(index)? = ((value * 32_767.0) as i16).to_le_bytes(),
        }
        Some(())
    }

    /// The left and right samples of a frame; silence past the end.
    #[inline]
    pub(super) fn stereo(&self, frame: usize) -> [f32; 2] {
        let first = frame * self.format.channels();
        let sample = |index| self.sample(index).unwrap_or(0.0) as f32;
        if self.format.channels == 1 { [sample(first); 2] } else { [sample(first), sample(first + 1)] }
    }
}
