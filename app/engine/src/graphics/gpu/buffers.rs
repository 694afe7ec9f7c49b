//! The buffers that every frame is written into, and the uploading of those that outlive one.

use bytemuck::Pod;
use glam::Vec4;
use wgpu::BufferUsages as Usage;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::pipelines::Layouts;
use crate::graphics::list::Pass;
use crate::graphics::look::Block;
use crate::graphics::retained::Retained;

/// As many as 16-bit indices reach.
pub(super) const QUADS_PER_DRAW: u32 = 16_384;

pub(super) struct Buffers {
    pub quads: wgpu::Buffer,
    pub members: wgpu::Buffer,
    pub blocks: wgpu::Buffer,
    pub globals: wgpu::BindGroup,
    pub quad_indices: wgpu::Buffer,
    /// The value of an attribute that nothing feeds, then that of a colour.
    pub constants: wgpu::Buffer,
}

fn create(device: &wgpu::Device, bytes: usize, usage: Usage) -> wgpu::Buffer {
    // Room to grow, without doubling what is already huge.
    let size = bytes.next_power_of_two().min(bytes.next_multiple_of(16 << 20)).max(size_of::<Block>()) as u64;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage: usage | Usage::COPY_DST,
        mapped_at_creation: false,
    })
}

pub(super) fn blocks_binding(buffer: &wgpu::Buffer, blocks: usize) -> wgpu::BindingResource<'_> {
    let size = wgpu::BufferSize::new((blocks * size_of::<Block>()) as u64);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
}

/// Binds the resources in the order given.
pub(super) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Writes the parts end to end. Returns whether the buffer had to be replaced by a larger one.
fn fill<'a>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    buffer: &mut wgpu::Buffer,
    parts: impl Iterator<Item = &'a [u8]> + Clone,
) -> bool {
    let total: usize = parts.clone().map(<[u8]>::len).sum();
    let grows = total as u64 > buffer.size();
    if grows {
        *buffer = create(device, total, buffer.usage());
    }
    if let Some(mut view) =
        wgpu::BufferSize::new(total as u64).and_then(|size| queue.write_buffer_with(buffer, 0, size))
    {
        parts.fold(0, |at, part| {
            view.slice(at..at + part.len()).copy_from_slice(part);
            at + part.len()
        });
    }
    grows
}

impl Buffers {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let fixed =
            |contents: &[u8], usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let indices: Vec<u16> =
            (0..QUADS_PER_DRAW as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        let blocks = create(device, 0, Usage::UNIFORM | Usage::STORAGE);
        Self {
            quads: create(device, 0, Usage::VERTEX),
            members: create(device, 0, Usage::VERTEX),
            globals: bind_group(device, &layouts.globals, [blocks_binding(&blocks, 1)]),
            blocks,
            quad_indices: fixed(bytemuck::cast_slice(&indices), Usage::INDEX),
            constants: fixed(bytemuck::cast_slice(&[Vec4::W, Vec4::ONE]), Usage::VERTEX),
        }
    }

    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts, passes: &[Pass]) {
        fill(device, queue, &mut self.quads, passes.iter().map(|pass| bytemuck::cast_slice(&pass.quads)));
        fill(device, queue, &mut self.members, passes.iter().map(|pass| bytemuck::cast_slice(&pass.members)));
        if fill(device, queue, &mut self.blocks, passes.iter().map(|pass| bytemuck::cast_slice(&pass.blocks))) {
            self.globals = bind_group(device, &layouts.globals, [blocks_binding(&self.blocks, 1)]);
        }
    }
}

impl super::Gpu {
    pub(super) fn retained<T: Pod>(&self, data: &Retained<T>, usage: Usage) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(&data.items);
        let mut slot = data.buffer.borrow_mut();
        let buffer = slot.get_or_insert_with(|| create(&self.device, bytes.len(), usage));
        if !data.uploaded.replace(true) {
            fill(&self.device, &self.queue, buffer, std::iter::once(bytes));
        }
        buffer.clone()
    }
}
