//! Applies saved files to a running game.
use crate::{load::*, luajit::*, vm::Vm, *};
use std::rc::Rc;
#[derive(Default)]
pub struct Carried;
pub struct Timeline;
pub struct Replay;
pub enum Answer {
    Run,
    Given(Values, Vec<String>),
}
impl Replay {
    pub fn rewind(&mut self, _: &Vm, _: Slot) {}
    pub fn keys_of(&self, _: Val) -> Vec<Val> {
        vec![]
    }
    pub fn stand_in_or_self(&self, v: Val) -> Val {
        v
    }
    pub fn add_segment(&mut self, _: &Vm, _: &Rc<Effects>, _: usize, _: Option<&Facts>) {}
    pub fn keep_or_begin(&mut self, _: &Vm, _: &mut Loads, _: &Rc<str>, _: Option<&Rc<str>>, _: &[Val]) -> Option<Val> {
        None
    }
    pub fn root_is_in_play(&self) -> bool {
        false
    }
    pub fn end_unit(&mut self, _: &Vm, _: &Facts) {}
    pub fn answer(&mut self, _: &Vm, _: &Declared, _: &Call, _: u64, _: &[Val]) -> Answer {
        Answer::Run
    }
    pub fn note_made(&mut self, _: &Vm, _: &[Val]) {}
}
impl Vm {
    pub fn refresh(&self, _: &[source::Change], _: Option<&str>) -> Report {
        Report::default()
    }
    pub fn run_hooks(&self) -> Result<(), Failure> {
        let hooks = self.loads.borrow().hooks();
        hooks.iter().map(|hook| self.call(hook.first(), &[]).map(drop)).fold(Ok(()), Result::and)
    }
}
