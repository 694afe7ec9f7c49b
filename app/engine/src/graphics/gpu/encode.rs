//! Turns a pass of the draw list into wgpu commands, setting only what changes from one draw to the next.

use std::ops::Range;
use std::rc::Rc;

use wgpu::{BindingResource, BufferUsages, IndexFormat, LoadOp, Operations, StoreOp};

use super::Gpu;
use super::buffers::{QUADS_PER_DRAW, bind_group, blocks_binding};
use super::pipelines::{Attachments, Key, Paint, Pipelines};
use super::surfaces::{DEPTH_STENCIL, create_texture, level_view};
use crate::graphics::geometry::Quad;
use crate::graphics::list::{Draw, Geometry, Pass};
use crate::graphics::look::{Block, Effect, Feed, Look};
use crate::graphics::shader::Bindings;
use crate::graphics::storage::Storage;
use crate::graphics::{MAX_CANVASES, Member, Mipmaps, Winding};

/// Where a pass's data lies in the frame's buffers.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    quad: usize,
    member: usize,
    block: usize,
}

impl Start {
    pub fn after(self, pass: &Pass) -> Self {
        Self {
            quad: self.quad + pass.quads.len(),
            member: self.member + pass.members.len(),
            block: self.block + pass.blocks.len(),
        }
    }

    fn offset(self, block: usize) -> u32 {
        ((self.block + block) * size_of::<Block>()) as u32
    }
}

fn load<T>(clear: Option<T>) -> Operations<T> {
    Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: StoreOp::Store }
}

/// A render pass with what has been set in it.
struct Commands<'a> {
    gpu: &'a mut Gpu,
    render: wgpu::RenderPass<'a>,
    pass: &'a Pass,
    start: Start,
    attachments: Attachments,
    last: Option<&'a Look>,
    pipeline: Option<(Option<u64>, Key)>,
    stream_is_bound: bool,
}

impl Gpu {
    pub(super) fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, pass: &Pass, start: Start) {
        let (screen, white) = (self.screen.clone(), self.textures.white.storage.clone());
        let mut targets = pass.canvases.each_ref().map(Option::as_deref);
        let first: &Storage = targets[0].get_or_insert(&screen);
        if pass.makes_mipmaps {
            return self.make_mipmaps(encoder, first);
        }
        self.upload_image(encoder, &white);
        pass.sampled().for_each(|image| self.upload_image(encoder, &image.storage));

        let surfaces = targets.map(|target| target.map(|target| self.surface(target)));
        let color_attachments: [_; MAX_CANVASES] = std::array::from_fn(|index| {
            let surface = surfaces[index]?;
            let level = &surface.levels[pass.level as usize];
            let color = pass.clear.colors[index].map(|color| color.as_dvec4().to_array());
            Some(wgpu::RenderPassColorAttachment {
                view: surface.multisampled.as_ref().unwrap_or(level),
                depth_slice: None,
                resolve_target: surface.multisampled.as_ref().map(|_| level),
                ops: load(color.map(|[r, g, b, a]| wgpu::Color { r, g, b, a })),
            })
        });
        let owner = match &pass.depth_stencil {
            Some(own) => Some(own.clone()),
            None if pass.canvases[0].is_none() => Some(screen.clone()),
            None => self.textures.depth_stencil_for(pass, first),
        };
        let depth_stencil_attachment = owner.as_ref().and_then(|owner| self.depth_stencil_attachment(pass, owner));
        let formats = surfaces.map(|surface| surface.map(|surface| surface.texture.format()));
        let attachments =
            Attachments { formats, samples: first.samples, depth_stencil: depth_stencil_attachment.is_some() };
        let render = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments[..surfaces.iter().flatten().count()],
            depth_stencil_attachment,
            ..Default::default()
        });
        let mut commands = Commands {
            gpu: self,
            render,
            pass,
            start,
            attachments,
            last: None,
            pipeline: None,
            stream_is_bound: false,
        };
        for draw in &pass.draws {
            let reads =
                |target: &Rc<Storage>| draw.look.texture.as_ref().is_some_and(|read| Rc::ptr_eq(&read.storage, target));
            if draw.look.scissor[2] > 0 && !pass.canvases.iter().flatten().any(reads) && commands.set_look(&draw.look) {
                commands.draw(draw);
            }
        }
        drop(commands);
        for canvas in pass.canvases.iter().flatten().filter(|canvas| canvas.mipmaps == Mipmaps::Auto && pass.level == 0)
        {
            self.make_mipmaps(encoder, canvas);
        }
    }

    fn depth_stencil_attachment<'a>(
        &mut self,
        pass: &Pass,
        owner: &'a Storage,
    ) -> Option<wgpu::RenderPassDepthStencilAttachment<'a>> {
        let surface = self.surface(owner);
        let (stencil, depth) = surface.pending_clear.take();
        let (stencil, depth) = (pass.clear.stencil.or(stencil), pass.clear.depth.or(depth));
        if !pass.uses_depth_stencil() {
            surface.pending_clear.set((stencil, depth));
            return None;
        }
        let make = || level_view(&create_texture(&self.device, owner.size(), DEPTH_STENCIL, 1, owner.samples), 0);
        Some(wgpu::RenderPassDepthStencilAttachment {
            view: surface.depth_stencil.get_or_init(make),
            depth_ops: Some(load(depth.map(|depth| if depth < 1.0 { depth.max(0.0) } else { 1.0 }))),
            stencil_ops: Some(load(stencil.map(u32::from))),
        })
    }

    fn effect_bind_group(&mut self, bindings: &Bindings, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
        let mut known = bindings.on_gpu.borrow_mut();
        if let Some((_, group)) = known.as_ref().filter(|(buffer, _)| *buffer == self.buffers.blocks) {
            return group.clone();
        }
        let white = self.textures.white.clone();
        let images = bindings.textures.iter().map(|image| image.as_ref().unwrap_or(&white));
        let images: Vec<_> =
            images.map(|image| (&self.surface(&image.storage).view, self.sampler(image.sampling))).collect();
        let uniforms = bindings.program.blocks.map(|blocks| blocks_binding(&self.buffers.blocks, blocks));
        let images = images
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        let group = bind_group(&self.device, layout, uniforms.into_iter().chain(images));
        known.insert((self.buffers.blocks.clone(), group)).1.clone()
    }
}

impl<'a> Commands<'a> {
    /// Returns whether the draw can go ahead.
    fn set_look(&mut self, look: &'a Look) -> bool {
        let own = look.effect.as_ref().is_some_and(|effect| self.set_effect(look, effect));
        let built_in = self.gpu.built_in.clone();
        if !own && !self.set_pipeline(None, &built_in, look) {
            return false;
        }
        let last = self.last.replace(look);
        if last.is_none_or(|last| last.globals_block != look.globals_block) {
            self.render.set_bind_group(0, &self.gpu.buffers.globals, &[self.start.offset(look.globals_block as usize)]);
        }
        if last.is_none_or(|last| last.texture != look.texture) {
            let texture = look.texture.clone().unwrap_or_else(|| self.gpu.textures.white.clone());
            self.render.set_bind_group(1, &self.gpu.texture_bind_group(&texture), &[]);
        }
        if last.is_none_or(|last| last.scissor != look.scissor) {
            let [x, y, width, height] = look.scissor;
            self.render.set_scissor_rect(x, y, width, height);
        }
        if self.attachments.depth_stencil && last.is_none_or(|last| last.stencil_value != look.stencil_value) {
            self.render.set_stencil_reference(look.stencil_value.into());
        }
        true
    }

    fn set_effect(&mut self, look: &Look, Effect { bindings, first_block }: &Effect) -> bool {
        let program = &bindings.program;
        let pipelines =
            program.on_gpu.get_or_init(|| Pipelines::of_program(&self.gpu.device, &self.gpu.layouts, program));
        let usable = self.set_pipeline(Some(program.id), pipelines, look);
        if let Some(layout) = pipelines.own_layout().filter(|_| usable) {
            let offsets = [0, program.blocks[0]].map(|block| self.start.offset(*first_block as usize + block));
            self.render.set_bind_group(2, &self.gpu.effect_bind_group(bindings, layout), &offsets);
        }
        usable
    }

    fn set_pipeline(&mut self, program: Option<u64>, pipelines: &Pipelines, look: &Look) -> bool {
        let paint = match &look.texture {
            _ if program.is_some() => Paint::Own,
            None => Paint::Solid,
            Some(texture) if texture.sampling.sharpness == 0 => Paint::Textured,
            Some(_) => Paint::Sharpened,
        };
        let mut key = Key { attachments: self.attachments, style: look.style, paint };
        // The screen is stored upside down.
        if self.pass.canvases[0].is_none() {
            let winding = &mut key.style.cull.1;
            *winding = if *winding == Winding::Clockwise { Winding::CounterClockwise } else { Winding::Clockwise };
        }
        if self.pipeline != Some((program, key)) {
            let Some(pipeline) = self.gpu.pipeline(pipelines, key) else { return false };
            self.render.set_pipeline(&pipeline);
            self.pipeline = Some((program, key));
        }
        true
    }

    fn draw(&mut self, draw: &Draw) {
        let mut columns = self.pass.columns.iter().skip(draw.first_column);
        for (location, feed) in (0..).zip(draw.look.style.feeds) {
            match feed {
                Feed::Unused | Feed::Quads => {}
                Feed::Constant => {
                    let offset = if location == 2 { 16 } else { 0 };
                    self.render.set_vertex_buffer(location + 1, self.gpu.buffers.constants.slice(offset..));
                }
                Feed::PerVertex | Feed::PerInstance => {
                    let Some(column) = columns.next() else { return };
                    self.render
                        .set_vertex_buffer(location + 1, self.gpu.retained(column, BufferUsages::VERTEX).slice(..));
                }
            }
        }
        let stream_was_bound =
            std::mem::replace(&mut self.stream_is_bound, matches!(draw.geometry, Geometry::Stream(_)));
        match &draw.geometry {
            Geometry::Stream(quads) => {
                if !stream_was_bound {
                    self.bind_quads(&self.gpu.buffers.quads.clone(), self.start.quad);
                }
                self.draw_quads(quads);
            }
            Geometry::Batch(batch, quads) => {
                self.bind_quads(&self.gpu.retained(batch, BufferUsages::VERTEX), 0);
                self.draw_quads(quads);
            }
            Geometry::Swarm(members) => {
                let first = (self.start.member + members.start as usize) * size_of::<Member>();
                self.render.set_vertex_buffer(0, self.gpu.buffers.members.slice(first as u64..));
                self.render.draw(0..4, 0..members.len() as u32);
            }
            Geometry::Layer => self.render.draw(0..3, 0..1),
            Geometry::Mesh { indices, instances } => {
                self.render
                    .set_index_buffer(self.gpu.retained(indices, BufferUsages::INDEX).slice(..), IndexFormat::Uint32);
                self.render.draw_indexed(0..indices.items.len() as u32, 0, 0..*instances);
            }
        }
    }

    fn bind_quads(&mut self, buffer: &wgpu::Buffer, first: usize) {
        self.render.set_vertex_buffer(0, buffer.slice((first * size_of::<Quad>()) as u64..));
        self.render.set_index_buffer(self.gpu.buffers.quad_indices.slice(..), IndexFormat::Uint16);
    }

    fn draw_quads(&mut self, quads: &Range<u32>) {
        for first in quads.clone().step_by(QUADS_PER_DRAW as usize) {
            self.render.draw_indexed(0..(quads.end - first).min(QUADS_PER_DRAW) * 6, first as i32 * 4, 0..1);
        }
    }
}
