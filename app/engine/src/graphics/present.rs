//! The end of a frame: the screen's settings, rendering, and reading pixels back.

use std::sync::Arc;

use super::gpu::{Gpu, Output};
use super::{Audience, Error, Frame, Graphics, Result, Stats, Texture, Timing, refuse};
use crate::pixels::ImageData;

const MAX_SCREEN_SIDE: u32 = 8192;

/// With this, the screen holds floating-point colours, and glows, is tone mapped and is dithered on its way out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bloom {
    pub strength: f32,
    /// The brightness above which a pixel glows.
    pub threshold: f32,
}

pub struct RendererInfo {
    pub backend: String,
    pub version: String,
    pub vendor: String,
    pub device: String,
}

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub width: u32,
    pub height: u32,
    pub msaa: u32,
    pub bloom: Option<Bloom>,
    pub gamma_correct: bool,
}

impl Screen {
    pub fn new(width: u32, height: u32) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, MAX_SCREEN_SIDE));
        Self { width, height, msaa: 0, bloom: None, gamma_correct: false }
    }
}

pub(super) enum Screenshot {
    None,
    Wanted,
    Taken(Frame),
}

fn opened(gpu: &mut Option<Result<Gpu>>) -> Result<&mut Gpu> {
    gpu.get_or_insert_with(Gpu::open).as_mut().map_err(|error| Error::clone(error))
}

impl Graphics {
    pub fn size(&self) -> (u32, u32) {
        (self.screen.width, self.screen.height)
    }

    /// Sides are kept within 1 and 8192. What is on the screen is lost.
    pub fn resize(&mut self, width: u32, height: u32) {
        let Screen { width, height, .. } = Screen::new(width, height);
        if (width, height) != self.size() {
            self.screen = Screen { width, height, ..self.screen };
            self.discard_screen();
        }
    }

    /// Any count above 1 gives four samples.
    pub fn set_msaa(&mut self, samples: u32) {
        self.screen.msaa = samples;
    }

    /// Whether colours are mixed as linear light. Images, canvases and shaders go by what it was when they were made.
    pub fn is_gamma_correct(&self) -> bool {
        self.screen.gamma_correct
    }

    pub fn set_gamma_correct(&mut self, gamma_correct: bool) {
        self.screen.gamma_correct = gamma_correct;
        self.discard_screen();
    }

    pub fn bloom(&self) -> Option<Bloom> {
        self.screen.bloom
    }

    pub fn set_bloom(&mut self, bloom: Option<Bloom>) -> Result<()> {
        if bloom.is_some_and(|bloom| [bloom.strength, bloom.threshold].iter().any(|n| !(0.0..=1e3).contains(n))) {
            return refuse("The strength and threshold of bloom must be from 0 to 1000.");
        }
        self.screen.bloom = bloom;
        Ok(())
    }

    /// Ends the frame. Its pixels are opaque. If they are not wanted, drawing to the screen is dropped, and drawing to
    /// canvases waits until somebody looks.
    pub fn present(&mut self, want_pixels: bool) -> Result<Option<Frame>> {
        self.end_frame()?;
        let screenshot = matches!(self.screenshot, Screenshot::Wanted);
        if !want_pixels && !screenshot {
            self.discard_screen();
            return Ok(None);
        }
        if screenshot {
            self.screenshot = Screenshot::None;
        }
        let frame = self.read(Output::Screen)?;
        if screenshot {
            self.screenshot = Screenshot::Taken(frame.clone());
        }
        Ok(want_pixels.then_some(frame))
    }

    /// Ends the frame without waiting for it: the audience gets it while the game makes the next one.
    /// Frames arrive in order, and before that of a later `present`.
    pub fn present_later(&mut self, audience: Arc<dyn Audience>, timing: Timing) -> Result<()> {
        if matches!(self.screenshot, Screenshot::Wanted) {
            self.present(true)?.into_iter().for_each(|frame| audience.receive(frame, timing));
            return Ok(());
        }
        self.end_frame()?;
        self.render(Output::Screen, Some((audience, timing)))
    }

    fn end_frame(&mut self) -> Result<()> {
        if !self.state.target().is_screen() {
            return refuse("present cannot be called while a Canvas is active.");
        }
        self.stats = Stats::default();
        Ok(())
    }

    fn discard_screen(&mut self) {
        self.list.close_pass();
        self.list.prune();
        self.start_pass();
    }

    fn read(&mut self, output: Output) -> Result<Frame> {
        self.render(output, None)?;
        opened(&mut self.gpu)?.finish()?.map_or_else(|| refuse("The renderer gave no frame."), Ok)
    }

    fn render(&mut self, output: Output, deliver: Option<(Arc<dyn Audience>, Timing)>) -> Result<()> {
        self.list.close_pass();
        let rendered =
            opened(&mut self.gpu).and_then(|gpu| gpu.render(&mut self.list.closed, self.screen, output, deliver));
        self.list.recycle();
        self.start_pass();
        rendered
    }

    /// Renders the list if it is full. Without an adapter the drawing is lost, but then no pixel can ever be read.
    pub(super) fn make_room(&mut self) {
        if !self.list.is_full() {
            return;
        }
        let rendered = self.render(Output::Nothing, None);
        if let (Err(error), Some(Ok(_))) = (rendered, &self.gpu) {
            self.warnings.push(error.to_string());
        }
    }

    /// Keeps the next presented frame for [`Self::take_screenshot`].
    pub fn request_screenshot(&mut self) {
        self.screenshot = Screenshot::Wanted;
    }

    pub fn take_screenshot(&mut self) -> Option<Frame> {
        match std::mem::replace(&mut self.screenshot, Screenshot::None) {
            Screenshot::Taken(frame) => Some(frame),
            other => {
                self.screenshot = other;
                None
            }
        }
    }

    /// The pixels of one of a canvas's mipmap levels, counted from 0.
    pub fn read_canvas(&mut self, canvas: &Texture, level: u32) -> Result<ImageData> {
        if canvas.format().is_depth_or_stencil() {
            return refuse("Canvas:newImageData cannot be called on non-readable Canvases.");
        }
        if self.state.target().canvases.iter().flatten().any(|active| **active == *canvas) {
            return refuse("Canvas:newImageData cannot be called while that Canvas is currently active.");
        }
        if level >= canvas.mipmap_count() {
            return refuse(format!("Invalid mipmap level {}.", u64::from(level) + 1));
        }
        let mut frame = self.read(Output::Canvas(&canvas.storage(), level))?;
        let (stored, own) = (opened(&mut self.gpu)?.stored_format(canvas.format()).layout(), canvas.format().layout());
        let pixels = ImageData::from_bytes(frame.width, frame.height, stored, std::mem::take(&mut frame.rgba))?;
        Ok(if stored == own { pixels } else { pixels.part([0, 0], pixels.size(), own)? })
    }

    /// Opens the device.
    pub fn renderer_info(&mut self) -> Result<RendererInfo> {
        Ok(opened(&mut self.gpu)?.info())
    }

    pub(super) fn has_graphics_card(&self) -> bool {
        matches!(&self.gpu, Some(Ok(gpu)) if !gpu.is_software)
    }

    pub fn has_device(&self) -> bool {
        matches!(self.gpu, Some(Ok(_)))
    }

    /// What the game had to go on without, for the log. Each thing is said once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        if let Some(Ok(gpu)) = &mut self.gpu {
            self.warnings.append(&mut gpu.warnings.unread);
        }
        std::mem::take(&mut self.warnings)
    }
}
