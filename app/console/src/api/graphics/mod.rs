//! `love.graphics` and `love.font`, and the readers of arguments that their parts share.

mod batch;
mod canvas;
mod draw;
mod font;
mod hot;
mod mesh;
mod shader;
mod state;
mod system;
mod text;
mod texture;

use std::{
    any::Any,
    cell::{Cell, RefCell, RefMut},
    rc::{Rc, Weak},
};

use engine::{
    graphics::{Affine2, Graphics, Named, Placement, Vec2, Vec4},
    math::Transform,
};
pub use texture::Quad;

use crate::{
    bind::{Api, Arg, Call, Object, Out, Result, Table, fail},
    host::{FileContent, Host},
};

pub fn bind(api: &mut Api) {
    let parts = [
        state::bind,
        draw::bind,
        texture::bind,
        canvas::bind,
        batch::bind,
        mesh::bind,
        font::bind,
        text::bind,
        shader::bind,
        system::bind,
    ];
    parts.iter().for_each(|bind| bind(api));
    api.class("Drawable", "Object");
    api.lua("graphics", include_str!("graphics.lua"));
    hot::bind(api);
}

fn graphics<'a>(call: &Call<'a>) -> RefMut<'a, Graphics> {
    call.host.graphics.borrow_mut()
}

fn named<T: Named>(argument: Arg) -> Result<T> {
    argument.choice(T::WHAT, T::NAMES)
}

fn named_or_default<T: Named + Default>(argument: Arg) -> Result<T> {
    argument.choice_or(T::WHAT, T::NAMES, T::default())
}

fn optional<'a, T>(argument: Arg<'a>, read: impl FnOnce(&Arg<'a>) -> Result<T>) -> Result<Option<T>> {
    (!argument.is_nil()).then(|| read(&argument)).transpose()
}

fn point(call: &Call, first: usize) -> Result<Vec2> {
    Ok(Vec2::new(call.float(first)?, call.float(first + 1)?))
}

fn read_color<'a>(channel: impl Fn(usize) -> Arg<'a>) -> Result<Vec4> {
    Ok(Vec4::new(channel(0).float()?, channel(1).float()?, channel(2).float()?, channel(3).float_or(1.0)?))
}

fn color_in(table: &Table) -> Result<Vec4> {
    read_color(|channel| table.item(channel + 1))
}

/// Red, green, blue and perhaps alpha from `first` on, or a table of them there.
pub fn color(call: &Call, first: usize) -> Result<Vec4> {
    if call.arg(first).is_table() {
        color_in(&call.table(first)?)
    } else {
        read_color(|channel| call.arg(first + channel))
    }
}

fn transform_object(argument: Arg) -> Result<Affine2> {
    Ok(argument.object::<RefCell<Transform>>()?.borrow().affine())
}

/// A Transform at `first`, or from there on LÖVE's x, y, angle, sx, sy, ox, oy, kx and ky.
pub fn placement(call: &Call, first: usize) -> Result<Affine2> {
    if call.arg(first).is::<RefCell<Transform>>() {
        return transform_object(call.arg(first));
    }
    placement_at(call, Vec2::new(call.float_or(first, 0.0)?, call.float_or(first + 1, 0.0)?), first + 2)
}

/// The angle is at `first`, and the rest follow it.
fn placement_at(call: &Call, position: Vec2, first: usize) -> Result<Affine2> {
    let pair = |at: usize| Ok::<_, crate::bind::Error>(Vec2::new(call.float_or(at, 0.0)?, call.float_or(at + 1, 0.0)?));
    let scale_x = call.float_or(first + 1, 1.0)?;
    let scale = Vec2::new(scale_x, call.float_or(first + 2, scale_x)?);
    Ok(Placement {
        position,
        angle: call.float_or(first, 0.0)?,
        scale,
        origin: pair(first + 3)?,
        shear: pair(first + 5)?,
    }
    .matrix())
}

/// The start, from 0, and the count that `setDrawRange` is given.
fn draw_range(call: &Call) -> Result<Option<(usize, usize)>> {
    if call.is_nil(2) {
        return Ok(None);
    }
    match (call.integer(2)?, call.integer(3)?) {
        (start @ 1.., count @ 1..) => Ok(Some((start as usize - 1, count as usize))),
        _ => fail("Invalid draw range."),
    }
}

fn range_out(range: Option<(usize, usize)>) -> Out {
    range.map_or(Out::Nothing, |(start, count)| (start + 1, count).into())
}

/// Pushes onto a list from which the dead are dropped whenever it would have to grow.
fn push_pruning<T>(list: &RefCell<Vec<T>>, item: T, is_alive: impl FnMut(&T) -> bool) {
    let mut list = list.borrow_mut();
    if list.len() == list.capacity() {
        list.retain(is_alive);
        let living = list.len();
        list.reserve(living);
    }
    list.push(item);
}

/// Hands a saved file to one object, which knows too little of how it was made to read the file itself.
struct Follower {
    object: Weak<dyn Any>,
    reload: Box<Reload>,
}

type Reload = dyn Fn(&Host, &[u8]) -> Result<()>;

impl Object for Follower {
    fn class(&self) -> &'static str {
        "Object"
    }

    fn reload(&self, host: &Host, bytes: &[u8]) -> Result<()> {
        (self.reload)(host, bytes)
    }
}

/// Has `reload` called whenever the file is saved, for as long as the object lives.
fn follow<T: 'static>(
    host: &Host,
    file: &FileContent,
    object: &Rc<T>,
    reload: impl Fn(&T, &Host, &[u8]) -> Result<()> + 'static,
) {
    let weak = Rc::downgrade(object);
    let object = weak.clone();
    let reload =
        Box::new(move |host: &Host, bytes: &[u8]| weak.upgrade().map_or(Ok(()), |object| reload(&object, host, bytes)));
    let follower = Rc::new(Follower { object, reload });
    host.follow(file, &follower);
    push_pruning(&host.state::<RefCell<Vec<Rc<Follower>>>>(), follower, |follower| follower.object.strong_count() > 0);
}

/// An object that grows after Lua has got it, with its share of the game's memory limit.
struct Growing<T> {
    value: RefCell<T>,
    charged_bytes: Cell<usize>,
    charge: Cell<Option<script::Charge>>,
}

impl<T> Growing<T> {
    fn new(value: T) -> Rc<Self> {
        Rc::new(Self { value: RefCell::new(value), charged_bytes: Cell::new(0), charge: Cell::new(None) })
    }

    fn charge(&self, host: &Host, bytes: usize) -> Result<()> {
        if bytes > self.charged_bytes.get() {
            self.charge.take();
            self.charge.set(Some(host.script()?.charge(bytes)?));
            self.charged_bytes.set(bytes);
        }
        Ok(())
    }
}
