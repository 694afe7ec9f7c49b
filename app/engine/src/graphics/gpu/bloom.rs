//! Finishes a floating-point screen: its bright parts are blurred and added back, then it is tone mapped and dithered.

use wgpu::{BindingResource, TextureFormat};

use super::buffers::bind_group;
use super::surfaces::{Surface, create_texture, level_view};
use crate::graphics::Bloom as Settings;

const GLOW_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The glow starts at a quarter of the screen's size, and each further level halves it and doubles its reach.
const LEVELS: usize = 4;

struct Step {
    pipeline: wgpu::RenderPipeline,
    inputs: wgpu::BindGroup,
    output: wgpu::TextureView,
    adds: bool,
}

/// The steps for one screen texture.
struct Chain {
    screen: wgpu::Texture,
    steps: Vec<Step>,
    finished: wgpu::Texture,
}

pub(super) struct Bloom {
    /// Extract, shrink, grow and finish.
    pipelines: [wgpu::RenderPipeline; 4],
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    settings: wgpu::Buffer,
    chain: Option<Chain>,
}

impl Bloom {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("bloom.wgsl"));
        let [texture, sampler] = super::pipelines::TEXTURE_AND_SAMPLER;
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layout = super::pipelines::layout(device, [texture, texture, sampler, uniform]);
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let pipeline_layout = device.create_pipeline_layout(&descriptor);
        let pipeline = |entry, format, blend| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(&pipeline_layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let linear = wgpu::FilterMode::Linear;
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            pipelines: [
                pipeline("extract", GLOW_FORMAT, None),
                pipeline("shrink", GLOW_FORMAT, None),
                pipeline("grow", GLOW_FORMAT, Some(wgpu::BlendState::ALPHA_BLENDING)),
                pipeline("finish", TextureFormat::Rgba8Unorm, None),
            ],
            layout,
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            settings: device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 16,
                usage,
                mapped_at_creation: false,
            }),
            chain: None,
        }
    }

    fn chain_for(&self, device: &wgpu::Device, screen: &Surface) -> Chain {
        let size = [screen.texture.width(), screen.texture.height()];
        let glow: [_; LEVELS] = std::array::from_fn(|level| {
            level_view(&create_texture(device, size.map(|side| side.div_ceil(4 << level)), GLOW_FORMAT, 1, 1), 0)
        });
        let finished = create_texture(device, size, TextureFormat::Rgba8Unorm, 1, 1);
        let [extract, shrink, grow, finish] = &self.pipelines;
        let step = |pipeline: &wgpu::RenderPipeline, input, output: &wgpu::TextureView| {
            let views = [input, &screen.view].map(BindingResource::TextureView);
            let others = [BindingResource::Sampler(&self.sampler), self.settings.as_entire_binding()];
            let inputs = bind_group(device, &self.layout, views.into_iter().chain(others));
            Step { pipeline: pipeline.clone(), inputs, output: output.clone(), adds: pipeline == grow }
        };
        let mut steps = vec![step(extract, &screen.view, &glow[0])];
        steps.extend(glow.windows(2).map(|pair| step(shrink, &pair[0], &pair[1])));
        steps.extend(glow.windows(2).rev().map(|pair| step(grow, &pair[1], &pair[0])));
        steps.push(step(finish, &glow[0], &level_view(&finished, 0)));
        Chain { screen: screen.texture.clone(), steps, finished }
    }

    /// Returns the texture that will hold the result.
    pub fn apply(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        screen: &Surface,
        settings: Settings,
    ) -> wgpu::Texture {
        let chain = self
            .chain
            .take()
            .filter(|chain| chain.screen == screen.texture)
            .unwrap_or_else(|| self.chain_for(device, screen));
        queue.write_buffer(&self.settings, 0, bytemuck::cast_slice(&[settings.strength, settings.threshold]));
        for step in &chain.steps {
            let load = if step.adds { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
            let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
            let output =
                wgpu::RenderPassColorAttachment { view: &step.output, depth_slice: None, resolve_target: None, ops };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(output)],
                ..Default::default()
            });
            pass.set_pipeline(&step.pipeline);
            pass.set_bind_group(0, &step.inputs, &[]);
            pass.draw(0..3, 0..1);
        }
        self.chain.insert(chain).finished.clone()
    }
}
