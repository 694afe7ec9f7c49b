//! The game's own wgpu device, and the rendering of draw lists on it.

mod bloom;
mod buffers;
mod compose;
mod device;
mod encode;
mod filters;
mod fixed_state;
mod glow;
mod layers;
mod pipelines;
mod readback;
mod surfaces;
#[cfg(test)]
mod tests;
mod worker;

use std::rc::Rc;
use std::sync::Arc;

pub(super) use device::longest_side;
use device::{FULL_FLOATS, Failure, attempt};
pub(super) use pipelines::Pipelines;
use readback::{Finish, Readback};
use rustc_hash::FxHashSet;
pub(super) use surfaces::{Surface, needs_full_floats, texture_format};
use worker::{Done, Job, Worker};

use super::list::Pass;
use super::present::Screen;
use super::storage::Storage;
use super::{Audience, Format, Frame, Mipmaps, RendererInfo, Result, Timing};

/// What to read back once the passes are rendered.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Nothing,
    Screen,
    /// One of its mipmap levels, in [`Gpu::stored_format`].
    Canvas(&'a Storage, u32),
}

#[derive(Default)]
pub(super) struct Warnings {
    pub unread: Vec<String>,
    said: FxHashSet<String>,
}

impl Warnings {
    fn say(&mut self, message: String) {
        if self.said.insert(message.clone()) {
            self.unread.push(message);
        }
    }
}

pub(super) struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    failure: Failure,
    /// Whether the adapter draws on the processor.
    pub is_software: bool,
    layouts: pipelines::Layouts,
    built_in: Rc<Pipelines>,
    buffers: buffers::Buffers,
    textures: surfaces::Shared,
    screen: Rc<Storage>,
    filters: filters::Filters,
    bloom: Option<bloom::Chain>,
    bloom_has_failed: bool,
    layers: layers::Layers,
    spare_readback: Option<wgpu::Buffer>,
    worker: Worker,
    pub warnings: Warnings,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let adapter = device::adapter()?;
        Self::with(&adapter, adapter.features(), adapter.limits())
    }

    fn with(adapter: &wgpu::Adapter, features: wgpu::Features, limits: wgpu::Limits) -> Result<Self> {
        let (device, queue) = device::open(adapter, features, limits)?;
        let (failure, layouts) = (Failure::of(&device), pipelines::Layouts::new(&device));
        Ok(Self {
            is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            built_in: Rc::new(Pipelines::built_in(&device, &layouts)),
            buffers: buffers::Buffers::new(&device, &layouts),
            textures: surfaces::Shared::new()?,
            screen: Rc::new(Storage::canvas([1, 1], Format::Rgba8, Mipmaps::None, 0)),
            filters: filters::Filters::new(&device),
            bloom: None,
            bloom_has_failed: false,
            layers: layers::Layers::default(),
            spare_readback: None,
            worker: Worker::start(device.clone(), queue.clone())?,
            warnings: Warnings::default(),
            layouts,
            failure,
            device,
            queue,
        })
    }

    pub fn info(&self) -> RendererInfo {
        let info = self.device.adapter_info();
        RendererInfo {
            backend: format!("{:?}", info.backend),
            version: info.driver_info,
            vendor: info.driver,
            device: info.name,
        }
    }

    /// Whether to do on the processor what a software adapter is slow at. That code knows nothing of gamma.
    fn paints_itself(&self, screen: Screen) -> bool {
        self.is_software && !screen.gamma_correct
    }

    fn prepare_screen(&mut self, screen: Screen) {
        let blooms = screen.bloom.is_some() && !self.bloom_has_failed;
        let needs_chain = blooms && !self.paints_itself(screen);
        let plain = if screen.gamma_correct { Format::Srgba8 } else { Format::Rgba8 };
        let format = if blooms { Format::Rgba16f } else { plain };
        let wanted = Storage::canvas([screen.width, screen.height], format, Mipmaps::None, screen.msaa);
        let shape = |storage: &Storage| (storage.size(), storage.format, storage.samples);
        if shape(&wanted) == shape(&self.screen) && needs_chain == self.bloom.is_some() {
            return;
        }
        let chain = || attempt(&self.device.clone(), || self.bloom_chain(&wanted, screen.gamma_correct));
        match needs_chain.then(chain).transpose() {
            Ok(chain) => (self.screen, self.bloom) = (Rc::new(wanted), chain),
            Err(why) => {
                self.warnings.say(format!("The game goes on without bloom: {why}"));
                self.bloom_has_failed = true;
                self.prepare_screen(screen);
            }
        }
    }

    /// Starts rendering the passes and reading `output`. The pixels go to `deliver`, or else to [`Self::finish`].
    pub fn render(
        &mut self,
        passes: &mut [Pass],
        screen: Screen,
        output: Output,
        deliver: Option<(Arc<dyn Audience>, Timing)>,
    ) -> Result<()> {
        // The frame before reads the buffers that this one writes.
        self.finish()?;
        self.prepare_screen(screen);
        if self.paints_itself(screen) && self.device.features().contains(FULL_FLOATS) {
            self.take_layers(passes);
        }
        self.buffers.upload(&self.device, &self.queue, &self.layouts, passes);
        let (mut encoder, mut start) =
            (self.device.create_command_encoder(&Default::default()), encode::Start::default());
        for pass in passes {
            self.encode(&mut encoder, pass, start);
            start = start.after(pass);
        }
        let source = match output {
            Output::Nothing => None,
            Output::Canvas(canvas, level) => Some((self.surface(canvas).texture.clone(), level)),
            Output::Screen => {
                let finished = screen.bloom.and_then(|settings| self.apply_bloom(&mut encoder, settings));
                Some((finished.unwrap_or_else(|| self.surface(&self.screen.clone()).texture.clone()), 0))
            }
        };
        let finish = match (output, screen.bloom) {
            (Output::Screen, Some(settings)) if self.paints_itself(screen) && !self.bloom_has_failed => {
                Finish::Bloom(settings)
            }
            (Output::Screen, _) => Finish::Screen,
            _ => Finish::Canvas,
        };
        let readback = source.map(|(texture, level)| {
            Readback::encode(&self.device, &mut encoder, (&texture, level), self.spare_readback.take(), finish)
        });
        let (commands, layers) = (encoder.finish(), std::mem::take(&mut self.layers.waiting));
        self.failure.check()?;
        self.worker.begin(Job { layers, commands, readback, deliver });
        Ok(())
    }

    /// Waits for what is being rendered.
    pub fn finish(&mut self) -> Result<Option<Frame>> {
        let Some(Done { layers, buffer, frame }) = self.worker.finish()? else { return Ok(None) };
        self.layers.take_back(layers);
        self.spare_readback = buffer.or(self.spare_readback.take());
        self.failure.check().map(|()| frame)
    }
}
