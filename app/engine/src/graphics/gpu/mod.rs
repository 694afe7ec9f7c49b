//! The game's own wgpu device, and the rendering of draw lists on it.

mod bloom;
mod buffers;
mod compose;
mod encode;
mod filters;
mod layers;
mod pipelines;
mod readback;
mod surfaces;
mod worker;

use std::rc::Rc;
use std::sync::{Arc, Mutex};

pub(super) use pipelines::Pipelines;
use readback::Readback;
use rustc_hash::FxHashSet;
pub(super) use surfaces::{Surface, texture_format};
pub(super) use worker::Deliver;
use worker::{Done, Job, Worker};

use super::list::Pass;
use super::present::Screen;
use super::texture::Storage;
use super::{Error, Format, Frame, RendererInfo, Result, refuse};

const FULL_FLOATS: wgpu::Features = wgpu::Features::FLOAT32_FILTERABLE.union(wgpu::Features::FLOAT32_BLENDABLE);

/// What to read back once the passes are rendered.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Nothing,
    Screen,
    /// One of its mipmap levels.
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
    /// The first error that no scope caught. By default wgpu would panic.
    failure: Arc<Mutex<Option<String>>>,
    layouts: pipelines::Layouts,
    built_in: Rc<Pipelines>,
    buffers: buffers::Buffers,
    textures: surfaces::Shared,
    screen: Rc<Storage>,
    filters: filters::Filters,
    bloom: Option<bloom::Chain>,
    bloom_has_failed: bool,
    /// Whether long batches are composed into layers.
    composes: bool,
    spares: layers::Spares,
    spare_readback: Option<wgpu::Buffer>,
    worker: Worker,
    pub warnings: Warnings,
}

/// Runs `work`, and returns wgpu's complaint about it instead of treating that as a failure of the frame.
fn attempt<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [OutOfMemory, Internal, Validation].map(|filter| device.push_error_scope(filter));
    let made = work();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(made), |error| refuse(one_line(error)))
}

fn one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn request_device(backends: wgpu::Backends) -> Result<(wgpu::Device, wgpu::Queue)> {
    // Validation layers cost every draw dearly, and are on by default in debug builds.
    let flags = wgpu::InstanceFlags::empty();
    let descriptor =
        wgpu::InstanceDescriptor { backends, flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
        Error("No graphics adapter was found. Install a Vulkan driver (on Debian, mesa-vulkan-drivers).".to_owned())
    })?;
    let welcome = wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER | wgpu::Features::POLYGON_MODE_LINE | FULL_FLOATS;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("game"),
        required_features: adapter.features() & welcome,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|why| Error(format!("The graphics adapter could not be opened: {why}")))
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let (device, queue) =
            request_device(wgpu::Backends::PRIMARY).or_else(|_| request_device(wgpu::Backends::SECONDARY))?;
        let failure = Arc::new(Mutex::new(None));
        let note = {
            let failure = failure.clone();
            move |message: String| {
                if let Ok(mut first) = failure.lock() {
                    first.get_or_insert(message);
                }
            }
        };
        let note_loss = note.clone();
        device.set_device_lost_callback(move |_, why| {
            note_loss(format!("the device was lost ({why}); restart the game"))
        });
        device.on_uncaptured_error(Arc::new(move |error| note(one_line(&error))));
        let layouts = pipelines::Layouts::new(&device);
        Ok(Self {
            built_in: Rc::new(Pipelines::built_in(&device, &layouts)),
            buffers: buffers::Buffers::new(&device, &layouts),
            textures: surfaces::Shared::new(),
            screen: Rc::new(Storage::blank(1, 1, Format::Rgba8)),
            filters: filters::Filters::new(&device),
            bloom: None,
            bloom_has_failed: false,
            composes: device.adapter_info().device_type == wgpu::DeviceType::Cpu
                && device.features().contains(FULL_FLOATS),
            spares: layers::Spares::default(),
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

    fn check(&self) -> Result<()> {
        let failure = self.failure.lock().ok().and_then(|mut failure| failure.take());
        failure.map_or(Ok(()), |why| refuse(format!("The graphics adapter refused a frame: {why}")))
    }

    fn prepare_screen(&mut self, screen: Screen) {
        let blooms = screen.bloom.is_some() && !self.bloom_has_failed;
        let format = if blooms { Format::Rgba16f } else { Format::Rgba8 };
        let wanted = Storage::blank(screen.width, screen.height, format).with_samples(screen.msaa);
        let shape = |storage: &Storage| (storage.width, storage.height, storage.format, storage.samples);
        if shape(&wanted) == shape(&self.screen) {
            return;
        }
        match blooms.then(|| attempt(&self.device.clone(), || self.bloom_chain(&wanted))).transpose() {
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
        deliver: Option<Deliver>,
    ) -> Result<()> {
        // The frame before reads the buffers that this one writes.
        self.finish()?;
        self.prepare_screen(screen);
        let layers = self.take_layers(passes);
        self.buffers.upload(&self.device, &self.queue, &self.layouts, passes);
        let (mut encoder, mut start) =
            (self.device.create_command_encoder(&Default::default()), encode::Start::default());
        for pass in passes {
            self.encode(&mut encoder, pass, start);
            start = start.after(pass);
        }
        let texture = match output {
            Output::Nothing => None,
            Output::Canvas(canvas, level) => Some(self.level_as_bytes(&mut encoder, canvas, level)),
            Output::Screen => {
                let finished = screen.bloom.and_then(|settings| self.apply_bloom(&mut encoder, settings));
                finished.or_else(|| Some(self.surface(&self.screen.clone()).texture.clone()))
            }
        };
        let is_screen = matches!(output, Output::Screen);
        let readback = texture.map(|texture| {
            Readback::encode(&self.device, &mut encoder, &texture, self.spare_readback.take(), is_screen)
        });
        let commands = encoder.finish();
        self.check()?;
        self.worker.begin(Job { layers, commands, readback, deliver });
        Ok(())
    }

    /// Waits for what is being rendered.
    pub fn finish(&mut self) -> Result<Option<Frame>> {
        let Done { layers, buffer, frame } = self.worker.finish()?;
        self.spares.quads.extend(layers.into_iter().map(|layer| layer.composition.quads));
        self.spare_readback = buffer.or(self.spare_readback.take());
        self.check().map(|()| frame)
    }
}
