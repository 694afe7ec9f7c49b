//! Passes Box2D's callbacks on to a Rust closure for the length of one call.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;
use std::rc::Rc;

use super::raw::{Pointer, call};
use super::{Contact, Filter, Fixture, Part, World};

pub enum Event<'a> {
    Begin(Rc<Contact>),
    End(Rc<Contact>),
    PreSolve(Rc<Contact>),
    /// With the normal and the tangent impulse at each point of contact.
    PostSolve(Rc<Contact>, &'a [[f32; 2]]),
    /// Asks whether two fixtures whose filters agree should collide.
    ShouldCollide(Rc<Fixture>, Rc<Fixture>),
    /// A body's fixtures go with it, without events of their own.
    Destroyed(Part),
}

/// Only [`Event::ShouldCollide`] heeds the result.
pub type Listener<'a> = &'a dyn Fn(Event) -> bool;

/// The events that cost something to report, and so are reported only if asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subscriptions {
    pub begin: bool,
    pub end: bool,
    pub pre_solve: bool,
    pub post_solve: bool,
    pub should_collide: bool,
}

/// The C++ objects through which Box2D calls back.
pub(super) struct Links {
    contacts: Pointer,
    filter: Pointer,
}

struct Session<'a> {
    world: &'a Rc<World>,
    listener: Listener<'a>,
    /// A panic must not unwind through Box2D, so it waits here.
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

#[repr(C)]
struct Impulses {
    normal: [f32; 2],
    tangent: [f32; 2],
    count: i32,
}

impl Links {
    pub fn new() -> Self {
        // SAFETY: both only allocate.
        unsafe {
            Self {
                contacts: call!(ContactListenerLink_alloc() -> Pointer),
                filter: call!(ContactFilterLink_alloc() -> Pointer),
            }
        }
    }

    /// `pointer` is that of `world`. Everything that can make Box2D call back runs inside this.
    pub fn while_listening(&self, world: &Rc<World>, pointer: Pointer, listener: Listener, run: impl FnOnce()) {
        type OnContact = extern "C" fn(&Session, Pointer);
        type OnSolve<T> = extern "C" fn(&Session, Pointer, T);
        type OnPair = extern "C" fn(&Session, Pointer, Pointer) -> bool;
        let session = Session { world, listener, panic: Cell::new(None) };
        let address = std::ptr::from_ref(&session).cast_mut().cast();
        let Subscriptions { begin, end, pre_solve, post_solve, .. } = world.subscriptions.get();
        let contacts = if begin || end || pre_solve || post_solve { self.contacts } else { null_mut() };
        // SAFETY: each link has one base class, at its own address, and is bound afresh before every use.
        unsafe {
            call!(ContactFilterLink_bind(self.filter => Pointer, address => Pointer, on_pair => OnPair));
            call!(ContactListenerLink_bind(
                self.contacts => Pointer,
                address => Pointer,
                on_begin => OnContact,
                on_end => OnContact,
                on_pre_solve => OnSolve<Pointer>,
                on_post_solve => OnSolve<*const Impulses>
            ));
            call!(World_set_contact_filter(pointer => Pointer, self.filter => Pointer));
            call!(World_set_contact_listener(pointer => Pointer, contacts => Pointer));
        }
        run();
        if let Some(panic) = session.panic.take() {
            resume_unwind(panic);
        }
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        // SAFETY: the world that pointed at them has been freed.
        unsafe {
            call!(ContactListenerLink_drop(self.contacts => Pointer));
            call!(ContactFilterLink_drop(self.filter => Pointer));
        }
    }
}

impl Session<'_> {
    fn tell(&self, event: Event) -> bool {
        catch_unwind(AssertUnwindSafe(|| (self.listener)(event))).map_err(|panic| self.panic.set(Some(panic)))
            == Ok(true)
    }

    fn report<'a>(&self, wanted: bool, pointer: Pointer, event: impl FnOnce(Rc<Contact>) -> Event<'a>) {
        // SAFETY: Box2D reports only live contacts of this world.
        if let Some(contact) = wanted.then(|| unsafe { Contact::of(self.world, pointer) }).flatten() {
            self.world.reported_contact.set(pointer);
            self.tell(event(contact));
            self.world.reported_contact.set(null_mut());
        }
    }
}

extern "C" fn on_begin(session: &Session, contact: Pointer) {
    session.report(session.world.subscriptions.get().begin, contact, Event::Begin);
}

extern "C" fn on_end(session: &Session, contact: Pointer) {
    session.report(session.world.subscriptions.get().end, contact, Event::End);
    Contact::end(session.world, contact);
}

extern "C" fn on_pre_solve(session: &Session, contact: Pointer, _old_manifold: Pointer) {
    session.report(session.world.subscriptions.get().pre_solve, contact, Event::PreSolve);
}

extern "C" fn on_post_solve(session: &Session, contact: Pointer, impulses: *const Impulses) {
    if session.world.subscriptions.get().post_solve {
        let mut points = [[0.0; 2]; 2];
        // SAFETY: Box2D has set the count, and that many of each impulse.
        let count = unsafe { (*impulses).count }.clamp(0, 2) as usize;
        for (index, point) in points[..count].iter_mut().enumerate() {
            // SAFETY: as above.
            *point = unsafe { [(*impulses).normal[index], (*impulses).tangent[index]] };
        }
        session.report(true, contact, |contact| Event::PostSolve(contact, &points[..count]));
    }
}

extern "C" fn on_pair(session: &Session, first: Pointer, second: Pointer) -> bool {
    // SAFETY: Box2D asks only about live fixtures.
    let filter = |fixture| unsafe { call!(Fixture_get_filter_data(fixture => Pointer) -> *const Filter).read() };
    let (a, b, world) = (filter(first), filter(second), session.world);
    if a.group != 0 && a.group == b.group {
        return a.group > 0;
    }
    let ask = || {
        world
            .fixtures
            .get(first)
            .zip(world.fixtures.get(second))
            .is_some_and(|(a, b)| session.tell(Event::ShouldCollide(a, b)))
    };
    a.mask & b.categories != 0 && b.mask & a.categories != 0 && (!world.subscriptions.get().should_collide || ask())
}
