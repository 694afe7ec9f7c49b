//! Copies a rendered texture into a buffer, and reads that as a frame.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use super::glow::Glow;
use crate::graphics::{Bloom, Error, Frame, Result, refuse};

const PATIENCE: Duration = Duration::from_secs(60);
/// One frame is on show while the next waits to be taken and a third is read.
const SPARE_FRAMES: usize = 3;

/// A texture on its way into a buffer.
pub(super) struct Readback {
    pub buffer: wgpu::Buffer,
    size: wgpu::Extent3d,
    row_bytes: u32,
    finish: Finish,
}

/// What the pixels are, which tells how they become a frame.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    Canvas,
    /// Stored bottom row first, with an alpha that means nothing.
    Screen,
    /// The same in half floats, which are yet to get their bloom.
    Bloom(Bloom),
}

/// The bytes of frames that have been dropped.
pub(super) struct Spares(SyncSender<Vec<u8>>, Receiver<Vec<u8>>);

impl Default for Spares {
    fn default() -> Self {
        let (give, take) = mpsc::sync_channel(SPARE_FRAMES);
        Self(give, take)
    }
}

/// Waits for all that has been submitted.
pub(super) fn wait(device: &wgpu::Device) -> Result<()> {
    let waited = device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) });
    waited.map(drop).map_err(|why| Error(format!("The graphics adapter did not finish a frame: {why}")))
}

fn padded(row_bytes: u32) -> u32 {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    /// Encodes a copy of one level of a texture, into `spare` if that is large enough.
    pub fn encode(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        (texture, mip_level): (&wgpu::Texture, u32),
        spare: Option<wgpu::Buffer>,
        finish: Finish,
    ) -> Self {
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let row_bytes = size.width * texture.format().block_copy_size(None).unwrap_or(4);
        let bytes = u64::from(padded(row_bytes)) * u64::from(size.height);
        let buffer = spare.filter(|buffer| buffer.size() >= bytes).unwrap_or_else(|| {
            let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false })
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded(row_bytes)), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        Self { buffer, size, row_bytes, finish }
    }

    /// The copy must have been submitted.
    pub fn read(&self, device: &wgpu::Device, spares: &Spares, glow: &mut Glow) -> Result<Frame> {
        // The wait maps it, and a failure to do so shows below.
        self.buffer.map_async(wgpu::MapMode::Read, .., drop);
        wait(device)?;
        let Ok(view) = self.buffer.get_mapped_range(..) else {
            return refuse("The graphics adapter did not hand back a frame.");
        };
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let row = |y: usize| &view[y * padded(self.row_bytes) as usize..][..self.row_bytes as usize];
        let from_top = |y: usize| row(height - 1 - y);
        let mut rgba = Vec::new();
        if !matches!(self.finish, Finish::Canvas) {
            rgba = spares.1.try_recv().unwrap_or_default();
            rgba.resize(width * height * 4, 0);
        }
        match self.finish {
            Finish::Canvas => (0..height).for_each(|y| rgba.extend_from_slice(row(y))),
            Finish::Screen => {
                rgba.chunks_exact_mut(width * 4).enumerate().for_each(|(y, to)| copy_opaque(to, from_top(y)))
            }
            Finish::Bloom(settings) => glow.finish(from_top, settings, width, &mut rgba),
        }
        drop(view);
        self.buffer.unmap();
        Ok(Frame { width: self.size.width, height: self.size.height, rgba, spares: spares.0.clone() })
    }
}

fn copy_opaque(to: &mut [u8], from: &[u8]) {
    const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 255]);
    for (to, &from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = (u32::from_ne_bytes(from) | OPAQUE).to_ne_bytes();
    }
}
