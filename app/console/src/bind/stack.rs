//! The Lua stack through the C API: the trampoline behind every binding, and all of the binding layer's `unsafe`.
//!
//! A Lua error unwinds as a foreign exception, which `catch_unwind` must never see. So whatever can raise one, which
//! is whatever allocates, runs outside the binding or in [`Stack::protected`].

use std::{
    ffi::{CStr, c_int, c_void},
    mem::ManuallyDrop,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr::with_exposed_provenance,
    rc::Rc,
};

use rlua::ffi::{self, lua_State};
use script::{Slots, TapeKind};
use source::Place;

use super::{
    Bridge, Call, Error, Object, Out, Result, fail,
    object::{PROXY_MARK, Proxy},
    registry::Function,
};

/// The stack of a running C function. Every index given to it is 0 or a slot of that function's frame, which is
/// what makes the calls below sound.
#[derive(Clone, Copy)]
pub(super) struct Stack<'a> {
    state: *mut lua_State,
    bridge: &'a Bridge,
}

/// What a protected step gets: the stack, with its inputs from slot 1. It returns how many results it pushed.
type Step<'s> = &'s dyn Fn(Stack) -> Result<c_int>;

impl<'a> Stack<'a> {
    #[inline(always)]
    fn slots(self) -> Slots {
        // SAFETY: see `Stack`.
        unsafe { Slots::of(self.state) }
    }

    #[inline]
    pub fn type_at(self, index: c_int) -> c_int {
        self.slots().lua_type(index)
    }

    pub fn type_name(self, lua_type: c_int) -> &'static str {
        // SAFETY: the names of types are static C strings.
        unsafe { CStr::from_ptr(ffi::lua_typename(self.state, lua_type)) }.to_str().unwrap_or_default()
    }

    #[inline]
    pub fn is_truthy(self, index: c_int) -> bool {
        self.slots().is_truthy(index)
    }

    #[inline]
    pub fn number(self, index: c_int) -> Option<f64> {
        self.slots().number(index).or_else(|| self.spelt_number(index))
    }

    #[cold]
    fn spelt_number(self, index: c_int) -> Option<f64> {
        // SAFETY: see `Stack`; neither call allocates.
        unsafe {
            (index != 0 && ffi::lua_isnumber(self.state, index) != 0).then(|| ffi::lua_tonumber(self.state, index))
        }
    }

    /// Empty unless the slot holds a string, which it must keep while the result is used.
    #[inline]
    pub fn string(self, index: c_int) -> &'a [u8] {
        // SAFETY: a string is immutable, and its slot keeps it alive.
        self.slots().string(index).map_or(&[], |bytes| unsafe { bytes.as_ref() })
    }

    pub fn number_as_string(self, index: c_int) -> Result<Vec<u8>> {
        let result = self.protected(index..=index, &|stack| {
            // SAFETY: the slot holds the number, which this converts in place.
            unsafe { ffi::lua_tolstring(stack.state, 1, std::ptr::null_mut()) };
            Ok(1)
        })?;
        let bytes = self.string(result).to_vec();
        self.pop_if_top(result);
        Ok(bytes)
    }

    #[inline]
    pub fn length(self, table: c_int) -> usize {
        // SAFETY: see `Stack`.
        unsafe { ffi::lua_objlen(self.state, table) }
    }

    #[inline]
    fn top(self) -> c_int {
        self.slots().count()
    }

    #[inline]
    fn reserve(self, slots: c_int) -> Result<()> {
        // SAFETY: it reports failure rather than raising it.
        let fits = self.slots().room() >= slots as isize || unsafe { ffi::lua_checkstack(self.state, slots) } != 0;
        if fits { Ok(()) } else { fail("too many values at once") }
    }

    #[inline]
    pub fn pop_if_top(self, index: c_int) {
        if index == self.top() {
            self.slots().pop();
        }
    }

    #[inline]
    pub fn push_item(self, table: c_int, key: usize) -> c_int {
        self.reserve(1).expect("a binding holds too many table items");
        if !self.slots().push_row(table, key) {
            // SAFETY: the slot holds a table, and there is room.
            unsafe { ffi::lua_rawgeti_(self.state, table, key as c_int) };
        }
        self.top()
    }

    #[inline(always)]
    pub fn row_number(self, table: c_int, key: usize) -> Option<f64> {
        self.slots().row_number(table, key)
    }

    /// Compares the keys that are there, as making a Lua string of `key` could raise an error.
    pub fn push_field(self, table: c_int, key: &str) -> c_int {
        self.reserve(2).expect("a binding holds too many table fields");
        // SAFETY: the slot holds a table, there is room, and only string keys are read as strings.
        unsafe {
            ffi::lua_pushnil(self.state);
            while ffi::lua_next(self.state, table) != 0 {
                if self.type_at(-2) == ffi::LUA_TSTRING && self.string(-2) == key.as_bytes() {
                    ffi::lua_remove(self.state, -2);
                    return self.top();
                }
                ffi::lua_pop(self.state, 1);
            }
            ffi::lua_pushnil(self.state);
        }
        self.top()
    }

    #[inline]
    pub fn proxy(self, index: c_int) -> Option<&'a Proxy> {
        let payload = self.slots().payload(index).filter(|payload| payload.len() == size_of::<Proxy>())?;
        // SAFETY: a payload of this size can be read as a number, and scripts cannot write the mark into their own.
        unsafe { (payload.cast::<u64>().read() == PROXY_MARK).then(|| payload.cast::<Proxy>().as_ref()) }
    }

    pub fn release(self, index: c_int) -> bool {
        let Some(proxy) = self.proxy(index) else { return false };
        proxy.charge.take();
        let Some(object) = proxy.object.take() else { return false };
        // The object may live on, and must then get a new proxy. If the collector took this one, it may have one.
        // SAFETY: a C function has spare slots, and clearing a key that is there allocates nothing.
        unsafe {
            let top = self.top();
            if self.push_known(&object) && ffi::lua_rawequal(self.state, index, -1) != 0 {
                ffi::lua_pushnumber(self.state, key_of(&object));
                ffi::lua_pushnil(self.state);
                ffi::lua_rawset(self.state, top + 1);
            }
            ffi::lua_settop(self.state, top);
        }
        true
    }

    /// Calls a function with some objects and then some numbers, and returns the slot of its first result.
    pub fn invoke(self, inputs: usize, function: &Out, objects: &[Rc<dyn Object>], numbers: &[f32]) -> Result<c_int> {
        self.protected(1..=inputs as c_int, &|stack| {
            let count = (objects.len() + numbers.len()) as c_int;
            stack.reserve(count + PUSH_SLOTS + 1)?;
            stack.push(function)?;
            objects.iter().try_for_each(|object| stack.push_object(object))?;
            // SAFETY: there is room, a function and its arguments are pushed, and errors are caught by `protected`.
            unsafe {
                numbers.iter().for_each(|&number| ffi::lua_pushnumber(stack.state, number.into()));
                ffi::lua_call(stack.state, count, 1);
            }
            Ok(1)
        })
    }

    /// Runs `step` on copies of the `inputs` slots with Lua errors caught, and returns the slot of its one result.
    fn protected(self, inputs: std::ops::RangeInclusive<c_int>, step: Step) -> Result<c_int> {
        let count = inputs.clone().count() as c_int;
        self.reserve(count + 3)?;
        let job = (self.bridge, step);
        // SAFETY: there is room, `run_step` is in the registry, and `job` outlives the call.
        unsafe {
            ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, self.bridge.refs.run_step);
            inputs.for_each(|index| ffi::lua_pushvalue(self.state, index));
            ffi::lua_pushlightuserdata(self.state, std::ptr::from_ref(&job).cast_mut().cast());
            if ffi::lua_pcall(self.state, count + 1, 1, 0) == ffi::LUA_OK {
                return Ok(self.top());
            }
        }
        let is_text = self.type_at(-1) == ffi::LUA_TSTRING;
        let message = String::from_utf8_lossy(if is_text { self.string(-1) } else { b"error in a callback" });
        let error = Error(format!("{PLACED}{message}"));
        self.pop_if_top(self.top());
        Err(error)
    }

    /// Pushes the values and returns their number. It allocates, so it may raise a Lua error.
    fn push(self, value: &Out) -> Result<c_int> {
        self.reserve(PUSH_SLOTS)?;
        let state = self.state;
        // SAFETY: there is room for the few slots that each arm uses, and each table is one that it just pushed.
        unsafe {
            match value {
                Out::Nothing | Out::Nil | Out::Bool(_) | Out::Number(_) | Out::Numbers(..) => {
                    return Ok(self.push_plain(value).unwrap_or_default());
                }
                Out::Bytes(bytes) => ffi::lua_pushlstring_(state, bytes.as_ptr().cast(), bytes.len()),
                Out::Object(object) => self.push_object(object)?,
                Out::Many(values) => return values.iter().map(|value| self.push(value)).sum(),
                Out::List(values) => {
                    ffi::lua_createtable(state, values.len() as c_int, 0);
                    for (value, key) in values.iter().zip(1..) {
                        self.push_one(value)?;
                        ffi::lua_rawseti_(state, -2, key);
                    }
                }
                Out::Record(fields) => {
                    ffi::lua_createtable(state, 0, fields.len() as c_int);
                    for (key, value) in fields {
                        self.push_text(key);
                        self.push_one(value)?;
                        ffi::lua_rawset(state, -3);
                    }
                }
                Out::Argument(position) if (1..=self.top() as usize).contains(position) => {
                    ffi::lua_pushvalue(state, *position as c_int);
                }
                Out::Argument(_) => ffi::lua_pushnil(state),
                Out::Kept(owner, key) => {
                    self.push_environment(owner)?;
                    self.push_text(key);
                    ffi::lua_rawget_(state, -2);
                    ffi::lua_remove(state, -2);
                }
                Out::Keep(parts) => {
                    let [owner, key, value] = &**parts;
                    self.push_environment(owner)?;
                    self.push_one(key)?;
                    self.push_one(value)?;
                    ffi::lua_rawset(state, -3);
                    ffi::lua_pop(state, 1);
                    return Ok(0);
                }
            }
        }
        Ok(1)
    }

    /// Pushes values that need no memory and returns their number; `None` for any others.
    #[inline(always)]
    fn push_plain(self, value: &Out) -> Option<c_int> {
        let slots = self.slots();
        match value {
            Out::Nothing => return Some(0),
            Out::Nil => slots.push_nil(),
            Out::Bool(value) => slots.push_boolean(*value),
            Out::Number(value) => slots.push_number(*value),
            Out::Numbers(numbers, count) => {
                numbers[..(*count).into()].iter().for_each(|number| slots.push_number(*number));
                return Some((*count).into());
            }
            _ => return None,
        }
        Some(1)
    }

    fn push_one(self, value: &Out) -> Result<()> {
        let top = self.top();
        self.push(value)?;
        // SAFETY: `push` made room.
        unsafe { ffi::lua_settop(self.state, top + 1) };
        Ok(())
    }

    fn push_text(self, text: &str) {
        // SAFETY: callers make room first.
        unsafe { ffi::lua_pushlstring_(self.state, text.as_ptr().cast(), text.len()) }
    }

    fn push_environment(self, owner: &Out) -> Result<()> {
        self.push_one(owner)?;
        if self.proxy(self.top()).is_none() {
            return fail("an engine object expected; call a method with a colon");
        }
        // SAFETY: `push_object` gave every proxy a table as its environment.
        unsafe {
            ffi::lua_getfenv(self.state, -1);
            ffi::lua_remove(self.state, -2);
        }
        Ok(())
    }

    /// Pushes the table of proxies and its entry for an object, and returns whether that is a proxy. It needs two slots.
    fn push_known(self, object: &Rc<dyn Object>) -> bool {
        // SAFETY: callers make room first, and the registry holds the table.
        unsafe {
            ffi::lua_rawgeti_(self.state, ffi::LUA_REGISTRYINDEX, self.bridge.refs.proxies);
            ffi::lua_pushnumber(self.state, key_of(object));
            ffi::lua_rawget(self.state, -2) == ffi::LUA_TUSERDATA
        }
    }

    fn push_object(self, object: &Rc<dyn Object>) -> Result<()> {
        let state = self.state;
        // SAFETY: callers make room, the registry holds the classes, and the payload is written before it has a `__gc`.
        unsafe {
            if !self.push_known(object) {
                ffi::lua_pop(state, 1);
                let charge = self.charge(object.byte_size())?.into();
                let payload = ffi::lua_newuserdata(state, size_of::<Proxy>()).cast::<Proxy>();
                payload.write(Proxy::new(object.clone(), charge));
                ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.bridge.refs.classes);
                self.push_text(object.class());
                ffi::lua_rawget_(state, -2);
                if self.type_at(-1) != ffi::LUA_TTABLE {
                    return fail(format!("the engine has no class '{}'", object.class()));
                }
                ffi::lua_setmetatable(state, -3);
                ffi::lua_pop(state, 1);
                ffi::lua_createtable(state, 0, 0);
                ffi::lua_setfenv(state, -2);
                ffi::lua_pushnumber(state, key_of(object));
                ffi::lua_pushvalue(state, -2);
                ffi::lua_rawset(state, -4);
            }
            ffi::lua_replace(state, -2);
        }
        Ok(())
    }

    /// Counts an object's own memory, which the collector cannot see, and hurries the collector along by as much.
    fn charge(self, bytes: usize) -> Result<Option<script::Charge>> {
        if bytes >= 1024 {
            // SAFETY: collecting is allowed wherever allocating is.
            unsafe { ffi::lua_gc(self.state, ffi::LUA_GCSTEP, (bytes >> 10).min(1 << 20) as c_int) };
        }
        Ok(if bytes == 0 { None } else { Some(self.bridge.host.script()?.charge(bytes)?) })
    }

    /// Does `return record(itself, ...)` for the running function.
    #[cold]
    fn record(self, count: c_int) -> c_int {
        let state = self.state;
        // SAFETY: a C function has spare slots, and the registry holds the recorder.
        unsafe {
            let mut frame: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getstack(state, 0, &mut frame);
            ffi::lua_getinfo(state, c"f".as_ptr(), &mut frame);
            ffi::lua_insert(state, 1);
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.bridge.refs.record);
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, count + 1, ffi::LUA_MULTRET);
        }
        self.top()
    }

    /// Raises `error` at the innermost line of the user's own.
    fn raise(self, error: Error) -> ! {
        let message = match error.0.strip_prefix(PLACED) {
            Some(placed) => placed.to_owned(),
            None => self.user_place().map(|place| format!("{place}: ")).unwrap_or_default() + &error.0,
        };
        // SAFETY: dropping to the frame's base makes room, and no Rust value outlives the raise.
        unsafe {
            ffi::lua_settop(self.state, 0);
            self.push_text(&message);
            drop((message, error));
            ffi::lua_error(self.state)
        }
    }

    pub fn user_place(self) -> Option<Place> {
        // SAFETY: `lua_Debug` is plain data, and `lua_getinfo` fills `source` with a C string.
        unsafe {
            let mut frame: ffi::lua_Debug = std::mem::zeroed();
            let mut level = 1;
            while ffi::lua_getstack(self.state, level, &mut frame) != 0 {
                ffi::lua_getinfo(self.state, c"Sl".as_ptr(), &mut frame);
                let source = CStr::from_ptr(frame.source).to_string_lossy();
                if let Some(path) = source.strip_prefix('@') {
                    return Some(Place::new(path, frame.currentline.max(1) as u32));
                } else if source == "=console" {
                    // What is typed into the console has no place, and the frames under it only happen to be there.
                    break;
                }
                level += 1;
            }
        }
        None
    }
}

/// The most slots that pushing one value uses on the way.
const PUSH_SLOTS: c_int = 5;

/// An object's key in the table of proxies. Neighbouring addresses collide in Lua's hash of numbers; an odd factor
/// spreads them, and keeps them distinct.
fn key_of(object: &Rc<dyn Object>) -> f64 {
    let address = Rc::as_ptr(object).cast::<c_void>().addr() as u64;
    (address.wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << 53) - 1)) as f64
}

/// Starts the message of an error that came out of Lua, and so has its place already.
const PLACED: char = '\0';

unsafe extern "C-unwind" fn run_step(state: *mut lua_State) -> c_int {
    // SAFETY: only `Stack::protected` can reach this function, and its last argument is the job.
    let (bridge, step) = unsafe {
        let job = *ffi::lua_touserdata(state, -1).cast::<(&Bridge, Step)>();
        ffi::lua_pop(state, 1);
        job
    };
    let stack = Stack { state, bridge };
    step(stack).unwrap_or_else(|error| stack.raise(error))
}

unsafe extern "C-unwind" fn trampoline(state: *mut lua_State) -> c_int {
    // SAFETY: `new_binding` made both upvalues from addresses in a `Bridge`, which outlives the VM.
    let (bridge, function) = unsafe {
        let address = |upvalue| Slots::of(state).captured_number(upvalue).to_int_unchecked::<isize>() as usize;
        (&*with_exposed_provenance::<Bridge>(address(0)), &*with_exposed_provenance::<Function>(address(1)))
    };
    let stack = Stack { state, bridge };
    let count = stack.top();
    if bridge.tape.is_on() && function.kind != TapeKind::Pure {
        return stack.record(count);
    }
    let call = Call { host: &bridge.host, stack, name: function.name, count: count as usize };
    let mut unpushed = None;
    let pushed = catch_unwind(AssertUnwindSafe(|| {
        // A plain result is read where it was written: moving it takes as long as the rest of a short call. The spare
        // slots that a C function starts with hold it, so pushing it cannot raise.
        let result = ManuallyDrop::new((function.binding)(&call));
        let pushed = result.as_ref().ok().filter(|_| stack.top() == count).and_then(|plain| stack.push_plain(plain));
        if pushed.is_none() {
            unpushed = Some(ManuallyDrop::into_inner(result));
        }
        pushed
    }));
    if let Ok(Some(pushed)) = pushed {
        return pushed;
    }
    drop(pushed);
    match unpushed {
        Some(Ok(ref values)) => stack.push(values).unwrap_or_else(|error| stack.raise(error)),
        Some(Err(error)) => stack.raise(error),
        None => stack.raise(Error(format!("'{}' failed inside Cartwright; please report this", function.name))),
    }
}

/// `new_binding(bridge, function)` in Lua: the closure that calls one binding.
unsafe extern "C-unwind" fn new_binding(state: *mut lua_State) -> c_int {
    // SAFETY: `install` alone calls it, with the two addresses that `trampoline` expects.
    unsafe { ffi::lua_pushcclosure(state, trampoline, 2) };
    1
}

/// `keep(value)` in Lua: the registry slot that now holds the value.
unsafe extern "C-unwind" fn keep(state: *mut lua_State) -> c_int {
    // SAFETY: `install` alone calls it, with one value.
    unsafe { ffi::lua_pushnumber(state, ffi::luaL_ref(state, ffi::LUA_REGISTRYINDEX).into()) };
    1
}

/// `new_binding`, `keep` and `run_step`, for `install`.
pub(super) fn primitives(lua: &rlua::Lua) -> rlua::Result<[rlua::Function<'_>; 3]> {
    // SAFETY: each follows the protocol of a C function, and no script is given one.
    unsafe { Ok([lua.create_c_function(new_binding)?, lua.create_c_function(keep)?, lua.create_c_function(run_step)?]) }
}
