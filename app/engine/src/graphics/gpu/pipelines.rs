//! Render pipelines, made when a style is first drawn with a program.

use std::cell::RefCell;

use glam::Vec4;
use rustc_hash::FxHashMap;
use wgpu::{ShaderStages, VertexStepMode};

use super::fixed_state::{blend, depth_stencil, primitive};
use super::{Gpu, attempt};
use crate::graphics::geometry::Vertex;
use crate::graphics::look::{Feed, Primitive, Style};
use crate::graphics::shader::Program;
use crate::graphics::{MAX_CANVASES, Member, Result};

pub(super) struct Layouts {
    pub globals: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
}

pub(super) const TEXTURE_AND_SAMPLER: [wgpu::BindingType; 2] = [
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    },
    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
];

fn blocks(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None }
}

pub(super) fn layout(
    device: &wgpu::Device,
    types: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            globals: layout(device, [blocks(wgpu::BufferBindingType::Uniform)]),
            texture: layout(device, TEXTURE_AND_SAMPLER),
        }
    }
}

/// What a pass draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub formats: [Option<wgpu::TextureFormat>; MAX_CANVASES],
    pub samples: u32,
    pub depth_stencil: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub attachments: Attachments,
    pub style: Style,
    pub paint: Paint,
}

/// What colours the pixels of a draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Paint {
    Solid,
    Textured,
    /// A texture whose mipmap filter has a sharpness.
    Sharpened,
    /// A shader of the game's.
    Own,
}

/// What all pipelines of a program are made from.
struct Parts {
    modules: [wgpu::ShaderModule; 2],
    layout: wgpu::PipelineLayout,
    /// For a game's uniforms and extra images.
    own_layout: Option<wgpu::BindGroupLayout>,
    outputs: usize,
}

/// A program on the device.
pub(in crate::graphics) struct Pipelines {
    parts: Result<Parts>,
    /// `None` where the device refused.
    made: RefCell<FxHashMap<Key, Option<wgpu::RenderPipeline>>>,
}

impl Pipelines {
    pub(super) fn built_in(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let parts = attempt(device, || Parts::new(device, layouts, [include_str!("quads.wgsl"); 2], None, 1));
        Self { parts, made: RefCell::default() }
    }

    pub(super) fn of_program(device: &wgpu::Device, layouts: &Layouts, program: &Program) -> Self {
        let parts = attempt(device, || {
            let uniforms = [blocks(wgpu::BufferBindingType::Storage { read_only: true }); 2];
            let images = program.images.iter().flat_map(|_| TEXTURE_AND_SAMPLER);
            let own = layout(device, uniforms.into_iter().chain(images));
            Parts::new(device, layouts, program.wgsl.each_ref().map(String::as_str), Some(own), program.outputs)
        });
        Self { parts, made: RefCell::default() }
    }

    pub(super) fn own_layout(&self) -> Option<&wgpu::BindGroupLayout> {
        self.parts.as_ref().ok()?.own_layout.as_ref()
    }
}

/// A vertex buffer's stride, step and attributes. One without attributes is not bound.
type Slot = (usize, VertexStepMode, Vec<wgpu::VertexAttribute>);

/// The first slot is for quads or a swarm's members, and the rest for an attribute each.
fn slots(style: Style) -> Vec<Slot> {
    let mut fields = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4].to_vec();
    if style.primitive == Primitive::Swarm {
        return vec![(size_of::<Member>(), VertexStepMode::Instance, fields)];
    }
    fields.retain(|field| style.feeds[field.shader_location as usize] == Feed::Quads);
    let columns = (0..).zip(style.feeds).map(|(location, feed)| {
        let column = wgpu::vertex_attr_array![location => Float32x4].to_vec();
        match feed {
            Feed::Unused | Feed::Quads => Slot::default(),
            Feed::PerVertex => (size_of::<Vec4>(), VertexStepMode::Vertex, column),
            Feed::PerInstance => (size_of::<Vec4>(), VertexStepMode::Instance, column),
            Feed::Constant => (0, VertexStepMode::Instance, column),
        }
    });
    let mut slots: Vec<_> =
        std::iter::once((size_of::<Vertex>(), VertexStepMode::Vertex, fields)).chain(columns).collect();
    while slots.pop_if(|last| last.2.is_empty()).is_some() {}
    slots
}

/// The vertex function and the fragment function.
fn entry_points(paint: Paint, primitive: Primitive) -> [&'static str; 2] {
    let vertex = if primitive == Primitive::Swarm { "swarm" } else { "place" };
    match paint {
        Paint::Own => ["main", "main"],
        _ if primitive == Primitive::Layer => ["cover", "layer"],
        Paint::Solid => [vertex, "solid"],
        Paint::Textured => [vertex, "textured"],
        Paint::Sharpened => [vertex, "sharpened"],
    }
}

impl Parts {
    fn new(
        device: &wgpu::Device,
        layouts: &Layouts,
        wgsl: [&str; 2],
        own_layout: Option<wgpu::BindGroupLayout>,
        outputs: usize,
    ) -> Self {
        let module = |code: &str| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(code.into()),
            })
        };
        let groups = [Some(&layouts.globals), Some(&layouts.texture), own_layout.as_ref()];
        let bind_group_layouts = &groups[..if own_layout.is_some() { 3 } else { 2 }];
        let layout =
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
        Self { modules: wgsl.map(module), layout, own_layout, outputs }
    }

    fn make(&self, device: &wgpu::Device, Key { attachments, style, paint }: Key) -> Result<wgpu::RenderPipeline> {
        let slots = slots(style);
        let buffers: Vec<_> = slots
            .iter()
            .map(|&(stride, step_mode, ref attributes)| {
                (!attributes.is_empty()).then_some(wgpu::VertexBufferLayout {
                    array_stride: stride as u64,
                    step_mode,
                    attributes,
                })
            })
            .collect();
        let written = (0..).zip(style.color_mask).map(|(bit, written)| u32::from(written) << bit).sum();
        let target = |(index, format)| {
            let write_mask = wgpu::ColorWrites::from_bits_truncate(if index < self.outputs { written } else { 0 });
            Some(wgpu::ColorTargetState { format, blend: blend(style.blend), write_mask })
        };
        let targets: Vec<_> = attachments.formats.into_iter().flatten().enumerate().map(target).collect();
        let entries = entry_points(paint, style.primitive);
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.modules[0],
                entry_point: Some(entries[0]),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: primitive(device, style),
            depth_stencil: attachments.depth_stencil.then(|| depth_stencil(style)),
            multisample: wgpu::MultisampleState { count: attachments.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.modules[1],
                entry_point: Some(entries[1]),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        };
        attempt(device, || device.create_render_pipeline(&descriptor))
    }
}

impl Gpu {
    pub(super) fn pipeline(&mut self, pipelines: &Pipelines, key: Key) -> Option<wgpu::RenderPipeline> {
        let make = || {
            if key.style.wireframe && !self.device.features().contains(wgpu::Features::POLYGON_MODE_LINE) {
                self.warnings.say("This adapter cannot draw wireframes, so shapes stay filled.".to_owned());
            }
            let made = pipelines.parts.as_ref().map_err(Clone::clone).and_then(|parts| parts.make(&self.device, key));
            made.map_err(|why| {
                self.warnings.say(format!("The adapter refused a shader, so the game goes on without it: {why}"))
            })
            .ok()
        };
        pipelines.made.borrow_mut().entry(key).or_insert_with(make).clone()
    }
}
