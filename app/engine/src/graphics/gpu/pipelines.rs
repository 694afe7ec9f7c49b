//! Render pipelines, made when a style is first drawn with a program.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use wgpu::{BlendFactor, BlendOperation, CompareFunction, ShaderStages};

use super::surfaces::DEPTH_STENCIL;
use super::{Gpu, attempt};
use crate::graphics::geometry::Vertex;
use crate::graphics::list::{Feed, Stencil, Style};
use crate::graphics::shader::Program;
use crate::graphics::{BlendAlpha, BlendMode, Compare, Cull, MAX_CANVASES, Result, StencilAction, Winding};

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
    /// Only the built-in program has a cheaper way to draw without a texture.
    pub solid: bool,
}

/// A program on the device.
pub(in crate::graphics) struct Pipelines {
    modules: Result<[wgpu::ShaderModule; 2]>,
    layout: wgpu::PipelineLayout,
    /// For a game's uniforms and extra images.
    pub(super) own_layout: Option<wgpu::BindGroupLayout>,
    outputs: usize,
    /// `None` where the device refused.
    made: RefCell<FxHashMap<Key, Option<wgpu::RenderPipeline>>>,
}

impl Pipelines {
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
        Self { modules: attempt(device, || wgsl.map(module)), layout, own_layout, outputs, made: RefCell::default() }
    }

    pub(super) fn built_in(device: &wgpu::Device, layouts: &Layouts) -> Self {
        Self::new(device, layouts, [include_str!("quads.wgsl"); 2], None, 1)
    }

    pub(super) fn of_program(device: &wgpu::Device, layouts: &Layouts, program: &Program) -> Self {
        let uniforms = [blocks(wgpu::BufferBindingType::Storage { read_only: true }); 2];
        let own = layout(device, uniforms.into_iter().chain(program.images.iter().flat_map(|_| TEXTURE_AND_SAMPLER)));
        Self::new(device, layouts, program.wgsl.each_ref().map(String::as_str), Some(own), program.outputs)
    }

    fn make(&self, device: &wgpu::Device, Key { attachments, style, solid }: Key) -> Result<wgpu::RenderPipeline> {
        let [vertex, fragment] = self.modules.as_ref().map_err(Clone::clone)?;
        let in_quads = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
        let in_quads: Vec<_> =
            in_quads.into_iter().filter(|field| style.feeds[field.shader_location as usize] == Feed::Quads).collect();
        let columns: Vec<_> =
            (0..style.feeds.len() as u32).map(|location| wgpu::vertex_attr_array![location => Float32x4]).collect();
        let buffer = |array_stride, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        };
        let quads = buffer(size_of::<Vertex>() as u64, wgpu::VertexStepMode::Vertex, &in_quads[..])
            .filter(|_| !in_quads.is_empty());
        let mut buffers: Vec<_> = std::iter::once(quads)
            .chain(style.feeds.iter().zip(&columns).map(|(feed, column)| match feed {
                Feed::Unused | Feed::Quads => None,
                Feed::PerVertex => buffer(16, wgpu::VertexStepMode::Vertex, &column[..]),
                Feed::PerInstance => buffer(16, wgpu::VertexStepMode::Instance, &column[..]),
                Feed::Constant => buffer(0, wgpu::VertexStepMode::Instance, &column[..]),
            }))
            .collect();
        while buffers.pop_if(|last| last.is_none()).is_some() {}

        let written = (0..).zip(style.color_mask).map(|(bit, written)| u32::from(written) << bit).sum();
        let target = |(index, format)| {
            let write_mask = wgpu::ColorWrites::from_bits_truncate(if index < self.outputs { written } else { 0 });
            Some(wgpu::ColorTargetState { format, blend: blend(style.blend), write_mask })
        };
        let targets: Vec<_> = attachments.formats.into_iter().flatten().enumerate().map(target).collect();
        let entries = match style.feeds[0] {
            _ if self.own_layout.is_some() => ["main", "main"],
            Feed::Unused => ["cover", "layer"],
            _ => ["place", if solid { "solid" } else { "textured" }],
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: vertex,
                entry_point: Some(entries[0]),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: primitive(device, style),
            depth_stencil: attachments.depth_stencil.then(|| depth_stencil(style)),
            multisample: wgpu::MultisampleState { count: attachments.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: fragment,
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
            let made = pipelines.make(&self.device, key);
            made.map_err(|why| {
                self.warnings.say(format!("The adapter refused a shader, so the game goes on without it: {why}"))
            })
            .ok()
        };
        pipelines.made.borrow_mut().entry(key).or_insert_with(make).clone()
    }
}

fn blend((mode, alpha): (BlendMode, BlendAlpha)) -> Option<wgpu::BlendState> {
    use BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, SrcAlpha, Zero};
    let source = if alpha == BlendAlpha::Multiply { SrcAlpha } else { One };
    let (operation, color_source, alpha_source, dst_factor) = match mode {
        BlendMode::None => return None,
        BlendMode::Alpha => (BlendOperation::Add, source, One, OneMinusSrcAlpha),
        BlendMode::Add => (BlendOperation::Add, source, Zero, One),
        BlendMode::Subtract => (BlendOperation::ReverseSubtract, source, Zero, One),
        BlendMode::Multiply => (BlendOperation::Add, Dst, Dst, Zero),
        BlendMode::Lighten => (BlendOperation::Max, One, One, One),
        BlendMode::Darken => (BlendOperation::Min, One, One, One),
        BlendMode::Screen => (BlendOperation::Add, source, One, OneMinusSrc),
        BlendMode::Replace => (BlendOperation::Add, source, One, Zero),
    };
    let component = |src_factor| wgpu::BlendComponent { src_factor, dst_factor, operation };
    Some(wgpu::BlendState { color: component(color_source), alpha: component(alpha_source) })
}

fn primitive(device: &wgpu::Device, style: Style) -> wgpu::PrimitiveState {
    let wireframe = style.wireframe && device.features().contains(wgpu::Features::POLYGON_MODE_LINE);
    wgpu::PrimitiveState {
        topology: if style.points { wgpu::PrimitiveTopology::PointList } else { wgpu::PrimitiveTopology::TriangleList },
        front_face: if style.cull.1 == Winding::Clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
        cull_mode: match style.cull.0 {
            Cull::None => None,
            Cull::Back => Some(wgpu::Face::Back),
            Cull::Front => Some(wgpu::Face::Front),
        },
        polygon_mode: if wireframe { wgpu::PolygonMode::Line } else { wgpu::PolygonMode::Fill },
        ..Default::default()
    }
}

/// The comparison of a new value with the stored one, and the same with its sides swapped.
fn comparison(compare: Compare) -> [CompareFunction; 2] {
    match compare {
        Compare::Always => [CompareFunction::Always; 2],
        Compare::Never => [CompareFunction::Never; 2],
        Compare::Equal => [CompareFunction::Equal; 2],
        Compare::NotEqual => [CompareFunction::NotEqual; 2],
        Compare::Less => [CompareFunction::Less, CompareFunction::Greater],
        Compare::LessOrEqual => [CompareFunction::LessEqual, CompareFunction::GreaterEqual],
        Compare::Greater => [CompareFunction::Greater, CompareFunction::Less],
        Compare::GreaterOrEqual => [CompareFunction::GreaterEqual, CompareFunction::LessEqual],
    }
}

fn depth_stencil(style: Style) -> wgpu::DepthStencilState {
    let face = match style.stencil {
        // LÖVE's stencil test reads "stored, comparison, value".
        Stencil::Test(compare) => {
            wgpu::StencilFaceState { compare: comparison(compare)[1], ..wgpu::StencilFaceState::IGNORE }
        }
        Stencil::Write(action) => {
            let pass_op = match action {
                StencilAction::Replace => wgpu::StencilOperation::Replace,
                StencilAction::Increment => wgpu::StencilOperation::IncrementClamp,
                StencilAction::Decrement => wgpu::StencilOperation::DecrementClamp,
                StencilAction::IncrementWrap => wgpu::StencilOperation::IncrementWrap,
                StencilAction::DecrementWrap => wgpu::StencilOperation::DecrementWrap,
                StencilAction::Invert => wgpu::StencilOperation::Invert,
            };
            wgpu::StencilFaceState { pass_op, ..wgpu::StencilFaceState::IGNORE }
        }
    };
    wgpu::DepthStencilState {
        format: DEPTH_STENCIL,
        depth_write_enabled: Some(style.depth.1),
        depth_compare: Some(comparison(style.depth.0)[0]),
        stencil: wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff },
        bias: Default::default(),
    }
}
