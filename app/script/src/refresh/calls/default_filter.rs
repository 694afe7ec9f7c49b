//! Takes an edit of `setDefaultFilter` to the images, canvases and fonts that loading makes after it.

use rustc_hash::FxHashSet;

use super::{Queued, method_call};
use crate::TapeKind;
use crate::load::{Declared, Event};
use crate::luajit::{Val, Values};
use crate::refresh::Replay;
use crate::refresh::replay::Fate;
use crate::refresh::timeline::Unit;
use crate::vm::Vm;

const SETTER: &str = "love.graphics.setDefaultFilter";

/// Exists from the first new call on.
pub struct DefaultFilter {
    /// The latest call.
    call: Queued,
    /// The old units that had not been come to at that call, and have not been looked at since.
    later_units: Vec<usize>,
    reached: Vec<(Val, Queued)>,
}

impl DefaultFilter {
    fn reach(&mut self, declared: &Declared, results: &[Val]) {
        if declared.kind == TapeKind::Make || &*declared.name == "assets" {
            let objects = results.iter().filter(|result| result.is_userdata());
            self.reached.extend(objects.map(|&object| (object, self.call.clone())));
        }
    }

    /// Goes through the units that have been kept since. A call of their own ends the edit's reach.
    fn catch_up(&mut self, vm: &Vm, units: &[Unit], fates: &[Fate]) {
        let kept: Vec<usize> = self.later_units.extract_if(.., |unit| fates[*unit] == Fate::Kept).collect();
        for recording in kept.into_iter().map(|unit| &units[unit].facts.recording) {
            for call in &recording.calls {
                let declared = vm.tape.declared(call.function);
                if &*declared.name == SETTER {
                    return;
                }
                self.reach(&declared, recording.results(call));
            }
        }
    }
}

impl Replay {
    pub fn follow_default_filter(&mut self, vm: &Vm, call: &Queued, is_new: bool) {
        if &*vm.tape.declared(call.id.0).name != SETTER || !is_new && self.engine.default_filter.is_none() {
            return;
        }
        let earlier = self.engine.default_filter.take();
        let reached = earlier.map_or_else(Vec::new, |mut earlier| {
            earlier.catch_up(vm, &self.old.units, &self.fates);
            earlier.reached
        });
        let later_units = (0..self.fates.len()).filter(|&unit| self.fates[unit] == Fate::Waiting).collect();
        self.engine.default_filter = Some(DefaultFilter { call: call.clone(), later_units, reached });
    }

    pub fn reach_with_default_filter(&mut self, declared: &Declared, results: &[Val]) {
        self.engine.default_filter.iter_mut().for_each(|filter| filter.reach(declared, results));
    }

    /// The calls that filter the objects which were reached, but for those that loading gives a filter of their own.
    pub fn default_filter_calls(&mut self, vm: &Vm) -> Vec<(Val, Values)> {
        let Some(mut filter) = self.engine.default_filter.take() else { return Vec::new() };
        filter.catch_up(vm, &self.old.units, &self.fates);
        let mut have_own = FxHashSet::default();
        for event in &vm.loads.borrow().history {
            let Event::Exit(facts) = event else { continue };
            let recording = &facts.recording;
            let own =
                recording.calls.iter().filter(|call| vm.tape.declared(call.function).name.ends_with(":setFilter"));
            have_own.extend(own.map(|call| recording.receiver(call)));
        }
        let calls = filter.reached.into_iter().filter(|(object, _)| have_own.insert(*object));
        calls
            .filter_map(|(object, call)| {
                let (method, mut arguments) = method_call(vm, object, "setFilter")?;
                arguments.extend(call.arguments);
                Some((method, arguments))
            })
            .collect()
    }
}
