//! Finds the fixtures in a box or along a ray. Results are collected first, so whoever reads them may change the world.

use std::rc::Rc;

use glam::Vec2;

use super::raw::{Pointer, call};
use super::{Bounds, Fixture, Result, World};

pub struct RayHit {
    pub fixture: Rc<Fixture>,
    pub point: Vec2,
    pub normal: Vec2,
    /// How far along the ray it is, from 0 to 1.
    pub fraction: f32,
}

struct Found<'a, T>(&'a World, Vec<T>);

impl World {
    /// The fixtures whose bounding boxes, which have some slack, overlap `bounds`.
    pub fn query(&self, bounds: Bounds) -> Result<Vec<Rc<Fixture>>> {
        type Report = extern "C" fn(&mut Found<Rc<Fixture>>, Pointer) -> bool;
        extern "C" fn report(found: &mut Found<Rc<Fixture>>, fixture: Pointer) -> bool {
            found.1.extend(found.0.fixtures.get(fixture));
            true
        }
        let (world, mut found) = (self.pointer()?, Found(self, Vec::new()));
        // SAFETY: the world is alive and only read, and `found` outlives the link.
        unsafe {
            let link = call!(QueryCallbackLink_alloc() -> Pointer);
            call!(QueryCallbackLink_bind(link => Pointer, (&raw mut found).cast() => Pointer, report => Report));
            call!(World_query_aabb(world => Pointer, link => Pointer, &bounds => &Bounds));
            call!(QueryCallbackLink_drop(link => Pointer));
        }
        Ok(found.1)
    }

    /// Every fixture that the segment enters, in Box2D's order and not by distance.
    pub fn ray_cast(&self, from: Vec2, to: Vec2) -> Result<Vec<RayHit>> {
        type Report = extern "C" fn(&mut Found<RayHit>, Pointer, &Vec2, &Vec2, f32) -> f32;
        extern "C" fn report(
            found: &mut Found<RayHit>,
            fixture: Pointer,
            &point: &Vec2,
            &normal: &Vec2,
            fraction: f32,
        ) -> f32 {
            found.1.extend(found.0.fixtures.get(fixture).map(|fixture| RayHit { fixture, point, normal, fraction }));
            1.0
        }
        let (world, mut found) = (self.pointer()?, Found(self, Vec::new()));
        if from != to {
            // SAFETY: as in `query`.
            unsafe {
                let link = call!(RayCastCallbackLink_alloc() -> Pointer);
                call!(RayCastCallbackLink_bind(link => Pointer, (&raw mut found).cast() => Pointer, report => Report));
                call!(World_ray_cast(world => Pointer, link => Pointer, &from => &Vec2, &to => &Vec2));
                call!(RayCastCallbackLink_drop(link => Pointer));
            }
        }
        Ok(found.1)
    }
}
