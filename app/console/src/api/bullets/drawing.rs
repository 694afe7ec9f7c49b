//! What each group of a pool looks like, and drawing it through the renderer's bulk entry.

use std::rc::Rc;

use engine::bullets::Group;
use engine::graphics::{Affine2, Filter, Pixels, Region, Sampling, Sprite, Texture, Vec2, Vec4, pack};

use super::{BulletPool, Options, group, groups};
use crate::api::graphics::Quad;
use crate::bind::{Call, Out, Result, out};

/// The side of the picture for groups that have none.
const DISC_SIDE: u32 = 32;
/// A group without a radius still shows, at this one.
const SMALLEST_DISC: f32 = 2.0;

pub(super) struct Look {
    texture: Rc<Texture>,
    region: Option<Region>,
    /// `None` makes it as large as the group's radius.
    scale: Option<f32>,
    color: Vec4,
    is_aligned: bool,
    fade_secs: f32,
}

pub(super) fn set_sprite(call: &Call) -> Result<Out> {
    let this = call.object::<BulletPool>(1)?;
    let group = group(&this.pool.borrow(), &call.arg(2))?;
    let skips_quad = call.arg(4).is_table();
    let options = Options::new(call.arg(if skips_quad { 4 } else { 5 }))?;
    let mut color = Vec4::ONE;
    if let Some(channels) = options.get("color") {
        let channels = channels.table()?;
        for channel in 0..4 {
            color[channel] = channels.item(channel + 1).float_or(1.0)?;
        }
    }
    this.looks.borrow_mut()[group] = Some(Look {
        texture: call.object(3)?,
        region: if skips_quad || call.is_nil(4) { None } else { Some(call.object::<Quad>(4)?.0.get()) },
        scale: Some(options.number_or("scale", 1.0)?),
        color,
        is_aligned: options.get("aligned").is_some_and(|aligned| aligned.is_truthy()),
        fade_secs: options.number_or("fade", 0.0)?,
    });
    out(())
}

pub(super) fn draw(call: &Call) -> Result<Out> {
    let this = call.object::<BulletPool>(1)?;
    let (pool, mut looks, mut graphics) =
        (this.pool.borrow(), this.looks.borrow_mut(), call.host.graphics.borrow_mut());
    for index in groups(&pool, call.arg(2))? {
        let look = match &mut looks[index] {
            Some(look) => look,
            none => none.insert(Look::disc()?),
        };
        graphics.check_drawable(&look.texture)?;
        let group = &pool.groups()[index];
        if !look.is_aligned {
            graphics.draw_sprites(&look.texture, Affine2::IDENTITY, look.sprites(group));
            continue;
        }
        // A direction is already a rotation. Going by way of an angle would take longer than all the rest.
        let (vxs, vys) = group.velocities();
        for (sprite, (&vx, &vy)) in look.sprites(group).zip(vxs.iter().zip(vys)) {
            let forward = Vec2::new(vx, vy).normalize_or(Vec2::X);
            let placement = Affine2::from_cols(forward, forward.perp(), sprite.position);
            graphics.draw_sprites(&look.texture, placement, [Sprite { position: Vec2::ZERO, ..sprite }]);
        }
    }
    out(())
}

impl Look {
    fn disc() -> Result<Self> {
        let radius = DISC_SIDE as f32 / 2.0;
        let pixel = |index: u32| {
            let centre = Vec2::new((index % DISC_SIDE) as f32, (index / DISC_SIDE) as f32) + 0.5;
            pack(Vec4::ONE.with_w((radius - centre.distance(Vec2::splat(radius))) / 2.0))
        };
        let rgba: Vec<u8> = (0..DISC_SIDE * DISC_SIDE).flat_map(pixel).collect();
        let sampling = Sampling { min: Filter::Linear, mag: Filter::Linear, ..Sampling::default() };
        let texture =
            Texture::image(Pixels { width: DISC_SIDE, height: DISC_SIDE, rgba: &rgba }, sampling, false, 1.0)?;
        Ok(Self { texture, region: None, scale: None, color: Vec4::ONE, is_aligned: false, fade_secs: 0.0 })
    }

    fn sprites(&self, group: &Group) -> impl Iterator<Item = Sprite> {
        let size = self.region.map_or(self.texture.size(), |region| region.size);
        let scale = self.scale.unwrap_or(2.0 * group.rules.radius.max(SMALLEST_DISC) / size.x);
        let ((xs, ys), lives, solid) = (group.positions(), group.lives(), pack(self.color));
        (0..group.len()).map(move |index| Sprite {
            region: self.region,
            position: Vec2::new(xs[index], ys[index]),
            origin: size / 2.0,
            angle: 0.0,
            scale,
            color: if lives[index] < self.fade_secs {
                pack(self.color.with_w(self.color.w * lives[index] / self.fade_secs))
            } else {
                solid
            },
        })
    }
}
