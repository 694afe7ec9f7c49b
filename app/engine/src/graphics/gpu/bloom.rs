//! Finishes a floating-point screen: its bright parts are blurred and added back, then it is tone mapped and dithered.

use wgpu::TextureFormat;

use super::Gpu;
use super::filters::Step;
use super::surfaces::{create_texture, level_view};
use crate::graphics::Bloom;
use crate::graphics::storage::Storage;

/// The glow starts at a quarter of the screen's size, and each further level halves it and doubles its reach.
pub(super) const LEVELS: usize = 4;

/// The steps for one screen texture.
pub(super) struct Chain {
    steps: Vec<Step>,
    finished: wgpu::Texture,
}

impl Gpu {
    pub(super) fn bloom_chain(&mut self, screen: &Storage, gamma_correct: bool) -> Chain {
        let (size, screen) = (screen.size(), &self.surface(screen).view);
        let glow: [_; LEVELS] = std::array::from_fn(|level| {
            let size = size.map(|side| side.div_ceil(4 << level));
            level_view(&create_texture(&self.device, size, TextureFormat::Rgba16Float, 1, 1), 0)
        });
        let finished = create_texture(&self.device, size, TextureFormat::Rgba8Unorm, 1, 1);
        let mut step = |function, input, output| self.filters.step(function, &[input], output, function == "grow");
        let mut steps = vec![step("extract", screen, &glow[0])];
        steps.extend(glow.windows(2).map(|pair| step("shrink", &pair[0], &pair[1])));
        steps.extend(glow.windows(2).rev().map(|pair| step("grow", &pair[1], &pair[0])));
        let finish = if gamma_correct { "finish_linear" } else { "finish" };
        steps.push(self.filters.step(finish, &[&glow[0], screen], &level_view(&finished, 0), false));
        Chain { steps, finished }
    }

    /// Returns the texture that will hold the result, if bloom works.
    pub(super) fn apply_bloom(&self, encoder: &mut wgpu::CommandEncoder, settings: Bloom) -> Option<wgpu::Texture> {
        let chain = self.bloom.as_ref()?;
        self.queue.write_buffer(
            &self.filters.settings,
            0,
            bytemuck::cast_slice(&[settings.strength, settings.threshold]),
        );
        chain.steps.iter().for_each(|step| step.run(encoder));
        Some(chain.finished.clone())
    }
}
