//! Images and canvases: handles whose pixels can be replaced behind them.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, vec2};

use super::{Filter, Format, Mipmaps, Result, Wrap, gpu, refuse};

/// The longest side of an image or a canvas, as on desktop adapters. One that allows less refuses the frame.
pub const MAX_TEXTURE_SIDE: u32 = 16_384;
const MAX_PIXELS: u32 = 1 << 27;

/// Borrowed RGBA bytes, row by row.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    pub width: u32,
    pub height: u32,
    pub rgba: &'a [u8],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub min: Filter,
    pub mag: Filter,
    pub mipmap: Option<Filter>,
    /// Up to 16; 0 and 1 are both off.
    pub anisotropy: u8,
    pub wrap: [Wrap; 2],
}

#[derive(Debug, Clone, Copy)]
pub struct CanvasSettings {
    pub format: Format,
    pub mipmaps: Mipmaps,
    pub msaa: u32,
    pub dpi_scale: f32,
}

impl Default for CanvasSettings {
    fn default() -> Self {
        Self { format: Format::Normal, mipmaps: Mipmaps::None, msaa: 0, dpi_scale: 1.0 }
    }
}

/// The pixels of a texture, as draws hold them.
pub(super) struct Storage {
    pub width: u32,
    pub height: u32,
    pub format: Format,
    pub mipmaps: Mipmaps,
    pub samples: u32,
    /// Empty for a canvas.
    pub rgba: RefCell<Arc<Vec<u8>>>,
    pub stale_rows: Cell<Range<u32>>,
    pub on_gpu: OnceCell<gpu::Surface>,
    /// Scratch for pruning the draw list: whether the passes looked at so far replace all of it unread.
    pub overwritten: Cell<bool>,
    weighed: Cell<bool>,
}

impl Storage {
    pub fn blank(width: u32, height: u32, format: Format) -> Self {
        Self {
            width,
            height,
            format,
            mipmaps: Mipmaps::None,
            samples: 1,
            rgba: RefCell::default(),
            stale_rows: Cell::default(),
            on_gpu: OnceCell::new(),
            overwritten: Cell::new(false),
            weighed: Cell::new(false),
        }
    }

    pub fn with_samples(self, msaa: u32) -> Self {
        let supported = !matches!(self.format, Format::R32f | Format::Rg32f | Format::Rgba32f);
        Self { samples: if msaa > 1 && supported { 4 } else { 1 }, ..self }
    }

    fn image(width: u32, height: u32, rgba: Vec<u8>, mipmaps: Mipmaps) -> Self {
        let blank = Self::blank(width, height, Format::Rgba8);
        Self { mipmaps, rgba: RefCell::new(rgba.into()), stale_rows: Cell::new(0..height), ..blank }
    }

    pub fn levels(&self) -> u32 {
        if self.mipmaps == Mipmaps::None { 1 } else { self.width.max(self.height).ilog2() + 1 }
    }

    fn bytes(&self) -> usize {
        let texel = gpu::texture_format(self.format).block_copy_size(None).unwrap_or(4);
        self.width as usize * self.height as usize * (texel * self.samples) as usize
    }

    /// Its size the first time that it is used, then nothing: what the draw list may be alone in keeping alive.
    pub fn take_weight(&self) -> usize {
        if self.weighed.replace(true) { 0 } else { self.bytes() }
    }

    /// Writes in place, which draws that are already recorded will see too. The patch must fit.
    pub fn write(&self, x: u32, y: u32, patch: Pixels) {
        let mut shared = self.rgba.borrow_mut();
        let rgba = Arc::make_mut(&mut shared);
        for (row, bytes) in patch.rgba.chunks_exact(patch.width as usize * 4).enumerate() {
            let start = ((y as usize + row) * self.width as usize + x as usize) * 4;
            rgba[start..][..bytes.len()].copy_from_slice(bytes);
        }
        let (stale, end) = (self.stale_rows.take(), y + patch.height);
        self.stale_rows.set(if stale.is_empty() { y..end } else { stale.start.min(y)..stale.end.max(end) });
    }
}

/// A texture as one draw saw it.
#[derive(Clone)]
pub(super) struct Sampled {
    pub storage: Rc<Storage>,
    pub sampling: Sampling,
}

impl PartialEq for Sampled {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage) && self.sampling == other.sampling
    }
}

/// An image or a canvas.
pub struct Texture {
    /// Unique to this storage and sampling, so that one comparison tells whether a batch can go on.
    key: Cell<u64>,
    size: Cell<Vec2>,
    dpi_scale: f32,
    sampled: RefCell<Sampled>,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn next_key() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn check_size(what: &str, width: f64, height: f64, dpi_scale: f32) -> Result<()> {
    let sides = 1.0..=f64::from(MAX_TEXTURE_SIDE);
    if !(sides.contains(&width) && sides.contains(&height)) {
        return refuse(format!(
            "Cannot create {what} of {width} by {height} pixels: each side must be from 1 to {MAX_TEXTURE_SIDE}."
        ));
    }
    if width * height > f64::from(MAX_PIXELS) {
        return refuse(format!("Cannot create {what} of {width} by {height} pixels: the most is {MAX_PIXELS} in all."));
    }
    if dpi_scale > 0.0 && dpi_scale.is_finite() { Ok(()) } else { refuse("dpiscale must be greater than 0.") }
}

impl Texture {
    fn new(storage: Storage, dpi_scale: f32, mut sampling: Sampling) -> Rc<Self> {
        sampling.mipmap = (storage.mipmaps != Mipmaps::None).then_some(Filter::Linear);
        let size = Cell::new((vec2(storage.width as f32, storage.height as f32) / dpi_scale).round());
        let sampled = RefCell::new(Sampled { storage: Rc::new(storage), sampling });
        Rc::new(Self { key: Cell::new(next_key()), size, dpi_scale, sampled })
    }

    pub fn image(pixels: Pixels, sampling: Sampling, mipmaps: bool, dpi_scale: f32) -> Result<Rc<Self>> {
        check_size("an image", pixels.width.into(), pixels.height.into(), dpi_scale)?;
        let mipmaps = if mipmaps { Mipmaps::Auto } else { Mipmaps::None };
        Ok(Self::new(Storage::image(pixels.width, pixels.height, pixels.rgba.to_vec(), mipmaps), dpi_scale, sampling))
    }

    pub fn canvas(width: f64, height: f64, settings: CanvasSettings, sampling: Sampling) -> Result<Rc<Self>> {
        let [width, height] = [width, height].map(|side| (side.trunc() * f64::from(settings.dpi_scale)).round());
        check_size("a canvas", width, height, settings.dpi_scale)?;
        let format = match settings.format {
            Format::Normal => Format::Rgba8,
            Format::Hdr => Format::Rgba16f,
            exact => exact,
        };
        if settings.mipmaps != Mipmaps::None && (settings.msaa > 1 || format.is_depth_or_stencil()) {
            return refuse("Non-readable and MSAA textures cannot have mipmaps.");
        }
        let storage = Storage { mipmaps: settings.mipmaps, ..Storage::blank(width as u32, height as u32, format) };
        Ok(Self::new(storage.with_samples(settings.msaa), settings.dpi_scale, sampling))
    }

    /// In the units that it is drawn in.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size.get()
    }

    pub fn pixel_size(&self) -> (u32, u32) {
        let storage = self.storage();
        (storage.width, storage.height)
    }

    pub fn is_canvas(&self) -> bool {
        self.storage().rgba.borrow().is_empty()
    }

    pub fn dpi_scale(&self) -> f32 {
        self.dpi_scale
    }

    pub fn format(&self) -> Format {
        self.storage().format
    }

    pub fn mipmaps(&self) -> Mipmaps {
        self.storage().mipmaps
    }

    pub fn mipmap_count(&self) -> u32 {
        self.storage().levels()
    }

    pub fn samples(&self) -> u32 {
        self.storage().samples
    }

    pub fn bytes(&self) -> usize {
        self.storage().bytes()
    }

    pub fn sampling(&self) -> Sampling {
        self.sampled.borrow().sampling
    }

    pub fn set_sampling(&self, sampling: Sampling) {
        self.sampled.borrow_mut().sampling = sampling;
        self.key.set(next_key());
    }

    /// Gives an image new pixels, of any size.
    pub fn reload(&self, pixels: Pixels) -> Result<()> {
        check_size("an image", pixels.width.into(), pixels.height.into(), self.dpi_scale)?;
        self.size.set((vec2(pixels.width as f32, pixels.height as f32) / self.dpi_scale).round());
        self.set_storage(Storage::image(pixels.width, pixels.height, pixels.rgba.to_vec(), self.mipmaps()));
        Ok(())
    }

    /// Changes a part of an image. What was drawn before keeps the old pixels.
    pub(super) fn replace_pixels(&self, x: i64, y: i64, patch: Pixels) -> Result<()> {
        let old = self.storage();
        let fits = |at: i64, length: u32, side: u32| (0..=i64::from(side) - i64::from(length)).contains(&at);
        if !(fits(x, patch.width, old.width) && fits(y, patch.height, old.height)) {
            return refuse(format!(
                "Invalid rectangle dimensions (x={x}, y={y}, w={}, h={}) for {}x{} Image.",
                patch.width, patch.height, old.width, old.height
            ));
        }
        // Two owners are the handle and `old`; any other is a draw.
        if Rc::strong_count(&old) > 2 {
            self.set_storage(Storage::image(old.width, old.height, old.rgba.borrow().to_vec(), old.mipmaps));
        }
        self.storage().write(x as u32, y as u32, patch);
        Ok(())
    }

    fn set_storage(&self, storage: Storage) {
        self.sampled.borrow_mut().storage = Rc::new(storage);
        self.key.set(next_key());
    }

    #[inline]
    pub(super) fn key(&self) -> u64 {
        self.key.get()
    }

    pub(super) fn storage(&self) -> Rc<Storage> {
        self.sampled.borrow().storage.clone()
    }

    pub(super) fn sampled(&self) -> Sampled {
        self.sampled.borrow().clone()
    }
}
