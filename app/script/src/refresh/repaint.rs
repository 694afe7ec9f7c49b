//! Replays a unit's drawing as a group: graphics state cannot be replayed call by call.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use crate::TapeKind;
use crate::load::Recording;
use crate::luajit::{Anchor, Val, Values};
use crate::text::hash_of;
use crate::vm::{Vm, argument};

const MODULE: &str = "love.graphics.";
/// Calls that start like this change the state; the others paint.
const STATE_CALLS: [&str; 13] = [
    "set",
    "push",
    "pop",
    "translate",
    "scale",
    "rotate",
    "shear",
    "origin",
    "reset",
    "apply",
    "replace",
    "intersect",
    "transform",
];

/// A drawing call of a unit that has run again.
pub struct Stroke {
    pub function: u32,
    pub hash: u64,
    pub arguments: Values,
    pub is_new: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Bind,
    State,
    Paint,
}

fn role(vm: &Vm, function: u32) -> Role {
    match vm.tape.declared(function).name.strip_prefix(MODULE) {
        Some("setCanvas") => Role::Bind,
        Some(name) if STATE_CALLS.iter().any(|start| name.starts_with(start)) => Role::State,
        _ => Role::Paint,
    }
}

/// The last arguments of each setter, and a hash of the transforms, which add up.
#[derive(Clone, Default, Hash)]
struct Brush {
    settings: BTreeMap<u32, u64>,
    transform: u64,
}

/// For each canvas, a hash of what was painted on it, and with what. `calls` give the canvas that they may bind.
fn pictures(vm: &Vm, calls: impl Iterator<Item = (u32, u64, Val)>) -> FxHashMap<Val, u64> {
    let (mut pictures, mut canvas) = (FxHashMap::default(), Val::NIL);
    let (mut brush, mut pushed) = (Brush::default(), Vec::new());
    for (function, hash, bound) in calls {
        match (role(vm, function), vm.tape.declared(function).name.strip_prefix(MODULE).unwrap_or_default()) {
            (Role::Bind, _) => canvas = bound,
            (Role::State, "push") => pushed.push(brush.transform),
            (Role::State, "pop") => brush.transform = pushed.pop().unwrap_or_default(),
            (Role::State, "origin") => brush.transform = 0,
            (Role::State, name) if name.starts_with("set") => _ = brush.settings.insert(function, hash),
            (Role::State, _) => brush.transform = hash_of((brush.transform, function, hash)),
            (Role::Paint, _) if canvas.is_nil() => {}
            (Role::Paint, _) => {
                let picture = pictures.entry(canvas).or_default();
                *picture = hash_of((*picture, &brush, function, hash));
            }
        }
    }
    pictures
}

/// The calls that repaint each canvas whose picture has changed, and then set the state that is new.
pub fn calls_for(vm: &Vm, anchor: &mut Anchor, old: Option<&Recording>, strokes: &[Stroke]) -> Vec<(Val, Values)> {
    if strokes.is_empty() {
        return Vec::new();
    }
    let bound = |stroke: &Stroke| vm.receiver_among(&stroke.arguments);
    let before = old.map(|old| {
        let draws = old.calls.iter().filter(|call| vm.tape.declared(call.function).kind == TapeKind::Draw);
        pictures(vm, draws.map(|call| (call.function, call.arguments, old.receiver(call))))
    });
    let after = pictures(vm, strokes.iter().map(|stroke| (stroke.function, stroke.hash, bound(stroke))));
    let is_changed = |canvas: &Val| {
        after.get(canvas).is_some_and(|picture| before.as_ref().and_then(|before| before.get(canvas)) != Some(picture))
    };

    let named = |name: &str, arguments: Values| {
        vm.tape.function_named(&format!("{MODULE}{name}")).map(|function| (function, arguments))
    };
    let (mut repaint, mut settings) = (Vec::new(), Vec::new());
    let (mut canvas, mut cleared, mut depth) = (Val::NIL, FxHashSet::default(), 0);
    for stroke in strokes {
        let declared = vm.tape.declared(stroke.function);
        let (role, call) = (role(vm, stroke.function), (declared.function, stroke.arguments.clone()));
        depth += i32::from(declared.name.ends_with(".push")) - i32::from(declared.name.ends_with(".pop"));
        if role == Role::Bind {
            canvas = bound(stroke);
        }
        let is_setting = role == Role::State && canvas.is_nil() && depth == 0 && declared.name.contains(".set");
        // A recorded setting must still have the last word after a new one.
        if is_setting && (stroke.is_new || settings.iter().any(|(function, _)| *function == declared.function)) {
            settings.push(call.clone());
        }
        if role != Role::Paint || is_changed(&canvas) {
            repaint.push(call);
        }
        if role == Role::Bind && is_changed(&canvas) && cleared.insert(canvas) {
            repaint.extend(named("clear", Values::new()));
        }
    }
    if cleared.is_empty() {
        return settings;
    }
    let all = vm.heap.string("all");
    anchor.keep(&vm.heap, all);
    let opening = named("push", smallvec![all]).into_iter().chain(named("reset", Values::new()));
    opening.chain(repaint).chain((0..=depth).filter_map(|_| named("pop", Values::new()))).chain(settings).collect()
}

impl Vm {
    /// The engine object that a call is about: its first argument, or the first item of that, as `setCanvas` takes it.
    pub fn receiver_among(&self, arguments: &[Val]) -> Val {
        let first = argument(arguments, 0);
        let first = if first.is_table() { self.heap.items(first).next().unwrap_or(Val::NIL) } else { first };
        if first.is_userdata() { first } else { Val::NIL }
    }
}
