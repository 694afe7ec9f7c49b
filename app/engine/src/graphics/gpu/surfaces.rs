//! Textures on the device: made at first use, with their samplers, depth buffers and mipmaps.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wgpu::TextureFormat as Texel;

use super::Gpu;
use super::buffers::bind_group;
use super::filters::Step;
use crate::graphics::list::Pass;
use crate::graphics::storage::{Sampled, Storage};
use crate::graphics::{Filter, Format, Mipmaps, Result, Sampling, Wrap};
use crate::pixels::ImageData;

pub(super) const DEPTH_STENCIL: Texel = Texel::Depth24PlusStencil8;
const KEPT_DEPTH_STENCILS: usize = 8;

/// Formats that not every adapter renders to are stored in the next wider one.
fn widened(format: Format) -> (Format, Texel) {
    match format {
        Format::Normal | Format::Rgba8 | Format::Rgba4 | Format::Rgb5a1 | Format::Rgb565 => {
            (Format::Rgba8, Texel::Rgba8Unorm)
        }
        Format::Srgba8 => (format, Texel::Rgba8UnormSrgb),
        Format::Hdr | Format::Rgba16f | Format::Rg11b10f => (Format::Rgba16f, Texel::Rgba16Float),
        Format::R8 => (format, Texel::R8Unorm),
        Format::Rg8 => (format, Texel::Rg8Unorm),
        Format::R16f => (format, Texel::R16Float),
        Format::Rg16f => (format, Texel::Rg16Float),
        Format::R16 | Format::R32f => (Format::R32f, Texel::R32Float),
        Format::Rg16 | Format::Rg32f => (Format::Rg32f, Texel::Rg32Float),
        Format::Rgba16 | Format::Rgba32f => (Format::Rgba32f, Texel::Rgba32Float),
        Format::Rgb10a2 => (format, Texel::Rgb10a2Unorm),
        _ => (format, DEPTH_STENCIL),
    }
}

pub(in crate::graphics) fn texture_format(format: Format) -> Texel {
    widened(format).1
}

pub(in crate::graphics) fn needs_full_floats(format: Format) -> bool {
    matches!(widened(format).0, Format::R32f | Format::Rg32f | Format::Rgba32f)
}

pub(in crate::graphics) struct Surface {
    pub(super) texture: wgpu::Texture,
    /// All levels.
    pub(super) view: wgpu::TextureView,
    /// Each mipmap level, as a pass draws into it.
    pub(super) levels: Vec<wgpu::TextureView>,
    pub(super) multisampled: Option<wgpu::TextureView>,
    pub(super) depth_stencil: OnceCell<wgpu::TextureView>,
    /// Clears of the stencil and depth that wait for a pass that uses them, so that other passes pay nothing.
    pub(super) pending_clear: Cell<(Option<u8>, Option<f32>)>,
    mipmap_steps: OnceCell<Vec<Step>>,
    bind_groups: RefCell<Vec<(Sampling, wgpu::BindGroup)>>,
}

pub(super) struct Shared {
    pub white: Sampled,
    samplers: FxHashMap<Sampling, wgpu::Sampler>,
    /// Those that canvases borrow, with the latest used last.
    depth_stencils: Vec<Rc<Storage>>,
}

impl Shared {
    pub fn new() -> Result<Self> {
        let white = Storage::image(ImageData::from_rgba8(1, 1, vec![255; 4])?.into(), Format::Rgba8, Mipmaps::None);
        let white = Sampled { storage: Rc::new(white), sampling: Sampling::default() };
        Ok(Self { white, samplers: FxHashMap::default(), depth_stencils: Vec::new() })
    }

    /// The buffer that all canvases of this size share, as in LÖVE, if the pass does anything to it.
    pub fn depth_stencil_for(&mut self, pass: &Pass, canvas: &Storage) -> Option<Rc<Storage>> {
        if pass.clear.stencil.is_none() && pass.clear.depth.is_none() && !pass.uses_depth_stencil() {
            return None;
        }
        let (size, all) = (canvas.level_size(pass.level), &mut self.depth_stencils);
        let found = match all.iter().position(|known| (known.size(), known.samples) == (size, canvas.samples)) {
            Some(index) => all.remove(index),
            None => Rc::new(Storage::canvas(size, Format::Depth24Stencil8, Mipmaps::None, canvas.samples)),
        };
        all.drain(..all.len().saturating_sub(KEPT_DEPTH_STENCILS - 1));
        all.push(found.clone());
        Some(found)
    }
}

pub(super) fn create_texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: Texel,
    levels: u32,
    samples: u32,
) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    let readable = Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT
            | if samples == 1 && format != DEPTH_STENCIL { readable } else { Usage::empty() },
        view_formats: &[],
    })
}

pub(super) fn level_view(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}

impl Gpu {
    /// The format that this adapter keeps a texture in.
    pub fn stored_format(&self, format: Format) -> Format {
        let lacks_it = needs_full_floats(format) && !self.device.features().contains(super::FULL_FLOATS);
        if lacks_it { Format::Rgba16f } else { widened(format).0 }
    }

    pub(super) fn surface<'a>(&mut self, storage: &'a Storage) -> &'a Surface {
        storage.on_gpu.get_or_init(|| {
            let (size, format) = (storage.size(), texture_format(self.stored_format(storage.format)));
            if format != texture_format(storage.format) {
                self.warnings.say("This adapter lacks 32-bit float textures, so they hold 16-bit floats.".to_owned());
            }
            // A depth and stencil canvas is only its `depth_stencil`, which is made when a pass needs it.
            let (size, format) = if format == DEPTH_STENCIL { ([1, 1], Texel::R8Unorm) } else { (size, format) };
            let texture = create_texture(&self.device, size, format, storage.levels(), 1);
            let multisampled = || level_view(&create_texture(&self.device, size, format, 1, storage.samples), 0);

            Surface {
                view: texture.create_view(&Default::default()),
                levels: (0..storage.levels()).map(|level| level_view(&texture, level)).collect(),
                depth_stencil: OnceCell::new(),
                pending_clear: Cell::new((Some(0), Some(1.0))),
                multisampled: (storage.samples > 1).then(multisampled),
                mipmap_steps: OnceCell::new(),
                bind_groups: RefCell::default(),
                texture,
            }
        })
    }

    /// Sends the rows of an image that have changed.
    pub(super) fn upload_image(&mut self, encoder: &mut wgpu::CommandEncoder, storage: &Storage) {
        let rows = storage.stale_rows.take();
        let Some(pixels) = storage.pixels.as_ref().filter(|_| !rows.is_empty()) else { return };
        let (texture, layout) = (&self.surface(storage).texture, self.stored_format(storage.format).layout());
        let write = |mip_level, pixels: &ImageData, rows: Range<u32>| {
            let (origin, row_bytes) =
                (wgpu::Origin3d { x: 0, y: rows.start, z: 0 }, pixels.width() * layout.pixel_bytes() as u32);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, mip_level, ..texture.as_image_copy() },
                &pixels.rows_as(rows.clone(), layout),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None },
                wgpu::Extent3d { width: pixels.width(), height: rows.end - rows.start, depth_or_array_layers: 1 },
            );
        };
        write(0, &pixels.borrow(), rows);
        (1..).zip(&storage.given_mipmaps).for_each(|(level, pixels)| write(level, pixels, 0..pixels.height()));
        if storage.given_mipmaps.is_empty() {
            self.make_mipmaps(encoder, storage);
        }
    }

    pub(super) fn make_mipmaps(&mut self, encoder: &mut wgpu::CommandEncoder, storage: &Storage) {
        let Surface { levels, mipmap_steps, .. } = self.surface(storage);
        let step = |pair: &[_]| self.filters.step("resample", &[&pair[0]], &pair[1], false);
        mipmap_steps.get_or_init(|| levels.windows(2).map(step).collect()).iter().for_each(|step| step.run(encoder));
    }

    pub(super) fn sampler(&mut self, sampling: Sampling) -> wgpu::Sampler {
        let has_border = self.device.features().contains(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER);
        let make = || {
            let filter =
                |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
                Wrap::ClampZero if has_border => wgpu::AddressMode::ClampToBorder,
                Wrap::Clamp | Wrap::ClampZero => wgpu::AddressMode::ClampToEdge,
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            });
            if !has_border && sampling.wrap.contains(&Wrap::ClampZero) {
                self.warnings.say("This adapter lacks the wrap mode 'clampzero', so it acts as 'clamp'.".to_owned());
            }
            let blends_levels = sampling.mipmap == Some(Filter::Linear);
            let all_linear = blends_levels && (sampling.min, sampling.mag) == (Filter::Linear, Filter::Linear);
            self.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: filter(sampling.mag),
                min_filter: filter(sampling.min),
                mipmap_filter: if blends_levels {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                // At exactly 0, the filter for magnifying would be used for shrinking too.
                lod_max_clamp: if sampling.mipmap.is_some() { 32.0 } else { 0.25 },
                anisotropy_clamp: if all_linear { sampling.anisotropy.clamp(1, 16).into() } else { 1 },
                border_color: has_border.then_some(wgpu::SamplerBorderColor::TransparentBlack),
                ..Default::default()
            })
        };
        self.textures.samplers.entry(sampling).or_insert_with(make).clone()
    }

    pub(super) fn texture_bind_group(&mut self, Sampled { storage, sampling }: &Sampled) -> wgpu::BindGroup {
        // The shader sees to the sharpness.
        let (surface, sampling) = (self.surface(storage), &Sampling { sharpness: 0, ..*sampling });
        let mut known = surface.bind_groups.borrow_mut();
        if let Some((_, group)) = known.iter().find(|(made_for, _)| made_for == sampling) {
            return group.clone();
        }
        let sampler = self.sampler(*sampling);
        let resources = [wgpu::BindingResource::TextureView(&surface.view), wgpu::BindingResource::Sampler(&sampler)];
        let group = bind_group(&self.device, &self.layouts.texture, resources);
        known.push((*sampling, group.clone()));
        group
    }
}
