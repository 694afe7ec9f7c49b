//! Textures on the device: made at first use, with their samplers, depth buffers and mipmaps.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wgpu::TextureFormat as Texel;

use super::Gpu;
use super::buffers::bind_group;
use crate::graphics::texture::{Sampled, Storage};
use crate::graphics::{Filter, Format, Sampling, Wrap};

pub(super) const DEPTH_STENCIL: Texel = Texel::Depth24PlusStencil8;

/// Formats that not every adapter renders to are stored in the next wider one.
pub(in crate::graphics) fn texture_format(format: Format) -> Texel {
    match format {
        Format::Normal | Format::Rgba8 | Format::Rgba4 | Format::Rgb5a1 | Format::Rgb565 => Texel::Rgba8Unorm,
        Format::Hdr | Format::Rgba16f | Format::Rg11b10f => Texel::Rgba16Float,
        Format::R8 => Texel::R8Unorm,
        Format::Rg8 => Texel::Rg8Unorm,
        Format::R16f => Texel::R16Float,
        Format::Rg16f => Texel::Rg16Float,
        Format::R32f => Texel::R32Float,
        Format::Rg32f => Texel::Rg32Float,
        Format::Rgba32f => Texel::Rgba32Float,
        Format::Rgb10a2 => Texel::Rgb10a2Unorm,
        _ => DEPTH_STENCIL,
    }
}

pub(in crate::graphics) struct Surface {
    pub(super) texture: wgpu::Texture,
    /// All levels.
    pub(super) view: wgpu::TextureView,
    pub(super) first_level: wgpu::TextureView,
    pub(super) multisampled: Option<wgpu::TextureView>,
    pub(super) depth_stencil: OnceCell<wgpu::TextureView>,
    /// Clears of the stencil and depth that wait for a pass that uses them, so that other passes pay nothing.
    pub(super) pending_clear: Cell<(Option<u8>, Option<f32>)>,
    bind_groups: RefCell<Vec<(Sampling, wgpu::BindGroup)>>,
}

pub(super) struct Shared {
    pub white: Sampled,
    samplers: FxHashMap<Sampling, wgpu::Sampler>,
}

impl Shared {
    pub fn new() -> Self {
        let white = Storage::blank(1, 1, Format::Rgba8);
        white.rgba.replace(vec![255; 4].into());
        white.stale_rows.set(0..1);
        let white = Sampled { storage: Rc::new(white), sampling: Sampling::default() };
        Self { white, samplers: FxHashMap::default() }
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
    pub(super) fn surface<'a>(&mut self, storage: &'a Storage) -> &'a Surface {
        storage.on_gpu.get_or_init(|| {
            let mut format = texture_format(storage.format);

            if matches!(format, Texel::R32Float | Texel::Rg32Float | Texel::Rgba32Float)
                && !self.device.features().contains(super::FULL_FLOATS)
            {
                self.warnings.say("This adapter lacks 32-bit float canvases, so they hold 16-bit floats.".to_owned());
                format = Texel::Rgba16Float;
            }
            let size = [storage.width, storage.height];
            // A depth and stencil canvas is only its `depth_stencil`, which is made when a pass needs it.
            let (size, format) = if format == DEPTH_STENCIL { ([1, 1], Texel::R8Unorm) } else { (size, format) };
            let texture = create_texture(&self.device, size, format, storage.levels(), 1);
            let multisampled = || level_view(&create_texture(&self.device, size, format, 1, storage.samples), 0);
            Surface {
                view: texture.create_view(&Default::default()),
                first_level: level_view(&texture, 0),
                multisampled: (storage.samples > 1).then(multisampled),
                depth_stencil: OnceCell::new(),
                pending_clear: Cell::new((Some(0), Some(1.0))),
                bind_groups: RefCell::default(),
                texture,
            }
        })
    }

    /// Sends the rows of an image that have changed.
    pub(super) fn upload_image(&mut self, encoder: &mut wgpu::CommandEncoder, storage: &Storage) {
        let rows = storage.stale_rows.take();
        if rows.is_empty() {
            return;
        }
        let (texture, row_bytes) = (&self.surface(storage).texture, storage.width * 4);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
                ..texture.as_image_copy()
            },
            &storage.rgba.borrow()[(rows.start * row_bytes) as usize..(rows.end * row_bytes) as usize],
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None },
            wgpu::Extent3d { height: rows.end - rows.start, ..texture.size() },
        );
        self.make_mipmaps(encoder, storage);
    }

    fn blit(&mut self, encoder: &mut wgpu::CommandEncoder, from: (&wgpu::Texture, u32), to: (&wgpu::Texture, u32)) {
        let source = level_view(from.0, from.1);
        self.filters.step("resample", [&source; 2], &level_view(to.0, to.1), false).run(encoder);
    }

    pub(super) fn make_mipmaps(&mut self, encoder: &mut wgpu::CommandEncoder, storage: &Storage) {
        let texture = &self.surface(storage).texture;
        (1..storage.levels()).for_each(|level| self.blit(encoder, (texture, level - 1), (texture, level)));
    }

    /// A texture with one level, of 8 bits a channel, that holds a level of a canvas.
    pub(super) fn level_as_bytes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Storage,
        level: u32,
    ) -> wgpu::Texture {
        let texture = &self.surface(canvas).texture;
        if level == 0 && texture.format() == Texel::Rgba8Unorm {
            return texture.clone();
        }
        let size = [canvas.width, canvas.height].map(|side| (side >> level).max(1));
        let bytes = create_texture(&self.device, size, Texel::Rgba8Unorm, 1, 1);
        self.blit(encoder, (texture, level), (&bytes, 0));
        bytes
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
        let surface = self.surface(storage);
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
