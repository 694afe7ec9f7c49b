//! Copies a rendered texture into a buffer, and reads that as a frame.

use std::sync::mpsc;
use std::time::Duration;

use crate::graphics::{Error, Frame, Result, refuse};

const PATIENCE: Duration = Duration::from_secs(60);

/// A texture on its way into a buffer.
pub(super) struct Readback {
    pub buffer: wgpu::Buffer,
    width: u32,
    height: u32,
    /// The screen is stored bottom row first, and its alpha means nothing.
    is_screen: bool,
}

/// Waits for all that has been submitted.
pub(super) fn wait(device: &wgpu::Device) -> Result<()> {
    let waited = device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(PATIENCE) });
    waited.map(drop).map_err(|why| Error(format!("The graphics adapter did not finish a frame: {why}")))
}

fn row_bytes(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    /// Encodes a copy of the texture's first level, into `spare` if that is of the right size.
    pub fn encode(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        spare: Option<wgpu::Buffer>,
        is_screen: bool,
    ) -> Self {
        let (width, height) = (texture.width(), texture.height());
        let size = u64::from(row_bytes(width)) * u64::from(height);
        let buffer = spare.filter(|buffer| buffer.size() == size).unwrap_or_else(|| {
            let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes(width)), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        Self { buffer, width, height, is_screen }
    }

    /// The copy must have been submitted.
    pub fn read(&self, device: &wgpu::Device) -> Result<Frame> {
        let (tell, mapped) = mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(tell.send(outcome)));
        wait(device)?;
        let view = mapped.recv_timeout(PATIENCE).ok().and_then(|_| self.buffer.get_mapped_range(..).ok());
        let Some(view) = view else { return refuse("The graphics adapter did not hand back a frame.") };
        let (width, height) = (self.width as usize, self.height as usize);
        let mut rgba = Vec::with_capacity(width * height);
        for y in 0..height {
            let (y, alpha) = if self.is_screen { (height - 1 - y, [0, 0, 0, 255]) } else { (y, [0; 4]) };
            let row = view[y * row_bytes(self.width) as usize..][..width * 4].as_chunks::<4>().0;
            rgba.extend(row.iter().map(|&pixel| (u32::from_ne_bytes(pixel) | u32::from_ne_bytes(alpha)).to_ne_bytes()));
        }
        drop(view);
        self.buffer.unmap();
        Ok(Frame { width: self.width, height: self.height, rgba: rgba.into_flattened() })
    }
}
