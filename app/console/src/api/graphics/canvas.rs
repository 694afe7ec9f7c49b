//! Canvases: making them, drawing into them, and reading them back.

use std::{cell::RefCell, rc::Rc};

use engine::graphics::{CanvasSettings, Format, MAX_CANVASES, Named, Target, Texture};

use super::{graphics, named_or_default, system};
use crate::bind::{Api, Arg, Call, Out, Result, fail, out, unsupported};

pub fn bind(api: &mut Api) {
    api.module("graphics").make("newCanvas", new_canvas).draw("setCanvas", set_canvas).get("getCanvas", get_canvas);
    api.class("Canvas", "Texture")
        .make("newImageData", new_image_data)
        .draw("generateMipmaps", |call| out(graphics(call).generate_mipmaps(&*canvas(&call.arg(1))?)?))
        .pure("getMipmapMode", |call| out(canvas(&call.arg(1))?.mipmaps().name()))
        .pure("getMSAA", |call| out(Some(canvas(&call.arg(1))?.samples()).filter(|&samples| samples > 1).unwrap_or(0)));
}

fn canvas(argument: &Arg) -> Result<Rc<Texture>> {
    argument
        .object::<Texture>()
        .ok()
        .filter(|texture| texture.is_canvas())
        .map_or_else(|| argument.mismatch("Canvas"), Ok)
}

fn new_canvas(call: &Call) -> Result<Out> {
    let mut settings = CanvasSettings::default();
    if call.arg(3).is_number() {
        return unsupported("canvases with layers");
    }
    if !call.is_nil(3) {
        let given = call.table(3)?;
        let kind = given.field("type");
        if !kind.is_nil() && kind.text()? != "2d" {
            return unsupported("array, cube and volume canvases");
        }
        settings.format = named_or_default(given.field("format"))?;
        settings.mipmaps = named_or_default(given.field("mipmaps"))?;
        settings.msaa = given.field("msaa").number_or(0.0)? as u32;
        settings.dpi_scale = given.field("dpiscale").float_or(1.0)?;
        if settings.format.is_depth_or_stencil() && given.field("readable").is_truthy() {
            return unsupported("readable depth and stencil canvases");
        }
    }
    let graphics = graphics(call);
    let ((width, height), sampling) = (graphics.size(), graphics.state().default_sampling);
    if settings.format == Format::Normal && graphics.is_gamma_correct() {
        settings.format = Format::Srgba8;
    }
    let canvas =
        Texture::canvas(call.number_or(1, width.into())?, call.number_or(2, height.into())?, settings, sampling)?;
    out(system::counted_texture(call.host, canvas))
}

fn check_level(level: &Arg) -> Result<()> {
    if level.integer_or(1)? == 1 { Ok(()) } else { unsupported("drawing into a smaller mipmap level") }
}

/// A canvas, alone or first in a table of its settings.
fn entry(argument: Arg) -> Result<Rc<Texture>> {
    if !argument.is_table() {
        return canvas(&argument);
    }
    let settings = argument.table()?;
    check_level(&settings.field("mipmap"))?;
    canvas(&settings.item(1))
}

fn set_canvas(call: &Call) -> Result<Out> {
    let (mut target, mut count) = (Target::default(), 0);
    let mut add = |canvas| match target.canvases.get_mut(count) {
        Some(place) => Ok((*place, count) = (Some(canvas), count + 1)),
        None => fail(format!("At most {MAX_CANVASES} canvases can be drawn to at once.")),
    };
    if call.arg(1).is_table() {
        let setup = call.table(1)?;
        setup.items().try_for_each(|item| add(entry(item)?))?;
        // Every canvas has a stencil and a depth buffer of its own once it needs them, so `true` asks for nothing.
        let depth_stencil = setup.field("depthstencil");
        if !depth_stencil.is_nil() && !depth_stencil.is_boolean() && count > 0 {
            target.depth_stencil = Some(entry(depth_stencil)?);
        }
    } else if !call.is_nil(1) {
        for (index, argument) in call.rest(1).enumerate() {
            if index > 0 && argument.is_number() { check_level(&argument)? } else { add(canvas(&argument)?)? }
        }
    }
    out(graphics(call).set_target(target)?)
}

fn get_canvas(call: &Call) -> Result<Out> {
    let Target { canvases, depth_stencil } = graphics(call).state().target().clone();
    let (is_several, mut canvases) = (canvases[1].is_some(), canvases.into_iter().flatten());
    out(match depth_stencil {
        None if !is_several => canvases.next().into(),
        None => Out::many(canvases),
        // graphics.lua makes LÖVE's table of these.
        Some(depth_stencil) => (false, Out::list(canvases), depth_stencil).into(),
    })
}

fn new_image_data(call: &Call) -> Result<Out> {
    let level = call.integer_or(3, 1)?.saturating_sub(1).try_into().unwrap_or(u32::MAX);
    let mut image = graphics(call).read_canvas(&*canvas(&call.arg(1))?, level)?;
    if !call.is_nil(4) {
        let [x, y, width, height] =
            [call.number(4)?, call.number(5)?, call.number(6)?, call.number(7)?].map(|number| number as i32);
        let fits = |at: i32, length: i32, side: u32| at >= 0 && length > 0 && at.saturating_add(length) <= side as i32;
        if !(fits(x, width, image.width()) && fits(y, height, image.height())) {
            return fail("Invalid rectangle dimensions.");
        }
        image = image.part([x, y], [width, height], image.format())?;
    }
    out(Rc::new(RefCell::new(image)))
}
