//! Passes that fill one texture from others, by a function of `filters.wgsl`.

use rustc_hash::FxHashMap;
use wgpu::{BindingResource, TextureFormat, TextureView};

use super::buffers::bind_group;
use super::pipelines::{TEXTURE_AND_SAMPLER, layout};

pub(super) struct Filters {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    /// One that blends texels, and one that does not.
    samplers: [wgpu::Sampler; 2],
    pub settings: wgpu::Buffer,
    pipelines: FxHashMap<(&'static str, TextureFormat), wgpu::RenderPipeline>,
}

/// A filter with its inputs and output, which can run again and again.
pub(super) struct Step {
    pipeline: wgpu::RenderPipeline,
    inputs: wgpu::BindGroup,
    output: TextureView,
    blends: bool,
}

impl Filters {
    pub fn new(device: &wgpu::Device) -> Self {
        let sampler = |filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            device: device.clone(),
            module: device.create_shader_module(wgpu::include_wgsl!("filters.wgsl")),
            samplers: [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(sampler),
            settings: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage,
                mapped_at_creation: false,
            }),
            pipelines: FxHashMap::default(),
        }
    }

    /// `inputs` are the shader's `source` and, if the function reads it, its `screen`. A function either always blends or never does.
    pub fn step(
        &mut self,
        function: &'static str,
        inputs: &[&TextureView],
        output: &TextureView,
        blends: bool,
    ) -> Step {
        let (device, module, format) = (&self.device, &self.module, output.texture().format());
        let ty = wgpu::BufferBindingType::Uniform;
        let uniform = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = layout(device, std::iter::once(uniform).chain(inputs.iter().flat_map(|_| TEXTURE_AND_SAMPLER)));
        let make = || {
            let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
            let blend = blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(function),
                layout: Some(&device.create_pipeline_layout(&groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(function),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let pipeline = self.pipelines.entry((function, format)).or_insert_with(make).clone();
        let images = inputs
            .iter()
            .zip(&self.samplers)
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        let inputs = bind_group(device, &layout, std::iter::once(self.settings.as_entire_binding()).chain(images));
        Step { pipeline, inputs, output: output.clone(), blends }
    }
}

impl Step {
    pub fn run(&self, encoder: &mut wgpu::CommandEncoder) {
        let load = if self.blends { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let output =
            wgpu::RenderPassColorAttachment { view: &self.output, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(output)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.inputs, &[]);
        pass.draw(0..3, 0..1);
    }
}
