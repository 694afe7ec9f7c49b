//! Finds the adapter, opens a device on it, and catches what wgpu would otherwise panic about.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wgpu::Features;

use crate::graphics::{Error, Result, refuse};

pub(super) const FULL_FLOATS: Features = Features::FLOAT32_FILTERABLE.union(Features::FLOAT32_BLENDABLE);
/// What is used if the adapter has it.
const WELCOME: Features = Features::ADDRESS_MODE_CLAMP_TO_BORDER.union(Features::POLYGON_MODE_LINE).union(FULL_FLOATS);

pub(super) fn find_adapter(backends: wgpu::Backends) -> Option<wgpu::Adapter> {
    // Validation layers cost every draw dearly, and are on by default in debug builds.
    let flags = wgpu::InstanceFlags::empty();
    let descriptor =
        wgpu::InstanceDescriptor { backends, flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(wgpu::Instance::new(descriptor.with_env()).request_adapter(&options)).ok()
}

/// The first one is never dropped, as a driver that is unloaded can crash the threads that have used it.
pub(super) fn adapter() -> Result<wgpu::Adapter> {
    static FIRST: OnceLock<Option<wgpu::Adapter>> = OnceLock::new();
    let find = || find_adapter(wgpu::Backends::PRIMARY).or_else(|| find_adapter(wgpu::Backends::SECONDARY));
    let adapter = match FIRST.get_or_init(find) {
        // The devices of one OpenGL adapter would share a context, and upset each other's state.
        Some(first) if first.get_info().backend == wgpu::Backend::Gl => find_adapter(wgpu::Backends::GL),
        first => first.clone(),
    };
    adapter.map_or_else(
        || refuse("No graphics adapter was found. Install a Vulkan driver (on Debian, mesa-vulkan-drivers)."),
        Ok,
    )
}

pub(in crate::graphics) fn longest_side() -> Option<u32> {
    adapter().ok().map(|adapter| adapter.limits().max_texture_dimension_2d)
}

/// A software driver keeps textures in the C heap, where glibc would hold on to more and more of what earlier games freed.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn return_freed_memory() {
    // SAFETY: this is the function's documented signature, and it takes no pointers.
    unsafe extern "C" {
        safe fn malloc_trim(kept_bytes: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}

pub(super) fn open(
    adapter: &wgpu::Adapter,
    features: Features,
    limits: wgpu::Limits,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_freed_memory();
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("game"),
        required_features: features & WELCOME,
        required_limits: limits,
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|why| Error(format!("The graphics adapter could not be opened: {why}")))
}

fn one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Runs `work`, and returns wgpu's complaint about it instead of treating that as a failure of the frame.
pub(super) fn attempt<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [OutOfMemory, Internal, Validation].map(|filter| device.push_error_scope(filter));
    let made = work();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(made), |error| refuse(one_line(error)))
}

/// The first of a device's errors that no attempt caught.
#[derive(Clone, Default)]
pub(super) struct Failure(Arc<Mutex<Option<String>>>);

impl Failure {
    pub fn of(device: &wgpu::Device) -> Self {
        let failure = Self::default();
        let (on_loss, on_error) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, why| {
            on_loss.note(format!("the device was lost ({why}); restart the game"))
        });
        device.on_uncaptured_error(Arc::new(move |error| on_error.note(one_line(&error))));
        failure
    }

    fn note(&self, message: String) {
        self.0.lock().get_or_insert(message);
    }

    pub fn check(&self) -> Result<()> {
        self.0.lock().take().map_or(Ok(()), |why| refuse(format!("The graphics adapter refused a frame: {why}")))
    }
}
