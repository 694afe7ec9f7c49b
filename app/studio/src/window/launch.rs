//! Opens the native window.

use eframe::egui;
use source::Project;

use super::{ICON, Places, Studio};

pub(super) const SMALLEST: [f32; 2] = [720.0, 420.0];

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Gives the project that is opened first `ffi`, whether or not it has been trusted before.
    pub trust: bool,
    pub places: Places,
}

/// Why there is no window, with the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Cannot open a window, as no display could be reached. Start Cartwright from a desktop; `run --headless`, \
         `check`, `graph` and `docs` need none. ({0})"
    )]
    NoDisplay(String),
    #[error(
        "Cannot draw the window, as no graphics adapter could be used. Install your graphics card's driver; on Linux \
         without a card, install Mesa's (Debian: mesa-vulkan-drivers). ({0})"
    )]
    NoAdapter(String),
}

/// Shows `project`, or else the gallery, until the window is closed.
pub fn run(project: Option<Project>, options: Options) -> Result<(), Error> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("cartwright")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size(SMALLEST)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default());
    let mut native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    native.wgpu_options.surface = eframe::egui_wgpu::SurfaceConfig::LOW_LATENCY;
    let create: eframe::AppCreator =
        Box::new(|creation| Ok(Box::new(Studio::new(&creation.egui_ctx, project, options))));
    eframe::run_native("Cartwright", native, create).map_err(|error| match error {
        eframe::Error::Wgpu(error) => Error::NoAdapter(error.to_string()),
        // Before its reason, winit names the line of its own source that failed.
        error => Error::NoDisplay(error.to_string().rsplit(": ").next().unwrap_or_default().to_owned()),
    })
}
