//! `World` objects, and the callbacks that they hold.

use std::{cell::RefCell, rc::Rc};

use engine::{
    math::Vec2,
    physics::{self, Bounds, Contact, Event, Listener, Part, Subscriptions, World},
};

use super::units::{Scale, finite, limit, pixels, vector, vector_or_zero};
use crate::bind::{Api, Call, Error, Object, Out, Result, fail, out};

impl Object for World {
    fn class(&self) -> &'static str {
        "World"
    }

    fn byte_size(&self) -> usize {
        // Box2D's scratch stack and first blocks.
        128 << 10
    }
}

const CALLBACKS: [&str; 4] = ["beginContact", "endContact", "preSolve", "postSolve"];
const FILTER: &str = "contactFilter";

pub fn bind(api: &mut Api) {
    api.module("physics").make("newWorld", |call| {
        let world = World::new(vector_or_zero(call, 1)?);
        world.set_sleeping_allowed(call.boolean_or(3, true))?;
        out(world)
    });
    let class = api.class("World", "Object");
    class
        .act("update", update)
        .act("destroy", |call| destroy(call, &this(call)?, Part::World))
        .get("isDestroyed", |call| out(this(call)?.is_destroyed()))
        .get("isLocked", |call| out(alive(call)?.is_locked()))
        .get("getGravity", |call| pixels(call, this(call)?.gravity()?))
        .act("setGravity", |call| out(this(call)?.set_gravity(&vector(call, 2)?)?))
        .act("translateOrigin", |call| out(this(call)?.translate_origin(vector(call, 2)?)?))
        .get("isSleepingAllowed", |call| out(this(call)?.is_sleeping_allowed()?))
        .act("setSleepingAllowed", |call| out(this(call)?.set_sleeping_allowed(call.boolean(2)?)?))
        .get("getBodyCount", |call| out(this(call)?.body_count()?))
        .get("getJointCount", |call| out(this(call)?.joint_count()?))
        .get("getContactCount", |call| out(this(call)?.contact_count()?))
        .get("getCallbacks", |call| alive(call).map(|world| CALLBACKS.map(|key| Out::kept(world.clone(), key)).into()))
        .act("setCallbacks", set_callbacks)
        .get("getContactFilter", |call| out(Out::kept(alive(call)?, FILTER)))
        .act("setContactFilter", |call| {
            let should_collide = has_function(call, 2)?;
            alive(call)?.subscriptions().update(|others| Subscriptions { should_collide, ..others });
            out(keep(call, FILTER, 2))
        })
        // What these two find goes to a function, which a refresh must run again.
        .pure("queryBoundingBox", query)
        .pure("rayCast", ray_cast);
    for [bodies, joints, contacts] in
        [["getBodies", "getJoints", "getContacts"], ["getBodyList", "getJointList", "getContactList"]]
    {
        class
            .get(bodies, |call| out(Out::list(this(call)?.bodies()?)))
            .get(joints, |call| out(Out::list(this(call)?.joints()?)))
            .get(contacts, |call| out(Out::list(this(call)?.contacts()?)));
    }
}

fn this(call: &Call) -> Result<Rc<World>> {
    call.object(1)
}

fn alive(call: &Call) -> Result<Rc<World>> {
    this(call).and_then(|world| Ok(world.body_count().map(|_| world)?))
}

/// Runs something that may call the world's callbacks. Box2D cannot be stopped midway, so after one has failed the
/// rest are skipped, and the error is raised at the end.
pub fn listening(call: &Call, world: &Rc<World>, run: impl FnOnce(Listener) -> physics::Result<()>) -> Result<Out> {
    let (failure, releases) = (RefCell::new(None::<Error>), RefCell::new(Vec::new()));
    let owner = if call.arg(1).is::<World>() { Out::Argument(1) } else { world.clone().into() };
    let invoke = |key, arguments: Out| {
        if failure.borrow().is_some() {
            return true;
        }
        let answer = call.invoke(Out::kept(owner.clone(), key), arguments).map(|answer| answer.is_truthy());
        answer.map_err(|error| failure.replace(Some(error))).unwrap_or(true)
    };
    let report = |callback: usize, contact: Rc<Contact>, impulses: Out| {
        let [first, second] = contact.fixtures().clone();
        invoke(CALLBACKS[callback], (first, second, contact, impulses).into())
    };
    run(&|event| match event {
        Event::Begin(contact) => report(0, contact, Out::Nothing),
        Event::End(contact) => report(1, contact, Out::Nothing),
        Event::PreSolve(contact) => report(2, contact, Out::Nothing),
        Event::PostSolve(contact, impulses) => {
            let scale = Scale::of(call);
            report(3, contact, Out::many(impulses.as_flattened().iter().map(|impulse| impulse * scale.0)))
        }
        Event::ShouldCollide(first, second) => invoke(FILTER, (first, second).into()),
        Event::Destroyed(part) => {
            releases.borrow_mut().push(match part {
                Part::Body(body) => Out::hold(world.clone(), body, false),
                Part::Joint(joint) => Out::hold(world.clone(), joint, false),
                Part::Fixture(fixture) => Out::hold(fixture.body().clone(), fixture, false),
                Part::World => Out::Nothing,
            });
            true
        }
    })?;
    failure.take().map_or_else(|| out(Out::Many(releases.take())), Err)
}

pub fn destroy(call: &Call, world: &Rc<World>, part: Part) -> Result<Out> {
    listening(call, world, |listener| world.destroy(part, listener))
}

fn update(call: &Call) -> Result<Out> {
    let (world, secs) = (this(call)?, finite(call, 2)?);
    let iterations = if call.is_nil(3) { [8, 3] } else { [call.number(3)? as i32, call.number(4)? as i32] };
    listening(call, &world, |listener| world.step(secs, iterations, listener))
}

fn has_function(call: &Call, position: usize) -> Result<bool> {
    let value = call.arg(position);
    if value.is_nil() || value.is_function() { Ok(value.is_function()) } else { value.mismatch("function") }
}

fn keep(call: &Call, key: &'static str, position: usize) -> Out {
    Out::keep(Out::Argument(1), key, if call.is_nil(position) { Out::Nil } else { Out::Argument(position) })
}

fn set_callbacks(call: &Call) -> Result<Out> {
    let (begin, end) = (has_function(call, 2)?, has_function(call, 3)?);
    let (pre_solve, post_solve) = (has_function(call, 4)?, has_function(call, 5)?);
    alive(call)?.subscriptions().update(|others| Subscriptions { begin, end, pre_solve, post_solve, ..others });
    out(Out::many(CALLBACKS.into_iter().zip(2..).map(|(key, position)| keep(call, key, position))))
}

/// The sixth argument of both queries.
fn visitor(call: &Call) -> Result<Out> {
    if has_function(call, 6)? { Ok(Out::Argument(6)) } else { call.arg(6).mismatch("function") }
}

fn query(call: &Call) -> Result<Out> {
    let corner = |first| Ok::<_, Error>(Vec2::new(limit(call, first)?, limit(call, first + 1)?) / Scale::of(call).0);
    let (bounds, visit) = (Bounds { lower: corner(2)?, upper: corner(4)? }, visitor(call)?);
    for fixture in this(call)?.query(bounds)? {
        if !fixture.is_destroyed() && !call.invoke(visit.clone(), fixture)?.is_truthy() {
            break;
        }
    }
    out(())
}

fn ray_cast(call: &Call) -> Result<Out> {
    let (visit, scale, mut reach) = (visitor(call)?, Scale::of(call), 1.0);
    for hit in this(call)?.ray_cast(vector(call, 2)?, vector(call, 4)?)? {
        if hit.fraction > reach || hit.fixture.is_destroyed() {
            continue;
        }
        match call.invoke(visit.clone(), (hit.fixture, hit.point * scale.0, hit.normal, hit.fraction))?.float() {
            Ok(0.0) => break,
            Ok(fraction @ 0.0..) => reach = fraction,
            Ok(_) => {}
            Err(_) => return fail("Raycast callback didn't return a number! Return 1 to go on, or 0 to stop."),
        }
    }
    out(())
}
