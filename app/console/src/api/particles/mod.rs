//! `ParticleSystem` objects: their life, their pictures, and drawing them.

mod settings;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use engine::{
    graphics::{Sprite, Texture, pack},
    math::Vec2,
    particles::{self, Emitter, MAX_PARTICLES},
};

use super::{
    graphics::{Quad, placement},
    math::point,
};
use crate::bind::{Api, Call, Object, Out, Result, fail, out};

struct ParticleSystem {
    particles: particles::ParticleSystem,
    texture: Rc<Texture>,
    quads: Vec<Rc<Quad>>,
    /// The middle of the picture if absent.
    offset: Option<Vec2>,
    /// What a buffer that grew after the system was made counts against the game's memory.
    growth: Option<script::Charge>,
}

impl ParticleSystem {
    fn offset(&self) -> Vec2 {
        let size = || self.quads.first().map_or_else(|| self.texture.size(), |quad| quad.0.get().size);
        self.offset.unwrap_or_else(|| size() / 2.0)
    }
}

impl Object for RefCell<ParticleSystem> {
    fn class(&self) -> &'static str {
        "ParticleSystem"
    }

    fn byte_size(&self) -> usize {
        particles::ParticleSystem::size_in_bytes(self.borrow().particles.capacity())
    }

    fn draw(&self, call: &Call) -> Result<()> {
        let (system, at) = (self.borrow(), placement(call, 2)?);
        let origin = system.offset();
        let sprites = system.particles.looks(system.quads.len()).map(|look| Sprite {
            region: system.quads.get(look.frame).map(|quad| quad.0.get()),
            position: look.position,
            origin,
            angle: look.angle,
            scale: look.scale,
            color: pack(look.color),
        });
        let mut graphics = call.host.graphics.borrow_mut();
        graphics.check_drawable(&system.texture)?;
        graphics.draw_sprites(&system.texture, at, sprites);
        Ok(())
    }
}

/// Counts the systems made, so that each has a sequence of its own and a run repeats exactly.
#[derive(Default)]
struct Seeds(Cell<u64>);

pub fn bind(api: &mut Api) {
    api.module("graphics").make("newParticleSystem", |call| {
        let particles = particles::ParticleSystem::new(Emitter::default(), capacity(call, 1000.0)?, next_seed(call));
        let system =
            ParticleSystem { particles, texture: call.object(1)?, quads: Vec::new(), offset: None, growth: None };
        out(Rc::new(RefCell::new(system)))
    });
    api.class("ParticleSystem", "Drawable")
        .make("clone", |call| {
            with(call, |system| {
                let (texture, quads, offset) = (system.texture.clone(), system.quads.clone(), system.offset);
                let particles = system.particles.duplicate(next_seed(call));
                Ok(Rc::new(RefCell::new(ParticleSystem { particles, texture, quads, offset, growth: None })))
            })
        })
        .act("update", |call| with(call, |system| call.float(2).map(|secs| system.particles.update(secs))))
        .act("emit", |call| with(call, |system| call.number(2).map(|count| system.particles.emit(count as usize))))
        .act("start", |call| simulation(call, |particles| particles.set_active(true)))
        .act("pause", |call| simulation(call, |particles| particles.set_active(false)))
        .act("stop", |call| simulation(call, |particles| particles.stop()))
        .act("reset", |call| simulation(call, |particles| particles.reset()))
        .get("isActive", |call| simulation(call, |particles| particles.is_active()))
        .get("isPaused", |call| simulation(call, |particles| particles.is_paused()))
        .get("isStopped", |call| simulation(call, |particles| !particles.is_active() && !particles.is_paused()))
        .get("getCount", |call| simulation(call, |particles| particles.count()))
        .get("getBufferSize", |call| simulation(call, |particles| particles.capacity()))
        .act("setBufferSize", set_buffer_size)
        .get("getTexture", |call| with(call, |system| Ok(system.texture.clone())))
        .act("setTexture", |call| with(call, |system| call.object(2).map(|texture| system.texture = texture)))
        .get("getOffset", |call| with(call, |system| Ok(system.offset())))
        .act("setOffset", |call| with(call, |system| point(call, 2).map(|offset| system.offset = Some(offset))))
        .get("getQuads", |call| with(call, |system| Ok(Out::list(system.quads.clone()))))
        .act("setQuads", |call| {
            let quads: Result<_> = match call.table(2) {
                Ok(table) => table.items().map(|item| item.object()).collect(),
                Err(_) => call.rest(2).map(|item| item.object()).collect(),
            };
            with(call, |system| quads.map(|quads| system.quads = quads))
        });
    settings::bind(api);
}

fn with<T: Into<Out>>(call: &Call, body: impl FnOnce(&mut ParticleSystem) -> Result<T>) -> Result<Out> {
    out(body(&mut call.this()?.borrow_mut())?)
}

fn simulation<T: Into<Out>>(call: &Call, body: impl FnOnce(&mut particles::ParticleSystem) -> T) -> Result<Out> {
    with(call, |system| Ok(body(&mut system.particles)))
}

fn next_seed(call: &Call) -> u64 {
    let seeds = call.host.state::<Seeds>();
    seeds.0.replace(seeds.0.get() + 1)
}

fn capacity(call: &Call, default: f64) -> Result<usize> {
    match call.number_or(2, default)? as usize {
        capacity @ 1..=MAX_PARTICLES => Ok(capacity),
        _ => fail(format!("Invalid ParticleSystem size: it must be from 1 to {MAX_PARTICLES}.")),
    }
}

fn set_buffer_size(call: &Call) -> Result<Out> {
    let capacity = capacity(call, call.number(2)?)?;
    let growth = call.host.script()?.charge(particles::ParticleSystem::size_in_bytes(capacity))?;
    with(call, |system| {
        system.growth = Some(growth);
        system.particles.set_capacity(capacity);
        Ok(())
    })
}
