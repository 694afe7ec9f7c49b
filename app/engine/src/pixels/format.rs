//! How a colour is laid out in a pixel's bytes.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Channel {
    U8,
    U16,
    F16,
    F32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    channel: Channel,
    channels: u8,
}

impl PixelFormat {
    pub const RGBA8: Self = Self::new(Channel::U8, 4);

    /// Every format, by its name in scripts.
    pub const NAMED: &[(&str, Self)] = &[
        ("r8", Self::new(Channel::U8, 1)),
        ("rg8", Self::new(Channel::U8, 2)),
        ("rgba8", Self::RGBA8),
        ("r16", Self::new(Channel::U16, 1)),
        ("rg16", Self::new(Channel::U16, 2)),
        ("rgba16", Self::new(Channel::U16, 4)),
        ("r16f", Self::new(Channel::F16, 1)),
        ("rg16f", Self::new(Channel::F16, 2)),
        ("rgba16f", Self::new(Channel::F16, 4)),
        ("r32f", Self::new(Channel::F32, 1)),
        ("rg32f", Self::new(Channel::F32, 2)),
        ("rgba32f", Self::new(Channel::F32, 4)),
    ];

    const fn new(channel: Channel, channels: u8) -> Self {
        Self { channel, channels }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }

    #[inline]
    pub fn pixel_bytes(self) -> usize {
        usize::from(self.channels) * self.channel_bytes()
    }

    #[inline]
    fn channel_bytes(self) -> usize {
        match self.channel {
            Channel::U8 => 1,
            Channel::U16 | Channel::F16 => 2,
            Channel::F32 => 4,
        }
    }

    /// The colour of the pixel that `bytes` starts with.
    #[inline]
    pub(super) fn read(self, bytes: &[u8]) -> [f64; 4] {
        if let (Self::RGBA8, Some(pixel)) = (self, bytes.first_chunk::<4>()) {
            return pixel.map(|byte| f64::from(byte) / 255.0);
        }
        let mut color = [0.0, 0.0, 0.0, 1.0];
        for (value, at) in color.iter_mut().zip(bytes[..self.pixel_bytes()].chunks_exact(self.channel_bytes())) {
            *value = match self.channel {
                Channel::U8 => f64::from(at[0]) / 255.0,
                Channel::U16 => f64::from(u16::from_le_bytes([at[0], at[1]])) / 65_535.0,
                Channel::F16 => f16::from_le_bytes([at[0], at[1]]).into(),
                Channel::F32 => f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            };
        }
        color
    }

    /// Sets the pixel that `bytes` starts with. The casts clamp to the channel's range.
    #[inline]
    pub(super) fn write(self, color: [f64; 4], bytes: &mut [u8]) {
        let to_byte = |value: f64| (value * 255.0 + 0.5) as u8;
        if let (Self::RGBA8, Some(pixel)) = (self, bytes.first_chunk_mut::<4>()) {
            *pixel = color.map(to_byte);
            return;
        }
        for (value, at) in color.into_iter().zip(bytes[..self.pixel_bytes()].chunks_exact_mut(self.channel_bytes())) {
            match self.channel {
                Channel::U8 => at[0] = to_byte(value),
                Channel::U16 => at.copy_from_slice(&((value * 65_535.0 + 0.5) as u16).to_le_bytes()),
                Channel::F16 => at.copy_from_slice(&f16::from_f64(value).to_le_bytes()),
                Channel::F32 => at.copy_from_slice(&(value as f32).to_le_bytes()),
            }
        }
    }

    /// Writes a run of pixels into a run of as many in another format.
    pub(super) fn convert(self, pixels: &[u8], format: Self, into: &mut [u8]) {
        if self == format {
            return into.copy_from_slice(pixels);
        }
        for (pixel, target) in pixels.chunks_exact(self.pixel_bytes()).zip(into.chunks_exact_mut(format.pixel_bytes()))
        {
            format.write(self.read(pixel), target);
        }
    }
}
