//! What the loaders in Lua, and rewritten text, ask of the running units.

use std::rc::Rc;

use smallvec::smallvec;

use super::journal::is_fresh;
use super::{Event, UnitKind, mounts, order, tape};
use crate::errors::user_frames;
use crate::luajit::{Native, Thread, Val, Values};
use crate::refresh::Replay;
use crate::vm::{Vm, argument};

pub const NATIVES: &[(&str, Native<Vm>)] = &[
    ("run_unit", run_unit),
    ("scope", scope),
    ("queue", queue),
    ("next_queued", |vm, _, _| {
        Ok(vm.loads.borrow_mut().queue.pop_front().map(|path| vm.heap.string(&*path)).into_iter().collect())
    }),
    ("is_loading", is_loading),
    ("add_hook", add_hook),
    ("mount_suffix", mounts::suffix),
    ("order_keys", order::order_keys),
    ("address_of", address_of),
    ("declare", tape::declare),
    ("record", tape::record),
];

/// `(kind, name, function, ...)`
fn run_unit(vm: &Vm, thread: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let word = argument(arguments, 0).text();
    let kind = UnitKind::ALL.into_iter().find(|kind| kind.word() == word).unwrap_or(UnitKind::Call);
    vm.run_unit(thread, kind, argument(arguments, 1).text().into(), &arguments[2..]).map(|result| smallvec![result])
}

/// `(functions...)`: each uses some of the locals of the top level or factory that is about to return.
fn scope(vm: &Vm, thread: Thread, captures: &[Val]) -> Result<Values, Val> {
    let loads = &mut *vm.loads.borrow_mut();
    let Some(unit) = loads.open.last_mut().filter(|_| loads.journal.is_some()) else { return Ok(Values::new()) };
    if user_frames(thread).next().is_some_and(|frame| unit.facts.call.contains(&frame.function)) {
        unit.locals.clear();
        for (name, cell) in captures.iter().flat_map(|capture| capture.named_cells()) {
            let name = vm.heap.string(name);
            [name, cell].into_iter().for_each(|value| unit.facts.anchor.keep(&vm.heap, value));
            unit.locals.push((name, cell));
        }
    }
    Ok(Values::new())
}

/// `(path)`: whether the file was queued, as it is while a cart boots.
fn queue(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let loads = &mut *vm.loads.borrow_mut();
    let stepped = loads.replay.as_ref().and_then(Replay::stepped_root);
    let is_booting = stepped.or(loads.open.first().map(|root| root.facts.kind)) == Some(UnitKind::Boot);
    if is_booting {
        let path: Rc<str> = argument(arguments, 0).text().into();
        loads.history.push(Event::Queued(path.clone()));
        loads.queue.push_back(path);
    }
    Ok(smallvec![Val::boolean(is_booting)])
}

fn is_loading(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let path = argument(arguments, 0).text();
    Ok(smallvec![Val::boolean(vm.loads.borrow().open.iter().any(|unit| unit.facts.path.as_deref() == Some(&path)))])
}

/// `(table)`: the table whose address `tostring` is to show for it.
fn address_of(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let (loads, table) = (&mut *vm.loads.borrow_mut(), argument(arguments, 0));
    let is_new = loads.journal.is_some()
        && is_fresh(vm, table)
        && !loads.open.iter().any(|unit| unit.facts.addressed.contains(table));
    let place = loads.recorded_facts().filter(|_| is_new).map(|facts| facts.addressed.entries().len());
    let address = loads.replay.as_mut().map_or(table, |replay| replay.address_of(table, place));
    if let Some(facts) = loads.recorded_facts().filter(|_| is_new) {
        [table, address].into_iter().for_each(|value| facts.anchor.keep(&vm.heap, value));
        facts.addressed.insert(table, address);
    }
    Ok(smallvec![address])
}

/// `(function, weight)`
fn add_hook(vm: &Vm, _: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let hook = Event::Hook(
        Rc::new(vm.heap.anchored([argument(arguments, 0)])),
        argument(arguments, 1).as_number().unwrap_or(0.0),
    );
    let loads = &mut *vm.loads.borrow_mut();
    loads.history.push(hook);
    loads.timeline = None;
    Ok(Values::new())
}
