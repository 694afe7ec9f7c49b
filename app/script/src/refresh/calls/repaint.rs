//! Replays a unit's drawing as a group: graphics state cannot be replayed call by call.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::{Queued, names};
use crate::load::{CallId, Recording};
use crate::luajit::{Anchor, Val, Values};
use crate::refresh::plan::Plan;
use crate::text::hash_of;
use crate::vm::{Vm, argument};
use crate::{TapeKind, Why};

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
    pub call: Queued,
    pub is_new: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Bind,
    State,
    /// Changes a texture, font or shader.
    Style,
    Paint,
}

fn role(vm: &Vm, function: u32) -> Role {
    let declared = vm.tape.declared(function);
    match declared.name.strip_prefix(MODULE) {
        _ if names::restyles(&declared) => Role::Style,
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

/// For each canvas, a hash of what was painted on it, and with what. `calls` give the object that they are about.
fn pictures(
    vm: &Vm,
    calls: impl Iterator<Item = (CallId, Val)>,
    is_reloaded: impl Fn(Val) -> bool,
) -> FxHashMap<Val, u64> {
    let (mut pictures, mut styles) = (FxHashMap::<Val, u64>::default(), FxHashMap::<Val, u64>::default());
    let (mut canvas, mut shader, mut font) = (Val::NIL, Val::NIL, Val::NIL);
    let (mut brush, mut pushed) = (Brush::default(), Vec::new());
    for (call @ (function, hash), object) in calls {
        match (role(vm, function), vm.tape.declared(function).name.strip_prefix(MODULE).unwrap_or_default()) {
            (Role::Bind, _) => canvas = object,
            (Role::State, "push") => pushed.push(brush.transform),
            (Role::State, "pop") => brush.transform = pushed.pop().unwrap_or_default(),
            (Role::State, "origin") => brush.transform = 0,
            (Role::State, name) if name.starts_with("set") => {
                shader = if name == "setShader" { object } else { shader };
                font = if name == "setFont" { object } else { font };
                brush.settings.insert(function, hash);
            }
            (Role::State, _) => brush.transform = hash_of((brush.transform, call)),
            (Role::Style, _) => _ = styles.insert(object, hash_of((styles.get(&object), call))),
            (Role::Paint, _) if canvas.is_nil() => {}
            (Role::Paint, name) => {
                let tools = [object, shader, if name.starts_with("print") { font } else { Val::NIL }];
                let looks = tools.map(|tool| (styles.get(&tool), pictures.get(&tool), is_reloaded(tool)));
                pictures.insert(canvas, hash_of((pictures.get(&canvas), &brush, call, looks)));
            }
        }
    }
    pictures
}

fn recorded_pictures(vm: &Vm, recording: &Recording, is_reloaded: impl Fn(Val) -> bool) -> FxHashMap<Val, u64> {
    let draws = recording.calls.iter().filter(|call| vm.tape.declared(call.function).kind == TapeKind::Draw);
    pictures(vm, draws.map(|call| (call.id(), recording.receiver(call))), is_reloaded)
}

/// What a call that styles an object sets.
fn property(vm: &Vm, call: &Queued) -> (u32, Val, Val) {
    let uniform = if names::sends(&vm.tape.declared(call.id.0).name) { argument(&call.arguments, 1) } else { Val::NIL };
    (call.id.0, argument(&call.arguments, 0), uniform)
}

/// The calls that repaint each canvas whose picture has changed, and then set the state that is new.
pub fn calls_for(
    vm: &Vm,
    plan: &Plan,
    anchor: &mut Anchor,
    old: Option<&Recording>,
    strokes: &[Stroke],
) -> Vec<Queued> {
    let Some(first) = strokes.first() else { return Vec::new() };
    let object_of = |call: &Queued| vm.receiver_among(&call.arguments);
    let before = old.map(|old| recorded_pictures(vm, old, |_| false)).unwrap_or_default();
    let is_reloaded = |object| vm.tape.follows_any(object, |path| plan.outdates(path));
    let after = pictures(vm, strokes.iter().map(|stroke| (stroke.call.id, object_of(&stroke.call))), is_reloaded);
    let is_changed = |canvas: &Val| after.get(canvas).is_some_and(|picture| before.get(canvas) != Some(picture));
    let mut times_set: FxHashMap<_, u32> = FxHashMap::default();
    for Stroke { call, .. } in strokes.iter().filter(|stroke| role(vm, stroke.call.id.0) == Role::Style) {
        *times_set.entry(property(vm, call)).or_default() += 1;
    }

    let named = |name: &str, arguments| Queued::named(vm, &format!("{MODULE}{name}"), arguments, &first.call.line);
    let (mut repaint, mut settings) = (Vec::new(), Vec::<Queued>::new());
    let (mut canvas, mut cleared, mut depth) = (Val::NIL, FxHashSet::default(), 0);
    for Stroke { call, is_new } in strokes {
        let (name, role) = (vm.tape.declared(call.id.0).name, role(vm, call.id.0));
        depth += names::nesting(&name);
        if role == Role::Bind {
            canvas = object_of(call);
        }
        let is_setting = role == Role::State && canvas.is_nil() && depth == 0 && name.contains(".set");
        // A recorded setting must still have the last word after a new one.
        if is_setting && (*is_new || settings.iter().any(|setting| setting.id.0 == call.id.0)) {
            settings.push(call.clone());
        }
        let is_needed = match role {
            Role::Bind | Role::State => true,
            Role::Paint => is_changed(&canvas),
            // What is set once has that value already, or else one from play, which is to stay.
            Role::Style if name.ends_with("Mipmaps") => is_changed(&object_of(call)),
            Role::Style => is_changed(&canvas) || times_set[&property(vm, call)] > 1,
        };
        repaint.extend(is_needed.then(|| call.clone()));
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
    /// Makes each unit run again that painted a canvas with an image, font or shader whose file has been saved.
    pub fn plan_repaints(&self, plan: &mut Plan) {
        for (number, unit) in plan.timeline.clone().units.iter().enumerate() {
            let recording = &unit.facts.recording;
            let as_painted = recorded_pictures(self, recording, |_| false);
            let alters = |saved: &&String| {
                let is_reloaded = |object| self.tape.follows_any(object, |path| path == *saved);
                !as_painted.is_empty() && recorded_pictures(self, recording, is_reloaded) != as_painted
            };
            if let Some(path) = plan.changed.iter().find(alters).cloned() {
                plan.mark(number, Why::Reads(path));
            }
        }
    }

    /// The engine object that a call is about: its first argument, or the first item of that, as `setCanvas` takes it.
    pub fn receiver_among(&self, arguments: &[Val]) -> Val {
        let first = argument(arguments, 0);
        let first = if first.is_table() { self.heap.items(first).next().unwrap_or(Val::NIL) } else { first };
        if first.is_userdata() { first } else { Val::NIL }
    }
}
